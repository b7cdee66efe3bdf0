/* Callers and callees to any depth: a breadth-first walk that visits each function once in each
 * context. Its calls form a tree, which is given level by level or as it is. */
#include "query/calls/internal.h"

/* One call in the tree. It may have been reached in several contexts, and each is a *way* to it. */
typedef struct {
    CallStep step; /* of the first nodes, which are the targets, only `next` is set */
    uint32_t first_way, way_count;
    uint32_t parent;
    uint32_t first_child, child_count;
    uint32_t opened_at; /* the node that has the children of its function, or NONE */
    bool is_wanted, leads_to_wanted;
} Node;
typedef VECTOR(Node) Nodes;

typedef struct {
    Walk *walk;
    Direction direction;
    Nodes *nodes;
    CallSteps ways;
    Map opened; /* by function and context: the node */
} TreeBuilder;

/* Makes a node of each call among the steps from `first_way` on, which are sorted. */
static void add_children(TreeBuilder *builder, uint32_t parent, uint32_t first_way)
{
    Nodes *nodes = builder->nodes;
    CallStep *ways = builder->ways.items;
    uint32_t first = (uint32_t)nodes->count;
    for (uint32_t i = first_way; i < builder->ways.count; i++) {
        ways[i].hit.depth = nodes->items[parent].step.hit.depth + 1;
        if (i == first_way || hit_compare_places(&ways[i - 1].hit, &ways[i].hit) != 0)
            vector_push(nodes, (Node){ways[i], i, .parent = parent, .opened_at = NONE});
        vector_last(nodes).way_count++;
        vector_last(nodes).step.hit.roles |= ways[i].hit.roles & ~(uint32_t)ROLE_IMPLICIT;
    }
    nodes->items[parent].first_child = first;
    nodes->items[parent].child_count = (uint32_t)nodes->count - first;
}

static void open_node(TreeBuilder *builder, uint32_t index)
{
    Node *node = &builder->nodes->items[index];
    uint32_t first_way = (uint32_t)builder->ways.count;
    bool is_sorted = true;
    for (uint32_t i = 0; i < node->way_count; i++) {
        CallStep way = builder->ways.items[node->first_way + i];
        if (!way.next)
            continue;
        Context context = step_context(builder->walk, &way, builder->direction);
        uint32_t earlier = map_get(&builder->opened, context_key(way.next, (Context){0}));
        if (earlier == NONE)
            earlier = map_get(&builder->opened, context_key(way.next, context));
        if (earlier == NONE) {
            map_put(&builder->opened, context_key(way.next, context), index);
            bool is_first = builder->ways.count == first_way;
            is_sorted =
                steps_find(builder->walk, way.next, context, builder->direction, &builder->ways) &&
                is_first;
        }
        node->opened_at = earlier == NONE || node->opened_at == index ? index : earlier;
    }
    if (!is_sorted)
        vector_sort_from(&builder->ways, first_way, step_compare);
    add_children(builder, index, first_way);
}

static void build_tree(Walk *walk, const Question *question, Nodes *nodes)
{
    TreeBuilder builder = {walk, question->kind == ASK_CALLERS ? BACKWARD : FORWARD,
                           .nodes = nodes};
    for (uint32_t i = 0; i < question->symbols.count; i++) {
        vector_push(&builder.ways, (CallStep){.next = entry_of(question->symbols.items[i])});
        vector_push(nodes, (Node){builder.ways.items[i], i, 1, .parent = NONE, .opened_at = NONE});
    }
    for (uint32_t i = 0;
         i < nodes->count && nodes->items[i].step.hit.depth < MAX(question->depth, 1); i++) {
        walk->is_bare_name = question->symbols.is_bare_name && nodes->items[i].parent == NONE;
        open_node(&builder, i);
    }
    vector_release(&builder.ways);
    map_release(&builder.opened);
}

/* A tree also shows the calls that lead to those that are wanted, even if by way of a repeat. */
static void mark_wanted(const Question *question, Nodes *nodes)
{
    for (size_t i = question->symbols.count; i < nodes->count; i++)
        nodes->items[i].is_wanted = file_passes(nodes->items[i].step.hit.file, question->files);
    for (bool has_grown = question->as_tree; has_grown;) {
        has_grown = false;
        for (size_t i = nodes->count; i > question->symbols.count; i--) {
            Node *node = &nodes->items[i - 1];
            Node *parent = &nodes->items[node->parent];
            node->is_wanted |=
                node->opened_at != NONE && nodes->items[node->opened_at].leads_to_wanted;
            has_grown |= node->is_wanted && !parent->leads_to_wanted;
            parent->leads_to_wanted |= node->is_wanted;
        }
    }
}

static Hit hit_of_node(Walk *walk, const Question *question, const Node *node)
{
    return question->with_via ? step_hit_with_via(walk, &node->step) : node->step.hit;
}

static void list_as_tree(Walk *walk, const Question *question, const Nodes *nodes, Hits *hits)
{
    Numbers pending = {0};
    for (uint32_t i = (uint32_t)question->symbols.count; i > 0; i--)
        vector_push(&pending, i - 1);
    while (pending.count) {
        uint32_t index = pending.items[--pending.count];
        const Node *node = &nodes->items[index];
        if (node->parent != NONE && node->is_wanted) {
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
    build_tree(&walk, question, &nodes);
    mark_wanted(question, &nodes);
    (question->as_tree ? list_as_tree : list_by_depth)(&walk, question, &nodes, hits);
    vector_release(&nodes);
    walk_release(&walk);
}

bool query_addresses(Query *query, SymbolList symbols, Reach reach, size_t limit, Results *results,
                     Error *error)
{
    Question question = {ASK_REFERENCES, reach, .symbols = symbols, .roles = ROLE_ADDRESS,
                         .paging.limit = limit};
    return query_ask(query, &question, results, error);
}

bool query_addresses_of_uncalled(Query *query, SymbolList symbols, Reach reach, size_t limit,
                                 Results *results, Error *error)
{
    /* Most functions never have their address taken, which is far quicker to learn. */
    Question callers = {ASK_CALLERS, reach, .symbols = symbols, .paging.offset = SIZE_MAX};
    Results calls = {0};
    if (!query_addresses(query, symbols, reach, limit, results, error) ||
        (results->total && !query_ask(query, &callers, &calls, error)))
        return false;
    if (calls.total)
        *results = (Results){0};
    return true;
}
