/* Static initialisers as tables. docs/tables.md says what becomes a row, a column and a value.
 *
 * A variable has one or more tables. An array has one, with a row for each element. A struct has
 * one with a single row, unless all its fields are arrays, and then one for each field that is an
 * array. These are told apart by `member`: the table `Descs.Insts` has the member "Insts".
 * Definitions in several files, or configurations that disagree, give further tables. */
#ifndef REFSCOPE_QUERY_TABLES_TABLE_H
#define REFSCOPE_QUERY_TABLES_TABLE_H

#include "query/origins/bit_range.h"
#include "query/symbols/symbol.h"

typedef struct {
    const char *name;    /* unique: "Flags", "a.b", "[2]"; "value" in an array of scalars */
    const Symbol *field; /* or a constructor's parameter; NULL if there is none */
} TableColumn;

typedef struct {
    const Symbol *symbol; /* the variable */
    const char *member;   /* "" for the variable as a whole */
    size_t number;        /* among the variable's tables, from 0 */
    Position place;       /* where its initialiser starts */
    const TableColumn *columns;
    size_t column_count;
    size_t row_count; /* elements that the initialiser leaves out have no row */
    const struct TableSource *source;
} Table;

typedef struct {
    const Table *items;
    size_t count;
} Tables;

/* None if the symbol has no table. The first is the one to show by default. It reads no rows. */
bool query_tables(Query *query, const Symbol *symbol, Tables *tables, Error *error);
/* The first with that member; the very first for NULL. The error lists the members. */
const Table *tables_choose(const Tables *tables, const char *member, Error *error);

typedef struct {
    const Symbol *symbol;
    /* Bytes of the cell's text. `length` is 0 for a name that a macro supplies. Those with a length
     * come in order, and two have either the same range or none in common. */
    uint32_t start, length;
} CellName;

typedef struct TableCell {
    const char *text;  /* as written, on one line, without comments; "" if omitted */
    Position place;    /* none if omitted */
    const char *value; /* an integer in decimal; NULL for all else, pointers and floats included */
    bool is_real;      /* it is of floating point, and `real` is its value */
    double real;
    /* The fields that set its bits, if it is a packed field of its row's TableGen record. */
    BitRanges parts;
    bool omitted; /* its value is then zero, the field's default, or NULL */
    const CellName *names;
    size_t name_count;
    /* A field that is an array is one cell without a value. These are the scalars written in it. */
    const struct TableCell *items;
    size_t item_count;
    const char *item_name; /* of an item: "[2]" or "[2].a"; else NULL */
} TableCell;

typedef struct {
    uint64_t index; /* in the array */
    Position place;
    const char *label;      /* "" if it has none */
    const TableCell *cells; /* one for each column */
} TableRow;

typedef struct {
    /* Each is COLUMN=VALUE or COLUMN~NAME, and all must hold. `=` compares with the value (VALUE
     * may be hexadecimal), the text, and a string's content. `~` asks for a flag's bits, or else
     * for a symbol that the cell names: see has.c. COLUMN may also be "index" or "label", unless a
     * field has that name; "label~TEXT" finds a part of the label. And it may be A.B, where the
     * cells of A lead to rows of other tables, one of which must then fit in its column B. */
    const char *const *conditions;
    size_t condition_count;
    const Symbol *naming; /* only rows that name it in some cell; or NULL */
    const char *sort;     /* a COLUMN; NULL or "" for the order of indexes */
    bool descending;
    bool wants_parts; /* of the cells, which costs a look at each row's record */
    Paging paging;
} TableQuestion;

typedef struct {
    const TableRow *items;
    size_t count;
    size_t total;     /* that match, on all pages */
    const char *note; /* about a name in a condition that is not quite right, or NULL */
} TableRows;

/* Sorting puts values in numeric order, before the cells that have only text. A malformed condition
 * is an error, and so is an unknown column, for which the message lists the columns. */
bool query_table_rows(Query *query, const Table *table, const TableQuestion *question,
                      TableRows *rows, Error *error);

typedef struct {
    const char *const *items;
    size_t count;
} ColumnPaths;

/* Each A.B that a condition could ask about, as far as `rows` show where the pointers lead. */
bool query_table_paths(Query *query, const Table *table, const TableRows *rows, ColumnPaths *paths,
                       Error *error);

/* The rows of a table that lead to a symbol through another table, as instructions lead to a
 * register class through their lists of operands. */
typedef struct {
    const Table *table;
    const char *condition; /* that gives them: "OpInfo.RegClass~llvm::BPF::GPRRegClassID" */
    TableRows rows;        /* the first of them */
} TableLead;

typedef struct {
    const TableLead *items;
    size_t count;
} TableLeads;

/* For the enumerators among `symbols`. Each lead has at most `limit` rows. */
bool query_table_leads(Query *query, SymbolList symbols, size_t limit, TableLeads *leads,
                       Error *error);

/* A row, or a cell, in the text of a file. */
typedef struct {
    const Table *table; /* NULL if there is none */
    uint64_t index;     /* of the row */
    size_t position;    /* of the row among all, as a Paging's offset */
    const char *label;
    const TableColumn *column; /* NULL outside the cells */
    const char *value;         /* of the cell, or NULL */
} TableSpot;

/* The row that holds a place, its trailing comment included, and the cell if one does. Column 0
 * asks for the first row that touches the line. A member's table wins over its struct's. */
bool query_table_at(Query *query, Position place, TableSpot *spot, Error *error);

#endif
