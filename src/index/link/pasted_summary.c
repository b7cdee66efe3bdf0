/* Writes what pasted_names.c needs of one file. A summary has three lists: the names that the file
 * spells, its macros, and those of its macro calls that have another name. A *piece* is the hash of
 * a word or a number. */
#include "index/link/pasted_names.h"

#include "base/hash.h"
#include "base/sort.h"
#include "facts/bindings.h"
#include "index/link/flows.h"
#include "text/lexer.h"
#include "text/lines.h"

typedef struct {
    const LinkSource *source;
    bool are_flags_withheld;
    bool lacks_sources; /* a guessed unit may have read a withheld file, and left no trace of it */
    Map spelled;
    Numbers line_starts;
    size_t next_call; /* among the file's MacroCalls */
} Summarizer;

static bool is_macro(const Facts *facts, SymbolId id)
{
    const Symbol *symbol = facts_symbol(facts, id);
    return symbol && symbol->kind == KIND_MACRO;
}

static bool is_piece(Token token)
{
    return token.kind == TOKEN_WORD || token.kind == TOKEN_NUMBER;
}

/* `definition` is what follows #define. The macro's name and its parameters are no pieces. */
static void put_pieces_of_macro(Slice definition, Buffer *out)
{
    Lexer lexer = lexer_start(definition, 0);
    Token token = lexer_next_code(&lexer);
    Map seen = {0};
    if (slice_starts_with(slice_range(definition, lexer.at, definition.length), "("))
        while (token.kind != TOKEN_END && !slice_is(token_text(definition, token), ")")) {
            token = lexer_next_code(&lexer);
            map_add(&seen, hash_slice(token_text(definition, token)));
        }
    while ((token = lexer_next_code(&lexer)).kind != TOKEN_END)
        if (is_piece(token) && map_add(&seen, hash_slice(token_text(definition, token))))
            wire_put_hash(out, hash_slice(token_text(definition, token)));
    map_release(&seen);
}

static void put_spelled_names(Summarizer *summarizer, Buffer *out)
{
    const Facts *facts = &summarizer->source->facts;
    vector_each (occurrence, &facts->occurrences) {
        const Symbol *symbol = facts_symbol(facts, occurrence->symbol);
        if (symbol && !(occurrence->roles & ROLE_IMPLICIT) && !symbol_is_bare_name(symbol) &&
            map_add(&summarizer->spelled, hash_string(symbol->name)))
            wire_put_hash(out, hash_string(symbol->name));
    }
}

static void put_macros(const LinkSource *source, Buffer *out)
{
    Buffer pieces = {0};
    vector_each (detail, &source->facts.details) {
        if (!is_macro(&source->facts, detail->symbol))
            continue;
        buffer_set_length(&pieces, 0);
        if (!source->withheld)
            put_pieces_of_macro(
                slice_range(buffer_slice(&source->text), detail->offset, detail->end), &pieces);
        wire_put_number(out, binding_key(detail->symbol));
        wire_put_number(out, source->withheld != TEXT_STORED);
        wire_put_slice(out, buffer_slice(&pieces));
    }
    buffer_release(&pieces);
}

/* The text of a call, and the line of each token in it, which __LINE__ may have given. */
static void put_pieces_of_text(const Summarizer *summarizer, Span call, Buffer *out)
{
    Slice text = slice_range(buffer_slice(&summarizer->source->text), 0, call.end);
    Lexer lexer = lexer_start(text, call.start);
    Buffer number = {0};
    uint32_t last_line = 0;
    for (Token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END;) {
        if (is_piece(token))
            wire_put_hash(out, hash_slice(token_text(text, token)));
        uint32_t line = lines_index_of(&summarizer->line_starts, token.offset) + 1;
        if (line == last_line)
            continue;
        last_line = line;
        buffer_set_length(&number, 0);
        buffer_format(&number, "%u", line);
        wire_put_hash(out, hash_slice(buffer_slice(&number)));
    }
    buffer_release(&number);
}

/* Appends the keys of the macros that the call reached, and the pieces of those that no file has.
 * False if that may not be all, or if some of those are withheld. */
static bool put_bindings(Summarizer *summarizer, Span span, Buffer *keys, Buffer *pieces)
{
    const MacroCallRows *calls = &summarizer->source->facts.macro_calls;
    Bindings bindings = {0};
    bool is_bound = false;
    bool has_withheld_flag = false;
    for (; summarizer->next_call < calls->count; summarizer->next_call++) {
        const MacroCall *call = &calls->items[summarizer->next_call];
        if (call->offset >= span.end)
            break;
        if (call->offset < span.start || !bindings_decode(call->bindings, call->length, &bindings))
            continue;
        is_bound = true;
        vector_each (key, &bindings.in_tree)
            wire_put_number(keys, *key);
        vector_each (macro, &bindings.outside)
            wire_put_number(keys, *macro >> 32);
        vector_each (definition, &bindings.built_in)
            put_pieces_of_macro(slice_of(*definition), pieces);
        has_withheld_flag |= summarizer->are_flags_withheld && bindings.flags.count;
        for (size_t i = 0; !summarizer->are_flags_withheld && i < bindings.flags.count; i++)
            put_pieces_of_macro(slice_of(bindings.flags.items[i]), pieces);
    }
    bindings_release(&bindings);
    return is_bound && !has_withheld_flag;
}

/* `names` has the id and the name of each symbol at the call that the file does not spell. */
static void put_call(Summarizer *summarizer, Span span, Slice names, Buffer *out)
{
    Buffer keys = {0};
    Buffer pieces = {0};
    Buffer call = {0};
    put_pieces_of_text(summarizer, span, &pieces);
    bool is_doubtful = !put_bindings(summarizer, span, &keys, &pieces) ||
                       summarizer->source->withheld || summarizer->lacks_sources;
    wire_put_slice(&call, names);
    wire_put_slice(&call, buffer_slice(&keys));
    wire_put_slice(&call, buffer_slice(&pieces));
    wire_put_number(&call, is_doubtful);
    wire_put_slice(out, buffer_slice(&call));
    buffer_release(&call);
    buffer_release(&pieces);
    buffer_release(&keys);
}

static int compare_starts(const void *left, const void *right)
{
    return COMPARE(((const Span *)left)->start, ((const Span *)right)->start);
}

/* The text of the macro calls, sorted. They may overlap. */
static SpanRows find_calls(const LinkSource *source)
{
    const Facts *facts = &source->facts;
    SpanRows spans = {0};
    vector_each (use, &facts->occurrences)
        if ((use->roles & ROLE_USE) && (!spans.count || use->offset >= vector_last(&spans).end) &&
            is_macro(facts, use->symbol) && !is_macro(facts, use->container))
            vector_push(&spans, (Span){.start = use->offset,
                                       .end = end_of_macro_call(buffer_slice(&source->text),
                                                                use->offset + use->length)});
    vector_each (call, &facts->macro_calls)
        vector_push(&spans, (Span){.start = call->offset, .end = call->offset + call->length});
    vector_sort(&spans, compare_starts);
    return spans;
}

/* Appends the words of a name that the file does not spell. Those in parentheses, as in
 * "(unnamed)", are no names, and the suffix of `operator""_km` is not spelled alone. */
static void put_unspelled(const Summarizer *summarizer, SymbolId id, const char *name, Buffer *out)
{
    Lexer lexer = lexer_start(slice_of(name), 0);
    size_t depth = 0;
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        Slice word = token_text(lexer.text, token);
        depth += slice_is(word, "(");
        depth -= depth && slice_is(word, ")");
        if (token.kind == TOKEN_WORD && !depth && !word_is_keyword(word) &&
            !(token.offset && name[token.offset - 1] == '"') &&
            !map_has(&summarizer->spelled, hash_slice(word))) {
            wire_put_hash(out, id);
            wire_put_slice(out, word);
        }
    }
}

static void put_calls(Summarizer *summarizer, Buffer *out)
{
    const Facts *facts = &summarizer->source->facts;
    SpanRows spans = find_calls(summarizer->source);
    Buffer names = {0};
    for (size_t next_span = 0, at = 0; next_span < spans.count;) {
        Span span = spans.items[next_span++];
        for (; next_span < spans.count && spans.items[next_span].start < span.end; next_span++)
            span.end = MAX(span.end, spans.items[next_span].end);
        buffer_set_length(&names, 0);
        for (; at < facts->occurrences.count && facts->occurrences.items[at].offset < span.end;
             at++) {
            const Occurrence *occurrence = &facts->occurrences.items[at];
            const Symbol *symbol = facts_symbol(facts, occurrence->symbol);
            if (occurrence->offset >= span.start && (occurrence->roles & ROLE_IMPLICIT) && symbol)
                put_unspelled(summarizer, symbol->id, symbol->name, &names);
        }
        if (names.length)
            put_call(summarizer, span, buffer_slice(&names), out);
    }
    buffer_release(&names);
    vector_release(&spans);
}

/* A name may have been pasted in a withheld file that only a guessed unit read. No call of that
 * file is known, so all the names and scopes here count as one call without any text. */
static void put_names_without_calls(Summarizer *summarizer, Buffer *out)
{
    Buffer names = {0};
    vector_each (symbol, &summarizer->source->facts.symbols)
        if (!symbol_is_bare_name(symbol))
            put_unspelled(summarizer, symbol->id, symbol->qualified, &names);
    put_call(summarizer, (Span){0}, buffer_slice(&names), out);
    buffer_release(&names);
}

void pasted_names_summarize(const LinkInput *input, const LinkSource *source, Buffer *summary)
{
    Summarizer summarizer = {.source = source,
                             .are_flags_withheld = input->flags_withheld,
                             .lacks_sources =
                                 input->guess_read_withheld && source->role == FILE_GUESSED};
    Buffer lists[3] = {0};
    if (source->withheld != TEXT_NAMELESS) {
        lines_find(buffer_slice(&source->text), &summarizer.line_starts);
        put_spelled_names(&summarizer, &lists[0]);
        put_macros(source, &lists[1]);
        put_calls(&summarizer, &lists[2]);
        if (summarizer.lacks_sources)
            put_names_without_calls(&summarizer, &lists[2]);
    }
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        wire_put_slice(summary, buffer_slice(&lists[i]));
        buffer_release(&lists[i]);
    }
    vector_release(&summarizer.line_starts);
    map_release(&summarizer.spelled);
}
