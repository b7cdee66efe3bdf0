/* A shard file: all that one task of a cluster found, with the text that it is about, so that
 * linking needs nothing else.
 *
 *     "refscope shard\n" and a format number
 *     blobs: each file's text and its facts as a fragment, both zstd frames
 *     the table of contents, a zstd frame: the header, the units, and where each file's blobs lie
 *     the table's offset, and the hash of its bytes; eight bytes each
 *
 * Shards live only until they are linked, so another format or version is refused, not migrated. */
#ifndef REFSCOPE_INDEX_SHARDS_SHARD_H
#define REFSCOPE_INDEX_SHARDS_SHARD_H

#include "base/audience.h"
#include "index/link/link.h"

typedef struct {
    uint32_t number, count; /* from 0 */
    /* These three are the same in all shards of one run. */
    uint64_t work;  /* a hash of all the units and the options that choose what is indexed */
    uint64_t units; /* how many there are in all */
    const char *compiler;
    Hashes own;           /* a hash of each unit in this shard */
    const char *settings; /* from settings_to_text */
    Audience audience;    /* of the tree's ordinary sources */
} ShardHeader;

typedef struct {
    uint64_t offset, length;
    uint64_t hash; /* of the stored bytes */
} Blob;

typedef struct {
    LinkFile file;
    Blob text, facts;
} ShardFile;

/* The strings point into `contents`. */
typedef struct {
    const char *path; /* borrowed */
    Buffer contents;
    ShardHeader header;
    bool is_own; /* it is the very file that this user's task wrote; see file_identity */
    Tree tree;
    Checkout checkout;
    bool embeds_withheld, guess_read_withheld, has_names;
    uint32_t parsed, shared;
    uint64_t guess_limit;
    bool declines_to_guess;
    VECTOR(LinkUnit) units;
    VECTOR(LinkGuess) guesses;
    VECTOR(ShardFile) files;
} Shard;

/* Fails if shard_write would replace anything but an earlier shard or an empty file. */
bool shard_may_replace(const char *path, Error *error);
/* Writes beside `path` and renames, so that a killed task leaves no shard. `input` must read facts
 * that are not settled. A shard that has withheld files is for its owner alone, since it still
 * holds their words. */
bool shard_write(const char *path, const ShardHeader *header, const LinkInput *input,
                 LinkTotals *totals, Error *error);

/* Verifies every byte. Errors name the file. Release the shard either way. */
bool shard_open(Shard *shard, const char *path, Error *error);
void shard_release(Shard *shard);
/* Replaces `bytes` with a blob, unpacked. */
bool shard_read(const char *path, Blob blob, Buffer *bytes, Error *error);

#endif
