#include "query/history/internal.h"

#include "base/hash.h"
#include "text/lexer.h"
#include "text/utf8.h"

#include <inttypes.h>

enum { LONGEST_VALUE = 400, BITS_PER_BYTE = 8 };

typedef struct {
    Query *query;
    const StoredFile *file;
    Arena *arena;
    Portraits *portraits;
    Buffer text; /* of the whole file */
    ChunkFacts facts;
    Map virtual_names;
    Map class_by_id; /* the place of each among the portraits */
    /* One macro's call may be the text of thousands of symbols, and is hashed once. */
    Span last_span;
    uint64_t last_body;
} Studio;

static bool begins_body(SymbolKind kind, Slice word, bool touches_name)
{
    if (kind == KIND_MACRO)
        return !touches_name || !slice_is(word, "(");
    return list_has("{ =", word) || (kind == KIND_CONSTRUCTOR && slice_is(word, ":"));
}

/* The head ends where the body or the initialiser begins. For a macro, that is its value.
 * `skipped` counts from the start of `span`. */
static void hash_tokens(Studio *studio, Span span, Span skipped, uint32_t name_end,
                        Portrait *portrait)
{
    Slice text = slice_range(buffer_slice(&studio->text), span.start, span.end);
    Lexer lexer = lexer_start(text, 0);
    bool is_macro = portrait->kind == KIND_MACRO;
    bool is_in_body = false;
    bool follows_scope = false;
    uint64_t unscoped = 0;
    int depth = 0;
    uint32_t previous_end = 0;
    Buffer value = {0};
    for (Token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END;) {
        Slice word = token_text(text, token);
        if (token.offset - skipped.start < skipped.end - skipped.start)
            continue;
        if (span.start + token.offset >= name_end && depth <= 0 && !is_in_body)
            is_in_body = begins_body(portrait->kind, word, span.start + token.offset == name_end);
        if (span.start + token.offset >= name_end)
            depth += slice_is(word, "(") - slice_is(word, ")");
        /* A method is the same inside its class and outside, where `Class::` is before its name. */
        if (span.start + token.offset == portrait->offset && follows_scope)
            portrait->head = unscoped;
        unscoped = follows_scope || slice_is(word, "::") ? unscoped : portrait->head;
        follows_scope = slice_is(word, "::");
        uint64_t *hash = is_in_body ? &portrait->body : &portrait->head;
        *hash = hash_add_slice(*hash, word);
        if (is_in_body && is_macro && value.length <= LONGEST_VALUE) {
            buffer_add_string(&value, value.length && token.offset > previous_end ? " " : "");
            buffer_add_slice(&value, word);
        }
        previous_end = token.offset + token.length;
    }
    Slice shown = buffer_slice(&value);
    shown.length = utf8_character_start(shown, LONGEST_VALUE);
    if (is_macro)
        portrait->value = arena_format(studio->arena, "%.*s%s", SLICE_ARGUMENTS(shown),
                                       shown.length < value.length ? "..." : "");
    buffer_release(&value);
}

static void take_text(Studio *studio, const Detail *detail, uint32_t length, bool is_spelled,
                      Portrait *portrait)
{
    Query *query = studio->query;
    bool is_made = !is_spelled || *detail->signature;
    portrait->signature =
        is_spelled || *detail->signature
            ? arena_string(studio->arena, declaration_signature(query, studio->file, detail, length,
                                                                portrait->kind))
            : "";
    Span span = {.start = MIN(detail->start, detail->offset),
                 .end = MAX(detail->end, detail->offset + length)};
    /* A type's members speak for its body, and a number for its text. */
    bool has_body = !kind_is_tag(portrait->kind) && portrait->kind != KIND_TYPEDEF &&
                    !(portrait->kind == KIND_ENUMERATOR && portrait->value) &&
                    (is_spelled || portrait->kind != KIND_FIELD);
    if (has_body && !is_spelled && span.start == studio->last_span.start &&
        span.end == studio->last_span.end) {
        portrait->body = studio->last_body;
    } else if (has_body) {
        Slice text = slice_range(buffer_slice(&studio->text), span.start, span.end);
        Span others = declarators_before(query, studio->file, detail, text);
        hash_tokens(studio, span, others, detail->offset + length, portrait);
        if (!is_spelled)
            portrait->body = hash_add_number(portrait->head, portrait->body);
        studio->last_body = portrait->body;
        studio->last_span = is_spelled ? (Span){0} : span;
    }
    if (is_made || !has_body) {
        portrait->head = 0;
        Lexer lexer = lexer_start(slice_of(portrait->signature), 0);
        for (Token token; portrait->kind != KIND_ENUMERATOR &&
                          (token = lexer_next_code(&lexer)).kind != TOKEN_END;)
            portrait->head = hash_add_slice(portrait->head, token_text(lexer.text, token));
    }
}

static void add_figure(Arena *arena, const char **figures, const char *figure)
{
    if (!*figures)
        *figures = arena_string(arena, figure);
    else if (!list_has(*figures, slice_of(figure)))
        *figures = arena_format(arena, "%s or %s", *figures, figure);
}

/* In bytes, and for a bit-field as BYTES:BITS. */
static const char *measure(Arena *arena, uint64_t bits, bool is_bit_field)
{
    return is_bit_field ? arena_format(arena, "%" PRIu64 ":%" PRIu64, bits / BITS_PER_BYTE,
                                       bits % BITS_PER_BYTE)
                        : arena_format(arena, "%" PRIu64, bits / BITS_PER_BYTE);
}

static void take_figures(Studio *studio, const Detail *detail, Portrait *portrait)
{
    Arena *arena = studio->arena;
    bool is_bit_field = detail->known & DETAIL_BIT_FIELD;
    if (detail->known & DETAIL_VALUE)
        add_figure(arena, &portrait->value, detail_value(studio->query, detail));
    if (detail->known & DETAIL_SIZE)
        add_figure(arena, &portrait->size, measure(arena, detail->size_bits, is_bit_field));
    if (detail->known & DETAIL_OFFSET)
        add_figure(arena, &portrait->field_offset,
                   measure(arena, detail->offset_bits, is_bit_field));
}

static Portrait begin(Studio *studio, const Symbol *symbol, uint32_t offset)
{
    Position place = position_at(studio->query, studio->file, offset);
    return (Portrait){.id = symbol->id,
                      .qualified = arena_string(studio->arena, symbol->qualified),
                      .kind = symbol->kind,
                      .flags = symbol->flags,
                      .compiler = hash_string(store_meta(studio->query->store)->clang_version),
                      .basis = file_basis(studio->file),
                      .file = studio->file,
                      .offset = offset,
                      .line = place.line,
                      .column = place.column,
                      .signature = ""};
}

static void note_virtual_method(Studio *studio, const Occurrence *name, const Symbol *method,
                                const char *signature)
{
    uint32_t owner = map_get(&studio->class_by_id, name->container);
    if (owner == NONE || !(method->flags & SYMBOL_VIRTUAL))
        return;
    const char **list = &studio->portraits->items[owner].virtual_methods;
    *list =
        arena_format(studio->arena, "%s%s%s", *list ? *list : "", *list ? ", " : "", method->name);
    /* Overloads are told apart by their parameters. */
    const char *parameters = strchr(signature, '(');
    if (parameters && !map_add(&studio->virtual_names, hash_add_string(owner, method->name)))
        *list = arena_format(studio->arena, "%s%s", *list, parameters);
}

static void take_occurrence(Studio *studio, const Occurrence *name)
{
    const SymbolEntry *entry = name->roles & (ROLE_DEFINITION | ROLE_DECLARATION)
                                   ? entry_find(studio->query, name->symbol)
                                   : NULL;
    if (!entry || (entry->symbol.flags & (SYMBOL_LOCAL | SYMBOL_OPEN)) || !*entry->symbol.name ||
        entry->symbol.kind == KIND_NAMESPACE ||
        (kind_is_tag(entry->symbol.kind) && !(name->roles & ROLE_DEFINITION)))
        return;
    Portrait portrait = begin(studio, &entry->symbol, name->offset);
    if (!(name->roles & ROLE_DEFINITION))
        portrait.role = entry->definitions ? PORTRAIT_DECLARATION : PORTRAIT_ONLY_DECLARATION;
    DetailList details = details_of(&studio->facts, name->offset, name->symbol);
    vector_each (detail, &details)
        take_figures(studio, detail, &portrait);
    if (details.count)
        take_text(studio, details.items, name->length, !(name->roles & ROLE_IMPLICIT), &portrait);
    if (portrait.kind == KIND_VARIABLE && portrait.role == PORTRAIT_DEFINITION)
        portrait.tables = tables_digest(studio->query, &entry->symbol, studio->file);
    note_virtual_method(studio, name, &entry->symbol, portrait.signature);
    if (kind_is_tag(portrait.kind))
        map_put(&studio->class_by_id, portrait.id, (uint32_t)studio->portraits->count);
    vector_push(studio->portraits, portrait);
}

static void take_tags(Studio *studio, uint32_t chunk)
{
    FoundTags tags = {0};
    tags_in_chunk(studio->query, studio->file, chunk, NULL, &tags);
    vector_each (found, &tags) {
        const NameTag *tag = &found->tag;
        if ((tag->flags & TAG_DECLARATION) || tag->kind == KIND_NAMESPACE)
            continue;
        Portrait portrait = begin(studio, &entry_of_tag(studio->query, found)->symbol, tag->offset);
        portrait.id = id_shown_for_tag(found);
        portrait.basis = BASIS_NAME;
        Detail detail = {
            .offset = tag->offset, .start = tag->start, .end = tag->end, .signature = ""};
        take_text(studio, &detail, tag->length, true, &portrait);
        vector_push(studio->portraits, portrait);
    }
    vector_release(&tags);
}

void portraits_read(Query *query, const StoredFile *file, Arena *arena, Portraits *portraits)
{
    Studio studio = {.query = query, .file = file, .arena = arena, .portraits = portraits};
    STORE_READ(query, store_text, file, 0, file->size, &studio.text);
    for (uint32_t chunk = 0; chunk < file->chunk_count && !query->failed; chunk++) {
        chunk_read_facts(query, file, chunk, &studio.facts);
        vector_each (name, &studio.facts.occurrences)
            take_occurrence(&studio, name);
        take_tags(&studio, chunk);
    }
    buffer_release(&studio.text);
    chunk_facts_release(&studio.facts);
    map_release(&studio.class_by_id);
    map_release(&studio.virtual_names);
}
