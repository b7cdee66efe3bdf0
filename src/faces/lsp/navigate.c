/* Questions about the name at a position. */
#include "faces/lsp/server.h"

#include "base/hash.h"
#include "base/map.h"
#include "query/browse/browse.h"
#include "query/core/path_filter.h"
#include "query/core/target.h"
#include "query/macros/expansion.h"
#include "query/origins/origin.h"
#include "query/symbols/lists.h"
#include "text/markdown.h"
#include "text/terminal.h"

#include <inttypes.h>

enum { SYMBOLS_IN_HOVER = 6, BITS_PER_BYTE = 8 };
enum { EXPANSIONS_IN_HOVER = 4, LINES_IN_HOVER = 60, BYTES_IN_HOVER = 6000 };

/* The cursor may stand just after the token, so it also gives the place that has the symbols. */
static RpcCode find_token(Server *server, json_object *params, Position *place, SymbolList *symbols)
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

RpcCode symbols_of_params(Server *server, json_object *params, SymbolList *symbols)
{
    Position place;
    return find_token(server, params, &place, symbols);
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
    RpcCode code = symbols_of_params(server, params, &symbols);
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
        if (window.include_count > 1 && distance > window.includes[i].length)
            continue;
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
    json_object *context = value_member(params, "context", json_type_object);
    bool has_all =
        json_object_get_boolean(value_member(context, "includeDeclaration", json_type_boolean));
    SymbolList symbols;
    RpcCode code = symbols_of_params(server, params, &symbols);
    Locations locations = {.list = *result = json_object_new_array()};
    for (size_t i = 0; code == RPC_OK && i < symbols.count; i++)
        code = lsp_outcome(
            add_references(server, symbols.items[i], has_all, symbols.seen_from, &locations));
    map_release(&locations.seen);
    return code;
}

static void add_block(const Server *server, Buffer *out, const char *language, const char *text)
{
    if (*text && server->reads_markdown)
        markdown_add_code(out, language, text);
    else if (*text)
        buffer_format(out, "%s\n", text);
}

static void add_start_of_code(Server *server, Buffer *out, const char *heading, Slice code)
{
    Slice shown = expansion_start(code, LINES_IN_HOVER, BYTES_IN_HOVER);
    add_block(server, out, "cpp",
              arena_format(&server->scratch, "%s%.*s%s", heading, SLICE_ARGUMENTS(shown),
                           shown.length < code.length ? "\n// … and more" : ""));
}

static bool add_expansions(Server *server, Buffer *out, Position place)
{
    Expansions expansions;
    if (!query_expand(server->query, (ExpansionQuestion){place, .most = EXPANSIONS_IN_HOVER},
                      &expansions, &server->error))
        return false;
    if (expansions_repeat_definition(&expansions))
        return true;
    vector_each (expansion, &expansions) {
        Buffer heading = {0};
        buffer_add_string(&heading, expansion->text.length || expansion->is_cut
                                        ? "// Expands to\n"
                                        : "// Expands to nothing\n");
        for (size_t i = 0; i < MIN(expansion->own_macros.count, EXPANSIONS_IN_HOVER); i++)
            buffer_format(&heading, "// with #define %s\n",
                          expansion->own_macros.items[i]->text.data);
        vector_each (caveat, &expansion->caveats)
            buffer_format(&heading, "// Note: %s.\n", *caveat);
        add_start_of_code(server, out, buffer_string(&heading), expansion->text);
        buffer_release(&heading);
    }
    if (expansions.has_more)
        add_block(server, out, "text", "`refscope expand` gives more expansions.");
    return true;
}

/* How the symbol is known, and what its count of uses leaves out. */
static bool add_basis(Server *server, const SymbolSummary *summary, bool is_by_name, Buffer *out)
{
    Results uses;
    Results definitions;
    if (!query_list_totals(server->query, summary->symbol, LIST_USES_BY_NAME, &uses,
                           &server->error) ||
        !query_list_totals(server->query, summary->symbol, LIST_OTHER_DEFINITIONS, &definitions,
                           &server->error))
        return false;
    if (is_by_name)
        buffer_add_string(out, "\nLinked by name: no compiler resolved this word.");
    else if (basis_remark(summary->basis))
        buffer_format(out, "\nIts %s is %s.", summary->definitions ? "definition" : "declaration",
                      basis_remark(summary->basis));
    if (uses.total)
        buffer_format(out, "\n%zu use%s by name, in %zu file%s, in code that the build skips.",
                      uses.total, plural(uses.total), uses.files, plural(uses.files));
    if (definitions.total)
        buffer_format(out, "\n%zu other definition%s in code that the build skips.",
                      definitions.total, plural(definitions.total));
    return true;
}

static bool add_summary(Server *server, Buffer *out, const SymbolSummary *summary, bool is_by_name)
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
    if (!summary->definitions)
        buffer_add_string(&facts, ", no known definition");
    if (summary->uses || !(summary->symbol->flags & SYMBOL_BY_NAME))
        buffer_format(&facts, ", %zu use%s", summary->uses, plural(summary->uses));
    bool is_well = add_basis(server, summary, is_by_name, &facts);
    if (*summary->doc_comment)
        buffer_format(&facts, "\n\n%s", summary->doc_comment);
    Slice definition = {0};
    is_well = is_well &&
              query_macro_definition(server->query, summary->symbol, &definition, &server->error);
    if (definition.length)
        add_start_of_code(server, out, "", definition);
    else
        add_block(server, out, "cpp", summary->signature);
    add_block(server, out, "text", buffer_string(&facts));
    buffer_release(&facts);
    return is_well;
}

RpcCode lsp_hover(Server *server, json_object *params, json_object **result)
{
    SymbolList symbols;
    Buffer text = {0};
    Position place;
    RpcCode code = find_token(server, params, &place, &symbols);
    for (size_t i = 0; code == RPC_OK && i < MIN(symbols.count, SYMBOLS_IN_HOVER); i++) {
        SymbolSummary summary;
        code =
            lsp_outcome(query_summary(server->query, symbols.items[i], &summary, &server->error) &&
                        add_summary(server, &text, &summary, symbols.is_by_name));
    }
    if (code == RPC_OK && symbols_have_macro(symbols))
        code = lsp_outcome(add_expansions(server, &text, place));
    if (text.length) {
        json_object *contents =
            value_with("kind", string_value(server->reads_markdown ? "markdown" : "plaintext"));
        value_put(contents, "value", slice_value(buffer_slice(&text)));
        *result = value_with("contents", contents);
    }
    buffer_release(&text);
    return code;
}
