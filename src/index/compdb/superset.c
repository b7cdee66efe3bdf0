#include "index/compdb/superset.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "index/compdb/nvidia.h"
#include "index/compdb/shell.h"

#include <glob.h>
#include <stdlib.h>

#define HOST_FLAG "--cuda-host-only"

typedef struct {
    const char *key;
    SupersetChoice choice;
} Row;

static SupersetChoice find_row(const Row *rows, size_t count, const char *key)
{
    for (size_t i = 0; i < count; i++)
        if (string_equal(rows[i].key, key))
            return rows[i].choice;
    return (SupersetChoice){SUPERSET_NONE, LANGUAGE_OTHER};
}

SupersetChoice superset_named(const char *name)
{
    static const Row rows[] = {
        {"objective-c", {SUPERSET_OBJECTIVE_C, LANGUAGE_C}},
        {"objective-c-header", {SUPERSET_OBJECTIVE_C, LANGUAGE_C}},
        {"objective-c++", {SUPERSET_OBJECTIVE_C, LANGUAGE_CXX}},
        {"objective-c++-header", {SUPERSET_OBJECTIVE_C, LANGUAGE_CXX}},
        {"cuda", {SUPERSET_CUDA, LANGUAGE_CXX}},
        {"cu", {SUPERSET_CUDA, LANGUAGE_CXX}},
    };
    return find_row(rows, COUNT_OF(rows), name);
}

SupersetChoice superset_of_file(const char *path)
{
    static const Row rows[] = {
        {".m", {SUPERSET_OBJECTIVE_C, LANGUAGE_C}},   {".mm", {SUPERSET_OBJECTIVE_C, LANGUAGE_CXX}},
        {".M", {SUPERSET_OBJECTIVE_C, LANGUAGE_CXX}}, {".cu", {SUPERSET_CUDA, LANGUAGE_CXX}},
        {".cuh", {SUPERSET_CUDA, LANGUAGE_CXX}},
    };
    return find_row(rows, COUNT_OF(rows), path_extension(path));
}

static const char *last_value(const CompileCommand *command, const char *prefix)
{
    return strings_last_value(&command->arguments, prefix);
}

/* They are searched last, so the real headers win. NULL if they are not installed. */
static const char *add_stand_ins(const char *name, Arena *arena, Strings *dialect)
{
    const char *folder = process_find_installed(arena, path_join(arena, "platforms", name));
    if (folder)
        vector_push(dialect, arena_format(arena, "-idirafter%s", folder));
    return folder;
}

/* ---- Objective-C ---- */

/* The headers of GNU's runtime, such as <objc/objc.h>, lie among gcc's own. */
static void add_gnu_runtime(Arena *arena, Strings *dialect)
{
    glob_t found;
    if (glob("/usr/lib/gcc/*/*/include/objc", 0, NULL, &found) == 0)
        vector_push(dialect, arena_format(arena, "-idirafter%s",
                                          path_folder(arena, found.gl_pathv[found.gl_pathc - 1])));
    globfree(&found);
}

/* On Apple's systems the compiler assumes what it must be told on others. */
static void add_objective_c(const CompileCommand *command, Language language, Arena *arena,
                            Strings *dialect)
{
    const char *name = path_name(command->compiler);
    bool is_gcc = !strstr(name, "clang") && (strstr(name, "gcc") || strstr(name, "g++"));
    bool is_gnu =
        is_gcc || last_value(command, "-DGNUSTEP") || last_value(command, "-fgnu-runtime");
    if (is_gnu && !last_value(command, "-fobjc-runtime="))
        add_gnu_runtime(arena, dialect);
    if (!is_gnu && !last_value(command, "-fobjc-runtime="))
        vector_push(dialect, "-fobjc-runtime=macosx-11");
    if (!is_gnu && !last_value(command, "-fno-blocks"))
        vector_push(dialect, "-fblocks");
    vector_push(dialect, language == LANGUAGE_C ? "-xobjective-c" : "-xobjective-c++");
    add_stand_ins("objective-c", arena, dialect);
}

/* ---- CUDA ---- */

static const char *add_cuda(const CompileCommand *command, Arena *arena, Strings *dialect)
{
    /* Clang would want the toolkit's programs and libraries too, so it is told only the folders. */
    shell_split(arena, slice_of("-nocudainc -nocudalib " HOST_FLAG " -xcuda"), dialect);
    if (last_value(command, "-nocudainc") || last_value(command, "-nogpuinc"))
        return NULL; /* The code declares what it needs by itself. */
    nvidia_add_toolkit(command, last_value(command, "--cuda-path="), arena, dialect);
    const char *folder = add_stand_ins("cuda", arena, dialect);
    return folder ? path_join(arena, folder, CUDA_FIRST_HEADER) : NULL;
}

const char *superset_add_flags(const CompileCommand *command, SupersetChoice choice, Arena *arena,
                               Strings *dialect)
{
    if (choice.superset == SUPERSET_OBJECTIVE_C)
        add_objective_c(command, choice.language, arena, dialect);
    else if (!choice.superset && nvidia_is_compiler(command->compiler))
        nvidia_add_toolkit(command, NULL, arena, dialect); /* Plain C and C++ get them too. */
    return choice.superset == SUPERSET_CUDA ? add_cuda(command, arena, dialect) : NULL;
}

/* The highest number among the likes of sm_80 and compute_90a that the command builds for. */
static unsigned long newest_architecture(const CompileCommand *command)
{
    enum { USUAL = 75, HIGHEST = 9999 };
    unsigned long newest = 0;
    vector_each (word, &command->arguments) {
        if (!string_starts_with(*word, "--cuda-gpu-arch=") &&
            !string_starts_with(*word, "--offload-arch="))
            continue;
        for (const char *at = *word; (at = strchr(at, '_')); at++)
            newest = MAX(newest, strtoul(at + 1, NULL, 10));
    }
    return newest ? MIN(newest, HIGHEST) : USUAL;
}

/* Each clang knows other processors, so the one that is wanted shows only in the macro. */
Unit superset_device_unit(Interner *interner, const CompileCommand *command, Unit host)
{
    Arena scratch = {0};
    const char *macro =
        arena_format(&scratch, "-D" CUDA_DEVICE_MACRO "=%lu0", newest_architecture(command));
    Unit device = host;
    device.dialect = interner_put_first(interner, host.dialect, "--cuda-device-only", HOST_FLAG);
    device.macros = interner_put_first(interner, host.macros, macro, NULL);
    arena_release(&scratch);
    return device;
}
