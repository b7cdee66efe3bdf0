/* A file's lines are resolved with the folders of the first unit that reaches it. */
#include "index/compdb/include_graph.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "index/compdb/include_lines.h"

typedef struct IncludeNode {
    const char *path;
    uint32_t first_edge, end_edge;
    uint32_t last_walk; /* that reached it, or 0 while it is unread */
} IncludeNode;

void include_graph_release(IncludeGraph *graph)
{
    arena_release(&graph->arena);
    vector_release(&graph->nodes);
    map_release(&graph->node_by_path);
    map_release(&graph->node_by_search);
    map_release(&graph->mentions);
    vector_release(&graph->edges);
    vector_release(&graph->reached);
}

/* NONE if there is no such file. */
static uint32_t node_at(IncludeGraph *graph, Arena *scratch, const char *path)
{
    if (!file_is_regular(path))
        return NONE;
    path = path_resolve(scratch, path);
    uint32_t node =
        map_intern(&graph->node_by_path, hash_string(path), (uint32_t)graph->nodes.count);
    if (node == graph->nodes.count)
        vector_push(&graph->nodes, (IncludeNode){.path = arena_string(&graph->arena, path)});
    return node;
}

/* The flags that have a slash in them name folders. */
static uint32_t search(IncludeGraph *graph, Arena *scratch, Words flags, const char *name)
{
    uint64_t key = hash_add_string((uintptr_t)flags.items, name);
    uint32_t known = map_get(&graph->node_by_search, key);
    if (known != NONE)
        return known - 1;
    uint32_t node = NONE;
    for (size_t i = 0; i < flags.count && node == NONE; i++) {
        const char *folder = strchr(flags.items[i], '/');
        node = folder ? node_at(graph, scratch, path_join(scratch, folder, name)) : NONE;
    }
    map_put(&graph->node_by_search, key, node + 1); /* NONE becomes 0, which can be stored. */
    return node;
}

static void read_node(IncludeGraph *graph, const Unit *unit, uint32_t node)
{
    Arena scratch = {0};
    IncludeLines lines = {0};
    const char *path = graph->nodes.items[node].path;
    const char *folder = path_folder(&scratch, path);
    include_lines_read(path, &scratch, &lines);
    graph->nodes.items[node].first_edge = (uint32_t)graph->edges.count;
    vector_each (line, &lines) {
        uint32_t found = NONE;
        if (line->is_quoted)
            found = node_at(graph, &scratch, path_join(&scratch, folder, line->name));
        if (found == NONE)
            found = search(graph, &scratch, unit->includes, line->name);
        if (found != NONE)
            vector_push(&graph->edges, found);
    }
    graph->nodes.items[node].end_edge = (uint32_t)graph->edges.count;
    vector_release(&lines);
    arena_release(&scratch);
}

static void reach(IncludeGraph *graph, const Unit *unit, uint32_t node)
{
    if (node == NONE || graph->nodes.items[node].last_walk == graph->walks)
        return;
    if (!graph->nodes.items[node].last_walk)
        read_node(graph, unit, node);
    graph->nodes.items[node].last_walk = graph->walks;
    vector_push(&graph->reached, node);
}

/* The entries that share a command stand together, so the last walk often serves again. */
static void walk(IncludeGraph *graph, const Unit *unit)
{
    if (unit->file == graph->last.file && unit->forced.items == graph->last.forced.items)
        return;
    graph->last = *unit;
    graph->walks++;
    graph->reached.count = 0;
    Arena scratch = {0};
    reach(graph, unit, node_at(graph, &scratch, unit->file));
    for (size_t i = 0; i < unit->forced.count; i++)
        reach(graph, unit,
              path_is_absolute(unit->forced.items[i])
                  ? node_at(graph, &scratch, unit->forced.items[i])
                  : search(graph, &scratch, unit->includes, unit->forced.items[i]));
    for (size_t i = 0; i < graph->reached.count; i++) {
        IncludeNode node = graph->nodes.items[graph->reached.items[i]];
        for (uint32_t edge = node.first_edge; edge < node.end_edge; edge++)
            reach(graph, unit, graph->edges.items[edge]);
    }
    arena_release(&scratch);
}

bool include_graph_reaches(IncludeGraph *graph, const Unit *unit, const char *path)
{
    walk(graph, unit);
    uint32_t node = map_get(&graph->node_by_path, hash_string(path));
    return node != NONE && graph->nodes.items[node].last_walk == graph->walks;
}

static bool file_mentions(const char *path, const char *word)
{
    Buffer text = {0};
    Error ignored;
    bool mentions = file_read(path, FILE_SIZE_LIMIT, &text, &ignored) &&
                    slice_contains(buffer_slice(&text), word);
    buffer_release(&text);
    return mentions;
}

bool include_graph_mentions(IncludeGraph *graph, const Unit *unit, const char *word)
{
    walk(graph, unit);
    vector_each (node, &graph->reached) {
        uint64_t key = hash_add_string(*node, word);
        if (!map_has(&graph->mentions, key))
            map_put(&graph->mentions, key, file_mentions(graph->nodes.items[*node].path, word));
        if (map_get(&graph->mentions, key))
            return true;
    }
    return false;
}
