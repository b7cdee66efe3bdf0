/* One window of a long file, and its outline, for the script that joins windows as one scrolls. */
#include "pages/parts/code.h"
#include "pages/parts/html.h"
#include "pages/parts/sidebar.h"
#include "query/core/text.h"

PageOutcome page_lines(const Page *page, const Address *address)
{
    Window file = {0};
    if (!query_window(page->query, address->path, 1, 0, &file, page->error))
        return PAGE_FAILED;
    if (!file.found || address->line > file.file_lines)
        return PAGE_MISSING;
    Excerpt excerpt = {0};
    if (!excerpt_read_window(page, &file, address->line, &excerpt))
        return PAGE_FAILED;

    html(page->out, "<div class=\"code\" data-version=\"%u\">",
         query_text_version(page->query, file.path));
    code_write(page, &excerpt, 0);
    html(page->out, "</div>\n");
    return sidebar_write_outline_list(page, &excerpt) ? PAGE_WRITTEN : PAGE_FAILED;
}
