/* Graphs as inline SVG. A symbol stands between two trees, one growing to the left and one to the
 * right, so no line crosses another. Every name is a link. */
#ifndef REFSCOPE_PAGES_PARTS_DIAGRAM_H
#define REFSCOPE_PAGES_PARTS_DIAGRAM_H

#include "pages/page.h"
#include "query/calls/graph.h"

/* All zeroes is an empty one. */
typedef struct {
    const char *title;
    Graph left, right; /* both start with the same symbol */
    QuestionKind left_kind, right_kind;
} Diagram;

typedef enum { DIAGRAM_SMALL, DIAGRAM_LARGE } DiagramSize;

/* The ancestors and descendants of a class, or of a virtual method. */
bool diagram_of_family(const Page *page, const Symbol *symbol, DiagramSize size, Diagram *diagram);
/* Either depth may be 0. */
bool diagram_of_calls(const Page *page, const Symbol *symbol, unsigned callers_depth,
                      unsigned callees_depth, Diagram *diagram);

/* Whether there is more than the symbol itself. */
bool diagram_has_content(const Diagram *diagram);
/* Whether it says "and N more" anywhere. */
bool diagram_omits(const Diagram *diagram);

void diagram_write(const Page *page, const Diagram *diagram);

#endif
