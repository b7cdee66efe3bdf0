/* Reads the words and the tags of a file out of the index. */
#include "query/names/internal.h"

#include "base/sort.h"

enum { FIRST_LINE_BYTES = 128 };

void scan_release(Scan *scan)
{
    buffer_release(&scan->text);
    arena_release(&scan->arena);
    vector_release(&scan->words);
}

static Syntax syntax_of_file(Query *query, const StoredFile *file)
{
    Syntax syntax = syntax_of(file->path, slice_of(""));
    if (syntax != SYNTAX_NONE)
        return syntax;
    Buffer start = {0};
    add_file_text(query, file, 0, FIRST_LINE_BYTES, &start);
    syntax = syntax_of(file->path, buffer_slice(&start));
    buffer_release(&start);
    return syntax;
}

/* The names outlive the text, which the next chunk replaces. */
static void scan_stretch(Query *query, const StoredFile *file, Syntax syntax, Span stretch,
                         const char *wanted, Scan *scan)
{
    buffer_set_length(&scan->text, 0);
    add_file_text(query, file, stretch.start, stretch.end, &scan->text);
    if (wanted && syntax == SYNTAX_C &&
        !memmem(buffer_string(&scan->text), scan->text.length, wanted, strlen(wanted)))
        return;
    size_t first = scan->words.count;
    words_scan(syntax, buffer_slice(&scan->text), &scan->arena, &scan->words);
    size_t kept = first;
    for (size_t i = first; i < scan->words.count; i++) {
        Word word = scan->words.items[i];
        if (wanted && !slice_is(word.name, wanted))
            continue;
        word.offset += stretch.start;
        word.name.data = wanted ? wanted : arena_slice(&scan->arena, word.name);
        scan->words.items[kept++] = word;
    }
    scan->words.count = kept;
}

void scan_words(Query *query, const StoredFile *file, uint32_t start, uint32_t end,
                const char *wanted, Scan *scan)
{
    scan->words.count = 0;
    if (!store_meta(query->store)->has_names || !tree_holds(file->path) || file->withheld)
        return;
    Syntax syntax = syntax_of_file(query, file);
    if (syntax == SYNTAX_C)
        for (uint32_t chunk = stored_chunk_of_offset(file, start);
             chunk < file->chunk_count && file->chunks[chunk].offset < end; chunk++)
            scan_stretch(
                query, file, syntax,
                (Span){.start = file->chunks[chunk].offset, .end = file->chunks[chunk + 1].offset},
                wanted, scan);
    else if (syntax != SYNTAX_NONE)
        scan_stretch(query, file, syntax, (Span){.end = file->size}, wanted, scan);
}

static int compare_tag_offsets(const void *tag, const void *offset)
{
    return COMPARE(((const NameTag *)tag)->offset, *(const uint32_t *)offset);
}

static const NameTag *find_tag(const ChunkFacts *facts, uint32_t offset)
{
    size_t at = vector_lower_bound(&facts->tags, &offset, compare_tag_offsets);
    return at < facts->tags.count && facts->tags.items[at].offset == offset ? &facts->tags.items[at]
                                                                            : NULL;
}

bool word_is_a_use(Query *query, const StoredFile *file, const Word *word)
{
    return chunk_word_is_a_use(chunk_facts(query, file, stored_chunk_of_offset(file, word->offset)),
                               word);
}

/* It lasts until text is next read. */
static Slice name_of_tag(Query *query, const StoredFile *file, const NameTag *tag)
{
    if (*tag->name)
        return slice_of(tag->name);
    Line line = line_at_offset(query, file, tag->offset);
    return slice_range(line.text, tag->offset - line.start, tag->offset - line.start + tag->length);
}

static FoundTag keep_tag(Query *query, const StoredFile *file, const NameTag *tag)
{
    FoundTag found = {file, *tag};
    found.tag.name = arena_slice(&query->answers, name_of_tag(query, file, tag));
    found.tag.scope = arena_string(&query->answers, tag->scope);
    return found;
}

void tags_in_chunk(Query *query, const StoredFile *file, uint32_t chunk, const WordKey *key,
                   FoundTags *tags)
{
    const ChunkFacts *facts = chunk_facts(query, file, chunk);
    vector_each (tag, &facts->tags)
        if (!key || word_key(name_of_tag(query, file, tag)) == *key)
            vector_push(tags, keep_tag(query, file, tag));
}

void tags_matching(Query *query, const StoredFile *file, uint32_t chunk, NameFilter filter,
                   void *context, FoundTags *tags)
{
    const ChunkFacts *facts = chunk_facts(query, file, chunk);
    Buffer name = {0};
    vector_each (tag, &facts->tags) {
        buffer_set_length(&name, 0);
        buffer_add_slice(&name, name_of_tag(query, file, tag));
        if (filter(context, buffer_string(&name)))
            vector_push(tags, keep_tag(query, file, tag));
    }
    buffer_release(&name);
}

void tags_of_word(Query *query, const WordFile *word, WordKey key, FoundTags *tags)
{
    uint32_t end = word->holds & WORD_HAS_MORE_TAGS ? word->file->chunk_count : word->chunk + 1;
    for (uint32_t chunk = word->chunk; (word->holds & WORD_HAS_TAGS) && chunk < end; chunk++)
        tags_in_chunk(query, word->file, chunk, &key, tags);
}

bool tag_at(Query *query, const StoredFile *file, uint32_t offset, FoundTag *found)
{
    const NameTag *tag =
        find_tag(chunk_facts(query, file, stored_chunk_of_offset(file, offset)), offset);
    if (tag)
        *found = keep_tag(query, file, tag);
    return tag != NULL;
}
