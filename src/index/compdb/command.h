/* Finds the compiler and its arguments in a command: past `cd DIR &&`, variables and launchers,
 * with response files expanded, cl's flags spelled as gcc's, and -Xclang, -Xpreprocessor and -Wp,
 * unwrapped. */
#ifndef REFSCOPE_INDEX_COMPDB_COMMAND_H
#define REFSCOPE_INDEX_COMPDB_COMMAND_H

#include "base/arena.h"
#include "base/buffer.h"
#include "index/compdb/database.h"

/* Limits on the response files of one command. */
enum { RESPONSE_DEPTH_LIMIT = 16, RESPONSE_COUNT_LIMIT = 1024, RESPONSE_SIZE_LIMIT = 8 << 20 };

typedef struct {
    const char *directory; /* absolute, on this machine: where the compiler runs */
    const char *file;      /* absolute, on this machine */
    const char *compiler;  /* never mapped; on Windows, with slashes and without ".exe" */
    Strings variables;     /* the words NAME=VALUE before it */
    Strings arguments;
    Strings responses;            /* the paths of those that were read */
    const char *missing_response; /* one that was left out as no regular file, or NULL */

    /* For the paths among the arguments, which are still as the database has them. */
    const char *written_directory; /* `directory` before it was mapped */
    struct PathMap *map;           /* or NULL */
    bool is_windows;
    bool is_translated; /* from the flags of cl or nvcc */
} CompileCommand;

/* Relative paths in the entry start at `folder`, which is absolute. The strings are the entry's
 * or live in `arena`. Release `command` whether this succeeds or not. */
bool command_parse(CompileCommand *command, const DatabaseEntry *entry, const char *folder,
                   Arena *arena, Error *error);
void command_release(CompileCommand *command);
/* The first step of command_parse, which sets only the places. It leaves nothing to release. */
bool command_locate(CompileCommand *command, const DatabaseEntry *entry, const char *folder,
                    Arena *arena, Error *error);

/* A path that the command names, made absolute: as it was there, and as it is on this machine. */
const char *command_written_path(const CompileCommand *command, Arena *arena, const char *path);
const char *command_path(const CompileCommand *command, Arena *arena, const char *path);
/* Whether command_path does more than put a relative path under `directory`. */
bool command_moves_paths(const CompileCommand *command);

/* Replaces `text` with that of a response file or a compile_flags.txt. */
bool command_read_flags(const char *path, Buffer *text, Error *error);

/* Refuses a path that is too long for the system to open. */
bool command_check_path(const char *path, Error *error);

#endif
