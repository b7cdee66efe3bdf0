#include "pages/parts/filters.h"

#include "pages/parts/frame.h"
#include "pages/parts/html.h"
#include "pages/parts/listing.h"
#include "query/core/path_filter.h"

enum { PARTS_SHOWN = 8 };

bool filters_are_set(const Address *address)
{
    return address->role || address->within || address->origin;
}

bool filters_read(const Address *address, Filters *filters)
{
    *filters = (Filters){.role = address->role ? role_of_use(address->role) : 0,
                         .files = {address->within, origin_of_name(address->origin)}};
    return (!address->role || filters->role) && (!address->origin || filters->files.origin);
}

typedef struct {
    const char *value; /* in the address; NULL for all */
    const char *text;
    size_t count;
} Choice;

/* `field` is the member of `*address` that the choices set, and the first choice is all of them.
 * A group that could not narrow the list is left out. */
static void write_group(const Page *page, const char *label, Address *address, const char **field,
                        const Choice *choices, size_t count)
{
    const char *chosen = *field;
    bool narrows = chosen;
    for (size_t i = 1; i < count; i++)
        narrows = narrows || (choices[i].count > 0 && choices[i].count < choices[0].count);
    if (!narrows)
        return;
    html(page->out, "<div class=\"choices\" role=\"group\" aria-label=\"%s\"><span>%s</span>",
         label, label);
    for (const Choice *choice = choices; choice < choices + count; choice++) {
        bool is_chosen =
            chosen && choice->value ? string_equal(chosen, choice->value) : chosen == choice->value;
        *field = choice->value;
        if (choice->count > 0 || is_chosen || !choice->value)
            listing_write_choice(page, *address, choice->text, choice->count, is_chosen);
    }
    *field = chosen;
    html(page->out, "</div>\n");
}

static void write_paths(const Page *page, Address address, const UseCounts *counts)
{
    const char *within = address.within;
    html(page->out, "<form class=\"choices\"");
    url_attribute(page, "action", address_of_symbol(address.symbol));
    html(page->out, "><label for=\"within\">Path</label>");
    html_hidden_input(page->out, "list", address.list);
    html_hidden_input(page->out, "role", address.role);
    html_hidden_input(page->out, "origin", address.origin);
    html(page->out,
         "<input id=\"within\" name=\"path\" value=\"%s\" placeholder=\"part, *.h, ^start, end$, "
         "-not\" "
         "autocapitalize=\"off\" spellcheck=\"false\"><button>Filter</button>",
         address.within ? address.within : "");
    if (address.within) {
        address.within = NULL;
        listing_write_choice(page, address, "any path", NO_COUNT, false);
    }
    for (size_t i = 0; i < MIN(counts->part_count, PARTS_SHOWN); i++) {
        address.within = counts->parts[i].within;
        listing_write_choice(page, address, counts->parts[i].name, counts->parts[i].uses, false);
    }
    html(page->out, "<small>");
    html_count_of(page->out, counts->files, "file");
    html(page->out, " in all</small></form>\n");
    const char *doubt =
        within && !counts->files ? query_doubt_path_filter(page->query, within) : NULL;
    if (doubt)
        html(page->out, "<p class=\"remark\" role=\"status\">Note: %s.</p>\n", doubt);
}

void filters_write(const Page *page, const Address *address, const Filters *filters)
{
    const UseCounts *counts = &filters->counts;
    const Choice roles[] = {
        {NULL, "any", counts->any_role},           {"read", "read", counts->reads},
        {"write", "write", counts->writes},        {"call", "call", counts->calls},
        {"address", "address", counts->addresses},
    };
    const Choice origins[] = {
        {NULL, "any", counts->written + counts->generated},
        {"written", "hand-written", counts->written},
        {"generated", "generated", counts->generated},
    };
    Address first = *address;
    first.page = 0;
    html(page->out, "<div class=\"filters\">\n");
    write_group(page, "Role", &first, &first.role, roles, COUNT_OF(roles));
    write_group(page, "Code", &first, &first.origin, origins, COUNT_OF(origins));
    if (counts->files > 1 || address->within)
        write_paths(page, first, counts);
    html(page->out, "</div>\n");
}
