/* The driver's side of the front ends: it fills in a host, and has it run each one. */
#ifndef REFSCOPE_FRONT_HOST_HOST_H
#define REFSCOPE_FRONT_HOST_HOST_H

#include "base/progress.h"
#include "index/cache/inventory.h"
#include "index/compdb/files.h"
#include "index/front/host/bundles.h"
#include "index/front/host/front_end.h"
#include "index/shards/deal.h"

/* Set the first group, whose pointers are borrowed, and zero the rest. */
typedef struct FrontHost {
    Inventory *inventory;      /* gets the facts; those of the units must be in it already */
    const Strings *text_files; /* of the whole tree, sorted, without the excluded ones */
    FilesRequest listing;      /* by which those were found */
    ShardPlace shard;
    unsigned seconds, jobs;
    Progress *progress;
    Arena *arena; /* gets the messages */
    Strings *warnings, *notes, *profile_notes;

    CompiledFiles compiled;
    Bundles results; /* of the front end that is running */
    uint64_t build; /* tells this build of refscope from others, which may read files differently */
} FrontHost;

void host_start(FrontHost *host);
/* `program` is the value of the front end's option, or NULL. */
void host_run(FrontHost *host, const FrontEnd *front_end, const char *program);
void host_release(FrontHost *host);

/* A name without a slash is looked for in PATH. */
bool host_find_program(Arena *arena, const char *name, FrontProgram *program, Error *error);

/* How many of a front end's warnings about files are shown. */
enum { MOST_FILE_WARNINGS = 10 };

#endif
