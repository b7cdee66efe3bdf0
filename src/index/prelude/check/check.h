/* The sharing check: would a plain parse of this unit have given the same facts?
 *
 * It replays the unit's includes, in the unit's own order, over the record of the prelude. That
 * tells which of the prelude's parts a plain parse would have read, and when. The unit passes if
 * all of that text met the same macros, headers, braces and declarations as it would have then.
 * docs/preludes.md gives the rules and their limits. A plain parse is replayed too, for its list of
 * inputs and for the macros that guards and #undef name. */
#ifndef REFSCOPE_INDEX_PRELUDE_CHECK_CHECK_H
#define REFSCOPE_INDEX_PRELUDE_CHECK_CHECK_H

#include "index/prelude/check/record.h"
#include "index/preproc/preprocessor.h"

typedef struct {
    uint32_t opened; /* a name */
    uint32_t file;
} Opening;

/* A use of a macro that depends on the unit's order, whichever part has the name. */
typedef struct {
    uint32_t site;
    uint32_t macro;
} Naming;

/* Set `record` and `pp`, and zero the rest. */
typedef struct {
    ParseRecord *record;
    Preprocessor *pp;

    Numbers time;             /* by part: when the plain parse reads it, from 1; 0 if never */
    Numbers files;            /* all that it reads, each once */
    VECTOR(Opening) openings; /* how it finds them, and those it only asks about */

    VECTOR(Naming) namings;

    bool failed;
    Error reason;
    Numbers culprits; /* files of the prelude without which the unit might pass */
} Check;

void check_release(Check *check);

/* The rules about text, for the parse in progress. */
void check_replay(Check *check, uint32_t main_file);
/* The rules about symbols, once the record's last layer is finished. It also gives a time to the
 * instantiations that count. */
void check_symbols(Check *check);

/* Keeps the first reason. `culprit` may be NONE. */
__attribute__((format(printf, 3, 4))) void check_fail(Check *check, uint32_t culprit,
                                                      const char *format, ...);

#endif
