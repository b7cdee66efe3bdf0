/* An outline comes from the details of the chunks in question. What encloses their first line is
 * found without reading the file from its top: a nearby occurrence names its container, whose
 * definition names the next one. */
#include "query/browse/outline.h"

#include "query/names/internal.h"

enum {
    /* For an occurrence, as in a long table of plain numbers. Those chunks have no facts to read.
     */
    CHUNKS_LOOKED_BACK = 4096,
    CHUNKS_OF_TAGS_LOOKED_BACK = 8,
    DEEPEST_NESTING = 64,
};

typedef struct {
    SymbolEntry *entry;
    SymbolId container;
    uint32_t offset, length; /* of the name */
    uint32_t start, end;
} Definition;

typedef struct {
    Query *query;
    const StoredFile *file;
    uint32_t start, end; /* of the lines asked for */
    VECTOR(Definition) found;
} Builder;

/* A function that a macro makes is worth a place, but not each field that one does. */
static bool is_listed(const SymbolEntry *entry, uint32_t roles)
{
    return entry && !(entry->symbol.flags & (SYMBOL_LOCAL | SYMBOL_OPEN)) &&
           roles_are_linked(roles) && !(entry->symbol.kind == KIND_FIELD && roles & ROLE_IMPLICIT);
}

static Definition definition_of(const ChunkFacts *facts, const Occurrence *name)
{
    Definition definition = {.container = name->container,
                             .offset = name->offset,
                             .length = name->length,
                             .start = name->offset,
                             .end = name->offset + name->length};
    DetailList details = details_of(facts, name->offset, name->symbol);
    vector_each (detail, &details) {
        definition.start = MIN(definition.start, detail->start);
        definition.end = MAX(definition.end, detail->end);
    }
    return definition;
}

/* Takes the chunk's definitions that touch the lines: those of `only`, or with 0 all. */
static void take_chunk(Builder *builder, uint32_t chunk, SymbolId only)
{
    const ChunkFacts *facts = chunk_facts(builder->query, builder->file, chunk);
    vector_each (name, &facts->occurrences) {
        if (!(name->roles & ROLE_DEFINITION) || (only && name->symbol != only))
            continue;
        Definition definition = definition_of(facts, name);
        if (definition.offset >= builder->end || definition.end <= builder->start)
            continue;
        definition.entry = entry_find(builder->query, name->symbol);
        if (is_listed(definition.entry, name->roles) &&
            (definition.offset >= builder->start ||
             definition.entry->symbol.kind != KIND_NAMESPACE))
            vector_push(&builder->found, definition);
    }
}

static void take_tags(Builder *builder, uint32_t chunk)
{
    FoundTags tags = {0};
    tags_in_chunk(builder->query, builder->file, chunk, NULL, &tags);
    vector_each (found, &tags) {
        const NameTag *tag = &found->tag;
        if (tag->offset < builder->end && tag->end > builder->start &&
            !(tag->flags & TAG_DECLARATION))
            vector_push(&builder->found, (Definition){.entry = entry_of_tag(builder->query, found),
                                                      .offset = tag->offset,
                                                      .length = tag->length,
                                                      .start = tag->start,
                                                      .end = tag->end});
    }
    vector_release(&tags);
}

/* Takes the definition of `id` if it touches the lines, and gives the container of one that stands
 * in this file before their end. */
static SymbolId take_container(Builder *builder, SymbolId id)
{
    const SymbolEntry *entry = entry_find(builder->query, id);
    if (!entry || entry->symbol.kind == KIND_NAMESPACE)
        return 0;
    Arena scratch = {0};
    SymbolPlaces places = {0};
    SymbolId outer = 0;
    STORE_READ(builder->query, store_places, id, HOLDS_DEFINITION, &scratch, &places);
    vector_each (place, &places) {
        for (uint32_t i = 0; place->file == builder->file && i < place->chunk_count; i++) {
            uint32_t chunk = place->chunks[i].chunk;
            take_chunk(builder, chunk, id);
            const ChunkFacts *facts = chunk_facts(builder->query, builder->file, chunk);
            vector_each (name, &facts->occurrences)
                if (name->symbol == id && name->roles & ROLE_DEFINITION &&
                    name->offset < builder->end)
                    outer = name->container;
        }
    }
    vector_release(&places);
    arena_release(&scratch);
    return outer;
}

static void take_containers(Builder *builder, SymbolId innermost)
{
    SymbolId id = innermost;
    for (unsigned depth = 0; id && depth < DEEPEST_NESTING; depth++)
        id = take_container(builder, id);
}

/* Whatever reaches into the lines either has its name in the last chunk above them that has names,
 * or contains that chunk's last name. */
static void take_enclosing(Builder *builder, uint32_t first_chunk)
{
    uint32_t lowest = first_chunk - MIN(first_chunk, CHUNKS_LOOKED_BACK);
    for (uint32_t chunk = first_chunk; chunk-- > lowest;) {
        const ChunkFacts *facts = chunk_facts(builder->query, builder->file, chunk);
        if (facts->occurrences.count) {
            SymbolId container = vector_last(&facts->occurrences).container;
            take_chunk(builder, chunk, 0);
            take_containers(builder, container);
            break;
        }
        if (facts->tags.count && first_chunk - chunk > CHUNKS_OF_TAGS_LOOKED_BACK)
            break;
    }
    const ChunkFacts *facts = chunk_facts(builder->query, builder->file, first_chunk);
    if (facts->occurrences.count)
        take_containers(builder, facts->occurrences.items[0].container);
}

/* Variables that share a declaration all start with it, so their names tell their order. */
static uint32_t sorting_offset(const Definition *definition)
{
    SymbolKind kind = definition->entry->symbol.kind;
    return kind == KIND_FIELD || kind == KIND_VARIABLE ? definition->offset : definition->start;
}

/* Outer ones come before what they hold. */
static int compare_definitions(const void *left_item, const void *right_item)
{
    const Definition *left = left_item;
    const Definition *right = right_item;
    int order = COMPARE(sorting_offset(left), sorting_offset(right));
    if (!order)
        order = COMPARE(right->end, left->end);
    if (!order)
        order = COMPARE(left->offset, right->offset);
    if (!order)
        order = strcmp(left->entry->symbol.qualified, right->entry->symbol.qualified);
    return order ? order : COMPARE(left->entry->symbol.id, right->entry->symbol.id);
}

static bool is_scope(SymbolKind kind)
{
    return kind == KIND_NAMESPACE || kind_is_tag(kind);
}

/* Extents overlap without nesting in `int a, b;`, in `typedef struct s {} t;` and in what one macro
 * makes. So apart from scopes, only what the compiler calls a container holds anything. */
static bool holds(const Definition *outer, const Definition *inner)
{
    if (inner->end > outer->end || inner->entry == outer->entry)
        return false;
    if (inner->container == outer->entry->symbol.id)
        return true;
    return is_scope(outer->entry->symbol.kind) && inner->start > outer->start;
}

static OutlineItem describe(const Builder *builder, const Definition *definition)
{
    return (OutlineItem){
        .symbol = &definition->entry->symbol,
        .name = position_at(builder->query, builder->file, definition->offset),
        .name_length = definition->length,
        .start = position_at(builder->query, builder->file, definition->start),
        .end = position_at(builder->query, builder->file, definition->end),
    };
}

static Outline nest(const Builder *builder)
{
    const Definition *found = builder->found.items;
    size_t count = builder->found.count;
    if (!found)
        return (Outline){0};
    OutlineItem *items = arena_allocate(&builder->query->answers, count, sizeof *items);
    for (size_t i = 0; i < count; i++) {
        const OutlineItem *parent = i > 0 ? &items[i - 1] : NULL;
        while (parent && !holds(&found[parent - items], &found[i]))
            parent = parent->parent;
        items[i] = describe(builder, &found[i]);
        items[i].parent = parent;
    }
    return (Outline){items, count};
}

bool query_outline(Query *query, const char *path, uint32_t first_line, uint32_t line_count,
                   Outline *outline, Error *error)
{
    *outline = (Outline){0};
    const StoredFile *file = query_file(query, path);
    first_line = MAX(first_line, 1);
    if (!file || first_line > file->lines || !line_count)
        return query_check(query, error);

    uint32_t end_line = first_line + MIN(line_count, file->lines - first_line + 1);
    Builder builder = {.query = query,
                       .file = file,
                       .start = line_of_number(query, file, first_line).start,
                       .end = line_of_number(query, file, end_line).start};
    uint32_t chunk = stored_chunk_of_offset(file, builder.start);
    if (chunk > 0 && stored_has_facts(file))
        take_enclosing(&builder, chunk);
    if (chunk > 0)
        take_tags(&builder, chunk - 1);
    for (; chunk < file->chunk_count && file->chunks[chunk].offset < builder.end; chunk++) {
        take_chunk(&builder, chunk, 0);
        take_tags(&builder, chunk);
    }
    vector_sort_unique(&builder.found, compare_definitions);
    *outline = nest(&builder);
    vector_release(&builder.found);
    return query_check(query, error);
}

bool query_definition_lines(Query *query, const Result *result, uint32_t *first, uint32_t *last,
                            Error *error)
{
    Outline outline;
    *first = *last = result->place.line;
    if (!query_outline(query, result->place.path, result->place.line, 1, &outline, error))
        return false;
    vector_each (item, &outline) {
        /* A definition by name stands for any symbol of that name, so only its place tells. */
        bool is_its_own = result->basis == BASIS_NAME ? item->name.column == result->place.column
                                                      : item->symbol == result->symbol;
        if (is_its_own && item->name.line == result->place.line) {
            *first = item->start.line;
            *last = item->end.line;
        }
    }
    return true;
}
