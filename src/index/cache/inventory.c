#include "index/cache/inventory.h"

#include "base/hash.h"
#include "facts/fragment.h"
#include "index/cache/stored_manifest.h"
#include "index/link/redact.h"

void inventory_release(Inventory *inventory)
{
    vector_each (file, &inventory->files)
        vector_release(&file->contributions);
    vector_each (prelude, &inventory->preludes)
        buffer_release(&prelude->counted);
    vector_release(&inventory->files);
    vector_release(&inventory->preludes);
    vector_release(&inventory->unsteady);
    map_release(&inventory->file_by_path);
    map_release(&inventory->prelude_by_id);
    map_release(&inventory->contributed);
    map_release(&inventory->fragments);
    vector_release(&inventory->manifests);
    arena_release(&inventory->arena);
}

static uint32_t file_at(Inventory *inventory, const char *path, FileRole role)
{
    uint32_t at =
        map_intern(&inventory->file_by_path, hash_string(path), (uint32_t)inventory->files.count);
    if (at == inventory->files.count)
        vector_push(&inventory->files,
                    (InventoryFile){.path = arena_string(&inventory->arena, path)});
    inventory->files.items[at].role = MAX(inventory->files.items[at].role, role);
    return at;
}

void inventory_add_file(Inventory *inventory, const char *index_path, FileRole role)
{
    file_at(inventory, index_path, role);
}

static void contribute(Inventory *inventory, uint32_t file, Contribution contribution)
{
    if (map_add(&inventory->contributed,
                hash_add_number(contribution.digest + contribution.text_hash, file)))
        vector_push(&inventory->files.items[file].contributions, contribution);
}

static void add_layer(Inventory *inventory, const LayerUse *use)
{
    uint32_t at =
        map_intern(&inventory->prelude_by_id, use->prelude, (uint32_t)inventory->preludes.count);
    if (at == inventory->preludes.count)
        vector_push(&inventory->preludes, (InventoryPrelude){.id = use->prelude});
    Buffer *counted = &inventory->preludes.items[at].counted;
    while (counted->length < use->counted.length)
        buffer_add_byte(counted, 0);
    for (size_t i = 0; i < use->counted.length; i++)
        counted->data[i] = (char)(counted->data[i] | use->counted.data[i]);
    inventory->preludes.items[at].units++;
}

void inventory_add_fragment(Inventory *inventory, const char *index_path, FileRole role,
                            uint64_t text_hash, uint64_t fragment)
{
    uint32_t at = file_at(inventory, index_path, role);
    InventoryFile *file = &inventory->files.items[at];
    file->was_seen_twice |= file->text_hash && file->text_hash != text_hash;
    file->text_hash = text_hash;
    if (fragment) {
        contribute(inventory, at, (Contribution){fragment, text_hash, fragment, NONE});
        map_add(&inventory->fragments, fragment);
    }
}

uint64_t inventory_store_facts(Inventory *inventory, Facts *facts)
{
    Buffer plain = {0};
    facts_normalize(facts);
    fragment_encode(facts, &plain);
    uint64_t fragment = hash_slice(buffer_slice(&plain));
    if (map_add(&inventory->fragments, fragment))
        cache_put(inventory->cache, SHELF_FRAGMENTS, fragment, buffer_slice(&plain));
    buffer_release(&plain);
    return fragment;
}

void inventory_add_unit(Inventory *inventory, const Manifest *manifest)
{
    vector_each (input, &manifest->inputs)
        inventory_add_fragment(inventory, input->path, FILE_COMPILED, input->hash, input->fragment);
    vector_each (probe, &manifest->probes)
        if (probe->hash)
            inventory->embeds_withheld |=
                privacy_of_file(inventory->privacy,
                                tree_index_path(inventory->disk->tree, &inventory->arena,
                                                probe->resolved)) != TEXT_STORED;
    vector_each (layer, &manifest->layers)
        add_layer(inventory, layer);
}

/* 0 if no part of the fragment counts. */
static uint64_t counted_digest(const Input *input, Slice counted)
{
    uint64_t digest = 0;
    for (Reader reader = wire_reader(input->parts); reader.at < reader.end;) {
        uint32_t part = wire_u32(&reader);
        if (part_counts(counted, part))
            digest = hash_add_number(digest ? digest : input->fragment, part);
    }
    return digest;
}

static void add_prelude(Inventory *inventory, uint32_t index)
{
    const InventoryPrelude *prelude = &inventory->preludes.items[index];
    StoredManifest stored;
    inventory->lacks_facts |= !stored_manifest_load(&stored, inventory->cache, prelude->id);
    vector_each (input, &stored.manifest.inputs) {
        uint32_t file = map_get(&inventory->file_by_path, hash_string(input->path));
        uint64_t digest = counted_digest(input, buffer_slice(&prelude->counted));
        map_add(&inventory->fragments, input->fragment);
        if (digest && file != NONE && inventory->files.items[file].role == FILE_COMPILED)
            contribute(inventory, file,
                       (Contribution){input->fragment, input->hash, digest, index});
    }
    stored_manifest_release(&stored);
}

static bool read_facts(const Inventory *inventory, const Contribution *contribution, Facts *facts)
{
    Buffer plain = {0};
    Slice counted = contribution->prelude == NONE
                        ? slice_of("")
                        : buffer_slice(&inventory->preludes.items[contribution->prelude].counted);
    bool read = cache_get(inventory->cache, SHELF_FRAGMENTS, contribution->fragment, &plain) &&
                fragment_decode(buffer_slice(&plain), counted, facts);
    buffer_release(&plain);
    return read;
}

/* It runs on several threads, so it changes only the record of its own file. */
static bool read_file(void *context, const LinkFile *wanted, Buffer *text, Facts *facts,
                      Error *error)
{
    Inventory *inventory = context;
    InventoryFile *file =
        &inventory->files.items[map_get(&inventory->file_by_path, hash_string(wanted->path))];
    const char *path = file->path;
    bool is_read = disk_read(inventory->disk, path, text, error);
    bool is_as_wanted = is_read && hash_slice(buffer_slice(text)) == wanted->text_hash;
    if (wanted->withheld && (wanted->role == FILE_TEXT || !is_as_wanted))
        buffer_set_length(text, 0);
    else if (wanted->withheld)
        redact_literals(text);
    if (!is_as_wanted) {
        /* Text without facts does no harm, and a log may never stand still. */
        file->changed_late = !is_read || file->role != FILE_TEXT;
        return !file->changed_late || inventory->is_final ||
               error_set(error, "%s keeps changing while it is being indexed", path);
    }
    size_t merged = 0;
    vector_each (contribution, &file->contributions) {
        facts_compact(facts, &merged);
        if (contribution->text_hash == wanted->text_hash &&
            !read_facts(inventory, contribution, facts)) {
            file->lacks_facts = true;
            return error_set(error, "the cache has lost the facts of %s", path);
        }
    }
    if (!inventory->is_partial)
        facts_settle(facts);
    return true;
}

void inventory_finish(Inventory *inventory, LinkInput *input)
{
    for (uint32_t i = 0; i < inventory->preludes.count; i++)
        add_prelude(inventory, i);
    vector_each (file, &inventory->files) {
        const DiskFile *now = disk_file(inventory->disk, file->path);
        if (file->role == FILE_COMPILED && (file->was_seen_twice || file->text_hash != now->hash))
            vector_push(&inventory->unsteady, file->path);
        if (!now->hash || (file->role == FILE_TEXT && !now->is_text))
            continue;
        LinkFile linked = {file->path, file->role, now->hash, 0,
                           privacy_of_file(inventory->privacy, file->path)};
        if (linked.withheld && file->role == FILE_TEXT &&
            !privacy_shows_path(inventory->privacy, file->path))
            continue;
        vector_each (contribution, &file->contributions)
            if (contribution->text_hash == now->hash)
                linked.facts_digest += contribution->digest;
        vector_push(&input->files, linked);
    }
    link_input_sort(input);
    input->read = read_file;
    input->context = inventory;
    input->embeds_withheld = inventory->embeds_withheld;
    input->cache = inventory->cache;
    input->cache_keys = &inventory->manifests;
}

void inventory_note_reads(Inventory *inventory)
{
    vector_each (file, &inventory->files) {
        if (file->changed_late)
            vector_push(&inventory->unsteady, file->path);
        inventory->lacks_facts |= file->lacks_facts;
    }
}
