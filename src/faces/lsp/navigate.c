/* Questions about the name at a position. */
#include "faces/lsp/server.h"

#include "query/browse/browse.h"
#include "query/core/target.h"
#include "query/origins/origin.h"
#include "text/markdown.h"

#include <inttypes.h>

enum { SYMBOLS_IN_HOVER = 6, BITS_PER_BYTE = 8 };

RpcCode symbols_of_params(Server *server, json_object *params, SymbolList *symbols)
{
    Position place;
    *symbols = (SymbolList){0};
    RpcCode code = place_of_params(server, params, &place);
    if (!place.path)
        return code;
    bool is_well = query_symbols_at(server->query, place, symbols, &server->error);
    if (is_well && !symbols->count && --place.column)
        is_well = query_symbols_at(server->query, place, symbols, &server->error);
    return lsp_outcome(is_well);
}

static bool add_locations(Server *server, QuestionKind kind, SymbolList symbols, json_object *list)
{
    Results results;
    if (!query_ask(server->query, &(Question){.kind = kind, .symbols = symbols}, &results,
                   &server->error))
        return false;
    for (size_t i = 0; i < results.count; i++) {
        const Result *result = &results.items[i];
        bool is_repeat = i > 0 && result->place.line == result[-1].place.line &&
                         result->place.column == result[-1].place.column &&
                         string_equal(result->place.path, result[-1].place.path);
        json_object *location = is_repeat ? NULL : location_value(server, result);
        if (location)
            json_object_array_add(list, location);
    }
    return true;
}

/* With `takes_first`, a later question is asked only if the earlier ones found nothing. */
static RpcCode locate(Server *server, json_object *params, const QuestionKind *kinds, size_t count,
                      bool takes_first, json_object **result)
{
    SymbolList symbols;
    RpcCode code = symbols_of_params(server, params, &symbols);
    *result = json_object_new_array();
    for (size_t i = 0;
         code == RPC_OK && i < count && !(takes_first && json_object_array_length(*result)); i++)
        code = lsp_outcome(add_locations(server, kinds[i], symbols, *result));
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
        json_object *top = value_with("line", number_value(0));
        value_put(top, "character", number_value(0));
        json_object *range = value_with("start", top);
        value_put(range, "end", json_object_get(top));
        const char *path =
            tree_disk_path(query_tree(server->query), &server->scratch, window.includes[i].path);
        json_object *location = value_with("uri", string_value(uri_of_path(server, path)));
        value_put(location, "range", range);
        json_object_array_add(list, location);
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

RpcCode lsp_references(Server *server, json_object *params, json_object **result)
{
    json_object *context = value_member(params, "context", json_type_object);
    bool has_all =
        json_object_get_boolean(value_member(context, "includeDeclaration", json_type_boolean));
    SymbolList symbols;
    RpcCode code = symbols_of_params(server, params, &symbols);
    *result = json_object_new_array();
    bool is_well = code == RPC_OK;
    for (size_t i = 0; is_well && has_all && i < symbols.count; i++) {
        SymbolSummary summary;
        SymbolList one = {.items = &symbols.items[i], .count = 1};
        is_well = query_summary(server->query, symbols.items[i], &summary, &server->error) &&
                  (!summary.definitions || add_locations(server, ASK_DEFINITIONS, one, *result)) &&
                  add_locations(server, ASK_DECLARATIONS, one, *result);
    }
    is_well = is_well && query_with_generated(server->query, &symbols, &server->error) &&
              add_locations(server, ASK_REFERENCES, symbols, *result);
    return code == RPC_OK ? lsp_outcome(is_well) : code;
}

static void add_block(const Server *server, Buffer *out, const char *language, const char *text)
{
    if (*text && server->reads_markdown)
        markdown_add_code(out, language, text);
    else if (*text)
        buffer_format(out, "%s\n", text);
}

static void add_summary(const Server *server, Buffer *out, const SymbolSummary *summary)
{
    Buffer facts = {0};
    uint64_t unit = summary->is_bit_field ? 1 : BITS_PER_BYTE;
    const char *units = summary->is_bit_field ? "bits" : "bytes";
    buffer_format(&facts, "%s %s", symbol_kind_name(summary->symbol->kind),
                  summary->symbol->qualified);
    if (summary->value)
        buffer_format(&facts, ", value %s", summary->value);
    if (summary->has_size)
        buffer_format(&facts, ", size %" PRIu64 " %s", summary->size_bits / unit, units);
    if (summary->has_offset)
        buffer_format(&facts, ", offset %" PRIu64 " %s", summary->offset_bits / unit, units);
    buffer_format(&facts, ", %zu use%s", summary->uses, summary->uses == 1 ? "" : "s");
    if (*summary->doc_comment)
        buffer_format(&facts, "\n\n%s", summary->doc_comment);
    add_block(server, out, "cpp", summary->signature);
    add_block(server, out, "text", buffer_string(&facts));
    buffer_release(&facts);
}

RpcCode lsp_hover(Server *server, json_object *params, json_object **result)
{
    SymbolList symbols;
    Buffer text = {0};
    RpcCode code = symbols_of_params(server, params, &symbols);
    for (size_t i = 0; code == RPC_OK && i < MIN(symbols.count, SYMBOLS_IN_HOVER); i++) {
        SymbolSummary summary;
        code =
            lsp_outcome(query_summary(server->query, symbols.items[i], &summary, &server->error));
        if (code == RPC_OK)
            add_summary(server, &text, &summary);
    }
    if (text.length) {
        json_object *contents =
            value_with("kind", string_value(server->reads_markdown ? "markdown" : "plaintext"));
        value_put(contents, "value", slice_value(buffer_slice(&text)));
        *result = value_with("contents", contents);
    }
    buffer_release(&text);
    return code;
}
