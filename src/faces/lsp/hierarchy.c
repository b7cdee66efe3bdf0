/* The hierarchies of calls and of types. */
#include "faces/lsp/server.h"

#include "base/map.h"

/* A hierarchy's item, at `home`; NULL if the client no longer has that line. */
static json_object *item_at(Server *server, const Result *home)
{
    json_object *range = name_range_value(server, home);
    if (!range)
        return NULL;
    json_object *item = named_value(home->symbol, true);
    value_put(item, "detail", string_value(home->symbol->qualified));
    value_put(item, "uri", string_value(server->document->uri));
    value_put(item, "range", range);
    value_put(item, "selectionRange", json_object_get(range));
    json_object *data = value_with("symbol", string_value(symbol_id_text(home->symbol->id).text));
    value_put(data, "folder", number_value(server->folder->number));
    value_put(item, "data", data);
    return item;
}

/* At its definition in the file `path`, which may be NULL, or else at its first. */
static json_object *item_of(Server *server, const Symbol *symbol, const char *path)
{
    Results homes = {0};
    query_ask(server->query,
              &(Question){.kind = ASK_DEFINITIONS, .symbols = {.items = &symbol, .count = 1}},
              &homes, &server->error);
    for (size_t i = 0; path && i < homes.count; i++)
        if (string_equal(homes.items[i].place.path, path))
            return item_at(server, &homes.items[i]);
    return homes.count ? item_at(server, homes.items) : NULL;
}

static void add_item(json_object *list, json_object *item)
{
    if (item)
        json_object_array_add(list, item);
}

static bool is_type(SymbolKind kind)
{
    return (kind >= KIND_CLASS && kind <= KIND_UNION) ||
           (kind >= KIND_MULTICLASS && kind <= KIND_DEFM);
}

static RpcCode prepare(Server *server, json_object *params, bool wants_types, json_object **result)
{
    SymbolList symbols;
    Position place;
    RpcCode code = symbols_of_params(server, params, &place, &symbols);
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
    const char *text = value_string(object_in(object_in(params, "item"), "data"), "symbol");
    SymbolId id = 0;
    const Symbol *symbol = NULL;
    *results = (Results){0};
    if (!text || !symbol_id_parse(text, &id))
        return rpc_fail(RPC_INVALID_PARAMS, &server->error,
                        "item.data must be what this server gave");
    Question question = {.kind = kind, .symbols = {.items = &symbol, .count = 1}};
    if (!query_symbol(server->query, id, &symbol, &server->error))
        return RPC_REQUEST_FAILED;
    if (symbol && (symbol->flags & SYMBOL_BY_NAME))
        question.reach = REACH_EVERYWHERE;
    return lsp_outcome(!symbol || query_ask(server->query, &question, results, &server->error));
}

/* The protocol reads a call's range in the caller's file. A call that the caller includes from
 * another has none. */
static void add_call_range(Server *server, json_object *entry, json_object *caller,
                           const Result *call)
{
    const char *home = index_path_of_uri(server, value_string(caller, "uri"));
    if (!home || string_equal(home, call->place.path))
        add_item(value_member(entry, "fromRanges", json_type_array),
                 name_range_value(server, call));
}

/* The entry of `list` for the function at the other end of a call, which `positions` finds again.
 * NULL if the client no longer has its line. */
static json_object *entry_of(Server *server, json_object *list, Map *positions, const Result *call,
                             bool is_incoming)
{
    const Symbol *other = is_incoming ? call->container : call->symbol;
    if (!other)
        return NULL;
    if (map_has(positions, other->id))
        return json_object_array_get_idx(list, map_get(positions, other->id));
    json_object *item = item_of(server, other, is_incoming ? call->place.path : NULL);
    if (!item)
        return NULL;
    json_object *entry = value_with(is_incoming ? "from" : "to", item);
    value_put(entry, "fromRanges", json_object_new_array());
    map_put(positions, other->id, (uint32_t)json_object_array_length(list));
    json_object_array_add(list, entry);
    return entry;
}

static RpcCode list_calls(Server *server, json_object *params, bool is_incoming,
                          json_object **result)
{
    Results calls;
    RpcCode code = ask_of_item(server, params, is_incoming ? ASK_CALLERS : ASK_CALLEES, &calls);
    *result = json_object_new_array();
    json_object *asked = object_in(params, "item");
    Map positions = {0};
    for (size_t i = 0; i < calls.count; i++) {
        const Result *call = &calls.items[i];
        /* Two files may each define a caller. */
        if (i > 0 && is_incoming && !string_equal(call->place.path, call[-1].place.path))
            map_release(&positions);
        json_object *entry = entry_of(server, *result, &positions, call, is_incoming);
        if (entry)
            add_call_range(server, entry, is_incoming ? object_in(entry, "from") : asked, call);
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
