/* The table of words, from which questions are answered by name where no compiler read the code.
 * For each word that the compiler did not tie to a symbol, it says which files have it. It does not
 * store the places: a reader finds those by scanning the file again (text/words.h), or among its
 * tags. */
#ifndef REFSCOPE_STORE_WORDS_H
#define REFSCOPE_STORE_WORDS_H

#include "base/hash.h"
#include "store/store.h"
#include "text/words.h"

/* The top 44 bits of a word's hash. The rest are zero. */
typedef uint64_t WordKey;
enum { WORD_KEY_BITS = 44 };
#define WORD_KEY_MASK (~(uint64_t)0 << (64 - WORD_KEY_BITS))

static inline WordKey word_key(Slice name)
{
    return hash_slice(name) & WORD_KEY_MASK;
}

/* A *fill* is a place where C relies on a struct's fields without naming them, as in `struct point
 * p = {1, 2}` (text/fills.h). One that no compiler saw is stored as a use of two made-up words: one
 * for its name, and one that all fills share. */
static inline WordKey fill_key(Slice name, bool is_field)
{
    return hash_add_slice(is_field ? '.' : '{', name) & WORD_KEY_MASK;
}
#define ANY_FILL_KEY fill_key(slice_of("*"), false)

/* A word is a *use* unless a tag starts at it, or the compiler tied it to a symbol: that is, unless
 * an occurrence covers it that is not implicit, and not of symbol_id_of_name(word). `facts` are
 * those of the word's chunk, and its offset is the file's. */
bool chunk_word_is_a_use(const ChunkFacts *facts, const Word *word);

enum {
    WORD_IS_USED = 1 << 0,
    WORD_IS_CALLED = 1 << 1,            /* at some use */
    WORD_IS_ARGUMENT = 1 << 2,          /* at some use */
    WORD_IS_DEFINED = 1 << 3,           /* by a tag that is neither private nor a declaration */
    WORD_IS_DEFINED_PRIVATELY = 1 << 4, /* by any private tag, also a static prototype */
    WORD_IS_DECLARED = 1 << 5,          /* by a declaration that is not private */
    WORD_HAS_MORE_TAGS = 1 << 6,        /* it has more than one tag */
    /* It is the last part of a path (a WORD_PATH), as in an #include. That is never a use. */
    WORD_IS_FILE_NAME = 1 << 7,
};
#define WORD_HAS_TAGS (WORD_IS_DEFINED | WORD_IS_DEFINED_PRIVATELY | WORD_IS_DECLARED)

/* What one file of the tree has of a word. A withheld file has none. */
typedef struct {
    const StoredFile *file;
    uint32_t holds;
    uint32_t uses;
    uint32_t kinds; /* a bit for the SymbolKind of each of its tags */
    uint32_t chunk; /* that has the first of those */
} WordFile;
typedef VECTOR(WordFile) WordFiles;

/* Appends the files that hold any of `holds`, in path order. An index without names has none. */
bool store_word_files(Store *store, WordKey key, uint32_t holds, WordFiles *files, Error *error);

#endif
