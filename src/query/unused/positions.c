/* What is needed for its position: a field that code fills without naming it, and an enumerator
 * that is counted. */
#include "query/unused/internal.h"

#include "query/names/internal.h"
#include "text/fills.h"

/* How much of the text beside a use is read, to see a star after it or an assertion before it. */
enum { BYTES_AFTER = 32, BYTES_BEFORE = 256 };

typedef struct {
    Query *query;
    Origin origin;
    Entries holders; /* the struct, and whatever holds one by value */
    Map seen;
    Doubt doubt;
} Search;

static Doubt filled_in(const StoredFile *file, const Symbol *cause)
{
    return (Doubt){DOUBT_POSITION, {.path = file->path}, cause};
}

static SymbolEntry *owner_of(Query *query, SymbolEntry *member)
{
    return entry_find(query, hits_first(query, member, ROLE_DEFINITION).container);
}

/* ---- Fields ---- */

static void add_holder(Search *search, SymbolEntry *entry)
{
    if (entry && map_add(&search->seen, entry->symbol.id))
        vector_push(&search->holders, entry);
}

static void find_files(Query *query, WordKey key, Map *ids)
{
    WordFiles files = {0};
    STORE_READ(query, store_word_files, key, WORD_IS_USED, &files);
    vector_each (word, &files)
        map_add(ids, word->file->id);
    vector_release(&files);
}

/* A file that fills something of no known type counts if it names the holder at all. */
static void find_fill(Search *search, SymbolEntry *holder)
{
    Query *query = search->query;
    const StoredFile *home = entry_home_file(query, holder);
    Slice name = slice_of(holder->symbol.name);
    WordFiles files = {0};
    if (query->filling_untyped.count && holder->symbol.kind != KIND_FIELD)
        STORE_READ(query, store_word_files, word_key(name), WORD_IS_USED | WORD_HAS_TAGS, &files);
    vector_keep_if(word, &files, map_has(&query->filling_untyped, word->file->id));
    STORE_READ(query, store_word_files, fill_key(name, holder->symbol.kind == KIND_FIELD),
               WORD_IS_USED, &files);
    vector_each (word, &files)
        if (!search->doubt.kind &&
            file_passes(word->file, (FileFilter){.origin = search->origin}) &&
            file_could_name(query, word->file, &holder->symbol, home))
            search->doubt = filled_in(word->file, &holder->symbol);
    vector_release(&files);
}

static bool is_before_star(Query *query, const StoredFile *file, const Occurrence *use)
{
    Buffer text = {0};
    uint32_t end = use->offset + use->length;
    add_file_text(query, file, end, end + BYTES_AFTER, &text);
    const char *after = buffer_string(&text);
    bool is_star = after[strspn(after, " \t")] == '*';
    buffer_release(&text);
    return is_star;
}

/* Adds the innermost declaration around each use of the type. */
static void add_declared(Search *search, const SymbolEntry *type, const SymbolPlace *place)
{
    ChunkFacts facts = {0};
    for (uint32_t i = 0; i < place->chunk_count; i++) {
        chunk_read_facts(search->query, place->file, place->chunks[i].chunk, &facts);
        vector_each (use, &facts.occurrences) {
            if (use->symbol != type->symbol.id || !(use->roles & ROLE_USE) ||
                is_before_star(search->query, place->file, use))
                continue;
            if (!search->doubt.kind && map_has(&search->query->filling_untyped, place->file->id) &&
                file_passes(place->file, (FileFilter){.origin = search->origin}))
                search->doubt = filled_in(place->file, &type->symbol);
            uint32_t start = 0;
            vector_each (detail, &facts.details)
                if (detail->start <= use->offset && use->offset < detail->end)
                    start = MAX(start, detail->start);
            vector_each (detail, &facts.details) {
                SymbolEntry *declared = detail->start == start && use->offset < detail->end
                                            ? entry_find(search->query, detail->symbol)
                                            : NULL;
                bool is_local = declared && (declared->symbol.flags & SYMBOL_LOCAL);
                add_holder(search, is_local ? entry_find(search->query, use->container) : declared);
            }
        }
    }
    chunk_facts_release(&facts);
}

/* What a source declares matters only if that source has a fill, so most are not read. */
static void add_holders_of(Search *search, SymbolEntry *holder)
{
    Query *query = search->query;
    SymbolKind kind = holder->symbol.kind;
    if (kind == KIND_FIELD)
        add_holder(search, owner_of(query, holder));
    if (!kind_is_tag(kind) && kind != KIND_TYPEDEF)
        return;
    Entries related = {0};
    add_related(query, holder, RELATION_NEEDS, BACKWARD, &related);
    add_related(query, holder, RELATION_DERIVES, BACKWARD, &related);
    vector_each (entry, &related)
        add_holder(search, *entry);
    vector_release(&related);

    Arena arena = {0};
    SymbolPlaces places = {0};
    STORE_READ(query, store_places, holder->symbol.id, HOLDS_USE, &arena, &places);
    vector_each (place, &places)
        if (!search->doubt.kind && tree_holds(place->file->path) &&
            (!is_named_like_a_source(place->file->path) ||
             map_has(&query->filling, place->file->id)))
            add_declared(search, holder, place);
    vector_release(&places);
    arena_release(&arena);
}

/* Braces call the constructor of a class that has one, and fill no field. */
static bool takes_values(Query *query, SymbolEntry *record)
{
    if (!kind_is_tag(record->symbol.kind))
        return true;
    Body body = body_read(query, record);
    bool is_aggregate = true;
    vector_each (member, &body.members) {
        const Symbol *symbol = &member->hit.entry->symbol;
        is_aggregate &= symbol->kind != KIND_CONSTRUCTOR && !(symbol->flags & SYMBOL_VIRTUAL);
    }
    vector_release(&body.members);
    return is_aggregate;
}

static Doubt find_unseen_fill(Query *query, SymbolEntry *record, Origin origin)
{
    Search search = {.query = query, .origin = origin};
    if (!query->filling.count) {
        find_files(query, ANY_FILL_KEY, &query->filling);
        find_files(query, fill_key(slice_of(""), false), &query->filling_untyped);
    }
    if (query->filling.count)
        add_holder(&search, record);
    for (size_t i = 0; i < search.holders.count && !search.doubt.kind; i++) {
        SymbolEntry *holder = search.holders.items[i];
        if (!takes_values(query, holder))
            continue;
        find_fill(&search, holder);
        if (!search.doubt.kind)
            add_holders_of(&search, holder);
    }
    vector_release(&search.holders);
    map_release(&search.seen);
    return search.doubt;
}

uint32_t line_of_fill(Query *query, const StoredFile *file, const char *name)
{
    Buffer text = {0};
    Fills fills = {0};
    add_file_text(query, file, 0, file->size, &text);
    fills_scan(buffer_slice(&text), &fills);
    uint32_t offset = 0;
    unsigned best = 0;
    vector_each (fill, &fills) {
        bool is_named = slice_is(fill->name, name);
        if (!is_named && fill->name.length)
            continue;
        const ChunkFacts *facts = facts_at_offset(query, file, fill->offset);
        unsigned fitness = (is_inactive(facts, fill->offset) ? 3U : 1U) + is_named;
        offset = fitness > best ? fill->offset : offset;
        best = MAX(best, fitness);
    }
    vector_release(&fills);
    buffer_release(&text);
    return best ? position_at(query, file, offset).line : 0;
}

/* ---- Enumerators ---- */

static bool is_asserted(Query *query, const Hit *use)
{
    static const char *const asserting[] = {"static_assert", "BUILD_BUG_ON", "BUILD_ASSERT"};
    Buffer text = {0};
    add_file_text(query, use->file, use->offset - MIN(use->offset, BYTES_BEFORE), use->offset,
                  &text);
    const char *statement = strrchr(buffer_string(&text), ';');
    bool is_found = false;
    for (size_t i = 0; i < COUNT_OF(asserting); i++)
        is_found |= strcasestr(statement ? statement : buffer_string(&text), asserting[i]) != NULL;
    buffer_release(&text);
    return is_found;
}

/* The last enumerator counts the others if the values run on without a gap, as in
 * `enum { RED, BLUE, COLOURS }`. Asserting it fixes how many there are. */
static Doubt find_asserted_count(Query *query, SymbolEntry *enumeration)
{
    Doubt doubt = {.kind = DOUBT_NONE};
    Body body = body_read(query, enumeration);
    Hits uses = {0};
    const Declared *last = body.members.count > 1 ? &vector_last(&body.members) : NULL;
    if (last && (uint64_t)last->detail.value == (uint64_t)last[-1].detail.value + 1)
        hits_all(query, (Wanted){last->hit.entry, ROLE_USE, .reach = REACH_EVERYWHERE}, &uses);
    vector_each (use, &uses) {
        if (doubt.kind || !is_asserted(query, use))
            continue;
        doubt = filled_in(use->file, &last->hit.entry->symbol);
        doubt.place.line = position_at(query, use->file, use->offset).line;
    }
    vector_release(&uses);
    vector_release(&body.members);
    return doubt;
}

Doubt find_needed_position(Query *query, SymbolEntry *member, Origin origin)
{
    SymbolKind kind = member->symbol.kind;
    SymbolEntry *owner =
        kind == KIND_FIELD || kind == KIND_ENUMERATOR ? owner_of(query, member) : NULL;
    if (!owner)
        return (Doubt){.kind = DOUBT_NONE};
    if (origin == ORIGIN_ANY && owner->knows_positions)
        return owner->positions;
    Doubt doubt = kind == KIND_FIELD ? find_unseen_fill(query, owner, origin)
                                     : find_asserted_count(query, owner);
    if (origin == ORIGIN_ANY) {
        owner->positions = doubt;
        owner->knows_positions = true;
    }
    return doubt;
}
