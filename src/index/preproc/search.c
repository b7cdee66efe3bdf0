#include "index/preproc/search.h"

#include "base/hash.h"
#include "base/path.h"

void search_release(HeaderSearch *search)
{
    vector_release(&search->folders);
    vector_release(&search->answers);
    vector_release(&search->absent);
    vector_release(&search->entrances);
    map_release(&search->exists);
    map_release(&search->opened_by_try);
    map_release(&search->answer_by_question);
}

static size_t position(const Numbers *folders, size_t from, uint32_t folder)
{
    while (from < folders->count && folders->items[from] != folder)
        from++;
    return from;
}

static uint32_t folder_name(Trace *trace, const char *path)
{
    Arena arena = {0};
    uint32_t name = trace_name(trace, slice_of(path_resolve(&arena, path)));
    arena_release(&arena);
    return name;
}

/* The compiler drops repeats, and an -I that names a system folder. */
static void add_folder(HeaderSearch *search, uint32_t folder, const Numbers *system)
{
    if (position(&search->folders, search->quote_only, folder) == search->folders.count &&
        position(system, 0, folder) == system->count)
        vector_push(&search->folders, folder);
}

void search_set_folders(HeaderSearch *search, Trace *trace, const char *const *flags,
                        size_t flag_count, const Strings *system)
{
    const Numbers none = {0};
    Numbers system_names = {0};
    vector_each (path, system)
        vector_push(&system_names, folder_name(trace, *path));
    search->folders.count = search->quote_only = 0;
    for (size_t i = 0; i < flag_count; i++)
        if (string_starts_with(flags[i], "-iquote"))
            add_folder(search, folder_name(trace, flags[i] + strlen("-iquote")), &none);
    search->quote_only = search->folders.count;
    for (size_t i = 0; i < flag_count; i++)
        if (string_starts_with(flags[i], "-I"))
            add_folder(search, folder_name(trace, flags[i] + strlen("-I")), &system_names);
    vector_each (folder, &system_names)
        add_folder(search, *folder, &none);
    vector_release(&system_names);

    uint64_t hash = search->quote_only;
    vector_each (folder, &search->folders)
        hash = hash_add_number(hash, *folder);
    if (hash != search->list_hash) {
        map_release(&search->answer_by_question);
        search->answers.count = 0;
    }
    search->list_hash = hash;
}

static bool exists(HeaderSearch *search, Trace *trace, const Buffer *path, bool is_file)
{
    uint64_t key = hash_slice(buffer_slice(path)) + is_file;
    uint32_t known = map_get(&search->exists, key);
    if (known != NONE)
        return known;
    bool found = is_file ? file_is_readable(path->data) : file_is_folder(path->data);
    map_put(&search->exists, key, found);
    if (!found) {
        Buffer absent = {0};
        buffer_format(&absent, "%s%s", path->data, is_file ? "" : "/");
        vector_push(&search->absent, trace_name(trace, buffer_slice(&absent)));
        buffer_release(&absent);
    }
    return found;
}

/* Goes a part at a time, so that one missing folder answers for everything in it. */
uint32_t search_try_folder(HeaderSearch *search, Trace *trace, uint32_t folder,
                           const char *spelling)
{
    Buffer path = {0};
    if (!path_is_absolute(spelling))
        buffer_format(&path, "%s/", trace_name_text(trace, folder));
    bool starts_outside =
        search->tree && !(path.length && tree_contains(search->tree, buffer_string(&path)));
    bool found = true;
    for (const char *at = spelling; found && *at; at++) {
        buffer_add_byte(&path, *at);
        if (!at[1] || (at[1] == '/' && *at != '/'))
            found = exists(search, trace, &path, !at[1]);
    }
    if (starts_outside && tree_contains(search->tree, buffer_string(&path)))
        vector_push(&search->entrances, trace_name(trace, buffer_slice(&path)));
    uint32_t opened = found && *spelling ? trace_name(trace, buffer_slice(&path)) : NONE;
    buffer_release(&path);
    return opened;
}

static uint32_t try_once(HeaderSearch *search, Trace *trace, uint32_t folder, const Lookup *lookup,
                         const char *spelling)
{
    uint64_t key = map_pair(folder, lookup->spelling);
    uint32_t known = map_get(&search->opened_by_try, key);
    if (known == NONE) {
        known = search_try_folder(search, trace, folder, spelling) + 1;
        map_put(&search->opened_by_try, key, known);
    }
    return known - 1;
}

static Found find(HeaderSearch *search, Trace *trace, const Lookup *lookup, const char *spelling)
{
    size_t from = lookup->folder == NONE ? search->quote_only : 0;
    if (path_is_absolute(spelling))
        return (Found){search_try_folder(search, trace, NONE, spelling), NONE};
    if (lookup->after != NONE) {
        from = position(&search->folders, 0, lookup->after) + 1;
    } else if (lookup->folder != NONE) {
        uint32_t opened = try_once(search, trace, lookup->folder, lookup, spelling);
        if (opened != NONE)
            return (Found){opened, NONE};
    }
    for (size_t i = from; i < search->folders.count; i++) {
        uint32_t opened = try_once(search, trace, search->folders.items[i], lookup, spelling);
        if (opened != NONE)
            return (Found){opened, search->folders.items[i]};
    }
    return (Found){NONE, NONE};
}

Found search_find(HeaderSearch *search, Trace *trace, const Lookup *lookup)
{
    uint64_t question = hash_add_number(lookup->after, map_pair(lookup->spelling, lookup->folder));
    uint32_t at =
        map_intern(&search->answer_by_question, question, (uint32_t)search->answers.count);
    if (at == search->answers.count) {
        char *spelling = memory_copy_string(trace_name_text(trace, lookup->spelling));
        Found found = find(search, trace, lookup, spelling);
        vector_push(&search->answers, found);
        free(spelling);
    }
    return search->answers.items[at];
}
