/* A reader finds a word's places by scanning the file again, one chunk at a time, with only that
 * chunk's facts in hand. This does the very same, so that the stored counts are what it finds. */
#include "store/file_words.h"

#include "base/sort.h"
#include "text/fills.h"

enum {
    FIRST_LINE_BYTES = 128, /* enough for a "#!" line */
    LONGEST_COVER = 256,    /* an occurrence such as `operator Size` starts before its word */
};

static inline int compare_tag_offset(const void *tag, const void *offset)
{
    return COMPARE(((const NameTag *)tag)->offset, *(const uint32_t *)offset);
}

bool chunk_word_is_a_use(const ChunkFacts *facts, const Word *word)
{
    size_t tag = vector_lower_bound(&facts->tags, &word->offset, compare_tag_offset);
    if (word->kind >= WORD_PATH ||
        (tag < facts->tags.count && facts->tags.items[tag].offset == word->offset))
        return false;
    uint32_t end = word->offset + word->length;
    for (size_t left =
             vector_lower_bound(&facts->occurrences, &end, compare_occurrence_with_offset);
         left; left--) {
        const Occurrence *near = &facts->occurrences.items[left - 1];
        if (near->offset + LONGEST_COVER < word->offset)
            break;
        if (near->offset + near->length > word->offset && !(near->roles & ROLE_IMPLICIT) &&
            near->symbol != symbol_id_of_name(word->name))
            return false;
    }
    return true;
}

typedef struct {
    const StoredFile *file;
    Slice text;
    const Facts *facts;
    WordEntries *entries;
    Map indexes; /* from a key to its place in `entries` */
    WordList words;
    Span chunk;             /* that of the last word */
    ChunkFacts chunk_facts; /* its part of `facts`, borrowed */
} Finder;

/* The entry moves when another is added. */
static WordEntry *entry_of(Finder *finder, WordKey key)
{
    uint32_t index = map_intern(&finder->indexes, key, (uint32_t)finder->entries->count);
    if (index == finder->entries->count)
        vector_push(finder->entries, (WordEntry){.key = key, .file = finder->file->id});
    return &finder->entries->items[index];
}

static void add_tag(Finder *finder, const NameTag *tag)
{
    Slice spelling = slice_range(finder->text, tag->offset, tag->offset + tag->length);
    WordEntry *entry = entry_of(finder, word_key(*tag->name ? slice_of(tag->name) : spelling));
    if (entry->holds & WORD_HAS_TAGS)
        entry->holds |= WORD_HAS_MORE_TAGS;
    else
        entry->chunk = stored_chunk_of_offset(finder->file, tag->offset);
    entry->kinds |= 1U << tag->kind;
    if (tag->flags & TAG_PRIVATE)
        entry->holds |= WORD_IS_DEFINED_PRIVATELY;
    else
        entry->holds |= tag->flags & TAG_DECLARATION ? WORD_IS_DECLARED : WORD_IS_DEFINED;
}

/* Makes `part` the items of `all` that start within `span`. */
#define BORROW_SPAN(part, all, span, comparator)                                                   \
    do {                                                                                           \
        size_t first = vector_lower_bound(all, &(span).start, comparator);                         \
        (part)->count = vector_lower_bound(all, &(span).end, comparator) - first;                  \
        (part)->items = (part)->count ? (all)->items + first : NULL;                               \
    } while (0)

static const ChunkFacts *facts_around(Finder *finder, uint32_t offset)
{
    ChunkFacts *facts = &finder->chunk_facts;
    if (offset >= finder->chunk.start && offset < finder->chunk.end)
        return facts;
    const ChunkStart *start = &finder->file->chunks[stored_chunk_of_offset(finder->file, offset)];
    finder->chunk = (Span){.start = start[0].offset, .end = start[1].offset};
    BORROW_SPAN(&facts->occurrences, &finder->facts->occurrences, finder->chunk,
                compare_occurrence_with_offset);
    BORROW_SPAN(&facts->tags, &finder->facts->tags, finder->chunk, compare_tag_offset);
    return facts;
}

static Slice last_part(Slice path)
{
    size_t start = path.length;
    while (start && path.data[start - 1] != '/')
        start--;
    return slice_range(path, start, path.length);
}

static void add_word(Finder *finder, const Word *word)
{
    if (word->kind == WORD_PATH) {
        entry_of(finder, word_key(last_part(word->name)))->holds |= WORD_IS_FILE_NAME;
    } else if (chunk_word_is_a_use(facts_around(finder, word->offset), word)) {
        WordEntry *entry = entry_of(finder, word_key(word->name));
        entry->uses++;
        entry->holds |= WORD_IS_USED | (word->is_called ? WORD_IS_CALLED : 0) |
                        (word->is_argument ? WORD_IS_ARGUMENT : 0);
    }
}

static void scan_stretch(Finder *finder, Syntax syntax, uint32_t start, uint32_t end)
{
    Arena arena = {0};
    finder->words.count = 0;
    words_scan(syntax, slice_range(finder->text, start, end), &arena, &finder->words);
    vector_each (word, &finder->words) {
        word->offset += start;
        add_word(finder, word);
    }
    arena_release(&arena);
}

static int compare_span_end(const void *span, const void *offset)
{
    return ((const Span *)span)->end <= *(const uint32_t *)offset ? -1 : 1;
}

static bool is_unseen(Finder *finder, const Fill *fill, const Spans *inactive)
{
    size_t at = vector_lower_bound(inactive, &fill->offset, compare_span_end);
    if (!role_has_facts(finder->file->role) ||
        (at < inactive->count && inactive->items[at].start <= fill->offset))
        return true;
    if (!fill->name.length)
        return false;
    Word word = {.offset = (uint32_t)(fill->name.data - finder->text.data),
                 .length = (uint32_t)fill->name.length,
                 .name = fill->name};
    return chunk_word_is_a_use(facts_around(finder, word.offset), &word);
}

static void add_fill(Finder *finder, WordKey key)
{
    WordEntry *entry = entry_of(finder, key);
    entry->uses++;
    entry->holds |= WORD_IS_USED;
}

static bool may_be_cxx(const Finder *finder)
{
    static const char *const signs[] = {"::",     "\nclass ", "\ntemplate", "auto [",
                                        "auto &", "auto& ",   "return {"};
    Slice path = slice_of(finder->file->path);
    if (!slice_ends_with(path, ".h"))
        return !slice_ends_with(path, ".c");
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (slice_contains(finder->text, signs[i]))
            return true;
    return false;
}

/* In C, each list of values shows its type, and a field's name has a dot or an arrow before it. */
static void add_fills(Finder *finder, const Spans *inactive)
{
    Fills fills = {0};
    fills_scan(finder->text, &fills);
    bool is_cxx = fills.count && may_be_cxx(finder);
    vector_each (fill, &fills) {
        if ((!fill->name.length && !is_cxx) || !is_unseen(finder, fill, inactive))
            continue;
        bool is_field = fill->name.length && fill->name.data > finder->text.data &&
                        (fill->name.data[-1] == '.' || fill->name.data[-1] == '>');
        if (is_field || is_cxx)
            add_fill(finder, fill_key(fill->name, true));
        if (!is_field || is_cxx)
            add_fill(finder, fill_key(fill->name, false));
        add_fill(finder, ANY_FILL_KEY);
    }
    vector_release(&fills);
}

void file_words_keep_facts(const ChunkFacts *chunk, Facts *facts, Spans *inactive)
{
    vector_each (span, &chunk->inactive)
        vector_push(inactive, *span);
    vector_each (occurrence, &chunk->occurrences)
        vector_push(&facts->occurrences, *occurrence);
    vector_each (tag, &chunk->tags) {
        NameTag kept = *tag;
        kept.name = arena_string(&facts->arena, tag->name);
        kept.scope = "";
        vector_push(&facts->tags, kept);
    }
}

void file_words_find(const StoredFile *file, Slice text, const Facts *facts, const Spans *inactive,
                     WordEntries *entries)
{
    entries->count = 0;
    Finder finder = {.file = file, .text = text, .facts = facts, .entries = entries};
    vector_each (tag, &facts->tags)
        add_tag(&finder, tag);
    Syntax syntax = syntax_of(file->path, slice_of(""));
    if (syntax == SYNTAX_NONE)
        syntax = syntax_of(file->path, slice_range(text, 0, MIN(text.length, FIRST_LINE_BYTES)));
    if (syntax == SYNTAX_C)
        for (uint32_t chunk = 0; chunk < file->chunk_count; chunk++)
            scan_stretch(&finder, syntax, file->chunks[chunk].offset,
                         file->chunks[chunk + 1].offset);
    else if (syntax != SYNTAX_NONE)
        scan_stretch(&finder, syntax, 0, file->size);
    if (syntax == SYNTAX_C)
        add_fills(&finder, inactive);
    map_release(&finder.indexes);
    vector_release(&finder.words);
}
