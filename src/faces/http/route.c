#include "faces/http/route.h"

#include "pages/asset.h"
#include "pages/parts/escape.h"
#include "pages/parts/html.h"
#include "query/symbols/symbol.h"

#define VERSION_PREFIX "/v/"

/* What follows a route's prefix. */
typedef enum { TAIL_NOTHING, TAIL_FILE, TAIL_FOLDER, TAIL_SYMBOL, TAIL_COMMIT } Tail;

/* The arguments that a route takes. */
enum {
    TAKES_LINE = 1 << 0,
    TAKES_COLUMN = 1 << 1,
    TAKES_TEXT = 1 << 2,
    TAKES_LIST = 1 << 3,
    TAKES_PAGE = 1 << 4,
    TAKES_FILTERS = 1 << 5,
    TAKES_DEPTH = 1 << 6,
    TAKES_VIEW = 1 << 7,
    TAKES_ORIGIN = 1 << 8,
    TAKES_KIND = 1 << 9,
    TAKES_MARK = 1 << 10,
    TAKES_COMMIT = 1 << 11,
    TAKES_VERSIONS = 1 << 12,
    TAKES_TEXT_VERSION = 1 << 13,
    TAKES_ENDS = 1 << 14,
};

typedef struct {
    const char *prefix;
    Tail tail;
    unsigned takes;
    PageOutcome (*write_page)(const Page *page, const Address *address);
} Route;

/* The first route that fits a URL wins. */
static const Route routes[ADDRESS_KIND_COUNT] = {
    [ADDRESS_FOLDER] = {"/src/", TAIL_FOLDER, 0, page_folder},
    [ADDRESS_SOURCE] = {"/src/", TAIL_FILE, TAKES_LINE | TAKES_MARK | TAKES_COMMIT, page_source},
    [ADDRESS_TOKEN] = {"/at/", TAIL_FILE, TAKES_LINE | TAKES_COLUMN | TAKES_PAGE, page_token},
    [ADDRESS_EXPANSION] = {"/expand/", TAIL_FILE, TAKES_LINE | TAKES_COLUMN | TAKES_PAGE,
                           page_expansion},
    [ADDRESS_SYMBOL] = {"/symbol/", TAIL_SYMBOL,
                        TAKES_LIST | TAKES_PAGE | TAKES_FILTERS | TAKES_ORIGIN | TAKES_TEXT,
                        page_symbol},
    [ADDRESS_SEARCH] = {"/search", TAIL_NOTHING, TAKES_TEXT | TAKES_PAGE, page_search},
    [ADDRESS_GRAPH] = {"/graph/", TAIL_SYMBOL, TAKES_LIST | TAKES_DEPTH, page_graph},
    [ADDRESS_CHAINS] = {"/path", TAIL_NOTHING, TAKES_ENDS | TAKES_LIST | TAKES_PAGE, page_chains},
    [ADDRESS_INCLUDES] = {"/includes/", TAIL_FILE, TAKES_LINE | TAKES_LIST | TAKES_PAGE,
                          page_includes},
    [ADDRESS_UNUSED] = {"/unused/", TAIL_FOLDER,
                        TAKES_LIST | TAKES_PAGE | TAKES_ORIGIN | TAKES_KIND, page_unused},
    [ADDRESS_TABLE] = {"/table/", TAIL_SYMBOL, TAKES_VIEW | TAKES_PAGE, page_table},
    [ADDRESS_CSV] = {"/csv/", TAIL_SYMBOL, TAKES_VIEW | TAKES_LIST, page_csv},
    [ADDRESS_HEALTH] = {"/health", TAIL_NOTHING, TAKES_LIST | TAKES_PAGE, page_health},
    [ADDRESS_RECORD] = {"/record/", TAIL_SYMBOL, TAKES_TEXT, page_record},
    [ADDRESS_PERMALINK] = {"/permalink/", TAIL_FILE, TAKES_LINE | TAKES_TEXT_VERSION,
                           page_permalink},
    [ADDRESS_DIFF] = {"/diff", TAIL_NOTHING,
                      TAKES_VERSIONS | TAKES_FILTERS | TAKES_KIND | TAKES_LIST | TAKES_PAGE,
                      page_diff},
    [ADDRESS_BLAME] = {"/blame/", TAIL_FILE, TAKES_LINE | TAKES_COMMIT | TAKES_PAGE, page_blame},
    [ADDRESS_FILE_LOG] = {"/log/", TAIL_FILE, TAKES_PAGE, page_log},
    [ADDRESS_SYMBOL_LOG] = {"/history/", TAIL_SYMBOL, TAKES_PAGE, page_log},
    [ADDRESS_COMMIT] = {"/commit/", TAIL_COMMIT, TAKES_FILTERS | TAKES_PAGE, page_commit},
    [ADDRESS_STRIP] = {"/strip/", TAIL_FILE, TAKES_TEXT_VERSION, page_strip},
    [ADDRESS_LINES] = {"/lines/", TAIL_FILE, TAKES_LINE, page_lines},
    [ADDRESS_CARD] = {"/card/", TAIL_FILE, TAKES_LINE | TAKES_COLUMN, page_card},
    [ADDRESS_SUGGESTIONS] = {"/suggest", TAIL_NOTHING, TAKES_TEXT, page_suggestions},
    [ADDRESS_API] = {"/api/v1/", TAIL_FILE, 0, NULL},
    [ADDRESS_ROBOTS] = {"/robots.txt", TAIL_NOTHING, 0, NULL},
    [ADDRESS_ASSET] = {"/static/", TAIL_FILE, 0, NULL},
};

PageOutcome route_write_page(const Page *page, const Address *address)
{
    const Route *route = &routes[address->kind];
    bool is_offered = route->write_page && (page->git || !address_asks_git(address));
    return is_offered ? route->write_page(page, address) : PAGE_MISSING;
}

const char *route_version(const Address *address)
{
    return address->rev && !string_equal(address->rev, CURRENT_VERSION) ? address->rev : NULL;
}

/* A whole hash or the start of one, and nothing else that git would take for a revision. */
static bool is_commit(const char *text)
{
    enum { FEWEST_DIGITS = 4, MOST_DIGITS = 64 };
    size_t digits = text ? strspn(text, "0123456789abcdef") : 0;
    return digits >= FEWEST_DIGITS && digits <= MOST_DIGITS && !text[digits];
}

static bool parse_tail(Tail kind, const char *tail, Arena *arena, Address *address)
{
    Slice whole = slice_of(tail);
    switch (kind) {
    case TAIL_FILE:
        address->path = tail;
        return whole.length > 0;
    case TAIL_FOLDER:
        /* "" and "/" are folders as they stand; any other has a slash added. */
        address->path =
            whole.length > 1 ? arena_slice(arena, (Slice){tail, whole.length - 1}) : tail;
        return whole.length == 0 || slice_ends_with(whole, "/");
    case TAIL_SYMBOL:
        return symbol_id_parse(tail, &address->symbol);
    case TAIL_COMMIT:
        address->commit = tail;
        return is_commit(tail);
    default:
        return whole.length == 0;
    }
}

static const char *text_argument(const RequestUrl *location, const char *name)
{
    const char *value = location->argument(location->context, name, 0);
    return value && *value ? value : NULL;
}

/* What is no number counts as absent, and what is too large as the largest. People type into "Go
 * to line", so there may be blanks around it, and groups of thousands as in 90,000. */
static uint32_t number_argument(const RequestUrl *location, const char *name)
{
    static const char digits[] = "0123456789";
    const char *text = text_argument(location, name);
    if (!text)
        return 0;
    uint64_t number = 0;
    for (text += strspn(text, " "); text[strspn(text, " ")]; text++) {
        if (strchr(digits, *text))
            number = MIN((number * 10) + (uint64_t)(*text - '0'), UINT32_MAX);
        else if (!number || !strchr(",. _'", *text) || strspn(text + 1, digits) != 3)
            return 0;
    }
    return (uint32_t)number;
}

/* The page's form gives one more condition in three parts: field, test and value. */
static TableView parse_view(const RequestUrl *location, Arena *arena)
{
    TableView view = {.number = number_argument(location, "number"),
                      .sort = text_argument(location, "sort")};
    const char *naming = text_argument(location, "naming");
    if (naming && !symbol_id_parse(naming, &view.naming))
        view.naming = 0;

    size_t given = 0;
    while (location->argument(location->context, "where", given))
        given++;
    const char **conditions = (const char **)arena_allocate(arena, given + 1, sizeof *conditions);
    for (size_t i = 0; i < given; i++) {
        const char *condition = location->argument(location->context, "where", i);
        if (*condition)
            conditions[view.condition_count++] = condition;
    }
    const char *field = text_argument(location, "field");
    const char *test = text_argument(location, "test");
    const char *value = text_argument(location, "value");
    if (field && test && value)
        conditions[view.condition_count++] = arena_format(arena, "%s%s%s", field, test, value);
    view.conditions = conditions;
    return view;
}

static const char *commit_name(const Address *address)
{
    return address->kind == ADDRESS_BLAME ? "before" : "commit";
}

static void parse_arguments(unsigned takes, const RequestUrl *location, Address *address)
{
    if (takes & TAKES_LINE)
        address->line = number_argument(location, "line");
    if (takes & TAKES_COLUMN)
        address->column = number_argument(location, "column");
    if (takes & (TAKES_COLUMN | TAKES_TEXT_VERSION))
        address->version = number_argument(location, "version");
    if (takes & TAKES_MARK)
        address->mark = text_argument(location, "mark");
    if ((takes & TAKES_COMMIT) && is_commit(text_argument(location, commit_name(address))))
        address->commit = text_argument(location, commit_name(address));
    if (takes & TAKES_VERSIONS) {
        address->old_version = text_argument(location, "old");
        address->new_version = text_argument(location, "new");
    }
    if (takes & TAKES_ENDS) {
        address->from = text_argument(location, "from");
        address->to = text_argument(location, "to");
    }
    if (takes & TAKES_TEXT)
        address->text = text_argument(location, "q");
    if (takes & TAKES_LIST)
        address->list = text_argument(location, "list");
    if (takes & TAKES_PAGE)
        address->page = number_argument(location, "page");
    if (takes & TAKES_DEPTH)
        address->depth = number_argument(location, "depth");
    if (takes & TAKES_FILTERS) {
        address->role = text_argument(location, "role");
        address->within = text_argument(location, "path");
    }
    if (takes & TAKES_ORIGIN)
        address->origin = text_argument(location, "origin");
    if (takes & TAKES_KIND)
        address->symbol_kind = text_argument(location, "kind");
}

bool route_parse(const char *base_path, const RequestUrl *location, Arena *arena, Address *address)
{
    if (!string_starts_with(location->path, base_path))
        return false;
    const char *path = location->path + strlen(base_path);
    const char *rev = NULL;
    if (string_starts_with(path, VERSION_PREFIX)) {
        path += strlen(VERSION_PREFIX);
        rev = arena_slice(arena, (Slice){path, strcspn(path, "/")});
        path += strlen(rev);
    }
    if (!*path || string_equal(path, "/"))
        path = routes[ADDRESS_FOLDER].prefix;

    for (AddressKind kind = 0; kind < ADDRESS_KIND_COUNT; kind++) {
        const Route *route = &routes[kind];
        *address = (Address){.kind = kind, .rev = rev};
        if (string_starts_with(path, route->prefix) &&
            parse_tail(route->tail, path + strlen(route->prefix), arena, address)) {
            parse_arguments(route->takes, location, address);
            if (kind == ADDRESS_API && text_argument(location, "rev"))
                address->rev = text_argument(location, "rev");
            if (route->takes & TAKES_VIEW)
                address->view = parse_view(location, arena);
            return true;
        }
    }
    return false;
}

static void write_path(const Address *address, Buffer *out)
{
    const Route *route = &routes[address->kind];
    if (address->kind == ADDRESS_FOLDER && !*address->path) {
        buffer_add_byte(out, '/');
        return;
    }
    buffer_add_string(out, route->prefix);
    if (route->tail == TAIL_SYMBOL)
        html(out, "%s", symbol_id_text(address->symbol).text);
    else if (route->tail == TAIL_COMMIT)
        escape_url_path(out, address->commit);
    else if (route->tail != TAIL_NOTHING)
        escape_url_path(out, address->path);
    if (route->tail == TAIL_FOLDER && *address->path && !string_equal(address->path, "/"))
        buffer_add_byte(out, '/');
}

/* The query string being written. */
typedef struct {
    Buffer *out;
    const char *separator;
} Arguments;

static void add_name(Arguments *arguments, const char *name)
{
    html(arguments->out, "%s%s=", arguments->separator, name);
    arguments->separator = "&";
}

static void add_text(Arguments *arguments, const char *name, const char *value)
{
    if (value) {
        add_name(arguments, name);
        escape_url_argument(arguments->out, value);
    }
}

static void add_number(Arguments *arguments, const char *name, uint32_t value)
{
    if (value > 0) {
        add_name(arguments, name);
        html(arguments->out, "%u", value);
    }
}

static void add_view(Arguments *arguments, const TableView *view)
{
    add_number(arguments, "number", view->number);
    for (size_t i = 0; i < view->condition_count; i++)
        add_text(arguments, "where", view->conditions[i]);
    if (view->naming)
        add_text(arguments, "naming", symbol_id_text(view->naming).text);
    add_text(arguments, "sort", view->sort);
}

static void write_url(const void *context, const Address *address, Buffer *out)
{
    const RouteBase *base = context;
    const char *version = address->rev ? route_version(address) : base->version;
    escape_url_path(out, base->path);
    if (version && address->kind != ADDRESS_ASSET) {
        buffer_add_string(out, VERSION_PREFIX);
        escape_url_path(out, version);
    }
    write_path(address, out);

    const Asset *asset = address->kind == ADDRESS_ASSET ? asset_find(address->path) : NULL;
    Arguments arguments = {out, "?"};
    add_number(&arguments, "line", address->line);
    add_number(&arguments, "column", address->column);
    add_number(&arguments, "version", address->version);
    if (address->kind != ADDRESS_COMMIT)
        add_text(&arguments, commit_name(address), address->commit);
    add_text(&arguments, "mark", address->mark);
    add_text(&arguments, "old", address->old_version);
    add_text(&arguments, "new", address->new_version);
    add_text(&arguments, "from", address->from);
    add_text(&arguments, "to", address->to);
    add_text(&arguments, "q", address->text);
    add_text(&arguments, "list", address->list);
    add_text(&arguments, "role", address->role);
    add_text(&arguments, "path", address->within);
    add_text(&arguments, "origin", address->origin);
    add_text(&arguments, "kind", address->symbol_kind);
    add_view(&arguments, &address->view);
    add_number(&arguments, "depth", address->depth);
    add_number(&arguments, "page", address->page > 1 ? address->page : 0);
    add_text(&arguments, "version", asset ? asset->version : NULL);
    /* A mark may lead to another line than it did, where a fragment would be wrong. */
    if (address->kind == ADDRESS_SOURCE && !address->mark)
        address_add_lines(address, out);
    if (address->view.row)
        html(out, "#R%s", address->view.row);
}

Urls route_urls(const RouteBase *base)
{
    return (Urls){write_url, base};
}
