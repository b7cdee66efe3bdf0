/* Each depth is a column as wide as its longest name, and each leaf has a row. A node shares the
 * row of its first child, so the symbol and its nearest relatives are at the top however much hangs
 * below. Sizes are in pixels, and agree with the font in symbol.css. */
#include "pages/parts/diagram.h"

#include "pages/parts/frame.h"
#include "pages/parts/html.h"
#include "query/symbols/overloads.h"

enum {
    DEEPEST = 32,
    WIDEST_CALLS = 1000,
    LONGEST_LABEL = 48, /* characters */
    TEN_CHARACTERS = 73,
    TEXT_INSET = 7,
    BASELINE = 15,
    BOX_HEIGHT = 22,
    ROW_HEIGHT = 27,
    HANDLE_WIDTH = 20,
    COLUMN_GAP = 36,
    EDGE = 3, /* around it all */
};

bool diagram_of_family(const Page *page, const Symbol *symbol, DiagramSize size, Diagram *diagram)
{
    static const GraphQuestion limits[] = {
        [DIAGRAM_SMALL] = {.first_children = 10, .children = 3, .nodes = 24},
        [DIAGRAM_LARGE] = {.first_children = 400, .children = 100, .nodes = 800},
    };
    bool is_method = symbol->kind == KIND_METHOD || symbol->kind == KIND_DESTRUCTOR;
    *diagram = (Diagram){.title = is_method ? "Override chain" : "Class hierarchy",
                         .left_kind = is_method ? ASK_OVERRIDES : ASK_BASES,
                         .right_kind = is_method ? ASK_OVERRIDERS : ASK_DERIVED};
    GraphQuestion right = limits[size];
    GraphQuestion left = limits[DIAGRAM_LARGE];
    left.symbol = right.symbol = symbol;
    left.depth = right.depth = DEEPEST;
    left.kind = diagram->left_kind;
    right.kind = diagram->right_kind;
    return query_graph(page->query, &left, &diagram->left, page->error) &&
           query_graph(page->query, &right, &diagram->right, page->error);
}

static GraphQuestion ask_calls(QuestionKind kind, const Symbol *symbol, unsigned depth)
{
    return (GraphQuestion){.kind = kind,
                           .symbol = symbol,
                           .depth = MIN(depth, DEEPEST),
                           .first_children = depth > 1 ? 30 : WIDEST_CALLS,
                           .children = 6,
                           .nodes = depth > 1 ? 200 : WIDEST_CALLS};
}

bool diagram_of_calls(const Page *page, const Symbol *symbol, unsigned callers_depth,
                      unsigned callees_depth, Diagram *diagram)
{
    *diagram =
        (Diagram){.title = "Call graph", .left_kind = ASK_CALLERS, .right_kind = ASK_CALLEES};
    GraphQuestion left = ask_calls(ASK_CALLERS, symbol, callers_depth);
    GraphQuestion right = ask_calls(ASK_CALLEES, symbol, callees_depth);
    return query_graph(page->query, &left, &diagram->left, page->error) &&
           query_graph(page->query, &right, &diagram->right, page->error);
}

bool diagram_has_content(const Diagram *diagram)
{
    return diagram->left.count > 1 || diagram->right.count > 1;
}

static bool omits(const Graph *graph)
{
    for (size_t i = 0; i < graph->count; i++)
        if (graph->nodes[i].omitted)
            return true;
    return false;
}

bool diagram_omits(const Diagram *diagram)
{
    return omits(&diagram->left) || omits(&diagram->right);
}

/* ---- Measuring ---- */

/* One of the two trees. */
typedef struct {
    const Page *page;
    const Graph *graph;
    QuestionKind kind;
    bool grows_left;
    const char **suffixes;    /* of each node: what tells it from others of its name, or "" */
    unsigned *rows, *heights; /* of each node, and of all that hangs from it */
    unsigned row_count, column_count;
    /* Of the columns, by depth. The last is for what hangs from the deepest nodes. */
    unsigned widths[DEEPEST + 2], starts[DEEPEST + 2];
} Side;

static bool is_of_calls(const Side *side)
{
    return side->kind == ASK_CALLERS || side->kind == ASK_CALLEES;
}

static unsigned count_characters(const char *text)
{
    unsigned count = 0;
    for (; *text; text++)
        count += (*text & 0xC0) != 0x80;
    return count;
}

/* A long name loses its outer scopes, or else its start. */
static const char *label_of(const Side *side, size_t index)
{
    const char *name = display_name(side->graph->nodes[index].symbol);
    const char *start = name + strlen(name);
    for (unsigned characters = 0; start > name && characters < LONGEST_LABEL;)
        characters += (*--start & 0xC0) != 0x80;
    const char *scope = start > name ? strstr(start, "::") : NULL;
    return arena_format(side->page->arena, "%s%s%s", start > name ? "…" : "", scope ? scope : start,
                        side->suffixes[index]);
}

static unsigned text_width(size_t characters)
{
    return (unsigned)(characters * TEN_CHARACTERS / 10) + (2 * TEXT_INSET);
}

static bool has_handle(const Side *side, const GraphNode *node)
{
    return is_of_calls(side) && node->depth > 0;
}

static void widen(Side *side, unsigned depth, unsigned width)
{
    side->widths[depth] = MAX(side->widths[depth], width);
    side->column_count = MAX(side->column_count, depth + 1);
}

/* Children follow their parents, so one pass backwards finds how tall each subtree is, and one
 * pass forwards stacks them. */
static void measure(Side *side)
{
    const Graph *graph = side->graph;
    unsigned *heights = arena_allocate(side->page->arena, graph->count, sizeof *heights);
    for (size_t i = graph->count; i-- > 0;) {
        const GraphNode *node = &graph->nodes[i];
        unsigned characters = count_characters(label_of(side, i));
        widen(side, node->depth,
              text_width(characters) + (has_handle(side, node) ? HANDLE_WIDTH : 0));
        if (node->omitted)
            widen(side, node->depth + 1, text_width(strlen("and 10,000 more")));
        heights[i] = node->omitted || !node->child_count;
        for (size_t child = 0; child < node->child_count; child++)
            heights[i] += heights[node->first_child + child];
    }
    side->row_count = heights[0];
    side->rows = arena_allocate(side->page->arena, graph->count, sizeof *side->rows);
    side->heights = heights;
    for (size_t i = 0; i < graph->count; i++) {
        const GraphNode *node = &graph->nodes[i];
        unsigned row = side->rows[i];
        for (size_t child = node->first_child; child < node->first_child + node->child_count;
             child++) {
            side->rows[child] = row;
            row += heights[child];
        }
    }
}

static void tell_nodes_apart(Side *left, Side *right)
{
    size_t before = left->graph->count;
    size_t count = before + right->graph->count;
    const Symbol **symbols =
        (const Symbol **)arena_allocate(left->page->arena, count, sizeof *symbols);
    for (size_t i = 0; i < count; i++)
        symbols[i] = (i < before ? left->graph->nodes[i] : right->graph->nodes[i - before]).symbol;
    left->suffixes =
        query_tell_apart(left->page->query, (SymbolList){.items = symbols, .count = count});
    right->suffixes = left->suffixes + before;
}

/* Gives the width of it all. */
static unsigned place_columns(Side *left, Side *right)
{
    unsigned x = EDGE;
    for (unsigned depth = left->column_count; depth-- > 1;) {
        left->starts[depth] = x;
        x += left->widths[depth] + COLUMN_GAP;
    }
    left->starts[0] = x;
    for (unsigned depth = 0; depth < right->column_count; depth++) {
        right->starts[depth] = x;
        x += right->widths[depth] + COLUMN_GAP;
    }
    return x - COLUMN_GAP + EDGE;
}

/* ---- Drawing ---- */

static unsigned top_of(unsigned row)
{
    return EDGE + (row * ROW_HEIGHT);
}

static unsigned middle_of(unsigned row)
{
    return top_of(row) + (BOX_HEIGHT / 2);
}

/* Of the gap between a parent's column and its children's. */
static unsigned gap_start(const Side *side, unsigned depth)
{
    return side->starts[side->grows_left ? depth : depth + 1] - COLUMN_GAP;
}

/* A call points right, at what is called. Inheritance points left, at the base. */
static void write_arrow(const Side *side, unsigned gap, unsigned row)
{
    if (is_of_calls(side))
        html(side->page->out, "<path class=\"head\" d=\"M%u %ul-7 -3.5v7z\"/>", gap + COLUMN_GAP,
             middle_of(row));
    else
        html(side->page->out, "<path class=\"head hollow\" d=\"M%u %ul7 -4v8z\"/>", gap + 1,
             middle_of(row));
}

static void write_stub(const Side *side, const char *classes, unsigned start, unsigned row)
{
    html(side->page->out, "<path class=\"%s\" d=\"M%u %uh%u\"/>", classes, start, middle_of(row),
         (unsigned)COLUMN_GAP / 2);
}

/* A trunk in the middle of the gap, with a stub to the parent and one to each child. */
static void write_edges(const Side *side, size_t index)
{
    const GraphNode *node = &side->graph->nodes[index];
    unsigned gap = gap_start(side, node->depth);
    unsigned trunk = gap + (COLUMN_GAP / 2);
    unsigned child_stub = side->grows_left ? gap : trunk;
    bool points_at_parent = side->grows_left == is_of_calls(side);
    unsigned first = side->rows[index];
    unsigned last = first;
    for (size_t child = node->first_child; child < node->first_child + node->child_count; child++) {
        last = side->rows[child];
        write_stub(side, side->graph->nodes[child].indirect ? "edge indirect" : "edge", child_stub,
                   last);
        if (!points_at_parent)
            write_arrow(side, gap, last);
    }
    if (node->omitted) {
        last = first + side->heights[index] - 1;
        write_stub(side, "edge", child_stub, last);
    }
    write_stub(side, "edge", side->grows_left ? trunk : gap, first);
    html(side->page->out, "<path class=\"edge\" d=\"M%u %uV%u\"/>", trunk, middle_of(first),
         middle_of(last));
    if (points_at_parent)
        write_arrow(side, gap, first);
}

static void write_tooltip(const Side *side, const GraphNode *node)
{
    Buffer *out = side->page->out;
    html(out, "<title>%s", display_name(node->symbol));
    if (node->calls) {
        html(out, ", ");
        html_count_of(out, node->calls, node->indirect ? "indirect call" : "call");
    }
    html(out, "%s</title>", node->repeated ? ", drawn elsewhere too" : "");
}

static void write_node(const Side *side, size_t index)
{
    const Page *page = side->page;
    const GraphNode *node = &side->graph->nodes[index];
    unsigned x = side->starts[node->depth];
    unsigned y = top_of(side->rows[index]);
    unsigned width = side->widths[node->depth];
    html(page->out, "<a class=\"node%s%s%s\"", index ? "" : " centre",
         node->indirect ? " indirect" : "", node->repeated ? " repeated" : "");
    url_attribute(page, "href", address_of_symbol(node->symbol->id));
    html(page->out, ">");
    write_tooltip(side, node);
    html(page->out,
         "<rect x=\"%u\" y=\"%u\" width=\"%u\" height=\"%u\" rx=\"4\"/><text x=\"%u\" "
         "y=\"%u\">%s</text></a>\n",
         x, y, width, (unsigned)BOX_HEIGHT, x + TEXT_INSET, y + BASELINE, label_of(side, index));
    if (!has_handle(side, node))
        return;
    link_open(page, "handle",
              (Address){.kind = ADDRESS_GRAPH, .symbol = node->symbol->id, .list = "calls"});
    html(page->out, "<title>Call graph of %s</title><circle cx=\"%u\" cy=\"%u\" r=\"4\"/></a>\n",
         display_name(node->symbol), x + width - (HANDLE_WIDTH / 2) - 1, y + (BOX_HEIGHT / 2));
}

/* Where all the children of a node are, or at least more of them. */
static Address address_of_rest(const Side *side, const GraphNode *node)
{
    static const char *const lists[] = {
        [ASK_BASES] = "bases",           [ASK_DERIVED] = "derived", [ASK_OVERRIDES] = "overrides",
        [ASK_OVERRIDERS] = "overriders", [ASK_CALLERS] = "callers", [ASK_CALLEES] = "callees",
    };
    Address address = address_of_symbol(node->symbol->id);
    bool is_widest = node->depth == 0 && node->child_count == WIDEST_CALLS;
    if (!is_widest)
        address.list = lists[side->kind];
    if (is_of_calls(side) && !is_widest) {
        address.kind = ADDRESS_GRAPH;
        address.depth = 1;
    }
    return address;
}

static void write_rest(const Side *side, size_t index)
{
    const Page *page = side->page;
    const GraphNode *node = &side->graph->nodes[index];
    unsigned start = side->starts[node->depth + 1];
    link_open(page, side->grows_left ? "more before" : "more", address_of_rest(side, node));
    html(page->out, "<text x=\"%u\" y=\"%u\">%s",
         side->grows_left ? start + side->widths[node->depth + 1] - TEXT_INSET : start + TEXT_INSET,
         top_of(side->rows[index] + side->heights[index] - 1) + BASELINE,
         node->child_count ? "and " : "");
    html_count(page->out, node->omitted);
    html(page->out, " more</text></a>\n");
}

static void write_side(const Side *side)
{
    for (size_t i = 0; i < side->graph->count; i++) {
        const GraphNode *node = &side->graph->nodes[i];
        if (node->child_count || node->omitted)
            write_edges(side, i);
        if (i > 0 || side->grows_left)
            write_node(side, i);
        if (node->omitted)
            write_rest(side, i);
    }
}

void diagram_write(const Page *page, const Diagram *diagram)
{
    Side left = {
        .page = page, .graph = &diagram->left, .kind = diagram->left_kind, .grows_left = true};
    Side right = {.page = page, .graph = &diagram->right, .kind = diagram->right_kind};
    tell_nodes_apart(&left, &right);
    measure(&left);
    measure(&right);
    unsigned width = place_columns(&left, &right);
    unsigned height = top_of(MAX(left.row_count, right.row_count));
    html(page->out,
         "<div class=\"diagram\" translate=\"no\"><svg role=\"group\" aria-label=\"%s\" "
         "width=\"%u\" height=\"%u\" viewBox=\"0 0 %u %u\">\n",
         diagram->title, width, height, width, height);
    write_side(&left);
    write_side(&right);
    html(page->out, "</svg></div>\n");
}
