/* Reads the definition of a macro or a constant variable that may be a flag. The compiler gives no
 * value for a macro, and for neither does it tell which flags it joins. So this reads the few forms
 * in which flags are written, and gives up on any other:
 *
 *     0x10    1 << 4    BIT(4)    OTHER    READ | WRITE    ALL & ~WRITE */
#include "query/tables/internal.h"

#include "query/core/target.h"
#include "text/lexer.h"

enum { WORD_BITS = 64, LONGEST_DEFINITION = 1024, DEEPEST = 32, MOST_NAMES = 256 };

typedef struct {
    FlagEvaluation *evaluation;
    const StoredFile *file;
    bool is_macro;
    Lexer lexer;
    Slice next; /* empty at the end of the definition */
} Definition;

typedef struct {
    Constant constant;
    const Symbol *symbol; /* if it is a single name */
} Term;

static Term read_or(Definition *definition);
static Constant evaluate(FlagEvaluation *evaluation, const Symbol *symbol, const Hit *place);

static Slice advance(Definition *definition)
{
    Slice taken = definition->next;
    Token token = lexer_next_code(&definition->lexer);
    bool is_end = token.kind == TOKEN_END || (token.starts_line && definition->is_macro);
    definition->next = is_end ? slice_of("") : token_text(definition->lexer.text, token);
    if (token.kind == TOKEN_END && definition->lexer.text.length == LONGEST_DEFINITION)
        definition->next = slice_of("..."); /* which nothing accepts, as the rest was not read */
    if (is_end)
        definition->lexer.at = (uint32_t)definition->lexer.text.length;
    return taken;
}

static bool take(Definition *definition, const char *text)
{
    return slice_is(definition->next, text) && advance(definition).length;
}

/* It lives in the answers. */
static Slice text_after(Query *query, const Hit *name)
{
    Buffer text = {0};
    uint32_t end = name->offset + name->length;
    add_file_text(query, name->file, end, end + LONGEST_DEFINITION, &text);
    return answer_take_text(query, &text);
}

/* `text` is what follows the name, and has a NUL after it. */
static Definition start(FlagEvaluation *evaluation, const StoredFile *file, Slice text,
                        bool is_macro)
{
    Definition definition = {evaluation, file, is_macro, .lexer = lexer_start(text, 0)};
    definition.lexer.at_line_start = false;
    advance(&definition);
    return definition;
}

/* Whether it is `(n) (1 << (n))`, perhaps with a type or a macro such as UL() around the 1. */
static bool makes_a_bit(FlagEvaluation *evaluation, const Hit *place)
{
    Slice body = text_after(evaluation->query, place);
    Definition definition = start(evaluation, place->file, body, true);
    bool fits = slice_starts_with(body, "(") && take(&definition, "(");
    Slice parameter = advance(&definition);
    fits = fits && take(&definition, ")");
    size_t ones = 0;
    while (fits && !take(&definition, "<<")) {
        Slice text = advance(&definition);
        bool is_number = text.length && (unsigned)(*text.data - '0') < 10;
        if (is_number)
            fits = strtoull(text.data, NULL, 0) == 1 && !ones++;
        else
            fits = text.length && !slice_equal(text, parameter) &&
                   (is_word_byte(*text.data) || slice_is(text, "(") || slice_is(text, ")"));
    }
    while (take(&definition, "("))
        continue;
    fits = fits && ones && slice_equal(advance(&definition), parameter);
    while (take(&definition, ")"))
        continue;
    return fits && !definition.next.length;
}

/* The only macro, enumerator or variable of that name in the same file, or else in the index. */
static const Symbol *find_name(const Definition *definition, Slice name, Hit *place)
{
    Query *query = definition->evaluation->query;
    SymbolList symbols = {0};
    Error malformed;
    if (definition->evaluation->names++ < MOST_NAMES)
        query_target(query, arena_slice(&query->answers, name), NULL, &symbols, &malformed);
    const Symbol *found = NULL;
    size_t near = 0;
    size_t all = 0;
    for (size_t i = 0; symbols.count <= MOST_NAMES && i < symbols.count; i++) {
        const Symbol *symbol = symbols.items[i];
        if (symbol->kind != KIND_MACRO && symbol->kind != KIND_ENUMERATOR &&
            symbol->kind != KIND_VARIABLE)
            continue;
        Hit hit = hits_first(query, entry_of(symbol), ROLE_DEFINITION);
        all += hit.file != NULL;
        near += hit.file == definition->file;
        if (hit.file && (!near || hit.file == definition->file)) {
            found = symbol;
            *place = hit;
        }
    }
    return near == 1 || all == 1 ? found : NULL;
}

static Term read_name(Definition *definition, Slice name)
{
    FlagEvaluation *evaluation = definition->evaluation;
    Hit place = {0};
    const Symbol *symbol = find_name(definition, name, &place);
    if (!symbol)
        return (Term){0};
    if (symbol->kind != KIND_MACRO || !take(definition, "("))
        return (Term){evaluate(evaluation, symbol, &place), symbol};
    Constant count = read_or(definition).constant;
    if (!count.has_value || count.value >= WORD_BITS || !take(definition, ")") ||
        !makes_a_bit(evaluation, &place))
        return (Term){0};
    uint64_t bit = (uint64_t)1 << count.value;
    return (Term){.constant = {.has_value = true, .is_bits = true, .value = bit, .step = bit}};
}

static Term read_operand(Definition *definition)
{
    FlagEvaluation *evaluation = definition->evaluation;
    Slice text = advance(definition);
    Term term = {0};
    if (!text.length || evaluation->depth >= DEEPEST)
        return term;
    evaluation->depth++;
    if (slice_is(text, "(")) {
        term = read_or(definition);
        term.constant.has_value &= take(definition, ")");
    } else if (slice_is(text, "~")) {
        Constant removed = read_operand(definition).constant;
        term.constant = (Constant){.has_value = removed.has_value, .value = ~removed.value};
    } else if ((unsigned)(*text.data - '0') < 10) {
        char *suffix = NULL;
        bool is_binary = slice_starts_with(text, "0b");
        term.constant.value = strtoull(text.data + (is_binary ? 2 : 0), &suffix, is_binary ? 2 : 0);
        term.constant.has_value = suffix + strspn(suffix, "uUlL") == text.data + text.length;
    } else if (is_word_byte(*text.data)) {
        term = read_name(definition, text);
    }
    evaluation->depth--;
    return term;
}

static Term read_shift(Definition *definition)
{
    Term base = read_operand(definition);
    if (!take(definition, "<<"))
        return base;
    Constant count = read_operand(definition).constant;
    if (!base.constant.has_value || !count.has_value || count.value >= WORD_BITS)
        return (Term){0};
    return (Term){.constant = {.has_value = true,
                               .is_bits = true,
                               .value = base.constant.value << count.value,
                               .step = (uint64_t)1 << count.value}};
}

static Term read_and(Definition *definition)
{
    Term term = read_shift(definition);
    while (term.constant.has_value && take(definition, "&")) {
        Constant other = read_shift(definition).constant;
        term = (Term){.constant = {.has_value = other.has_value,
                                   .is_bits = term.constant.is_bits,
                                   .value = term.constant.value & other.value}};
    }
    return term;
}

/* `READ | WRITE` joins flags. `BASE | 3` is more likely one of a numbered series. */
static Term read_or(Definition *definition)
{
    Term term = read_and(definition);
    if (!slice_is(definition->next, "|"))
        return term;
    Constant all = {.has_value = true, .is_bits = true};
    Hashes names = {0};
    for (;; term = read_and(definition)) {
        all.has_value &= term.constant.has_value;
        all.is_bits &= term.constant.is_bits || (term.symbol && is_one_bit(term.constant.value));
        all.value |= term.constant.value;
        if (term.symbol)
            vector_push(&names, term.symbol->id);
        if (!all.has_value || !take(definition, "|"))
            break;
    }
    vector_each (id, &names)
        if (all.has_value && definition->evaluation->joined)
            map_add(definition->evaluation->joined, *id);
    vector_release(&names);
    return (Term){.constant = all};
}

Constant constant_of_body(FlagEvaluation *evaluation, const StoredFile *file, Slice text)
{
    Definition definition = start(evaluation, file, text, true);
    Constant constant =
        slice_starts_with(text, "(") ? (Constant){0} : read_or(&definition).constant;
    if (!constant.has_value || definition.next.length)
        constant = (Constant){0};
    constant.file = file;
    return constant;
}

static Constant evaluate(FlagEvaluation *evaluation, const Symbol *symbol, const Hit *place)
{
    if (symbol->kind == KIND_MACRO)
        return constant_of_body(evaluation, place->file, text_after(evaluation->query, place));
    Constant constant = compiled_constant(evaluation->query, symbol, place);
    if (symbol->kind != KIND_VARIABLE || !constant.has_value)
        return constant;
    Definition definition =
        start(evaluation, place->file, text_after(evaluation->query, place), false);
    if (take(&definition, "=") || take(&definition, "{")) {
        Constant written = read_or(&definition).constant;
        constant.is_bits = written.has_value && written.is_bits && written.value == constant.value;
    }
    return constant;
}

Constant constant_of(Query *query, const Symbol *symbol, Map *joined)
{
    Hit place = hits_first(query, entry_of(symbol), ROLE_DEFINITION);
    FlagEvaluation evaluation = {.query = query, .joined = joined};
    return place.file ? evaluate(&evaluation, symbol, &place) : (Constant){0};
}
