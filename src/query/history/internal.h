/* What the files behind changes.h share:
 *
 *     portraits.c    what one version's file says of each symbol, in a form that can be compared
 *     changes.c      finds the files that differ, and pairs their portraits
 *     differences.c  what differs in a pair, down to the rows of a table */
#ifndef REFSCOPE_QUERY_HISTORY_INTERNAL_H
#define REFSCOPE_QUERY_HISTORY_INTERNAL_H

#include "query/history/changes.h"
#include "query/names/internal.h"

typedef enum {
    PORTRAIT_DEFINITION,
    PORTRAIT_ONLY_DECLARATION, /* of a symbol that its version does not define */
    PORTRAIT_DECLARATION,      /* of one that it does */
} PortraitRole;

/* A definition or a declaration. Its strings are in the arena that it was read into. */
typedef struct {
    SymbolId id;
    const char *qualified;
    SymbolKind kind;
    uint32_t flags;    /* of the symbol */
    uint64_t compiler; /* a hash of its version, on which ids depend */
    PortraitRole role;
    Basis basis;
    const StoredFile *file;
    uint32_t offset, line, column;

    const char *signature;
    uint64_t head,
        body; /* hashes of the tokens up to the body or the initialiser, and of the rest */
    /* As users read them, or NULL. Where configurations disagree, each has all their values. */
    const char *value, *size, *field_offset;
    const char *virtual_methods; /* that a class declares, in order */
    uint64_t tables;             /* a hash of a variable's decoded values, or 0 */

    bool is_paired;
} Portrait;
typedef VECTOR(Portrait) Portraits;

/* Appends those of a file, without locals and namespaces. */
void portraits_read(Query *query, const StoredFile *file, Arena *arena, Portraits *portraits);

typedef VECTOR(Difference) Differences;

/* Whether nothing differs, short of the text of tables' cells. */
bool portraits_are_alike(const Portrait *old, const Portrait *new);
/* Appends what differs. */
void differences_find(Query *old_query, const Portrait *old, Query *new_query, const Portrait *new,
                      Arena *arena, Differences *differences);
/* For `Portrait.tables`. */
uint64_t tables_digest(Query *query, const Symbol *variable, const StoredFile *file);

#endif
