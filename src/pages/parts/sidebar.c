#include "pages/parts/sidebar.h"

#include "base/path.h"
#include "pages/parts/html.h"
#include "pages/parts/links.h"
#include "pages/parts/rule.h"
#include "pages/parts/table_links.h"

#include <ctype.h>

/* How many entries of a folder are listed. An export repeats them in every file, so it has few. */
enum {
    NEAR_ENTRIES = 300,
    FAR_ENTRIES = 24, /* of the folders further up */
    EXPORTED_NEAR_ENTRIES = 12,
    EXPORTED_FAR_ENTRIES = 1,
    DEEPEST_LEVEL = 4, /* to which the outline is indented */
    LONGEST_UNBROKEN_NAME = 20,
};

/* One unfolded folder. Its entries from `first` up to `end` are listed. */
typedef struct {
    const char *path;
    Folder folder;
    size_t first, end;
    size_t on_the_way; /* the entry that is or holds the page's path; else `end` */
} Level;

static size_t entries_to_list(const Page *page, bool is_near)
{
    if (page->is_exported)
        return is_near ? EXPORTED_NEAR_ENTRIES : EXPORTED_FAR_ENTRIES;
    return is_near ? NEAR_ENTRIES : FAR_ENTRIES;
}

static void choose_entries(const Page *page, const char *goal, Level *level)
{
    const FolderItem *entries = level->folder.entries;
    size_t count = level->folder.count;
    size_t way = 0;
    while (way < count && !path_under(entries[way].path, goal))
        way++;
    size_t listed = entries_to_list(page, way == count || string_equal(entries[way].path, goal));
    size_t middle = way < count ? way : 0;
    level->end = MIN(count, MAX(middle + (listed + 1) / 2, listed));
    level->first = level->end - MIN(level->end, listed);
    level->on_the_way = MIN(way, level->end);
}

/* As "Gen", "Register" and "info" do in "AMDGPUGenRegister_info". It is not asked of a name's first
 * byte. */
static bool starts_word(const char *at)
{
    const unsigned char *byte = (const unsigned char *)at;
    return byte[-1] == '_' ? isalnum(*byte)
                           : isupper(*byte) && (islower(byte[-1]) || islower(byte[1]));
}

/* A name that is too long for its sidebar wraps, if it can between its words. */
static void write_name(Buffer *out, const char *name)
{
    if (strlen(name) <= LONGEST_UNBROKEN_NAME) {
        html(out, "%s", name);
        return;
    }
    html(out, "<span>");
    for (const char *at = name + 1; *at; at++) {
        if (starts_word(at)) {
            html(out, "%.*s<wbr>", (int)(at - name), name);
            name = at;
        }
    }
    html(out, "%s</span>", name);
}

/* Leaves the <li> open. */
static void open_entry(const Page *page, const FolderItem *entry, const char *goal)
{
    html(page->out, entry->is_folder ? "<li><a class=folder" : "<li><a");
    url_attribute(page, "href",
                  entry->is_folder ? address_of_folder(entry->path)
                                   : address_of_source(entry->path, 0));
    html(page->out, "%s>", string_equal(entry->path, goal) ? " aria-current=page" : "");
    write_name(page->out, entry->name);
    html(page->out, "</a>");
}

static void write_entries(const Page *page, const Level *level, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        open_entry(page, &level->folder.entries[i], "");
        html(page->out, "</li>");
    }
}

static void write_omission(const Page *page, const Level *level, size_t count)
{
    if (count == 0 || level->end - level->first == 1) /* a lone entry is plainly only the way */
        return;
    html(page->out, "<li>");
    link_open(page, "more", address_of_folder(level->path));
    html_count(page->out, count);
    html(page->out, " more</a></li>");
}

/* Writes a level up to the entry on the way, and gives that entry, whose <li> is left open. */
static const FolderItem *open_level(const Page *page, const Level *level, const char *goal)
{
    html(page->out, "<ul>");
    write_omission(page, level, level->first);
    write_entries(page, level, level->first, level->on_the_way);
    if (level->on_the_way == level->end)
        return NULL;
    const FolderItem *entry = &level->folder.entries[level->on_the_way];
    open_entry(page, entry, goal);
    return entry;
}

static void close_level(const Page *page, const Level *level)
{
    if (level->on_the_way < level->end)
        html(page->out, "</li>");
    write_entries(page, level, level->on_the_way + 1, level->end);
    write_omission(page, level, level->folder.count - level->end);
    html(page->out, "</ul>");
}

bool sidebar_write_tree(const Page *page, const char *path)
{
    html(page->out, "<nav class=\"side tree\" id=\"tree\" popover aria-label=\"Files\">"
                    "<h2>Files</h2>");
    VECTOR(Level) levels = {0};
    bool ok = true;
    for (const char *folder = path_is_absolute(path) ? "/" : ""; folder && ok;) {
        Level level = {.path = folder};
        ok = query_folder_names(page->query, folder, &level.folder, page->error);
        choose_entries(page, path, &level);
        vector_push(&levels, level);
        const FolderItem *entry = open_level(page, &level, path);
        folder = entry && entry->is_folder ? entry->path : NULL;
    }
    for (; levels.count > 0; levels.count--)
        close_level(page, &vector_last(&levels));
    vector_release(&levels);
    html(page->out, "</nav>\n");
    return ok;
}

/* Enumerators would drown the rest, and a namespace would only indent it. */
static bool is_listed(const OutlineItem *item)
{
    const Symbol *symbol = item->symbol;
    return *symbol->name && symbol->kind != KIND_ENUMERATOR && symbol->kind != KIND_NAMESPACE;
}

static unsigned level_of(const OutlineItem *item)
{
    unsigned level = 1;
    for (const OutlineItem *outer = item->parent; outer; outer = outer->parent)
        level += is_listed(outer);
    return MIN(level, DEEPEST_LEVEL);
}

/* The "Fifo" of a member function that is defined outside its class. */
static Slice class_name_of(const Symbol *symbol)
{
    bool is_member = symbol->kind == KIND_METHOD || symbol->kind == KIND_CONSTRUCTOR ||
                     symbol->kind == KIND_DESTRUCTOR;
    if (!is_member)
        return slice_of("");
    Slice scopes = symbol_scopes(symbol);
    scopes.length -= MIN(scopes.length, strlen("::"));
    size_t start = scopes.length;
    while (start > 0 && scopes.data[start - 1] != ':')
        start--;
    return slice_range(scopes, start, scopes.length);
}

/* A script offers a variable's table in the bar, while its lines are in view. */
static bool write_table_attribute(const Page *page, const OutlineItem *item)
{
    Tables tables = {0};
    if (!page->is_exported && item->symbol->kind == KIND_VARIABLE &&
        !query_tables(page->query, item->symbol, &tables, page->error))
        return false;
    vector_each (table, &tables) {
        if (string_equal(table->place.path, item->name.path) &&
            table->place.line >= item->start.line && table->place.line <= item->end.line) {
            url_attribute(page, "data-table", address_of_table(table));
            break;
        }
    }
    return true;
}

static bool write_item(const Page *page, const Excerpt *excerpt, const OutlineItem *item)
{
    unsigned level = level_of(item);
    const char *colour = kind_class_name(item->symbol->kind);
    Slice owner = level == 1 ? class_name_of(item->symbol) : slice_of("");
    html(page->out, level > 1 ? "<li aria-level=%u><a" : "<li><a", level);
    if (colour)
        html(page->out, " class=%s", colour);
    excerpt_write_href(page, excerpt, item->name.line);
    if (item->start.line + 1 < item->name.line)
        html(page->out, " data-start=%u", item->start.line);
    if (item->end.line > item->name.line)
        html(page->out, " data-end=%u", item->end.line);
    if (!write_table_attribute(page, item))
        return false;
    html(page->out, ">");
    write_name(page->out, item->symbol->name);
    if (owner.length)
        html(page->out, " <i>%.*s</i>", SLICE_ARGUMENTS(owner));
    html(page->out, "</a></li>");
    return true;
}

bool sidebar_has_outline(const Excerpt *excerpt)
{
    for (size_t i = 0; i < excerpt->outline.count; i++)
        if (is_listed(&excerpt->outline.items[i]))
            return true;
    return false;
}

bool sidebar_write_outline_list(const Page *page, const Excerpt *excerpt)
{
    html(page->out, "<ul translate=\"no\">");
    for (size_t i = 0; i < excerpt->outline.count; i++)
        if (is_listed(&excerpt->outline.items[i]) &&
            !write_item(page, excerpt, &excerpt->outline.items[i]))
            return false;
    html(page->out, "</ul>");
    return true;
}

bool sidebar_write_outline(const Page *page, const Excerpt *excerpt)
{
    bool is_whole = excerpt->has_whole_outline;
    html(page->out,
         "<nav class=\"side outline\" id=\"outline\" popover aria-label=\"Outline\"%s>"
         "<h2>Outline%s</h2>",
         is_whole ? "" : " data-nearby", is_whole ? "" : " of nearby lines");
    bool is_written = sidebar_write_outline_list(page, excerpt);
    html(page->out, "</nav>\n");
    return is_written;
}

void sidebar_write_buttons(const Page *page, bool has_outline)
{
    html(page->out, "<button popovertarget=\"tree\">Files</button>");
    if (has_outline)
        html(page->out, "<button popovertarget=\"outline\">Outline</button>");
}
