/* Works out which classes may reach one template from a use of another, over the links of
 * outlines.h. It errs toward too many: a class that is present anywhere on the way is taken to
 * be present at the end.
 *
 * With the example of outlines.h, a caller asks whether Key can reach is_small like this:
 *
 *     flow_begin
 *     flow_aim_at   is_small is the *aim*; `sources` gets the names that lead to it, such as Store
 *     flow_follow   one use of a source, such as Store<Table>
 *     flow_has      whether Key is then *present*
 *     flow_end
 */
#ifndef REFSCOPE_INDEX_PRELUDE_CHECK_FLOW_H
#define REFSCOPE_INDEX_PRELUDE_CHECK_FLOW_H

#include "index/prelude/check/symbols.h"

/* How many steps from a class to its base are followed. */
enum { DEEPEST_BASE = 4 };

typedef struct {
    uint8_t leads;    /* the ways in which using it leads to the aim */
    uint8_t used;     /* the ways in which the followed use comes to it */
    uint8_t presence; /* as a class, or as a word that may stand for one */
    uint8_t asked;    /* the same as the name of a member */
    bool is_tried;    /* by any template */
    bool is_supplied; /* or yielded, anywhere */
} NameState;

typedef struct {
    bool is_listed; /* in `live_outlines` */
    bool leads;     /* to the aim */
    bool is_reached;
} OutlineState;

typedef struct {
    const SymbolCheck *symbols;
    const ParseRecord *record;
    uint32_t any_class, null_pointer; /* names, or NONE */
    NameState *names;
    OutlineState *outlines;
    /* The links that use or supply a name, and those that yield for it in a namespace. */
    RowLists links_to, free_yields;
    RowLists members;                     /* by outline: what it yields and converts from */
    RowLists outlines_of_class, yielding; /* by class: all, and those that have members */
    bool has_grown;                       /* a member has been asked for since the last round */

    /* For the aim. */
    Numbers sources, listed;
    RowLists live_links;    /* by outline */
    RowLists live_outlines; /* by name: those that have live links */

    /* For the followed use. */
    bool takes_unread; /* the outlines that only the prelude has count too; the caller sets it */
    uint32_t horizon;  /* a part that they must come before, or NONE */
    uint32_t called;   /* its name, if it is a call in the tree's text; else NONE */
    bool has_probe;    /* among those that are reached */
    Numbers present;   /* names */
    Numbers reached;   /* outlines */
    Numbers used, asked, raised, waiting, held;
} ClassFlow;

void flow_begin(ClassFlow *flow, const SymbolCheck *symbols);
void flow_end(ClassFlow *flow);

void flow_aim_at(ClassFlow *flow, uint32_t name, unsigned way);
/* At all the outlines that probe. */
void flow_aim_at_probes(ClassFlow *flow);
/* With `at_any_time` the result holds for all the parts that have such a use. */
void flow_follow(ClassFlow *flow, const TemplateUse *use, bool at_any_time);

/* Instead of following a use, makes all classes present that the unit declares. */
void flow_have_all(ClassFlow *flow);

static inline bool flow_has(const ClassFlow *flow, uint32_t class)
{
    return class != NONE && flow->names[class].presence >= PRESENT_AS_BASE;
}

/* Whether the guard may be met. Each convertible class is taken to be there. */
bool flow_meets(const ClassFlow *flow, const Guard *guard);
/* The namespace of a class, or NONE. */
uint32_t flow_namespace_of(const ClassFlow *flow, uint32_t class);

/* conversions.c. Without a `user`, which is then NONE, these say what may hold for any part. */
bool may_be_converted_to(const ClassFlow *flow, const Influence *influence, uint32_t class,
                         uint32_t user, bool takes_plain_types);
bool may_take_classes(const ClassFlow *flow, const Influence *influence, uint32_t user);

#endif
