/* What the files of the writer share. */
#ifndef REFSCOPE_STORE_DRAFT_STATE_H
#define REFSCOPE_STORE_DRAFT_STATE_H

#include "store/draft.h"
#include "store/format.h"
#include "store/frame.h"

struct Draft {
    Arena arena;
    const char *folder, *index_path, *draft_path;

    bool has_old; /* there is a sound index, which the next three describe */
    RunRecord old_run;
    uint64_t old_summary_digest;
    FileRecords old_files;

    Database *database; /* the copy; NULL until the first change */
    bool failed;        /* outside the database */
    Error failure;
    uint64_t symbol_count;

    Framer framer;
    Buffer bytes; /* scratch */
};

/* The database to change, copied on the first call. NULL after a failure. */
Database *draft_database(Draft *draft);

#endif
