/* Outlines, search, and the protocol's kinds of symbols. */
#include "faces/lsp/server.h"

#include "base/hash.h"
#include "base/map.h"
#include "query/browse/outline.h"
#include "query/search/search.h"

enum { SYMBOLS_FOUND = 200 };

enum {
    LSP_MODULE = 2,
    LSP_NAMESPACE = 3,
    LSP_CLASS = 5,
    LSP_METHOD = 6,
    LSP_FIELD = 8,
    LSP_CONSTRUCTOR = 9,
    LSP_ENUM = 10,
    LSP_INTERFACE = 11,
    LSP_FUNCTION = 12,
    LSP_VARIABLE = 13,
    LSP_CONSTANT = 14,
    /* The protocol's first version lacks these. */
    LSP_OBJECT = 19,
    LSP_ENUM_MEMBER = 22,
    LSP_STRUCT = 23,
    LSP_TYPE_PARAMETER = 26,
};

json_object *named_value(const Symbol *symbol, bool takes_all_kinds)
{
    static const struct {
        uint8_t first, later;
    } kinds[KIND_COUNT] = {
        [KIND_NAMESPACE] = {LSP_NAMESPACE, 0},
        [KIND_CLASS] = {LSP_CLASS, 0},
        [KIND_STRUCT] = {LSP_CLASS, LSP_STRUCT},
        [KIND_UNION] = {LSP_CLASS, LSP_STRUCT},
        [KIND_ENUM] = {LSP_ENUM, 0},
        [KIND_ENUMERATOR] = {LSP_CONSTANT, LSP_ENUM_MEMBER},
        [KIND_TYPEDEF] = {LSP_CLASS, 0},
        [KIND_CONCEPT] = {LSP_INTERFACE, 0},
        [KIND_FUNCTION] = {LSP_FUNCTION, 0},
        [KIND_METHOD] = {LSP_METHOD, 0},
        [KIND_CONSTRUCTOR] = {LSP_CONSTRUCTOR, 0},
        [KIND_DESTRUCTOR] = {LSP_CONSTRUCTOR, 0},
        [KIND_FIELD] = {LSP_FIELD, 0},
        [KIND_TEMPLATE_PARAMETER] = {LSP_CLASS, LSP_TYPE_PARAMETER},
        [KIND_MACRO] = {LSP_CONSTANT, 0},
        [KIND_MULTICLASS] = {LSP_CLASS, 0},
        [KIND_RECORD] = {LSP_CONSTANT, LSP_OBJECT},
        [KIND_DEFM] = {LSP_CONSTANT, LSP_OBJECT},
        [KIND_LABEL] = {LSP_FUNCTION, 0},
        [KIND_OPTION] = {LSP_CONSTANT, 0},
        [KIND_COMPATIBLE] = {LSP_CONSTANT, 0},
        [KIND_MODULE] = {LSP_MODULE, 0},
    };
    uint8_t kind = takes_all_kinds ? kinds[symbol->kind].later : 0;
    if (!kind)
        kind = kinds[symbol->kind].first;
    json_object *named =
        value_with("name", string_value(*symbol->name ? symbol->name : "(unnamed)"));
    value_put(named, "kind", number_value(kind ? kind : LSP_VARIABLE));
    return named;
}

/* Gives what it added, or NULL if the client no longer has the line. */
static json_object *add_information(Server *server, const Result *result, bool takes_all_kinds,
                                    json_object *list)
{
    json_object *location = location_value(server, result);
    if (!location)
        return NULL;
    const Symbol *symbol = result->symbol;
    Slice scope = symbol_scopes(symbol);
    scope.length -= MIN(scope.length, strlen("::"));
    json_object *information = named_value(symbol, takes_all_kinds);
    value_put(information, "location", location);
    value_put(information, "containerName", slice_value(scope));
    json_object_array_add(list, information);
    return information;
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
    json_object *nested = named_value(item->symbol, server->outlines_all_kinds);
    value_put(nested, "range", whole ? whole : json_object_get(name));
    value_put(nested, "selectionRange", name);
    value_put(nested, "children", children);
    json_object_array_add(list, nested);
    return children;
}

RpcCode lsp_document_symbols(Server *server, json_object *params, json_object **result)
{
    Document *document = NULL;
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
            add_information(server, &flat, server->outlines_all_kinds, *result);
    }
    return code;
}

/* VS Code drops each result whose name lacks a letter of the query, so a query with a scope must
 * get names with theirs. */
static void qualify(json_object *information, const Symbol *symbol)
{
    json_object_object_add(information, "name", string_value(symbol->qualified));
    json_object_object_del(information, "containerName");
}

/* The matches in the index that has begun, the best first. */
static json_object *search_index(Server *server, const char *text, RpcCode *code)
{
    Results results = {0};
    if (!query_search(server->query, text, (Paging){.limit = SYMBOLS_FOUND}, &results,
                      &server->error))
        *code = RPC_REQUEST_FAILED;
    json_object *list = json_object_new_array();
    for (size_t i = 0; *code == RPC_OK && i < results.count; i++) {
        json_object *added =
            add_information(server, &results.items[i], server->searches_all_kinds, list);
        if (added && strstr(text, "::"))
            qualify(added, results.items[i].symbol);
    }
    return list;
}

/* The first of each list, then the second of each, and so on. */
static json_object *take_in_turns(json_object *lists)
{
    json_object *all = json_object_new_array();
    Map seen = {0}; /* One folder's index may cover another folder too. */
    for (size_t rank = 0; rank < SYMBOLS_FOUND; rank++) {
        for (size_t i = 0; i < json_object_array_length(lists); i++) {
            json_object *item =
                json_object_array_get_idx(json_object_array_get_idx(lists, i), rank);
            if (item && json_object_array_length(all) < SYMBOLS_FOUND &&
                map_add(&seen, hash_string(json_object_to_json_string(item))))
                json_object_array_add(all, json_object_get(item));
        }
    }
    map_release(&seen);
    return all;
}

/* A folder without an index is passed over, unless no folder has one. */
RpcCode lsp_workspace_symbols(Server *server, json_object *params, json_object **result)
{
    const char *text = value_string(params, "query");
    if (!text)
        return rpc_fail(RPC_INVALID_PARAMS, &server->error, "query must be a string");
    RpcCode code = RPC_OK;
    json_object *lists = json_object_new_array();
    Map searched = {0}; /* Two folders may lie in one tree. */
    for (size_t i = 0; code == RPC_OK && i < server->folders.count; i++) {
        if (!workspace_begin(server, &server->folders.items[i]))
            continue;
        if (map_add(&searched, server->version))
            json_object_array_add(lists, search_index(server, text, &code));
        if (!workspace_end(server))
            code = RPC_REQUEST_FAILED;
    }
    if (server->folders.count && !searched.count)
        code = RPC_REQUEST_FAILED;
    *result = take_in_turns(lists);
    json_object_put(lists);
    map_release(&searched);
    return code;
}
