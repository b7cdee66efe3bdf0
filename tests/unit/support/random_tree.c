#include "support/random_tree.h"

#include "base/hash.h"
#include "store/search.h"
#include "store/word_sums.h"
#include "text/name_match.h"

#include <inttypes.h>

enum { FILE_COUNT = 12, NAME_COUNT = 150 };

uint32_t random_below(uint64_t *seed, size_t limit)
{
    *seed = hash_add_number(*seed, 1);
    return (uint32_t)(*seed % limit);
}

static const char *random_path(Sample *sample, uint64_t *seed)
{
    static const char *const folders[] = {"", "src/", "@build/", "/usr/"};
    uint32_t number = random_below(seed, FILE_COUNT);
    return arena_format(&sample->arena, "%s%u.h", folders[number % COUNT_OF(folders)], number);
}

/* Files disagree on its kind and flags, as real ones may. */
static Symbol random_symbol(Sample *sample, Facts *facts, uint64_t *seed)
{
    static const SymbolKind kinds[] = {KIND_CLASS, KIND_STRUCT, KIND_MACRO, KIND_UNKNOWN};
    static const uint32_t flags[] = {0, 0, 0, SYMBOL_LOCAL, SYMBOL_OPEN, SYMBOL_VIRTUAL};
    const char *name = arena_format(&sample->arena, "ns::n%u", random_below(seed, NAME_COUNT));
    Symbol symbol = sample_symbol(sample, KIND_CLASS, name, 0);
    symbol.kind = kinds[random_below(seed, COUNT_OF(kinds))];
    symbol.flags = flags[random_below(seed, COUNT_OF(flags))];
    vector_push(&facts->symbols, symbol);
    return symbol;
}

static void add_random_text(Buffer *text, uint64_t *seed)
{
    static const char *const leads[] = {"", "", "#define ", "#ifdef ", "/* ", "*/ ", "asm(\""};
    static const char *const ends[] = {";\n", " x\r\n", "\r", " \\\n", "(y) y\n"};
    for (uint32_t lines = random_below(seed, 60); lines; lines--) {
        int indent = random_below(seed, 20) ? 0 : 9000;
        buffer_format(text, "%*s%s", indent, "", leads[random_below(seed, COUNT_OF(leads))]);
        buffer_format(text, "n%u", random_below(seed, NAME_COUNT));
        buffer_add_string(text, ends[random_below(seed, COUNT_OF(ends))]);
    }
}

/* Some lie outside the text. */
static void add_random_fact(Sample *sample, SampleFile *file, uint64_t *seed)
{
    Facts *facts = &file->facts;
    uint32_t offset = random_below(seed, file->text.length + 20);
    uint32_t length = random_below(seed, 8);
    uint32_t number = random_below(seed, 1U << 15);
    SymbolId symbol = random_symbol(sample, facts, seed).id;
    SymbolId other = random_symbol(sample, facts, seed).id;
    uint32_t roles = (1U << (number % 4)) | (number & 0x3F0);
    switch (random_below(seed, 10)) {
    case 0:
        vector_push(&facts->details, (Detail){offset, number, offset + number, length, 0, symbol,
                                              -(int64_t)number, number, length, "int"});
        break;
    case 1:
        vector_push(&facts->relations, (Relation){number % RELATION_COUNT, 0, symbol, .to = other});
        break;
    case 2:
        vector_push(&facts->includes, (Include){offset, length, 0, random_path(sample, seed)});
        break;
    case 3:
        vector_push(&facts->active, (Span){offset, offset + number, 0});
        break;
    case 4:
    case 5:
        vector_push(
            &facts->tags,
            (NameTag){offset, length, number, offset + number, 0, number % KIND_COUNT, number >> 13,
                      length % 2 ? "" : arena_format(&sample->arena, "n%u", number % 10), "ns"});
        break;
    default:
        vector_push(&facts->occurrences,
                    (Occurrence){offset, length, roles, 0, symbol, length % 2 ? other : 0});
    }
}

void random_edit(Sample *sample, uint64_t *seed)
{
    uint32_t choice = sample->files.count ? random_below(seed, 8) : UINT32_MAX;
    SampleFile *file = NULL;
    if (choice < 4)
        file = sample->files.items[random_below(seed, sample->files.count)];
    if (choice == 0) {
        sample_remove_file(sample, file->path);
    } else if (choice == 1) {
        file->role = (FileRole)random_below(seed, FILE_ROLE_COUNT);
    } else if (file) {
        add_random_fact(sample, file, seed);
    } else {
        file = sample_file(sample, random_path(sample, seed), "");
        add_random_text(&file->text, seed);
        for (uint32_t left = random_below(seed, 80); left; left--)
            add_random_fact(sample, file, seed);
    }
}

/* ---- Describing ---- */

typedef struct {
    Store *store;
    Arena arena;
    Buffer *out;
    Error *error;
    bool is_sound;
} Description;

static void describe_facts(Buffer *out, const ChunkFacts *facts)
{
    vector_each (at, &facts->occurrences)
        buffer_format(out, "at %u+%u %x %" PRIx64 " %" PRIx64 "\n", at->offset, at->length,
                      at->roles, at->symbol, at->container);
    vector_each (detail, &facts->details)
        buffer_format(out, "detail %u %u-%u %" PRIx64 " %" PRId64 " %s\n", detail->offset,
                      detail->start, detail->end, detail->symbol, detail->value, detail->signature);
    vector_each (include, &facts->includes)
        buffer_format(out, "include %u+%u %s\n", include->offset, include->length, include->path);
    vector_each (tag, &facts->tags)
        buffer_format(out, "tag %u+%u %u-%u %d %x %s %s\n", tag->offset, tag->length, tag->start,
                      tag->end, tag->kind, tag->flags, tag->name, tag->scope);
    vector_each (span, &facts->inactive)
        buffer_format(out, "inactive %u-%u\n", span->start, span->end);
}

static bool describe_file(Description *to, const StoredFile *file)
{
    buffer_format(to->out, "file %s %d %u %u\n", file->path, file->role, file->size, file->lines);
    Buffer text = {0};
    ChunkFacts facts = {0};
    Inclusions inclusions = {0};
    Relations relations = {0};
    bool done = store_includes(to->store, file, &inclusions, to->error) &&
                store_includers(to->store, file, &inclusions, to->error) &&
                store_file_relations(to->store, file, &relations, to->error);
    for (uint32_t chunk = 0; done && chunk < file->chunk_count; chunk++) {
        done = store_chunk_text(to->store, file, chunk, &text, to->error) &&
               store_chunk_facts(to->store, file, chunk, &facts, to->error);
        buffer_format(to->out, "chunk %" PRIx64 "\n", hash_slice(buffer_slice(&text)));
        describe_facts(to->out, &facts);
    }
    vector_each (inclusion, &inclusions)
        buffer_format(to->out, "inclusion %s %u\n", inclusion->file->path, inclusion->line);
    vector_each (relation, &relations)
        buffer_format(to->out, "relation %d %" PRIx64 " %" PRIx64 "\n", relation->kind,
                      relation->from, relation->to);
    buffer_release(&text);
    chunk_facts_release(&facts);
    vector_release(&inclusions);
    vector_release(&relations);
    return done;
}

static void describe_place(Buffer *out, const SymbolPlace *place)
{
    const PlaceCounts *counts = &place->counts;
    buffer_format(out, " place %s %u %u %u %u %u %u %u", place->file->path, counts->definitions,
                  counts->declarations, counts->uses, counts->reads, counts->writes, counts->calls,
                  counts->addresses);
    for (uint32_t i = 0; i < place->chunk_count; i++)
        buffer_format(out, " %u:%x", place->chunks[i].chunk, place->chunks[i].holds);
}

static bool describe_symbol(void *context, const StoredSymbol *stored)
{
    Description *to = context;
    const Symbol *symbol = &stored->symbol;
    buffer_format(to->out, "\nsymbol %" PRIx64 " %s %s %d %x %u %u %u %d", symbol->id, symbol->name,
                  symbol->qualified, symbol->kind, symbol->flags, stored->definitions,
                  stored->declarations, stored->uses, stored->has_twins);
    SymbolPlaces places = {0};
    Mentions mentions = {0};
    Hashes related = {0};
    to->is_sound =
        store_places(to->store, symbol->id, UINT32_MAX, &to->arena, &places, to->error) &&
        store_mentions(to->store, symbol->name, &mentions, to->error) &&
        store_related_from(to->store, RELATION_DERIVES, symbol->id, &related, to->error) &&
        store_related_to(to->store, RELATION_OVERRIDES, symbol->id, &related, to->error);
    vector_each (place, &places)
        describe_place(to->out, place);
    vector_each (mention, &mentions)
        buffer_format(to->out, " mention %s %u %d", mention->file->path, mention->line,
                      mention->reason);
    vector_each (id, &related)
        buffer_format(to->out, " related %" PRIx64, *id);
    vector_release(&places);
    vector_release(&mentions);
    vector_release(&related);
    return to->is_sound;
}

static bool describe_name(void *context, const ListedName *name)
{
    buffer_format(context, "\nlisted %" PRIx64 " %u %d", name->id, name->uses, name->kind);
    return true;
}

/* File ids differ between equal indexes, so of the chunks it gives only the number. */
static bool describe_search(Description *to, const char *text)
{
    Candidates found = {0};
    bool done = store_candidates(to->store, &(TextNeed){.text = slice_of(text)}, &found, to->error);
    if (found.chunks.count)
        buffer_format(to->out, "search '%s': %zu chunks\n", text, found.chunks.count);
    NameScan scan = {name_letter_set(slice_of(text)), 0, describe_name, to->out};
    done = done && store_each_name(to->store, &scan, to->error);
    candidates_release(&found);
    return done;
}

/* It asks for the words that random texts have. The sums cover all others. */
static bool describe_words(Description *to, const StoredFiles *files)
{
    WordSums sums = {0};
    WordFiles found = {0};
    bool done = store_word_sums(to->store, &sums, to->error);
    vector_each (file, files) {
        WordSum sum = word_sum_of(&sums, *file);
        buffer_format(to->out, "words %u %" PRIx64 "\n", sum.count, sum.digest);
    }
    for (unsigned number = 0; done && number < NAME_COUNT; number++) {
        const char *name = arena_format(&to->arena, "n%u", number);
        found.count = 0;
        done = store_word_files(to->store, word_key(slice_of(name)), UINT32_MAX, &found, to->error);
        vector_each (word, &found)
            buffer_format(to->out, "word %s %s %x %u %x %u\n", name, word->file->path, word->holds,
                          word->uses, word->kinds, word->chunk);
    }
    word_sums_release(&sums);
    vector_release(&found);
    return done;
}

static bool describe_store(Description *to)
{
    const StoreMeta *meta = store_meta(to->store);
    buffer_format(to->out, "totals %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", meta->files,
                  meta->symbols, meta->occurrences, meta->source_bytes);
    StoredFiles files = {0};
    FolderEntries top = {0};
    bool done = store_files_by_prefix(to->store, "", &files, to->error) &&
                store_folder(to->store, "", &to->arena, &top, to->error);
    vector_each (file, &files)
        done = done && describe_file(to, *file);
    done = done && describe_words(to, &files);
    vector_each (entry, &top)
        buffer_format(to->out, "top %s\n", entry->name);
    vector_release(&files);
    vector_release(&top);
    return done && store_each_symbol(to->store, describe_symbol, to, to->error) && to->is_sound &&
           describe_search(to, "") && describe_search(to, "n1 ");
}

bool describe_index(const char *folder, Buffer *out, Error *error)
{
    buffer_set_length(out, 0);
    Description description = {
        .store = store_open(folder, error), .out = out, .error = error, .is_sound = true};
    bool done = description.store && describe_store(&description);
    store_close(description.store);
    arena_release(&description.arena);
    return done;
}
