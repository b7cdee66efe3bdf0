/* What differs between the symbols of two versions. Lines that only moved, within a file or to
 * another, are no change, and neither are comments and blanks. */
#ifndef REFSCOPE_QUERY_HISTORY_CHANGES_H
#define REFSCOPE_QUERY_HISTORY_CHANGES_H

#include "query/history/touched.h"

/* One thing that differs in a symbol. */
typedef struct {
    /* signature, linker-name, defined, value, size, offset, virtual, virtual-methods, exported,
     * body, columns or row */
    const char *what;
    const char *row; /* of a row: its label, or else its index; otherwise NULL */
    /* NULL where a version has no such thing. A body and a linker-name have neither. */
    const char *old_value, *new_value;
} Difference;

/* A symbol as one version has it. The path is NULL if it has none. */
typedef struct {
    SymbolId id;
    Position place; /* its definition, else its declaration */
    const char *signature;
    const char *value; /* of an enumerator, a constant or a macro; else NULL */
} ChangeSide;

typedef struct {
    const char *qualified;
    SymbolKind kind;
    ChangeKind change;
    Basis basis;
    bool is_exported, is_only_declared;
    ChangeSide old, new;
    const Difference *differences; /* only of what is changed */
    size_t difference_count;
} SymbolChange;

/* The side at which it is listed: the newer, unless it was removed. */
static inline const ChangeSide *change_side(const SymbolChange *change)
{
    return change->new.place.path ? &change->new : &change->old;
}

typedef struct {
    const char *old_version, *new_version; /* as query_open_beside takes them */
    bool is_for_owner;
    /* A symbol passes by its own place. It also does by a declaration, but then without its body:
     * that is how a folder of headers gives the interface alone. */
    FileFilter files;
    uint32_t kinds; /* a bit for each SymbolKind that is listed; 0 for all */
    bool only_exported;
    Reach reach;
    Paging paging;
} ChangesQuestion;

typedef struct {
    const SymbolChange *items; /* one page, in order of path and line */
    size_t count, total;
    size_t counts[CHANGE_KIND_COUNT]; /* on all pages */
    size_t unbuilt_files; /* that differ, and that only REACH_EVERYWHERE would look into */
} SymbolChanges;

/* It opens the two versions beside that of `query`. The answer is in `arena`. */
bool query_changes(Query *query, const ChangesQuestion *question, Arena *arena,
                   SymbolChanges *changes, Error *error);

#endif
