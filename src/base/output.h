/* Tells the files that refscope writes from all others, by how they start. An export replaces only
 * its own kind, and none of them is indexed as source. Earlier releases wrote the same starts. */
#ifndef REFSCOPE_BASE_OUTPUT_H
#define REFSCOPE_BASE_OUTPUT_H

#include "base/buffer.h"

/* The file in an exported site that names the site's other files, one on each line. */
#define SITE_LIST_NAME "refscope-export.txt"
#define SITE_LIST_HEADING                                                                          \
    "# The files of a refscope export. The next export replaces or removes them."
#define TAGS_HEADING "!_TAG_FILE_FORMAT\t2\t//"
#define TAGS_PROGRAM "!_TAG_PROGRAM_NAME\trefscope\t"
#define SHARD_MAGIC "refscope shard\n"
/* A folder with both of these is a cache. */
#define CACHE_FILE_NAME "facts.db"
#define PRELUDE_FOLDER_NAME "preludes"

typedef enum { OUTPUT_NONE, OUTPUT_SITE_LIST, OUTPUT_TAGS, OUTPUT_SCIP, OUTPUT_SHARD } OutputKind;

/* `start` is a file's content, or what output_read_start gives. */
OutputKind output_kind(Slice start);
/* Replaces `start` with the first few thousand bytes of a regular file. False if it is none, or
 * cannot be read. */
bool output_read_start(const char *path, Buffer *start);

#endif
