/* Finds the members of a type: what is declared with it as the container, in the chunks that its
 * definition spans and in the files that are included there. */
#include "query/core/internal.h"

#include "base/sort.h"
#include "text/lexer.h"

typedef struct {
    const StoredFile *file;
    Span span;
    uint32_t anchor; /* NONE in the owner's own file */
} Stretch;

typedef struct {
    Query *query;
    SymbolEntry *owner;
    Body *body;
    VECTOR(Stretch) stretches;
    VECTOR(Declared) unnamed_bits;
    Map files, member_of_id;
    ChunkFacts facts;
} Reading;

static bool is_record(SymbolKind kind)
{
    return kind == KIND_CLASS || kind == KIND_STRUCT || kind == KIND_UNION || kind == KIND_TYPEDEF;
}

static bool is_in_scope(const Symbol *symbol, const Symbol *owner)
{
    return string_starts_with(symbol->qualified, owner->qualified) &&
           string_starts_with(symbol->qualified + strlen(owner->qualified), "::");
}

/* Parameters and friends are declared there too. */
static bool is_member(const Symbol *symbol, const Symbol *owner)
{
    if (symbol->flags & (SYMBOL_LOCAL | SYMBOL_OPEN) || symbol->id == owner->id)
        return false;
    return symbol->kind == KIND_FIELD || symbol->kind == KIND_ENUMERATOR ||
           is_in_scope(symbol, owner);
}

static void take_occurrence(Reading *reading, const Stretch *stretch, const Occurrence *occurrence)
{
    Body *body = reading->body;
    if (!(occurrence->roles & (ROLE_DEFINITION | ROLE_DECLARATION)) ||
        map_has(&reading->member_of_id, occurrence->symbol))
        return;
    SymbolEntry *entry = entry_find(reading->query, occurrence->symbol);
    if (!entry || !is_member(&entry->symbol, &reading->owner->symbol))
        return;
    map_put(&reading->member_of_id, occurrence->symbol, (uint32_t)body->members.count);
    vector_push(&body->members, (Declared){.hit = hit_of(stretch->file, occurrence, entry),
                                           .anchor = stretch->anchor == NONE ? occurrence->offset
                                                                             : stretch->anchor});
}

static void take_unnamed_bits(Reading *reading, const Stretch *stretch, const Detail *detail)
{
    if (detail->symbol != reading->owner->symbol.id || detail->offset < stretch->span.start ||
        detail->offset > stretch->span.end)
        return;
    Declared bits = {.hit = {.file = stretch->file, .offset = detail->offset},
                     .detail = *detail,
                     .anchor = stretch->anchor == NONE ? detail->start : stretch->anchor};
    bits.detail.signature = arena_string(&reading->query->answers, detail->signature);
    vector_push(&reading->unnamed_bits, bits);
}

static void take_detail(Reading *reading, const Stretch *stretch, const Detail *detail)
{
    if (detail->known & DETAIL_UNNAMED_BITS)
        take_unnamed_bits(reading, stretch, detail);
    uint32_t index = map_get(&reading->member_of_id, detail->symbol);
    if (index == NONE)
        return;
    Declared *member = &reading->body->members.items[index];
    if (member->hit.file != stretch->file || member->hit.offset != detail->offset)
        return;
    if (member->detail.symbol) {
        reading->body->varies |= member->hit.entry->symbol.kind == KIND_FIELD &&
                                 (member->detail.offset_bits != detail->offset_bits ||
                                  member->detail.size_bits != detail->size_bits);
        return;
    }
    member->detail = *detail;
    member->detail.signature = arena_string(&reading->query->answers, detail->signature);
    if (stretch->anchor == NONE)
        member->anchor = detail->start;
}

static void take_include(Reading *reading, const Stretch *stretch, const Include *include)
{
    if (include->offset < stretch->span.start || include->offset >= stretch->span.end)
        return;
    const StoredFile *file = query_file(reading->query, include->path);
    uint32_t anchor = stretch->anchor == NONE ? include->offset : stretch->anchor;
    if (file && map_add(&reading->files, file->id))
        vector_push(&reading->stretches, (Stretch){file, {.end = file->size}, anchor});
}

static void read_stretch(Reading *reading, Stretch stretch)
{
    uint32_t last = stored_chunk_of_offset(stretch.file, stretch.span.end);
    for (uint32_t chunk = stored_chunk_of_offset(stretch.file, stretch.span.start); chunk <= last;
         chunk++) {
        chunk_read_facts(reading->query, stretch.file, chunk, &reading->facts);
        vector_each (occurrence, &reading->facts.occurrences)
            if (occurrence->container == reading->owner->symbol.id)
                take_occurrence(reading, &stretch, occurrence);
        vector_each (detail, &reading->facts.details)
            take_detail(reading, &stretch, detail);
        vector_each (include, &reading->facts.includes)
            take_include(reading, &stretch, include);
    }
}

/* The text of the definition. It also notes the size. */
static Span read_head(Query *query, const Hit *home, Body *body)
{
    Span span = {.start = home->offset, .end = home->offset};
    const ChunkFacts *facts = facts_at_offset(query, home->file, home->offset);
    vector_each (detail, &facts->details) {
        if (detail->symbol != home->entry->symbol.id)
            continue;
        span.start = MIN(span.start, detail->start);
        span.end = MAX(span.end, detail->end);
        if (detail->known & DETAIL_SIZE) {
            body->varies |= body->has_size && body->size_bits != detail->size_bits;
            body->has_size = true;
            body->size_bits = detail->size_bits;
        }
    }
    return span;
}

/* Whether the word is inactive, declares a nested type, or is no type at all. */
static bool is_accounted_for(Query *query, const Symbol *owner, const StoredFile *file,
                             uint32_t offset)
{
    const ChunkFacts *facts = facts_at_offset(query, file, offset);
    if (is_inactive(facts, offset))
        return true;
    OccurrenceList here = occurrences_between(facts, offset, offset + 1);
    vector_each (occurrence, &here) {
        const SymbolEntry *entry = entry_find(query, occurrence->symbol);
        if (entry && (!is_record(entry->symbol.kind) ||
                      (!(occurrence->roles & ROLE_USE) && is_in_scope(&entry->symbol, owner))))
            return true;
    }
    return false;
}

/* Under -fms-extensions, `struct base;` and `base_t;` are members. They leave no facts. */
static bool embeds_type(Query *query, const Symbol *owner, const StoredFile *file, Span span)
{
    Buffer buffer = {0};
    add_file_text(query, file, span.start, span.end, &buffer);
    Slice text = buffer_slice(&buffer);
    Lexer lexer = lexer_start(text, 0);
    Token previous = {0};
    size_t length = 0; /* of the declaration so far, in tokens, without its `struct` */
    bool embeds = false;
    for (Token token; !embeds && (token = lexer_next_code(&lexer)).kind != TOKEN_END;
         previous = token) {
        Slice word = token_text(text, token);
        embeds = slice_is(word, ";") && length == 1 && previous.kind == TOKEN_WORD &&
                 !word_is_keyword(token_text(text, previous)) &&
                 !is_accounted_for(query, owner, file, span.start + previous.offset);
        if (slice_is(word, ";") || slice_is(word, "{"))
            length = 0;
        else
            length += !slice_is(word, "struct") && !slice_is(word, "union");
    }
    buffer_release(&buffer);
    return embeds;
}

static int compare_members(const void *left_item, const void *right_item)
{
    const Declared *left = left_item;
    const Declared *right = right_item;
    int order = COMPARE(left->anchor, right->anchor);
    if (!order)
        order = COMPARE(left->detail.offset_bits, right->detail.offset_bits);
    if (!order)
        order = COMPARE(left->hit.offset, right->hit.offset);
    if (order || !left->hit.entry)
        return order;
    return strcmp(left->hit.entry->symbol.qualified, right->hit.entry->symbol.qualified);
}

Body body_read(Query *query, SymbolEntry *owner)
{
    Body body = {0};
    if (!is_record(owner->symbol.kind) && owner->symbol.kind != KIND_ENUM)
        return body;
    Hit home = hits_first(query, owner, ROLE_DEFINITION);
    if (!home.file)
        return body;

    Reading reading = {.query = query, .owner = owner, .body = &body};
    vector_push(&reading.stretches, (Stretch){home.file, read_head(query, &home, &body), NONE});
    map_add(&reading.files, home.file->id);
    for (size_t next = 0; next < reading.stretches.count; next++)
        read_stretch(&reading, reading.stretches.items[next]);
    body.embeds_type =
        body.has_size && owner->symbol.kind != KIND_ENUM &&
        embeds_type(query, &owner->symbol, home.file, reading.stretches.items[0].span);
    vector_sort(&body.members, compare_members);
    vector_merge_sort(&reading.unnamed_bits, compare_members);
    body.unnamed_bits.items = answer_copy(query, &reading.unnamed_bits);
    body.unnamed_bits.count = reading.unnamed_bits.count;

    vector_release(&reading.unnamed_bits);
    vector_release(&reading.stretches);
    map_release(&reading.files);
    map_release(&reading.member_of_id);
    chunk_facts_release(&reading.facts);
    return body;
}

SymbolEntry *type_behind(Query *query, SymbolEntry *entry)
{
    bool is_typedef = entry->symbol.kind == KIND_TYPEDEF;
    Hit home = is_typedef ? hits_first(query, entry, ROLE_DEFINITION) : (Hit){0};
    if (!home.file)
        return entry;
    const ChunkFacts *facts = facts_at_offset(query, home.file, home.offset);
    DetailList details = details_of(facts, home.offset, entry->symbol.id);
    Hashes ids = {0}; /* Each configuration may give another. */
    vector_each (detail, &details)
        vector_push(&ids, detail->known & DETAIL_ALIAS ? (SymbolId)detail->value : 0);
    SymbolEntry *type = NULL;
    vector_each (id, &ids) {
        EntryList meanings = meanings_of(query, *id);
        bool agrees = meanings.count == 1 && (!type || type == meanings.items[0]);
        type = agrees ? meanings.items[0] : entry;
    }
    vector_release(&ids);
    return type ? type : entry;
}

PlacedBases bases_read(Query *query, SymbolEntry *owner)
{
    bool has_bases = count_related(query, owner, RELATION_DERIVES, FORWARD) > 0;
    Hit home = has_bases ? hits_first(query, owner, ROLE_DEFINITION) : (Hit){0};
    if (!home.file)
        return (PlacedBases){0};
    VECTOR(Detail) details = {0};
    uint32_t last = stored_chunk_of_offset(home.file, read_head(query, &home, &(Body){0}).end);
    for (uint32_t chunk = stored_chunk_of_offset(home.file, home.offset); chunk <= last; chunk++) {
        const ChunkFacts *facts = chunk_facts(query, home.file, chunk);
        vector_each (detail, &facts->details)
            if (detail->symbol == owner->symbol.id && (detail->known & DETAIL_BASE))
                vector_push(&details, *detail);
    }
    VECTOR(PlacedBase) bases = {0};
    bool is_sure = true;
    vector_each (detail, &details) {
        EntryList meanings = meanings_of(query, (SymbolId)detail->value);
        is_sure &=
            meanings.count > 0 && (detail == details.items || detail[-1].offset != detail->offset ||
                                   detail[-1].value != detail->value);
        if (is_sure)
            vector_push(&bases,
                        (PlacedBase){&meanings.items[0]->symbol, detail->offset_bits,
                                     detail->size_bits, detail->known & DETAIL_VIRTUAL_BASE});
    }
    PlacedBases placed = {answer_copy(query, &bases), is_sure ? bases.count : 0};
    vector_release(&details);
    vector_release(&bases);
    return placed;
}

const char *declared_signature(Query *query, const Declared *declared)
{
    const Hit *hit = &declared->hit;
    const Symbol *symbol = &hit->entry->symbol;
    /* The text of a macro that makes a member is no signature. */
    bool is_spelled = !(hit->roles & ROLE_IMPLICIT);
    if (!declared->detail.symbol || hit->file->withheld || symbol->kind == KIND_ENUMERATOR ||
        (!is_spelled && !*declared->detail.signature))
        return symbol->name;
    return declaration_signature(query, hit->file, &declared->detail, hit->length, symbol->kind);
}
