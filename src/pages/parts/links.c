#include "pages/parts/links.h"

#include "base/path.h"
#include "pages/parts/html.h"
#include "query/core/text.h"

/* A line and a column mean something only in one text, and a page may stay open while the index is
 * updated. So a token's URL has the text's version. A line's URL is one that people share, so there
 * the version stands beside it, for arrival.js. */
void url_attribute(const Page *page, const char *name, Address address)
{
    if (!page->is_exported && (address.kind == ADDRESS_TOKEN || address.kind == ADDRESS_PERMALINK ||
                               address.kind == ADDRESS_STRIP || address.kind == ADDRESS_EXPANSION))
        address.version = query_text_version(page->query, address.path);
    if (!page->is_exported && address.kind == ADDRESS_SOURCE && address.line > 0 && !address.mark &&
        !address.rev)
        html(page->out, " data-v=\"%u\"", query_text_version(page->query, address.path));
    html(page->out, " %s=\"", name);
    page->urls.write(page->urls.context, &address, page->out);
    html(page->out, "\"");
}

bool address_is_outdated(const Page *page, const Address *address)
{
    return address->version && address->version != query_text_version(page->query, address->path);
}

void link_open(const Page *page, const char *classes, Address address)
{
    html(page->out, "<a");
    if (classes)
        html(page->out, " class=\"%s\"", classes);
    url_attribute(page, "href", address);
    html(page->out, ">");
}

void link_text(const Page *page, const char *classes, Address address, const char *text)
{
    link_open(page, classes, address);
    html(page->out, "%s</a>", text);
}

void link_place(const Page *page, const char *classes, Position place)
{
    link_open(page, classes, address_of_source(place.path, place.line));
    html(page->out, "%s:%u</a>", place.path, place.line);
}

void link_short_place(const Page *page, Position place)
{
    link_open(page, NULL, address_of_source(place.path, place.line));
    html(page->out, "%s:%u</a>", path_name(place.path), place.line);
}

void link_column(const Page *page, Position place)
{
    link_open(page, NULL, address_of_source(place.path, place.line));
    html(page->out, "%s:%u:%u</a>", place.path, place.line, place.column);
}

const char *display_name(const Symbol *symbol)
{
    return *symbol->qualified ? symbol->qualified : "(unnamed)";
}

void link_symbol(const Page *page, const char *classes, const Symbol *symbol)
{
    link_text(page, classes, address_of_symbol(symbol->id), display_name(symbol));
}
