/* Finds the compiler and its arguments in a command: past `cd DIR &&`, variables and launchers,
 * with response files expanded and -Xclang, -Xpreprocessor and -Wp, unwrapped. */
#ifndef REFSCOPE_INDEX_COMPDB_COMMAND_H
#define REFSCOPE_INDEX_COMPDB_COMMAND_H

#include "base/arena.h"
#include "base/buffer.h"
#include "index/compdb/database.h"

/* Limits on the response files of one command. */
enum { RESPONSE_DEPTH_LIMIT = 16, RESPONSE_COUNT_LIMIT = 1024, RESPONSE_SIZE_LIMIT = 8 << 20 };

typedef struct {
    const char *directory; /* absolute: where the compiler runs */
    const char *file;      /* absolute */
    const char *compiler;
    Strings arguments;
    const char *missing_response; /* one that was left out as no regular file, or NULL */
} CompileCommand;

/* Relative paths in the entry start at `folder`, which is absolute. The strings are the entry's
 * or live in `arena`. Release `command` whether this succeeds or not. */
bool command_parse(CompileCommand *command, const DatabaseEntry *entry, const char *folder,
                   Arena *arena, Error *error);
void command_release(CompileCommand *command);

/* Replaces `text` with that of a response file or a compile_flags.txt. */
bool command_read_flags(const char *path, Buffer *text, Error *error);

/* Refuses a path that is too long for the system to open. */
bool command_check_path(const char *path, Error *error);

#endif
