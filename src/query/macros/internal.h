/* What the files that expand a stored call share. */
#ifndef REFSCOPE_QUERY_MACROS_INTERNAL_H
#define REFSCOPE_QUERY_MACROS_INTERNAL_H

#include "facts/bindings.h"
#include "query/core/internal.h"
#include "query/macros/expansion.h"
#include "text/macros/expander.h"

/* ---- definitions.c: which macro a word is, in one call ---- */

typedef struct {
    UsedMacro *used; /* it lives in the query's answers */
    MacroBody body;
    bool is_withheld; /* then it has no body */
} StoredMacro;

typedef struct {
    const char *text;
    Hashes ids; /* of the index's macros of this name, once `has_ids` */
    bool has_ids;
    uint32_t call; /* for which `defined` has its macro */
} MacroName;

/* It serves any number of calls, and reads each definition once. Set the first two, and zero the
 * rest. The expander's host must take its names from macro_table_name, and its macros from
 * `defined`. */
typedef struct {
    Query *query;
    Expander *expander;
    Map name_by_hash, macro_by_binding;
    VECTOR(MacroName) names;
    VECTOR(StoredMacro) macros;
    Numbers defined;

    uint32_t call; /* the number of the present one, from 1 */
    const Bindings *bindings;
    Numbers found; /* the macros that it has met */
} MacroTable;

void macro_table_release(MacroTable *table);
uint32_t macro_table_name(MacroTable *table, Slice word);
/* Borrows the bindings until the next call. */
void macro_table_begin_call(MacroTable *table, const Bindings *bindings);
/* The macro that a name has in the present call, or NONE. */
uint32_t macro_table_find(MacroTable *table, uint32_t name);
/* Gives a word or a string that a backslash cuts its whole text. */
void macro_table_join_lines(const MacroTable *table, PpToken *token);
/* The tokens on one line, cut for a step, where answers live. */
Slice answer_tokens(Query *query, const PpToken *tokens, size_t count);

/* ---- replay.c: expanding one call ---- */

typedef struct Replayer Replayer;

/* For calls in one file. */
Replayer *replayer_create(Query *query, const StoredFile *file, bool wants_steps);
void replayer_destroy(Replayer *replayer);
/* Whether it has done as much work as one question may. */
bool replayer_is_spent(const Replayer *replayer);

typedef struct {
    Expansion expansion;            /* without `own_macros` */
    const UsedMacro *const *macros; /* all that it used, each once */
    size_t macro_count;
    bool is_dropped; /* it is an argument that the call around it expands, and then leaves out */
} Replayed;

/* Expands the call, and tells of the macro whose name covers the offset `wanted`. False if none was
 * expanded there. */
bool replayer_run(Replayer *replayer, const MacroCall *call, uint32_t wanted, Replayed *replayed);

#endif
