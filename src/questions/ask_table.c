/* The `table` question. Its target may end in .MEMBER. It is an error if the target names symbols
 * but none has a table. */
#include "questions/ask.h"

#include "base/memory.h"
#include "query/core/text.h"

typedef VECTOR(TablePart) TableParts;

static int compare_parts(const void *left_item, const void *right_item)
{
    const Table *left = ((const TablePart *)left_item)->table;
    const Table *right = ((const TablePart *)right_item)->table;
    int order = strcmp(left->place.path, right->place.path);
    if (!order)
        order = COMPARE(left->place.line, right->place.line);
    if (!order)
        order = COMPARE(left->symbol->id, right->symbol->id);
    return order ? order : COMPARE(left->number, right->number);
}

/* Adds to the error the question that whoever asks for a register class's table may have meant. */
static void offer_lead(Query *query, Arena *arena, SymbolList symbols, Error *error)
{
    TableLeads leads = {0};
    if (query_table_leads(query, symbols, 1, &leads, error) && leads.count)
        error_format(error, "%s. For the rows that lead to it, ask for %s --where '%s'",
                     error->message, table_title(arena, leads.items->table),
                     leads.items->condition);
}

/* Each symbol gives its tables with that member, or with that of its first. */
static bool find_tables(Query *query, Arena *arena, SymbolList symbols, const char *member,
                        TableParts *parts, Error *error)
{
    if (symbols.count > 0)
        error_format(
            error,
            "the %s %s has no table: only a variable with a static initialiser in braces does, "
            "if that draws on no withheld text and is within the limits of docs/tables.md",
            symbol_kind_name(symbols.items[0]->kind), symbols.items[0]->qualified);
    for (size_t i = 0; i < symbols.count; i++) {
        Tables tables = {0};
        if (!query_tables(query, symbols.items[i], &tables, error))
            return false;
        const Table *chosen = tables.count ? tables_choose(&tables, member, error) : NULL;
        for (size_t k = 0; chosen && k < tables.count; k++)
            if (string_equal(tables.items[k].member, chosen->member))
                vector_push(parts, (TablePart){.table = &tables.items[k]});
    }
    vector_sort(parts, compare_parts);
    if (!parts->count && !member)
        offer_lead(query, arena, symbols, error);
    return parts->count > 0 || symbols.count == 0;
}

/* Fills the parts, and drops those that cannot take the question, unless none can. */
static bool ask_parts(Query *query, TableQuestion question, TableParts *parts, TableAnswer *answer,
                      Error *error)
{
    Paging paging = question.paging;
    size_t kept = 0;
    vector_each (part, parts) {
        bool is_full = paging.limit && answer->count == paging.limit;
        question.paging.offset = paging.offset - MIN(paging.offset, answer->total);
        question.paging.limit = paging.limit ? MAX(paging.limit - answer->count, 1) : 0;
        if (!query_table_rows(query, part->table, &question, &part->rows, error))
            continue;
        if (is_full)
            part->rows.count = 0;
        answer->count += part->rows.count;
        answer->total += part->rows.total;
        parts->items[kept++] = *part;
    }
    bool ok = !query_has_failed(query) && (kept > 0 || parts->count == 0);
    parts->count = kept;
    answer->truncated = paging.offset + answer->count < answer->total;
    return ok;
}

static void join_columns(Arena *arena, TableAnswer *answer)
{
    VECTOR(TableColumn) columns = {0};
    for (size_t i = 0; i < answer->part_count; i++) {
        const Table *table = answer->parts[i].table;
        for (size_t k = 0; k < table->column_count; k++)
            if (i == 0 ||
                columns_find(columns.items, columns.count, table->columns[k].name) == SIZE_MAX)
                vector_push(&columns, table->columns[k]);
    }
    answer->columns = arena_copy(arena, columns.items, columns.count, sizeof *columns.items);
    answer->column_count = columns.count;
    vector_release(&columns);
}

/* Rows may come from files that the initialiser includes. */
static void cite_files(Query *query, const TableParts *parts)
{
    vector_each (part, parts) {
        query_cite(query, part->table->place.path);
        vector_each (row, &part->rows)
            query_cite(query, row->place.path);
    }
}

/* A name that one of several tables lacks is no mistake if another has rows with it. */
static void note_names(Answer *answer)
{
    for (size_t i = 0; i < answer->table.part_count; i++) {
        const TableRows *rows = &answer->table.parts[i].rows;
        if (rows->note && (rows->total || !answer->table.total)) {
            answer_add_note(answer, rows->note);
            return;
        }
    }
}

bool ask_table(const QuestionRow *row, const Inquiry *inquiry, Answer *answer, Error *error)
{
    (void)row;
    Query *query = inquiry->query;
    Arena *arena = inquiry->arena;
    const char *target = parameter_text(&inquiry->values, &variable_operand);
    /* A dot before the last colon is part of a file's name. */
    const char *colon = strrchr(target, ':');
    const char *dot = strchr(colon ? colon : target, '.');
    if (dot)
        target = arena_slice(arena, (Slice){target, (size_t)(dot - target)});

    TableQuestion question = {.wants_parts = true, .paging = inquiry_paging(inquiry, 0)};
    question.conditions = inquiry_texts(inquiry, &where_option, &question.condition_count);
    table_question_sort(&question, parameter_text(&inquiry->values, &sort_option));
    TableParts parts = {0};
    bool ok = inquiry_find_targets(inquiry, target, answer, error) &&
              find_tables(query, arena, answer->targets, dot ? dot + 1 : NULL, &parts, error) &&
              ask_parts(query, question, &parts, &answer->table, error);
    cite_files(query, &parts);
    answer->table.parts = arena_copy(arena, parts.items, parts.count, sizeof *parts.items);
    answer->table.part_count = parts.count;
    vector_release(&parts);
    join_columns(arena, &answer->table);
    answer->table.spells_names = parameter_is_set(&inquiry->values, &names_option);
    note_names(answer);
    return ok;
}
