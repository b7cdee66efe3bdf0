/* Which definitions of one file draw on which symbols.
 *
 * The compiler works out values, sizes, types and tables, and the index stores them. So after
 *
 *     enum { PIN = SECRET_PIN };
 *
 * a public file would give away what a withheld one says. A *flow* records that whatever is known
 * of `to` may reveal something of `from`: here, one runs from SECRET_PIN to PIN.
 * index/link/secrets.h follows the flows of all files. They err toward too many, which only hides a
 * figure. */
#ifndef REFSCOPE_INDEX_LINK_FLOWS_H
#define REFSCOPE_INDEX_LINK_FLOWS_H

#include "index/link/source.h"

/* Each end is a symbol's id, or a hash that stands for a file or a place in one. */
typedef struct {
    uint64_t from, to;
} Flow;
typedef VECTOR(Flow) Flows;

/* The `from` of a flow that starts in withheld text, and of one that starts in any #embed line. */
enum { FLOW_FROM_WITHHELD_TEXT, FLOW_FROM_EMBED };

/* Appends the flows of a settled source, some of them more than once. Each symbol whose figures or
 * table the file holds is the `to` of at least one. */
void flows_find(const LinkSource *source, Flows *flows);

/* Where the arguments after a macro's name end, or the name if it has none. */
uint32_t end_of_macro_call(Slice text, uint32_t name_end);

/* The variable that a table's attachment belongs to; 0 for another kind of attachment. */
SymbolId flows_variable_of_table(const Attachment *attachment);

/* The ends that stand for the tokens of the macros outside the tree that have this key (see
 * facts/bindings.h), and for the layout of the file whose path has this hash. */
uint64_t flows_macro_tokens(uint32_t key);
uint64_t flows_branches_of_file(uint64_t path_hash);

#endif
