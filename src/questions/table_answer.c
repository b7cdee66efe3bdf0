#include "questions/table_answer.h"

void table_question_sort(TableQuestion *question, const char *sort)
{
    question->descending = sort && *sort == '-';
    question->sort = question->descending ? sort + 1 : sort;
}

const char *table_title(Arena *arena, const Table *table)
{
    return arena_format(arena, "%s%s%s", table->symbol->qualified, *table->member ? "." : "",
                        table->member);
}

size_t columns_find(const TableColumn *columns, size_t count, const char *name)
{
    for (size_t i = 0; i < count; i++)
        if (string_equal(columns[i].name, name))
            return i;
    return SIZE_MAX;
}
