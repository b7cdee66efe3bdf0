/* cmark-gfm parses the text, its tree is amended, and cmark-gfm writes it in safe mode, which drops
 * raw HTML and links to scripts. */
#include "pages/parts/readme.h"

#include "base/path.h"
#include "pages/parts/escape.h"
#include "pages/parts/frame.h"
#include "pages/parts/html.h"
#include "text/url.h"

#include <cmark-gfm-core-extensions.h>
#include <ctype.h>
#include <pthread.h>
#include <strings.h>

enum {
    LONGEST_README_LINES = 2000,
    LONGEST_README_BYTES = 256 << 10, /* cmark's parse cannot be stopped, and takes much memory */
    MOST_BARS_ON_A_LINE = 200,
    MOST_BRACKETS = 10000,
    DEEPEST_HEADING = 6,
};

/* Keeps a README's anchors apart from the page's own. */
#define ANCHOR_PREFIX "readme-"

typedef VECTOR(cmark_node *) Nodes;

static const FolderItem *find_readme(const Folder *folder)
{
    static const char *const names[] = {"README.md", "README.markdown", "README", "README.txt",
                                        "README.rst"};
    for (size_t k = 0; k < COUNT_OF(names); k++)
        for (size_t i = 0; i < folder->count; i++)
            if (!folder->entries[i].is_folder && strcasecmp(folder->entries[i].name, names[k]) == 0)
                return &folder->entries[i];
    return NULL;
}

/* `root` and all that is under it, each after its children. */
static Nodes list_nodes(cmark_node *root)
{
    Nodes nodes = {0};
    cmark_iter *walk = cmark_iter_new(root);
    for (cmark_event_type event; (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;) {
        cmark_node *node = cmark_iter_get_node(walk);
        if (event == CMARK_EVENT_EXIT || cmark_node_get_literal(node))
            vector_push(&nodes, node);
    }
    cmark_iter_free(walk);
    return nodes;
}

/* Puts the node's children in its place. */
static void dissolve(cmark_node *node)
{
    for (cmark_node *child; (child = cmark_node_first_child(node));)
        if (!cmark_node_insert_before(node, child))
            cmark_node_free(child);
    cmark_node_free(node);
}

/* Reads L11 from the front of `*text`, or passes L11C5 as the same line. It is 0 for no line. */
static uint32_t take_line(const char **text)
{
    char *end = NULL;
    const char *digits = *text + (**text == 'L');
    if (!isdigit((unsigned char)*digits))
        return 0;
    unsigned long long line = strtoull(digits, &end, 10);
    *text = end + strspn(end, "C0123456789");
    return (uint32_t)MIN(line, UINT32_MAX);
}

/* The lines that a fragment names, as forges write it: #L11, #L11-L14, #L11-14 or #L11C5-L14C2. */
static Address address_of_lines(const char *path, const char *fragment)
{
    if (!string_starts_with(fragment, "#L"))
        return address_of_source(path, 0);
    fragment++;
    uint32_t one = take_line(&fragment);
    uint32_t other = one && *fragment++ == '-' ? take_line(&fragment) : 0;
    Address address = address_of_source(path, other ? MIN(one, other) : one);
    address.last_line = MAX(one, other);
    return address;
}

/* Sets `*found` if a relative URL names a file or a folder of the index. */
static bool resolve(const Page *page, const char *readme, const char *url, Address *address,
                    bool *found)
{
    const char *path = url_unescape(page->arena, (Slice){url, strcspn(url, "?#")});
    path = path_is_absolute(path) ? path + 1
                                  : path_join(page->arena, path_folder(page->arena, readme), path);
    path = path_normalize(page->arena, path);
    if (*url == '#')
        path = readme;
    if (string_equal(path, "."))
        path = "";
    Window file = {0};
    Folder folder = {0};
    if (!query_window(page->query, path, 1, 0, &file, page->error) ||
        (!file.found && !query_folder_names(page->query, path, &folder, page->error)))
        return false;
    *address =
        file.found ? address_of_lines(path, url + strcspn(url, "#")) : address_of_folder(path);
    *found = file.found || folder.found;
    return true;
}

/* A link into the tree gets the site's URL, or becomes plain text if nothing is there. */
static bool amend_link(const Page *page, const char *readme, cmark_node *link)
{
    const char *url = cmark_node_get_url(link);
    if (url[strcspn(url, ":/?#")] == ':' || string_starts_with(url, "//"))
        return true;
    if (*url == '#' && !address_of_lines(readme, url).line) {
        cmark_node_set_url(link, arena_format(page->arena, "#" ANCHOR_PREFIX "%s", url + 1));
        return true;
    }
    Address address = {0};
    bool found = false;
    if (!resolve(page, readme, url, &address, &found))
        return false;
    if (found) {
        Buffer target = {0};
        page->urls.write(page->urls.context, &address, &target);
        const char *heading = strchr(url, '#');
        if (heading && address.kind == ADDRESS_FOLDER)
            buffer_format(&target, "#" ANCHOR_PREFIX "%s", heading + 1);
        cmark_node_set_url(link, buffer_string(&target));
        buffer_release(&target);
    } else {
        dissolve(link);
    }
    return true;
}

/* Pages load nothing from elsewhere and the index holds no pictures, so only the words are left. */
static void amend_image(cmark_node *image)
{
    if (!cmark_node_first_child(image)) {
        cmark_node *words = cmark_node_new(CMARK_NODE_TEXT);
        cmark_node_set_literal(words, path_name(cmark_node_get_url(image)));
        cmark_node_append_child(image, words);
    }
    dissolve(image);
}

static void add_slug(Buffer *slug, const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; at && *at; at++) {
        if (*at == ' ')
            buffer_add_byte(slug, '-');
        else if (isalnum(*at) || *at == '-' || *at == '_' || *at > 0x7F)
            buffer_add_byte(slug, (char)tolower(*at));
    }
}

/* It goes one level down, under the page's own heading, and gets an anchor. */
static void amend_heading(cmark_node *heading)
{
    int level = cmark_node_get_heading_level(heading);
    cmark_node_set_heading_level(heading, MIN(level + 1, DEEPEST_HEADING));

    Buffer slug = {0};
    Nodes parts = list_nodes(heading);
    vector_each (part, &parts)
        add_slug(&slug, cmark_node_get_literal(*part));
    Buffer markup = {0};
    html(&markup, "<span id=\"" ANCHOR_PREFIX "%s\"></span>", buffer_string(&slug));
    cmark_node *anchor = cmark_node_new(CMARK_NODE_CUSTOM_INLINE);
    cmark_node_set_on_enter(anchor, buffer_string(&markup));
    cmark_node_prepend_child(heading, anchor);
    buffer_release(&markup);
    buffer_release(&slug);
    vector_release(&parts);
}

static bool amend(const Page *page, const char *readme, cmark_node *node)
{
    cmark_node_type type = cmark_node_get_type(node);
    if (type == CMARK_NODE_LINK)
        return amend_link(page, readme, node);
    if (type == CMARK_NODE_IMAGE)
        amend_image(node);
    else if (type == CMARK_NODE_HEADING)
        amend_heading(node);
    return true;
}

/* The parser fills up each short row of a table, and looks back through all open brackets at each
 * link. So 2,000 rows under 60,000 headings would take gigabytes, and 80,000 brackets 20 seconds.
 */
static bool is_too_costly(Slice text)
{
    size_t bars = 0;
    size_t brackets = 0;
    for (size_t i = 0; i < text.length && bars <= MOST_BARS_ON_A_LINE; i++) {
        bars = text.data[i] == '\n' ? 0 : bars + (text.data[i] == '|');
        brackets += text.data[i] == '[';
    }
    return bars > MOST_BARS_ON_A_LINE || brackets > MOST_BRACKETS;
}

static cmark_node *parse(Slice text)
{
    static pthread_once_t registration = PTHREAD_ONCE_INIT;
    pthread_once(&registration, cmark_gfm_core_extensions_ensure_registered);
    cmark_parser *parser = cmark_parser_new(CMARK_OPT_VALIDATE_UTF8);
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("table"));
    cmark_parser_feed(parser, text.data, text.length);
    cmark_node *document = cmark_parser_finish(parser);
    cmark_parser_free(parser);
    return document;
}

static bool write_markdown(const Page *page, const char *path, Slice text)
{
    cmark_node *document = parse(text);
    Nodes nodes = list_nodes(document);
    bool ok = true;
    /* From the outside in, so that what nested pictures hold is moved only once. */
    for (size_t i = nodes.count; ok && i-- > 0 && query_goes_on(page->query);)
        ok = amend(page, path, nodes.items[i]);
    char *markup = cmark_render_html(document, CMARK_OPT_SAFE, NULL);
    escape_html_controls(page->out, slice_of(markup));
    free(markup);
    vector_release(&nodes);
    cmark_node_free(document);
    return ok;
}

bool readme_write(const Page *page, const Folder *folder)
{
    const FolderItem *item = find_readme(folder);
    Window readme = {0};
    if (!item)
        return true;
    if (!query_window(page->query, item->path, 1, LONGEST_README_LINES, &readme, page->error))
        return false;
    uint32_t lines = readme.line_count;
    while (lines > 0 && readme.line_starts[lines] > LONGEST_README_BYTES)
        lines--;
    Slice text = slice_range(readme.text, 0, lines ? readme.line_starts[lines] : 0);

    html(page->out, "<article class=\"readme\" aria-label=\"%s\"><p class=\"title\">", item->name);
    link_text(page, NULL, address_of_source(item->path, 0), item->name);
    if (lines < readme.file_lines)
        html(page->out, " <small>the first %u lines</small>", lines);
    html(page->out, "</p>\n");
    bool ok = true;
    if (strncasecmp(path_extension(item->name), ".m", strlen(".m")) == 0 && !is_too_costly(text))
        ok = write_markdown(page, item->path, text);
    else
        html_preformatted(page->out, "plain", text);
    html(page->out, "</article>\n");
    return ok;
}
