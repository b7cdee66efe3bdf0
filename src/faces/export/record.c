/* What a symbol's or a token's page shows, as JSON. assets/export-data.js has the types. */
#include "faces/export/site.h"

#include "faces/export/script.h"
#include "pages/parts/listing.h"
#include "query/macros/expansion.h"
#include "query/symbols/lists.h"

#include <inttypes.h>

static void add_measure(Buffer *json, const char *key, uint64_t bits, bool as_bits)
{
    buffer_format(json, ",\"%s\":[%" PRIu64 ",\"%s\"]", key, as_bits ? bits : bits / 8,
                  as_bits ? "bit" : "byte");
}

static bool add_doubt(const StaticSite *site, Buffer *json, Doubt doubt)
{
    script_add_member(json, "doubt", doubt_phrase(doubt.kind));
    if (!doubt.place.path)
        return true;
    buffer_add_string(json, ",\"doubtPlace\":[");
    script_add_string(json, slice_of(doubt.place.path));
    buffer_add_string(json, ",\"");
    bool is_named = site_name_source(site, doubt.place.path, doubt.place.line, json);
    buffer_format(json, "\",%" PRIu32 "]", doubt.place.line);
    return is_named;
}

bool record_symbol(StaticSite *site, const SymbolSummary *summary, Buffer *json)
{
    const Symbol *symbol = summary->symbol;
    Slice definition;
    if (!query_macro_definition(site->query, symbol, &definition, site->error))
        return false;
    buffer_add_byte(json, '{');
    script_add_member(json, "kind", symbol_kind_name(symbol->kind));
    script_add_member(json, "name", symbol->qualified);
    script_add_member(json, "basis", basis_remark(symbol_basis(summary)));
    script_add_member(json, "signature", definition.length ? definition.data : summary->signature);
    script_add_member(json, "doc", summary->doc_comment);
    script_add_member(json, "value", summary->value);
    if (summary->has_size)
        add_measure(json, "size", summary->size_bits, summary->is_bit_field);
    if (summary->has_offset)
        add_measure(json, "offset", summary->offset_bits, summary->is_bit_field);
    if (summary->unreferenced)
        buffer_add_string(json, ",\"unreferenced\":true");
    if (summary->doubt.kind != DOUBT_NONE && !add_doubt(site, json, summary->doubt))
        return false;

    if (!record_add_lists(site, summary, json))
        return false;
    buffer_add_byte(json, '}');
    return true;
}

static void add_token_heading(Buffer *json, SymbolList symbols)
{
    buffer_format(json, "{\"count\":%zu", symbols.count);
    script_add_member(json, "name", listing_common_name(symbols));
    script_add_member(json, "basis", basis_remark(symbols.is_by_name ? BASIS_NAME : BASIS_BUILT));
}

bool record_token(StaticSite *site, const TokenSymbols *token, Buffer *json)
{
    VECTOR(const Symbol *) symbols = {0};
    bool is_added = true;
    for (size_t i = 0; is_added && i < token->count; i++) {
        const Symbol *symbol = NULL;
        is_added = query_symbol(site->query, token->symbols[i], &symbol, site->error);
        if (symbol)
            vector_push(&symbols, symbol);
    }
    SymbolList named = {
        .items = symbols.items, .count = symbols.count, .is_by_name = token->is_by_name};
    add_token_heading(json, named);
    size_t without_list = json->length;
    is_added = is_added && record_add_definitions(site, token->key, named, json);
    /* Those that the compiler itself provides stand in no file. */
    if (json->length == without_list) {
        buffer_add_string(json, ",\"homeless\":[");
        vector_each (symbol, &symbols)
            record_add_link(site, json, *symbol);
        buffer_add_byte(json, ']');
    }
    buffer_add_byte(json, '}');
    vector_release(&symbols);
    return is_added;
}
