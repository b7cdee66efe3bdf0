/* The answer to `table`, and what the faces and the pages share in showing one. */
#ifndef REFSCOPE_QUESTIONS_TABLE_ANSWER_H
#define REFSCOPE_QUESTIONS_TABLE_ANSWER_H

#include "base/arena.h"
#include "query/tables/table.h"

typedef struct {
    const Table *table;
    TableRows rows; /* its share of the page, which may be none */
} TablePart;

/* A target may name several tables. Their rows then follow one another, in order of path and line,
 * and are paged as one list. A table that lacks a column of the question is left out. */
typedef struct {
    const TablePart *parts;
    size_t part_count;
    const TableColumn *columns; /* of all parts, each name once */
    size_t column_count;
    size_t count, total; /* rows on this page, and on all */
    bool truncated;
    bool spells_names; /* in CSV, beside the values that they make */
} TableAnswer;

/* `sort` is COLUMN, -COLUMN for descending, or NULL. */
void table_question_sort(TableQuestion *question, const char *sort);
/* "Descs.Insts" */
const char *table_title(Arena *arena, const Table *table);
/* SIZE_MAX if no column has that name. */
size_t columns_find(const TableColumn *columns, size_t count, const char *name);

#endif
