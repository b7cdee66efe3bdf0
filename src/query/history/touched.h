/* Which symbols a change of text touches. The caller brings the texts, since this folder knows no
 * git. Where the newer text is the indexed one, the compiler's outline says what lies on its lines.
 * Any other text is only sketched (see text/sketch.h), and its names are looked up. */
#ifndef REFSCOPE_QUERY_HISTORY_TOUCHED_H
#define REFSCOPE_QUERY_HISTORY_TOUCHED_H

#include "base/map.h"
#include "query/core/results.h"

typedef enum { CHANGE_ADDED, CHANGE_REMOVED, CHANGE_CHANGED, CHANGE_KIND_COUNT } ChangeKind;

const char *change_name(ChangeKind kind); /* "added", "removed" or "changed" */

typedef struct {
    const Symbol *symbol; /* NULL if the index has none for it */
    const char *qualified;
    SymbolKind kind;
    ChangeKind change;
    Position place; /* in the newer text; of what was removed, in the older. The column is 0. */
} Touched;

/* All zeroes is none. The strings last as long as an answer. */
typedef struct {
    VECTOR(Touched) symbols;
    Map by_key;
} TouchedSymbols;

void touched_symbols_release(TouchedSymbols *touched);

/* Adds the symbols whose definitions or declarations differ between two texts of a file. Local
 * symbols and namespaces are left out. `*differs` says whether any line does. */
bool query_touched(Query *query, const char *path, Slice old_text, Slice text,
                   TouchedSymbols *touched, bool *differs, Error *error);
/* After the last file: what left one file and came to another is changed, not removed and added.
 * It also sorts them by place. */
void touched_symbols_settle(TouchedSymbols *touched);

#endif
