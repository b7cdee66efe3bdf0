/* The results of a search: the best symbols and files, then lines of text by file. */
#include "base/path.h"
#include "pages/parts/frame.h"
#include "pages/parts/highlight.h"
#include "pages/parts/html.h"
#include "pages/parts/listing.h"
#include "query/search/search.h"
#include "query/symbols/overloads.h"
#include "text/utf8.h"

enum { RESULTS_PER_PAGE = 100, PREVIEWED = 8, SHOWN_BEFORE = 120, SHOWN_BYTES = 400 };

/* A long line is cut down to what surrounds its match. */
static void write_line(const Page *page, const Result *result)
{
    Slice text = result->text;
    size_t start = result->place.column - 1;
    size_t from = 0;
    if (text.length > SHOWN_BYTES && start > SHOWN_BEFORE)
        from = utf8_character_start(text, start - SHOWN_BEFORE);
    size_t to = utf8_character_start(text, from + SHOWN_BYTES);
    size_t end = MIN(result->end_column - 1, to);
    while (from < start && (text.data[from] == ' ' || text.data[from] == '\t'))
        from++;

    bool is_whole = text.length <= SHOWN_BYTES;
    Basis basis = result->symbol ? result->basis : BASIS_NAME;
    Highlighter highlighter =
        is_whole ? highlighter_of_file(result->place.path, basis, text) : highlighter_plain(text);
    html(page->out, "<code>%s", !is_whole && start > SHOWN_BEFORE ? "…" : "");
    highlight(&highlighter, page, from, start);
    if (start < end)
        html(page->out, "<mark>%.*s</mark>", SLICE_ARGUMENTS(slice_range(text, start, end)));
    highlight(&highlighter, page, end, to);
    html(page->out, "%s</code>", to < text.length ? "…" : "");
}

static const char **tell_apart(const Page *page, const Results *results)
{
    const Symbol **symbols =
        (const Symbol **)arena_allocate(page->arena, results->count, sizeof *symbols);
    for (size_t i = 0; i < results->count; i++)
        symbols[i] = results->items[i].symbol;
    return query_tell_apart(page->query, (SymbolList){.items = symbols, .count = results->count});
}

static void write_symbols(const Page *page, const Results *symbols)
{
    const char **suffixes = tell_apart(page, symbols);
    html(page->out, "<ol>\n");
    for (const Result *match = symbols->items; match < symbols->items + symbols->count; match++) {
        html(page->out, "<li class=\"symbol-match\"><p>");
        link_symbol(page, "result", match->symbol);
        const char *suffix = *suffixes++;
        if (*suffix == '(') /* Else it is the place, which follows anyway. */
            html(page->out, "<span class=\"parameters\">%s</span>", suffix);
        html(page->out, " <small>%s</small> ", symbol_kind_name(match->symbol->kind));
        link_place(page, "place", match->place);
        listing_tag_generated(page, match->generated);
        listing_tag_basis(page, match->basis);
        html(page->out, "</p>");
        write_line(page, match);
        html(page->out, "</li>\n");
    }
    html(page->out, "</ol>\n");
}

static void link_file(const Page *page, const char *classes, const char *path)
{
    const char *name = path_name(path);
    link_open(page, classes, address_of_source(path, 0));
    html(page->out, "%.*s<b>%s</b></a>", (int)(name - path), path, name);
}

static void write_files(const Page *page, const Results *files)
{
    html(page->out, "<ol>\n");
    for (size_t i = 0; i < files->count; i++) {
        html(page->out, "<li class=\"file-match\">");
        link_file(page, "result", files->items[i].place.path);
        listing_tag_generated(page, files->items[i].generated);
        html(page->out, "</li>\n");
    }
    html(page->out, "</ol>\n");
}

static void write_lines(const Page *page, const Results *lines)
{
    const Result *end = lines->items + lines->count;
    for (const Result *line = lines->items; line < end;) {
        const char *path = line->place.path;
        html(page->out, "<h3>");
        link_file(page, NULL, path);
        listing_tag_generated(page, line->generated);
        html(page->out, "</h3>\n<ol>\n");
        for (; line < end && string_equal(line->place.path, path); line++) {
            html(page->out, "<li class=\"line-match\">");
            link_open(page, "result", address_of_source(path, line->place.line));
            html(page->out, "<span>%u</span> ", line->place.line);
            write_line(page, line);
            html(page->out, "</a></li>\n");
        }
        html(page->out, "</ol>\n");
    }
}

typedef struct {
    const char *id, *title;
    const char *kind; /* as `kind:` names it; NULL if it is never previewed */
    void (*write)(const Page *page, const Results *results);
    const Results *results;
} Section;

static void write_section(const Page *page, const char *text, const SearchAnswer *answer,
                          Section section)
{
    if (!section.results->count)
        return;
    html(page->out, "<section id=\"%s\" class=\"found\" translate=\"no\">\n<h2>%s <small>%s",
         section.id, section.title,
         answer->cut_short || (answer->has_more && !section.kind) ? "at least " : "");
    html_count(page->out, section.results->total);
    html(page->out, "</small></h2>\n");
    section.write(page, section.results);
    if (answer->is_preview && section.kind && section.results->truncated) {
        html(page->out, "<p class=\"all\">");
        link_open(page, "result",
                  address_of_search(arena_format(page->arena, "kind:%s %s", section.kind, text)));
        html(page->out, "All ");
        html_count_of(page->out, section.results->total, section.kind);
        html(page->out, "</a></p>\n");
    }
    html(page->out, "</section>\n");
}

/* Without a true total there is no last page to go to. */
static void write_pager(const Page *page, const Address *address, const SearchAnswer *answer)
{
    Results paged = {.count = answer->count, .total = answer->total};
    if (answer->is_preview)
        paged = answer->lines;
    if (!answer->has_more) {
        pager_write_results(page, "Pages", address, RESULTS_PER_PAGE, &paged);
        return;
    }
    Address other = *address;
    uint32_t number = MAX(address->page, 1);
    html(page->out, "<nav class=\"pager\" aria-label=\"Pages\"><span>Page %u</span>", number);
    other.page = number - 1;
    if (other.page)
        link_text(page, NULL, other, "Previous");
    other.page = number + 1;
    if (paged.total > (size_t)number * RESULTS_PER_PAGE)
        link_text(page, NULL, other, "Next");
    html(page->out, "</nav>\n");
}

static void write_help(const Page *page)
{
    static const char *const examples[][2] = {
        {"frame_index", "symbols, file names and text that contain it"},
        {"vector::size", "the end of a qualified name"},
        {"get frame idx", "symbols by their words, which may be shortened or mistyped"},
        {"gfi", "initials, as of getFrameIndex or get_frame_index"},
        {"p->next = q;", "punctuation, spaces and quotes are literal"},
        {"/alloc_\\w+\\(/",
         "a regular expression, in each line of text; /i at the end ignores case"},
        {"lock path:fs/", "only in paths that contain it, or fit *.h, ^start or end$"},
        {"lock -path:test", "not in those paths"},
        {"lock kind:function", "one kind of symbol, or type, symbol, file or text"},
        {"lock case:yes", "case matters; otherwise only for text, and if you type a capital"},
        {"text:path:a", "all that follows is literal text"},
    };
    html(page->out, "<section class=\"search-help\">\n<h2>How to search</h2>\n<dl>\n");
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        html(page->out, "<dt><code>%s</code></dt><dd>%s</dd>\n", examples[i][0], examples[i][1]);
    html(page->out,
         "</dl>\n<p><kbd>/</kbd> goes to the search box, <kbd>↓</kbd> and <kbd>↑</kbd> "
         "move among results, <kbd>Enter</kbd> opens one, and <kbd>Esc</kbd> goes back.</p>\n"
         "</section>\n");
}

static void write_fault(const Page *page, const char *text, size_t offset)
{
    Slice typed = slice_of(text);
    html(page->out, "<div class=\"search-fault\" role=\"alert\"><p>%s</p>", page->error->message);
    if (typed.length <= SEARCH_MOST_BYTES) {
        size_t start = utf8_character_start(typed, offset);
        size_t end = start + MAX(utf8_character_length(slice_range(typed, start, SIZE_MAX)), 1);
        Slice culprit = start < typed.length ? slice_range(typed, start, end) : slice_of(" ");
        html(page->out, "<pre>%.*s<mark>%.*s</mark>%.*s</pre>", (int)start, text,
             SLICE_ARGUMENTS(culprit), SLICE_ARGUMENTS(slice_range(typed, end, SIZE_MAX)));
    }
    html(page->out, "</div>\n");
}

static void write_summary(const Page *page, const char *text, const SearchAnswer *answer)
{
    html(page->out, "<div class=\"summary\">\n<h1>%s</h1>\n",
         *text && !answer->is_malformed ? text : "Search");
    if (answer->is_malformed)
        write_fault(page, text, answer->fault_offset);
    else if (answer->cut_short)
        html(page->out, "<p class=\"search-fault\">The search was cut short, so matches may be "
                        "missing. Narrow it with <code>path:</code> or a longer word.</p>\n");
    else if (*text && !answer->count)
        html(page->out, "<p>No symbol, file name or text matches.</p>\n");
    if (answer->hint)
        html(page->out, "<p class=\"search-hint\">Note: %s.</p>\n", answer->hint);
    html(page->out, "</div>\n");
}

PageOutcome page_search(const Page *page, const Address *address)
{
    Slice typed = slice_of(address->text ? address->text : "");
    const char *text = arena_slice(page->arena, slice_trim(typed, " \t"));
    SearchQuestion question = {
        .text = text, .paging = paging_of(address, RESULTS_PER_PAGE), .preview = PREVIEWED};
    SearchAnswer answer = {0};
    if (*text && !query_search_all(page->query, &question, &answer, page->error) &&
        !answer.is_malformed)
        return PAGE_FAILED;
    if (address->page > 1 && !answer.count && !answer.cut_short)
        return PAGE_MISSING;

    frame_open(page, (PageFrame){.title = *text ? text : "Search", .search_text = text});
    write_summary(page, text, &answer);
    const Section sections[] = {
        {"symbols", "Symbols", "symbol", write_symbols, &answer.symbols},
        {"files", "Files", "file", write_files, &answer.files},
        {"text", "Text", NULL, write_lines, &answer.lines},
    };
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        write_section(page, text, &answer, sections[i]);
    if (answer.count)
        write_pager(page, address, &answer);
    else
        write_help(page);
    frame_close(page);
    return PAGE_WRITTEN;
}
