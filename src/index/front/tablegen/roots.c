/* Reads TableGen's commands out of build.ninja and makefiles. A line counts if it is a command with
 * a .td file and an -o, whatever its program is called. */
#include "index/front/tablegen/roots.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "index/compdb/shell.h"

#include <unistd.h>

enum { NOTICE_BYTES = 256 };
#define NO_RECIPE (NONE - 1)

static void recipe_release(Recipe *recipe)
{
    vector_release(&recipe->folders);
    vector_release(&recipe->macros);
}

void recipes_release(Recipes *recipes)
{
    vector_each (recipe, &recipes->recipes)
        recipe_release(recipe);
    vector_release(&recipes->recipes);
    map_release(&recipes->by_output);
    map_release(&recipes->by_dependencies);
    map_release(&recipes->visited);
    arena_release(&recipes->arena);
}

bool file_is_from_tablegen(const char *path)
{
    char start[NOTICE_BYTES + 1] = {0};
    FileStamp stamp;
    Error ignored;
    int descriptor = file_open(path, &stamp, &ignored);
    if (descriptor < 0)
        return false;
    bool was_read = read(descriptor, start, NOTICE_BYTES) > 0;
    close(descriptor);
    return was_read && strstr(start, "TableGen'erated file");
}

bool path_leads_out(const Tree *tree, const char *path)
{
    Arena arena = {0};
    bool leads_out = tree_holds(tree_index_path(tree, &arena, path_normalize(&arena, path))) &&
                     !tree_holds(tree_index_path(tree, &arena, path_resolve(&arena, path)));
    arena_release(&arena);
    return leads_out;
}

static const char *locate(Recipes *recipes, const char *directory, const char *path)
{
    return path_resolve(&recipes->arena, path_join(&recipes->arena, directory, path));
}

/* The same, for what TableGen would read. */
static const char *locate_input(Recipes *recipes, Recipe *recipe, const char *path)
{
    const char *named = path_join(&recipes->arena, recipe->directory, path);
    const char *resolved = path_resolve(&recipes->arena, named);
    if (!string_equal(named, resolved) && path_leads_out(recipes->tree, named))
        recipe->way_out = named;
    return resolved;
}

/* The value of "-Ivalue", "-I=value" or "-I value". */
static const char *option_value(const char *const *words, size_t count, size_t *at)
{
    const char *joined = words[*at] + MIN(strlen(words[*at]), 2);
    if (*joined)
        return joined + (*joined == '=');
    return *at + 1 < count ? words[++*at] : "";
}

static void add_command(Recipes *recipes, const char *directory, const char *const *words,
                        size_t count)
{
    Recipe recipe = {.directory = directory};
    Slice output = {0};
    for (size_t i = 1; i < count; i++) {
        const char *word = words[i];
        if (string_starts_with(word, "-I"))
            vector_push(&recipe.folders,
                        locate_input(recipes, &recipe, option_value(words, count, &i)));
        else if (string_starts_with(word, "-D"))
            vector_push(&recipe.macros, option_value(words, count, &i));
        else if (string_equal(word, "-o") || string_starts_with(word, "-o=") ||
                 string_equal(word, ">"))
            output = slice_of(option_value(words, count, &i));
        else if (*word != '-' && string_equal(path_extension(word), ".td"))
            recipe.file = locate_input(recipes, &recipe, word);
    }
    if (!recipe.file || !output.length) {
        recipe_release(&recipe);
        return;
    }
    /* Some builds write beside the file, and copy that if it differs. */
    if (slice_ends_with(output, ".tmp"))
        output.length -= strlen(".tmp");
    const char *path = locate(recipes, directory, arena_slice(&recipes->arena, output));
    map_intern(&recipes->by_output, hash_string(path), (uint32_t)recipes->recipes.count);
    vector_push(&recipes->recipes, recipe);
}

static void add_line(Recipes *recipes, const char *directory, Slice line)
{
    Strings words = {0};
    if (!shell_split(&recipes->arena, line, &words))
        words.count = 0;
    size_t start = words.count > 2 && string_equal(words.items[1], "=") ? 2 : 0;
    for (size_t end = start; start < words.count; end++) {
        if (end < words.count && !string_equal(words.items[end], "&&"))
            continue;
        if (end - start == 2 && string_equal(words.items[start], "cd"))
            directory = locate(recipes, directory, words.items[start + 1]);
        else
            add_command(recipes, directory, words.items + start, end - start);
        start = end + 1;
    }
    vector_release(&words);
}

/* Reads one line with its continuations, and undoes the escapes of ninja and make. */
static size_t read_line(Slice text, size_t at, Buffer *line)
{
    buffer_set_length(line, 0);
    for (; at < text.length && text.data[at] != '\n'; at++) {
        char byte = text.data[at];
        char next = text.data[MIN(at + 1, text.length - 1)];
        if ((byte == '$' || byte == '\\') && next == '\n')
            at++;
        else if (byte == '$' && at + 1 < text.length && next && strchr("$ :", next))
            buffer_add_byte(line, text.data[++at]);
        else
            buffer_add_byte(line, byte);
    }
    return at + 1;
}

static void add_build_file(Recipes *recipes, const char *directory, const char *path)
{
    Buffer text = {0};
    Buffer line = {0};
    Error ignored;
    buffer_reserve(&line, 1);
    if (file_read(path, FILE_SIZE_LIMIT, &text, &ignored)) {
        for (size_t at = 0; at < text.length;) {
            at = read_line(buffer_slice(&text), at, &line);
            if (strstr(line.data, ".td") && (strstr(line.data, " -o") || strstr(line.data, " > ")))
                add_line(recipes, directory, buffer_slice(&line));
        }
    }
    buffer_release(&line);
    buffer_release(&text);
}

static void add_folder(Recipes *recipes, const char *folder)
{
    Arena *arena = &recipes->arena;
    add_build_file(recipes, folder, path_join(arena, folder, "build.ninja"));
    add_build_file(recipes, folder, path_join(arena, folder, "Makefile"));
    const char *targets = path_join(arena, folder, "CMakeFiles");
    Strings names = file_list(arena, targets);
    vector_each (name, &names)
        if (string_equal(path_extension(*name), ".dir"))
            add_build_file(recipes, folder,
                           arena_format(arena, "%s/%s/build.make", targets, *name));
    vector_release(&names);
}

/* Gives the last folder that it looked in. */
static const char *add_folders_above(Recipes *recipes, const char *generated)
{
    Arena *arena = &recipes->arena;
    for (const char *folder = path_folder(arena, generated);; folder = path_folder(arena, folder)) {
        if (map_add(&recipes->visited, hash_string(folder)))
            add_folder(recipes, folder);
        if (string_equal(folder, recipes->tree->root) || strlen(folder) <= 1 ||
            file_exists(path_join(arena, folder, "CMakeCache.txt")))
            return folder;
    }
}

static uint32_t from_dependencies(Recipes *recipes, const char *generated, const char *directory)
{
    Buffer text = {0};
    Strings words = {0};
    Strings files = {0};
    Recipe recipe = {.directory = directory};
    Error ignored;
    if (file_read(arena_format(&recipes->arena, "%s.d", generated), FILE_SIZE_LIMIT, &text,
                  &ignored))
        shell_split(&recipes->arena, buffer_slice(&text), &words);
    vector_each (word, &words)
        if (string_equal(path_extension(*word), ".td"))
            vector_push(&files, locate_input(recipes, &recipe, *word));
    vector_sort_unique(&files, compare_strings);
    uint64_t key = hash_add_strings(0, files.items, files.count);
    if (!map_has(&recipes->by_dependencies, key)) {
        bool is_found = recipe_deduce(recipes->tree, &recipes->arena, &files, &recipe);
        map_put(&recipes->by_dependencies, key,
                is_found ? (uint32_t)recipes->recipes.count : NO_RECIPE);
        vector_push(&recipes->recipes, recipe);
    }
    vector_release(&files);
    vector_release(&words);
    buffer_release(&text);
    return map_get(&recipes->by_dependencies, key);
}

const Recipe *recipes_find(Recipes *recipes, const char *generated)
{
    const char *build = add_folders_above(recipes, generated);
    uint32_t index = map_get(&recipes->by_output, hash_string(generated));
    if (index == NONE)
        index = from_dependencies(recipes, generated, build);
    return index == NO_RECIPE ? NULL : &recipes->recipes.items[index];
}
