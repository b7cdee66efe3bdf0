/* What is known of a name that may be a flag: its value, and whether its enumeration is one of
 * bits. The compiler gave the values of enumerators and constants. */
#include "query/tables/internal.h"

#include "text/lexer.h"

enum { MOST_FLAGS = 256, LONGEST_DEFINITION = 512, FEWEST_BARE_FLAGS = 3 };

static void add_definition(Query *query, const StoredFile *file, const Detail *detail, Buffer *out)
{
    add_file_text(query, file, detail->start, MIN(detail->end, detail->start + LONGEST_DEFINITION),
                  out);
}

/* The 16 of `NAME = 3 << 4`; else 0. */
static uint64_t read_step(Query *query, const StoredFile *file, const Detail *detail)
{
    Buffer text = {0};
    add_definition(query, file, detail, &text);
    const char *equals = strchr(buffer_string(&text), '=');
    char *end = NULL;
    uint64_t base = equals ? strtoull(equals + strspn(equals, "=( \t"), &end, 0) : 0;
    bool is_shift = base && string_starts_with(end + strspn(end, "uUlL \t"), "<<");
    buffer_release(&text);
    return is_shift ? (uint64_t)detail->value / base : 0;
}

Constant compiled_constant(Query *query, const Symbol *symbol, const Hit *definition)
{
    const StoredFile *file = definition->file;
    Constant constant = {.file = file};
    const ChunkFacts *facts = facts_at_offset(query, file, definition->offset);
    DetailList details = details_of(facts, definition->offset, symbol->id);
    Detail found = {0};
    vector_each (detail, &details)
        if (detail->known & DETAIL_VALUE)
            found = *detail;
    if (found.known) {
        constant.has_value = true;
        constant.value = (uint64_t)found.value;
        constant.step = read_step(query, file, &found);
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
    add_definition(query, member->hit.file, &member->detail, &text);
    const char *written = buffer_string(&text);
    bool is = strchr(written, '|') || strstr(written, "<<") ||
              (strstr(written, "BIT(") && is_one_bit((uint64_t)member->detail.value));
    buffer_release(&text);
    return is;
}

Siblings siblings_in_enumeration(Query *query, const Body *enumeration)
{
    Siblings siblings = {0};
    for (size_t i = 0; enumeration->members.count <= MOST_FLAGS && i < enumeration->members.count;
         i++) {
        const Declared *member = &enumeration->members.items[i];
        uint64_t value = (uint64_t)member->detail.value;
        vector_push(&siblings, (Sibling){member->hit.entry->symbol.name, value,
                                         value && is_written_as_bits(query, member)});
    }
    return siblings;
}

/* The bits of the single flags that a name repeats, as `READ_WRITE` or `kLoadStore` does. */
static uint64_t bits_in_name(const Siblings *siblings, const char *name)
{
    uint64_t bits = 0;
    vector_each (sibling, siblings) {
        const char *last = strrchr(sibling->name, '_');
        const char *word = last ? last + 1 : sibling->name + strspn(sibling->name, "ke");
        if (is_one_bit(sibling->value) && strlen(word) > 1 && strstr(name, word))
            bits |= sibling->value;
    }
    return bits;
}

/* How many of the siblings look like what. Those that are 0 are left out. */
typedef struct {
    size_t single; /* bits */
    size_t written_as_bits;
    size_t numbers;       /* neither, and no mask of all the single ones, such as a bare 3 */
    uint64_t number_bits; /* that any of those has */
} Census;

static Census take_census(const Siblings *siblings)
{
    Census census = {0};
    uint64_t all = 0;
    vector_each (sibling, siblings) {
        if (is_one_bit(sibling->value)) {
            census.single++;
            all |= sibling->value;
        }
    }
    vector_each (sibling, siblings) {
        uint64_t value = sibling->value;
        bool is_several = value && !is_one_bit(value);
        bool is_bits = sibling->is_written_as_bits ||
                       (is_several && bits_in_name(siblings, sibling->name) == value);
        bool is_all = census.single >= FEWEST_BARE_FLAGS && (value & all) == all;
        census.written_as_bits += is_bits;
        if (is_several && !is_bits && !is_all) {
            census.numbers++;
            census.number_bits |= value;
        }
    }
    return census;
}

static bool shows_flags(Census census)
{
    return census.written_as_bits > census.numbers ||
           (!census.numbers && census.single >= FEWEST_BARE_FLAGS);
}

/* {1, 2, 4}, {1, 2, 4, 7} and {1, 2, A | B} are flags. {1, 2, 3} are not. */
bool enumeration_has_flags(Query *query, const Body *enumeration)
{
    Siblings siblings = siblings_in_enumeration(query, enumeration);
    bool has_flags = shows_flags(take_census(&siblings));
    vector_release(&siblings);
    return has_flags;
}

bool siblings_count_through(const Siblings *siblings, uint64_t value)
{
    Census census = siblings->count <= MOST_FLAGS ? take_census(siblings) : (Census){0};
    return (census.number_bits & value) && !shows_flags(census);
}

bool enumeration_counts(Query *query, const Body *enumeration)
{
    if (enumeration->members.count > MOST_FLAGS)
        return true;
    /* No one leaves it to the compiler to number a mask. */
    vector_each (member, &enumeration->members) {
        Buffer text = {0};
        if (member->detail.value == (1 | 2))
            add_definition(query, member->hit.file, &member->detail, &text);
        bool is_counted = slice_is(buffer_slice(&text), member->hit.entry->symbol.name);
        buffer_release(&text);
        if (is_counted)
            return !enumeration_has_flags(query, enumeration);
    }
    return false;
}
