/* A front end turns files into facts. This header and result.h are all that one needs.
 *
 * A front end is a FrontEnd, listed in index/front/front_ends.c. Once the units are parsed, the
 * *host* calls its `run` with the files that it takes. The host does what all front ends have in
 * common: it deals the files out among shards, caches facts by the content that they came from,
 * keeps excluded files out, and shows the warnings. A front end need not care whose text is
 * private either, since the linker withholds that text and what the facts quote of it.
 *
 * C and C++ do not come this way. Their front end, index/front/clang, takes compile commands and
 * not files, and shares preludes among them, so the driver schedules it in worker processes (see
 * index/job/job.h). The two ways meet in the inventory, where all facts are fragments about one
 * text of one file. From there on the cache, the shards and the linker treat them alike. */
#ifndef REFSCOPE_FRONT_HOST_FRONT_END_H
#define REFSCOPE_FRONT_HOST_FRONT_END_H

#include "base/error.h"
#include "facts/tree.h"
#include "index/front/host/setting_kind.h"
#include "store/store.h"

typedef struct FrontRun FrontRun;

/* An option by which the user names a program for the front end to start. */
typedef struct {
    SettingKind setting;
    const char *gives; /* what the index lacks without it, as a plural noun such as "records" */
    /* Whether an index has those. The driver then does not let a run lose them unnoticed. */
    bool (*was_used)(Store *index);
} ProgramOption;

typedef struct {
    const char *name; /* for messages */
    /* Chooses among the tree's files, by their index paths. */
    bool (*takes)(const char *path);
    /* Files with equal numbers go to the same shard. Files that are each read alone would give a
     * hash of the path, and files that include each other all give 0. */
    uint64_t (*group_of)(const char *path);
    FileRole role;                /* that a file has at least, once it has facts from here */
    const ProgramOption *program; /* or NULL */
    /* It has a result for each file, which is cheap to make. The cache then bundles them, and
     * forgets each as soon as a run does without it. */
    bool has_many_results;
    /* It cannot fail: what goes wrong is a warning, and costs only the facts concerned. */
    void (*run)(FrontRun *run);
} FrontEnd;

typedef struct {
    const char *name; /* as the user gave it; NULL if the option is not set */
    const char *path; /* absolute; NULL if there is no such program, of which the host warns */
    uint64_t hash;    /* of its content */
} FrontProgram;

typedef struct {
    const char *path;
    uint64_t text_hash;
} CompiledFile;
typedef VECTOR(CompiledFile) CompiledFiles;

/* What `run` is given. Paths are those of the index, and all of it lasts until `run` returns. */
struct FrontRun {
    const Tree *tree;
    Strings files;                 /* those that it takes and that fall to this shard; sorted */
    const CompiledFiles *compiled; /* all that the units of this shard read */
    FrontProgram program;
    unsigned seconds; /* what --timeout allows for one piece of work */
    unsigned jobs;    /* how many programs may run at once */
    Arena arena;      /* for the front end's own use */

    /* The rest is the host's. */
    struct FrontHost *host;
    const FrontEnd *front_end;
    uint64_t file_warnings;
    Strings excluded;
    bool knows_excluded, was_late;
};

/* Adds facts about the text that has `text_hash`, and normalizes them. They are made anew in every
 * run, so whatever takes time belongs in a result. */
void front_add_facts(FrontRun *run, const char *path, uint64_t text_hash, Facts *facts);
/* Makes a file browsable, even under --compiled-only. */
void front_add_text(FrontRun *run, const char *path);
/* Tells the user that one more of `files` is done. */
void front_advance(FrontRun *run);
/* 0 for a file that is not text, such as a program. */
uint64_t front_text_size(FrontRun *run, const char *path);
/* Whether a file's text stays out of the index. The linker cannot tell which facts about *other*
 * files draw on it, so a front end that makes such facts must ask. */
bool front_is_withheld(FrontRun *run, const char *path);

/* These are shown at the end of the run, and the last only under --profile. They copy the text. */
void front_warn(FrontRun *run, const char *message);
void front_warn_of_file(FrontRun *run, const char *message); /* only the first few are shown */
void front_note(FrontRun *run, const char *message);
void front_profile(FrontRun *run, const char *message);

#endif
