/* The steps of a static site, in their order. */
#include "faces/export/site.h"

bool site_begin(StaticSite *site)
{
    if (!query_begin(site->query, site->error))
        return false;
    uint64_t version = query_index_version(site->query);
    if (!site->version)
        site->version = version;
    if (site->version == version)
        return true;
    query_end(site->query);
    return error_set(site->error, "the index changed during the export; run it again");
}

bool export_html(Query *query, const char *output, ExportTotals *totals, Error *error)
{
    StaticSite site = {.query = query, .target = target_open(output, error), .error = error};
    if (!site.target)
        return false;
    bool is_written = site_list_symbols(&site) && site_write_tree(&site) &&
                      site_write_data(&site) && site_write_shells(&site) &&
                      target_finish(site.target, totals, error);
    target_close(site.target);
    vector_release(&site.symbols);
    map_release(&site.symbol_ids);
    vector_release(&site.tokens);
    map_release(&site.token_keys);
    arena_release(&site.token_memory);
    return is_written;
}
