/* The inside of a Store, which store.c and the read_*.c files share. It is private to src/store.
 * The functions here leave any fault in `database`, for the public function that called them to
 * report. */
#ifndef REFSCOPE_STORE_HANDLE_H
#define REFSCOPE_STORE_HANDLE_H

#include "base/frame.h"
#include "base/map.h"
#include "store/format.h"
#include "store/word_sums.h"

struct Store {
    Arena arena;
    const char *path;
    IndexFile file;
    Database *database; /* that of `file` */
    StoreMeta meta;
    StoredFiles files; /* those read so far */
    Map file_indexes;  /* from an id to its place in `files` */
    Framer framer;
    Numbers line_starts; /* scratch */
    /* A handle that is searched again, as while someone types, keeps the lists of names. */
    bool was_searched;
    VECTOR(Slice) name_lists; /* the first ones, in `arena` */
};

/* A file that another row names. Its absence is damage, and gives NULL. */
const StoredFile *store_named_file(Store *store, FileId id);
void store_append_text(Store *store, const StoredFile *file, uint32_t chunk, Buffer *text);
void store_add_word_sums(Store *store, WordSums *sums);
/* Reports damage if a step of the file's macros is not stored, and gives their count. */
size_t store_verify_steps(Store *store, const StoredFile *file, Slice text, const Facts *facts);

/* As store_units, but it leaves any fault in the database. */
void store_read_units(Store *store, Arena *arena, StoredUnits *units);

#endif
