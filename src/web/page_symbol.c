/* The second rule: a symbol, and the lists of places that bear on it. The first page has the start
 * of every list; the later pages of a list stand alone. */
#include "web/frame.h"
#include "web/highlight.h"
#include "web/html.h"
#include "web/listing.h"

enum { RESULTS_PER_PAGE = 500, BITS_PER_BYTE = 8 };

typedef struct {
    const char *name; /* in addresses, and as an anchor */
    const char *title;
    QuestionKind question;
    Note note;
} List;

static const List lists[] = {
    {"definitions", "Definitions", ASK_DEFINITIONS, NOTE_NOTHING},
    {"bases", "Base classes", ASK_BASES, NOTE_SYMBOL},
    {"derived", "Derived classes", ASK_DERIVED, NOTE_SYMBOL},
    {"overrides", "Overrides", ASK_OVERRIDES, NOTE_SYMBOL},
    {"overriders", "Overridden by", ASK_OVERRIDERS, NOTE_SYMBOL},
    {"declarations", "Declarations", ASK_DECLARATIONS, NOTE_NOTHING},
    {"references", "References", ASK_REFERENCES, NOTE_CONTAINER},
};

enum { LIST_COUNT = COUNT_OF(lists) };

typedef struct {
    SymbolSummary summary;
    Results results[LIST_COUNT]; /* empty for a list that is not shown */
} Answers;

/* The list that an address shows alone, or NULL. A bare page number turns the references. */
static const char *lone_list(const Address *address)
{
    return address->list || address->page <= 1 ? address->list : "references";
}

static PageOutcome ask(const Page *page, const Address *address, Answers *answers)
{
    const Symbol *symbol = NULL;
    if (!query_symbol(page->query, address->symbol, &symbol, page->error))
        return PAGE_FAILED;
    if (!symbol)
        return PAGE_MISSING;
    if (!query_summary(page->query, symbol, &answers->summary, page->error))
        return PAGE_FAILED;

    const char *alone = lone_list(address);
    bool found = !alone;
    for (size_t i = 0; i < LIST_COUNT; i++) {
        Question question = {.kind = lists[i].question,
                             .symbols = {&symbol, 1},
                             .paging = paging_of(address, RESULTS_PER_PAGE)};
        Results *results = &answers->results[i];
        if (alone && !string_equal(alone, lists[i].name))
            continue;
        if (!query_ask(page->query, &question, results, page->error))
            return PAGE_FAILED;
        /* Declarations stand in for missing definitions, but here they have their own list. */
        if (question.kind == ASK_DEFINITIONS && results->count > 0 &&
            !(results->items[0].roles & ROLE_DEFINITION))
            *results = (Results){0};
        found = found || !paging_is_past_end(address, results);
    }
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

static void write_signature(const Page *page, Slice signature)
{
    Highlighter highlighter = highlighter_start(signature);
    html(page->out, "<pre class=\"signature\" translate=\"no\">");
    highlight(&highlighter, page->out, 0, signature.length);
    html(page->out, "</pre>\n");
}

static void write_verdict(const Page *page, const SymbolSummary *summary)
{
    Doubt doubt = summary->doubt;
    if (summary->unreferenced) {
        html(page->out,
             "<p class=\"verdict\"><strong>Unreferenced:</strong> nothing uses it.</p>\n");
    } else if (doubt.kind != DOUBT_NONE) {
        html(page->out, "<p class=\"verdict\">No use is known, but it may be needed: %s",
             doubt_phrase(doubt.kind));
        if (doubt.place.path) {
            html(page->out, ", at ");
            link_open(page, NULL, address_of_source(doubt.place.path, doubt.place.line));
            html(page->out, "%s:%u</a>", doubt.place.path, doubt.place.line);
        }
        html(page->out, ".</p>\n");
    } else if (summary->uses == 0) {
        html(page->out, "<p class=\"verdict\">No indexed file uses it.</p>\n");
    }
}

static void write_summary(const Page *page, const SymbolSummary *summary)
{
    const Symbol *symbol = summary->symbol;
    html(page->out, "<h1>%s <small>%s</small></h1>\n", display_name(symbol),
         symbol_kind_name(symbol->kind));
    if (*summary->signature)
        write_signature(page, slice_of(summary->signature));
    if (*summary->doc_comment)
        html(page->out, "<p class=\"doc\">%s</p>\n", summary->doc_comment);
    write_measures(page, summary);
    write_verdict(page, summary);
}

static void write_contents(const Page *page, const Address *address, const Answers *answers)
{
    html(page->out, "<nav class=\"contents\" aria-label=\"Lists\">");
    if (lone_list(address))
        link_text(page, NULL, address_of_symbol(address->symbol), "All lists");
    for (size_t i = 0; i < LIST_COUNT; i++) {
        if (answers->results[i].count == 0)
            continue;
        html(page->out, "<a href=\"#%s\">%s <small>", lists[i].name, lists[i].title);
        html_count(page->out, answers->results[i].total);
        html(page->out, "</small></a>");
    }
    html(page->out, "</nav>\n");
}

static void write_list(const Page *page, Address address, const List *list, const Results *results)
{
    address.list = list->name;
    html(page->out, "<section id=\"%s\">\n", list->name);
    listing_write_heading(page, list->title, results->total);
    listing_write(page, results, list->note);
    pager_write_results(page, list->title, &address, RESULTS_PER_PAGE, results);
    html(page->out, "</section>\n");
}

PageOutcome page_symbol(const Page *page, const Address *address)
{
    Answers answers = {0};
    PageOutcome outcome = ask(page, address, &answers);
    if (outcome != PAGE_WRITTEN)
        return outcome;

    frame_open(page, (Frame){.title = display_name(answers.summary.symbol),
                             .path = answers.summary.place.path,
                             .path_is_file = answers.summary.place.path != NULL});
    html(page->out, "<div class=\"summary\">\n");
    write_summary(page, &answers.summary);
    write_contents(page, address, &answers);
    html(page->out, "</div>\n");
    for (size_t i = 0; i < LIST_COUNT; i++)
        if (answers.results[i].count > 0)
            write_list(page, *address, &lists[i], &answers.results[i]);
    frame_close(page);
    return PAGE_WRITTEN;
}
