#include "index/cache/inventory.h"

#include "base/hash.h"
#include "facts/fragment.h"
#include "index/link/redact.h"
#include "index/link/secrets.h"

void inventory_release(Inventory *inventory)
{
    vector_each (file, &inventory->files)
        vector_release(&file->contributions);
    vector_each (prelude, &inventory->preludes) {
        buffer_release(&prelude->counted);
        stored_manifest_release(&prelude->stored);
    }
    vector_release(&inventory->files);
    vector_release(&inventory->preludes);
    vector_release(&inventory->unsteady);
    map_release(&inventory->file_by_path);
    map_release(&inventory->prelude_by_id);
    map_release(&inventory->contributed);
    map_release(&inventory->listed);
    map_release(&inventory->held_groups);
    map_release(&inventory->fragments);
    vector_release(&inventory->manifests);
    arena_release(&inventory->arena);
}

FileRole inventory_role(const Inventory *inventory, const char *index_path)
{
    uint32_t at = map_get(&inventory->file_by_path, hash_string(index_path));
    return at == NONE ? FILE_TEXT : inventory->files.items[at].role;
}

/* A file keeps the highest of its roles. FILE_GUESSED is only ever given over FILE_TEXT. */
static uint32_t file_at(Inventory *inventory, const char *path, uint64_t variant, FileRole role)
{
    uint32_t at = map_intern(&inventory->file_by_path, variant ? variant : hash_string(path),
                             (uint32_t)inventory->files.count);
    if (at == inventory->files.count)
        vector_push(
            &inventory->files,
            (InventoryFile){.path = arena_string(&inventory->arena, path), .variant = variant});
    inventory->files.items[at].role = MAX(inventory->files.items[at].role, role);
    return at;
}

void inventory_add_file(Inventory *inventory, const char *index_path, FileRole role)
{
    file_at(inventory, index_path, 0, role);
}

static void note_text(InventoryFile *file, uint64_t text_hash)
{
    file->was_seen_twice |= file->text_hash && file->text_hash != text_hash;
    file->text_hash = text_hash;
}

static void contribute(Inventory *inventory, uint32_t file, Contribution contribution)
{
    if (map_add(&inventory->contributed,
                hash_add_number(contribution.digest + contribution.text_hash, file)))
        vector_push(&inventory->files.items[file].contributions, contribution);
}

/* The pointer lasts until the next call. */
static InventoryPrelude *prelude_of(Inventory *inventory, uint64_t id)
{
    uint32_t at = map_intern(&inventory->prelude_by_id, id, (uint32_t)inventory->preludes.count);
    if (at == inventory->preludes.count)
        vector_push(&inventory->preludes, (InventoryPrelude){.id = id});
    return &inventory->preludes.items[at];
}

static void add_layer(Inventory *inventory, const LayerUse *use)
{
    InventoryPrelude *prelude = prelude_of(inventory, use->prelude);
    Buffer *counted = &prelude->counted;
    while (counted->length < use->counted.length)
        buffer_add_byte(counted, 0);
    for (size_t i = 0; i < use->counted.length; i++)
        counted->data[i] = (char)(counted->data[i] | use->counted.data[i]);
    prelude->units++;
}

void inventory_add_fragment(Inventory *inventory, const char *index_path, FileRole role,
                            uint64_t text_hash, uint64_t fragment)
{
    uint32_t at = file_at(inventory, index_path, 0, role);
    note_text(&inventory->files.items[at], text_hash);
    if (fragment) {
        contribute(inventory, at,
                   (Contribution){fragment, text_hash, fragment, slice_of(""), false});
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

static bool embeds_withheld(Inventory *inventory, const Manifest *manifest)
{
    vector_each (probe, &manifest->probes)
        if (probe->hash && privacy_of_file(inventory->privacy, probe->resolved))
            return true;
    return false;
}

void inventory_add_unit(Inventory *inventory, const Manifest *manifest)
{
    vector_each (input, &manifest->inputs)
        inventory_add_fragment(inventory, input->path, FILE_COMPILED, input->hash, input->fragment);
    inventory->embeds_withheld |= embeds_withheld(inventory, manifest);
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

/* ---- Guessed units ---- */

typedef struct {
    Inventory *inventory;
    Map receivers; /* hashes of the paths of the files that may get its facts */
    bool lacks_figures;
    Hashes *variants;
} Guess;

static bool takes_guesses(Inventory *inventory, const char *path)
{
    FileRole role = inventory_role(inventory, path);
    return (role == FILE_TEXT || role == FILE_GUESSED) &&
           !privacy_of_file(inventory->privacy, path) &&
           (!tree_holds(path) || tree_is_built(inventory->disk->tree, path) ||
            map_has(&inventory->listed, hash_string(path)));
}

static void add_guessed(Guess *guess, const Input *input, uint64_t digest, Slice counted)
{
    Inventory *inventory = guess->inventory;
    digest = hash_add_number(digest, guess->lacks_figures);
    uint64_t variant = 0;
    if (inventory->is_partial) {
        variant = hash_add_string(digest + input->hash, input->path);
        vector_push(guess->variants, variant);
    }
    uint32_t at = file_at(inventory, input->path, variant, FILE_GUESSED);
    InventoryFile *file = &inventory->files.items[at];
    note_text(file, input->hash);
    size_t before = file->contributions.count;
    if (input->fragment)
        contribute(
            inventory, at,
            (Contribution){input->fragment, input->hash, digest, counted, guess->lacks_figures});
    if (file->contributions.count > before)
        vector_last(&file->contributions).counted.data = arena_slice(&inventory->arena, counted);
}

/* Each guessed unit counts a prelude's parts for itself, since a shard's may yet be dropped. */
static void add_guessed_layer(Guess *guess, const LayerUse *use)
{
    Inventory *inventory = guess->inventory;
    StoredManifest *stored = &prelude_of(inventory, use->prelude)->stored;
    if (!stored->bytes.data)
        inventory->lacks_facts |= !stored_manifest_load(stored, inventory->cache, use->prelude);
    vector_each (input, &stored->manifest.inputs) {
        uint64_t digest = map_has(&guess->receivers, hash_string(input->path))
                              ? counted_digest(input, use->counted)
                              : 0;
        if (digest)
            add_guessed(guess, input, digest, use->counted);
    }
}

/* index/link/secrets.h follows withheld text through the facts of every file on its way. A guessed
 * unit may lead it through a branch of a built file that has none, so all its figures go. */
bool inventory_add_guess(Inventory *inventory, const Manifest *manifest, Hashes *variants)
{
    Guess guess = {inventory, {0}, embeds_withheld(inventory, manifest), variants};
    vector_each (input, &manifest->inputs) {
        Withheld withheld = privacy_of_file(inventory->privacy, input->path);
        if (withheld == TEXT_NAMELESS)
            return false;
        guess.lacks_figures |= withheld != TEXT_STORED;
    }
    inventory->guess_read_withheld |= guess.lacks_figures;
    vector_each (input, &manifest->inputs) {
        map_add(&inventory->fragments, input->fragment);
        if (takes_guesses(inventory, input->path)) {
            map_add(&guess.receivers, hash_string(input->path));
            add_guessed(&guess, input, input->fragment, slice_of(""));
        }
    }
    vector_each (layer, &manifest->layers)
        add_guessed_layer(&guess, layer);
    map_release(&guess.receivers);
    return true;
}

/* ---- For the linker ---- */

static void add_prelude(Inventory *inventory, const InventoryPrelude *prelude)
{
    StoredManifest stored;
    inventory->lacks_facts |= !stored_manifest_load(&stored, inventory->cache, prelude->id);
    vector_each (input, &stored.manifest.inputs) {
        uint32_t file = map_get(&inventory->file_by_path, hash_string(input->path));
        Slice counted = buffer_slice(&prelude->counted);
        uint64_t digest = prelude->units ? counted_digest(input, counted) : 0;
        map_add(&inventory->fragments, input->fragment);
        if (digest && file != NONE && inventory->files.items[file].role == FILE_COMPILED)
            contribute(inventory, file,
                       (Contribution){input->fragment, input->hash, digest, counted, false});
    }
    stored_manifest_release(&stored);
}

static bool read_facts(const Inventory *inventory, const Contribution *contribution, Facts *facts)
{
    Buffer plain = {0};
    size_t details = facts->details.count;
    size_t attachments = facts->attachments.count;
    size_t macro_calls = facts->macro_calls.count;
    bool read = cache_get(inventory->cache, SHELF_FRAGMENTS, contribution->fragment, &plain) &&
                fragment_decode(buffer_slice(&plain), contribution->counted, facts);
    if (contribution->lacks_figures) {
        for (; details < facts->details.count; details++)
            secrets_blank_detail(&facts->details.items[details]);
        facts->attachments.count = attachments;
        facts->macro_calls.count = macro_calls;
    }
    buffer_release(&plain);
    return read;
}

/* It runs on several threads, so it changes only the record of its own file. */
static bool read_file(void *context, const LinkFile *wanted, Buffer *text, Facts *facts,
                      Error *error)
{
    Inventory *inventory = context;
    uint64_t key = wanted->variant ? wanted->variant : hash_string(wanted->path);
    InventoryFile *file = &inventory->files.items[map_get(&inventory->file_by_path, key)];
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

void inventory_look_again(Inventory *inventory)
{
    disk_forget_if_old(inventory->disk);
    vector_each (file, &inventory->files)
        if (file->role != FILE_TEXT)
            disk_forget_file(inventory->disk, file->path);
}

void inventory_finish(Inventory *inventory, LinkInput *input)
{
    vector_each (prelude, &inventory->preludes)
        add_prelude(inventory, prelude);
    vector_each (file, &inventory->files) {
        const DiskFile *now = disk_file(inventory->disk, file->path);
        if (role_has_facts(file->role) && (file->was_seen_twice || file->text_hash != now->hash))
            vector_push(&inventory->unsteady, file->path);
        if (!now->hash || (file->role == FILE_TEXT && !now->is_text))
            continue;
        LinkFile linked = {
            file->path,   file->role, now->hash, 0, privacy_of_file(inventory->privacy, file->path),
            file->variant};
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
    input->guess_read_withheld = inventory->guess_read_withheld;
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
