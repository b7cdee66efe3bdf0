/* The site's HTML, a page at a time: every folder and file, and the shells that a script fills. */
#include "faces/export/site.h"

#include "faces/export/names.h"
#include "pages/parts/frame.h"
#include "pages/parts/html.h"
#include "query/browse/browse.h"

typedef struct {
    const char *name; /* of its file, without .html, and of the script's way to draw it */
    const char *title;
    const char *needs_script; /* "… needs JavaScript" */
} Shell;

static const Shell shells[] = {
    {"symbol", "Symbol", "The list of a symbol's references"},
    {"token", "Definitions", "The list of a name's definitions"},
    {"search", "Search", "Search"},
};

/* A folder, a window of a file, or a shell. */
typedef struct {
    const char *name;
    Address address;
    const Shell *shell;
} Subject;

static PageOutcome draw_shell(const StaticSite *site, const Page *page, const Shell *shell)
{
    frame_open(page, (PageFrame){.title = shell->title});
    html(page->out,
         "<div id=\"drawn\" data-page=\"%s\" data-directories=\"%u\" data-name-lists=\"%u\" "
         "data-version=\"%s\">\n<noscript><div class=\"summary\"><h1>%s</h1>\n"
         "<p>%s needs JavaScript in this exported site. Folders, files and the links from "
         "references to definitions work without it.</p></div></noscript>\n</div>\n",
         shell->name, site->directory_count, site->name_list_count,
         symbol_id_text(site->version).text, shell->title, shell->needs_script);
    for (const Asset *asset = export_assets; asset->name; asset++)
        html(page->out, "<script defer src=\"static/%s?version=%s\"></script>\n", asset->name,
             asset->version);
    frame_close(page);
    return PAGE_WRITTEN;
}

static PageOutcome draw(const StaticSite *site, const Page *page, const Subject *subject)
{
    if (subject->shell)
        return draw_shell(site, page, subject->shell);
    const Address *address = &subject->address;
    return address->kind == ADDRESS_FOLDER ? page_folder(page, address)
                                           : page_source(page, address);
}

static bool write_page(StaticSite *site, Subject subject)
{
    if (!site_begin(site))
        return false;
    Buffer out = {0};
    Arena arena = {0};
    Linker *const linker = &(Linker){.site = site, .page = subject.name};
    Page page = {.query = site->query,
                 .urls = site_urls(&linker),
                 .out = &out,
                 .arena = &arena,
                 .error = site->error,
                 .is_exported = true};
    PageOutcome outcome = draw(site, &page, &subject);
    query_end(site->query);
    if (outcome == PAGE_MISSING)
        error_format(site->error, "the index lists %s, but does not hold it", subject.address.path);
    bool is_written = outcome == PAGE_WRITTEN && !linker->failed &&
                      target_write(site->target, subject.name, buffer_slice(&out), site->error);
    buffer_release(&linker->name);
    buffer_release(&out);
    arena_release(&arena);
    return is_written;
}

static bool write_file(StaticSite *site, const char *path, uint32_t lines)
{
    Buffer name = {0};
    bool is_written = true;
    uint32_t written = NONE;
    for (uint32_t line = 1; is_written && line <= MAX(lines, 1); line++) {
        uint32_t window = source_window_of(lines, line);
        if (window == written)
            continue;
        written = window;
        buffer_set_length(&name, 0);
        name_source_page(&name, path, window);
        is_written =
            write_page(site, (Subject){.name = buffer_string(&name),
                                       .address = address_of_source(path, window ? line : 0)});
    }
    buffer_release(&name);
    return is_written;
}

/* A folder's entries, copied so that they outlast the question. */
static bool list_folder(StaticSite *site, const char *path, Arena *arena, Folder *folder)
{
    if (!site_begin(site))
        return false;
    bool is_listed = query_folder(site->query, path, folder, site->error);
    FolderItem *entries = arena_copy(arena, folder->entries, folder->count, sizeof *entries);
    for (size_t i = 0; i < folder->count; i++) {
        entries[i].path = arena_string(arena, entries[i].path);
        entries[i].name = NULL;
    }
    folder->entries = entries;
    query_end(site->query);
    return is_listed;
}

typedef VECTOR(char *) Waiting; /* the paths of folders, which it owns */

/* Writes the pages of a folder and of its files. The folders in it join those that wait. */
static bool write_folder(StaticSite *site, const char *path, Waiting *waiting)
{
    Arena arena = {0};
    Buffer name = {0};
    Folder folder = {0};
    name_folder_page(&name, path);
    bool is_written = list_folder(site, path, &arena, &folder);
    if (is_written && folder.found)
        is_written = write_page(
            site, (Subject){.name = buffer_string(&name), .address = address_of_folder(path)});
    for (size_t i = 0; is_written && i < folder.count; i++) {
        const FolderItem *entry = &folder.entries[i];
        if (entry->is_folder)
            vector_push(waiting, memory_copy_string(entry->path));
        else
            is_written = write_file(site, entry->path, (uint32_t)entry->lines);
    }
    buffer_release(&name);
    arena_release(&arena);
    return is_written;
}

bool site_write_tree(StaticSite *site)
{
    Waiting waiting = {0};
    vector_push(&waiting, memory_copy_string("/"));
    vector_push(&waiting, memory_copy_string(""));
    bool is_written = true;
    while (waiting.count > 0) {
        char *path = waiting.items[--waiting.count];
        is_written = is_written && write_folder(site, path, &waiting);
        free(path);
    }
    vector_release(&waiting);
    return is_written;
}

static bool write_assets(StaticSite *site, const Asset *assets)
{
    Arena arena = {0};
    bool is_written = true;
    for (const Asset *asset = assets; is_written && asset->name; asset++)
        is_written = target_write(site->target, arena_format(&arena, "static/%s", asset->name),
                                  asset->content, site->error);
    arena_release(&arena);
    return is_written;
}

bool site_write_shells(StaticSite *site)
{
    Arena arena = {0};
    bool is_written = write_assets(site, web_assets) && write_assets(site, export_assets);
    for (const Shell *shell = shells; is_written && shell < shells + COUNT_OF(shells); shell++)
        is_written = write_page(
            site, (Subject){.name = arena_format(&arena, "%s.html", shell->name), .shell = shell});
    arena_release(&arena);
    return is_written;
}
