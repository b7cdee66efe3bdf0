/* Finds headers as the compiler does, and remembers where it looked in vain, since a file that
 * appears there later would shadow the one found. */
#ifndef REFSCOPE_INDEX_PREPROC_SEARCH_H
#define REFSCOPE_INDEX_PREPROC_SEARCH_H

#include "facts/tree.h"
#include "index/preproc/trace.h"

typedef struct {
    uint32_t opened; /* a name: the path; NONE if nothing was found */
    uint32_t folder; /* a name: the search folder that has it; NONE if it was found otherwise */
} Found;

/* All zeroes is a search with no folders. */
typedef struct {
    Numbers folders;        /* names */
    size_t quote_only;      /* the first so many serve only "x" */
    uint64_t list_hash;     /* of the two above */
    Map opened_by_try;      /* by a folder and a spelling: what search_try_folder gave, plus one */
    Map exists;             /* by the hash of a path */
    Map answer_by_question; /* with these folders */
    VECTOR(Found) answers;
    Numbers absent;   /* names: files, and folders with a slash at the end, that are not there */
    const Tree *tree; /* NULL, or the one whose `entrances` are wanted */
    /* Names: the paths in the tree that were tried from outside it, as by `#include "/src/a.h"`. In
     * a copy of the tree, such a line would not lead to the copy's file. */
    Numbers entrances;
} HeaderSearch;

void search_release(HeaderSearch *search);

/* `flags` are a unit's -iquote and -I words; `system` are the folders that follow them. */
void search_set_folders(HeaderSearch *search, Trace *trace, const char *const *flags,
                        size_t flag_count, const Strings *system);

/* The name of the path that `spelling` has in one folder, or NONE if no file is there. */
uint32_t search_try_folder(HeaderSearch *search, Trace *trace, uint32_t folder,
                           const char *spelling);
/* Reads `spelling`, `folder` and `after` of the lookup. */
Found search_find(HeaderSearch *search, Trace *trace, const Lookup *lookup);

#endif
