#include "pages/parts/revision.h"

#include "base/path.h"
#include "pages/parts/commits.h"
#include "pages/parts/escape.h"
#include "pages/parts/html.h"
#include "pages/parts/links.h"
#include "query/core/text.h"
#include "query/core/versions.h"
#include "query/symbols/symbol.h"
#include "text/forge.h"
#include "text/mark.h"

/* The repository that has the file just as it was indexed, or NULL. */
static const Repository *find_holder(const Page *page, const char *path)
{
    const Checkout *checkout = query_checkout(page->query);
    bool is_committed = tree_holds(path) && !tree_is_built(query_tree(page->query), path) &&
                        !checkout_is_stray(checkout, path);
    return is_committed ? checkout_repository_of(checkout, path) : NULL;
}

Address address_of_permalink(const Page *page, const char *path, Slice text, uint32_t line)
{
    const Repository *holder = find_holder(page, path);
    Address address = address_of_source(path, line);
    address.mark = mark_make(page->arena, text, line);
    address.commit = holder ? holder->commit : NULL;
    return address;
}

void revision_link_forge_file(const Page *page, const char *path, const char *commit, uint32_t line)
{
    const Repository *holder = commit ? checkout_repository_of(query_checkout(page->query), path)
                                      : find_holder(page, path);
    Forge forge = forge_of_remote(page->arena, holder ? holder->forge_url : "");
    if (!holder || !forge.name || query_withheld(page->query, path))
        return;
    const char *inner = *holder->path ? path_under(holder->path, path) : path;
    Buffer encoded = {0};
    escape_url_path(&encoded,
                    *holder->from_top ? path_join(page->arena, holder->from_top, inner) : inner);
    html(page->out, "<a class=\"forge\" href=\"%s\">%s</a>",
         forge_file_url(page->arena, forge, commit ? commit : holder->commit,
                        buffer_string(&encoded), line),
         forge.name);
    buffer_release(&encoded);
}

void revision_link_forge_commit(const Page *page, const Repository *repository, const char *commit)
{
    Forge forge = forge_of_remote(page->arena, repository->forge_url);
    if (forge.name)
        html(page->out, "<a class=\"forge\" href=\"%s\">%s</a>",
             forge_commit_url(page->arena, forge, commit), forge.name);
}

/* ---- The header ---- */

/* The same file or symbol, without what holds only in this version, such as a line's number. */
static Address find_counterpart(const Page *page)
{
    static const AddressKind lasting[] = {
        ADDRESS_FOLDER,   ADDRESS_SOURCE,   ADDRESS_SYMBOL,     ADDRESS_SEARCH, ADDRESS_GRAPH,
        ADDRESS_INCLUDES, ADDRESS_UNUSED,   ADDRESS_TABLE,      ADDRESS_HEALTH, ADDRESS_RECORD,
        ADDRESS_BLAME,    ADDRESS_FILE_LOG, ADDRESS_SYMBOL_LOG, ADDRESS_CHAINS};
    const Address *here = page->address;
    if (here && (here->kind == ADDRESS_TOKEN || here->kind == ADDRESS_PERMALINK ||
                 here->kind == ADDRESS_EXPANSION))
        return address_of_source(here->path, 0);
    bool lasts = false;
    for (size_t i = 0; here && i < COUNT_OF(lasting); i++)
        lasts |= here->kind == lasting[i];
    if (!lasts)
        return address_of_folder("");
    Address there = *here;
    there.line = there.page = 0;
    there.commit = NULL;
    const Symbol *symbol = NULL;
    if (there.kind == ADDRESS_SYMBOL &&
        query_symbol(page->query, there.symbol, &symbol, page->error) && symbol)
        there.text = symbol->qualified;
    return there;
}

static void write_choice(const Page *page, Address address, const char *version, const char *shown)
{
    address.rev = version;
    html(page->out, "<li><a%s", string_equal(version, shown) ? " aria-current" : "");
    url_attribute(page, "href", address);
    html(page->out, ">%s</a></li>", version);
}

static void write_menu(const Page *page, const Strings *versions)
{
    const char *shown = query_version(page->query) ? query_version(page->query) : CURRENT_VERSION;
    Address there = find_counterpart(page);
    html(page->out,
         "<details class=\"versions\"><summary aria-label=\"Version: %s\">%s</summary><ul>", shown,
         shown);
    write_choice(page, there, CURRENT_VERSION, shown);
    vector_each (version, versions)
        write_choice(page, there, *version, shown);
    html(page->out, "<li class=\"compare\">");
    link_text(page, NULL, (Address){.kind = ADDRESS_DIFF}, "Compare versions");
    html(page->out, "</li></ul></details>");
}

static void write_commit(const Page *page, const Checkout *checkout)
{
    const Repository *root = checkout->repositories.items;
    Forge forge = forge_of_remote(page->arena, root->forge_url);
    html(page->out, "<a class=\"commit\" title=\"The indexed commit\"");
    if (page->git)
        url_attribute(page, "href", address_of_commit(NULL, root->commit));
    else if (forge.name)
        html(page->out, " href=\"%s\"", forge_commit_url(page->arena, forge, root->commit));
    html(page->out, ">%.*s</a>", SLICE_ARGUMENTS(commit_short_hash(root->commit)));
    if (checkout->is_dirty)
        html(page->out, "<span class=\"tag\" title=\"The tree had changes that were not "
                        "committed\">dirty</span>");
}

void revision_write(const Page *page)
{
    if (!page->query)
        return;
    const Checkout *checkout = query_checkout(page->query);
    Strings versions = page->is_exported ? (Strings){0} : query_versions(page->query, false);
    if (!versions.count && !checkout->repositories.count)
        return;
    html(page->out, "<div class=\"revision\">");
    if (versions.count)
        write_menu(page, &versions);
    if (checkout->repositories.count)
        write_commit(page, checkout);
    html(page->out, "</div>\n");
}
