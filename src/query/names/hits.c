/* Finds the places of a name within a file that is known to have it. */
#include "query/names/internal.h"

/* How far above a word the name of the function around it is looked for. */
enum { CHUNKS_LOOKED_BACK = 4 };

static void add_hit(Hits *hits, Map *taken, Hit hit)
{
    hit.is_by_name = true;
    if (map_add(taken, hit.offset))
        vector_push(hits, hit);
}

static Hit hit_of_word(const StoredFile *file, const Word *word, SymbolEntry *entry)
{
    return (Hit){.file = file,
                 .offset = word->offset,
                 .length = word->length,
                 .roles = ROLE_USE | (word->is_called ? ROLE_CALL : 0U),
                 .is_by_name = true,
                 .entry = entry};
}

void name_hits(Query *query, const WordFile *word, const Wanted *wanted, Hits *hits)
{
    const StoredFile *file = word->file;
    const char *name = wanted->entry->symbol.name;
    Map taken = {0};
    vector_each (hit, hits)
        if (hit->file == file)
            map_add(&taken, hit->offset);
    Scan scan = {0};
    FoundTags tags = {0};
    if (wanted->role_class == ROLE_USE)
        scan_words(query, file, 0, file->size, name, &scan);
    else
        tags_of_word(query, word, word_key(slice_of(name)), &tags);
    vector_each (scanned, &scan.words)
        if (word_is_a_use(query, file, scanned))
            add_hit(hits, &taken, hit_of_word(file, scanned, wanted->entry));
    vector_each (found, &tags)
        if (tag_is_wanted(query, found, wanted))
            add_hit(hits, &taken,
                    (Hit){.file = file,
                          .offset = found->tag.offset,
                          .length = found->tag.length,
                          .roles = wanted->role_class,
                          .entry = wanted->entry});
    vector_release(&tags);
    scan_release(&scan);
    map_release(&taken);
}

/* Of a skipped branch within a compiled definition. */
static SymbolId compiled_container(const ChunkFacts *facts, uint32_t offset)
{
    SymbolId innermost = 0;
    vector_each (detail, &facts->details)
        if (detail->offset < offset && offset < detail->end)
            innermost = detail->symbol;
    return innermost;
}

SymbolId name_container(Query *query, const StoredFile *file, uint32_t offset)
{
    uint32_t last = stored_chunk_of_offset(file, offset);
    for (uint32_t back = 0; back <= MIN(last, CHUNKS_LOOKED_BACK); back++) {
        const ChunkFacts *facts = chunk_facts(query, file, last - back);
        SymbolId compiled = compiled_container(facts, offset);
        uint32_t innermost = NONE;
        vector_each (tag, &facts->tags)
            if (tag->offset < offset && offset < tag->end)
                innermost = tag->offset;
        FoundTag found;
        if (innermost != NONE && tag_at(query, file, innermost, &found))
            return entry_shown_for_tag(query, &found)->symbol.id;
        if (compiled)
            return compiled;
    }
    return 0;
}

static uint32_t end_of_definition(Query *query, const Hit *definition)
{
    Detail extent;
    return find_extent(query, definition, &extent) ? extent.end : 0;
}

void name_callees(Query *query, SymbolEntry *caller, Hits *hits)
{
    Hits definitions = {0};
    Scan scan = {0};
    Entries called = {0};
    Wanted wanted = {.entry = caller, .role_class = ROLE_DEFINITION, .reach = REACH_EVERYWHERE};
    hits_all(query, wanted, &definitions);
    vector_each (definition, &definitions) {
        const StoredFile *file = definition->file;
        uint32_t end = end_of_definition(query, definition);
        scan_words(query, file, definition->offset, end, NULL, &scan);
        vector_each (word, &scan.words) {
            called.count = 0;
            if (word->is_called && word->offset > definition->offset && word->offset < end &&
                word_is_a_use(query, file, word))
                word_meanings(query, file, word, true, &called);
            if (!called.count)
                continue;
            Hit hit = hit_of_word(file, word, called.items[0]);
            hit.container = caller->symbol.id;
            vector_push(hits, hit);
        }
    }
    vector_release(&called);
    scan_release(&scan);
    vector_release(&definitions);
}

/* A scope is spelled as in its language: `ns::Class`, or `Outer.Inner`. */
static bool is_scope_of(const NameTag *tag, const Symbol *type)
{
    const char *last = tag->scope + strlen(tag->scope);
    while (last > tag->scope && last[-1] != ':' && last[-1] != '.')
        last--;
    return string_equal(last, type->name);
}

void name_members(Query *query, SymbolEntry *type, Hits *hits)
{
    Hits definitions = {0};
    FoundTags tags = {0};
    Wanted wanted = {.entry = type, .role_class = ROLE_DEFINITION, .reach = REACH_EVERYWHERE};
    hits_all(query, wanted, &definitions);
    vector_each (definition, &definitions) {
        const StoredFile *file = definition->file;
        uint32_t end = end_of_definition(query, definition);
        tags.count = 0;
        for (uint32_t chunk = stored_chunk_of_offset(file, definition->offset);
             chunk < file->chunk_count && file->chunks[chunk].offset < end; chunk++)
            tags_in_chunk(query, file, chunk, NULL, &tags);
        vector_each (found, &tags) {
            const NameTag *tag = &found->tag;
            if (tag->offset > definition->offset && tag->offset < end &&
                is_scope_of(tag, &type->symbol))
                vector_push(hits, (Hit){.file = file,
                                        .offset = tag->offset,
                                        .length = tag->length,
                                        .roles = tag_role(tag),
                                        .is_by_name = true,
                                        .entry = entry_of_tag(query, found)});
        }
    }
    vector_release(&tags);
    vector_release(&definitions);
}
