/* Writes the next index.db. Changes go to a copy beside it, the *draft*, which is renamed over it
 * once it is whole and on the disk. Nothing is copied before the first change. The order of the
 * calls is:
 *
 *     draft_open
 *     draft_put_file or draft_remove_file    for each file that differs from draft_old_files
 *     draft_change_symbol                    for each symbol that those files touch
 *     draft_change_words                     for each part of the table of words
 *     draft_publish
 *     draft_close
 *
 * A failure is remembered, and the calls after it do nothing, until draft_check or draft_publish
 * reports it. */
#ifndef REFSCOPE_STORE_DRAFT_H
#define REFSCOPE_STORE_DRAFT_H

#include "base/frame.h"
#include "store/macro_steps.h"
#include "store/store.h"
#include "store/word_bucket.h"

#include <sys/types.h>

typedef struct Draft Draft;

/* The caller holds the folder's lock. The draft starts empty with `starts_afresh`, and if the old
 * index is missing or its list of files is damaged. The rest of it is read only at the first
 * change. An index of a newer format is refused, and one of any other schema than ours is not built
 * on.
 *
 * The new index has the old one's mode and group. It loses only those `denied_bits` that were not
 * denied last time, as the user may have granted the others on purpose. */
Draft *draft_open(const char *index_folder, bool starts_afresh, mode_t denied_bits, Error *error);
/* Throws away what was not published. NULL is fine. */
void draft_close(Draft *draft);
/* After a failure the draft can only be closed. */
bool draft_check(Draft *draft, Error *error);
/* Whether it failed because the old index proved damaged, so that a fresh start would succeed. */
bool draft_met_damage(const Draft *draft);

/* The linker compares digests to skip work. If `input_digest` is as before, it need not read the
 * file. If `content_digest` is, the file's rows can stay. */
typedef struct {
    StoredFile file;
    uint64_t input_digest, content_digest;
} FileRecord;
typedef VECTOR(FileRecord) FileRecords;

/* The files of the old index, in path order. They last until draft_close. */
const FileRecords *draft_old_files(const Draft *draft);

/* One frame for each chunk, end to end. A chunk without facts has an empty one. */
typedef struct {
    Buffer bytes;
    VECTOR(size_t) ends;
} Frames;

/* All that a file's own rows hold. */
typedef struct {
    FileRecord record;
    Slice text;
    const Numbers *line_starts;
    const Facts *facts; /* sorted, and within the text */
    const Spans *inactive;
    StoredSteps steps;
    /* Symbols that list this file though no chunk may name them, such as one that it only mentions.
     * They are stored so that an update can take the file out of them again. */
    const Hashes *strays;

    /* file_content_pack makes the rest. */
    Frames text_frames;           /* none if the old rows can stay */
    struct Signature *signatures; /* for the search index: one for each frame of text */
    Frames fact_frames, attachment_frames;
} FileContent;

/* Encodes and compresses the chunks, which needs no draft, so any thread may do it. `old` is what
 * draft_put_file will get. Release the content even if it fails. */
bool file_content_pack(FileContent *content, const FileRecord *old, Framer *framer, Error *error);
/* Frees what packing made; the rest is borrowed. */
void file_content_release(FileContent *content);

/* Writes a packed file's rows, in place of those of `old` if that is not NULL. Both have one id. */
void draft_put_file(Draft *draft, const FileRecord *old, const FileContent *content);
void draft_set_input_digest(Draft *draft, FileId file, uint64_t digest);
void draft_remove_file(Draft *draft, const FileRecord *old);
/* Appends every symbol that has an entry for the file, some more than once, and perhaps others. */
void draft_file_symbols(Draft *draft, const FileRecord *old, Hashes *symbols);

/* What one file now has of one symbol. */
typedef struct {
    SymbolId symbol;
    FileId file;
    Slice entry; /* as store/place.h writes it; empty to remove the file's entry */
    const char *name, *qualified;
} Posting;

/* Applies all the postings of one symbol, which are in order of file, at most one for each. A
 * symbol comes only once. It is quickest to take symbols in the order of draft_symbol_rank. */
void draft_change_symbol(Draft *draft, const Posting *postings, size_t count);

static inline uint64_t draft_symbol_rank(SymbolId id)
{
    return id ^ ((uint64_t)1 << 63); /* SQLite's keys are signed */
}

/* Words are changed in *parts*, by the top bits of their keys. */
enum { DRAFT_PART_BITS = 10, DRAFT_PARTS = 1 << DRAFT_PART_BITS };

/* Call it once for every part, after all files are put or removed. It drops their old entries, and
 * adds the new ones, which are in the order of word_entry_compare. */
void draft_change_words(Draft *draft, uint32_t part, const WordEntries *added);

typedef struct {
    const Tree *tree;
    Slice checkout; /* encoded */
    const char *clang_version;
    const StoredUnit *units;
    size_t unit_count;
    uint32_t parsed, shared;
    bool has_names;
    unsigned threads; /* that publishing may use; 0 means 1 */
} RunSummary;

/* Makes the draft the index. If only `parsed` and `shared` differ, they are changed in place. */
bool draft_publish(Draft *draft, const RunSummary *summary, Error *error);

#endif
