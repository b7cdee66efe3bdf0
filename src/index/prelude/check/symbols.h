/* What the check's rules about symbols share. They compare two orders of the parts: Part.time is
 * the order of the shared parse, and Check.time, from the replay, that of a plain parse. */
#ifndef REFSCOPE_INDEX_PRELUDE_CHECK_SYMBOLS_H
#define REFSCOPE_INDEX_PRELUDE_CHECK_SYMBOLS_H

#include "base/chains.h"
#include "index/prelude/check/check.h"

/* The time of instantiations, which a plain parse makes at its end. */
#define AT_THE_END (NONE - 1)

typedef struct {
    Check *check;
    const ParseRecord *record;
    const Part *parts;
    uint32_t *time; /* by part: as in Check */
    Chains edges_by_part, instances_by_key, instances_by_owner;
    bool *is_unmet;  /* by part: an instantiation that uses something which the unit lacks */
    Numbers pending; /* parts that were reached, and whose edges are yet to be followed */
} SymbolCheck;

static inline bool is_instance(const SymbolCheck *symbols, uint32_t part)
{
    return symbols->parts[part].home == NONE;
}

/* Whether a plain parse has read the part by that time. */
static inline bool is_read_by(const SymbolCheck *symbols, uint32_t provider, uint32_t time)
{
    return symbols->time[provider] && symbols->time[provider] <= time;
}

static inline const char *path_of(const SymbolCheck *symbols, uint32_t part)
{
    return is_instance(symbols, part)
               ? "an instantiation"
               : trace_index_path(&symbols->record->trace, symbols->parts[part].home);
}

/* Whether the shared parse had read the one part when it came to the other. */
static inline bool was_read_before(const SymbolCheck *symbols, uint32_t provider, uint32_t user)
{
    return symbols->parts[provider].time <= symbols->parts[user].time;
}

/* rivals.c */
void check_rivals(SymbolCheck *symbols);
/* influences.c */
void check_influences(SymbolCheck *symbols);

#endif
