/* A static site while it is being written. Folders and source are the server's own pages. What is
 * known of symbols is data, in shards, which three pages draw with a script. */
#ifndef REFSCOPE_FACES_EXPORT_SITE_H
#define REFSCOPE_FACES_EXPORT_SITE_H

#include "base/map.h"
#include "faces/export/target.h"
#include "pages/address.h"
#include "pages/asset.h"
#include "query/symbols/symbol.h"

/* The files of src/faces/export/assets. It ends with an entry that has no name. */
extern const Asset export_assets[];

/* The symbols that some token names. All tokens that name the same ones share a record. */
typedef struct {
    uint64_t key;
    const SymbolId *symbols;
    size_t count;
    bool is_by_name;
} TokenSymbols;

typedef struct {
    Query *query;
    uint64_t version; /* of the index */
    Target *target;
    Error *error;

    /* The symbols that get a record: first those that search finds, and then any other that a link
     * leads to, such as a name that is only declared in unbuilt code. */
    Hashes symbols;
    size_t searched_count;
    Map symbol_ids;

    /* The tokens that pages have linked to. */
    VECTOR(TokenSymbols) tokens;
    Map token_keys;
    Arena token_memory;

    uint32_t directory_count, name_list_count;
} StaticSite;

/* Questions stand between this and query_end. It fails if the index has changed since the first. */
bool site_begin(StaticSite *site);

/* ---- urls.c ---- */

/* What a page's Urls know. */
typedef struct {
    StaticSite *site;
    const char *page; /* its name in the site */
    Buffer name;      /* room for the name that a link leads to */
    bool failed;      /* the index could not answer, and the site's error says why */
} Linker;

/* They borrow `*linker`, and change what it points to. */
Urls site_urls(Linker *const *linker);
/* Appends the name of the page that shows a line of a file. */
bool site_name_source(const StaticSite *site, const char *path, uint32_t line, Buffer *out);

/* ---- pages.c ---- */

bool site_write_tree(StaticSite *site);
/* The pages that a script draws, and the assets. They need the counts of site_write_data. */
bool site_write_shells(StaticSite *site);

/* ---- shards.c ---- */

/* It comes before any page is written. */
bool site_list_symbols(StaticSite *site);
/* Sees to it that the symbol gets a record. */
void site_note_symbol(StaticSite *site, SymbolId id);
/* It needs the tokens of site_write_tree. */
bool site_write_data(StaticSite *site);
/* Writes data/NAME.js. */
bool site_write_script(StaticSite *site, const char *name, Slice json);

/* ---- record.c: these append JSON ---- */

bool record_symbol(StaticSite *site, const SymbolSummary *summary, Buffer *json);
bool record_token(StaticSite *site, const TokenSymbols *token, Buffer *json);

/* ---- record_lists.c: these append to an open record, and write the later pages of long lists ----
 */

bool record_add_lists(StaticSite *site, const SymbolSummary *summary, Buffer *json);
bool record_add_definitions(StaticSite *site, uint64_t key, SymbolList symbols, Buffer *json);
/* [id, qualified name] */
void record_add_link(StaticSite *site, Buffer *json, const Symbol *symbol);

#endif
