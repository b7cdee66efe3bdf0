/* Symbols, spelled by SCIP's grammar: a descriptor for each scope, and one for the symbol.
 *
 * A reader finds a member's class by dropping the last descriptor, so a member starts with the
 * whole spelling of its class. Ids tell apart overloads, statics, and the types of C that share a
 * name. */
#include "faces/export/scip/scip.h"

#include "text/utf8.h"

enum { DEEPEST_OWNERS = 64 };

static void add_name(Buffer *out, Slice name)
{
    static const char plain[] =
        "_+-$0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    if (!name.length)
        name = slice_of("(unnamed)");
    bool is_plain = strspn(name.data, plain) >= name.length;
    buffer_add_string(out, is_plain ? "" : "`");
    for (size_t i = 0; i < name.length; i++)
        buffer_add(out, name.data[i] == '`' ? "``" : &name.data[i], name.data[i] == '`' ? 2 : 1);
    buffer_add_string(out, is_plain ? "" : "`");
}

static void add_descriptor(Buffer *out, const Symbol *symbol)
{
    static const char suffixes[KIND_COUNT] = {
        [KIND_CLASS] = '#',   [KIND_STRUCT] = '#',  [KIND_UNION] = '#', [KIND_ENUM] = '#',
        [KIND_TYPEDEF] = '#', [KIND_CONCEPT] = '#', [KIND_MACRO] = '!'};
    SymbolIdText id = symbol_id_text(symbol->id);
    SymbolKind kind = symbol->kind;
    if (scip_is_namespace(symbol)) {
        add_name(out, slice_of(symbol->name));
        buffer_add_byte(out, '/');
    } else if (kind_is_function(kind)) {
        add_name(out, slice_of(symbol->name));
        buffer_format(out, "(%s).", id.text);
    } else {
        Buffer name = {0};
        buffer_format(&name, "%s@%s", symbol->name, id.text);
        add_name(out, buffer_slice(&name));
        buffer_add_byte(out, (char)(suffixes[kind] ? suffixes[kind] : '.'));
        buffer_release(&name);
    }
}

static void add_namespaces(Buffer *out, Slice scopes)
{
    for (const char *at = scopes.data, *end;
         (end = strstr(at, "::")) && end < scopes.data + scopes.length; at = end + strlen("::")) {
        add_name(out, (Slice){at, (size_t)(end - at)});
        buffer_add_byte(out, '/');
    }
}

static bool is_owner(const Symbol *container, Slice scopes)
{
    return container && !(container->flags & SYMBOL_LOCAL) &&
           slice_starts_with(scopes, container->qualified) &&
           slice_is(slice_range(scopes, strlen(container->qualified), scopes.length), "::");
}

/* The class or enumeration in whose body it is declared or defined, or NULL. */
static const Symbol *find_owner(Query *query, const Symbol *symbol)
{
    static const QuestionKind kinds[] = {ASK_DEFINITIONS, ASK_DECLARATIONS};
    Slice scopes = symbol_scopes(symbol);
    for (size_t k = 0; scopes.length && k < COUNT_OF(kinds); k++) {
        Question question = {
            .kind = kinds[k], .symbols = {.items = &symbol, .count = 1}, .paging.limit = 8};
        Results places = {0};
        Error ignored;
        query_ask(query, &question, &places, &ignored);
        for (size_t i = 0; i < places.count; i++)
            if (is_owner(places.items[i].container, scopes))
                return places.items[i].container;
    }
    return NULL;
}

static void add_global(Buffer *out, Query *query, const Symbol *symbol)
{
    const Symbol *chain[DEEPEST_OWNERS] = {symbol};
    size_t count = 1;
    while (count < DEEPEST_OWNERS && (chain[count] = find_owner(query, chain[count - 1])))
        count++;
    buffer_add_string(out, "refscope . . . ");
    add_namespaces(out, symbol_scopes(chain[count - 1]));
    while (count > 0)
        add_descriptor(out, chain[--count]);
}

char *scip_text(Arena *arena, Slice bytes)
{
    Buffer repaired = {0};
    utf8_add_repaired(&repaired, bytes);
    char *text = arena_slice(arena, buffer_slice(&repaired));
    buffer_release(&repaired);
    return text;
}

char *scip_spell(Scip *scip, const Symbol *symbol)
{
    ScipSymbol *known = scip_symbol(scip, symbol);
    if (known->spelling)
        return known->spelling;
    Buffer bytes = {0};
    if (scip_is_local(scip, symbol))
        buffer_format(&bytes, "local %s", symbol_id_text(symbol->id).text);
    else
        add_global(&bytes, scip->query, symbol);
    known->spelling = scip_text(&scip->symbol_memory, buffer_slice(&bytes));
    buffer_release(&bytes);
    return known->spelling;
}
