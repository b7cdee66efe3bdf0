/* Deals the records of symbols and tokens into shards. Symbols that are defined together stay
 * together: they share lines and paths, so they deflate far better. A directory, cut into
 * equal ranges of ids, tells each id's shard. */
#include "faces/export/site.h"

#include "faces/export/script.h"
#include "query/calls/graph.h"
#include "query/symbols/symbol_ids.h"

#include <inttypes.h>

enum {
    SHARD_BYTES = 1 << 17, /* of JSON, as is the next */
    NAME_LIST_BYTES = 1 << 20,
    IDS_PER_DIRECTORY = 2000,
    MOST_ANCESTORS = 100,
};

typedef struct {
    uint64_t id;
    uint32_t shard;
} Shelved;

typedef struct {
    StaticSite *site;
    size_t symbols_done, tokens_done;
    uint32_t shard_number;
    Buffer shard, names; /* JSON that is not yet closed */
    VECTOR(Shelved) shelved;
} Dealer;

bool site_write_script(StaticSite *site, const char *name, Slice json)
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
static bool flush(StaticSite *site, const char *kind, uint32_t number, Buffer *json)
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

static void open_record(Dealer *dealer, uint64_t id)
{
    add_key(&dealer->shard, id);
    vector_push(&dealer->shelved, (Shelved){id, dealer->shard_number});
}

/* What search ranks by: [id, scopes, name, uses, shard, kind], and then each of its ancestors. */
static bool add_name(Dealer *dealer, const SymbolSummary *summary)
{
    Buffer *json = &dealer->names;
    const Symbol *symbol = summary->symbol;
    bool occurs = summary->definitions || summary->declarations || summary->uses;
    if (!occurs || !*symbol->name || symbol->flags & SYMBOL_LOCAL)
        return true;
    script_add_comma(json);
    buffer_format(json, "[\"%s\",", symbol_id_text(symbol->id).text);
    script_add_string(json, symbol_scopes(symbol));
    buffer_add_byte(json, ',');
    script_add_string(json, slice_of(symbol->name));
    buffer_format(json, ",%zu,%" PRIu32 ",\"%s\"", summary->uses, dealer->shard_number,
                  symbol_kind_name(symbol->kind));
    GraphQuestion question = {ASK_BASES,      symbol,         MOST_ANCESTORS,
                              MOST_ANCESTORS, MOST_ANCESTORS, MOST_ANCESTORS};
    Graph ancestors = {0};
    bool is_class = symbol->kind == KIND_CLASS || symbol->kind == KIND_STRUCT;
    if (is_class && !query_graph(dealer->site->query, &question, &ancestors, dealer->site->error))
        return false;
    for (size_t i = 1; i < ancestors.count; i++) {
        buffer_add_byte(json, ',');
        script_add_string(json, slice_of(ancestors.nodes[i].symbol->qualified));
    }
    buffer_add_byte(json, ']');
    return true;
}

static bool add_symbol(Dealer *dealer, SymbolId id)
{
    StaticSite *site = dealer->site;
    const Symbol *symbol = NULL;
    SymbolSummary summary = {0};
    if (!query_symbol(site->query, id, &symbol, site->error))
        return false;
    if (!symbol)
        return true;
    if (!query_summary(site->query, symbol, &summary, site->error))
        return false;
    if (dealer->symbols_done <= site->searched_count && !add_name(dealer, &summary))
        return false;
    open_record(dealer, id);
    return record_symbol(site, &summary, &dealer->shard);
}

static bool is_all_dealt(const Dealer *dealer)
{
    return dealer->symbols_done == dealer->site->symbols.count &&
           dealer->tokens_done == dealer->site->tokens.count;
}

static bool add_next(Dealer *dealer)
{
    if (dealer->symbols_done < dealer->site->symbols.count)
        return add_symbol(dealer, dealer->site->symbols.items[dealer->symbols_done++]);
    const TokenSymbols *token = &dealer->site->tokens.items[dealer->tokens_done++];
    open_record(dealer, token->key);
    return record_token(dealer->site, token, &dealer->shard);
}

static bool write_shard(Dealer *dealer)
{
    StaticSite *site = dealer->site;
    if (!site_begin(site))
        return false;
    bool is_filled = true;
    while (is_filled && !is_all_dealt(dealer) && dealer->shard.length < SHARD_BYTES)
        is_filled = add_next(dealer);
    query_end(site->query);
    if (!is_filled || !flush(site, "symbols", dealer->shard_number++, &dealer->shard))
        return false;
    if (dealer->names.length < NAME_LIST_BYTES && !is_all_dealt(dealer))
        return true;
    return flush(site, "names", site->name_list_count++, &dealer->names);
}

/* Ids are hashes, so equal ranges hold about equally many. */
static uint32_t directory_of(const StaticSite *site, uint64_t id)
{
    return (uint32_t)(((id >> 32) * site->directory_count) >> 32);
}

static int compare_shelved(const void *left, const void *right)
{
    return COMPARE(((const Shelved *)left)->id, ((const Shelved *)right)->id);
}

static bool write_directories(Dealer *dealer)
{
    StaticSite *site = dealer->site;
    site->directory_count = (uint32_t)(dealer->shelved.count / IDS_PER_DIRECTORY) + 1;
    vector_sort(&dealer->shelved, compare_shelved);
    const Shelved *items = dealer->shelved.items;
    Buffer json = {0};
    buffer_add_byte(&json, '{');
    bool is_written = true;
    size_t at = 0;
    for (uint32_t number = 0; is_written && number < site->directory_count; number++) {
        for (; at < dealer->shelved.count && directory_of(site, items[at].id) == number; at++) {
            add_key(&json, items[at].id);
            buffer_format(&json, "%" PRIu32, items[at].shard);
        }
        is_written = flush(site, "ids", number, &json);
    }
    buffer_release(&json);
    return is_written;
}

bool site_list_symbols(StaticSite *site)
{
    if (!site_begin(site))
        return false;
    bool is_listed = query_symbol_ids(site->query, &site->symbols, site->error);
    query_end(site->query);
    site->searched_count = site->symbols.count;
    vector_each (id, &site->symbols)
        map_add(&site->symbol_ids, *id);
    return is_listed;
}

void site_note_symbol(StaticSite *site, SymbolId id)
{
    if (map_add(&site->symbol_ids, id))
        vector_push(&site->symbols, id);
}

bool site_write_data(StaticSite *site)
{
    Dealer dealer = {.site = site};
    bool is_written = true;
    buffer_add_byte(&dealer.shard, '{');
    buffer_add_byte(&dealer.names, '[');
    while (is_written && !is_all_dealt(&dealer))
        is_written = write_shard(&dealer);
    is_written = is_written && write_directories(&dealer);
    vector_release(&dealer.shelved);
    buffer_release(&dealer.shard);
    buffer_release(&dealer.names);
    return is_written;
}
