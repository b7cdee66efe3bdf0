/* What surrounds a symbol, as a tree that grows from it: its bases, its callers and so on. */
#ifndef REFSCOPE_QUERY_CALLS_GRAPH_H
#define REFSCOPE_QUERY_CALLS_GRAPH_H

#include "query/core/results.h"

typedef struct {
    /* ASK_BASES, ASK_DERIVED, ASK_OVERRIDES, ASK_OVERRIDERS, ASK_CALLERS or ASK_CALLEES */
    QuestionKind kind;
    const Symbol *symbol;
    unsigned depth;        /* the most steps from the symbol */
    size_t first_children; /* the most children of the symbol itself */
    size_t children;       /* and of any other node */
    size_t nodes;          /* the most in all, without the symbol; nearer ones come first */
} GraphQuestion;

typedef struct {
    const Symbol *symbol;
    unsigned depth;
    size_t first_child, child_count;
    size_t omitted; /* children that a limit left out, other than the depth of calls */
    size_t calls;   /* places where the call between it and its parent is made */
    bool indirect;  /* all of those are by virtual dispatch or through a pointer */
    /* An earlier node has the same symbol, and the children. Diamonds and recursion cause this. */
    bool repeated;
} GraphNode;

/* The first node is the symbol itself, and the rest are in breadth-first order. Children are in
 * order of name, but callees in the order of their calls, and indirect calls come last. */
typedef struct {
    const GraphNode *nodes;
    size_t count;
} Graph;

bool query_graph(Query *query, const GraphQuestion *question, Graph *graph, Error *error);

#endif
