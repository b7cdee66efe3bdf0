/* The commits that changed a file or a definition, newest first, also under earlier file names. */
#ifndef REFSCOPE_HISTORY_LOG_H
#define REFSCOPE_HISTORY_LOG_H

#include "history/history.h"

typedef struct {
    Commit commit;
    const char *path; /* the indexed file that it is listed for */
} LogEntry;

typedef struct {
    const LogEntry *items; /* one page */
    size_t count;
    size_t total;     /* at least so many: git is stopped just after the page */
    bool truncated;   /* more follow */
    const char *note; /* or NULL */
} Log;

bool history_log_file(const History *history, const char *index_path, Paging paging, Log *log,
                      Error *error);

enum { MOST_LOGGED_DEFINITIONS = 8 };

/* Of the symbols' definitions, or where they have none, of their declarations. */
bool history_log_symbols(const History *history, SymbolList symbols, Paging paging, Log *log,
                         Error *error);

#endif
