#include "index/front/host/host.h"

#include "base/hash.h"
#include "base/path.h"
#include "base/process.h"

#include <inttypes.h>
#include <unistd.h>

void front_add_facts(FrontRun *run, const char *path, uint64_t text_hash, Facts *facts)
{
    Inventory *inventory = run->host->inventory;
    inventory_add_fragment(inventory, path, run->front_end->role, text_hash,
                           inventory_store_facts(inventory, facts));
}

void front_add_text(FrontRun *run, const char *path)
{
    inventory_add_file(run->host->inventory, path, FILE_TEXT);
}

uint64_t front_text_size(FrontRun *run, const char *path)
{
    const DiskFile *file = disk_file(run->host->inventory->disk, path);
    return file->hash && file->is_text ? file->stamp.size : 0;
}

bool front_is_withheld(FrontRun *run, const char *path)
{
    return privacy_of_file(run->host->inventory->privacy, path) != TEXT_STORED;
}

void front_advance(FrontRun *run)
{
    progress_advance(run->host->progress);
}

void front_warn(FrontRun *run, const char *message)
{
    vector_push(run->host->warnings, arena_string(run->host->arena, message));
}

void front_warn_of_file(FrontRun *run, const char *message)
{
    if (++run->file_warnings <= MOST_FILE_WARNINGS)
        front_warn(run, message);
}

void front_note(FrontRun *run, const char *message)
{
    vector_push(run->host->notes, arena_string(run->host->arena, message));
}

void front_profile(FrontRun *run, const char *message)
{
    vector_push(run->host->profile_notes, arena_string(run->host->arena, message));
}

bool host_find_program(Arena *arena, const char *name, FrontProgram *program, Error *error)
{
    *program = (FrontProgram){.name = name};
    const char *path = process_find(arena, name);
    if (!path || !file_is_regular(path) || access(path, X_OK) != 0)
        return error_set(error, "there is no program %s", name);
    /* A link keeps its name, by which a program may tell what it is to be. */
    path = path_join(arena, path_resolve(arena, path_folder(arena, path)), path_name(path));
    if (!file_hash(path, &program->hash, error))
        return false;
    program->path = path;
    return true;
}

void host_start(FrontHost *host)
{
    FileStamp self = {0};
    file_stamp("/proc/self/exe", &self);
    host->build = hash_add_number(hash_add_number(hash_string(REFSCOPE_VERSION), self.size),
                                  (uint64_t)self.modified);
    vector_each (file, &host->inventory->files)
        if (file->role == FILE_COMPILED)
            vector_push(&host->compiled, (CompiledFile){file->path, file->text_hash});
}

void host_run(FrontHost *host, const FrontEnd *front_end, const char *program)
{
    FrontRun run = {.tree = host->inventory->disk->tree,
                    .compiled = &host->compiled,
                    .seconds = host->seconds,
                    .jobs = host->jobs,
                    .host = host,
                    .front_end = front_end};
    vector_each (path, host->text_files)
        if (front_end->takes(*path) && deal_by_hash(host->shard, front_end->group_of(*path)))
            vector_push(&run.files, *path);
    Error error;
    if (program && !host_find_program(&run.arena, program, &run.program, &error))
        front_warn(&run, arena_format(&run.arena, "%s's %s are left out: %s", front_end->name,
                                      front_end->program->gives, error.message));
    host->results.cache = host->inventory->cache;
    progress_begin(host->progress, arena_format(&run.arena, "Reading %s files", front_end->name),
                   run.files.count, "files");
    front_end->run(&run);
    bundles_finish(&host->results, &host->inventory->manifests);
    if (run.file_warnings > MOST_FILE_WARNINGS)
        front_warn(&run, arena_format(&run.arena, "... and %" PRIu64 " more in %s files",
                                      run.file_warnings - MOST_FILE_WARNINGS, front_end->name));
    if (run.was_late)
        front_note(&run, arena_format(&run.arena,
                                      "Some %s files have no links, since reading them all takes "
                                      "longer than --timeout allows.",
                                      front_end->name));
    vector_release(&run.files);
    vector_release(&run.excluded);
    arena_release(&run.arena);
}

void host_release(FrontHost *host)
{
    vector_release(&host->compiled);
}
