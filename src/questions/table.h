/* The `table` command, asked with parameters as text: "target", which may end in .MEMBER, "where"
 * (repeatable), "sort", "limit" and "offset". */
#ifndef REFSCOPE_QUESTIONS_TABLE_H
#define REFSCOPE_QUESTIONS_TABLE_H

#include "base/arena.h"
#include "query/tables/table.h"
#include "questions/request.h"

typedef struct {
    const Table *table;
    TableRows rows; /* its share of the page, which may be none */
} TablePart;

/* A target may name several tables. Their rows then follow one another, in order of path and line,
 * and are paged as one list. A table that lacks a column of the question is left out. */
typedef struct {
    SymbolList targets;
    const TablePart *parts;
    size_t part_count;
    const TableColumn *columns; /* of all parts, each name once */
    size_t column_count;
    size_t count, total; /* rows on this page, and on all */
    bool truncated;
} TableAnswer;

/* It is an error if the target names symbols but none has a table. The answer borrows from `arena`
 * as well as from the query. */
bool request_table(Query *query, const Parameters *parameters, Arena *arena, TableAnswer *answer,
                   Error *error);

/* `sort` is COLUMN, -COLUMN for descending, or NULL. */
void table_question_sort(TableQuestion *question, const char *sort);
/* "Descs.Insts" */
const char *table_title(Arena *arena, const Table *table);
/* SIZE_MAX if no column has that name. */
size_t columns_find(const TableColumn *columns, size_t count, const char *name);

#endif
