/* One job of a worker: a unit or a prelude in, facts out. */
#ifndef REFSCOPE_INDEX_FRONT_CLANG_WORKER_EXTRACT_H
#define REFSCOPE_INDEX_FRONT_CLANG_WORKER_EXTRACT_H

#include "index/front/clang/modules/modules.h"
#include "index/front/clang/walk/locator.h"
#include "index/job/job.h"
#include "index/prelude/check/check.h"

/* Appends the encoded reply to `out`. */
void extract_job(CXIndex index, const Job *job, Buffer *out);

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
bool extraction_begin(Extraction *extraction, const Job *job);
/* The job without the macros that its layers have applied. The caller releases its `macros`. */
Job extraction_own_flags(Extraction *extraction);
/* Parses, unless the locator has a unit already, and appends the encoded reply to `out`. */
void extraction_finish(Extraction *extraction, CXIndex index, Buffer *out);

/* Fills in the reply's manifest and fragments, once the record's last layer is finished. */
void pack_reply(Extraction *extraction);

#endif
