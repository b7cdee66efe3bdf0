/* What the check's rules about symbols share. They compare two orders of the parts: Part.time is
 * the order of the shared parse, and Check.time, from the replay, that of a plain parse. */
#ifndef REFSCOPE_INDEX_PRELUDE_CHECK_SYMBOLS_H
#define REFSCOPE_INDEX_PRELUDE_CHECK_SYMBOLS_H

#include "base/chains.h"
#include "index/prelude/check/check.h"

/* The time of instantiations, which a plain parse makes at its end. */
#define AT_THE_END (NONE - 1)

/* Lists of a table's rows, by a key that is an index too, such as a name or a part. The check makes
 * these for each unit, and they are many times quicker to fill than Chains. */
typedef struct {
    uint32_t *first, *next; /* a row plus one, or 0 */
} RowLists;

static inline RowLists row_lists_make(size_t keys, size_t rows)
{
    return (RowLists){memory_allocate(keys, sizeof(uint32_t)),
                      memory_resize(NULL, rows + 1, sizeof(uint32_t))};
}

static inline void row_lists_release(RowLists *lists)
{
    free(lists->first);
    free(lists->next);
}

static inline void row_lists_add(RowLists *lists, uint32_t key, size_t row)
{
    lists->next[row] = lists->first[key];
    lists->first[key] = (uint32_t)row + 1;
}

/* Runs the next statement for each row that has the key, the latest first. */
#define row_lists_each(row, lists, key)                                                            \
    for (uint32_t row = (lists)->first[key] - 1; (row) != NONE; (row) = (lists)->next[row] - 1)

typedef struct {
    Check *check;
    const ParseRecord *record;
    const Part *parts;
    uint32_t *time;               /* by part: as in Check */
    RowLists usings;              /* by the name that they bring in, or else by their namespace */
    RowLists outlines, overloads; /* by name */
} SymbolCheck;

typedef enum { SHARED_PARSE, PLAIN_PARSE } WhichParse;

static inline bool is_instance(const SymbolCheck *symbols, uint32_t part)
{
    return symbols->parts[part].home == NONE;
}

static inline bool is_tree_text(const SymbolCheck *symbols, uint32_t part)
{
    return !is_instance(symbols, part) &&
           symbols->record->trace.files.items[symbols->parts[part].home].in_tree;
}

static inline const char *path_of(const SymbolCheck *symbols, uint32_t part)
{
    return is_instance(symbols, part)
               ? "an instantiation"
               : trace_index_path(&symbols->record->trace, symbols->parts[part].home);
}

/* Whether the parse has read `provider` by the time that it comes to `user`. If a plain parse
 * never reads `user`, that is whether it reads `provider` at all. */
static inline bool precedes(const SymbolCheck *symbols, WhichParse parse, uint32_t provider,
                            uint32_t user)
{
    if (parse == SHARED_PARSE)
        return symbols->parts[provider].time <= symbols->parts[user].time;
    /* Less one, the 0 of a part that is never read becomes the latest time. */
    return symbols->time[provider] && symbols->time[provider] - 1 <= symbols->time[user] - 1;
}

/* sight.c */
/* Whether the parse has a declaration of the symbol when it comes to the part. */
bool is_declared(const SymbolCheck *symbols, WhichParse parse, SymbolId symbol, uint32_t user);
/* The part of the function or of the using by which a lookup of its name finds it; or NONE. */
uint32_t find_by_name(const SymbolCheck *symbols, WhichParse parse, const Overload *overload,
                      Viewpoint viewpoint);
/* Whether a lookup finds another function of the name in a namespace around the text, and so stops
 * before it comes to this one. */
bool is_hidden(const SymbolCheck *symbols, WhichParse parse, const Overload *overload,
               Viewpoint viewpoint);
/* For a lookup that finds the function only in the one parse: the part that the shared parse read
 * too early. */
uint32_t blame_for_lookup(const SymbolCheck *symbols, WhichParse finding, const Overload *overload,
                          Viewpoint viewpoint);
/* The file without which a prelude would lack the part. */
uint32_t culprit_of(const SymbolCheck *symbols, uint32_t part);

/* rivals.c */
void check_rivals(SymbolCheck *symbols);
/* influences.c */
void check_influences(SymbolCheck *symbols);

#endif
