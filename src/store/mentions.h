/* All the mentions of an index. They are stored by name, so this reads every symbol. */
#ifndef REFSCOPE_STORE_MENTIONS_H
#define REFSCOPE_STORE_MENTIONS_H

#include "store/store.h"

typedef struct {
    const char *name;
    Mention mention;
} NamedMention;
typedef VECTOR(NamedMention) NamedMentions;

/* In order of path and line. The names are in `arena`. */
bool store_all_mentions(Store *store, Arena *arena, NamedMentions *mentions, Error *error);

#endif
