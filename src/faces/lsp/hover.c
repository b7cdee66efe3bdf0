/* What is shown for the name under the pointer: each of its symbols, and a macro's expansions. */
#include "faces/lsp/server.h"

#include "query/macros/expansion.h"
#include "query/symbols/lists.h"
#include "text/markdown.h"
#include "text/terminal.h"

#include <inttypes.h>

enum { SYMBOLS_IN_HOVER = 6, BITS_PER_BYTE = 8 };
enum { EXPANSIONS_IN_HOVER = 4, LINES_IN_HOVER = 60, BYTES_IN_HOVER = 6000 };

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
    RpcCode code = symbols_of_params(server, params, &place, &symbols);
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
