#include "index/compdb/command.h"

#include "base/file.h"
#include "base/path.h"
#include "index/compdb/shell.h"
#include "index/compdb/unit.h"

#include <limits.h>

static const char *const separators[] = {"&&", "||", ";", "|"};
static const char *const launchers[] = {"buildcache", "ccache", "distcc", "gomacc",
                                        "icecc",      "icerun", "pump",   "sccache"};
static const char *const launchers_with_options[] = {"env",       "libtool", "nice",
                                                     "rewrapper", "time",    "xcrun"};
/* Those of their options that take the next word. */
static const char *const launcher_options[] = {"-u", "--unset", "-n", "-sdk", "--sdk"};
static const char *const wrappers[] = {"-Xclang", "-Xpreprocessor"};

#define IS_ONE_OF(word, words) slice_is_one_of(slice_of(word), words, COUNT_OF(words))

bool command_check_path(const char *path, Error *error)
{
    return strnlen(path, PATH_MAX) < PATH_MAX ||
           error_set(error, "the path %.60s... is over the limit of %d bytes", path, PATH_MAX - 1);
}

bool command_read_flags(const char *path, Buffer *text, Error *error)
{
    return file_read(path, RESPONSE_SIZE_LIMIT, text, error) &&
           (strlen(buffer_string(text)) == text->length ||
            error_set(error, "%s has a NUL byte, as UTF-16 does; save it as UTF-8", path));
}

static Words words_from(Words words, size_t start)
{
    return start < words.count ? (Words){words.items + start, words.count - start} : (Words){0};
}

static bool mentions(Words words, const char *file)
{
    const char *name = path_name(file);
    for (size_t i = words.count; i > 0; i--)
        if (string_equal(path_name(words.items[i - 1]), name))
            return true;
    return false;
}

static bool is_separator(const char *word)
{
    return word[0] != '-' && IS_ONE_OF(word, separators);
}

/* Of a list of commands, the first that names the source file, or else the last. */
static Words find_compilation(CompileCommand *command, Words rest, Arena *arena)
{
    for (;;) {
        Words first = {rest.items, 0};
        while (first.count < rest.count && !is_separator(rest.items[first.count]))
            first.count++;
        rest = words_from(rest, first.count + 1);
        if (!rest.count || mentions(first, command->file))
            return first;
        if (first.count == 2 && string_equal(first.items[0], "cd") &&
            strlen(command->directory) < PATH_MAX)
            command->directory = path_join(arena, command->directory, first.items[1]);
    }
}

static bool is_assignment(const char *word)
{
    return word[0] != '-' && word[strcspn(word, "=/")] == '=';
}

static size_t skip_launcher_options(Words words, size_t at)
{
    while (at < words.count && words.items[at][0] == '-')
        at += IS_ONE_OF(words.items[at], launcher_options) ? 2 : 1;
    return at;
}

/* Sets the compiler and gives its arguments. */
static Words skip_launchers(CompileCommand *command, Words words)
{
    size_t at = 0;
    while (at < words.count) {
        const char *name = path_name(words.items[at]);
        if (is_assignment(words.items[at]) || IS_ONE_OF(name, launchers))
            at++;
        else if (IS_ONE_OF(name, launchers_with_options))
            at = skip_launcher_options(words, at + 1);
        else
            break;
    }
    bool named = at < words.count && words.items[at][0] != '-'; /* not in `distcc -c a.c` */
    command->compiler = named ? words.items[at] : "cc";
    return words_from(words, at + named);
}

static void add_argument(CompileCommand *command, const char *word, Arena *arena)
{
    if (string_starts_with(word, "-Wp,")) {
        char *rest = arena_string(arena, word + strlen("-Wp,"));
        while (rest)
            vector_push(&command->arguments, strsep(&rest, ","));
    } else if (string_starts_with(word, "-Xclang=")) {
        vector_push(&command->arguments, word + strlen("-Xclang="));
    } else if (!string_starts_with(word, "-X") || !IS_ONE_OF(word, wrappers)) {
        vector_push(&command->arguments, word);
    }
}

typedef struct {
    CompileCommand *command;
    Arena *arena;
    size_t depth, count, size; /* of the response files, so far */
} Expansion;

static bool read_response(Expansion *expansion, const char *path, Strings *words, Error *error)
{
    if (expansion->depth == RESPONSE_DEPTH_LIMIT)
        return error_set(error, "response files nest more than %d deep at %s", RESPONSE_DEPTH_LIMIT,
                         path);
    Buffer text = {0};
    bool done = command_read_flags(path, &text, error);
    expansion->size += text.length;
    if (done && expansion->size > RESPONSE_SIZE_LIMIT)
        done = error_set(error, "response files pass the limit of %d bytes at %s",
                         RESPONSE_SIZE_LIMIT, path);
    if (done && !shell_split(expansion->arena, skip_byte_order_mark(buffer_slice(&text)), words))
        done =
            error_set(error, "the response file %s has a quotation mark that is not closed", path);
    buffer_release(&text);
    return done;
}

static bool expand(Expansion *expansion, Words words, Error *error)
{
    CompileCommand *command = expansion->command;
    bool done = true;
    for (size_t i = 0; done && i < words.count; i++) {
        if (words.items[i][0] != '@') {
            add_argument(command, words.items[i], expansion->arena);
            continue;
        }
        if (++expansion->count > RESPONSE_COUNT_LIMIT)
            return error_set(error, "response files pass the limit of %d files at %s",
                             RESPONSE_COUNT_LIMIT, words.items[i] + 1);
        const char *path = path_join(expansion->arena, command->directory, words.items[i] + 1);
        if (!file_is_regular(path)) {
            /* The compiler would take the word as it is, as in `-I @scope/include`. */
            if (!file_exists(path_join(expansion->arena, command->directory, words.items[i])))
                command->missing_response = path;
            vector_push(&command->arguments, words.items[i]);
            continue;
        }
        Strings inner = {0};
        done = read_response(expansion, path, &inner, error);
        expansion->depth++;
        done = done && expand(expansion, (Words){inner.items, inner.count}, error);
        expansion->depth--;
        vector_release(&inner);
    }
    return done;
}

bool command_parse(CompileCommand *command, const DatabaseEntry *entry, const char *folder,
                   Arena *arena, Error *error)
{
    bool here = string_equal(entry->directory, ".");
    *command =
        (CompileCommand){.directory = here ? folder : path_join(arena, folder, entry->directory)};
    command->file = path_join(arena, command->directory, entry->file);
    if (!command_check_path(command->file, error))
        return false;
    Words words = find_compilation(command, (Words){entry->words.items, entry->words.count}, arena);
    Expansion expansion = {.command = command, .arena = arena};
    words = skip_launchers(command, words);
    return command_check_path(command->directory, error) &&
           command_check_path(command->compiler, error) && expand(&expansion, words, error);
}

void command_release(CompileCommand *command)
{
    vector_release(&command->arguments);
}
