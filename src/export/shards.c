/* Deals the records of symbols and tokens into shards. Ids are hashes, so equal ranges of them make
 * shards of about one size, and a page can tell a symbol's shard from its id alone. */
#include "export/site.h"

#include "export/script.h"
#include "query/symbol_ids.h"

#include <inttypes.h>

enum {
    OCCURRENCES_PER_SHARD = 1500,
    /* The script multiplies 32 bits of an id by the count, and has 53 bits to do it in. */
    MOST_SHARDS = 1 << 20,
    NAME_LIST_BYTES = 1 << 20,
};

typedef struct {
    Site *site;
    Hashes symbols;
    size_t symbols_done, tokens_done;
    Buffer shard, names; /* JSON that is not yet closed */
} Dealer;

static uint32_t shard_of(const Site *site, uint64_t id)
{
    return (uint32_t)(((id >> 32) * site->shard_count) >> 32);
}

bool site_write_script(Site *site, const char *name, Slice json)
{
    Arena arena = {0};
    Buffer script = {0};
    script_pack(&script, name, json);
    bool is_written = target_write(site->target, arena_format(&arena, "data/%s.js", name),
                                   buffer_slice(&script), site->error);
    buffer_release(&script);
    arena_release(&arena);
    return is_written;
}

/* Closes an array or an object, writes it, and leaves it open and empty again. */
static bool flush(Site *site, const char *kind, uint32_t number, Buffer *json)
{
    Arena arena = {0};
    buffer_add_byte(json, json->data[0] == '[' ? ']' : '}');
    bool is_written = site_write_script(site, arena_format(&arena, "%s/%" PRIu32, kind, number),
                                        buffer_slice(json));
    buffer_set_length(json, 1);
    arena_release(&arena);
    return is_written;
}

static void add_key(Buffer *json, uint64_t id)
{
    script_add_comma(json);
    buffer_format(json, "\"%s\":", symbol_id_text(id).text);
}

/* What search ranks by: [id, scopes, name, uses]. */
static void add_name(Buffer *json, const SymbolSummary *summary)
{
    const Symbol *symbol = summary->symbol;
    bool occurs = summary->definitions || summary->declarations || summary->uses;
    if (!occurs || !*symbol->name || symbol->flags & SYMBOL_LOCAL)
        return;
    Slice scopes = slice_of(symbol->qualified);
    scopes.length =
        slice_ends_with(scopes, symbol->name) ? scopes.length - strlen(symbol->name) : 0;
    script_add_comma(json);
    buffer_format(json, "[\"%s\",", symbol_id_text(symbol->id).text);
    script_add_string(json, scopes);
    buffer_add_byte(json, ',');
    script_add_string(json, slice_of(symbol->name));
    buffer_format(json, ",%zu]", summary->uses);
}

static bool add_symbol(Dealer *dealer, SymbolId id)
{
    Site *site = dealer->site;
    const Symbol *symbol = NULL;
    SymbolSummary summary = {0};
    if (!query_symbol(site->query, id, &symbol, site->error))
        return false;
    if (!symbol)
        return true;
    if (!query_summary(site->query, symbol, &summary, site->error))
        return false;
    add_name(&dealer->names, &summary);
    add_key(&dealer->shard, id);
    return record_symbol(site, &summary, &dealer->shard);
}

static bool fill_shard(Dealer *dealer, uint32_t shard)
{
    Site *site = dealer->site;
    for (; dealer->symbols_done < dealer->symbols.count; dealer->symbols_done++) {
        SymbolId id = dealer->symbols.items[dealer->symbols_done];
        if (shard_of(site, id) != shard)
            break;
        if (!add_symbol(dealer, id))
            return false;
    }
    for (; dealer->tokens_done < site->tokens.count; dealer->tokens_done++) {
        const TokenSymbols *token = &site->tokens.items[dealer->tokens_done];
        if (shard_of(site, token->key) != shard)
            break;
        add_key(&dealer->shard, token->key);
        if (!record_token(site, token, &dealer->shard))
            return false;
    }
    return true;
}

static bool write_shard(Dealer *dealer, uint32_t shard)
{
    Site *site = dealer->site;
    if (!site_begin(site))
        return false;
    bool is_filled = fill_shard(dealer, shard);
    query_end(site->query);
    if (!is_filled || !flush(site, "symbols", shard, &dealer->shard))
        return false;
    if (dealer->names.length < NAME_LIST_BYTES && shard + 1 < site->shard_count)
        return true;
    return flush(site, "names", site->name_list_count++, &dealer->names);
}

static int compare_tokens(const void *left, const void *right)
{
    return COMPARE(((const TokenSymbols *)left)->key, ((const TokenSymbols *)right)->key);
}

bool site_write_data(Site *site)
{
    if (!site_begin(site))
        return false;
    Dealer dealer = {.site = site};
    IndexStatus status = {0};
    bool is_written = query_status(site->query, &status, site->error) &&
                      query_symbol_ids(site->query, &dealer.symbols, site->error);
    query_end(site->query);
    site->shard_count =
        (uint32_t)MIN((status.occurrences / OCCURRENCES_PER_SHARD) + 1, MOST_SHARDS);
    vector_sort(&site->tokens, compare_tokens);

    buffer_add_byte(&dealer.shard, '{');
    buffer_add_byte(&dealer.names, '[');
    for (uint32_t shard = 0; is_written && shard < site->shard_count; shard++)
        is_written = write_shard(&dealer, shard);
    vector_release(&dealer.symbols);
    buffer_release(&dealer.shard);
    buffer_release(&dealer.names);
    return is_written;
}
