#include "pages/parts/pager.h"

#include "pages/parts/html.h"
#include "pages/parts/links.h"

static void write_step(const Page *page, bool possible, Address address, const char *text)
{
    if (possible)
        link_text(page, NULL, address, text);
    else
        html(page->out, "<a>%s</a>", text);
}

void pager_write(const Page *page, const Pager *pager)
{
    bool has_earlier = pager->from > 1;
    bool has_later = pager->to < pager->total;
    if (!has_earlier && !has_later)
        return;
    html(page->out, "<nav class=\"pager\" aria-label=\"%s\"><span>%s ", pager->label, pager->noun);
    html_count(page->out, pager->from);
    html(page->out, "–");
    html_count(page->out, pager->to);
    html(page->out, " of ");
    html_count(page->out, pager->total);
    html(page->out, "</span>");
    write_step(page, has_earlier, pager->first, "First");
    write_step(page, has_earlier, pager->previous, "Previous");
    write_step(page, has_later, pager->next, "Next");
    write_step(page, has_later, pager->last, "Last");
    html(page->out, "</nav>\n");
}

Paging paging_of(const Address *address, size_t page_size)
{
    return (Paging){.offset = (MAX(address->page, 1) - 1) * page_size, .limit = page_size};
}

Results paging_count(Paging paging, size_t total)
{
    return (Results){.count = MIN(total - MIN(total, paging.offset), paging.limit), .total = total};
}

bool paging_is_past_end(const Address *address, const Results *results)
{
    return address->page > 1 && results->count == 0;
}

static Address turned_to(Address address, size_t page_number)
{
    address.page = (uint32_t)page_number;
    return address;
}

void pager_write_results(const Page *page, const char *label, const Address *address,
                         size_t page_size, const Results *results)
{
    size_t number = MAX(address->page, 1);
    size_t offset = paging_of(address, page_size).offset;
    Pager pager = {
        .label = label,
        .noun = "Results",
        .from = offset + 1,
        .to = offset + results->count,
        .total = results->total,
        .first = turned_to(*address, 1),
        .previous = turned_to(*address, number - 1),
        .next = turned_to(*address, number + 1),
        .last = turned_to(*address, (results->total + page_size - 1) / page_size),
    };
    pager_write(page, &pager);
}
