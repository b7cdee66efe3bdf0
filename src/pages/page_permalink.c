/* The permalink of one line. A script takes it from here whenever a reader chooses a line. */
#include "pages/parts/frame.h"
#include "pages/parts/html.h"
#include "pages/parts/revision.h"
#include "query/browse/browse.h"
#include "query/core/text.h"

PageOutcome page_permalink(const Page *page, const Address *address)
{
    Window file = {0};
    if (!query_window(page->query, address->path, 1, 0, &file, page->error))
        return PAGE_FAILED;
    if (!file.found || !file.file_lines || address_is_outdated(page, address))
        return PAGE_MISSING;
    uint32_t line = MAX(MIN(address->line, file.file_lines), 1);
    Buffer text = {0};
    if (!query_text(page->query, file.path, &text)) {
        buffer_release(&text);
        return PAGE_FAILED;
    }
    Address permalink = address_of_permalink(page, file.path, buffer_slice(&text), line);
    buffer_release(&text);

    frame_open(page, (PageFrame){.title = "Permalink", .path = file.path, .path_is_file = true});
    html(page->out, "<div class=\"summary\">\n<h1>Permalink</h1>\n<p>The link <a id=\"permalink\"");
    url_attribute(page, "href", permalink);
    html(page->out,
         ">%s:%u</a> will find its line after the file is edited, or say that it cannot. ",
         file.path, line);
    revision_link_forge_file(page, file.path, NULL, line);
    html(page->out, "</p>\n</div>\n");
    frame_close(page);
    return PAGE_WRITTEN;
}
