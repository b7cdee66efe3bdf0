/* What the driver and a worker say to each other: a job, then its reply. Each message is its length
 * as eight bytes and then its wire form. Both ends are of one build, so there is no version. */
#ifndef REFSCOPE_INDEX_JOB_JOB_H
#define REFSCOPE_INDEX_JOB_JOB_H

#include "facts/tree.h"
#include "index/compdb/unit.h"
#include "index/job/manifest.h"
#include "index/job/toolchain.h"

/* What the compiler makes of a language and its flags. */
typedef struct {
    Language language;
    Strings flags;
    Strings macros;   /* the -D and -U words by which libclang poses as the build's compiler */
    Strings fallback; /* the flags without the pose, for a unit that has errors with it; or none */
    Strings system_folders;
    const char *built_ins; /* a macro on each line, as it would follow #define */
} Dialect;

typedef enum {
    JOB_DIALECT, /* fill in a dialect, dropping the flags that the compiler refuses */
    JOB_PRELUDE, /* parse `file` and save it as the layer `id` */
    JOB_UNIT,
    JOB_PLAN, /* choose the preludes of some units */
    JOB_KIND_COUNT
} JobKind;

/* Strings are borrowed. */
typedef struct {
    JobKind kind;
    Tree tree;
    Dialect dialect;
    Toolchain toolchain; /* only of a JOB_DIALECT */
    const char *file;
    Strings macros; /* at most one word for each name; with those that the layers have applied */
    Strings includes, forced;
    Strings varying; /* of a prelude: see its LayerRecipe */
    Slice plan;      /* of a JOB_PLAN: from plan_encode_inputs */
    const char *prelude_folder;
    Hashes layers; /* to parse on, the lowest first */
    uint64_t id;
    /* Of a unit on a prelude: every later job of this worker will differ only in `file`. */
    bool starts_warm;
    bool has_modules; /* it declares or imports some, and so has no prelude */
    Slice modules;    /* then: the list of module_sources.h */
} Job;

typedef enum {
    REPLY_DONE,
    REPLY_REJECTED,    /* the prelude is no good, or not for this unit */
    REPLY_FAILED,      /* there are no facts */
    REPLY_HAS_MODULES, /* a header imports a module, so the job must come again with the list */
    REPLY_STATUS_COUNT
} ReplyStatus;

typedef enum { PHASE_PARSE, PHASE_TRACE, PHASE_WALK, PHASE_CHECK, PHASE_SAVE, PHASE_COUNT } Phase;

typedef struct {
    uint64_t hash; /* of the fragment before compression */
    Slice compressed;
} PackedFragment;

/* Strings and slices are borrowed. */
typedef struct {
    ReplyStatus status;
    const char *reason; /* unless it is done */
    Strings culprits;   /* of a rejection: index paths of the prelude's headers that caused it */
    /* Of a rejected prelude: which of its #include lines led to errors, from 0. */
    Numbers bad_lines;
    Strings fixed_names; /* or which of its varying names may not vary */
    bool errs_anyway;    /* of a unit: it would have an error under any compiler's macros */
    Slice plan;          /* from plan_encode_results */
    Dialect dialect;
    const char *compiler;      /* with a dialect: libclang's version */
    uint64_t identity;         /* with a dialect: changes with libclang and with the worker */
    bool gains_by_warm_starts; /* with a dialect: see front/clang/worker/warm.h */
    Manifest manifest;
    VECTOR(PackedFragment) fragments;
    uint64_t microseconds[PHASE_COUNT]; /* of processor time */
    uint64_t peak_memory;               /* of the worker so far, in bytes */
} Reply;

void dialect_release(Dialect *dialect);

/* Decoded messages point into `bytes`, and must be released even if they were damaged. */
void job_release(Job *job);
void job_encode(const Job *job, Buffer *out);
bool job_decode(Job *job, Slice bytes);
void reply_release(Reply *reply);
void reply_encode(const Reply *reply, Buffer *out);
bool reply_decode(Reply *reply, Slice bytes);

enum { MESSAGE_HEADER_SIZE = 8 };
/* These block. Receiving gives false at the end of the input. */
bool message_send(int descriptor, Slice message);
bool message_receive(int descriptor, Buffer *message);

/* A file of a prelude's layer: its "h", "pch" or "record". */
const char *prelude_path(Arena *arena, const char *folder, uint64_t id, const char *extension);
/* Looks at the last two. */
PreludeFiles prelude_files(const char *folder, uint64_t id);

#endif
