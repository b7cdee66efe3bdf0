/* Finds the definitions that a call's bindings stand for (facts/bindings.h), and reads them from
 * the stored text. A word is looked up by its name when the expansion meets it. */
#include "query/macros/internal.h"

#include "base/hash.h"
#include "base/sort.h"
#include "query/core/text.h"
#include "text/macros/layout.h"

void macro_table_release(MacroTable *table)
{
    vector_each (name, &table->names)
        vector_release(&name->ids);
    vector_release(&table->names);
    vector_release(&table->macros);
    vector_release(&table->defined);
    vector_release(&table->found);
    map_release(&table->name_by_hash);
    map_release(&table->macro_by_binding);
}

uint32_t macro_table_name(MacroTable *table, Slice word)
{
    uint32_t name =
        map_intern(&table->name_by_hash, hash_slice(word), (uint32_t)table->names.count);
    if (name == table->names.count) {
        vector_push(&table->names, (MacroName){.text = arena_slice(&table->expander->arena, word)});
        vector_push(&table->defined, NONE);
    }
    return name;
}

void macro_table_join_lines(const MacroTable *table, PpToken *token)
{
    if (!memchr(token->text, '\\', token->length))
        return;
    Buffer text = {0};
    lexer_add_unspliced(&text, pp_spelling(token));
    token->text = arena_slice(&table->expander->arena, buffer_slice(&text));
    token->length = (uint32_t)text.length;
    buffer_release(&text);
}

Slice answer_tokens(Query *query, const PpToken *tokens, size_t count)
{
    Buffer text = {0};
    if (layout_line(tokens, count, STEP_MOST_BYTES, &text) < count)
        buffer_add_string(&text, " …");
    return answer_take_text(query, &text);
}

/* `definition` is what follows #define, or only the name if that is withheld. */
static uint32_t add_macro(MacroTable *table, Slice definition, Position place, bool is_withheld)
{
    Expander *expander = table->expander;
    Arena *answers = &table->query->answers;
    definition.data = arena_slice(&expander->arena, definition);
    PpTokens tokens = expander_take_tokens(expander);
    Lexer lexer = lexer_start(definition, 0);
    for (PpToken token; (token = expander_lex(expander, &lexer)).kind != TOKEN_END;) {
        macro_table_join_lines(table, &token);
        vector_push(&tokens, token);
    }
    UsedMacro used = {tokens.count ? arena_slice(answers, pp_spelling(tokens.items)) : "", place,
                      place.path ? NULL : "a withheld file",
                      answer_tokens(table->query, tokens.items, tokens.count)};
    expander_return_tokens(expander, &tokens);
    MacroBody body = expander_parse_body(expander, definition);
    for (uint32_t i = 0; i < body.count; i++)
        macro_table_join_lines(table, &body.tokens[i]);
    vector_push(&table->macros,
                (StoredMacro){arena_copy(answers, &used, 1, sizeof used), body, is_withheld});
    query_cite(table->query, place.path);
    return (uint32_t)table->macros.count - 1;
}

/* `digest` is NULL for a macro of the tree, whose id has only one definition. */
static uint32_t read_macro(MacroTable *table, SymbolId id, const uint32_t *digest)
{
    Query *query = table->query;
    SymbolEntry *entry = entry_find(query, id);
    if (!entry)
        return NONE;
    Slice name = slice_of(entry->symbol.name);
    if (digest && !*digest)
        return add_macro(table, name, (Position){0}, true);
    Hits hits = {0};
    hits_all(query, (Wanted){.entry = entry, .role_class = ROLE_DEFINITION}, &hits);
    Buffer text = {0};
    uint32_t macro = NONE;
    for (size_t i = 0; i < hits.count && macro == NONE; i++) {
        const Hit *hit = &hits.items[i];
        Detail extent;
        if (hit->is_by_name || !find_extent(query, hit, &extent))
            continue;
        buffer_set_length(&text, 0);
        add_file_text(query, hit->file, extent.offset, extent.end, &text);
        if (!digest || binding_digest(definition_hash(buffer_slice(&text))) == *digest)
            macro = add_macro(table, hit->file->withheld ? name : buffer_slice(&text),
                              position_at(query, hit->file, hit->offset), hit->file->withheld);
    }
    buffer_release(&text);
    vector_release(&hits);
    return macro;
}

static uint32_t cached_macro(MacroTable *table, SymbolId id, const uint32_t *digest)
{
    uint64_t key = digest ? hash_add_number(id, *digest) : id;
    uint32_t macro = map_get(&table->macro_by_binding, key);
    if (macro == NONE && (macro = read_macro(table, id, digest)) != NONE)
        map_put(&table->macro_by_binding, key, macro);
    return macro;
}

static uint32_t bound_macro(MacroTable *table, SymbolId id)
{
    const Bindings *bindings = table->bindings;
    uint32_t key = binding_key(id);
    size_t at = vector_lower_bound(&bindings->in_tree, &key, compare_u32);
    if (at < bindings->in_tree.count && bindings->in_tree.items[at] == key)
        return cached_macro(table, id, NULL);
    uint64_t lowest = map_pair(key, 0);
    at = vector_lower_bound(&bindings->outside, &lowest, compare_u64);
    if (at == bindings->outside.count || bindings->outside.items[at] >> 32 != key)
        return NONE;
    uint32_t digest = (uint32_t)bindings->outside.items[at];
    return cached_macro(table, id, &digest);
}

static void look_up_ids(Query *query, MacroName *name)
{
    Arena arena = {0};
    StoredSymbols named = {0};
    STORE_READ(query, store_symbols_named, name->text, &arena, &named);
    vector_each (stored, &named)
        if (stored->symbol.kind == KIND_MACRO)
            vector_push(&name->ids, stored->symbol.id);
    name->has_ids = true;
    vector_release(&named);
    arena_release(&arena);
}

static void define(MacroTable *table, uint32_t name, uint32_t macro)
{
    table->names.items[name].call = table->call;
    table->defined.items[name] = macro;
    if (macro != NONE)
        vector_push(&table->found, macro);
}

static void define_all(MacroTable *table, const Strings *definitions, const char *source)
{
    vector_each (definition, definitions) {
        uint32_t fresh = (uint32_t)table->macros.count;
        uint32_t macro = map_intern(&table->macro_by_binding,
                                    hash_add_string(hash_string(source), *definition), fresh);
        if (macro == fresh) {
            add_macro(table, slice_of(*definition), (Position){0}, !strchr(*definition, ' '));
            table->macros.items[macro].used->source = source;
        }
        define(table, macro_table_name(table, slice_of(table->macros.items[macro].used->name)),
               macro);
    }
}

void macro_table_begin_call(MacroTable *table, const Bindings *bindings)
{
    table->call++;
    table->bindings = bindings;
    table->found.count = 0;
    define_all(table, &bindings->built_in, "the compiler");
    define_all(table, &bindings->flags, "the command line");
}

uint32_t macro_table_find(MacroTable *table, uint32_t name)
{
    if (table->names.items[name].call == table->call)
        return table->defined.items[name];
    uint32_t macro = NONE;
    if (table->found.count < bindings_count(table->bindings)) {
        if (!table->names.items[name].has_ids)
            look_up_ids(table->query, &table->names.items[name]);
        Hashes ids = table->names.items[name].ids; /* Reading a macro adds names. */
        for (size_t i = 0; i < ids.count && macro == NONE; i++)
            macro = bound_macro(table, ids.items[i]);
    }
    define(table, name, macro);
    return macro;
}
