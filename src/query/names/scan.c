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

Syntax scanned_syntax(Query *query, const StoredFile *file)
{
    if (!store_meta(query->store)->has_names || !tree_holds(file->path) || file->withheld)
        return SYNTAX_NONE;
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
    Syntax syntax = scanned_syntax(query, file);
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

/* Where the last line that has `wanted` ends, or 0. */
static uint32_t end_of_lines_with(Slice text, const char *wanted)
{
    const char *end = text.data + text.length;
    const char *last = text.data;
    for (const char *at; (at = memmem(last, (size_t)(end - last), wanted, strlen(wanted)));) {
        last = memchr(at, '\n', (size_t)(end - at));
        last = last ? last + 1 : end;
    }
    return (uint32_t)(last - text.data);
}

/* Thousands of files may name a header, and nearly all do so in their first lines. */
void scan_paths(Query *query, const StoredFile *file, const char *file_name, Scan *scan)
{
    scan->words.count = 0;
    bool is_narrow = file_name && scanned_syntax(query, file) == SYNTAX_C;
    if (!is_narrow)
        scan_words(query, file, 0, file->size, NULL, scan);
    for (uint32_t chunk = 0; is_narrow && chunk < file->chunk_count; chunk++) {
        uint32_t start = file->chunks[chunk].offset;
        buffer_set_length(&scan->text, 0);
        add_file_text(query, file, start, file->chunks[chunk + 1].offset, &scan->text);
        uint32_t length = end_of_lines_with(buffer_slice(&scan->text), file_name);
        if (length)
            scan_stretch(query, file, SYNTAX_C, (Span){.start = start, .end = start + length}, NULL,
                         scan);
    }
    vector_keep_if(word, &scan->words, word->kind == WORD_PATH);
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
    return chunk_word_is_a_use(facts_at_offset(query, file, word->offset), word);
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
    const NameTag *tag = find_tag(facts_at_offset(query, file, offset), offset);
    if (tag)
        *found = keep_tag(query, file, tag);
    return tag != NULL;
}
