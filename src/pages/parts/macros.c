#include "pages/parts/macros.h"

#include "pages/parts/highlight.h"
#include "pages/parts/html.h"
#include "pages/parts/links.h"

enum { LONG_LINE = 120, OWN_MACROS_IN_SHORT = 2 };

void macros_write_code(const Page *page, const char *class_name, Slice code, size_t most_lines)
{
    Slice shown =
        most_lines == ALL_LINES ? code : expansion_start(code, most_lines, most_lines * LONG_LINE);
    Highlighter highlighter = highlighter_start(shown);
    html(page->out, "<pre class=\"%s\" translate=\"no\">", class_name);
    highlight(&highlighter, page, 0, shown.length);
    html(page->out, "%s</pre>\n", shown.length < code.length ? "\n…" : "");
}

void macros_link_definition(const Page *page, const UsedMacro *macro)
{
    if (macro->place.path)
        link_short_place(page, macro->place);
    else
        html(page->out, "%s", macro->source);
}

void macros_write_expansion(const Page *page, const Expansion *expansion, size_t most_lines)
{
    if (expansion->text.length)
        macros_write_code(page, "expansion", expansion->text, most_lines);
    else if (!expansion->is_cut)
        html(page->out, "<p class=\"expansion\"><em>nothing</em></p>\n");
    size_t count = expansion->own_macros.count;
    for (size_t i = 0; i < (most_lines == ALL_LINES ? count : MIN(count, OWN_MACROS_IN_SHORT));
         i++) {
        const UsedMacro *macro = expansion->own_macros.items[i];
        Slice text =
            most_lines == ALL_LINES ? macro->text : expansion_start(macro->text, 1, LONG_LINE);
        html(page->out,
             "<p class=\"aside\">with <code translate=\"no\">#define %.*s%s</code> from ",
             SLICE_ARGUMENTS(text), text.length < macro->text.length ? " …" : "");
        macros_link_definition(page, macro);
        html(page->out, "</p>\n");
    }
    vector_each (caveat, &expansion->caveats)
        html(page->out, "<p class=\"aside\"><strong>Note:</strong> %s.</p>\n", *caveat);
}
