/* What is known of a name that may be a flag. The compiler gave the values of enumerators and
 * constants. That of a macro is known only if its body is a number, or one shifted by another. */
#include "query/tables/internal.h"

#include "text/lexer.h"

enum { WORD_BITS = 64, MOST_FLAGS = 256, LONGEST_DEFINITION = 512, FEWEST_BARE_FLAGS = 3 };

static bool read_integer(Arena *arena, Slice text, uint64_t *value)
{
    char *suffix = NULL;
    *value = strtoull(arena_slice(arena, text), &suffix, 0);
    return !suffix[strspn(suffix, "uUlL")];
}

static void read_macro(Query *query, const Hit *definition, Constant *constant)
{
    Line line = line_at_offset(query, definition->file, definition->offset);
    Slice body = slice_range(line.text, definition->offset + definition->length - line.start,
                             line.text.length);
    uint64_t numbers[2] = {0};
    size_t count = 0;
    size_t shifts = 0;
    Lexer lexer = lexer_start(body, 0);
    for (Token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END;) {
        Slice text = token_text(body, token);
        if (slice_is(text, "<<") && count == 1)
            shifts++;
        else if (token.kind == TOKEN_NUMBER && count == shifts && count < COUNT_OF(numbers) &&
                 read_integer(&query->answers, text, &numbers[count]))
            count++;
        else if (!slice_is(text, "(") && !slice_is(text, ")"))
            return;
    }
    constant->has_value = count == shifts + 1 && numbers[1] < WORD_BITS;
    constant->is_shift = shifts > 0;
    constant->value = constant->has_value ? numbers[0] << numbers[1] : 0;
}

Constant constant_of(Query *query, const Symbol *symbol)
{
    Hit definition = hits_first(query, entry_of(symbol), ROLE_DEFINITION);
    if (!definition.file)
        return (Constant){0};
    Constant constant = {.file = definition.file};
    if (symbol->kind == KIND_MACRO) {
        read_macro(query, &definition, &constant);
        return constant;
    }
    const ChunkFacts *facts = chunk_facts(
        query, definition.file, stored_chunk_of_offset(definition.file, definition.offset));
    DetailList details = details_of(facts, definition.offset, symbol->id);
    vector_each (detail, &details) {
        if (!(detail->known & DETAIL_VALUE))
            continue;
        constant.has_value = true;
        constant.value = (uint64_t)detail->value;
    }
    return constant;
}

static bool has_brace_between(Query *query, const Declared *before, const Declared *after)
{
    Buffer text = {0};
    add_file_text(query, before->hit.file, before->hit.offset, after->hit.offset, &text);
    Lexer lexer = lexer_start(buffer_slice(&text), 0);
    Token token = lexer_next_code(&lexer);
    while (token.kind != TOKEN_END && !slice_is(token_text(lexer.text, token), "}"))
        token = lexer_next_code(&lexer);
    buffer_release(&text);
    return token.kind != TOKEN_END;
}

static void add_enumerators(Query *query, const StoredFile *file, uint32_t chunk, Body *body)
{
    ChunkFacts facts = {0};
    chunk_read_facts(query, file, chunk, &facts);
    vector_each (detail, &facts.details) {
        SymbolEntry *entry =
            detail->known & DETAIL_VALUE ? entry_find(query, detail->symbol) : NULL;
        if (!entry || entry->symbol.kind != KIND_ENUMERATOR)
            continue;
        Declared member = {{.file = file, .offset = detail->offset, .entry = entry}, *detail, 0};
        member.detail.signature = "";
        vector_push(&body->members, member);
    }
    chunk_facts_release(&facts);
}

/* An enumeration without a name is no symbol, so its members are the enumerators that no closing
 * brace parts from this one. Those of a very long one are found only nearby. */
static Body unnamed_enumeration(Query *query, const Hit *definition)
{
    Body body = {0};
    const StoredFile *file = definition->file;
    uint32_t middle = stored_chunk_of_offset(file, definition->offset);
    for (uint32_t chunk = middle - MIN(middle, 1); chunk < MIN(middle + 2, file->chunk_count);
         chunk++)
        add_enumerators(query, file, chunk, &body);
    Declared *members = body.members.items;
    size_t first = 0;
    while (first < body.members.count && members[first].hit.offset < definition->offset)
        first++;
    if (first == body.members.count) {
        body.members.count = 0;
        return body;
    }
    size_t end = first + 1;
    while (first > 0 && !has_brace_between(query, &members[first - 1], &members[first]))
        first--;
    while (end < body.members.count && !has_brace_between(query, &members[end - 1], &members[end]))
        end++;
    memmove(members, members + first, (end - first) * sizeof *members);
    body.members.count = end - first;
    return body;
}

Body enumeration_around(Query *query, const Symbol *symbol)
{
    Hit definition = symbol->kind == KIND_ENUMERATOR
                         ? hits_first(query, entry_of(symbol), ROLE_DEFINITION)
                         : (Hit){0};
    if (!definition.file)
        return (Body){0};
    SymbolEntry *owner = entry_find(query, definition.container);
    return owner && owner->symbol.kind == KIND_ENUM ? body_read(query, owner)
                                                    : unnamed_enumeration(query, &definition);
}

static bool is_written_as_bits(Query *query, const Declared *member)
{
    Buffer text = {0};
    add_file_text(query, member->hit.file, member->detail.start,
                  MIN(member->detail.end, member->detail.start + LONGEST_DEFINITION), &text);
    bool is = strchr(buffer_string(&text), '|') || strstr(buffer_string(&text), "<<");
    buffer_release(&text);
    return is;
}

/* {1, 2, 4} and {1, 2, A | B} are flags. {1, 2, 3} are not. */
bool enumeration_has_flags(Query *query, const Body *enumeration)
{
    size_t count = enumeration->members.count;
    size_t single = 0;
    size_t written_as_bits = 0;
    size_t others = 0;
    for (size_t i = 0; count <= MOST_FLAGS && i < count; i++) {
        const Declared *member = &enumeration->members.items[i];
        uint64_t value = (uint64_t)member->detail.value;
        bool is_bits = value && is_written_as_bits(query, member);
        single += is_one_bit(value);
        written_as_bits += is_bits;
        others += value && !is_one_bit(value) && !is_bits;
    }
    return written_as_bits > others || (!others && single >= FEWEST_BARE_FLAGS);
}
