/* How two versions of an index are compared. Each version's file is first reduced to *snapshots*,
 * one for each definition or declaration, which hold all that is compared and nothing of the index.
 *
 *     snapshots.c          reads the snapshots of one file
 *     changes.c            finds the files that differ, and pairs their snapshots
 *     differences.c        says what differs in a pair
 *     table_differences.c  the same for the rows of a table */
#ifndef REFSCOPE_QUERY_HISTORY_INTERNAL_H
#define REFSCOPE_QUERY_HISTORY_INTERNAL_H

#include "query/history/changes.h"
#include "query/names/internal.h"

typedef enum {
    SNAPSHOT_DEFINITION,
    SNAPSHOT_ONLY_DECLARATION, /* of a symbol that its version does not define */
    SNAPSHOT_DECLARATION,      /* of one that it does */
} SnapshotRole;

/* A definition or a declaration. Its strings are in the arena that it was read into. */
typedef struct {
    SymbolId id;
    const char *qualified;
    SymbolKind kind;
    uint32_t flags;    /* of the symbol */
    uint64_t compiler; /* a hash of its version, on which ids depend */
    SnapshotRole role;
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
} Snapshot;
typedef VECTOR(Snapshot) Snapshots;

/* Appends those of a file, without locals and namespaces. */
void snapshots_read(Query *query, const StoredFile *file, Arena *arena, Snapshots *snapshots);

typedef VECTOR(Difference) Differences;

/* Whether nothing differs, short of the text of tables' cells. */
bool snapshots_are_alike(const Snapshot *old, const Snapshot *new);
/* Appends what differs. */
void differences_find(Query *old_query, const Snapshot *old, Query *new_query, const Snapshot *new,
                      Arena *arena, Differences *differences);
/* The part of that which is about a variable's tables. */
void table_differences_find(Query *old_query, const Snapshot *old, Query *new_query,
                            const Snapshot *new, Arena *arena, Differences *differences);
/* For `Snapshot.tables`. */
uint64_t tables_digest(Query *query, const Symbol *variable, const StoredFile *file);

#endif
