/* Outlines, search, and the hierarchies of calls and types. */
#include "lsp/server.h"

#include "base/map.h"
#include "query/outline.h"
#include "query/search.h"

enum { SYMBOLS_FOUND = 200, LSP_VARIABLE = 13 };

static json_object *named_value(const Symbol *symbol)
{
    static const uint8_t kinds[KIND_COUNT] = {
        [KIND_NAMESPACE] = 3, [KIND_CLASS] = 5,       [KIND_STRUCT] = 23,
        [KIND_UNION] = 23,    [KIND_ENUM] = 10,       [KIND_ENUMERATOR] = 22,
        [KIND_TYPEDEF] = 5,   [KIND_CONCEPT] = 11,    [KIND_FUNCTION] = 12,
        [KIND_METHOD] = 6,    [KIND_CONSTRUCTOR] = 9, [KIND_DESTRUCTOR] = 9,
        [KIND_FIELD] = 8,     [KIND_MACRO] = 14,      [KIND_MULTICLASS] = 5,
        [KIND_RECORD] = 19,   [KIND_DEFM] = 19,       [KIND_TEMPLATE_PARAMETER] = 26,
    };
    json_object *named =
        value_with("name", string_value(*symbol->name ? symbol->name : "(unnamed)"));
    value_put(named, "kind",
              number_value(kinds[symbol->kind] ? kinds[symbol->kind] : LSP_VARIABLE));
    return named;
}

static void add_information(Server *server, const Result *result, json_object *list)
{
    json_object *location = location_value(server, result);
    if (!location)
        return;
    const Symbol *symbol = result->symbol;
    Slice scope = slice_of(symbol->qualified);
    scope.length -= MIN(scope.length, strlen(symbol->name) + strlen("::"));
    json_object *information = named_value(symbol);
    value_put(information, "location", location);
    value_put(information, "containerName", slice_value(scope));
    json_object_array_add(list, information);
}

static Result result_of(const OutlineItem *item)
{
    return (Result){.place = item->name,
                    .end_column = item->name.column + item->name_length,
                    .symbol = item->symbol};
}

static bool is_before(Position left, Position right)
{
    return map_pair(left.line, left.column) < map_pair(right.line, right.column);
}

/* Adds the item to `list`, and gives the list for its children. */
static json_object *add_nested(Server *server, const OutlineItem *item, json_object *list)
{
    Result result = result_of(item);
    json_object *name = name_range_value(server, &result);
    if (!name)
        return list;
    Position name_end = {item->name.path, item->name.line, result.end_column};
    bool holds_name = !is_before(item->name, item->start) && !is_before(item->end, name_end);
    json_object *whole = holds_name ? range_value(server, item->start, item->end) : NULL;
    json_object *children = json_object_new_array();
    json_object *nested = named_value(item->symbol);
    value_put(nested, "range", whole ? whole : json_object_get(name));
    value_put(nested, "selectionRange", name);
    value_put(nested, "children", children);
    json_object_array_add(list, nested);
    return children;
}

RpcCode lsp_document_symbols(Server *server, json_object *params, json_object **result)
{
    const Document *document = NULL;
    Outline outline = {0};
    RpcCode code = document_of_params(server, params, &document);
    if (document &&
        !query_outline(server->query, document->path, 1, UINT32_MAX, &outline, &server->error))
        return RPC_REQUEST_FAILED;
    *result = json_object_new_array();
    json_object **lists =
        (json_object **)arena_allocate(&server->scratch, outline.count, sizeof *lists);
    for (size_t i = 0; i < outline.count; i++) {
        const OutlineItem *item = &outline.items[i];
        Result flat = result_of(item);
        if (server->nests_symbols)
            lists[i] = add_nested(server, item,
                                  item->parent ? lists[item->parent - outline.items] : *result);
        else
            add_information(server, &flat, *result);
    }
    return code;
}

RpcCode lsp_workspace_symbols(Server *server, json_object *params, json_object **result)
{
    const char *text = value_string(params, "query");
    Results results = {0};
    if (!text)
        return rpc_fail(RPC_INVALID_PARAMS, &server->error, "query must be a string");
    if (*text && !query_search(server->query, text, (Paging){.limit = SYMBOLS_FOUND}, &results,
                               &server->error))
        return RPC_REQUEST_FAILED;
    *result = json_object_new_array();
    for (size_t i = 0; i < results.count; i++)
        add_information(server, &results.items[i], *result);
    return RPC_OK;
}

/* A hierarchy's item, at `home`; NULL if the client no longer has that line. */
static json_object *item_at(Server *server, const Result *home)
{
    json_object *range = name_range_value(server, home);
    if (!range)
        return NULL;
    json_object *item = named_value(home->symbol);
    value_put(item, "detail", string_value(home->symbol->qualified));
    value_put(item, "uri", string_value(server->document.uri));
    value_put(item, "range", range);
    value_put(item, "selectionRange", json_object_get(range));
    value_put(item, "data", string_value(symbol_id_text(home->symbol->id).text));
    return item;
}

/* `path`, if it is not NULL, is the file whose definition is wanted. */
static json_object *item_of(Server *server, const Symbol *symbol, const char *path)
{
    Results homes = {0};
    query_ask(server->query, &(Question){.kind = ASK_DEFINITIONS, .symbols = {&symbol, 1}}, &homes,
              &server->error);
    for (size_t i = 0; i < homes.count; i++)
        if (!path || string_equal(homes.items[i].place.path, path))
            return item_at(server, &homes.items[i]);
    return NULL;
}

static void add_item(json_object *list, json_object *item)
{
    if (item)
        json_object_array_add(list, item);
}

static bool is_type(SymbolKind kind)
{
    return (kind >= KIND_CLASS && kind <= KIND_UNION) || kind >= KIND_MULTICLASS;
}

static RpcCode prepare(Server *server, json_object *params, bool wants_types, json_object **result)
{
    SymbolList symbols;
    RpcCode code = symbols_of_params(server, params, &symbols);
    *result = json_object_new_array();
    for (size_t i = 0; i < symbols.count; i++)
        if (is_type(symbols.items[i]->kind) == wants_types)
            add_item(*result, item_of(server, symbols.items[i], NULL));
    return code;
}

RpcCode lsp_prepare_calls(Server *server, json_object *params, json_object **result)
{
    return prepare(server, params, false, result);
}

RpcCode lsp_prepare_types(Server *server, json_object *params, json_object **result)
{
    return prepare(server, params, true, result);
}

static RpcCode ask_of_item(Server *server, json_object *params, QuestionKind kind, Results *results)
{
    const char *text = value_string(value_member(params, "item", json_type_object), "data");
    SymbolId id = 0;
    const Symbol *symbol = NULL;
    *results = (Results){0};
    if (!text || !symbol_id_parse(text, &id))
        return rpc_fail(RPC_INVALID_PARAMS, &server->error,
                        "item.data must be what this server gave");
    Question question = {.kind = kind, .symbols = {&symbol, 1}};
    return lsp_outcome(query_symbol(server->query, id, &symbol, &server->error) &&
                       (!symbol || query_ask(server->query, &question, results, &server->error)));
}

static RpcCode list_calls(Server *server, json_object *params, bool is_incoming,
                          json_object **result)
{
    Results calls;
    RpcCode code = ask_of_item(server, params, is_incoming ? ASK_CALLERS : ASK_CALLEES, &calls);
    *result = json_object_new_array();
    Map positions = {0};
    for (size_t i = 0; i < calls.count; i++) {
        const Result *call = &calls.items[i];
        const Symbol *other = is_incoming ? call->container : call->symbol;
        /* The ranges of a caller are in its own file, and two files may each define it. */
        if (i > 0 && is_incoming && !string_equal(call->place.path, call[-1].place.path))
            map_release(&positions);
        if (other && !map_has(&positions, other->id)) {
            json_object *item = item_of(server, other, is_incoming ? call->place.path : NULL);
            if (!item)
                continue;
            json_object *entry = value_with(is_incoming ? "from" : "to", item);
            value_put(entry, "fromRanges", json_object_new_array());
            map_put(&positions, other->id, (uint32_t)json_object_array_length(*result));
            json_object_array_add(*result, entry);
        }
        if (other)
            add_item(
                value_member(json_object_array_get_idx(*result, map_get(&positions, other->id)),
                             "fromRanges", json_type_array),
                name_range_value(server, call));
    }
    map_release(&positions);
    return code;
}

RpcCode lsp_incoming_calls(Server *server, json_object *params, json_object **result)
{
    return list_calls(server, params, true, result);
}

RpcCode lsp_outgoing_calls(Server *server, json_object *params, json_object **result)
{
    return list_calls(server, params, false, result);
}

static RpcCode list_types(Server *server, json_object *params, QuestionKind kind,
                          json_object **result)
{
    Results types;
    RpcCode code = ask_of_item(server, params, kind, &types);
    *result = json_object_new_array();
    for (size_t i = 0; i < types.count; i++)
        add_item(*result, item_at(server, &types.items[i]));
    return code;
}

RpcCode lsp_supertypes(Server *server, json_object *params, json_object **result)
{
    return list_types(server, params, ASK_BASES, result);
}

RpcCode lsp_subtypes(Server *server, json_object *params, json_object **result)
{
    return list_types(server, params, ASK_DERIVED, result);
}
