/* Commands. The input is a command line, or from a '[' on a compilation database, or from a '#' on
 * a compile_flags.txt, or from a '>' on a command line of Windows. Response files follow it, each
 * after a form feed. */
#include "support/fuzz.h"

#include "base/buffer.h"
#include "base/path.h"
#include "index/compdb/flags.h"
#include "index/compdb/flags_file.h"
#include "index/compdb/path_map.h"
#include "index/compdb/relocate.h"
#include "index/compdb/shell.h"
#include "index/compdb/windows.h"

#include <stdio.h>

static void add_quoted(Buffer *line, const char *word)
{
    buffer_add_string(line, " '");
    for (; *word; word++) {
        if (*word == '\'')
            buffer_add_string(line, "'\\'");
        buffer_add_byte(line, *word);
    }
    buffer_add_byte(line, '\'');
}

/* Words that are quoted again split into the same words. */
static void check_quoting(const Strings *words, Arena *arena)
{
    Buffer line = {0};
    vector_each (word, words)
        add_quoted(&line, *word);
    Strings again = {0};
    bool is_closed = shell_split(arena, buffer_slice(&line), &again);
    assert(is_closed && again.count == words->count);
    for (size_t i = 0; i < again.count; i++)
        assert(string_equal(again.items[i], words->items[i]));
    vector_release(&again);
    buffer_release(&line);
}

/* Backslashes are doubled only before a quotation mark, and the closing one counts. */
static void add_quoted_for_windows(Buffer *line, const char *word)
{
    buffer_add_string(line, " \"");
    for (; *word; word++) {
        char next = word[strspn(word, "\\")];
        if (next == '"' || !next)
            buffer_add_byte(line, '\\');
        buffer_add_byte(line, *word);
    }
    buffer_add_byte(line, '"');
}

static void check_windows_quoting(const Strings *words, Arena *arena)
{
    Buffer line = {0};
    vector_each (word, words)
        add_quoted_for_windows(&line, *word);
    Strings again = {0};
    windows_split(arena, buffer_slice(&line), &again);
    assert(again.count == words->count);
    for (size_t i = 0; i < again.count; i++)
        assert(string_equal(again.items[i], words->items[i]));
    vector_release(&again);
    buffer_release(&line);
}

/* The folder is absolute, or lies in the system's root. */
static bool is_folder_flag(const char *word, const char *flag)
{
    return string_starts_with(word, flag) && strspn(word + strlen(flag), "/=");
}

/* No flag that is kept loads code or names an output. */
static void check_unit(const Unit *unit)
{
    static const char *const refused[] = {"-fplugin", "-fpass-plugin", "-load",    "-X",
                                          "-o",       "-MF",           "--config", "@"};
    assert(path_is_absolute(unit->file));
    for (size_t i = 0; i < unit->dialect.count; i++) {
        assert(unit->dialect.items[i][0] == '-');
        for (size_t j = 0; j < COUNT_OF(refused); j++)
            assert(!string_starts_with(unit->dialect.items[i], refused[j]));
    }
    for (size_t i = 0; i < unit->macros.count; i++)
        assert(string_starts_with(unit->macros.items[i], "-D") ||
               string_starts_with(unit->macros.items[i], "-U"));
    for (size_t i = 0; i < unit->includes.count; i++)
        assert(is_folder_flag(unit->includes.items[i], "-I") ||
               is_folder_flag(unit->includes.items[i], "-iquote"));
}

static bool take_entry(void *context, const DatabaseEntry *entry, Error *error)
{
    Interner *interner = context;
    check_quoting(&entry->words, interner->arena);
    CompileCommand command;
    Unit unit;
    bool is_parsed = command_parse(&command, entry, FUZZ_ROOT, interner->arena, error) &&
                     flags_make_unit(interner, &command, &unit, error);
    if (is_parsed) {
        check_unit(&unit);
        flags_other_source(interner, &command, interner->arena);
    }
    command_release(&command);
    return is_parsed;
}

static void read_database(const char *folder, Slice text, Interner *interner)
{
    const char *path = path_join(interner->arena, folder, DATABASE_NAME);
    remove(path);
    FILE *file = fopen(path, "w");
    assert(file);
    fwrite(text.data, 1, text.length, file);
    fclose(file);
    Error error = {0};
    if (!database_read(path, take_entry, interner, &error))
        assert(string_starts_with(error.message, path));
    PathMap map = {0};
    relocate(&(Relocation){path, folder, folder}, &map, interner->arena);
    vector_each (mapping, &map.mappings)
        assert(path_is_absolute(mapping->from) && path_under(folder, mapping->to));
    path_map_release(&map);
}

static void *keep_folder(const char *folder)
{
    return (void *)folder;
}

static void run(void *folder, Slice input)
{
    static const char *const responses[] = {"a", "b", "sub/c"};
    Slice first = fuzz_take_until(&input, '\f');
    fuzz_lay_out(input, responses, COUNT_OF(responses));
    Arena arena = {0};
    Interner interner = {.arena = &arena};
    DatabaseEntry entry = {.directory = ".", .file = "x.c"};
    Error error = {0};
    if (slice_starts_with(first, "[")) {
        read_database(folder, first, &interner);
    } else if (slice_starts_with(first, "#")) {
        vector_push(&entry.words, "cc");
        flags_file_split(&arena, first, FUZZ_ROOT, &entry.words);
        assert(take_entry(&interner, &entry, &error) || *error.message);
    } else if (slice_starts_with(first, ">")) {
        PathMap map = {0};
        vector_push(&map.mappings, (Mapping){"/C:/src", FUZZ_ROOT});
        entry = (DatabaseEntry){"C:\\src", "x.c", .is_windows = true, .map = &map};
        windows_split(&arena, slice_range(first, 1, first.length), &entry.words);
        check_windows_quoting(&entry.words, &arena);
        assert(take_entry(&interner, &entry, &error) || *error.message);
        path_map_release(&map);
    } else if (shell_split(&arena, first, &entry.words) && !take_entry(&interner, &entry, &error)) {
        assert(*error.message);
    }
    vector_release(&entry.words);
    interner_release(&interner);
    arena_release(&arena);
}

const FuzzTarget fuzz_target = {.set_up = keep_folder, .run = run};
