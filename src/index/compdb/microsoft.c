#include "index/compdb/microsoft.h"

#include "base/file.h"
#include "base/path.h"
#include "index/compdb/compiler.h"
#include "index/compdb/shell.h"
#include "index/compdb/windows.h"

#include <ctype.h>
#include <strings.h>

/* The switches of one group undo each other, so only the last counts. */
typedef enum {
    GROUP_NONE,
    GROUP_LANGUAGE,
    GROUP_RUNTIME,
    GROUP_TYPE_INFORMATION,
    GROUP_EXCEPTIONS,
    GROUP_PREPROCESSOR,
    GROUP_CPLUSPLUS,
    GROUP_COUNT
} Group;

#define AVX2 "-mavx2 -mfma -mbmi -mbmi2 -mf16c -mlzcnt -mmovbe"

/* Each may start with a slash or a dash. */
static const struct {
    const char *name, *meaning;
    Group group;
} switches[] = {
    {"TP", "-xc++", GROUP_LANGUAGE},
    {"TC", "-xc", GROUP_LANGUAGE},
    {"MD", "-D_MT -D_DLL", GROUP_RUNTIME},
    {"MDd", "-D_MT -D_DLL -D_DEBUG", GROUP_RUNTIME},
    {"MT", "-D_MT", GROUP_RUNTIME},
    {"MTd", "-D_MT -D_DEBUG", GROUP_RUNTIME},
    {"GR", "", GROUP_TYPE_INFORMATION},
    {"GR-", "-U_CPPRTTI", GROUP_TYPE_INFORMATION},
    {"GX", "", GROUP_EXCEPTIONS},
    {"Zc:preprocessor", "-D_MSVC_TRADITIONAL=0", GROUP_PREPROCESSOR},
    {"Zc:preprocessor-", "-D_MSVC_TRADITIONAL=1", GROUP_PREPROCESSOR},
    {"Zc:__cplusplus", "", GROUP_CPLUSPLUS},
    {"Zc:__cplusplus-", NULL, GROUP_CPLUSPLUS},
    {"LDd", "-D_DEBUG", GROUP_NONE},
    {"Zl", "-D_VC_NODEFAULTLIB", GROUP_NONE},
    {"J", "-funsigned-char", GROUP_NONE},
    {"X", "-nostdlibinc", GROUP_NONE},
    {"u", "-undef", GROUP_NONE},
    {"Zp", "-fpack-struct=1", GROUP_NONE},
    {"Zc:__STDC__", "-D__STDC__=1", GROUP_NONE},
    {"Zc:alignedNew", "-faligned-new", GROUP_NONE},
    {"Zc:alignedNew-", "-fno-aligned-new", GROUP_NONE},
    {"Zc:char8_t", "-fchar8_t", GROUP_NONE},
    {"Zc:char8_t-", "-fno-char8_t", GROUP_NONE},
    {"Zc:sizedDealloc", "-fsized-deallocation", GROUP_NONE},
    {"Zc:sizedDealloc-", "-fno-sized-deallocation", GROUP_NONE},
    {"Zc:threadSafeInit-", "-fno-threadsafe-statics", GROUP_NONE},
    {"Zc:trigraphs", "-ftrigraphs", GROUP_NONE},
    {"std:c++latest", "-std=c++26", GROUP_NONE},
    {"std:c++23preview", "-std=c++23", GROUP_NONE},
    {"std:clatest", "-std=c23", GROUP_NONE},
    {"await", "-fcoroutines", GROUP_NONE},
    {"await:strict", "-fcoroutines", GROUP_NONE},
    {"arch:AVX", "-mavx", GROUP_NONE},
    {"arch:AVX2", AVX2, GROUP_NONE},
    {"arch:AVX512", AVX2 " -mavx512f -mavx512cd -mavx512bw -mavx512dq -mavx512vl", GROUP_NONE},
    {"fp:fast", "-D_M_FP_FAST", GROUP_NONE},
    {"RTC1", "-D__MSVC_RUNTIME_CHECKS", GROUP_NONE},
    {"openmp", "-fopenmp", GROUP_NONE},
    {"openmp:llvm", "-fopenmp", GROUP_NONE},
    {"openmp:experimental", "-fopenmp", GROUP_NONE},
};

typedef enum {
    VALUE_PLAIN,
    VALUE_MACRO,
    VALUE_PATH,
    VALUE_SOURCE,      /* the meaning is its language */
    VALUE_PRECOMPILED, /* the header that was precompiled */
    VALUE_HEADERS,     /* a folder of Microsoft's own headers; the meaning lists where they are */
} ValueKind;

#define TOOLS "include atlmfc/include"
#define KIT "Include/*/ucrt Include/*/shared Include/*/um Include/*/winrt Include/*/cppwinrt"

/* The first match wins. */
static const struct MicrosoftOption {
    const char *name;
    bool may_be_apart; /* whether the value may be the next word */
    ValueKind kind;
    const char *meaning; /* what stands before the value, or NULL to drop both */
} options[] = {
    {"D", true, VALUE_MACRO, "-D"},
    {"U", true, VALUE_PLAIN, "-U"},
    {"I", true, VALUE_PATH, "-I"},
    {"FI", true, VALUE_PATH, "--include="},
    {"external:I", true, VALUE_PATH, "-isystem"},
    {"imsvc", true, VALUE_PATH, "-idirafter"},
    {"std:", false, VALUE_PLAIN, "-std="},
    {"Zp", false, VALUE_PLAIN, "-fpack-struct="},
    {"fsanitize=", false, VALUE_PLAIN, "-fsanitize="},
    {"clang:", false, VALUE_PLAIN, ""},
    {"Xclang=", false, VALUE_PLAIN, ""},
    {"Xclang", true, VALUE_PLAIN, ""},
    {"Tp", true, VALUE_SOURCE, "-xc++"},
    {"Tc", true, VALUE_SOURCE, "-xc"},
    {"Yu", false, VALUE_PRECOMPILED, NULL},
    {"vctoolsdir", true, VALUE_HEADERS, TOOLS},
    {"winsdkdir", true, VALUE_HEADERS, KIT},
    {"winsysroot", true, VALUE_HEADERS, NULL},
    {"mllvm", true, VALUE_PLAIN, NULL},
    {"Fo:", true, VALUE_PLAIN, NULL},
    {"Fd:", true, VALUE_PLAIN, NULL},
    {"Fp:", true, VALUE_PLAIN, NULL},
    {"Fe:", true, VALUE_PLAIN, NULL},
    {"sourceDependencies", true, VALUE_PLAIN, NULL},
    {"interface", false, VALUE_PLAIN, NULL},
    {"ifcOutput", true, VALUE_PLAIN, NULL},
};

typedef struct {
    const CompileCommand *command;
    Arena *arena;
    Strings written;                   /* what the command's own flags mean, in order */
    const char *chosen[GROUP_COUNT];   /* the meaning of each group's last switch, or NULL */
    const char *language, *pch_folder; /* of this very source, or NULL */
} Translator;

bool microsoft_is_style(const char *compiler, Words arguments)
{
    for (size_t i = 0; i < arguments.count; i++)
        if (string_equal(arguments.items[i], "--driver-mode=cl"))
            return true;
    return compiler_is_microsoft(compiler);
}

/* ---- Microsoft's headers ---- */

/* The folder at `way` under `top`, where a star stands for the highest version. Both `top` and the
 * result are spelled as in the command. */
static const char *newest_folder(const Translator *translator, const char *top, const char *way)
{
    Arena *arena = translator->arena;
    const char *star = strchr(way, '*');
    if (!star)
        return path_join(arena, top, way);
    const char *folder =
        path_join(arena, top, arena_slice(arena, (Slice){way, (size_t)(star - way)}));
    const char *newest = "0";
    Strings names = file_list(arena, command_path(translator->command, arena, folder));
    vector_each (name, &names)
        if (isdigit((unsigned char)**name) && strverscmp(*name, newest) > 0)
            newest = *name;
    vector_release(&names);
    return arena_format(arena, "%s%s%s", folder, newest, star + 1);
}

static void add_headers(Translator *translator, const char *top, const char *ways)
{
    Arena *arena = translator->arena;
    for (char *rest = arena_string(arena, ways); rest;) {
        const char *folder = newest_folder(translator, top, strsep(&rest, " "));
        if (file_is_folder(command_path(translator->command, arena, folder)))
            vector_push(&translator->written, arena_format(arena, "-idirafter%s", folder));
    }
}

static void add_system_root(Translator *translator, const char *top)
{
    add_headers(translator, newest_folder(translator, top, "VC/Tools/MSVC/*"), TOOLS);
    add_headers(translator, path_join(translator->arena, top, "Windows Kits/10"), KIT);
}

/* ---- The command's flags ---- */

static void add_option(Translator *translator, const struct MicrosoftOption *option,
                       const char *value)
{
    const CompileCommand *command = translator->command;
    Arena *arena = translator->arena;
    if (option->kind >= VALUE_PATH)
        value = windows_path(arena, value);
    if (option->kind == VALUE_SOURCE) {
        if (strcasecmp(path_name(value), path_name(command->file)) == 0)
            translator->language = option->meaning;
        vector_push(&translator->written, value);
    } else if (option->kind == VALUE_PRECOMPILED) {
        /* A source may name this header from any folder, since the compiler does not look for it.
         */
        if (file_is_regular(command_path(command, arena, value)))
            translator->pch_folder = "-I.";
    } else if (option->kind == VALUE_HEADERS && option->meaning) {
        add_headers(translator, value, option->meaning);
    } else if (option->kind == VALUE_HEADERS) {
        add_system_root(translator, value);
    } else if (option->meaning) {
        char *flag = arena_format(arena, "%s%s", option->meaning, value);
        char *sign = flag + strcspn(flag, "=#");
        if (option->kind == VALUE_MACRO && *sign) /* /DNAME#1 is /DNAME=1. */
            *sign = '=';
        vector_push(&translator->written, flag);
    }
}

static bool add_switch(Translator *translator, const char *name)
{
    if (string_starts_with(name, "EH")) {
        if (strstr(name, "s-") || strstr(name, "a-"))
            translator->chosen[GROUP_EXCEPTIONS] = NULL;
        else if (strpbrk(name, "sa"))
            translator->chosen[GROUP_EXCEPTIONS] = "";
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        if (!string_equal(name, switches[i].name))
            continue;
        if (switches[i].group == GROUP_NONE)
            shell_split(translator->arena, slice_of(switches[i].meaning), &translator->written);
        else
            translator->chosen[switches[i].group] = switches[i].meaning;
        return true;
    }
    return false;
}

/* Gives the number of words that the flag takes up. */
static size_t add_flag(Translator *translator, const char *word, const char *next)
{
    const char *name = word + 1;
    if (add_switch(translator, name))
        return 1;
    for (const struct MicrosoftOption *option = options; option < options + COUNT_OF(options);
         option++) {
        if (!string_starts_with(name, option->name))
            continue;
        const char *value = name + strlen(option->name);
        bool is_apart = !*value && option->may_be_apart;
        value = is_apart ? next : value;
        if (*value)
            add_option(translator, option, value);
        return 1 + is_apart;
    }
    /* clang-cl also takes many of clang's flags, and those start with a small letter or a dash. */
    if (word[0] == '-' && (islower((unsigned char)*name) || *name == '-'))
        vector_push(&translator->written, word);
    return 1;
}

/* A path such as /Users/me/a.c looks like a flag, so the disk decides. */
static bool is_input(const Translator *translator, const char *word)
{
    if (word[0] != '/')
        return word[0] != '-';
    return file_kind(word) != FILE_KIND_OTHER &&
           file_is_regular(command_path(translator->command, translator->arena, word));
}

/* These flags of clang's are followed by a value that must not be read as a flag. */
static bool takes_next_word(const char *word)
{
    static const char *const flags[] = {"-isystem", "-idirafter", "-iquote", "-include", "-o"};
    return STRING_IS_ONE_OF(word, flags);
}

static void read_words(Translator *translator, Words words)
{
    bool has_only_inputs = false;
    for (size_t i = 0; i < words.count;) {
        const char *word = words.items[i];
        if (string_equal(word, "/link") || string_equal(word, "-link"))
            break;
        if (string_equal(word, "--")) {
            has_only_inputs = true;
            i++;
        } else if (has_only_inputs || is_input(translator, word) ||
                   (i && takes_next_word(words.items[i - 1]))) {
            if (word[0] != '-')
                vector_push(&translator->written, word);
            i++;
        } else {
            i += add_flag(translator, word, i + 1 < words.count ? words.items[i + 1] : "");
        }
    }
}

/* ---- What the compiler assumes ---- */

/* cl lies in a folder that is named after its target, as in .../bin/Hostx64/arm64/cl.exe. */
static const char *architecture_of(Arena *arena, const char *compiler)
{
    const char *folder = path_name(path_folder(arena, compiler));
    if (strcasecmp(folder, "x86") == 0 || strcasecmp(folder, "amd64_x86") == 0)
        return "i686";
    if (strcasecmp(folder, "arm") == 0)
        return "thumbv7";
    return strcasecmp(folder, "arm64") == 0 ? "aarch64" : "x86_64";
}

/* The tools in .../MSVC/14.38.33130/ have the compiler 19.38.33130. */
static void add_version(Arena *arena, const char *compiler, Strings *flags)
{
    const char *version = strcasestr(compiler, "/MSVC/14");
    if (!version)
        return;
    version += strlen("/MSVC/14");
    /* A short name such as 1438~1.331 still has the minor version. */
    bool is_short = *version != '.';
    size_t length = strspn(version + !is_short, is_short ? "0123456789" : "0123456789.");
    if (length)
        vector_push(flags, arena_format(arena, "-fms-compatibility-version=19.%.*s", (int)length,
                                        version + !is_short));
}

/* Where cl itself differs from clang-cl. It parses `try` even without /EH. */
static void add_macros_of_cl(Translator *translator, bool is_cxx, Strings *flags)
{
    Arena *arena = translator->arena;
    const char **chosen = translator->chosen;
    shell_split(arena, slice_of("-U__clang__ -U__clang_major__ -U__llvm__"), flags);
    if (!chosen[GROUP_PREPROCESSOR])
        chosen[GROUP_PREPROCESSOR] = "-D_MSVC_TRADITIONAL=1";
    if (is_cxx && !chosen[GROUP_CPLUSPLUS])
        chosen[GROUP_CPLUSPLUS] = "-D__cplusplus=199711L";
    if (!chosen[GROUP_EXCEPTIONS])
        chosen[GROUP_EXCEPTIONS] = "-U_CPPUNWIND -U__cpp_exceptions";
}

static const char *choose_language(const Translator *translator)
{
    const char *file = translator->command->file;
    FileKind kind = file_kind(file);
    if (translator->language || translator->chosen[GROUP_LANGUAGE])
        return translator->language ? translator->language : translator->chosen[GROUP_LANGUAGE];
    if (strcasecmp(path_extension(file), ".c") == 0)
        return "-xc";
    return kind >= FILE_KIND_CXX && kind <= FILE_KIND_CXX_HEADER ? "-xc++" : "";
}

void microsoft_translate(const CompileCommand *command, Words words, Arena *arena, Strings *flags)
{
    Translator translator = {command, arena, .chosen[GROUP_RUNTIME] = "-D_MT"};
    read_words(&translator, words);
    const char **chosen = translator.chosen;
    chosen[GROUP_LANGUAGE] = choose_language(&translator);
    vector_push(flags, arena_format(arena, "--target=%s-pc-windows-msvc",
                                    architecture_of(arena, command->compiler)));
    add_version(arena, command->compiler, flags);
    if (string_equal(path_name(command->compiler), "cl"))
        add_macros_of_cl(&translator, string_equal(chosen[GROUP_LANGUAGE], "-xc++"), flags);
    else
        chosen[GROUP_PREPROCESSOR] = NULL;
    if (!chosen[GROUP_EXCEPTIONS])
        chosen[GROUP_EXCEPTIONS] = "-fno-exceptions";
    for (size_t group = 0; group < GROUP_COUNT; group++)
        if (chosen[group])
            shell_split(arena, slice_of(chosen[group]), flags);
    vector_each (flag, &translator.written)
        vector_push(flags, *flag);
    if (translator.pch_folder)
        vector_push(flags, translator.pch_folder);
    vector_release(&translator.written);
}
