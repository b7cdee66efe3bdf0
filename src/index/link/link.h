/* Brings index.db up to date with a list of files. Only files whose text or facts changed are read
 * and rewritten, memory does not follow the size of the tree, and readers see the old index or the
 * new one. */
#ifndef REFSCOPE_INDEX_LINK_LINK_H
#define REFSCOPE_INDEX_LINK_LINK_H

#include "base/progress.h"
#include "store/cache.h"
#include "store/store.h"

#include <sys/types.h>

typedef struct {
    const char *path; /* in the index */
    FileRole role;
    uint64_t text_hash;    /* hash_slice of the whole text */
    uint64_t facts_digest; /* differs whenever the facts may */
    Withheld withheld;
    /* Only in a shard: not 0 for one of the ways in which guessed units read the file. The shard
     * may then have the path more than once. */
    uint64_t variant;
} LinkFile;

typedef StoredUnit LinkUnit;

/* A guessed unit. In a shard it is a proposal, which counts only if no other shard read its file.
 */
typedef struct {
    LinkUnit unit;
    bool is_header;
    Hashes variants; /* in a shard: those of the files that it read */
} LinkGuess;

typedef struct {
    const Tree *tree;
    Checkout checkout; /* which link_input_release releases */
    const char *clang_version;
    uint32_t parsed, shared; /* of this run */
    VECTOR(LinkUnit) units;  /* sorted by path */
    VECTOR(LinkFile) files;  /* sorted by path: all that the index is to hold */

    /* These are for a shard and for the summary. The linker knows guessed units from `units`. */
    VECTOR(LinkGuess) guesses;
    uint64_t guess_limit;   /* with more unread files than this, none is guessed at */
    bool declines_to_guess; /* there are too many of them */

    /* Replaces `text` with that of `file`, and adds its facts, not normalized, to the empty
     * `facts`. If the text no longer has its hash, it fails or gives no facts; the index then has
     * the hash of what was read, so that the next link reads it again. It is called for
     * up to `threads` files at once. */
    bool (*read)(void *context, const LinkFile *file, Buffer *text, Facts *facts, Error *error);
    void *context;
    /* NULL, or where the linker may keep what saves it work. It adds the keys to `cache_keys`. */
    Cache *cache;
    Hashes *cache_keys;
    bool has_names;           /* keep the tags, and fill the table of words: see store/words.h */
    bool embeds_withheld;     /* some #embed line reads a file whose text would be withheld */
    bool guess_read_withheld; /* a guessed unit read a withheld file */
    bool flags_withheld;      /* the text of a file that the commands came from would be withheld */
    mode_t denied_bits; /* permissions that would make the index more readable than the tree */
    bool starts_afresh; /* takes nothing over from the old index */
    Progress *progress; /* or NULL */
    unsigned threads;   /* 0 means 1. The index is the same with any number. */

    size_t posting_budget; /* bytes held in memory before they spill to disk; 0 for the default */
} LinkInput;

typedef struct {
    uint64_t files, occurrences; /* in the whole index */
    uint64_t files_written, files_removed;
    uint64_t index_bytes;
    CodeCoverage coverage;
} LinkTotals;

/* Puts the units and the files in the order that link_index wants. */
void link_input_sort(LinkInput *input);
void link_input_release(LinkInput *input);

/* The caller holds the folder's lock. On failure the old index is untouched. An old index that is
 * damaged is replaced; one of a newer format is refused. */
bool link_index(const char *index_folder, const LinkInput *input, LinkTotals *totals, Error *error);

#endif
