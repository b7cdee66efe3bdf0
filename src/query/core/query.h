/* An open index, ready for questions. These headers under query/ ask them:
 *
 *   symbol.h   what is known of one symbol      target.h     from what a user typed to symbols
 *   results.h  places: definitions, uses, ...   search.h     symbols, files and lines
 *   browse.h   folders, and windows of files    outline.h    what a file defines
 *   uses.h     how a symbol's uses divide       members.h    members, and layout
 *   graph.h    hierarchies and call graphs      includes.h   includes, both ways
 *   table.h    initialisers as tables           origin.h     what code was generated from
 *   health.h   coverage, and units' errors      text.h       a file's text, and its changes
 *   dump.h     every fact                       symbol_ids.h every symbol
 *   impact.h   what a change touches            versions.h   kept versions, and the commit
 *   changes.h  what differs between versions    chains.h     how one function reaches another
 *
 * Questions stand between query_begin and query_end. They all see one version of the index, and
 * every pointer in their answers belongs to the Query and lasts until query_end. A question fails
 * only for a damaged index or a malformed request: finding nothing is an answer.
 *
 * A Query serves one thread at a time. Any number may be open on one index. */
#ifndef REFSCOPE_QUERY_CORE_QUERY_H
#define REFSCOPE_QUERY_CORE_QUERY_H

#include "base/error.h"
#include "facts/model.h"
#include "facts/tree.h"

typedef struct Query Query;

/* `index_folder` holds index.db. Close the result with query_close, which accepts NULL. */
Query *query_open(const char *index_folder, Error *error);
/* The same for someone who works in `user_folder`. If that lies in another copy of the indexed
 * tree, paths on disk are those of the copy. With NULL for `index_folder`, it is looked for. */
Query *query_open_for_user(const char *index_folder, const char *user_folder, Error *error);
/* The path of index.db. It lasts as long as an answer. */
const char *query_index_file(Query *query);
void query_close(Query *query);

/* Holds what takes a pass over the whole index to work out, once for all the Queries on an index
 * that have joined it. They may be on any threads, and must be closed before it is. */
typedef struct QueryCommons QueryCommons;

QueryCommons *query_commons_open(void);
void query_commons_close(QueryCommons *commons); /* NULL is fine */
void query_join(Query *query, QueryCommons *commons);

/* The commons make such a pass, a *count*, in the background. A question that needs one starts it
 * and fails. Then end the query, wait for the count, and ask again. */
typedef struct QueryCount QueryCount;

/* NULL unless that is why the query has failed. The count lasts as long as the commons. */
QueryCount *query_awaited_count(const Query *query);
/* False if it is still under way after so many seconds. */
bool query_count_wait(QueryCount *count, double seconds);

/* Call query_end only after a query_begin that succeeded. */
bool query_begin(Query *query, Error *error);
void query_end(Query *query);

/* Whether the folder has another index now, which query_begin would open. */
bool query_is_stale(const Query *query);

/* Until query_end, `allows` is asked often whether the work may go on. Once it says no, every
 * question fails as it would on a damaged index. */
void query_watch(Query *query, bool (*allows)(void *context), void *context);
/* False after a failure, or if the watcher says no. For long work that does not read the index. */
bool query_goes_on(Query *query);

/* Whether all went well since query_begin. */
bool query_check(const Query *query, Error *error);

/* The nearest .refscope at or above `start` that has an index; NULL if there is none. The
 * search leaves a checkout only for an index that has files of it, as of a submodule. */
const char *query_find_index(Arena *arena, const char *start, Error *error);

/* Where the tree is now, which need not be where it was indexed. */
const Tree *query_tree(const Query *query);

/* Whether a file of the index lies in a build folder, or begins by saying that it is generated. */
bool query_is_generated(Query *query, const char *path);
/* It differs whenever the files or their facts do. */
uint64_t query_index_version(const Query *query);
/* Whether the index, rather than the request, is to blame for a failure. */
bool query_has_failed(const Query *query);

/* Lines and columns count from 1. Columns are bytes, a byte order mark included. */
typedef struct {
    const char *path; /* in the index; NULL for no place */
    uint32_t line, column;
} Position;

/* Which part of a long list is wanted. All zeroes is the whole list. */
typedef struct {
    size_t offset;
    size_t limit; /* 0 for no limit */
} Paging;

typedef struct {
    size_t first, count;
} PageRange;

/* The items that it gives of a list of `total`. */
static inline PageRange paging_range(Paging paging, size_t total)
{
    size_t first = MIN(paging.offset, total);
    return (PageRange){first, paging.limit ? MIN(paging.limit, total - first) : total - first};
}

typedef struct {
    const char *path;
    const char *reason; /* the first error */
} UnitTrouble;

typedef struct {
    const char *clang_version;
    const char *commit; /* NULL if the tree was in no checkout */
    bool is_dirty;      /* tracked files had changes that the commit lacks */
    uint64_t files, symbols, occurrences;
    uint64_t units;
    uint64_t parsed, shared;                 /* of the last run */
    const UnitTrouble *failed, *with_errors; /* in path order */
    size_t failed_count, with_errors_count;
    const UnitTrouble *read_as_clang; /* each with its first error as its own compiler reads it */
    size_t read_as_clang_count;
    /* The database's entries that were not parsed, in path order. The paths of the excluded ones
     * are for the index's owner, and are not served or exported. */
    const UnitTrouble *skipped, *excluded;
    size_t skipped_count, excluded_count;
    uint64_t guessed, guessed_cleanly; /* units */
    CodeCoverage coverage;             /* only after query_count_code */
} IndexStatus;

bool query_status(Query *query, IndexStatus *status, Error *error);
/* It looks at every file, which query_status does not. */
bool query_count_code(Query *query, IndexStatus *status, Error *error);
/* Reads the whole index, and fails at its first fault. */
bool query_verify(Query *query, Error *error);

#endif
