#include "index/shards/merge.h"

#include "base/hash.h"
#include "facts/fragment.h"

static bool mismatch(const Merge *merge, const Shard *shard, const char *how, Error *error)
{
    return error_set(error, "the shards %s and %s do not match: %s", merge->first.path, shard->path,
                     how);
}

static bool add_header(Merge *merge, const Shard *shard, const Strings *paths, uint32_t index,
                       Error *error)
{
    const ShardHeader *first = &merge->first.header;
    const ShardHeader *header = &shard->header;
    if (header->count != first->count)
        return mismatch(merge, shard, "they are parts of different numbers of shards", error);
    if (!string_equal(header->compiler, first->compiler))
        return mismatch(merge, shard, "they were made with different versions of libclang", error);
    if (header->work != first->work)
        return mismatch(merge, shard,
                        "they were made from other compile commands or options, or with other "
                        "compilers installed",
                        error);
    uint32_t earlier = map_intern(&merge->shard_by_number, header->number, index);
    if (earlier != index)
        return error_set(error, "shard %u/%u is repeated: it is both %s and %s", header->number,
                         header->count, paths->items[earlier], shard->path);
    vector_each (unit, &header->own)
        if ((earlier = map_intern(&merge->units, *unit, index)) != index)
            return error_set(error,
                             "the shards %s and %s do not match: both have one unit, so the tree "
                             "or the options differed between them",
                             paths->items[earlier], shard->path);
    return true;
}

static bool add_file(Merge *merge, const char *shard, const ShardFile *added, Error *error)
{
    uint64_t key = hash_string(added->file.path);
    uint32_t at = map_intern(&merge->file_by_path, key, (uint32_t)merge->files.count);
    if (at == merge->files.count) {
        MergedFile fresh = {added->file, {shard, added->text}, {0}};
        fresh.file.path = arena_string(&merge->arena, added->file.path);
        vector_push(&merge->files, fresh);
    }
    MergedFile *merged = &merge->files.items[at];
    if (merged->file.text_hash != added->file.text_hash ||
        merged->file.withheld != added->file.withheld)
        return error_set(error, "the shards %s and %s do not match: they saw different texts of %s",
                         merged->text.shard, shard, added->file.path);
    /* Of a withheld file, a shard that did not compile it has no text. */
    if (added->file.role > merged->file.role)
        merged->text = (StoredBlob){shard, added->text};
    merged->file.role = MAX(merged->file.role, added->file.role);
    if (map_add(&merge->fragments, hash_add_number(key, added->facts.hash))) {
        vector_push(&merged->facts, (StoredBlob){shard, added->facts});
        merged->file.facts_digest += added->facts.hash;
    }
    return true;
}

static LinkUnit copy_unit(Merge *merge, LinkUnit unit)
{
    unit.path = arena_string(&merge->arena, unit.path);
    unit.reason = arena_string(&merge->arena, unit.reason);
    return unit;
}

/* ---- Guessed units. Only with all shards is it known which files are unread. The choices here are
 * those that index/driver/guessed_units.c makes in a single run. ---- */

static void set_variant_aside(Merge *merge, const char *shard, ShardFile file)
{
    uint32_t count = (uint32_t)merge->variants.count;
    if (map_intern(&merge->variant_by_key, file.file.variant, count) != count)
        return;
    file.file.path = arena_string(&merge->arena, file.file.path);
    file.file.variant = 0;
    vector_push(&merge->variants, (Variant){shard, file});
}

static void set_guesses_aside(Merge *merge, Shard *shard)
{
    vector_each (guess, &shard->guesses)
        vector_push(&merge->input.guesses,
                    (LinkGuess){copy_unit(merge, guess->unit), guess->is_header, guess->variants});
    shard->guesses.count = 0;
    merge->input.declines_to_guess |= shard->declines_to_guess;
}

static FileRole role_of(const Merge *merge, const char *path)
{
    uint32_t at = map_get(&merge->file_by_path, hash_string(path));
    return at == NONE ? FILE_TEXT : merge->files.items[at].file.role;
}

static bool add_variant(Merge *merge, uint64_t key, Error *error)
{
    uint32_t at = map_get(&merge->variant_by_key, key);
    if (at == NONE) /* Its file was deleted during the run. */
        return true;
    const Variant *variant = &merge->variants.items[at];
    FileRole role = role_of(merge, variant->file.file.path);
    return (role != FILE_TEXT && role != FILE_GUESSED) ||
           add_file(merge, variant->shard, &variant->file, error);
}

static bool add_guesses_of_turn(Merge *merge, bool is_for_headers, Error *error)
{
    Hashes variants = {0};
    vector_each (guess, &merge->input.guesses) {
        if (guess->is_header != is_for_headers || role_of(merge, guess->unit.path) != FILE_TEXT)
            continue;
        vector_push(&merge->input.units, guess->unit);
        vector_each (variant, &guess->variants)
            vector_push(&variants, *variant);
    }
    vector_sort_unique(&variants, compare_u64);
    bool added = true;
    vector_each (variant, &variants)
        added = added && add_variant(merge, *variant, error);
    vector_release(&variants);
    return added;
}

static bool add_guesses(Merge *merge, Error *error)
{
    LinkInput *input = &merge->input;
    size_t unread = 0;
    vector_each (guess, &input->guesses)
        unread += role_of(merge, guess->unit.path) == FILE_TEXT;
    input->declines_to_guess |= unread > merge->first.guess_limit;
    return input->declines_to_guess ||
           (add_guesses_of_turn(merge, false, error) && add_guesses_of_turn(merge, true, error));
}

/* ---- The whole ---- */

static bool add_shard(Merge *merge, const Strings *paths, uint32_t index, Error *error)
{
    Shard later = {0};
    Shard *shard = index ? &later : &merge->first;
    bool added = shard_open(shard, paths->items[index], error) &&
                 add_header(merge, shard, paths, index, error);
    vector_each (file, &shard->files)
        if (file->file.variant)
            set_variant_aside(merge, shard->path, *file);
        else
            added = added && add_file(merge, shard->path, file, error);
    set_guesses_aside(merge, shard);
    vector_each (unit, &shard->units)
        vector_push(&merge->input.units, copy_unit(merge, *unit));
    if (index)
        checkout_join(&merge->first.checkout, &later.checkout);
    merge->input.embeds_withheld |= shard->embeds_withheld;
    merge->input.guess_read_withheld |= shard->guess_read_withheld;
    merge->input.parsed += shard->parsed;
    merge->input.shared += shard->shared;
    shard_release(&later);
    return added;
}

static bool is_complete(const Merge *merge, Error *error)
{
    const ShardHeader *header = &merge->first.header;
    size_t missing = header->count - merge->shard_by_number.count;
    uint32_t number = 0;
    while (map_has(&merge->shard_by_number, number))
        number++;
    if (missing == 1)
        return error_set(error, "shard %u/%u is missing", number, header->count);
    if (missing)
        return error_set(error, "shard %u/%u is missing, and so %s %zu more", number, header->count,
                         missing == 2 ? "is" : "are", missing - 1);
    return merge->units.count == header->units ||
           error_set(error,
                     "%s and the other shards do not match: some units are in none of them, so the "
                     "tree or the options differed between them",
                     merge->first.path);
}

static bool read_file(void *context, const LinkFile *wanted, Buffer *text, Facts *facts,
                      Error *error)
{
    const Merge *merge = context;
    const MergedFile *file =
        &merge->files.items[map_get(&merge->file_by_path, hash_string(wanted->path))];
    Buffer fragment = {0};
    bool read = shard_read(file->text.shard, file->text.blob, text, error);
    size_t merged = 0;
    for (size_t i = 0; read && i < file->facts.count; i++) {
        const StoredBlob *stored = &file->facts.items[i];
        facts_compact(facts, &merged);
        read = shard_read(stored->shard, stored->blob, &fragment, error) &&
               (fragment_decode(buffer_slice(&fragment), slice_of(""), facts) ||
                error_set(error, "the shard %s is damaged; run its task again", stored->shard));
    }
    facts_settle(facts);
    buffer_release(&fragment);
    return read;
}

bool merge_shards(Merge *merge, const Strings *paths, Error *error)
{
    *merge = (Merge){0};
    for (uint32_t i = 0; i < paths->count; i++)
        if (!add_shard(merge, paths, i, error))
            return false;
    if (!is_complete(merge, error) || !add_guesses(merge, error))
        return false;
    LinkInput *input = &merge->input;
    input->tree = &merge->first.tree;
    input->checkout = merge->first.checkout;
    merge->first.checkout = (Checkout){0};
    input->clang_version = merge->first.header.compiler;
    input->has_names = merge->first.has_names;
    input->read = read_file;
    input->context = merge;
    input->starts_afresh = true; /* There is no cache to vouch for an old index. */
    vector_each (file, &merge->files)
        vector_push(&input->files, file->file);
    link_input_sort(input);
    return true;
}

void merge_release(Merge *merge)
{
    vector_each (file, &merge->files)
        vector_release(&file->facts);
    vector_release(&merge->files);
    vector_release(&merge->variants);
    link_input_release(&merge->input);
    map_release(&merge->variant_by_key);
    map_release(&merge->shard_by_number);
    map_release(&merge->units);
    map_release(&merge->file_by_path);
    map_release(&merge->fragments);
    shard_release(&merge->first);
    arena_release(&merge->arena);
}
