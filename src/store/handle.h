/* What the files of the reader share. Faults gather in `database` until a public function ends. */
#ifndef REFSCOPE_STORE_HANDLE_H
#define REFSCOPE_STORE_HANDLE_H

#include "base/file.h"
#include "base/map.h"
#include "store/frame.h"
#include "store/sql.h"
#include "store/store.h"

struct Store {
    Arena arena;
    const char *path;
    FileStamp stamp; /* taken before the file was opened */
    Database *database;
    StoreMeta meta;
    StoredFiles files; /* those read so far */
    Map file_indexes;  /* from an id to its place in `files` */
    Framer framer;
    Numbers line_starts; /* scratch */
};

/* A file that another row names. Its absence is damage, and gives NULL. */
const StoredFile *store_named_file(Store *store, FileId id);

#endif
