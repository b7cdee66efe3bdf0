#include "pages/parts/calls.h"

#include "pages/parts/html.h"
#include "pages/parts/links.h"
#include "pages/parts/listing.h"

void calls_write_function(const Page *page, const Symbol *function)
{
    html(page->out, "<li class=\"function\">");
    if (function)
        link_symbol(page, NULL, function);
    else
        html(page->out, "outside any function");
    html(page->out, "</li>\n");
}

static void write_via(const Page *page, const Result *call)
{
    html(page->out, "<details><summary>How %s gets here</summary><ol>", display_name(call->symbol));
    Buffer words = {0};
    vector_each (handed, &call->via) {
        buffer_set_length(&words, 0);
        handed_describe(handed, false, &words);
        html(page->out, "<li>%.*s", SLICE_ARGUMENTS(buffer_slice(&words)));
        link_symbol(page, NULL, handed->to);
        html(page->out, ", at ");
        if (handed->place.line)
            link_place(page, NULL, handed->place);
        else
            link_text(page, NULL, address_of_source(handed->place.path, 0), handed->place.path);
        html(page->out, "</li>");
    }
    buffer_release(&words);
    html(page->out, "</ol></details>");
}

void calls_write_call(const Page *page, const Result *call)
{
    Result shown = *call;
    if (call->text.length > REPEATED_LINE_LIMIT) {
        shown.text = slice_range(call->text, call->place.column - 1, call->end_column - 1);
        shown.place.column = 1;
        shown.end_column = (uint32_t)shown.text.length + 1;
    }
    html(page->out, "<li class=\"call%s\">", call->indirect ? " indirect" : "");
    listing_write_line(page, &shown, 1);
    link_place(page, "place", call->place);
    if (call->indirect)
        html(page->out, " <small class=\"tag\">indirect</small>");
    listing_tag_basis(page, call->basis);
    if (call->via.count)
        write_via(page, call);
    html(page->out, "</li>\n");
}

static void write_end(const Page *page, const char *label, const char *name, const char *value)
{
    html(page->out,
         "<label>%s <input name=\"%s\" value=\"%s\" placeholder=\"function, or file:line\" "
         "required autocapitalize=\"off\" spellcheck=\"false\"></label>",
         label, name, value ? value : "");
}

void calls_write_form(const Page *page, const Address *address)
{
    html(page->out, "<form class=\"choices ends\" aria-label=\"Chains of calls\"");
    url_attribute(page, "action", (Address){.kind = ADDRESS_CHAINS});
    html(page->out, ">");
    write_end(page, "From", "from", address->from);
    write_end(page, "to", "to", address->to);
    html(page->out,
         "<label><input type=\"checkbox\" name=\"list\" value=\"" LIST_DIRECT "\"%s> direct calls "
         "only</label><button>Find chains</button></form>\n",
         address->list && string_equal(address->list, LIST_DIRECT) ? " checked" : "");
}
