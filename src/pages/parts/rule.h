/* The four rules: how a name in the source is drawn, and where a click on it leads. */
#ifndef REFSCOPE_PAGES_PARTS_RULE_H
#define REFSCOPE_PAGES_PARTS_RULE_H

#include "pages/address.h"
#include "query/browse/browse.h"

typedef enum { RULE_REFERENCE, RULE_DEFINITION, RULE_MULTIPLE, RULE_UNREFERENCED, RULE_COUNT } Rule;

typedef struct {
    const char *class_name; /* in the style sheet; the source and the legend share it */
    const char *legend;
} RuleLook;

extern const RuleLook rule_looks[RULE_COUNT];

/* A link that only a name stands behind follows the same rules, and has this class too. */
#define BY_NAME_CLASS "b"
extern const RuleLook by_name_look; /* of such a reference */

Rule rule_of(const Name *name);
/* Where `name`, which stands at `place`, leads. The address borrows from both. */
Address rule_destination(const Name *name, Position place);
/* The class that colours the names of one kind; NULL for the colour of plain text. */
const char *kind_class_name(SymbolKind kind);

#endif
