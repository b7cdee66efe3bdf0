/* Reads a compile_commands.json an entry at a time, so that memory does not follow its size. */
#ifndef REFSCOPE_INDEX_COMPDB_DATABASE_H
#define REFSCOPE_INDEX_COMPDB_DATABASE_H

#include "base/error.h"
#include "base/memory.h"

#define DATABASE_NAME "compile_commands.json"
#define DATABASE_ADVICE                                                                            \
    "`cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON`, `meson setup build` or `bear -- make`"

#define DATABASE_SIZE_LIMIT ((uint64_t)16 << 30)

/* Limits on the JSON of one entry. Linux runs no command of more than 6 MiB. */
enum {
    DATABASE_ENTRY_LIMIT = 8 << 20,   /* bytes */
    DATABASE_BRACKET_LIMIT = 1 << 16, /* of '[' and '{', each of which may take up a kilobyte */
    DATABASE_DEPTH_LIMIT = 32,
};

/* As written: the paths may be relative. */
typedef struct {
    const char *directory; /* "." if the entry has none */
    const char *file;
    Strings words;          /* "arguments", or else "command" split */
    const char *flags_file; /* the compile_flags.txt that some of them are from, or NULL */
    bool is_windows;        /* it was written on Windows, or for a compiler from there */
    struct PathMap *map;    /* which a visitor may set, to have the paths led elsewhere */
} DatabaseEntry;

/* `ninja -t compdb` also lists phony targets and links, which compile nothing. */
bool entry_compiles(const DatabaseEntry *entry);

/* The entry lasts for the call. An error stops the reading, and gets the entry's place. */
typedef bool (*EntryVisitor)(void *context, const DatabaseEntry *entry, Error *error);

/* `path` exists. A database without entries is an error. Errors give the file, the place and what
 * to do. */
bool database_read(const char *path, EntryVisitor visit, void *context, Error *error);

#endif
