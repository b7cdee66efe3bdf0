/* One copy of each string, list of strings and resolved folder. The entries of a database repeat
 * nearly all of their flags, so this keeps both memory and visits to the disk small. */
#ifndef REFSCOPE_INDEX_COMPDB_INTERNING_H
#define REFSCOPE_INDEX_COMPDB_INTERNING_H

#include "base/arena.h"
#include "base/map.h"
#include "index/compdb/unit.h"

/* Set `arena` and zero the rest. What the interner gives lives in the arena, and outlasts the
 * interner. */
typedef struct {
    Arena *arena;
    Strings strings;
    VECTOR(Words) lists;
    Map string_by_text, string_by_path, list_by_items;
    Map switch_verdicts; /* what the allow-list said of each flag of one word */
} Interner;

void interner_release(Interner *interner);

const char *interner_string(Interner *interner, const char *text);
/* The items are not copied, so they come from interner_string. */
Words interner_words(Interner *interner, const Strings *items);
/* A list that starts with `first`, and goes on with `words` less `dropped`, which may be NULL. */
Words interner_put_first(Interner *interner, Words words, const char *first, const char *dropped);
/* path_resolve of `path`, which starts at `folder` if it is relative. */
const char *interner_resolve(Interner *interner, const char *folder, const char *path);

#endif
