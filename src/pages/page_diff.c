/* The symbols that differ between two versions, under a form that chooses and narrows them. */
#include "pages/parts/commits.h"
#include "pages/parts/frame.h"
#include "pages/parts/html.h"
#include "pages/parts/listing.h"
#include "query/core/versions.h"
#include "query/history/changes.h"
#include "questions/ask.h"

enum { CHANGES_PER_PAGE = 500, DIFFERENCES_SHOWN = 200 };

/* The lists of an address, besides the usual one. */
#define LIST_EXPORTED "exported"
#define LIST_EVERYWHERE "everywhere"

static void write_option(const Page *page, const char *value, const char *text, const char *chosen)
{
    html(page->out, "<option value=\"%s\"%s>%s</option>", value,
         string_equal(value, chosen ? chosen : "") ? " selected" : "", text);
}

static void open_select(const Page *page, const char *name, const char *label)
{
    html(page->out, "<label>%s <select name=\"%s\">", label, name);
}

static void write_versions(const Page *page, const char *name, const char *label,
                           const Strings *versions, const char *chosen)
{
    open_select(page, name, label);
    write_option(page, CURRENT_VERSION, CURRENT_VERSION, chosen);
    vector_each (version, versions)
        write_option(page, *version, *version, chosen);
    html(page->out, "</select></label>");
}

static void write_form(const Page *page, const Address *address, const Strings *versions)
{
    html(page->out, "<form class=\"choices compare\"");
    url_attribute(page, "action", (Address){.kind = ADDRESS_DIFF});
    html(page->out, ">");
    write_versions(page, "old", "From", versions, address->old_version);
    write_versions(page, "new", "to", versions, address->new_version);
    open_select(page, "kind", "Kind");
    write_option(page, "", "any", address->symbol_kind);
    for (const char *const *kind = kind_option.words; *kind; kind++)
        write_option(page, *kind, *kind, address->symbol_kind);
    html(page->out, "</select></label>");
    open_select(page, "list", "Symbols");
    write_option(page, "", "compiled", address->list);
    write_option(page, LIST_EXPORTED, "exported", address->list);
    write_option(page, LIST_EVERYWHERE, "also by name", address->list);
    html(page->out,
         "</select></label><label>Path <input name=\"path\" value=\"%s\" placeholder=\"include/\" "
         "autocapitalize=\"off\" spellcheck=\"false\"></label><button>Compare</button></form>\n",
         address->within ? address->within : "");
}

static void write_difference(const Page *page, const Difference *difference)
{
    html(page->out, "<li><small>%s%s%s</small>", difference->what, difference->row ? " " : "",
         difference->row ? difference->row : "");
    if (difference->old_value)
        html(page->out, " <del>%s</del>", difference->old_value);
    if (difference->new_value)
        html(page->out, " <ins>%s</ins>", difference->new_value);
    html(page->out, "</li>");
}

static void link_side(const Page *page, const ChangeSide *side, const char *version)
{
    if (!side->place.path)
        return;
    Address address = address_of_source(side->place.path, side->place.line);
    address.rev = version;
    html(page->out, " ");
    link_text(page, NULL, address, version);
}

static void write_change(const Page *page, const Address *address, const SymbolChange *change)
{
    const ChangeSide *side = change_side(change);
    Address symbol = address_of_symbol(side->id);
    symbol.rev = side == &change->new ? address->new_version : address->old_version;
    html(page->out, "<li><span class=\"change %s\">%s</span> <code>", change_name(change->change),
         change_name(change->change));
    link_text(page, NULL, symbol, change->qualified);
    html(page->out, "</code> <small>%s%s%s</small>", symbol_kind_name(change->kind),
         change->is_exported ? ", exported" : "",
         change->is_only_declared ? ", only declared" : "");
    listing_tag_basis(page, change->basis);
    html(page->out, "<span class=\"sides\">");
    link_side(page, &change->old, address->old_version);
    link_side(page, &change->new, address->new_version);
    html(page->out, "</span><ul>");
    const char *gist = side->value && *side->value ? side->value : side->signature;
    if (change->change != CHANGE_CHANGED && *gist && !string_equal(gist, change->qualified))
        html(page->out, "<li><code>%s%s</code></li>", gist == side->value ? "= " : "", gist);
    for (size_t i = 0; i < MIN(change->difference_count, DIFFERENCES_SHOWN); i++)
        write_difference(page, &change->differences[i]);
    if (change->difference_count > DIFFERENCES_SHOWN)
        html(page->out, "<li><small>and %u more</small></li>",
             (unsigned)(change->difference_count - DIFFERENCES_SHOWN));
    html(page->out, "</ul></li>\n");
}

static void write_changes(const Page *page, const Address *address, const SymbolChanges *changes)
{
    html(page->out, "<section id=\"changes\" translate=\"no\">\n");
    for (size_t first = 0, end = 0; first < changes->count; first = end) {
        const char *path = change_side(&changes->items[first])->place.path;
        html(page->out, "<h2>%s</h2>\n<ul class=\"changes\">\n", path);
        for (; end < changes->count &&
               string_equal(change_side(&changes->items[end])->place.path, path);
             end++)
            write_change(page, address, &changes->items[end]);
        html(page->out, "</ul>\n");
    }
    pager_write_results(page, "Changes", address, CHANGES_PER_PAGE,
                        &(Results){.count = changes->count, .total = changes->total});
    html(page->out, "</section>\n");
}

static void write_totals(const Page *page, const SymbolChanges *changes)
{
    html(page->out, "<p>");
    for (ChangeKind kind = 0; kind < CHANGE_KIND_COUNT; kind++) {
        html_count(page->out, changes->counts[kind]);
        html(page->out, " %s%s", change_name(kind), kind + 1 < CHANGE_KIND_COUNT ? ", " : ".");
    }
    if (changes->unbuilt_files) {
        html(page->out, " Not compared: ");
        html_count_of(page->out, changes->unbuilt_files, "file");
        html(page->out, " that the build skips. Choose “also by name” for those.");
    }
    html(page->out, "</p>\n");
}

/* Without versions in the address, the form offers the page's own, and the one below it. */
static void choose_versions(const Page *page, const Strings *versions, Address *address)
{
    const char *own = query_version(page->query);
    size_t below = 0;
    for (size_t i = 0; own && i < versions->count; i++)
        below = string_equal(versions->items[i], own) ? i + 1 : below;
    if (!address->new_version)
        address->new_version = own ? own : CURRENT_VERSION;
    if (!address->old_version && versions->count)
        address->old_version = versions->items[MIN(below, versions->count - 1)];
}

PageOutcome page_diff(const Page *page, const Address *address)
{
    Strings versions = query_versions(page->query, false);
    Address chosen = *address;
    choose_versions(page, &versions, &chosen);
    const char *list = address->list ? address->list : "";
    ChangesQuestion question = {
        .old_version = chosen.old_version,
        .new_version = chosen.new_version,
        .files.within = address->within,
        .kinds = address->symbol_kind ? 1U << symbol_kind_of_name(address->symbol_kind) : 0,
        .only_exported = string_equal(list, LIST_EXPORTED),
        .reach = string_equal(list, LIST_EVERYWHERE) ? REACH_EVERYWHERE : REACH_USUAL,
        .paging = paging_of(address, CHANGES_PER_PAGE)};
    SymbolChanges changes = {0};
    bool is_asked = address->old_version != NULL;
    bool is_answered =
        is_asked && query_changes(page->query, &question, page->arena, &changes, page->error);
    if (is_answered && address->page > 1 && !changes.count)
        return PAGE_MISSING;

    frame_open(page, (PageFrame){.title = "Compare versions"});
    html(page->out, "<div class=\"summary\">\n<h1>Compare versions</h1>\n");
    if (versions.count)
        write_form(page, &chosen, &versions);
    else
        html(page->out, "<p>No version is kept. <code>refscope index --save-as VERSION</code> "
                        "keeps one.</p>\n");
    if (is_answered)
        write_totals(page, &changes);
    else if (is_asked)
        history_write_note(page, "lack", page->error->message);
    html(page->out, "</div>\n");
    write_changes(page, &chosen, &changes);
    frame_close(page);
    return is_asked && !is_answered ? PAGE_LACKING : PAGE_WRITTEN;
}
