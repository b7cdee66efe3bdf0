/* The unreferenced code of a folder or a file: how much each of its parts has, and the list. */
#include "base/path.h"
#include "pages/parts/frame.h"
#include "pages/parts/html.h"
#include "pages/parts/listing.h"
#include "query/browse/browse.h"

enum { RESULTS_PER_PAGE = 200, LONGEST_OPEN_FOLD = 30 };

typedef struct {
    const char *name; /* in addresses */
    const char *title, *heading, *explanation;
    bool doubtful, only_generated;
} List;

static const List lists[] = {
    {NULL, "Unreferenced", "Unreferenced code",
     "Nothing that was indexed uses these. Code that was not indexed may.", false, false},
    {"doubtful", "Doubtful", "Doubtful code",
     "No use of these is known, but each has a reason why it may be needed.", true, false},
    {"only-generated", "Used only by generated code", "Used only by generated code",
     "Generated files use these, and no hand-written file that was indexed does.", false, true},
};

static const List *find_list(const char *name)
{
    for (size_t i = 1; name && i < COUNT_OF(lists); i++)
        if (string_equal(lists[i].name, name))
            return &lists[i];
    return name ? NULL : &lists[0];
}

static const char *const origins[][2] = {
    [ORIGIN_ANY] = {NULL, "any file"},
    [ORIGIN_WRITTEN] = {"written", "hand-written files"},
    [ORIGIN_GENERATED] = {"generated", "generated files"},
};

/* Every count on the page is of the chosen origin, so every link keeps that. */
static Address address_of_unused(const char *path, const List *list, Origin origin)
{
    return (Address){
        .kind = ADDRESS_UNUSED, .path = path, .list = list->name, .origin = origins[origin][0]};
}

static void write_origins(const Page *page, const UnusedQuestion *question, const List *list)
{
    html(page->out, "<nav class=\"choices\" aria-label=\"Defined in\"><span>Defined in</span>");
    for (Origin origin = 0; origin < COUNT_OF(origins); origin++)
        listing_write_choice(page, address_of_unused(question->path, list, origin),
                             origins[origin][1], NO_COUNT, origin == question->origin);
    html(page->out, "</nav>\n");
}

/* Only the kinds that the list has, and the chosen one. */
static void write_kinds(const Page *page, const UnusedQuestion *question, const List *list,
                        const UnusedFolder *folder)
{
    Address address = address_of_unused(question->path, list, question->origin);
    html(page->out, "<nav class=\"choices\" aria-label=\"Kind\"><span>Kind</span>");
    listing_write_choice(page, address, "any", NO_COUNT, !question->kinds);
    for (SymbolKind kind = 0; kind < KIND_COUNT; kind++) {
        UnusedCounts counts = folder->by_kind[kind];
        size_t count = list->doubtful ? counts.doubtful : counts.unreferenced;
        bool is_chosen = question->kinds & 1U << kind;
        address.symbol_kind = symbol_kind_name(kind);
        if (count || is_chosen)
            listing_write_choice(page, address, address.symbol_kind, count, is_chosen);
    }
    html(page->out, "</nav>\n");
}

static void write_heading(const Page *page, const UnusedQuestion *question, const List *chosen,
                          const UnusedFolder *folder)
{
    const char *path = question->path;
    const size_t counts[COUNT_OF(lists)] = {folder->counts.unreferenced, folder->counts.doubtful,
                                            NO_COUNT};
    html(page->out,
         "<div class=\"summary\">\n<h1>%s <small>unreferenced code</small></h1>\n<p>%s</p>\n",
         *path ? path : "The whole tree", chosen->explanation);
    html(page->out, "<nav class=\"choices\" aria-label=\"Lists\">");
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        listing_write_choice(page, address_of_unused(path, &lists[i], question->origin),
                             lists[i].title, counts[i], chosen == &lists[i]);
    if (*path) {
        const char *parent = strchr(path, '/') ? path_folder(page->arena, path) : "";
        listing_write_choice(page, address_of_unused(parent, chosen, question->origin),
                             "Up one folder", NO_COUNT, false);
    }
    html(page->out, "</nav>\n");
    if (chosen->only_generated || question->origin != ORIGIN_ANY)
        write_origins(page, question, chosen);
    if (!chosen->only_generated)
        write_kinds(page, question, chosen, folder);
    html(page->out, "</div>\n");
}

static void write_parts(const Page *page, const UnusedFolder *folder, const List *list,
                        Origin origin, bool is_open)
{
    listing_open_fold(page, "parts", "Folders and files", folder->part_count, is_open);
    html(page->out, "<table class=\"grid\" translate=\"no\">\n<thead><tr><th>Name</th>"
                    "<th class=\"figure\">Unreferenced</th><th "
                    "class=\"figure\">Doubtful</th></tr></thead>\n<tbody>\n");
    for (const UnusedPart *part = folder->parts; part < folder->parts + folder->part_count;
         part++) {
        html(page->out, "<tr><td>");
        link_open(page, NULL, address_of_unused(part->path, list, origin));
        html(page->out, "%s%s</a>", part->name, part->is_folder ? "/" : "");
        listing_tag_generated(page, part->generated);
        html(page->out, "</td>");
        listing_write_figure(page, part->counts.unreferenced);
        listing_write_figure(page, part->counts.doubtful);
        html(page->out, "</tr>\n");
    }
    html(page->out, "</tbody></table>\n");
    listing_close_fold(page);
}

static void write_unbuilt(const Page *page, const char *path)
{
    html(page->out,
         "<div class=\"summary\">\n<h1>%s <small>unreferenced code</small></h1>\n"
         "<p class=\"verdict\">Nothing here was built, so what is unreferenced here is not "
         "known.</p>\n"
         "</div>\n",
         *path ? path : "The whole tree");
    frame_close(page);
}

PageOutcome page_unused(const Page *page, const Address *address)
{
    const List *list = find_list(address->list);
    SymbolKind kind =
        address->symbol_kind ? symbol_kind_of_name(address->symbol_kind) : KIND_UNKNOWN;
    Origin origin = origin_of_name(address->origin);
    if (!list || !tree_holds(address->path) || (address->symbol_kind && !kind) ||
        (address->origin && !origin))
        return PAGE_MISSING;
    UnusedQuestion question = {.path = address->path,
                               .doubtful = list->doubtful,
                               .only_generated = list->only_generated,
                               .kinds = kind ? 1U << kind : 0,
                               .origin = origin,
                               .paging = paging_of(address, RESULTS_PER_PAGE)};
    UnusedFolder folder;
    Results results;
    if (!query_unused_folder(page->query, address->path, origin, &folder, page->error) ||
        !query_unused(page->query, &question, &results, page->error))
        return PAGE_FAILED;
    if (!folder.found || paging_is_past_end(address, &results))
        return PAGE_MISSING;

    const char *title = list->title;
    frame_open(page, (PageFrame){.title = arena_format(page->arena, "%s%s%s", list->heading,
                                                       *address->path ? " in " : "", address->path),
                                 .path = address->path,
                                 .path_is_file = folder.is_file});
    if (!query_has_built_code(page->query, address->path)) {
        write_unbuilt(page, address->path);
        return PAGE_WRITTEN;
    }
    write_heading(page, &question, list, &folder);
    if (folder.part_count > 0 && address->page <= 1 && !list->only_generated && !kind)
        write_parts(page, &folder, list, origin,
                    folder.part_count <= LONGEST_OPEN_FOLD || results.truncated);
    html(page->out, "<section id=\"unused\">\n");
    listing_write_heading(page, title, results.total);
    listing_write(page, &results, NOTE_VERDICT);
    pager_write_results(page, title, address, RESULTS_PER_PAGE, &results);
    html(page->out, "</section>\n");
    frame_close(page);
    return PAGE_WRITTEN;
}
