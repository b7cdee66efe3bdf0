/* Makes a *task* of each unit, and follows it to its end.
 *
 * Units with the same language, basic flags and toolchain share a *dialect*, which a worker is
 * asked about once, to learn its built-in macros and system folders. A task's key is a hash of its
 * dialect, its file and its other flags, wherever the tree lies. If the disk agrees with one of the
 * states that the cache has under that key, the task is done without a parse. The others are left
 * to schedule.c. */
#include "index/driver/run.h"

#include "base/hash.h"
#include "base/path.h"
#include "index/cache/states.h"
#include "index/cache/stored_manifest.h"
#include "index/compdb/compiler.h"
#include "index/job/place.h"

static Slice macro_name(const char *flag)
{
    return (Slice){flag + strlen("-D"), strcspn(flag + strlen("-D"), "=(")};
}

/* Only the last word about a name has any effect, and then their order has none. */
static void settle_macros(Task *task)
{
    Map seen = {0};
    for (size_t i = task->unit->macros.count; i-- > 0;)
        if (map_add(&seen, hash_slice(macro_name(task->unit->macros.items[i]))))
            vector_push(&task->macros, task->unit->macros.items[i]);
    vector_sort(&task->macros, compare_strings);
    map_release(&seen);
}

static void note_dropped_flags(Run *run, const RunDialect *dialect, Map *noted)
{
    const Strings *kept = &dialect->probed.reply.dialect.flags;
    Words wanted = dialect->example->dialect;
    for (size_t i = 0; i < wanted.count; i++)
        if (!strings_have(kept, wanted.items[i]) && map_add(noted, hash_string(wanted.items[i])))
            vector_push(&run->notes,
                        arena_format(&run->arena, "libclang refuses %s, so it was left out.",
                                     wanted.items[i]));
}

static uint64_t dialect_key(Run *run, const Reply *reply)
{
    const Tree *tree = &run->compdb.tree;
    const Dialect *dialect = &reply->dialect;
    uint64_t key = hash_add_number(reply->identity + dialect->language,
                                   place_can_be_hidden(tree) ? 0 : place_hash(tree));
    key = hash_add_string(key, dialect->built_ins);
    const Strings *lists[] = {&dialect->flags, &dialect->macros, &dialect->fallback};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        key = place_hash_flags(tree, key, lists[i]->items, lists[i]->count);
    vector_each (folder, &dialect->system_folders)
        key = place_hash_flags(tree, key,
                               (const char *[]){*folder, path_resolve(&run->arena, *folder)}, 2);
    return key;
}

static void accept_dialect(Run *run, RunDialect *dialect, Map *noted)
{
    const Reply *reply = &dialect->probed.reply;
    if (reply->status != REPLY_DONE)
        return;
    dialect->key = dialect_key(run, reply);
    run->compiler = reply->compiler;
    if (!dialect->example->is_guessed)
        note_dropped_flags(run, dialect, noted);
}

static bool probe_dialects(Run *run, Error *error)
{
    for (size_t next = run->dialects_probed;
         next < run->dialects.count || pool_is_busy(run->pool);) {
        Completion completion;
        if (next < run->dialects.count && pool_has_room(run->pool)) {
            const Unit *unit = run->dialects.items[next].example;
            Job job = {
                .kind = JOB_DIALECT, .tree = run->compdb.tree, .dialect.language = unit->language};
            job.dialect.flags = borrow_words(unit->dialect);
            job.toolchain = run->dialects.items[next].toolchain;
            if (!pool_submit(run->pool, &job, 0, next++, error))
                return false;
        } else if (pool_wait(run->pool, 1, &completion)) {
            run->dialects.items[completion.ticket].probed = completion;
        }
    }
    Map noted = {0};
    for (; run->dialects_probed < run->dialects.count; run->dialects_probed++)
        accept_dialect(run, &run->dialects.items[run->dialects_probed], &noted);
    map_release(&noted);
    return run->compiler || error_set(error, "%s", run_dialect_reply(run, 0)->reason);
}

/* A unit that may be parsed on a prelude is kept apart from one that may not, so that comparing the
 * two ways compares two parses. */
static uint64_t task_key(const Run *run, const Task *task)
{
    const Unit *unit = task->unit;
    const Tree *tree = &run->compdb.tree;
    uint64_t key =
        hash_add_string(run->dialects.items[task->dialect].key + run->options->share, task->path);
    key = hash_add_strings(key, task->macros.items, task->macros.count);
    key = place_hash_flags(tree, key, unit->includes.items, unit->includes.count);
    return place_hash_flags(tree, key, unit->forced.items, unit->forced.count);
}

/* Two commands for one file may differ only in ways that their compilers make nothing of. Units are
 * sorted, so such commands stand side by side. */
static bool repeats_a_task(const Run *run, const Task *task)
{
    const Unit *unit = task->unit;
    for (size_t i = run->tasks.count; i-- > 0;) {
        const Unit *other = run->tasks.items[i].unit;
        if (other->file != unit->file || other->macros.items != unit->macros.items ||
            other->includes.items != unit->includes.items ||
            other->forced.items != unit->forced.items)
            break;
        if (run->tasks.items[i].dialect == task->dialect)
            return true;
    }
    return false;
}

void tasks_add(Run *run, const Unit *unit)
{
    Task task = {.unit = unit,
                 .path = tree_index_path(&run->compdb.tree, &run->arena, unit->file),
                 .serial = (uint32_t)run->tasks.count};
    KnownToolchain known = toolchains_find(&run->toolchains, unit);
    task.dialect = map_intern(
        &run->dialect_by_flags,
        hash_add_strings(known.hash + unit->language, unit->dialect.items, unit->dialect.count),
        (uint32_t)run->dialects.count);
    if (repeats_a_task(run, &task))
        return;
    if (task.dialect == run->dialects.count)
        vector_push(&run->dialects, (RunDialect){.example = unit, .toolchain = known.toolchain});
    settle_macros(&task);
    vector_push(&run->tasks, task);
}

bool tasks_prepare(Run *run, Error *error)
{
    if (!probe_dialects(run, error))
        return false;
    vector_each (task, &run->tasks)
        task->key = task_key(run, task);
    return true;
}

bool tasks_create(Run *run, Error *error)
{
    Strings trusted = settings_values(&run->settings, SETTING_TRUST_COMPILER, &run->arena);
    run->toolchains = toolchains_start(&run->arena, &run->compdb.tree, &trusted,
                                       run->options->timeout_seconds, &run->notes);
    vector_each (unit, &run->compdb.units)
        if (unit->language != LANGUAGE_OTHER)
            tasks_add(run, unit);
    return run->tasks.count ? tasks_prepare(run, error)
                            : error_set(error, "there is no C or C++ unit to index");
}

void task_fail(Run *run, Task *task, const char *reason)
{
    task->state = TASK_DONE;
    task->outcome = UNIT_FAILED;
    task->reason = arena_string(&run->arena, reason);
    if (!task->unit->is_guessed)
        inventory_add_file(&run->inventory, task->path, FILE_UNPARSED);
}

/* An error's message may quote any text that the compiler read. It starts with PATH:LINE:COLUMN. */
static const char *without_withheld_text(Run *run, const Manifest *manifest, const char *error)
{
    int place_length = 0;
    const char *withheld = NULL;
    vector_each (input, &manifest->inputs) {
        size_t length = strlen(input->path);
        if (string_starts_with(error, input->path) && error[length] == ':')
            place_length = (int)(length + strspn(error + length, ":0123456789") + strlen(" "));
        if (!withheld && privacy_of_file(&run->privacy, input->path))
            withheld = input->path;
    }
    vector_each (probe, &manifest->probes)
        if (!withheld && probe->hash && *manifest->posed_error &&
            privacy_of_file(&run->privacy, probe->resolved))
            withheld = probe->resolved;
    return withheld ? arena_format(&run->arena,
                                   "%.*sthe compiler's message is withheld, as it may quote %s",
                                   place_length, error, withheld)
                    : arena_string(&run->arena, error);
}

static void accept_state(Run *run, Task *task, uint64_t state, const Manifest *manifest)
{
    task->state = TASK_DONE;
    task->outcome = *manifest->first_error ? UNIT_WITH_ERRORS : UNIT_CLEAN;
    const char *error = *manifest->first_error ? manifest->first_error : manifest->posed_error;
    task->reason = *error ? without_withheld_text(run, manifest, error) : "";
    if (!task->unit->is_guessed)
        inventory_add_unit(&run->inventory, manifest);
    else if (!inventory_add_guess(&run->inventory, manifest, &task->variants))
        task_fail(run, task, "it reads a private file that is no source code");
    vector_push(&run->inventory.manifests, task->key);
    vector_push(&run->inventory.manifests, state);
}

void task_accept(Run *run, Task *task, const Manifest *manifest)
{
    accept_state(run, task, states_add(run->cache, task->key, manifest), manifest);
}

void task_accept_in_group(Run *run, Task *task, uint64_t state)
{
    task->layer = task->fallback = NONE;
    accept_state(run, task, state, &(Manifest){.first_error = "", .posed_error = ""});
}

static bool recall_state(Run *run, Task *task, uint64_t state)
{
    StoredManifest stored;
    const Manifest *manifest = &stored.manifest;
    bool holds = stored_manifest_load(&stored, run->cache, state) &&
                 disk_agrees(&run->disk, manifest) &&
                 (!manifest->modules || manifest->modules == hash_slice(modules_list(run)));
    if (holds)
        accept_state(run, task, state, manifest);
    stored_manifest_release(&stored);
    return holds;
}

/* After a small edit, the prelude of the unit's latest state still serves, and spares a plan. */
static void recall_prelude(Run *run, Task *task, const States *states)
{
    StoredManifest stored = {0};
    const Manifest *old = &stored.manifest;
    bool is_known = states->count && stored_manifest_load(&stored, run->cache, states->items[0]);
    task->layer = task->fallback = is_known ? layers_recall(run, task, old) : NONE;
    bool is_whole = task->fallback != NONE &&
                    run->layers.items[task->fallback].id == vector_last(&old->layers).prelude;
    task->state = is_whole ? TASK_WAITING : TASK_UNPLANNED;
    stored_manifest_release(&stored);
}

void task_recall(Run *run, Task *task)
{
    const Reply *dialect = run_dialect_reply(run, task->dialect);
    task->layer = task->fallback = NONE;
    task->rejections = 0;
    task->shunned = (Words){0};
    task->has_modules = false;
    if (dialect->status != REPLY_DONE) {
        task_fail(run, task, dialect->reason);
        return;
    }
    const DiskFile *source = disk_file(&run->disk, task->path);
    task->tokens = task->plain_tokens = source->stamp.size / BYTES_PER_TOKEN;
    if (!source->hash) {
        Error why = {"it could not be read"};
        disk_read(&run->disk, task->path, &run->disk.content, &why);
        task_fail(run, task, why.message);
        return;
    }
    States states = states_load(run->cache, task->key);
    for (size_t i = 0; i < states.count; i++) {
        if (!recall_state(run, task, states.items[i]))
            continue;
        if (i)
            states_use(run->cache, task->key, states.items[i]);
        return;
    }
    if (failure_recall(run, task))
        return;
    if (modules_are_named(run, task))
        modules_take_task(task);
    else
        recall_prelude(run, task, &states);
}

/* No compiler reads it, so an entry alone must not bring in any file that it names. */
static void add_foreign_source(Run *run, const Unit *unit)
{
    const char *path = tree_index_path(&run->compdb.tree, &run->arena, unit->file);
    if (tree_holds(path) && file_kind(path) != FILE_KIND_OTHER)
        inventory_add_file(&run->inventory, path, FILE_UNPARSED);
}

void tasks_recall(Run *run)
{
    task_groups_recall(run);
    vector_each (unit, &run->compdb.units)
        if (unit->language == LANGUAGE_OTHER)
            add_foreign_source(run, unit);
}
