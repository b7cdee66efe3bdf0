/* The site's scheme of URLs. All are relative, and all name a file, since file:// has no index
 * pages. */
#include "faces/export/site.h"

#include "base/hash.h"
#include "faces/export/names.h"
#include "pages/page.h"
#include "pages/parts/html.h"
#include "query/browse/browse.h"
#include "query/core/target.h"

#include <assert.h>

bool site_name_source(const StaticSite *site, const char *path, uint32_t line, Buffer *out)
{
    Window file = {0};
    bool may_be_later = source_window_of(UINT32_MAX, line) > 0;
    if (may_be_later && !query_window(site->query, path, 1, 0, &file, site->error))
        return false;
    name_source_page(out, path, may_be_later ? source_window_of(file.file_lines, line) : 0);
    return true;
}

static uint64_t note_token(StaticSite *site, SymbolList symbols)
{
    uint64_t key = hash_string(symbols.is_by_name ? "word" : "token");
    for (size_t i = 0; i < symbols.count; i++)
        key = hash_add_number(key, symbols.items[i]->id);
    if (map_add(&site->token_keys, key)) {
        SymbolId *ids = arena_allocate(&site->token_memory, symbols.count, sizeof *ids);
        for (size_t i = 0; i < symbols.count; i++)
            ids[i] = symbols.items[i]->id;
        vector_push(&site->tokens, (TokenSymbols){key, ids, symbols.count, symbols.is_by_name});
    }
    return key;
}

static bool add_token(StaticSite *site, const Address *address, Buffer *out)
{
    SymbolList symbols = {0};
    Position place = {address->path, address->line, address->column};
    if (!query_symbols_at(site->query, place, &symbols, site->error))
        return false;
    html(out, "token.html?id=%s", symbol_id_text(note_token(site, symbols)).text);
    return true;
}

static bool add_source(const StaticSite *site, const Address *address, Buffer *out)
{
    if (!site_name_source(site, address->path, address->line, out))
        return false;
    address_add_lines(address, out);
    return true;
}

/* From the top of the site. Exported pages link to no other kind of address. */
static bool add_url(StaticSite *site, const Address *address, Buffer *out)
{
    switch (address->kind) {
    case ADDRESS_SOURCE:
        return add_source(site, address, out);
    case ADDRESS_TOKEN:
        return add_token(site, address, out);
    case ADDRESS_SYMBOL:
        site_note_symbol(site, address->symbol);
        html(out, "symbol.html?id=%s", symbol_id_text(address->symbol).text);
        return true;
    case ADDRESS_SEARCH:
        buffer_add_string(out, "search.html");
        return true;
    case ADDRESS_ASSET:
        html(out, "static/%s", address->path);
        return true;
    default:
        assert(address->kind == ADDRESS_FOLDER);
        name_folder_page(out, address->path);
        return true;
    }
}

static void write_url(const void *context, const Address *address, Buffer *out)
{
    Linker *linker = *(Linker *const *)context;
    buffer_set_length(&linker->name, 0);
    linker->failed = linker->failed || !add_url(linker->site, address, &linker->name);
    name_way(out, linker->page, buffer_string(&linker->name));
}

Urls site_urls(Linker *const *linker)
{
    return (Urls){write_url, (const void *)linker};
}
