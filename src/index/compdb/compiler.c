#include "index/compdb/compiler.h"

#include "base/path.h"

static const struct {
    const char *extension;
    FileKind kind;
} file_kinds[] = {
    {".c", FILE_KIND_C},
    {".i", FILE_KIND_C},
    {".cpp", FILE_KIND_CXX},
    {".cc", FILE_KIND_CXX},
    {".cxx", FILE_KIND_CXX},
    {".c++", FILE_KIND_CXX},
    {".cp", FILE_KIND_CXX},
    {".C", FILE_KIND_CXX},
    {".CC", FILE_KIND_CXX},
    {".CPP", FILE_KIND_CXX},
    {".ii", FILE_KIND_CXX},
    {".cppm", FILE_KIND_CXX},
    {".ccm", FILE_KIND_CXX},
    {".cxxm", FILE_KIND_CXX},
    {".c++m", FILE_KIND_CXX},
    {".ixx", FILE_KIND_CXX},
    {".mpp", FILE_KIND_CXX},
    {".mxx", FILE_KIND_CXX},
    {".h", FILE_KIND_HEADER},
    {".hpp", FILE_KIND_CXX_HEADER},
    {".hh", FILE_KIND_CXX_HEADER},
    {".hxx", FILE_KIND_CXX_HEADER},
    {".h++", FILE_KIND_CXX_HEADER},
    {".H", FILE_KIND_CXX_HEADER},
    {".o", FILE_KIND_OBJECT},
    {".obj", FILE_KIND_OBJECT},
    {".a", FILE_KIND_OBJECT},
    {".so", FILE_KIND_OBJECT},
    {".pcm", FILE_KIND_OBJECT},
};

static const char *const foreign_extensions[] = {
    ".S",   ".s",   ".sx",   ".asm", ".ASM", ".nasm",  ".m",   ".mm",  ".M",   ".cu",   ".cuh",
    ".hip", ".cl",  ".ispc", ".f",   ".F",   ".for",   ".f77", ".f90", ".F90", ".f95",  ".F95",
    ".f03", ".F03", ".f08",  ".F08", ".rs",  ".swift", ".d",   ".adb", ".go",  ".vala", ".ll"};

static const char *const c_names[] = {"c", "c-header", "cpp-output"};
/* How the names of the other languages of gcc and clang begin. */
static const char *const other_names[] = {"assembler", "objective-c", "objc", "cuda", "hip",
                                          "cl",        "f77",         "f95",  "ir"};

/* Besides those with "++" or "cxx" in their names. */
static const char *const cxx_compilers[] = {"CC", "icpc", "icpx", "mpiCC"};

FileKind file_kind(const char *path)
{
    const char *extension = path_extension(path);
    for (size_t i = 0; i < COUNT_OF(file_kinds); i++)
        if (string_equal(extension, file_kinds[i].extension))
            return file_kinds[i].kind;
    return STRING_IS_ONE_OF(extension, foreign_extensions) ? FILE_KIND_FOREIGN : FILE_KIND_OTHER;
}

bool language_named(const char *name, Language *language)
{
    bool is_other = false;
    for (size_t i = 0; i < COUNT_OF(other_names); i++)
        is_other |= string_starts_with(name, other_names[i]);
    if (STRING_IS_ONE_OF(name, c_names))
        *language = LANGUAGE_C;
    else if (string_starts_with(name, "c++"))
        *language = LANGUAGE_CXX;
    else if (is_other)
        *language = LANGUAGE_OTHER;
    else
        return false;
    return true;
}

bool compiler_has_known_name(const char *path)
{
    static const char *const drivers[] = {"cc",      "c++",    "gcc",   "g++", "clang",
                                          "clang++", "emcc",   "em++",  "icx", "icpx",
                                          "mpicc",   "mpicxx", "mpic++"};
    static const char *const variants[] = {"posix", "win32", "mp"};
    bool is_compiler = false;
    for (const char *at = path_name(path); *at; at += *at == '-') {
        Slice part = {at, strcspn(at, "-")};
        at += part.length;
        while (part.length && strchr("0123456789.", part.data[part.length - 1]) &&
               !slice_is(part, "win32"))
            part.length--;
        if (part.length && !slice_is_one_of(part, variants, COUNT_OF(variants)))
            is_compiler = slice_is_one_of(part, drivers, COUNT_OF(drivers));
    }
    return is_compiler;
}

bool compiler_is_cxx(const char *compiler)
{
    const char *name = path_name(compiler);
    return strstr(name, "++") || strstr(name, "cxx") || STRING_IS_ONE_OF(name, cxx_compilers);
}

bool compiler_is_microsoft(const char *compiler)
{
    const char *name = path_name(compiler);
    return string_equal(name, "cl") || string_starts_with(name, "clang-cl") ||
           slice_ends_with(slice_of(name), "cl.exe");
}
