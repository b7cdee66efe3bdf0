/* What the reader and the writer of the search index agree on.
 *
 * A *document* is a chunk of text, or the paths of a range of
 * files. Its *signature* has one bit set for the hash of each of its *grams*: its runs of three and
 * of four bytes. Each document has a *slot*, and the signatures of a *group* of slots are stored
 * transposed: a *slice* has one bit of every slot. So a search reads one slice for each gram, and a
 * change touches one group. */
#ifndef REFSCOPE_STORE_TRIGRAM_H
#define REFSCOPE_STORE_TRIGRAM_H

#include "store/chunk.h"

enum {
    SIGNATURE_ORDER = 15,
    SIGNATURE_BITS = 1 << SIGNATURE_ORDER,
    GROUP_SLOTS = 4096,
    GROUP_WORDS = GROUP_SLOTS / 64,
    BAND_SLICES = 16, /* that share a row */
    GROUP_BANDS = SIGNATURE_BITS / BAND_SLICES,

    PATH_RANGE_FILES = 128,
};

typedef struct Signature {
    uint64_t words[SIGNATURE_BITS / 64];
} Signature;

/* The bytes of a gram are taken in one by one, starting from 0. Setting bit 5 of each makes letters
 * of both cases alike, and a few other bytes too. */
static inline uint32_t gram_extend(uint32_t gram, char byte)
{
    return gram << 8 | (unsigned char)byte | 0x20;
}

static inline uint32_t gram_bit(uint32_t gram)
{
    return (gram * 0x9E3779B1U) >> (32 - SIGNATURE_ORDER);
}

void signature_add(Signature *signature, Slice text);

/* A chunk's key is its chunk_key. Ranges of paths pass for chunks of file 0, which no file is. The
 * key 0 marks a free slot. Format 1 has signatures of names under the next 1,024, which nothing
 * reads. */
static inline uint64_t path_range_key(uint32_t range)
{
    return 1025 + (uint64_t)range;
}

/* Binds the first and the last id of a range. */
void bind_path_range(Statement *statement, uint32_t range);
/* Replaces `signature` with that of a range as it is now. False if the range is empty. */
bool signature_of_paths(Database *database, uint32_t range, Signature *signature);

/* A row of the search index is a zstd frame of little-endian 64-bit words. Faults are left in
 * `database`. */
typedef struct {
    Database *database;
    Framer *framer;
    Buffer bytes; /* scratch, which the owner releases */
} TrigramRows;

uint32_t trigram_group_count(TrigramRows *rows);
/* Appends the keys of a group's slots, and gives how many words each of its slices has. */
size_t trigram_read_keys(TrigramRows *rows, uint32_t group, Hashes *keys);
void trigram_write_keys(TrigramRows *rows, uint32_t group, const uint64_t *keys, size_t width);

/* Only the first `width` words of each slice are stored. */
typedef struct {
    uint64_t slices[BAND_SLICES][GROUP_WORDS];
} Band;

/* `number` counts through all groups. The words past `width` are left alone. */
void trigram_read_band(TrigramRows *rows, uint64_t number, size_t width, Band *band);
void trigram_write_band(TrigramRows *rows, uint64_t number, size_t width, const Band *band);

/* For verifying: the sum of this hash over all documents is what the stored slices add up to. */
uint64_t document_hash(uint64_t key, const Signature *signature);
uint64_t trigram_sum_documents(TrigramRows *rows);

#endif
