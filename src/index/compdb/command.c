#include "index/compdb/command.h"

#include "base/file.h"
#include "base/path.h"
#include "index/compdb/compiler.h"
#include "index/compdb/microsoft.h"
#include "index/compdb/nvidia.h"
#include "index/compdb/path_map.h"
#include "index/compdb/shell.h"
#include "index/compdb/windows.h"

#include <ctype.h>
#include <limits.h>
#include <strings.h>

static const char *const separators[] = {"&&", "||", ";", "|"};
static const char *const launchers[] = {"buildcache", "ccache", "distcc", "gomacc",
                                        "icecc",      "icerun", "pump",   "sccache"};
static const char *const launchers_with_options[] = {"env",       "libtool", "nice", "ninja",
                                                     "rewrapper", "time",    "xcrun"};
/* Those of their options that take the next word. */
static const char *const launcher_options[] = {"-u", "--unset", "-n", "-sdk", "--sdk", "-t", "-e"};
static const char *const shells[] = {"bash", "dash", "sh", "zsh"};
static const char *const wrappers[] = {"-Xclang", "-Xpreprocessor"};

bool command_check_path(const char *path, Error *error)
{
    return strnlen(path, PATH_MAX) < PATH_MAX ||
           error_set(error, "the path %.60s... is over the limit of %d bytes", path, PATH_MAX - 1);
}

static bool check_text(const char *path, const Buffer *text, Error *error)
{
    return strlen(buffer_string(text)) == text->length ||
           error_set(error, "%s has a NUL byte, as UTF-16 does; save it as UTF-8", path);
}

bool command_read_flags(const char *path, Buffer *text, Error *error)
{
    return file_read(path, RESPONSE_SIZE_LIMIT, text, error) && check_text(path, text, error);
}

/* ---- Paths ---- */

bool command_moves_paths(const CompileCommand *command)
{
    return command->is_windows || (command->map && command->map->mappings.count);
}

const char *command_written_path(const CompileCommand *command, Arena *arena, const char *path)
{
    return path_join(arena, command->written_directory,
                     command->is_windows ? windows_path(arena, path) : path);
}

/* A relative path is mapped as a whole, since ../src may lead from one mapping into another. */
const char *command_path(const CompileCommand *command, Arena *arena, const char *path)
{
    if (command->is_windows)
        path = windows_path(arena, path);
    const char *local = NULL;
    if (command->map && command->map->mappings.count)
        local = path_map_apply(command->map, arena, command_written_path(command, arena, path),
                               command->is_windows);
    local = local ? local : path_join(arena, command->directory, path);
    return command->map && command->is_windows ? path_map_match_case(command->map, local) : local;
}

static void enter(CompileCommand *command, const char *folder, Arena *arena)
{
    command->directory = command_path(command, arena, folder);
    command->written_directory = command_written_path(command, arena, folder);
}

bool command_locate(CompileCommand *command, const DatabaseEntry *entry, const char *folder,
                    Arena *arena, Error *error)
{
    *command = (CompileCommand){.directory = folder,
                                .written_directory = folder,
                                .map = entry->map,
                                .is_windows = entry->is_windows};
    if (!string_equal(entry->directory, "."))
        enter(command, entry->directory, arena);
    command->file = command_path(command, arena, entry->file);
    return command_check_path(command->file, error);
}

/* ---- The compiler ---- */

static Words words_from(Words words, size_t start)
{
    return start < words.count ? (Words){words.items + start, words.count - start} : (Words){0};
}

static bool mentions(Words words, const char *file)
{
    const char *name = path_name(file);
    for (size_t i = words.count; i > 0; i--) {
        const char *other = path_name(words.items[i - 1]);
        const char *backslash = strrchr(other, '\\');
        if (string_equal(other, name) || (backslash && strcasecmp(backslash + 1, name) == 0))
            return true;
    }
    return false;
}

static bool is_separator(const char *word)
{
    return word[0] != '-' && STRING_IS_ONE_OF(word, separators);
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
        bool changes_drive = first.count == 3 && strcasecmp(first.items[1], "/d") == 0;
        if ((first.count == 2 || changes_drive) && string_equal(first.items[0], "cd") &&
            strlen(command->written_directory) < PATH_MAX)
            enter(command, first.items[first.count - 1], arena);
    }
}

/* Gives the compilation in the script of `sh -c SCRIPT`, whose words it adds to `script`. */
static Words enter_shell(CompileCommand *command, Words words, Strings *script, Arena *arena)
{
    if (words.count != 3 || !STRING_IS_ONE_OF(path_name(words.items[0]), shells) ||
        !string_equal(words.items[1], "-c") ||
        !shell_split(arena, slice_of(words.items[2]), script))
        return words;
    return find_compilation(command, words_of(script), arena);
}

static bool is_assignment(const char *word)
{
    return word[0] != '-' && word[strcspn(word, "=/")] == '=';
}

static size_t skip_launcher_options(Words words, size_t at)
{
    while (at < words.count && words.items[at][0] == '-')
        at += STRING_IS_ONE_OF(words.items[at], launcher_options) ? 2 : 1;
    return at;
}

/* `C:\VC\CL.EXE` is "/C:/VC/cl". */
static const char *program_path(const CompileCommand *command, const char *word, Arena *arena)
{
    if (!command->is_windows)
        return word;
    char *path = arena_string(arena, windows_path(arena, word));
    if (windows_is_program(path))
        *strrchr(path, '.') = '\0';
    for (char *at = path + (path_name(path) - path); *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return path;
}

/* MSBuild leaves the blanks in `C:\Program Files\...\CL.exe` unquoted, and Windows then tries one
 * word after another. This gives the program at `*at`, and moves on to its last word. */
static const char *whole_program(Words words, size_t *at, Arena *arena)
{
    enum { MOST_BLANKS = 16 };
    const char *whole = words.items[*at];
    if (!windows_is_absolute(whole))
        return whole;
    for (size_t last = *at; last - *at < MOST_BLANKS; last++) {
        if (windows_is_program(whole)) {
            *at = last;
            return whole;
        }
        if (last + 1 == words.count || strspn(words.items[last + 1], "/-@"))
            break;
        whole = arena_format(arena, "%s %s", whole, words.items[last + 1]);
    }
    return words.items[*at];
}

static bool is_compiler(const char *path)
{
    return compiler_has_known_name(path) || compiler_is_microsoft(path) || nvidia_is_compiler(path);
}

/* A program that is not known here is a launcher if a compiler follows it, as in `python3 wrap.py
 * gcc` and `cmake -E env A=b gcc`. An option's value is none, as in `-x c++`, and `zig cc` is a
 * clang of its own. Gives the place of the compiler, which is `start` if none follows. */
static size_t skip_unknown_launcher(CompileCommand *command, Words words, size_t start,
                                    Arena *arena)
{
    size_t at = start;
    const char *program = program_path(command, whole_program(words, &at, arena), arena);
    if (is_compiler(program) || string_equal(path_name(program), "zig"))
        return start;
    while (++at < words.count) {
        const char *word = words.items[at];
        const char *before = words.items[at - 1];
        bool is_value = before[0] == '-' && !strchr(before, '=') && !string_equal(before, "--");
        if (is_value || word[0] == '-' || is_assignment(word) ||
            !is_compiler(program_path(command, word, arena)))
            continue;
        for (size_t i = start; i < at; i++)
            if (is_assignment(words.items[i]))
                vector_push(&command->variables, words.items[i]);
        return at;
    }
    return start;
}

/* Sets the compiler and gives its arguments. */
static Words skip_launchers(CompileCommand *command, Words words, Arena *arena)
{
    size_t at = 0;
    while (at < words.count) {
        const char *name = path_name(program_path(command, words.items[at], arena));
        if (is_assignment(words.items[at]))
            vector_push(&command->variables, words.items[at++]);
        else if (STRING_IS_ONE_OF(name, launchers))
            at++;
        else if (STRING_IS_ONE_OF(name, launchers_with_options))
            at = skip_launcher_options(words, at + 1);
        else
            break;
    }
    bool named = at < words.count && words.items[at][0] != '-'; /* not in `distcc -c a.c` */
    if (named)
        at = skip_unknown_launcher(command, words, at, arena);
    command->compiler =
        named ? program_path(command, whole_program(words, &at, arena), arena) : "cc";
    return words_from(words, at + named);
}

/* ---- Its arguments ---- */

static void add_argument(CompileCommand *command, const char *word, Arena *arena)
{
    if (string_starts_with(word, "-Wp,")) {
        char *rest = arena_string(arena, word + strlen("-Wp,"));
        while (rest)
            vector_push(&command->arguments, strsep(&rest, ","));
    } else if (string_starts_with(word, "-Xclang=")) {
        vector_push(&command->arguments, word + strlen("-Xclang="));
    } else if (!string_starts_with(word, "-X") || !STRING_IS_ONE_OF(word, wrappers)) {
        vector_push(&command->arguments, word);
    }
}

typedef struct {
    CompileCommand *command;
    Arena *arena;
    bool is_microsoft, is_nvidia;
    Strings words;             /* without response files */
    size_t depth, count, size; /* of the response files, so far */
} Expansion;

static bool read_response(Expansion *expansion, const char *path, Strings *words, Error *error)
{
    if (expansion->depth == RESPONSE_DEPTH_LIMIT)
        return error_set(error, "response files nest more than %d deep at %s", RESPONSE_DEPTH_LIMIT,
                         path);
    Buffer text = {0};
    bool is_windows = expansion->is_microsoft || expansion->command->is_windows;
    bool done = file_read(path, RESPONSE_SIZE_LIMIT, &text, error);
    if (is_windows)
        windows_decode(&text);
    done = done && check_text(path, &text, error);
    expansion->size += text.length;
    if (done && expansion->size > RESPONSE_SIZE_LIMIT)
        done = error_set(error, "response files pass the limit of %d bytes at %s",
                         RESPONSE_SIZE_LIMIT, path);
    Slice line = skip_byte_order_mark(buffer_slice(&text));
    if (done && is_windows)
        windows_split(expansion->arena, line, words);
    else if (done && !shell_split(expansion->arena, line, words))
        done =
            error_set(error, "the response file %s has a quotation mark that is not closed", path);
    buffer_release(&text);
    return done;
}

/* CMake writes it during the build. It only says where compiled modules lie, which are not used. */
static bool is_module_map(const char *path)
{
    return string_equal(path_extension(path), ".modmap");
}

static bool expand(Expansion *expansion, Words words, Error *error)
{
    CompileCommand *command = expansion->command;
    bool done = true;
    for (size_t i = 0; done && i < words.count; i++) {
        const char *name = expansion->is_nvidia ? nvidia_response_file(words, &i) : NULL;
        if (!name && words.items[i][0] == '@')
            name = words.items[i] + 1;
        if (!name) {
            vector_push(&expansion->words, words.items[i]);
            continue;
        }
        if (++expansion->count > RESPONSE_COUNT_LIMIT)
            return error_set(error, "response files pass the limit of %d files at %s",
                             RESPONSE_COUNT_LIMIT, name);
        const char *path = command_path(command, expansion->arena, name);
        if (!file_is_regular(path)) {
            /* The compiler would take the word as it is, as in `-I @scope/include`. */
            if (!file_exists(command_path(command, expansion->arena, words.items[i])) &&
                !is_module_map(path))
                command->missing_response = path;
            vector_push(&expansion->words, words.items[i]);
            continue;
        }
        vector_push(&command->responses, path);
        Strings inner = {0};
        done = read_response(expansion, path, &inner, error);
        expansion->depth++;
        done = done && expand(expansion, words_of(&inner), error);
        expansion->depth--;
        vector_release(&inner);
    }
    return done;
}

static void add_arguments(const Expansion *expansion)
{
    CompileCommand *command = expansion->command;
    Words words = words_of(&expansion->words);
    Strings translated = {0};
    if (expansion->is_microsoft)
        microsoft_translate(command, words, expansion->arena, &translated);
    else if (expansion->is_nvidia)
        nvidia_translate(words, expansion->arena, &translated);
    if (translated.count)
        words = words_of(&translated);
    for (size_t i = 0; i < words.count; i++)
        add_argument(command, words.items[i], expansion->arena);
    vector_release(&translated);
}

bool command_parse(CompileCommand *command, const DatabaseEntry *entry, const char *folder,
                   Arena *arena, Error *error)
{
    if (!command_locate(command, entry, folder, arena, error))
        return false;
    Words words = find_compilation(command, words_of(&entry->words), arena);
    Strings script = {0};
    words = skip_launchers(command, enter_shell(command, words, &script, arena), arena);
    Expansion expansion = {command, arena, .is_nvidia = nvidia_is_compiler(command->compiler),
                           .is_microsoft = microsoft_is_style(command->compiler, words)};
    command->is_translated = expansion.is_microsoft || expansion.is_nvidia;
    bool done = command_check_path(command->directory, error) &&
                command_check_path(command->compiler, error) && expand(&expansion, words, error);
    if (done)
        add_arguments(&expansion);
    vector_release(&expansion.words);
    vector_release(&script);
    return done;
}

void command_release(CompileCommand *command)
{
    vector_release(&command->variables);
    vector_release(&command->arguments);
    vector_release(&command->responses);
}
