#include "index/link/redact.h"

#include "base/map.h"
#include "index/link/words.h"
#include "text/lines.h"

static bool ends_line(char byte)
{
    return byte == '\n' || byte == '\r';
}

/* A token may span lines of a directive, which must go on after it as before. */
static void blank_token(char *text, Token token)
{
    uint32_t end = token.offset + token.length;
    for (uint32_t at = token.offset; at < end; at++)
        if (!ends_line(text[at]))
            text[at] = token.in_directive && at + 1 < end && ends_line(text[at + 1]) ? '\\' : ' ';
}

void redact_literals(Buffer *text)
{
    Lexer lexer = lexer_start(buffer_slice(text), 0);
    bool strings_hold_names = false; /* as in asm("call f"), which keeps f from being marked */
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        Slice spelling = token_text(lexer.text, token);
        if (token.kind == TOKEN_WORD)
            strings_hold_names |= word_precedes_names_in_strings(spelling);
        else if (token.kind == TOKEN_PUNCTUATION)
            strings_hold_names &= !strchr("):", spelling.data[0]);
        else if (token.kind != TOKEN_STRING || !strings_hold_names)
            blank_token(text->data, token);
    }
}

/* The two texts have the same lines. */
typedef struct {
    const Numbers *old_starts;
    Numbers new_starts;
} LineMap;

/* An offset past the last name of its line moves to that line's end. */
static uint32_t moved(const LineMap *map, uint32_t offset)
{
    uint32_t line = lines_index_of(map->old_starts, offset);
    uint32_t start = map->new_starts.items[line];
    if (line + 1 == map->new_starts.count)
        return start;
    return MIN(start + (offset - map->old_starts->items[line]),
               map->new_starts.items[line + 1] - 1);
}

static void move_range(const LineMap *map, uint32_t *offset, uint32_t *length)
{
    uint32_t end = moved(map, *offset + *length);
    *offset = moved(map, *offset);
    *length = end - *offset;
}

/* Each kind that chunks hold needs one of these. It must also drop whatever would give away the
 * withheld text, unless secrets_remove_figures has done so. */

static void redact_occurrence(const LineMap *map, Occurrence *occurrence)
{
    move_range(map, &occurrence->offset, &occurrence->length);
}

static void redact_detail(const LineMap *map, Detail *detail)
{
    detail->offset = moved(map, detail->offset);
    detail->start = moved(map, detail->start);
    detail->end = moved(map, detail->end);
}

static void redact_include(const LineMap *map, Include *include)
{
    move_range(map, &include->offset, &include->length);
}

/* There is none: the linker keeps no tags of a withheld file. */
static void redact_name_tag(const LineMap *map, const NameTag *tag)
{
    (void)map;
    (void)tag;
}

/* There is none of these either: see secrets_remove_figures. */
static void redact_macro_call(const LineMap *map, const MacroCall *call)
{
    (void)map;
    (void)call;
}

static void move_facts(const LineMap *map, LinkSource *source)
{
#define REDACT(tag, Type, kind, name)                                                              \
    vector_each (fact, &source->facts.name)                                                        \
        redact_##kind(map, fact);
    CHUNK_FACT_KINDS(REDACT)
    vector_each (span, &source->inactive) {
        span->start = moved(map, span->start);
        span->end = moved(map, span->end);
    }
    vector_keep_if(span, &source->inactive, span->start < span->end);
}

/* A copy of the text that has blanks where a fact starts or a name is covered, the names that are
 * spelled, and NUL everywhere else. */
static char *mark_names(const LinkSource *source)
{
    Slice text = buffer_slice(&source->text);
    char *marks = memory_allocate(text.length + 1, 1);
    Map spellings = {0};
    vector_each (symbol, &source->facts.symbols)
        map_put(&spellings, symbol->id, (uint32_t)(symbol - source->facts.symbols.items));
    vector_each (include, &source->facts.includes)
        marks[include->offset] = ' ';
    vector_each (occurrence, &source->facts.occurrences) {
        uint32_t at = map_get(&spellings, occurrence->symbol);
        Slice word = slice_range(text, occurrence->offset, occurrence->offset + occurrence->length);
        if (at != NONE && slice_is(word, source->facts.symbols.items[at].name))
            memcpy(marks + occurrence->offset, word.data, word.length);
        else if (!marks[occurrence->offset])
            marks[occurrence->offset] = ' ';
    }
    map_release(&spellings);
    return marks;
}

void redact_all_but_names(LinkSource *source)
{
    char *marks = mark_names(source);
    LineMap map = {.old_starts = &source->line_starts};
    Buffer names = {0};
    bool is_empty = source->role == FILE_TEXT || source->withheld == TEXT_NAMELESS;
    for (size_t line = 0; !is_empty && line + 1 < source->line_starts.count; line++) {
        uint32_t start = source->line_starts.items[line];
        uint32_t end = source->line_starts.items[line + 1];
        while (end > start && !marks[end - 1])
            end--;
        vector_push(&map.new_starts, (uint32_t)names.length);
        for (uint32_t at = start; at < end; at++)
            buffer_add(&names, marks[at] ? &marks[at] : " ", 1);
        buffer_add_byte(&names, '\n');
    }
    vector_push(&map.new_starts, (uint32_t)names.length);
    move_facts(&map, source);
    vector_each (relation, &source->facts.relations)
        relation->handover.place = relation->handover.from_call = relation->handover.to_call = 0;
    free(marks);
    vector_release(&source->line_starts);
    source->line_starts = map.new_starts;
    buffer_release(&source->text);
    source->text = names;
    source_find_chunks(source);
}
