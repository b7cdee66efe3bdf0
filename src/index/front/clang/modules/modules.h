/* C++20 modules, read as headers.
 *
 * libclang cannot build a module, loads only what its own version has built, and does not show
 * what stands under `export`. So a unit that declares or imports modules is turned into one that
 * does not. The compiler first reads an *opening*, a file in memory that includes the source of
 * each imported module, and it gets changed copies of the files, in which every token keeps its
 * offset:
 *
 *     export module shapes;       blanked
 *     import geometry;            blanked, as the opening has included geometry.cppm
 *     import <vector>;            #import <vector>
 *     export int area();          int area();
 *     export { ... }              extern "C++" { ... }, by a macro
 *
 * The rest of this header is shared by these files:
 *
 *     imports.c    scans the unit and all that it imports, each with its own flags
 *     opening.c    writes the opening, which also keeps each file's macros to itself
 *     rewrite.c    makes the changed copies
 *     rename.c     keeps apart the names that two modules declare without seeing each other's
 *     facts.c      adds the modules' own symbols, and drops what other units will say
 *
 * A caller calls modules_prepare, parses by modules_parse, has its
 * preprocessor read through modules_filter_text, and then calls the functions of facts.c. */
#ifndef REFSCOPE_INDEX_FRONT_CLANG_MODULES_MODULES_H
#define REFSCOPE_INDEX_FRONT_CLANG_MODULES_MODULES_H

#include "index/front/clang/walk/extractor.h"
#include "index/front/clang/worker/parse.h"
#include "index/job/module_sources.h"
#include "index/prelude/check/check.h"
#include "text/module_lines.h"

/* The files that exist only in memory. */
#define MODULES_OPENING "/refscope-imports"
#define MODULES_STANDARD "/refscope-std"

/* A module line in active code. */
typedef struct {
    ModuleLine line;
    uint32_t file;
    const char *name; /* in full, also of a partition */
    uint32_t target;  /* the unit that it imports, or NONE */
} ModuleMention;

typedef struct {
    uint32_t name, file;
} DefinedMacro;

/* The job's file, or one that it imports. Files and names are those of the scan's trace. */
typedef struct {
    ModuleSource source;
    uint32_t file;
    Slice module;     /* without the partition; empty if it declares none */
    uint32_t purview; /* where the module's own text begins */
    VECTOR(ModuleMention) mentions;
    Numbers files;               /* that it reads, sorted */
    VECTOR(DefinedMacro) macros; /* those that it leaves defined */
    bool exports_by_macro, has_renames;
} ModuleUnit;

typedef struct {
    bool is_known; /* some scan has read it */
    ModuleLines lines;
    Slice text;
    char *copy; /* for the compiler; NULL while it would not differ */
} ModuleFile;

/* All zeroes is a job that has nothing to do with modules. */
typedef struct {
    Job job;                  /* with the opening, and the imported units' include folders */
    UnsavedFiles texts;       /* the opening and the changed copies */
    const char *first_error;  /* about an import that leads nowhere, or NULL */
    VECTOR(ModuleUnit) units; /* each after those that it imports, so the job's own is the last */

    Arena arena;
    ModuleSources sources;
    Trace trace;
    Harvest scanned; /* for the active code of each file */
    Preprocessor *pp;
    VECTOR(ModuleFile) files;
    bool is_scanned; /* from then on no preprocessor needs to see the module lines */
    Map filtered;    /* hashes of the paths whose text modules_filter_text changes */
    Buffer opening;
    Renames renames;
    Map doubtful_names; /* hashes of those that renaming may have led to the wrong declaration */
} Modules;

static inline const char *modules_path(const Modules *modules, uint32_t file)
{
    return trace_disk_path(&modules->trace, file);
}

/* imports.c */
void modules_prepare(Modules *modules, const Job *job);
void modules_release(Modules *modules);

/* opening.c */
void modules_write_opening(Modules *modules);
/* What stands in for `import std;`. */
void modules_write_standard(Buffer *text);

/* rewrite.c */
/* A TextFilter, whose data is the Modules. It changes only what a preprocessor must see. */
void modules_filter_text(void *data, const char *path, Buffer *text);
/* The compiler's copy of a file, which is made when it is first asked for. */
char *modules_copy(Modules *modules, uint32_t file);
void modules_rewrite(Modules *modules);
/* Blanks all but the ends of lines. */
void modules_blank(char *text, uint32_t start, uint32_t end);
/* NULL if the compiler gives nothing. */
CXTranslationUnit modules_parse(Modules *modules, CXIndex index);

/* rename.c */
void modules_rename(Modules *modules);
/* Whether the compiler's copy of an imported file has other names than the file. */
bool modules_has_renamed(const Modules *modules, const char *path);

/* facts.c */
/* Whether a file of the tree that a parse has read has a module line. */
bool modules_are_met(Preprocessor *pp, const Trace *trace, const Numbers *files);
/* Before the walk. */
void modules_list_purviews(const Modules *modules, Extractor *extractor);
/* After the walk. */
void modules_finish_facts(Modules *modules, Harvest *harvest, Check *check);

#endif
