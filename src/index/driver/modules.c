/* Finds the files that declare C++20 modules. Their text says so, whatever the build's flags call
 * them and whether or not anything has been built. The search waits until some unit proves to have
 * to do with modules, so other projects never make it. */
#include "index/driver/run.h"

#include "base/hash.h"
#include "index/compdb/compiler.h"
#include "index/job/module_sources.h"
#include "text/module_lines.h"

/* The text is left in the disk's buffer. */
static ModuleLines read_lines(Run *run, const char *path)
{
    ModuleLines lines = {0};
    Error ignored; /* A unit that cannot be read is reported as such. */
    if (disk_read(&run->disk, path, &run->disk.content, &ignored))
        module_lines_find(buffer_slice(&run->disk.content), &lines);
    return lines;
}

bool modules_are_named(Run *run, const Task *task)
{
    if (task->unit->language != LANGUAGE_CXX)
        return false;
    ModuleLines lines = read_lines(run, task->path);
    bool are_named = lines.count > 0;
    vector_release(&lines);
    return are_named;
}

void modules_take_task(Task *task)
{
    task->has_modules = true;
    task->layer = task->fallback = NONE;
    task->state = TASK_WAITING;
}

/* Nothing can import an implementation unit, `module a;`. */
static void add_source(Run *run, const char *path, ModuleSource source)
{
    Arena arena = {0};
    ModuleLines lines = read_lines(run, path);
    source.file = tree_disk_path(&run->compdb.tree, &arena, path);
    vector_each (line, &lines) {
        source.name = module_line_name(&arena, buffer_slice(&run->disk.content), line);
        if (line->kind == MODULE_LINE_DECLARATION &&
            (line->is_exported || strchr(source.name, ':')))
            module_source_encode(&source, &run->modules);
    }
    vector_release(&lines);
    arena_release(&arena);
}

/* Its importers keep their own dialect, so its -isystem folders go with the others. */
static void add_unit(Run *run, const Unit *unit, const char *path)
{
    ModuleSource source = {.has_command = true,
                           .macros = borrow_words(unit->macros),
                           .forced = borrow_words(unit->forced)};
    for (size_t i = 0; i < unit->includes.count; i++)
        vector_push(&source.includes, unit->includes.items[i]);
    for (size_t i = 0; i < unit->dialect.count; i++)
        if (string_starts_with(unit->dialect.items[i], "-isystem/"))
            vector_push(&source.includes,
                        arena_format(&run->arena, "-I%s", strchr(unit->dialect.items[i], '/')));
    add_source(run, path, source);
    vector_release(&source.includes);
}

static void add_files(Run *run, const Strings *paths, Map *seen)
{
    vector_each (path, paths)
        if (file_kind(*path) == FILE_KIND_CXX && map_add(seen, hash_string(*path)))
            add_source(run, *path, (ModuleSource){0});
}

Slice modules_list(Run *run)
{
    if (run->has_listed_modules)
        return buffer_slice(&run->modules);
    run->has_listed_modules = true;
    buffer_set_length(&run->modules, 0);
    Map seen = {0};
    vector_each (unit, &run->compdb.units) {
        const char *path = tree_index_path(&run->compdb.tree, &run->arena, unit->file);
        map_add(&seen, hash_string(path));
        if (unit->language == LANGUAGE_CXX)
            add_unit(run, unit, path);
    }
    add_files(run, &run->compdb.excluded_units, &seen);
    add_files(run, &run->text_files, &seen);
    map_release(&seen);
    return buffer_slice(&run->modules);
}
