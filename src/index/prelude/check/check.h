/* The sharing check asks whether a unit that was parsed on a prelude has the facts that a plain
 * parse would have given it. It may not, as a prelude has headers that the unit does not
 * include, in an order that is not the unit's. docs/dev/preludes.md lists the rules and their
 * limits.
 *
 * The check does not parse again. It *replays* the unit's includes, in the unit's own order,
 * over the record of the prelude. That tells which of the prelude's parts (see trace.h) a plain
 * parse would have read, and when. The unit passes if all of that text met the same macros,
 * headers, braces and declarations as it would have then.
 *
 * A worker makes these calls for a unit:
 *
 *     record_load           for each layer of the prelude, the lowest first
 *     preprocessor_follow   adds the unit's own parse to the trace
 *     check_replay          applies the rules about text
 *     extractor_run         adds what the unit declares, needs and calls
 *     record_finish_layer
 *     check_symbols         applies the rules about symbols
 *     check_release
 *
 * After either step of the check, `failed` says whether the parse must be thrown away. A plain
 * parse is replayed too, only to list its files and to resolve its sites. */
#ifndef REFSCOPE_INDEX_PRELUDE_CHECK_CHECK_H
#define REFSCOPE_INDEX_PRELUDE_CHECK_CHECK_H

#include "index/prelude/check/record.h"
#include "index/preproc/preprocessor.h"

/* A path that an #include or a __has_include found, and the file that it leads to. */
typedef struct {
    uint32_t opened; /* a name */
    uint32_t file;
} FoundFile;

/* A site and the macro that it names for this unit. In a shared header, `#undef X` names
 * whichever X the unit has defined by then, so only the replay can tell. */
typedef struct {
    uint32_t site;
    uint32_t macro;
} ResolvedSite;

/* A group of macro calls that this unit does not read as its prelude does, or that is its own. */
typedef struct {
    uint32_t group;
    uint32_t first_macro, macro_count; /* in `call_macros` */
    uint32_t counter;
} ResolvedCalls;

/* A visit, and the #include by which this unit comes to it. */
typedef struct {
    uint32_t visit, lookup;
} ResolvedVisit;

/* Set `record` and `pp`, which are borrowed, and zero the rest. `pp` must search the unit's
 * include folders. */
typedef struct {
    ParseRecord *record;
    Preprocessor *pp;

    Numbers time;                  /* by part: when the plain parse reads it, from 1; 0 if never */
    Numbers files;                 /* all that it reads, each once */
    VECTOR(FoundFile) found_files; /* how it finds them, and those it only asks about */

    VECTOR(ResolvedSite) resolved_sites;
    VECTOR(ResolvedCalls) resolved_calls;
    Numbers call_macros;
    VECTOR(ResolvedVisit) resolved_visits;

    bool failed;
    Error reason;
    Numbers culprits; /* files of the prelude without which the unit might pass */
} Check;

void check_release(Check *check);

/* Applies the rules about text to the parse in progress, and fills in the lists. */
void check_replay(Check *check, uint32_t main_file);
/* Applies the rules about symbols, once the unit's parse is the record's last finished layer. It
 * also gives a time to each instantiation that a plain parse would have made. */
void check_symbols(Check *check);

/* Rejects the unit. Only the first reason is kept. `culprit` is the file to blame, or NONE. */
__attribute__((format(printf, 3, 4))) void check_fail(Check *check, uint32_t culprit,
                                                      const char *format, ...);

#endif
