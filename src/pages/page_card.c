/* The hover card: what is known of each symbol that one token names. */
#include "pages/parts/frame.h"
#include "pages/parts/highlight.h"
#include "pages/parts/html.h"
#include "pages/parts/listing.h"
#include "pages/parts/macros.h"
#include "pages/parts/origins.h"
#include "pages/parts/table_links.h"
#include "query/core/target.h"
#include "query/symbols/lists.h"

enum { SYMBOLS_SHOWN = 6, LONGEST_DOC = 900, BYTE_BITS = 8 };
enum { DEFINITION_LINES = 10, EXPANSION_LINES = 12, EXPANSIONS_SHOWN = 3, FEWEST_LINES = 2 };

/* A long comment is cut between words. The symbol's page has all of it. */
static void write_doc(const Page *page, const char *comment)
{
    Slice shown = slice_range(slice_of(comment), 0, LONGEST_DOC);
    bool is_cut = comment[shown.length];
    while (is_cut && shown.length > LONGEST_DOC / 2 && !strchr(" \n", comment[shown.length]))
        shown.length--;
    html(page->out, "<p class=\"doc\">%.*s%s</p>", SLICE_ARGUMENTS(shown), is_cut ? " …" : "");
}

static void write_value(const Page *page, const char *decimal)
{
    html(page->out, "<li>value <b>%s</b>", decimal);
    if (*decimal != '-' && strlen(decimal) > 1)
        html(page->out, " (%s)", arena_format(page->arena, "0x%llx", strtoull(decimal, NULL, 10)));
    html(page->out, "</li>");
}

static void write_layout(const Page *page, const SymbolSummary *summary)
{
    if (summary->has_size) {
        html(page->out, "<li>size <b>");
        if (summary->is_bit_field)
            html_count_of(page->out, summary->size_bits, "bit");
        else
            html_count_of(page->out, summary->size_bits / BYTE_BITS, "byte");
        html(page->out, "</b></li>");
    }
    if (summary->has_offset) {
        html(page->out, "<li>offset <b>");
        html_count(page->out, summary->offset_bits / BYTE_BITS);
        if (summary->is_bit_field)
            html(page->out, ", bit %u", (unsigned)(summary->offset_bits % BYTE_BITS));
        html(page->out, "</b></li>");
    }
}

typedef struct {
    SymbolSummary summary;
    Slice definition;        /* of a macro */
    size_t definition_lines; /* that there is room for */
    Tables tables;
    Results uses_by_name, other_definitions; /* only their totals */
} About;

static bool ask(const Page *page, const Symbol *symbol, About *about)
{
    Query *query = page->query;
    return query_summary(query, symbol, &about->summary, page->error) &&
           query_macro_definition(query, symbol, &about->definition, page->error) &&
           query_tables(query, symbol, &about->tables, page->error) &&
           query_list_totals(query, symbol, LIST_USES_BY_NAME, &about->uses_by_name, page->error) &&
           query_list_totals(query, symbol, LIST_OTHER_DEFINITIONS, &about->other_definitions,
                             page->error);
}

static void write_total(const Page *page, const Symbol *symbol, ListKind list, size_t total,
                        const char *noun, const char *after)
{
    if (total == 0)
        return;
    html(page->out, "<li>");
    link_open(
        page, NULL,
        (Address){.kind = ADDRESS_SYMBOL, .symbol = symbol->id, .list = symbol_lists[list].name});
    html_count_of(page->out, total, noun);
    html(page->out, "%s</a></li>", after);
}

static void write_facts(const Page *page, const About *about)
{
    const SymbolSummary *summary = &about->summary;
    const Tables *tables = &about->tables;
    html(page->out, "<ul>");
    if (summary->value)
        write_value(page, summary->value);
    write_layout(page, summary);
    if (summary->uses || !about->uses_by_name.total) {
        html(page->out, "<li>");
        link_open(page, NULL, address_of_symbol(summary->symbol->id));
        html_count_of(page->out, summary->uses, "use");
        html(page->out, "</a>%s</li>", summary->unreferenced ? ", unreferenced" : "");
    }
    write_total(page, summary->symbol, LIST_USES_BY_NAME, about->uses_by_name.total, "use",
                " by name");
    if (tables->count > 0) {
        html(page->out, "<li>");
        table_link_write(page, tables->items);
        html(page->out, "</li>");
    }
    if (summary->place.path) {
        html(page->out, "<li>%s", summary->definitions ? "" : "only declared, at ");
        link_place(page, NULL, summary->place);
        if (summary->definitions > 1)
            html(page->out, " and %u more", (unsigned)(summary->definitions - 1));
        listing_tag_basis(page, summary->basis);
        html(page->out, "</li>");
    }
    write_total(page, summary->symbol, LIST_OTHER_DEFINITIONS, about->other_definitions.total,
                "other definition", "");
    html(page->out, "</ul>");
}

static bool write_summary(const Page *page, const About *about, bool is_by_name)
{
    const SymbolSummary *summary = &about->summary;
    html(page->out, "<article><p class=\"title\">");
    link_symbol(page, NULL, summary->symbol);
    html(page->out, " <small>%s%s</small></p>", symbol_kind_name(summary->symbol->kind),
         is_by_name ? ", linked by name" : "");
    if (about->definition.length)
        macros_write_code(page, "definition", about->definition, about->definition_lines);
    else if (*summary->signature)
        highlight_signature(page, summary);
    if (*summary->doc_comment)
        write_doc(page, summary->doc_comment);
    if (!origin_write_of_symbol(page, summary->symbol))
        return false;
    write_facts(page, about);
    html(page->out, "</article>\n");
    return true;
}

/* Which field of which row the token gives a value to. */
static void write_cell(const Page *page, const TableSpot *spot)
{
    html(page->out, "<article id=\"cell\"><p class=\"title\"><small>column</small> ");
    if (spot->column->field)
        link_text(page, NULL, address_of_symbol(spot->column->field->id), spot->column->name);
    else
        html(page->out, "<b>%s</b>", spot->column->name);
    html(page->out, "</p><ul>");
    if (spot->value)
        write_value(page, spot->value);
    html(page->out, "<li>");
    table_link_write_row(page, spot);
    html(page->out, "</li></ul></article>\n");
}

/* What the macro becomes at this place, with a way to the rest. */
static bool write_expansions(const Page *page, Position place)
{
    Expansions expansions;
    if (!query_expand(page->query, (ExpansionQuestion){place, .most = EXPANSIONS_SHOWN},
                      &expansions, page->error))
        return false;
    if (!expansions.count || expansions_repeat_definition(&expansions))
        return true;
    place = expansions.items->place;
    html(page->out, "<article id=\"expansion\"><ul><li>");
    bool is_alone = expansions.count == 1 && !expansions.has_more;
    html(page->out, "expands to%s</li><li>", is_alone ? "" : " one of these, by configuration");
    link_open(page, NULL,
              (Address){ADDRESS_EXPANSION, .path = place.path, .line = place.line,
                        .column = place.column});
    if (is_alone) {
        html(page->out, "All of it, and its ");
        html_count_of(page->out, expansions.items->steps.total, "step");
    } else {
        html(page->out, "%s, and their steps",
             expansions.has_more ? "More expansions" : "All of them");
    }
    html(page->out, "</a></li></ul>");
    vector_each (expansion, &expansions)
        macros_write_expansion(page, expansion, EXPANSION_LINES / expansions.count);
    html(page->out, "</article>\n");
    return true;
}

PageOutcome page_card(const Page *page, const Address *address)
{
    Position place = {address->path, address->line, address->column};
    SymbolList symbols = {0};
    if (place.line == 0 || place.column == 0)
        return PAGE_MISSING;
    if (address_is_outdated(page, address)) {
        html(page->out, "<article><p>The file has changed. Reload the page.</p></article>\n");
        return PAGE_WRITTEN;
    }
    TableSpot spot = {0};
    if (!query_symbols_at(page->query, place, &symbols, page->error) ||
        !query_table_at(page->query, place, &spot, page->error))
        return PAGE_FAILED;
    if (symbols.count == 0 && !spot.column)
        return PAGE_MISSING;

    if (spot.column)
        write_cell(page, &spot);
    /* After many definitions, the expansions would be out of sight. */
    bool has_macro = symbols_have_macro(symbols);
    bool expands_first = has_macro && symbols.count > 2;
    if (expands_first && !write_expansions(page, place))
        return PAGE_FAILED;
    for (size_t i = 0; i < MIN(symbols.count, SYMBOLS_SHOWN); i++) {
        About about = {.definition_lines = MAX(DEFINITION_LINES / symbols.count, FEWEST_LINES)};
        if (!ask(page, symbols.items[i], &about) ||
            !write_summary(page, &about, symbols.is_by_name))
            return PAGE_FAILED;
    }
    if (symbols.count > SYMBOLS_SHOWN) {
        Address token = *address;
        token.kind = ADDRESS_TOKEN;
        html(page->out, "<article>");
        link_open(page, NULL, token);
        html(page->out, "All ");
        html_count_of(page->out, symbols.count, "symbol");
        html(page->out, "</a></article>\n");
    }
    return has_macro && !expands_first && !write_expansions(page, place) ? PAGE_FAILED
                                                                         : PAGE_WRITTEN;
}
