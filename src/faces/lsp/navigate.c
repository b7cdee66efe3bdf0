/* From the name at a position to its places: definitions, declarations, uses and overriders. */
#include "faces/lsp/server.h"

#include "base/hash.h"
#include "base/map.h"
#include "query/browse/browse.h"
#include "query/core/path_filter.h"
#include "query/core/target.h"
#include "query/origins/origin.h"

RpcCode symbols_of_params(Server *server, json_object *params, Position *place, SymbolList *symbols)
{
    *symbols = (SymbolList){0};
    RpcCode code = place_of_params(server, params, place);
    if (!place->path)
        return code;
    bool is_well = query_symbols_at(server->query, *place, symbols, &server->error);
    if (is_well && !symbols->count && --place->column)
        is_well = query_symbols_at(server->query, *place, symbols, &server->error);
    return lsp_outcome(is_well);
}

/* A list that has each place once. */
typedef struct {
    json_object *list;
    Map seen;
} Locations;

static bool add_locations(Server *server, Question question, Locations *locations)
{
    Results results;
    if (!query_ask(server->query, &question, &results, &server->error))
        return false;
    vector_each (result, &results) {
        Position place = result->place;
        uint64_t key = hash_add_number(hash_string(place.path), map_pair(place.line, place.column));
        json_object *location =
            map_add(&locations->seen, key) ? location_value(server, result) : NULL;
        if (location)
            json_object_array_add(locations->list, location);
    }
    return true;
}

/* With `takes_first`, a later question is asked only if the earlier ones found nothing. */
static RpcCode locate(Server *server, json_object *params, const QuestionKind *kinds, size_t count,
                      bool takes_first, json_object **result)
{
    SymbolList symbols;
    Position place;
    RpcCode code = symbols_of_params(server, params, &place, &symbols);
    Locations locations = {.list = *result = json_object_new_array()};
    Reach reach =
        symbols.is_by_name && kinds[0] == ASK_DECLARATIONS ? REACH_EVERYWHERE : REACH_USUAL;
    for (size_t i = 0;
         code == RPC_OK && i < count && !(takes_first && json_object_array_length(*result)); i++)
        code = lsp_outcome(add_locations(
            server, (Question){.kind = kinds[i], .reach = reach, .symbols = symbols}, &locations));
    map_release(&locations.seen);
    return code;
}

static RpcCode add_included_file(Server *server, json_object *params, json_object *list)
{
    Position place;
    Window window;
    RpcCode code = place_of_params(server, params, &place);
    if (!place.path)
        return code;
    if (!query_window(server->query, place.path, place.line, 1, &window, &server->error))
        return RPC_REQUEST_FAILED;
    for (size_t i = 0; i < window.include_count; i++) {
        /* A makefile's line may name many files. */
        uint32_t distance = window.line_starts[0] + place.column - 1 - window.includes[i].offset;
        if (window.include_count == 1 || distance <= window.includes[i].length)
            json_object_array_add(list, file_location_value(server, window.includes[i].path));
    }
    return RPC_OK;
}

RpcCode lsp_definition(Server *server, json_object *params, json_object **result)
{
    RpcCode code = locate(server, params, &(QuestionKind){ASK_DEFINITIONS}, 1, true, result);
    if (code != RPC_OK || json_object_array_length(*result))
        return code;
    return add_included_file(server, params, *result);
}

RpcCode lsp_declaration(Server *server, json_object *params, json_object **result)
{
    static const QuestionKind kinds[] = {ASK_DECLARATIONS, ASK_DEFINITIONS};
    return locate(server, params, kinds, COUNT_OF(kinds), true, result);
}

RpcCode lsp_implementation(Server *server, json_object *params, json_object **result)
{
    static const QuestionKind kinds[] = {ASK_OVERRIDERS, ASK_DERIVED};
    return locate(server, params, kinds, COUNT_OF(kinds), false, result);
}

/* Whether a word that is spelled like the symbol is likely to mean it, in any file. Countless types
 * have a member `next`, and a word that is defined nowhere is most likely a local. */
static bool has_telling_name(const Symbol *symbol)
{
    if (symbol->flags & SYMBOL_BY_NAME)
        return symbol->kind != KIND_UNKNOWN;
    return symbol->kind != KIND_FIELD &&
           (!kind_is_function(symbol->kind) || symbol->kind == KIND_FUNCTION);
}

/* With `has_all`, also its definitions and declarations. `asker` is the file that the user is in,
 * whose uses by name always count. */
static bool add_references(Server *server, const Symbol *symbol, bool has_all, const char *asker,
                           Locations *locations)
{
    Question question = {.symbols = {.items = &symbol, .count = 1},
                         .reach = has_telling_name(symbol) ? REACH_EVERYWHERE : REACH_USUAL};
    for (question.kind = ASK_DEFINITIONS; has_all && question.kind <= ASK_DECLARATIONS;
         question.kind++)
        if (!add_locations(server, question, locations))
            return false;
    question.kind = ASK_REFERENCES;
    if (!query_with_counterparts(server->query, &question.symbols, &server->error) ||
        !add_locations(server, question, locations))
        return false;
    question.reach = REACH_ELSEWHERE;
    question.files.within = path_filter_of(&server->scratch, slice_of(asker));
    return has_telling_name(symbol) || add_locations(server, question, locations);
}

RpcCode lsp_references(Server *server, json_object *params, json_object **result)
{
    json_object *context = object_in(params, "context");
    bool has_all =
        json_object_get_boolean(value_member(context, "includeDeclaration", json_type_boolean));
    SymbolList symbols;
    Position place;
    RpcCode code = symbols_of_params(server, params, &place, &symbols);
    Locations locations = {.list = *result = json_object_new_array()};
    for (size_t i = 0; code == RPC_OK && i < symbols.count; i++)
        code = lsp_outcome(
            add_references(server, symbols.items[i], has_all, symbols.seen_from, &locations));
    map_release(&locations.seen);
    return code;
}
