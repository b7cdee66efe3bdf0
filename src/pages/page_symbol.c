/* The second rule: a symbol, and the lists that bear on it. The first page has the start of every
 * list; the later pages of a list stand alone, and so do filtered uses. */
#include "pages/parts/commits.h"
#include "pages/parts/diagram.h"
#include "pages/parts/filters.h"
#include "pages/parts/frame.h"
#include "pages/parts/highlight.h"
#include "pages/parts/html.h"
#include "pages/parts/listing.h"
#include "pages/parts/macros.h"
#include "pages/parts/members.h"
#include "pages/parts/origins.h"
#include "pages/parts/table_links.h"
#include "query/core/target.h"
#include "query/symbols/lists.h"

enum { MEMBERS_PER_PAGE = 500, LONGEST_OPEN_FOLD = 24, BITS_PER_BYTE = 8, TABLES_LINKED = 4 };

typedef struct {
    SymbolSummary summary;
    Results results[LIST_COUNT]; /* empty for a list that is not shown */
    bool is_named;               /* it has uses by name, or a namesake's uses count for it */
    Filters filters;
    Members members;
    Slice definition; /* of a macro */
    Tables tables;
    TableOffers offers; /* of the tables whose rows use it */
    Diagram family;     /* the hierarchy of a class, or the overrides of a method */
} Answers;

/* The list that an address shows alone, or NULL. A bare page number turns the references. */
static const char *lone_list(const Address *address)
{
    bool turns_references = address->page > 1 || filters_are_set(address);
    return address->list || !turns_references ? address->list : "references";
}

/* The uses by name stand under the first page of the references, also when filters narrow both. */
static bool shows(const Address *address, const char *list)
{
    const char *lone = lone_list(address);
    return !lone || string_equal(lone, list) ||
           (address->page <= 1 && string_equal(lone, symbol_lists[LIST_REFERENCES].name) &&
            string_equal(list, symbol_lists[LIST_USES_BY_NAME].name));
}

static bool ask_list(const Page *page, const Address *address, ListKind list, Answers *answers)
{
    Question narrowing = {.roles = answers->filters.role,
                          .files = answers->filters.files,
                          .paging = paging_of(address, LISTED_PER_PAGE)};
    return query_list(page->query, answers->summary.symbol, list, narrowing,
                      &answers->results[list], page->error);
}

static bool ask_the_rest(const Page *page, const Address *address, Answers *answers)
{
    const Symbol *symbol = answers->summary.symbol;
    if (!lone_list(address) && !diagram_of_family(page, symbol, DIAGRAM_SMALL, &answers->family))
        return false;
    if (shows(address, "members") &&
        !query_members(page->query, symbol, paging_of(address, MEMBERS_PER_PAGE), &answers->members,
                       page->error))
        return false;
    return query_macro_definition(page->query, symbol, &answers->definition, page->error) &&
           query_tables(page->query, symbol, &answers->tables, page->error) &&
           query_use_counts(page->query, symbol, answers->filters.role, answers->filters.files,
                            &answers->filters.counts, page->error);
}

static PageOutcome ask(const Page *page, const Address *address, Answers *answers)
{
    const Symbol *symbol = NULL;
    if (!query_symbol_or_namesake(page->query, address->symbol, address->text, &symbol,
                                  page->error))
        return PAGE_FAILED;
    if (!symbol || !filters_read(address, &answers->filters))
        return PAGE_MISSING;
    if (!query_summary(page->query, symbol, &answers->summary, page->error))
        return PAGE_FAILED;
    if (!ask_the_rest(page, address, answers))
        return PAGE_FAILED;

    bool found = !lone_list(address) || answers->members.count > 0;
    for (ListKind i = 0; i < LIST_COUNT; i++) {
        if (!shows(address, symbol_lists[i].name))
            continue;
        if (!ask_list(page, address, i, answers))
            return PAGE_FAILED;
        if (i == LIST_REFERENCES &&
            !table_offers_find(page, &answers->results[i], &answers->offers))
            return PAGE_FAILED;
        found = found || !paging_is_past_end(address, &answers->results[i]);
    }
    Results by_name = answers->results[LIST_USES_BY_NAME];
    if (lone_list(address) && !answers->summary.uses &&
        !query_list_totals(page->query, symbol, LIST_USES_BY_NAME, &by_name, page->error))
        return PAGE_FAILED;
    answers->is_named = by_name.total || answers->results[LIST_REFERENCES].total;
    return found ? PAGE_WRITTEN : PAGE_MISSING;
}

static void write_bits(const Page *page, const char *label, uint64_t bits, bool as_bits)
{
    html(page->out, "<div><dt>%s</dt><dd>", label);
    html_count_of(page->out, as_bits ? bits : bits / BITS_PER_BYTE, as_bits ? "bit" : "byte");
    html(page->out, "</dd></div>");
}

static void write_measures(const Page *page, const SymbolSummary *summary)
{
    if (!summary->value && !summary->has_size && !summary->has_offset)
        return;
    html(page->out, "<dl>");
    if (summary->value)
        html(page->out, "<div><dt>Value</dt><dd>%s</dd></div>", summary->value);
    if (summary->has_size)
        write_bits(page, "Size", summary->size_bits, summary->is_bit_field);
    if (summary->has_offset)
        write_bits(page, "Offset", summary->offset_bits, summary->is_bit_field);
    html(page->out, "</dl>\n");
}

static void write_verdict(const Page *page, const Answers *answers)
{
    const SymbolSummary *summary = &answers->summary;
    Doubt doubt = summary->doubt;
    if (summary->unreferenced) {
        html(page->out,
             "<p class=\"verdict\"><strong>Unreferenced:</strong> nothing uses it.</p>\n");
    } else if (doubt.kind != DOUBT_NONE) {
        html(page->out, "<p class=\"verdict\">No use is known, but it may be needed: ");
        listing_write_doubt(page, doubt);
        html(page->out, ".</p>\n");
    } else if (summary->uses == 0 && !answers->is_named) {
        html(page->out, "<p class=\"verdict\">No indexed file uses it.</p>\n");
    }
}

static void write_summary(const Page *page, const Answers *answers)
{
    const SymbolSummary *summary = &answers->summary;
    const Symbol *symbol = summary->symbol;
    html(page->out, "<h1>%s <small>%s</small>", display_name(symbol),
         symbol_kind_name(symbol->kind));
    listing_tag_basis(page, symbol_basis(summary));
    html(page->out, "</h1>\n");
    if (answers->definition.length)
        macros_write_code(page, "signature", answers->definition, ALL_LINES);
    else if (*summary->signature)
        highlight_signature(page, summary);
    if (*summary->doc_comment)
        html(page->out, "<p class=\"doc\">%s</p>\n", summary->doc_comment);
    write_measures(page, summary);
    if (!summary->definitions && summary->declarations)
        html(page->out, "<p class=\"remark\">It is only declared: no definition is known.</p>\n");
    write_verdict(page, answers);
}

static void write_entry(const Page *page, const char *anchor, const char *title, size_t count)
{
    html(page->out, "<a href=\"#%s\">", anchor);
    listing_write_label(page, title, count);
    html(page->out, "</a>");
}

static void write_list_entry(const Page *page, ListKind index, const Answers *answers)
{
    if (answers->results[index].count > 0)
        write_entry(page, symbol_lists[index].name, list_title(index, answers->summary.symbol),
                    answers->results[index].total);
}

static void write_contents(const Page *page, const Address *address, const Answers *answers)
{
    const Symbol *symbol = answers->summary.symbol;
    html(page->out, "<nav class=\"contents\" aria-label=\"Lists\">");
    if (lone_list(address))
        link_text(page, NULL, address_of_symbol(address->symbol), "All lists");
    write_list_entry(page, LIST_DEFINITIONS, answers);
    if (diagram_has_content(&answers->family))
        write_entry(page, "hierarchy", answers->family.title, NO_COUNT);
    if (answers->members.layout.count > 0 && !lone_list(address))
        write_entry(page, "layout", "Layout", NO_COUNT);
    if (answers->members.count > 0)
        write_entry(page, "members", members_title(&answers->members), answers->members.total);
    for (ListKind i = LIST_BASES; i < LIST_COUNT; i++)
        write_list_entry(page, i, answers);
    for (size_t i = 0; i < MIN(answers->tables.count, TABLES_LINKED); i++)
        table_link_write(page, &answers->tables.items[i]);
    if ((kind_is_function(symbol->kind) && !(symbol->flags & SYMBOL_BY_NAME)) ||
        answers->filters.counts.calls > 0)
        link_text(page, NULL,
                  (Address){.kind = ADDRESS_GRAPH, .symbol = symbol->id, .list = "calls"},
                  "Call graph");
    const char *home = answers->summary.place.path;
    if (home && page_has_history(page, home))
        link_text(page, NULL, (Address){.kind = ADDRESS_SYMBOL_LOG, .symbol = symbol->id}, "Log");
    html(page->out, "</nav>\n");
}

static void write_family(const Page *page, const Diagram *family)
{
    listing_open_fold(page, "hierarchy", family->title, NO_COUNT, true);
    diagram_write(page, family);
    if (diagram_omits(family)) {
        html(page->out, "<p class=\"remark\">");
        link_text(page, NULL,
                  (Address){.kind = ADDRESS_GRAPH,
                            .symbol = family->left.nodes->symbol->id,
                            .list = "hierarchy"},
                  "A larger graph");
        html(page->out, "</p>\n");
    }
    listing_close_fold(page);
}

/* What is long starts folded, so that the references are never far down. */
static void write_members(const Page *page, Address address, const Answers *answers)
{
    const Members *members = &answers->members;
    bool is_alone = lone_list(&address);
    if (members->layout.varies && !is_alone)
        html(page->out, "<p class=\"remark\">Its layout differs between configurations.</p>\n");
    if (members->layout.count > 0 && !is_alone) {
        listing_open_fold(page, "layout", "Layout", NO_COUNT,
                          members->layout.count <= LONGEST_OPEN_FOLD);
        members_write_layout(page, &members->layout);
        listing_close_fold(page);
    }
    if (members->count == 0)
        return;
    const char *title = members_title(members);
    address.list = "members";
    listing_open_fold(page, "members", title, members->total,
                      is_alone || members->total <= LONGEST_OPEN_FOLD);
    members_write(page, members);
    pager_write_results(page, title, &address, MEMBERS_PER_PAGE,
                        &(Results){.count = members->count, .total = members->total});
    listing_close_fold(page);
}

static void write_list(const Page *page, Address address, ListKind kind, const Answers *answers)
{
    const ListRow *list = &symbol_lists[kind];
    const char *title = list_title(kind, answers->summary.symbol);
    const Results *results = &answers->results[kind];
    bool has_filters = kind == LIST_REFERENCES && shows(&address, list->name) &&
                       (answers->summary.uses > 1 || filters_are_set(&address));
    if (results->count == 0 && !has_filters)
        return;
    address.list = list->name;
    html(page->out, "<section id=\"%s\">\n", list->name);
    listing_write_heading(page, title, results->total);
    if (has_filters)
        filters_write(page, &address, &answers->filters);
    if (kind == LIST_REFERENCES)
        table_offers_write(page, &answers->offers);
    if (results->count == 0)
        html(page->out, "<p class=\"remark\">No use passes these filters.</p>\n");
    if (list->reach == REACH_ELSEWHERE)
        listing_write_file_count(page, results->files);
    if (kind == LIST_USES_BY_NAME || kind == LIST_OTHER_DECLARATIONS)
        listing_write_by_name(page, results, listing_note_of(list->question));
    else
        listing_write(page, results, listing_note_of(list->question));
    pager_write_results(page, title, &address, LISTED_PER_PAGE, results);
    html(page->out, "</section>\n");
}

PageOutcome page_symbol(const Page *page, const Address *address)
{
    Answers answers = {0};
    PageOutcome outcome = ask(page, address, &answers);
    if (outcome != PAGE_WRITTEN)
        return outcome;

    frame_open(page, (PageFrame){.title = display_name(answers.summary.symbol),
                                 .path = answers.summary.place.path,
                                 .path_is_file = answers.summary.place.path != NULL});
    html(page->out, "<div class=\"summary\">\n");
    write_summary(page, &answers);
    if (!origin_write_of_symbol(page, answers.summary.symbol))
        return PAGE_FAILED;
    write_contents(page, address, &answers);
    html(page->out, "</div>\n");
    write_list(page, *address, LIST_DEFINITIONS, &answers);
    if (diagram_has_content(&answers.family))
        write_family(page, &answers.family);
    write_members(page, *address, &answers);
    if (!lone_list(address) && !origin_write_leads(page, answers.summary.symbol))
        return PAGE_FAILED;
    for (ListKind i = LIST_BASES; i < LIST_COUNT; i++)
        write_list(page, *address, i, &answers);
    if (!lone_list(address) && !origin_write_records(page, answers.summary.symbol))
        return PAGE_FAILED;
    frame_close(page);
    return PAGE_WRITTEN;
}
