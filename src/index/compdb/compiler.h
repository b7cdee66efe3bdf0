/* What can be told from names alone: of a compiler, and of a source file. */
#ifndef REFSCOPE_INDEX_COMPDB_COMPILER_H
#define REFSCOPE_INDEX_COMPDB_COMPILER_H

#include "base/slice.h"
#include "index/compdb/unit.h"

typedef enum {
    FILE_KIND_OTHER,
    FILE_KIND_C,
    FILE_KIND_CXX,
    FILE_KIND_HEADER, /* C or C++ */
    FILE_KIND_CXX_HEADER,
    FILE_KIND_FOREIGN, /* a source in another language that is built along with C */
    FILE_KIND_OBJECT,  /* an input of the linker */
} FileKind;

FileKind file_kind(const char *path);

static inline bool file_kind_is_header(FileKind kind)
{
    return kind == FILE_KIND_HEADER || kind == FILE_KIND_CXX_HEADER;
}

/* Sets the language that `-x NAME` chooses. False if it names none, as in Intel's -xHost. */
bool language_named(const char *name, Language *language);

/* Whether it is named like gcc, clang or their kin. A target may stand before that, and a version
 * or a variant after it: x86_64-w64-mingw32-g++-posix. */
bool compiler_has_known_name(const char *path);
/* Whether it compiles a .c file as C++, as g++ does. */
bool compiler_is_cxx(const char *compiler);
/* Whether it takes flags in the style of Microsoft's cl. */
bool compiler_is_microsoft(const char *compiler);

#endif
