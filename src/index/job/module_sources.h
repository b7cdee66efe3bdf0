/* Which file declares each C++20 module, and how it is compiled. The driver lists them once, and
 * each job that has to do with modules carries the list. */
#ifndef REFSCOPE_INDEX_JOB_MODULE_SOURCES_H
#define REFSCOPE_INDEX_JOB_MODULE_SOURCES_H

#include "base/wire.h"

/* Strings are borrowed. */
typedef struct {
    const char *name; /* "a.b" or "a.b:part" */
    const char *file;
    bool has_command; /* without one it has no flags, and is read with its importer's */
    Strings macros, includes, forced;
} ModuleSource;

typedef VECTOR(ModuleSource) ModuleSources;

/* A list is its sources one after another. */
void module_source_encode(const ModuleSource *source, Buffer *out);
/* The result points into `bytes`. */
void module_sources_decode(ModuleSources *sources, Slice bytes);
void module_sources_release(ModuleSources *sources);

#endif
