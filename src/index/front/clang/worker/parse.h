/* Has libclang parse what a job names. */
#ifndef REFSCOPE_INDEX_FRONT_CLANG_WORKER_PARSE_H
#define REFSCOPE_INDEX_FRONT_CLANG_WORKER_PARSE_H

#include "index/front/clang/walk/cx_string.h"
#include "index/job/job.h"

#include <clang-c/Index.h>

/* NULL if the compiler gives nothing. `extra` is one more flag, or NULL. */
CXTranslationUnit parse_job(CXIndex index, const Job *job, const char *extra);

typedef VECTOR(struct CXUnsavedFile) UnsavedFiles;
/* The same, but the compiler reads `texts` in place of their files. */
CXTranslationUnit parse_texts(CXIndex index, const Job *job, const char *extra,
                              const UnsavedFiles *texts);

/* Parses `text` as the job's file. The parse can be used only while it calls back. */
void parse_with_callbacks(CXIndex index, const Job *job, const char *text,
                          IndexerCallbacks *callbacks, void *data);

/* Answers a JOB_DIALECT. The reply's strings live in `arena`. */
void probe_dialect(CXIndex index, const Job *job, Arena *arena, Reply *reply);

#endif
