/* Reduces each definition and declaration of a file to a snapshot: its name, place and figures, and
 * hashes of its tokens, so that a change of spacing or comments is no change. */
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
    Snapshots *snapshots;
    Buffer text; /* of the whole file */
    ChunkFacts facts;
    Map virtual_names;
    Map class_by_id; /* the place of each among the snapshots */
    /* One macro's call may be the text of thousands of symbols, and is hashed once. */
    Span last_span;
    uint64_t last_body;
} SnapshotReader;

static bool begins_body(SymbolKind kind, Slice word, bool touches_name)
{
    if (kind == KIND_MACRO)
        return !touches_name || !slice_is(word, "(");
    return list_has("{ =", word) || (kind == KIND_CONSTRUCTOR && slice_is(word, ":"));
}

static Token next_outside(Lexer *lexer, Span skipped)
{
    Token token = lexer_next_code(lexer);
    while (token.kind != TOKEN_END && token.offset >= skipped.start && token.offset < skipped.end)
        token = lexer_next_code(lexer);
    return token;
}

/* The head ends where the body or the initialiser begins. For a macro, that is its value.
 * `skipped` counts from the start of `span`. */
static void hash_tokens(SnapshotReader *reader, Span span, Span skipped, uint32_t name_end,
                        Snapshot *snapshot)
{
    Slice text = slice_range(buffer_slice(&reader->text), span.start, span.end);
    Lexer lexer = lexer_start(text, 0);
    bool is_macro = snapshot->kind == KIND_MACRO;
    bool is_in_body = false;
    bool follows_scope = false;
    uint64_t unscoped = 0;
    int depth = 0;
    uint32_t previous_end = 0;
    Buffer value = {0};
    for (Token token; (token = next_outside(&lexer, skipped)).kind != TOKEN_END;) {
        Slice word = token_text(text, token);
        if (span.start + token.offset >= name_end && depth <= 0 && !is_in_body)
            is_in_body = begins_body(snapshot->kind, word, span.start + token.offset == name_end);
        if (span.start + token.offset >= name_end)
            depth += slice_is(word, "(") - slice_is(word, ")");
        /* A method is the same inside its class and outside, where `Class::` is before its name. */
        if (span.start + token.offset == snapshot->offset && follows_scope)
            snapshot->head = unscoped;
        unscoped = follows_scope || slice_is(word, "::") ? unscoped : snapshot->head;
        follows_scope = slice_is(word, "::");
        uint64_t *hash = is_in_body ? &snapshot->body : &snapshot->head;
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
        snapshot->value = arena_format(reader->arena, "%.*s%s", SLICE_ARGUMENTS(shown),
                                       shown.length < value.length ? "..." : "");
    buffer_release(&value);
}

static void take_text(SnapshotReader *reader, const Detail *detail, uint32_t length,
                      bool is_spelled, Snapshot *snapshot)
{
    Query *query = reader->query;
    bool is_made = !is_spelled || *detail->signature;
    snapshot->signature =
        is_spelled || *detail->signature
            ? arena_string(reader->arena, declaration_signature(query, reader->file, detail, length,
                                                                snapshot->kind))
            : "";
    Span span = {.start = MIN(detail->start, detail->offset),
                 .end = MAX(detail->end, detail->offset + length)};
    /* A type's members speak for its body, and a number for its text. */
    bool has_body = !kind_is_tag(snapshot->kind) && snapshot->kind != KIND_TYPEDEF &&
                    !(snapshot->kind == KIND_ENUMERATOR && snapshot->value) &&
                    (is_spelled || snapshot->kind != KIND_FIELD);
    if (has_body && !is_spelled && span.start == reader->last_span.start &&
        span.end == reader->last_span.end) {
        snapshot->body = reader->last_body;
    } else if (has_body) {
        Slice text = slice_range(buffer_slice(&reader->text), span.start, span.end);
        Span others = declarators_before(query, reader->file, detail, text);
        hash_tokens(reader, span, others, detail->offset + length, snapshot);
        if (!is_spelled)
            snapshot->body = hash_add_number(snapshot->head, snapshot->body);
        reader->last_body = snapshot->body;
        reader->last_span = is_spelled ? (Span){0} : span;
    }
    if (is_made || !has_body) {
        snapshot->head = 0;
        Lexer lexer = lexer_start(slice_of(snapshot->signature), 0);
        for (Token token; snapshot->kind != KIND_ENUMERATOR &&
                          (token = lexer_next_code(&lexer)).kind != TOKEN_END;)
            snapshot->head = hash_add_slice(snapshot->head, token_text(lexer.text, token));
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

static void take_figures(SnapshotReader *reader, const Detail *detail, Snapshot *snapshot)
{
    Arena *arena = reader->arena;
    bool is_bit_field = detail->known & DETAIL_BIT_FIELD;
    if (detail->known & DETAIL_VALUE)
        add_figure(arena, &snapshot->value, detail_value(reader->query, detail));
    if (detail->known & DETAIL_SIZE)
        add_figure(arena, &snapshot->size, measure(arena, detail->size_bits, is_bit_field));
    if (detail->known & DETAIL_OFFSET)
        add_figure(arena, &snapshot->field_offset,
                   measure(arena, detail->offset_bits, is_bit_field));
}

static Snapshot begin(SnapshotReader *reader, const Symbol *symbol, uint32_t offset)
{
    Position place = position_at(reader->query, reader->file, offset);
    return (Snapshot){.id = symbol->id,
                      .qualified = arena_string(reader->arena, symbol->qualified),
                      .kind = symbol->kind,
                      .flags = symbol->flags,
                      .compiler = hash_string(store_meta(reader->query->store)->clang_version),
                      .basis = file_basis(reader->file),
                      .file = reader->file,
                      .offset = offset,
                      .line = place.line,
                      .column = place.column,
                      .signature = ""};
}

static void note_virtual_method(SnapshotReader *reader, const Occurrence *name,
                                const Symbol *method, const char *signature)
{
    uint32_t owner = map_get(&reader->class_by_id, name->container);
    if (owner == NONE || !(method->flags & SYMBOL_VIRTUAL))
        return;
    const char **list = &reader->snapshots->items[owner].virtual_methods;
    *list =
        arena_format(reader->arena, "%s%s%s", *list ? *list : "", *list ? ", " : "", method->name);
    /* Overloads are told apart by their parameters. */
    const char *parameters = strchr(signature, '(');
    if (parameters && !map_add(&reader->virtual_names, hash_add_string(owner, method->name)))
        *list = arena_format(reader->arena, "%s%s", *list, parameters);
}

static void take_occurrence(SnapshotReader *reader, const Occurrence *name)
{
    const SymbolEntry *entry = name->roles & (ROLE_DEFINITION | ROLE_DECLARATION)
                                   ? entry_find(reader->query, name->symbol)
                                   : NULL;
    if (!entry || (entry->symbol.flags & (SYMBOL_LOCAL | SYMBOL_OPEN)) || !*entry->symbol.name ||
        entry->symbol.kind == KIND_NAMESPACE ||
        (kind_is_tag(entry->symbol.kind) && !(name->roles & ROLE_DEFINITION)))
        return;
    Snapshot snapshot = begin(reader, &entry->symbol, name->offset);
    if (!(name->roles & ROLE_DEFINITION))
        snapshot.role = entry->definitions ? SNAPSHOT_DECLARATION : SNAPSHOT_ONLY_DECLARATION;
    DetailList details = details_of(&reader->facts, name->offset, name->symbol);
    vector_each (detail, &details)
        take_figures(reader, detail, &snapshot);
    if (details.count)
        take_text(reader, details.items, name->length, !(name->roles & ROLE_IMPLICIT), &snapshot);
    if (snapshot.kind == KIND_VARIABLE && snapshot.role == SNAPSHOT_DEFINITION)
        snapshot.tables = tables_digest(reader->query, &entry->symbol, reader->file);
    note_virtual_method(reader, name, &entry->symbol, snapshot.signature);
    if (kind_is_tag(snapshot.kind))
        map_put(&reader->class_by_id, snapshot.id, (uint32_t)reader->snapshots->count);
    vector_push(reader->snapshots, snapshot);
}

static void take_tags(SnapshotReader *reader, uint32_t chunk)
{
    FoundTags tags = {0};
    tags_in_chunk(reader->query, reader->file, chunk, NULL, &tags);
    vector_each (found, &tags) {
        const NameTag *tag = &found->tag;
        if ((tag->flags & TAG_DECLARATION) || tag->kind == KIND_NAMESPACE)
            continue;
        Snapshot snapshot = begin(reader, &entry_of_tag(reader->query, found)->symbol, tag->offset);
        snapshot.id = id_shown_for_tag(found);
        snapshot.basis = BASIS_NAME;
        Detail detail = detail_of_tag(tag);
        take_text(reader, &detail, tag->length, true, &snapshot);
        vector_push(reader->snapshots, snapshot);
    }
    vector_release(&tags);
}

void snapshots_read(Query *query, const StoredFile *file, Arena *arena, Snapshots *snapshots)
{
    SnapshotReader reader = {.query = query, .file = file, .arena = arena, .snapshots = snapshots};
    STORE_READ(query, store_text, file, 0, file->size, &reader.text);
    for (uint32_t chunk = 0; chunk < file->chunk_count && !query->failed; chunk++) {
        chunk_read_facts(query, file, chunk, &reader.facts);
        vector_each (name, &reader.facts.occurrences)
            take_occurrence(&reader, name);
        take_tags(&reader, chunk);
    }
    buffer_release(&reader.text);
    chunk_facts_release(&reader.facts);
    map_release(&reader.class_by_id);
    map_release(&reader.virtual_names);
}
