/* One job of a worker: a unit or a prelude in, facts out. */
#ifndef REFSCOPE_INDEX_FRONT_CLANG_WORKER_EXTRACT_H
#define REFSCOPE_INDEX_FRONT_CLANG_WORKER_EXTRACT_H

#include "index/front/clang/modules/modules.h"
#include "index/front/clang/walk/locator.h"
#include "index/job/job.h"
#include "index/prelude/check/check.h"

/* The record of the last prelude that a worker used, as its next job may well have the same. */
typedef struct {
    uint64_t top; /* the id of its top layer */
    ParseRecord record;
} LoadedLayers;

/* Appends the encoded reply to `out`. `loaded` starts as zeroes, or is NULL. */
void extract_job(CXIndex index, const Job *job, LoadedLayers *loaded, Buffer *out);

/* A job in progress, for the files that work on it. */
typedef struct {
    const Job *job;
    Arena arena; /* for the reply */
    Reply reply;
    ParseRecord record;
    Harvest harvest;
    Locator locator;
    Preprocessor *pp;
    Check check;
    Modules modules;
    uint32_t main_file;
    int64_t started; /* as a file's times are */
    double phase_start;
} Extraction;

/* Loads the records of the job's layers. If that fails, the reply says so. */
bool extraction_begin(Extraction *extraction, const Job *job, LoadedLayers *loaded);
/* The job without the macros that its layers have applied. The caller releases its `macros`. */
Job extraction_own_flags(Extraction *extraction);
/* Parses, unless the locator has a unit already, and appends the encoded reply to `out`. */
void extraction_finish(Extraction *extraction, CXIndex index, Buffer *out);

/* prelude.c, in the order of the calls. */
void prelude_let_names_vary(Extraction *extraction);
/* These two fail the check. The second comes after the walk. */
void prelude_refuse_embeds(Extraction *extraction);
void prelude_check_text_uses(Extraction *extraction);
/* If the check has failed: fills in the reply's `bad_lines` from its culprits. */
void prelude_find_bad_lines(Extraction *extraction);
/* Gives the reason if it fails, else NULL. */
const char *prelude_save(Extraction *extraction);

/* Fills in the reply's manifest and fragments, once the record's last layer is finished. */
void pack_reply(Extraction *extraction);

#endif
