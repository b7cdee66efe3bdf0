#include "index/compdb/nvidia.h"

#include "base/file.h"
#include "base/path.h"

typedef enum {
    TAKES_NOTHING,
    TAKES_WORD,
    TAKES_LIST,  /* with commas, as in `-I a,b` */
    TAKES_FLAGS, /* with commas or blanks */
} Taken;

/* A value follows an equals sign, or is the next word. Any other flag is the host compiler's. */
static const struct NvidiaOption {
    const char *brief, *name;
    Taken taken;
    const char *meaning; /* what stands before each value, or NULL to drop it */
} options[] = {
    {"-I", "--include-path", TAKES_LIST, "-I"},
    {"-D", "--define-macro", TAKES_LIST, "-D"},
    {"-U", "--undefine-macro", TAKES_LIST, "-U"},
    {"-isystem", "--system-include", TAKES_LIST, "-isystem"},
    {"-include", "--pre-include", TAKES_LIST, "--include="},
    {"-x", "--x", TAKES_WORD, "-x"},
    {"-std", "--std", TAKES_WORD, "-std="},
    {"-O", "--optimize", TAKES_WORD, "-O"},
    {"-arch", "--gpu-architecture", TAKES_WORD, "--cuda-gpu-arch="},
    {"-gencode", "--generate-code", TAKES_WORD, "--cuda-gpu-arch="},
    {"-Xcompiler", "--compiler-options", TAKES_FLAGS, ""},
    {"-Xptxas", "--ptxas-options", TAKES_WORD, NULL},
    {"-Xcudafe", "--cudafe-options", TAKES_WORD, NULL},
    {"-Xfatbin", "--fatbin-options", TAKES_WORD, NULL},
    {"-Xnvlink", "--nvlink-options", TAKES_WORD, NULL},
    {"-Xlinker", "--linker-options", TAKES_WORD, NULL},
    {"-G", "--device-debug", TAKES_NOTHING, "-D__CUDACC_DEBUG__"},
    {"-dc", "--device-c", TAKES_NOTHING, "-D__CUDACC_RDC__"},
    {"-rdc=true", "--relocatable-device-code=true", TAKES_NOTHING, "-D__CUDACC_RDC__"},
    {"-extended-lambda", "--extended-lambda", TAKES_NOTHING, "-D__CUDACC_EXTENDED_LAMBDA__"},
    {"-expt-extended-lambda", "--expt-extended-lambda", TAKES_NOTHING,
     "-D__CUDACC_EXTENDED_LAMBDA__"},
    {"-expt-relaxed-constexpr", "--expt-relaxed-constexpr", TAKES_NOTHING,
     "-D__CUDACC_RELAXED_CONSTEXPR__"},
};

bool nvidia_is_compiler(const char *compiler)
{
    return string_starts_with(path_name(compiler), "nvcc");
}

/* The value if the word at `*at` is the option, or NULL. A single letter may touch its value. */
static const char *value_of(const char *brief, const char *name, Words words, size_t *at)
{
    const char *word = words.items[*at];
    name = string_starts_with(word, "--") ? name : brief;
    if (!string_starts_with(word, name))
        return NULL;
    const char *rest = word + strlen(name);
    if (!*rest)
        return *at + 1 < words.count ? words.items[++*at] : "";
    if (*rest == '=')
        return rest + 1;
    return strlen(name) == strlen("-I") ? rest : NULL;
}

const char *nvidia_response_file(Words words, size_t *at)
{
    return value_of("-optf", "--options-file", words, at);
}

/* A comma stays if it is escaped, or within quotation marks or parentheses as in -DF(a,b)=a. */
static void add_values(const struct NvidiaOption *option, const char *list, Arena *arena,
                       Strings *flags)
{
    Buffer value = {0};
    bool is_quoted = false;
    int depth = 0;
    for (const char *at = list;; at++) {
        is_quoted ^= *at == '"';
        depth += (*at == '(') - (*at == ')');
        bool separates = *at == ',' || (*at == ' ' && option->taken == TAKES_FLAGS);
        if (*at && (!separates || is_quoted || depth || option->taken == TAKES_WORD)) {
            at += string_starts_with(at, "\\,");
            buffer_add_byte(&value, *at);
            continue;
        }
        if (value.length)
            vector_push(flags, arena_format(arena, "%s%s", option->meaning, value.data));
        buffer_set_length(&value, 0);
        if (!*at)
            break;
    }
    buffer_release(&value);
}

static bool add_option(const struct NvidiaOption *option, Words words, size_t *at, Arena *arena,
                       Strings *flags)
{
    const char *word = words.items[*at];
    if (option->taken == TAKES_NOTHING) {
        bool fits = string_equal(word, option->brief) || string_equal(word, option->name);
        if (fits)
            vector_push(flags, option->meaning);
        return fits;
    }
    const char *value = value_of(option->brief, option->name, words, at);
    if (value && option->meaning)
        add_values(option, value, arena, flags);
    return value != NULL;
}

void nvidia_translate(Words words, Arena *arena, Strings *flags)
{
    vector_push(flags, "-D__NVCC__");
    for (size_t at = 0; at < words.count; at++) {
        size_t row = 0;
        while (row < COUNT_OF(options) && !add_option(&options[row], words, &at, arena, flags))
            row++;
        if (row == COUNT_OF(options))
            vector_push(flags, words.items[at]);
    }
}

/* ---- The toolkit ---- */

/* Conda keeps the headers under `targets`, in a folder for each processor. */
static const char *find_headers(Arena *arena, const char *toolkit)
{
    static const char *const places[] = {"include", "targets/x86_64-linux/include",
                                         "targets/sbsa-linux/include",
                                         "targets/aarch64-linux/include"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *folder = path_join(arena, toolkit, places[i]);
        if (file_is_regular(path_join(arena, folder, "cuda_runtime.h")))
            return path_resolve(arena, folder);
    }
    return NULL;
}

void nvidia_add_toolkit(const CompileCommand *command, const char *named, Arena *arena,
                        Strings *dialect)
{
    const char *toolkit = named ? command_path(command, arena, named) : NULL;
    if (nvidia_is_compiler(command->compiler) && strchr(command->compiler, '/')) {
        const char *program = path_resolve(arena, command_path(command, arena, command->compiler));
        const char *around = path_folder(arena, path_folder(arena, program));
        toolkit = find_headers(arena, around) ? around : toolkit;
    }
    const char *headers =
        find_headers(arena, toolkit && file_is_folder(toolkit) ? toolkit : "/usr/local/cuda");
    /* A distribution may put them with the system's, whose place in the search must not change. */
    if (!headers || string_equal(headers, "/usr/include"))
        return;
    vector_push(dialect, arena_format(arena, "-isystem%s", headers));
    if (file_is_folder(path_join(arena, headers, "cccl")))
        vector_push(dialect, arena_format(arena, "-isystem%s/cccl", headers));
}
