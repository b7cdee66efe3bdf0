/* Says which files a unit may read, by following #include lines without a preprocessor. It is
 * meant for questions that must be answered before anything is parsed, and reads each file once. */
#ifndef REFSCOPE_INDEX_COMPDB_INCLUDE_GRAPH_H
#define REFSCOPE_INDEX_COMPDB_INCLUDE_GRAPH_H

#include "base/arena.h"
#include "base/map.h"
#include "index/compdb/unit.h"

/* All zeroes is an empty graph. */
typedef struct {
    Arena arena;
    VECTOR(struct IncludeNode) nodes;
    Map node_by_path, node_by_search;
    Map mentions; /* by a word and a node: whether its file has the word */
    Numbers edges;
    Numbers reached; /* the nodes that the last unit may read */
    Unit last;
    uint32_t walks;
} IncludeGraph;

void include_graph_release(IncludeGraph *graph);

/* `path` has its links resolved. */
bool include_graph_reaches(IncludeGraph *graph, const Unit *unit, const char *path);
/* Whether the text of one of those files has `word` in it. */
bool include_graph_mentions(IncludeGraph *graph, const Unit *unit, const char *word);

#endif
