#include "index/cache/disk.h"

#include "base/clock.h"
#include "base/hash.h"
#include "base/output.h"
#include "base/path.h"
#include "index/job/place.h"

/* Some file systems keep times only to two seconds. */
#define SETTLING_NANOSECONDS 2000000000

/* As git does, a file counts as text unless it has a NUL near its start. */
enum { SNIFFED_BYTES = 8000 };

enum { FRESH_SECONDS = 5 };

void disk_release(Disk *disk)
{
    vector_release(&disk->files);
    map_release(&disk->file_by_key);
    map_release(&disk->probes);
    map_release(&disk->public_files);
    buffer_release(&disk->content);
}

static DiskFile *find(Disk *disk, uint64_t key)
{
    uint32_t at = map_intern(&disk->file_by_key, key, (uint32_t)disk->files.count);
    if (at == disk->files.count)
        vector_push(&disk->files, (DiskFile){.key = key});
    return &disk->files.items[at];
}

bool disk_read(const Disk *disk, const char *index_path, Buffer *content, Error *error)
{
    Arena arena = {0};
    const char *path = tree_disk_path(disk->tree, &arena, index_path);
    bool is_read = file_read(path, FILE_SIZE_LIMIT, content, error) &&
                   (string_equal(path_resolve(&arena, path), path) ||
                    error_set(error, "cannot read %s: it has become a link", path));
    buffer_set_length(content, is_read ? content->length : 0);
    arena_release(&arena);
    return is_read;
}

static bool is_unchanged(const DiskFile *file, const FileStamp *stamp)
{
    return file->is_settled && memcmp(stamp, &file->stamp, sizeof *stamp) == 0;
}

static void look(Disk *disk, DiskFile *file, const char *index_path)
{
    Arena arena = {0};
    FileStamp stamp = {0};
    bool exists = file_stamp(tree_disk_path(disk->tree, &arena, index_path), &stamp);
    arena_release(&arena);
    if (exists && is_unchanged(file, &stamp))
        return;
    Error ignored; /* To the index, a file that cannot be read is one that is not there. */
    int64_t now = clock_of_files();
    *file = (DiskFile){.key = file->key, .stamp = stamp};
    if (!exists || !disk_read(disk, index_path, &disk->content, &ignored))
        return;
    file->hash = hash_slice(buffer_slice(&disk->content));
    file->is_text = !memchr(disk->content.data, '\0', MIN(disk->content.length, SNIFFED_BYTES)) &&
                    output_kind(buffer_slice(&disk->content)) == OUTPUT_NONE;
    file->is_settled = stamp.changed < now - SETTLING_NANOSECONDS;
    disk->has_new_stamps |= file->is_settled;
}

const DiskFile *disk_file(Disk *disk, const char *index_path)
{
    DiskFile *file = find(disk, hash_string(index_path));
    if (!file->is_current)
        look(disk, file, index_path);
    file->is_current = file->was_asked = true;
    return file;
}

static bool probe_holds(Disk *disk, const Probe *probe)
{
    uint64_t key = hash_add_string(hash_string(probe->path) + probe->hash, probe->resolved);
    uint32_t holds = map_get(&disk->probes, key);
    if (holds == NONE) {
        Arena arena = {0};
        bool wants_folder = slice_ends_with(slice_of(probe->path), "/");
        const char *path = tree_disk_path(disk->tree, &arena, probe->path);
        bool exists = wants_folder ? file_is_folder(path) : file_is_readable(path);
        holds = exists ? !wants_folder && string_equal(tree_index_path(disk->tree, &arena,
                                                                       path_resolve(&arena, path)),
                                                       probe->resolved)
                       : !*probe->resolved;
        if (holds && probe->hash)
            holds = disk_file(disk, probe->resolved)->hash == probe->hash;
        arena_release(&arena);
        map_put(&disk->probes, key, holds);
    }
    return holds;
}

/* A file that lay outside the tree may lie in this one, and then has another index path. */
static bool input_holds(Disk *disk, const Input *input)
{
    return (tree_holds(input->path) || !tree_contains(disk->tree, input->path)) &&
           disk_file(disk, input->path)->hash == input->hash;
}

bool disk_agrees(Disk *disk, const Manifest *manifest)
{
    if (manifest->place && manifest->place != place_hash(disk->tree))
        return false;
    vector_each (input, &manifest->inputs)
        if (!input_holds(disk, input))
            return false;
    vector_each (probe, &manifest->probes)
        if (!probe_holds(disk, probe))
            return false;
    return true;
}

bool disk_agrees_with_prelude(Disk *disk, const Manifest *manifest)
{
    uint64_t stamps = 0;
    vector_each (input, &manifest->inputs) {
        const FileStamp *stamp = &disk_file(disk, input->path)->stamp;
        stamps = manifest_add_stamp(stamps, stamp->size, stamp->modified);
    }
    return stamps == manifest->stamps && disk_agrees(disk, manifest);
}

void disk_forget(Disk *disk)
{
    vector_each (file, &disk->files)
        file->is_current = false;
    map_release(&disk->probes);
    map_release(&disk->public_files);
    disk->forgotten = clock_wall();
}

void disk_forget_file(Disk *disk, const char *index_path)
{
    find(disk, hash_string(index_path))->is_current = false;
}

void disk_forget_if_old(Disk *disk)
{
    if (clock_wall() - disk->forgotten > (double)FRESH_SECONDS)
        disk_forget(disk);
}

void disk_take_listed_stamps(Disk *disk, const ListedStamps *stamps)
{
    map_reserve(&disk->public_files, stamps->count);
    vector_each (seen, stamps) {
        DiskFile *file = find(disk, seen->key);
        if (!is_unchanged(file, &seen->stamp))
            continue;
        file->is_current = true;
        if (seen->is_public)
            map_add(&disk->public_files, seen->key);
    }
}

static void encode_stamps(const Disk *disk, Buffer *out)
{
    vector_each (file, &disk->files) {
        if (!file->is_settled || !file->was_asked)
            continue;
        wire_put_hash(out, file->key);
        wire_put_hash(out, file->hash);
        wire_put_number(out, file->stamp.size);
        wire_put_number(out, file->stamp.inode);
        wire_put_signed(out, file->stamp.modified);
        wire_put_signed(out, file->stamp.changed);
        wire_put_number(out, file->is_text);
    }
}

static void decode_stamps(Disk *disk, Slice bytes)
{
    enum { USUAL_RECORD_BYTES = 40 };
    map_reserve(&disk->file_by_key, bytes.length / USUAL_RECORD_BYTES);
    for (Reader reader = wire_reader(bytes); reader.at < reader.end;) {
        DiskFile *file = find(disk, wire_hash(&reader));
        file->hash = wire_hash(&reader);
        file->stamp.size = wire_number(&reader);
        file->stamp.inode = wire_number(&reader);
        file->stamp.modified = wire_signed(&reader);
        file->stamp.changed = wire_signed(&reader);
        file->is_text = wire_number(&reader);
        file->is_settled = !reader.damaged;
    }
}

void disk_recall_stamps(Disk *disk, Cache *cache)
{
    Buffer stamps = {0};
    if (cache_get(cache, SHELF_MANIFESTS, DISK_STAMPS_KEY, &stamps))
        decode_stamps(disk, buffer_slice(&stamps));
    buffer_release(&stamps);
}

void disk_save_stamps(const Disk *disk, Cache *cache)
{
    if (!disk->has_new_stamps)
        return;
    Buffer stamps = {0};
    encode_stamps(disk, &stamps);
    cache_put(cache, SHELF_MANIFESTS, DISK_STAMPS_KEY, buffer_slice(&stamps));
    buffer_release(&stamps);
}
