/* In the cache a result is a list of entries, each a kind, a text and two numbers. Its facts are
 * fragments of their own. A fresh result and a cached one reach the index from the same bytes. */
#include "index/front/host/result.h"

#include "base/clock.h"
#include "base/hash.h"
#include "index/front/host/host.h"

typedef enum {
    ENTRY_FILE,          /* a path, and the hash of its content or 0 */
    ENTRY_FRAGMENT,      /* the same, and a fragment about it */
    ENTRY_EXCLUDED,      /* a hash of the excluded files' paths */
    ENTRY_WARNING,       /* a message */
    ENTRY_MORE_WARNINGS, /* how many were not kept */
    ENTRY_KIND_COUNT
} ResultEntryKind;

typedef struct {
    ResultEntryKind kind;
    const char *text;
    uint64_t number, fragment;
} ResultEntry;

struct FrontResult {
    FrontRun *run;
    uint64_t key;
    double deadline;
    Buffer entries;
    Map entered;
    uint64_t warnings;
    bool is_late;
};

static void put_entry(FrontResult *result, ResultEntry entry)
{
    uint64_t key =
        hash_add_number(hash_string(entry.text) + entry.kind, entry.number + entry.fragment);
    if (!map_add(&result->entered, key))
        return;
    wire_put_number(&result->entries, entry.kind);
    wire_put_string(&result->entries, entry.text);
    wire_put_hash(&result->entries, entry.number);
    wire_put_hash(&result->entries, entry.fragment);
}

static bool next_entry(Reader *reader, ResultEntry *entry)
{
    if (reader->at >= reader->end)
        return false;
    entry->kind = (ResultEntryKind)wire_index(reader, ENTRY_KIND_COUNT);
    entry->text = wire_string(reader);
    entry->number = wire_hash(reader);
    entry->fragment = wire_hash(reader);
    return !reader->damaged;
}

/* ---- What a result depends on ---- */

static uint64_t bundle_key(const FrontRun *run, uint64_t key)
{
    enum { BUNDLES = 256 };
    return hash_add_number(hash_add_string(run->host->build, run->front_end->name),
                           run->front_end->has_many_results ? key % BUNDLES : key);
}

static uint64_t content_hash(FrontRun *run, const char *path)
{
    return disk_file(run->host->inventory->disk, path)->hash;
}

/* This takes a second listing of the tree, so it waits until a result asks. */
static void find_excluded(FrontRun *run)
{
    const Strings *globs = run->host->listing.excludes;
    if (run->knows_excluded || !globs->count)
        return;
    run->knows_excluded = true;
    FilesRequest request = run->host->listing;
    request.excludes = &(Strings){0};
    request.notes = NULL;
    Error ignored; /* Then no file is known to be excluded. */
    files_list(&request, &run->arena, &run->excluded, &ignored);
    vector_keep_if(path, &run->excluded,
                   run->front_end->takes(*path) && files_excluded(globs, *path));
}

static uint64_t excluded_hash(FrontRun *run)
{
    find_excluded(run);
    return hash_add_strings(0, run->excluded.items, run->excluded.count);
}

static bool still_holds(FrontRun *run, Slice entries)
{
    Reader reader = wire_reader(entries);
    for (ResultEntry entry; next_entry(&reader, &entry);) {
        bool is_of_file = entry.kind == ENTRY_FILE || entry.kind == ENTRY_FRAGMENT;
        if ((is_of_file && content_hash(run, entry.text) != entry.number) ||
            (entry.kind == ENTRY_EXCLUDED && excluded_hash(run) != entry.number))
            return false;
    }
    return wire_done(&reader);
}

/* ---- From the cache to the index ---- */

static void add_to_index(FrontRun *run, Slice entries)
{
    Inventory *inventory = run->host->inventory;
    Reader reader = wire_reader(entries);
    for (ResultEntry entry; next_entry(&reader, &entry);) {
        if (entry.kind == ENTRY_FRAGMENT)
            inventory_add_fragment(inventory, entry.text, run->front_end->role, entry.number,
                                   entry.fragment);
        else if (entry.kind == ENTRY_MORE_WARNINGS)
            run->file_warnings += entry.number;
        else if (entry.kind == ENTRY_WARNING)
            front_warn_of_file(run, entry.text);
    }
}

bool result_recall(FrontRun *run, uint64_t key)
{
    BundledBlob *entries = bundles_find(&run->host->results, bundle_key(run, key), key);
    if (!entries || !still_holds(run, entries->bytes))
        return false;
    entries->is_used = true;
    add_to_index(run, entries->bytes);
    return true;
}

/* ---- Making one ---- */

FrontResult *result_begin(FrontRun *run, uint64_t key)
{
    FrontResult *result = memory_allocate(1, sizeof *result);
    *result = (FrontResult){.run = run, .key = key, .deadline = clock_wall() + run->seconds};
    return result;
}

void result_commit(FrontResult *result)
{
    FrontRun *run = result->run;
    if (result->warnings > MOST_FILE_WARNINGS)
        put_entry(result,
                  (ResultEntry){ENTRY_MORE_WARNINGS, "", result->warnings - MOST_FILE_WARNINGS, 0});
    Slice entries = buffer_slice(&result->entries);
    if (!result->is_late)
        bundles_put(&run->host->results, bundle_key(run, result->key), result->key, entries);
    run->was_late |= result->is_late;
    add_to_index(run, entries);
    result_abandon(result);
}

void result_abandon(FrontResult *result)
{
    buffer_release(&result->entries);
    map_release(&result->entered);
    free(result);
}

bool result_has_file(FrontResult *result, const char *path)
{
    uint64_t hash = content_hash(result->run, path);
    put_entry(result, (ResultEntry){ENTRY_FILE, path, hash, 0});
    return hash != 0;
}

bool result_read(FrontResult *result, const char *path, Buffer *text)
{
    Error ignored; /* To the index, a file that cannot be read is one that is not there. */
    bool is_read = result_has_file(result, path) &&
                   disk_read(result->run->host->inventory->disk, path, text, &ignored);
    /* If the file has changed just now, the two entries differ, and the result never holds. */
    put_entry(result,
              (ResultEntry){ENTRY_FILE, path, is_read ? hash_slice(buffer_slice(text)) : 0, 0});
    return is_read;
}

const Strings *result_excluded_files(FrontResult *result)
{
    put_entry(result, (ResultEntry){ENTRY_EXCLUDED, "", excluded_hash(result->run), 0});
    return &result->run->excluded;
}

void result_add_facts(FrontResult *result, const char *path, Slice text, Facts *facts)
{
    uint64_t fragment = inventory_store_facts(result->run->host->inventory, facts);
    put_entry(result, (ResultEntry){ENTRY_FRAGMENT, path, hash_slice(text), fragment});
}

void result_warn(FrontResult *result, const char *message)
{
    if (++result->warnings <= MOST_FILE_WARNINGS)
        put_entry(result, (ResultEntry){.kind = ENTRY_WARNING, .text = message});
}

double result_deadline(const FrontResult *result)
{
    return result->deadline;
}

void result_mark_late(FrontResult *result)
{
    result->is_late = true;
}
