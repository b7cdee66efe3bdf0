/* A gcc at PREFIX/bin/TARGET-gcc keeps its own headers in PREFIX/lib/gcc/TARGET/VERSION/include,
 * which also tells its version. Its libraries' headers lie in one of a few places near that. */
#include "index/toolchain/infer.h"

#include "base/file.h"
#include "base/path.h"

#include <ctype.h>

#define BIG_ENDIAN_MACRO "__BYTE_ORDER__ __ORDER_BIG_ENDIAN__;"
#define SMALL_POINTERS "__SIZEOF_POINTER__ 4;"

/* How targets begin. They tell "avr-gcc" from a wrapper such as "musl-gcc". Where libclang may lack
 * the processor, the macros name it and choose a stand-in with the same sizes. */
static const struct {
    const char *start, *macros;
} processors[] = {
    {"aarch64", ""},
    {"amd64", ""},
    {"arm", ""},
    {"avr", ""},
    {"bpf", ""},
    {"csky", ""},
    {"hexagon", ""},
    {"i386", ""},
    {"i486", ""},
    {"i586", ""},
    {"i686", ""},
    {"loongarch", ""},
    {"m68k", ""},
    {"mips", ""},
    {"msp430", ""},
    {"powerpc", ""},
    {"ppc", ""},
    {"s390", ""},
    {"sparc", ""},
    {"thumb", ""},
    {"wasm", ""},
    {"x86_64", ""},
    {"riscv-", SMALL_POINTERS},
    {"riscv", ""},
    {"alpha", "__alpha__ 1;__alpha 1;__SIZEOF_POINTER__ 8;"},
    {"arc-", "__arc__ 1;__BIGGEST_ALIGNMENT__ 4;" SMALL_POINTERS},
    {"hppa64", "__hppa__ 1;__hppa 1;__SIZEOF_POINTER__ 8;" BIG_ENDIAN_MACRO},
    {"hppa", "__hppa__ 1;__hppa 1;" SMALL_POINTERS BIG_ENDIAN_MACRO},
    {"ia64", "__ia64__ 1;__ia64 1;__SIZEOF_POINTER__ 8;"},
    {"microblazeel", "__MICROBLAZE__ 1;__BIGGEST_ALIGNMENT__ 4;" SMALL_POINTERS},
    {"microblaze", "__MICROBLAZE__ 1;__BIGGEST_ALIGNMENT__ 4;" SMALL_POINTERS BIG_ENDIAN_MACRO},
    {"nios2", "__nios2__ 1;__BIGGEST_ALIGNMENT__ 4;" SMALL_POINTERS},
    {"or1k", "__or1k__ 1;__BIGGEST_ALIGNMENT__ 4;" SMALL_POINTERS BIG_ENDIAN_MACRO},
    {"sh-", "__sh__ 1;__BIGGEST_ALIGNMENT__ 4;" SMALL_POINTERS BIG_ENDIAN_MACRO},
    {"sh3-", "__sh__ 1;__SH3__ 1;__BIGGEST_ALIGNMENT__ 4;" SMALL_POINTERS},
    {"sh4eb-", "__sh__ 1;__SH4__ 1;__BIGGEST_ALIGNMENT__ 4;" SMALL_POINTERS BIG_ENDIAN_MACRO},
    {"sh4", "__sh__ 1;__SH4__ 1;__BIGGEST_ALIGNMENT__ 4;" SMALL_POINTERS},
    {"xtensa", "__xtensa__ 1;__XTENSA__ 1;" SMALL_POINTERS},
};

typedef struct {
    Arena *arena;
    Language language;
    const Strings *flags;
    Toolchain *toolchain;
    const char *prefix;
    const char *target;  /* as the folders spell it, or NULL */
    const char *version; /* or NULL */
    const char *own;     /* PREFIX/lib/gcc/TARGET/VERSION, or NULL */
} Inference;

static const char *flag_value(const Inference *inference, const char *start)
{
    return strings_last_value(inference->flags, start);
}

/* Each of `macros` ends with a semicolon. */
static void add_macros(Inference *inference, const char *macros)
{
    for (char *rest = arena_string(inference->arena, macros); *rest;)
        vector_push(&inference->toolchain->macros, strsep(&rest, ";"));
}

/* ---- The name ---- */

/* The system in "rx-elf" shows that it is a target, though its processor is not listed. Most ports
 * name the processor in a macro, some in capitals, as in __RX__. */
static void read_unlisted_target(Inference *inference, const char *target)
{
    static const char *const systems[] = {"-elf", "-eabi", "-linux", "-none", "-rtems", "bsd"};
    size_t length = strspn(target, "abcdefghijklmnopqrstuvwxyz0123456789_");
    for (size_t i = 0; length && i < COUNT_OF(systems); i++)
        if (strstr(target + length, systems[i]))
            inference->target = target;
    if (!inference->target)
        return;
    Slice processor = {target, length};
    char *macro = arena_format(inference->arena, "__%.*s__ 1;", SLICE_ARGUMENTS(processor));
    add_macros(inference, macro);
    for (char *at = macro; *at; at++)
        *at = (char)toupper((unsigned char)*at);
    add_macros(inference, macro);
    if (slice_ends_with(processor, "64"))
        add_macros(inference, "__SIZEOF_POINTER__ 8;");
    if (slice_ends_with(processor, "eb"))
        add_macros(inference, BIG_ENDIAN_MACRO);
}

static void read_target(Inference *inference, const char *name)
{
    static const char *const drivers[] = {"-gcc", "-g++", "-clang", "-cc", "-c++"};
    const char *driver = NULL;
    for (size_t i = 0; !driver && i < COUNT_OF(drivers); i++)
        driver = strstr(name, drivers[i]);
    if (!driver)
        return;
    const char *target = arena_slice(inference->arena, (Slice){name, (size_t)(driver - name)});
    for (size_t i = 0; i < COUNT_OF(processors); i++) {
        if (!string_starts_with(name, processors[i].start))
            continue;
        inference->target = target;
        add_macros(inference, processors[i].macros);
        return;
    }
    read_unlisted_target(inference, target);
}

/* On a board without a system, gcc makes int32_t a long, and on Arm it makes enums short. */
static void add_bare_metal_types(Inference *inference)
{
    const char *target = inference->target;
    bool is_arm = string_starts_with(target, "arm");
    bool has_32_bits = is_arm || string_starts_with(target, "riscv-") ||
                       string_starts_with(target, "riscv32") ||
                       flag_value(inference, "-mabi=ilp32");
    if (!has_32_bits || flag_value(inference, "-mabi=lp64") || strstr(target, "linux") ||
        !(strstr(target, "-eabi") || strstr(target, "-elf")))
        return;
    add_macros(inference, "__INT32_TYPE__ long int;__UINT32_TYPE__ long unsigned int;"
                          "__INT_LEAST32_TYPE__ long int;__UINT_LEAST32_TYPE__ long unsigned int;");
    if (is_arm && !flag_value(inference, "-fno-short-enums"))
        add_macros(inference, "__ARM_SIZEOF_MINIMAL_ENUM 1;");
}

/* The years are those of the standard that each version reads by default. */
static void add_version(Inference *inference)
{
    long parts[3] = {0};
    char *rest = arena_string(inference->arena, inference->version);
    for (size_t i = 0; i < COUNT_OF(parts) && isdigit((unsigned char)*rest); i++) {
        parts[i] = strtol(rest, &rest, 10);
        rest += *rest == '.';
    }
    long major = parts[0];
    add_macros(inference, arena_format(inference->arena,
                                       "__GNUC__ %ld;__GNUC_MINOR__ %ld;__GNUC_PATCHLEVEL__ %ld;",
                                       major, parts[1], parts[2]));
    static const struct {
        long major;
        const char *c, *cxx;
    } defaults[] = {{16, "202311L", "202002L"}, {15, "202311L", "201703L"},
                    {11, "201710L", "201703L"}, {8, "201710L", "201402L"},
                    {6, "201112L", "201402L"},  {5, "201112L", "199711L"},
                    {0, NULL, "199711L"}};
    size_t row = 0;
    while (defaults[row].major > major)
        row++;
    if (inference->language != LANGUAGE_C)
        add_macros(inference, arena_format(inference->arena, "__GNUG__ %ld;", major));
    if (flag_value(inference, "-std=") || flag_value(inference, "-ansi"))
        return;
    if (inference->language != LANGUAGE_C)
        add_macros(inference, arena_format(inference->arena, "__cplusplus %s;", defaults[row].cxx));
    else if (defaults[row].c)
        add_macros(inference,
                   arena_format(inference->arena, "__STDC_VERSION__ %s;", defaults[row].c));
}

/* ---- The folders ---- */

/* Takes the highest version that fits the one in the compiler's name. */
static void find_own_folder(Inference *inference, const char *library)
{
    Arena *arena = inference->arena;
    const char *folder = path_join(arena, inference->prefix, library);
    Strings targets = file_list(arena, folder);
    const char *target = inference->target;
    if (!target && targets.count == 1)
        target = targets.items[0];
    vector_release(&targets);
    if (inference->own || !target)
        return;
    folder = path_join(arena, folder, target);
    const char *named = inference->version;
    Strings versions = file_list(arena, folder);
    vector_each (version, &versions) {
        const char *own = path_join(arena, folder, *version);
        if (!isdigit((unsigned char)**version) ||
            !file_is_folder(path_join(arena, own, "include")) ||
            (named && strtol(named, NULL, 10) != strtol(*version, NULL, 10)) ||
            (inference->own && strverscmp(*version, inference->version) < 0))
            continue;
        inference->own = own;
        inference->version = *version;
        inference->target = target;
    }
    vector_release(&versions);
}

/* In a pattern, P is the prefix, T the target, V the version, G gcc's own folder and S `start`. */
static const char *existing(const Inference *inference, const char *pattern, const char *start)
{
    static const char letters[] = "PTVGS";
    const char *const values[] = {inference->prefix, inference->target, inference->version,
                                  inference->own, start};
    Buffer path = {0};
    bool is_whole = true;
    for (; *pattern && is_whole; pattern++) {
        const char *letter = strchr(letters, *pattern);
        is_whole = !letter || values[letter - letters];
        if (!letter)
            buffer_add_byte(&path, *pattern);
        else if (is_whole)
            buffer_add_string(&path, values[letter - letters]);
    }
    const char *found = is_whole && file_is_folder(buffer_string(&path))
                            ? path_resolve(inference->arena, buffer_string(&path))
                            : NULL;
    buffer_release(&path);
    return found;
}

/* The first of the patterns, which spaces separate, that names a folder. NULL if none does. */
static const char *first_existing(const Inference *inference, const char *patterns,
                                  const char *start)
{
    const char *found = NULL;
    for (char *rest = arena_string(inference->arena, patterns); rest && !found;)
        found = existing(inference, strsep(&rest, " "), start);
    return found;
}

static const char *add_folder(Inference *inference, const char *patterns, const char *start)
{
    const char *folder = first_existing(inference, patterns, start);
    if (folder)
        vector_push(&inference->toolchain->folders, folder);
    return folder;
}

static void add_c_library(Inference *inference)
{
    const char *sysroot = flag_value(inference, "--sysroot=");
    const char *library = first_existing(inference, "P/T/include P/lib/T/include", NULL);
    if (library && !sysroot)
        add_folder(inference, "S", library);
    if (!sysroot)
        sysroot = first_existing(inference, "P/T/sysroot P/T/libc P/sysroot", NULL);
    if (!sysroot && inference->target && strstr(inference->target, "linux") &&
        (!library ||
         string_equal(path_folder(inference->arena, path_folder(inference->arena, library)),
                      "/usr")))
        sysroot = "/";
    add_folder(inference, "S/usr/local/include", sysroot);
    add_folder(inference, "S/usr/include/T", sysroot);
    add_folder(inference, "S/usr/include S/include", sysroot);
}

static void add_folders(Inference *inference)
{
    const char *specs = flag_value(inference, SPECS_FLAG);
    if (specs && string_equal(specs, "nano.specs"))
        add_folder(inference, "P/T/include/newlib-nano P/T/include/nano P/lib/T/include/nano",
                   NULL);
    if (inference->language != LANGUAGE_C && !flag_value(inference, "-nostdinc++")) {
        const char *library = add_folder(
            inference, "G/include/c++ P/T/include/c++/V P/lib/T/include/c++/V P/include/c++/V",
            NULL);
        add_folder(inference, "S/T P/include/T/c++/V", library);
        add_folder(inference, "S/backward", library);
    }
    add_folder(inference, "G/include", NULL);
    add_folder(inference, "G/include-fixed", NULL);
    add_c_library(inference);
    inference->toolchain->has_folders = inference->toolchain->folders.count > 0;
}

static void infer_gcc(Inference *inference, const char *name)
{
    const char *last = strrchr(name, '-');
    if (last && isdigit((unsigned char)last[1]))
        inference->version = last + 1;
    if (inference->prefix) {
        find_own_folder(inference, "lib/gcc");
        find_own_folder(inference, "lib/gcc-cross");
        find_own_folder(inference, "lib64/gcc");
    }
    if (inference->version)
        add_version(inference);
    if (inference->target)
        add_bare_metal_types(inference);
    if (!strings_have(inference->flags, "-nostdinc") &&
        (inference->own || existing(inference, "P/T/include", NULL)))
        add_folders(inference);
}

static void infer_emscripten(Inference *inference, const char *program)
{
    Arena *arena = inference->arena;
    inference->toolchain->target = "wasm32-unknown-emscripten";
    if (strings_have(inference->flags, "-nostdinc") || !inference->prefix)
        return;
    const char *sysroot = path_join(arena, path_folder(arena, program), "cache/sysroot");
    if (inference->language != LANGUAGE_C)
        add_folder(inference, "S/include/c++/v1", sysroot);
    add_folder(inference, "S/include/compat", sysroot);
    inference->toolchain->has_folders = add_folder(inference, "S/include", sysroot) != NULL;
}

/* For some boards libclang would search this machine's /usr/include, whose <stdint.h> is Linux's
 * and hides libclang's own. An empty list of folders prevents that. It does find MinGW's by itself.
 */
static void keep_from_host(Inference *inference)
{
    const char *target = inference->toolchain->target;
    if (target && !strstr(target, "linux") && !strstr(target, "mingw") &&
        !flag_value(inference, "--sysroot=") && !flag_value(inference, "-isysroot"))
        inference->toolchain->has_folders = true;
}

static bool is_gcc(const char *name)
{
    return strstr(name, "gcc") || (strstr(name, "g++") && !strstr(name, "clang++"));
}

void infer_toolchain(Arena *arena, const char *program, Language language, const Strings *flags,
                     Toolchain *toolchain)
{
    Inference inference = {arena, language, flags, .toolchain = toolchain};
    if (flag_value(&inference, "-fopenacc"))
        add_macros(&inference, "_OPENACC 201711;");
    if (flag_value(&inference, "--target=")) /* Only clang takes it, and needs nothing else. */
        return;
    /* `cc` may be a link to a name that tells more, such as x86_64-linux-gnu-gcc-12. */
    if (path_is_absolute(program) && is_gcc(path_name(path_resolve(arena, program))))
        program = path_resolve(arena, program);
    if (path_is_absolute(program))
        inference.prefix = path_folder(arena, path_folder(arena, program));
    const char *name = path_name(program);
    if (string_starts_with(name, "emcc") || string_starts_with(name, "em++")) {
        infer_emscripten(&inference, program);
    } else {
        read_target(&inference, name);
        if (is_gcc(name) || (inference.target && !strstr(name, "clang")))
            infer_gcc(&inference, name);
        toolchain->target = inference.target;
    }
    keep_from_host(&inference);
    vector_sort(&toolchain->macros, compare_strings);
}
