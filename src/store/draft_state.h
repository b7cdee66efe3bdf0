/* The inside of a Draft, which draft.c and the write_*.c files share. Private to src/store. */
#ifndef REFSCOPE_STORE_DRAFT_STATE_H
#define REFSCOPE_STORE_DRAFT_STATE_H

#include "base/frame.h"
#include "store/draft.h"
#include "store/format.h"

typedef struct {
    StoredSymbol summary;
    Slice places; /* empty if there is no row */
} SymbolRow;

typedef struct SearchDraft SearchDraft;

struct Draft {
    Arena arena;
    const char *folder, *index_path, *draft_path;

    mode_t denied_bits;
    bool has_old; /* there is an index to build on, which the next four describe */
    bool old_has_words;
    RunRecord old_run;
    uint64_t old_summary_digest;
    FileRecords old_files;

    bool met_damage;    /* in the old index, when it was copied */
    Database *database; /* the copy; NULL until the first change */
    bool failed;        /* outside the database */
    Error failure;
    Map replaced_files; /* the ids of the old files that were put anew or removed */
    /* The buckets of words that those files were in. They are known only as long as
     * `replaced_bytes` is within `rescan_budget`. */
    uint64_t replaced_bytes, rescan_budget;
    Map stale_buckets;
    uint64_t symbol_count;
    VECTOR(SymbolRow) batch; /* not yet written */
    Arena batch_arena;
    SearchDraft *search; /* NULL until it is needed */

    Framer framer;
    Buffer bytes; /* scratch */
};

/* The database to change, copied on the first call. NULL after a failure. */
Database *draft_database(Draft *draft);
/* Writes the rows that wait in the batch. */
void draft_flush_symbols(Draft *draft);

/* Call it for a file that is put anew or removed, while its rows are still there. */
void draft_forget_words(Draft *draft, const StoredFile *old);

/* The search index is told of text that goes and comes, of each file that is new or gone, and of
 * each symbol whose names or counts change. It is flushed once, after all other rows are written.
 */
void draft_forget_text(Draft *draft, const StoredFile *old);
void draft_note_text(Draft *draft, const FileContent *content);
void draft_note_path(Draft *draft, FileId file);
void draft_note_name(Draft *draft, SymbolId symbol);
void draft_flush_search(Draft *draft);
void search_draft_close(SearchDraft *search); /* NULL is fine */

#endif
