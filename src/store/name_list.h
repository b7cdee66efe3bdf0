/* The lists of names, which hold all that a search ranks symbols by. Reading them whole takes a
 * small part of the time that the table of symbols would. Each has one range of ids, so that an
 * update makes only a few of them again. docs/dev/index-format.md gives the bytes. */
#ifndef REFSCOPE_STORE_NAME_LIST_H
#define REFSCOPE_STORE_NAME_LIST_H

#include "store/format.h"

enum { NAME_LIST_ORDER = 8, NAME_LISTS = 1 << NAME_LIST_ORDER };

static inline uint32_t name_list_of(SymbolId id)
{
    return (uint32_t)(id >> (64 - NAME_LIST_ORDER));
}

/* Replaces `bytes` with a list as the table of symbols gives it. */
void name_list_make(Database *database, uint32_t list, Buffer *bytes);
/* The same as it is stored. */
void name_list_read(Database *database, uint32_t list, Buffer *bytes);
/* Makes it, and stores it. */
void name_list_renew(Database *database, uint32_t list, Buffer *bytes);

#endif
