/* Callers and callees to any depth: a breadth-first walk that visits each function once in each
 * context. Its calls form a tree, which is given level by level or as it is. */
#include "query/calls/internal.h"

typedef struct {
    CallStep step; /* of the first nodes, which are the targets, only `next` is set */
    uint32_t parent;
    uint32_t first_child, child_count;
    uint32_t opened_at; /* the node that has the children of its function, or NONE */
    bool is_wanted;
} Node;
typedef VECTOR(Node) Nodes;

static void open_node(Walk *walk, Direction direction, Nodes *nodes, uint32_t index, Map *opened)
{
    Node *node = &nodes->items[index];
    SymbolEntry *function = node->step.next;
    Context context = step_context(walk, &node->step, direction);
    node->opened_at = map_get(opened, context_key(function, (Context){0}));
    if (node->opened_at == NONE)
        node->opened_at = map_intern(opened, context_key(function, context), index);
    if (node->opened_at != index)
        return;
    CallSteps steps = {0};
    steps_find(walk, function, context, direction, &steps);
    node->first_child = (uint32_t)nodes->count;
    node->child_count = (uint32_t)steps.count;
    unsigned depth = node->step.hit.depth + 1;
    vector_each (step, &steps) {
        step->hit.depth = depth;
        vector_push(nodes, (Node){*step, index, .opened_at = NONE});
    }
    vector_release(&steps);
}

static void grow(Walk *walk, const Question *question, Nodes *nodes)
{
    Direction direction = question->kind == ASK_CALLERS ? BACKWARD : FORWARD;
    for (size_t i = 0; i < question->symbols.count; i++)
        vector_push(nodes,
                    (Node){.step.next = entry_of(question->symbols.items[i]), .parent = NONE});
    Map opened = {0};
    for (uint32_t i = 0;
         i < nodes->count && nodes->items[i].step.hit.depth < MAX(question->depth, 1); i++) {
        walk->is_bare_name = question->symbols.is_bare_name && nodes->items[i].parent == NONE;
        if (nodes->items[i].step.next)
            open_node(walk, direction, nodes, i, &opened);
    }
    map_release(&opened);
}

/* A tree also shows the calls that lead to those that are wanted. */
static void choose(const Question *question, Nodes *nodes)
{
    for (size_t i = nodes->count; i > question->symbols.count; i--) {
        Node *node = &nodes->items[i - 1];
        node->is_wanted |= file_passes(node->step.hit.file, question->files);
        nodes->items[node->parent].is_wanted |= node->is_wanted && question->as_tree;
    }
}

static Hit hit_of_node(Walk *walk, const Question *question, const Node *node)
{
    return question->with_via ? step_hit_with_via(walk, &node->step) : node->step.hit;
}

static bool repeats_sibling(const Node *node)
{
    return node[-1].parent == node->parent && node[-1].is_wanted &&
           hit_compare_places(&node[-1].step.hit, &node->step.hit) == 0;
}

static void list_as_tree(Walk *walk, const Question *question, const Nodes *nodes, Hits *hits)
{
    Numbers pending = {0};
    for (uint32_t i = (uint32_t)question->symbols.count; i > 0; i--)
        vector_push(&pending, i - 1);
    while (pending.count) {
        uint32_t index = pending.items[--pending.count];
        const Node *node = &nodes->items[index];
        if (node->parent != NONE && node->is_wanted && !repeats_sibling(node)) {
            Hit hit = hit_of_node(walk, question, node);
            hit.is_repeat = node->opened_at != NONE && node->opened_at != index &&
                            nodes->items[node->opened_at].child_count;
            vector_push(hits, hit);
        }
        for (uint32_t i = node->child_count; i > 0; i--)
            vector_push(&pending, node->first_child + i - 1);
    }
    vector_release(&pending);
}

static int compare_depths(const void *left_item, const void *right_item)
{
    const Hit *left = left_item;
    const Hit *right = right_item;
    int order = COMPARE(left->depth, right->depth);
    return order ? order : hit_compare(left, right);
}

static void list_by_depth(Walk *walk, const Question *question, const Nodes *nodes, Hits *hits)
{
    vector_each (node, nodes)
        if (node->is_wanted)
            vector_push(hits, hit_of_node(walk, question, node));
    hits_merge(hits);
    vector_sort(hits, compare_depths);
}

void calls_find(Query *query, const Question *question, Hits *hits, Map *elsewhere)
{
    Walk walk = {.flow.query = query,
                 .reach = question->reach,
                 .is_direct = question->is_direct,
                 .elsewhere = elsewhere};
    Nodes nodes = {0};
    grow(&walk, question, &nodes);
    choose(question, &nodes);
    (question->as_tree ? list_as_tree : list_by_depth)(&walk, question, &nodes, hits);
    vector_release(&nodes);
    walk_release(&walk);
}

bool query_addresses_of_uncalled(Query *query, SymbolList symbols, size_t limit, Results *results,
                                 Error *error)
{
    Question question = {.kind = ASK_CALLERS, .symbols = symbols, .paging.limit = limit};
    if (!query_ask(query, &question, results, error))
        return false;
    if (results->total) {
        *results = (Results){0};
        return true;
    }
    question.kind = ASK_REFERENCES;
    question.roles = ROLE_ADDRESS;
    return query_ask(query, &question, results, error);
}
