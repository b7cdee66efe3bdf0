/* A decoded initialiser as attachments: a head that names the columns, and blocks of rows. Cells
 * point into the source text rather than repeat it. docs/dev/index-format.md gives the bytes. */
#ifndef REFSCOPE_FACTS_TABLE_H
#define REFSCOPE_FACTS_TABLE_H

#include "base/wire.h"
#include "facts/model.h"

typedef struct {
    const char *name;
    SymbolId field; /* or 0 */
} CodedColumn;

/* Its attachment has the variable's id as its key, and the ordinal 0. */
typedef struct {
    uint64_t id;    /* a hash of the whole table */
    uint32_t order; /* among the tables of one initialiser */
    const char *member;
    const CodedColumn *columns;
    size_t column_count;
    const uint32_t *block_rows; /* how many rows each block has */
    size_t block_count;
} TableHead;

enum {
    CELL_WRITTEN = 1 << 0,
    CELL_HAS_VALUE = 1 << 1,
    CELL_NEGATIVE = 1 << 2, /* read `value` as int64_t */
    CELL_IS_REAL = 1 << 7,  /* instead of a value, `value` has the bits of a double */
};

static inline double cell_real(uint64_t bits)
{
    double real = 0;
    memcpy(&real, &bits, sizeof real);
    return real;
}

typedef struct CodedCell {
    uint32_t flags;
    uint32_t start, end; /* if it is written */
    uint32_t symbol_count, item_count;
    uint64_t value;
    const char *path;        /* if it lies in another file than its row; else NULL */
    const char *text;        /* if a macro made it, so that the file does not show it; else NULL */
    const char *name;        /* of an item */
    const SymbolId *symbols; /* named through macros */
    const struct CodedCell *items;
} CodedCell;

typedef struct {
    uint64_t index;
    uint32_t start, end; /* with its designator and its trailing comment */
    const char *label;
    const CodedCell *cells; /* columns past the last of them are omitted, and have no value */
    size_t cell_count;
} CodedRow;

/* Rows of one file. Its attachment has the key that table_block_key gives, and reaches from its
 * offset up to its ordinal, so that a place leads to its blocks without unpacking any other. */
typedef struct {
    SymbolId variable;
    uint64_t table;
    uint32_t first; /* how many rows come before */
    const CodedRow *rows;
    size_t row_count;
} TableBlock;

uint64_t table_block_key(uint64_t table, size_t block);

void table_put_head(Buffer *out, const TableHead *head);
/* A block is its start, which leaves out `rows`, followed by each row. `previous` is the row before
 * it in the block, or all zeroes. */
void table_put_block_start(Buffer *out, const TableBlock *block);
void table_put_row(Buffer *out, const CodedRow *row, const CodedRow *previous);

/* The results point into `bytes` and `arena`. */
bool table_get_head(Slice bytes, Arena *arena, TableHead *head, Error *error);
bool table_get_block(Slice bytes, Arena *arena, TableBlock *block, Error *error);

#endif
