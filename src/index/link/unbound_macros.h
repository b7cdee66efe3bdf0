/* Ties unbound macro names to symbols. A name is unbound if the compiler looked for no macro by it,
 * or found none: in `#ifdef X` while X is undefined, or in the body of a macro never expanded. */
#ifndef REFSCOPE_INDEX_LINK_UNBOUND_MACROS_H
#define REFSCOPE_INDEX_LINK_UNBOUND_MACROS_H

#include "base/map.h"
#include "facts/model.h"

typedef struct {
    SymbolId name; /* symbol_id_of_name */
    uint32_t offset;
    SymbolId symbol;
} OwnMacro;

typedef struct {
    Facts *facts;
    VECTOR(OwnMacro) macros; /* that the file defines, by name and offset */
    VECTOR(Occurrence) uses;
    Map open_names;
} UnboundNames;

/* `facts` is normalized, and borrowed until unbound_finish. */
UnboundNames unbound_start(Facts *facts);
/* The file's macro `name` that is defined last up to `offset`, else first after it, else 0. */
SymbolId unbound_own_macro(const UnboundNames *unbound, Slice name, uint32_t offset);
/* Notes a use of the file's own macro of that name, else of the name's open symbol. Offsets ascend,
 * and no occurrence starts at one. */
void unbound_add(UnboundNames *unbound, Slice name, uint32_t offset, SymbolId container);
/* Merges the uses into the facts, and releases the rest. */
void unbound_finish(UnboundNames *unbound);

/* The open symbol of `name`, with its strings in `arena`. */
Symbol unbound_open_symbol(Arena *arena, Slice name);

#endif
