/* Which state of the tree an index holds, and the other versions that are kept beside it. */
#ifndef REFSCOPE_QUERY_CORE_VERSIONS_H
#define REFSCOPE_QUERY_CORE_VERSIONS_H

#include "facts/checkout.h"
#include "query/core/query.h"

typedef struct {
    const char *folder;      /* that of the current index */
    const char *version;     /* a kept one; NULL or "current" for that index itself */
    const char *user_folder; /* as for query_open_for_user, or NULL */
    bool is_for_owner;       /* who may open a barred version too: see store/versions.h */
} IndexPlace;

Query *query_open_version(IndexPlace place, Error *error);
/* Opens a version beside that of `query`, for the same user and under the same watcher. */
Query *query_open_beside(Query *query, const char *version, bool is_for_owner, Error *error);
/* The folder of a kept version, if it is there and may be opened. */
const char *query_find_version(Arena *arena, IndexPlace place, Error *error);

/* NULL for the current index. */
const char *query_version(const Query *query);
/* The names of the kept versions, the highest first. They last as long as an answer. */
Strings query_versions(Query *query, bool is_for_owner);
bool query_remove_version(Query *query, const char *version, Error *error);
bool query_version_is_barred(const Query *query);

/* A symbol that this version lacks, as another has it. The strings last as long as an answer. */
typedef struct {
    const char *version; /* NULL if none has it */
    const char *qualified;
    const char *path; /* of its definition or declaration, or NULL */
} SymbolElsewhere;

/* Looks in the current index and the highest few kept versions, of those that anyone may open. */
SymbolElsewhere query_symbol_elsewhere(Query *query, SymbolId id);

const Checkout *query_checkout(const Query *query);
/* The size of index.db. */
uint64_t query_index_bytes(const Query *query);

#endif
