/* Turns libclang's locations into files, offsets and parts, and its preprocessing record into a
 * guide for the preprocessor.
 *
 * The C API does not say which reading of a file a location belongs to. Its `int_data` does: that
 * is an offset into one space in which each reading and each macro expansion takes the next free
 * room, with the top bit set for expansions. A test pins this for each supported libclang. */
#ifndef REFSCOPE_INDEX_FRONT_CLANG_WALK_LOCATOR_H
#define REFSCOPE_INDEX_FRONT_CLANG_WALK_LOCATOR_H

#include "index/preproc/preprocessor.h"

#include <clang-c/Index.h>

typedef struct {
    uint32_t file; /* NONE if there is no such place */
    uint32_t offset;
} FileOffset;

typedef enum {
    SPELLED_HERE,    /* in the file's own text, maybe as a macro's argument */
    SPELLED_IN_BODY, /* of a macro */
    SPELLED_NOWHERE, /* pasted, or from the command line */
} Spelled;

typedef struct {
    Spelled how;
    FileOffset spelling; /* where the token stands; `site` if it stands nowhere */
    FileOffset site;     /* the token, or the name of the macro that brought it */
    uint32_t raw;
    bool is_expanded; /* it came out of a macro, if only as an argument */
} Location;

typedef struct {
    uint32_t base;    /* the raw location of its first byte; 0 while unknown */
    uint32_t earlier; /* the previous visit of the same file, or NONE */
    uint32_t included_at;
} VisitOrigin;

/* Set the first four, and zero the rest. */
typedef struct {
    CXTranslationUnit unit;
    Trace *trace;
    const Tree *tree;
    CXFile scaffolding[2]; /* of a warm start: the files through which the unit is included */

    Guide guide;
    VECTOR(VisitOrigin) origins; /* by visit */
    Map last_visit;              /* by file */
    Map file_by_handle;
    Arena arena;
} Locator;

void locator_release(Locator *locator);

/* NONE for NULL. */
uint32_t locator_file(Locator *locator, CXFile handle);
bool locator_is_scaffolding(const Locator *locator, CXSourceLocation location);
void locator_build_guide(Locator *locator, const char *main_path);

/* Whether it came out of a macro. */
bool location_is_expanded(CXSourceLocation location);
Location locator_locate(Locator *locator, CXSourceLocation location);
/* Only the site, which is quicker. */
FileOffset locator_site(Locator *locator, CXSourceLocation location);
/* The part that the site lies in, once the preprocessor has run; NONE if it lies in the prelude. */
uint32_t locator_part(Locator *locator, const Location *location);

#endif
