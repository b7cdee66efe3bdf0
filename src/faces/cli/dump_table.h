/* Tables in the dump: a line for each head, and for each block of rows. */
#ifndef REFSCOPE_FACES_CLI_DUMP_TABLE_H
#define REFSCOPE_FACES_CLI_DUMP_TABLE_H

#include "query/core/dump.h"

/* The text is not yet made printable. */
void dump_spell_table(const FactTable *table, Buffer *out);

#endif
