/* A breadth-first walk from a symbol, within limits, that opens each symbol once in each context.
 */
#include "query/calls/graph.h"

#include "query/calls/internal.h"

typedef struct {
    GraphNode node;
    size_t rank; /* among its siblings, before their names */
    Context context;
} Child;
typedef VECTOR(Child) Children;

/* A function that is reached in several contexts is shown once, with what it does in any. */
static void add_calls(Walk *walk, QuestionKind kind, const Child *parent, Children *children)
{
    Direction direction = kind == ASK_CALLERS ? BACKWARD : FORWARD;
    CallSteps steps = {0};
    Map child_of_id = {0};
    if (!steps_find(walk, entry_of(parent->node.symbol), parent->context, direction, &steps))
        vector_sort(&steps, step_compare);
    vector_each (step, &steps) {
        if (!step->next)
            continue;
        uint32_t index = map_intern(&child_of_id, step->next->symbol.id, (uint32_t)children->count);
        if (index == children->count)
            vector_push(children, (Child){{.symbol = &step->next->symbol, .indirect = true},
                                          kind == ASK_CALLEES ? index : 0,
                                          step->context});
        Child *child = &children->items[index];
        if (memcmp(&child->context, &step->context, sizeof child->context) != 0)
            child->context = (Context){0};
        child->node.calls +=
            step == steps.items || hit_compare_places(&step[-1].hit, &step->hit) != 0;
        child->node.indirect &= step->hit.indirect;
    }
    map_release(&child_of_id);
    vector_release(&steps);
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

static bool is_of_calls(QuestionKind kind)
{
    return kind == ASK_CALLERS || kind == ASK_CALLEES;
}

static void find_children(Walk *walk, QuestionKind kind, const Child *parent, Children *children)
{
    children->count = 0;
    if (is_of_calls(kind))
        add_calls(walk, kind, parent, children);
    else
        add_relatives(walk->flow.query, kind, parent->node.symbol, children);
    vector_sort(children, compare_children);
}

static bool is_repeated(Walk *walk, Child *child, Map *seen)
{
    SymbolEntry *entry = entry_of(child->node.symbol);
    if (child->context.calls[0] && !walk_takes_functions(walk, entry))
        child->context = (Context){0};
    return map_has(seen, entry->symbol.id) || !map_add(seen, context_key(entry, child->context));
}

bool query_graph(Query *query, const GraphQuestion *question, Graph *graph, Error *error)
{
    Walk walk = {.flow.query = query};
    Children found = {0};
    Children children = {0};
    Map seen = {0};
    vector_push(&found, (Child){.node.symbol = question->symbol});
    map_add(&seen, question->symbol->id);
    for (size_t next = 0; next < found.count; next++) {
        GraphNode parent = found.items[next].node;
        bool is_deepest = parent.depth == question->depth;
        /* The reader chooses how deep calls go, but expects a hierarchy whole, so its cut is
         * marked. */
        if (parent.repeated || (is_deepest && is_of_calls(question->kind)))
            continue;
        find_children(&walk, question->kind, &found.items[next], &children);
        size_t room = MIN(next ? question->children : question->first_children,
                          question->nodes + 1 - found.count);
        parent.first_child = found.count;
        parent.child_count = is_deepest ? 0 : MIN(children.count, room);
        parent.omitted = children.count - parent.child_count;
        found.items[next].node = parent;
        for (size_t i = 0; i < parent.child_count; i++) {
            Child child = children.items[i];
            child.node.depth = parent.depth + 1;
            child.node.repeated = is_repeated(&walk, &child, &seen);
            vector_push(&found, child);
        }
    }
    GraphNode *nodes = arena_allocate(&query->answers, found.count, sizeof *nodes);
    for (size_t i = 0; i < found.count; i++)
        nodes[i] = found.items[i].node;
    *graph = (Graph){nodes, found.count};
    vector_release(&found);
    vector_release(&children);
    map_release(&seen);
    walk_release(&walk);
    return query_check(query, error);
}
