/* What the files about tables share:
 *
 *     table.c       heads and blocks, from the store
 *     cell.c        a cell's text and names, from the file's text and occurrences
 *     column.c      all the cells of a column, and the parts of packed values
 *     conditions.c  which rows fit a condition, through pointers and offsets too
 *     has.c         which cells have a flag, a name or a number
 *     flags.c       which of a column's names are flags, and their bits
 *     constants.c   the values of enumerators, and which of them are flags
 *     definitions.c the values of macros, and the flags that macros and variables join
 *     offsets.c     columns whose numbers are offsets into another array
 *     rows.c        sorting and paging
 *     leads.c       from a symbol to the rows that lead to it
 *     spot.c        from a place to its row and cell */
#ifndef REFSCOPE_QUERY_TABLES_INTERNAL_H
#define REFSCOPE_QUERY_TABLES_INTERNAL_H

#include "facts/table.h"
#include "query/core/condition.h"
#include "query/origins/internal.h"
#include "query/tables/table.h"

struct TableSource {
    TableHead head;
    const StoredFile *file;
    uint32_t offset;
};

/* One block at a time. All zeroes is an empty one. */
typedef struct {
    const StoredFile *file;
    TableBlock block; /* without rows after a failure */
    Buffer bytes;
    Arena arena;
} LoadedBlock;

Tables tables_of(Query *query, const Symbol *symbol);
/* It is empty after a failure, and lives in `arena`. */
TableHead head_load(Query *query, const StoredAttachment *attachment, Arena *arena);
void block_load(Query *query, const StoredAttachment *attachment, LoadedBlock *loaded);
void block_load_number(Query *query, const Table *table, size_t number, LoadedBlock *loaded);
void block_release(LoadedBlock *loaded);
/* Whether it has a row for each element up to its last, so that an index counts rows. */
bool table_is_dense(Query *query, const Table *table);
/* The file's heads and blocks that start before `end`. The caller releases them. */
StoredAttachments table_attachments_before(Query *query, const StoredFile *file, uint32_t end);

/* Never NULL. */
const CodedCell *cell_in_column(const CodedRow *row, size_t column);
/* The decimal value, or NULL. */
const char *cell_value(Arena *arena, const CodedCell *coded);
/* `file` is the row's. What the result points to is in `arena`. */
TableCell cell_read(Query *query, const Table *table, const StoredFile *file,
                    const CodedCell *coded, Arena *arena);

/* ---- column.c ---- */

#define COLUMN_INDEX (SIZE_MAX - 1)
#define COLUMN_LABEL SIZE_MAX

/* Finds one of the table's columns, or else "index" or "label". */
bool column_find(const Table *table, Slice name, size_t *column);
/* Fills the error for a name that it does not find, and gives false. */
bool column_refuse(const Table *table, const char *name, Error *error);

/* Reads the cells of a table's rows. Set `query` and the two flags, and zero the rest. */
typedef struct {
    Query *query;
    bool wants_parts;
    bool skips_text_of_values;
    LoadedBlock loaded;
    const StoredFile *file_of_unpacker;
    Unpacker unpacker;
} CellReader;

void cell_reader_release(CellReader *reader);
/* `row` is of the loaded block, and `column` may be that of the index or the label. */
TableCell cell_reader_read(CellReader *reader, const Table *table, const CodedRow *row,
                           size_t column, Arena *arena);

typedef VECTOR(bool) Marks;
typedef VECTOR(TableCell) TableCells;

/* A table, while a condition is tried on one of its columns. */
typedef struct {
    const Table *table;
    size_t column;
    Numbers cell_of_row; /* among the distinct cells */
    Marks fits;          /* for each row; none if the table lacks the column */
    Map row_of_index;    /* filled once a subscript leads into it */
    bool is_tried;
} TriedTable;

typedef VECTOR(TriedTable *) TriedTables;

/* Fills `cell_of_row`, and appends each cell that reads differently from those before it. */
void column_read(CellReader *reader, const TriedTables *tried, Arena *arena, TableCells *distinct);

/* Appends the names of the fields that the column's values are packed from, also of those that are
 * 0 in every row. The names are answers. */
void column_packed_fields(Query *query, const TriedTables *tried, Strings *names);

/* ---- conditions.c ---- */

/* Marks the rows that fit. It appends to `note` what the asker should know. */
bool condition_try(Query *query, const Table *table, const ValueCondition *condition, Marks *fits,
                   Buffer *note, Error *error);

/* ---- has.c ---- */

/* Sets one of `fits` for each of a column's distinct cells, by a condition with `~`. */
void cells_have(Query *query, const TriedTables *tried, const TableCells *cells,
                const ValueCondition *condition, bool *fits, Buffer *note);
bool cell_has_number(const TableCell *cell, const ValueCondition *condition);

/* ---- constants.c ---- */

typedef struct {
    bool has_value;
    bool is_bits; /* a macro or a variable that is written as a shift, or that joins flags */
    uint64_t value;
    uint64_t step;          /* the 16 of `3 << 4`; 0 unless it is written as a shift */
    const StoredFile *file; /* that defines it, or NULL */
} Constant;

/* What the compiler told of an enumerator or a variable. */
Constant compiled_constant(Query *query, const Symbol *symbol, const Hit *definition);
/* The members of an enumerator's enumeration, itself among them; none for any other symbol. The
 * caller releases them. */
Body enumeration_around(Query *query, const Symbol *symbol);
/* Whether they are bits to be combined, as opposed to alternatives. */
bool enumeration_has_flags(Query *query, const Body *enumeration);
/* Whether they plainly count, as 0 to 5 do. Some are neither this nor flags, such as 1 and 2. */
bool enumeration_counts(Query *query, const Body *enumeration);

/* One of the constants that belong together: an enumeration, or the macros of one file. */
typedef struct {
    const char *name;
    uint64_t value;
    bool is_written_as_bits; /* as a shift, or by joining flags */
} Sibling;
typedef VECTOR(Sibling) Siblings;

/* None for a very long enumeration. The caller releases them. */
Siblings siblings_in_enumeration(Query *query, const Body *enumeration);
/* Whether they are alternatives, of which one has a bit of `value` only by chance, as 3 has 1. */
bool siblings_count_through(const Siblings *siblings, uint64_t value);

static inline bool is_one_bit(uint64_t value)
{
    return value && !(value & (value - 1));
}

/* ---- definitions.c ---- */

/* What the macros within one another share. Set the first two, and zero the rest. */
typedef struct {
    Query *query;
    Map *joined; /* or NULL */
    unsigned depth, names;
} FlagEvaluation;

/* Of a macro in `file`, given the text after its name, which a NUL must follow. */
Constant constant_of_body(FlagEvaluation *evaluation, const StoredFile *file, Slice text);
/* It adds to `joined`, unless that is NULL, the ids of the names that the definition of a macro or
 * a variable joins with `|`. */
Constant constant_of(Query *query, const Symbol *symbol, Map *joined);

/* ---- offsets.c ---- */

typedef struct {
    uint32_t first, end;
} RowRange;

typedef struct {
    size_t column;
    const Table *into;
    const RowRange *ranges; /* of the rows of `into`, one for each row of the table */
    size_t count;
} OffsetColumn;

typedef struct {
    const OffsetColumn *items;
    size_t count;
} OffsetColumns;

OffsetColumns offsets_find(Query *query, const Table *table, Arena *arena);

#endif
