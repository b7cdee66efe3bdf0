#include "web/page.h"

PageOutcome page_graph(const Page *page, const Address *address)
{
    (void)page;
    (void)address;
    return PAGE_MISSING;
}
