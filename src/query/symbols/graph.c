/* A breadth-first walk from a symbol, within limits, that opens each symbol once. */
#include "query/symbols/graph.h"

#include "query/core/internal.h"

typedef struct {
    GraphNode node;
    size_t rank; /* among its siblings, before their names */
} Child;
typedef VECTOR(Child) Children;

static void add_calls(Query *query, QuestionKind kind, const Symbol *symbol, Children *children)
{
    Hits hits = {0};
    Map child_of_id = {0};
    calls_find(query, &(Question){.kind = kind, .symbols = {.items = &symbol, .count = 1}}, &hits,
               NULL);
    vector_each (hit, &hits) {
        const SymbolEntry *other =
            kind == ASK_CALLERS ? entry_find(query, hit->container) : hit->entry;
        if (!other)
            continue;
        uint32_t index = map_intern(&child_of_id, other->symbol.id, (uint32_t)children->count);
        if (index == children->count)
            vector_push(children, (Child){{.symbol = &other->symbol, .indirect = true},
                                          kind == ASK_CALLEES ? index : 0});
        children->items[index].node.calls++;
        children->items[index].node.indirect &= hit->indirect;
    }
    map_release(&child_of_id);
    vector_release(&hits);
}

static void add_relatives(Query *query, QuestionKind kind, const Symbol *symbol, Children *children)
{
    Entries related = {0};
    add_answering(query, entry_of(symbol), kind, &related);
    vector_each (entry, &related)
        vector_push(children, (Child){.node.symbol = &(*entry)->symbol});
    vector_release(&related);
}

static int compare_children(const void *left_item, const void *right_item)
{
    const Child *left = left_item;
    const Child *right = right_item;
    int order = COMPARE(left->node.indirect, right->node.indirect);
    if (!order)
        order = COMPARE(left->rank, right->rank);
    if (!order)
        order = strcmp(left->node.symbol->qualified, right->node.symbol->qualified);
    return order ? order : COMPARE(left->node.symbol->id, right->node.symbol->id);
}

static void find_children(Query *query, QuestionKind kind, const Symbol *symbol, Children *children)
{
    children->count = 0;
    if (kind == ASK_CALLERS || kind == ASK_CALLEES)
        add_calls(query, kind, symbol, children);
    else
        add_relatives(query, kind, symbol, children);
    vector_sort(children, compare_children);
}

bool query_graph(Query *query, const GraphQuestion *question, Graph *graph, Error *error)
{
    VECTOR(GraphNode) nodes = {0};
    Children children = {0};
    Map seen = {0};
    vector_push(&nodes, (GraphNode){.symbol = question->symbol});
    map_add(&seen, question->symbol->id);
    /* The reader chooses how deep calls go, but expects a hierarchy whole, so its cut is marked. */
    bool is_of_calls = question->kind == ASK_CALLERS || question->kind == ASK_CALLEES;
    for (size_t next = 0; next < nodes.count; next++) {
        GraphNode parent = nodes.items[next];
        bool is_deepest = parent.depth == question->depth;
        if (parent.repeated || (is_deepest && is_of_calls))
            continue;
        find_children(query, question->kind, parent.symbol, &children);
        size_t room = MIN(next ? question->children : question->first_children,
                          question->nodes + 1 - nodes.count);
        parent.first_child = nodes.count;
        parent.child_count = is_deepest ? 0 : MIN(children.count, room);
        parent.omitted = children.count - parent.child_count;
        nodes.items[next] = parent;
        for (size_t i = 0; i < parent.child_count; i++) {
            GraphNode child = children.items[i].node;
            child.depth = parent.depth + 1;
            child.repeated = !map_add(&seen, child.symbol->id);
            vector_push(&nodes, child);
        }
    }
    *graph = (Graph){answer_copy(query, &nodes), nodes.count};
    vector_release(&nodes);
    vector_release(&children);
    map_release(&seen);
    return query_check(query, error);
}
