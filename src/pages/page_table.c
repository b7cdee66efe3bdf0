/* A static table, decoded. Sorting, filtering and paging are all links and one form. */
#include "pages/parts/frame.h"
#include "pages/parts/html.h"
#include "pages/parts/listing.h"
#include "pages/parts/table_grid.h"
#include "pages/parts/table_links.h"
#include "questions/csv.h"

#define CSV_WITH_NAMES "names"

typedef struct {
    Tables tables;
    const Table *table;
    TableQuestion question;
    TableRows rows;
    ColumnPaths paths;
} Answers;

/* With PAGE_REFUSED, the page's error says what is wrong with the view. */
static PageOutcome ask(const Page *page, const Address *address, Paging paging, Answers *answers)
{
    const TableView *view = &address->view;
    TableQuestion *question = &answers->question;
    const Symbol *symbol = NULL;
    *question = (TableQuestion){.conditions = view->conditions,
                                .condition_count = view->condition_count,
                                .wants_parts = true,
                                .paging = paging};
    table_question_sort(question, view->sort);
    if (!query_symbol(page->query, address->symbol, &symbol, page->error) ||
        (view->naming &&
         !query_symbol(page->query, view->naming, &question->naming, page->error)) ||
        (symbol && !query_tables(page->query, symbol, &answers->tables, page->error)))
        return PAGE_FAILED;
    if (view->number >= answers->tables.count || (view->naming && !question->naming))
        return PAGE_MISSING;
    answers->table = &answers->tables.items[view->number];
    if (!query_table_rows(page->query, answers->table, question, &answers->rows, page->error))
        return query_has_failed(page->query) ? PAGE_FAILED : PAGE_REFUSED;
    return address->page > 1 && answers->rows.count == 0 ? PAGE_MISSING : PAGE_WRITTEN;
}

static void write_download(const Page *page, const Address *address, const Table *table,
                           const char *list, const char *text)
{
    html(page->out, " · <a download=\"%s.csv\"", table->symbol->name);
    url_attribute(
        page, "href",
        (Address){
            .kind = ADDRESS_CSV, .symbol = address->symbol, .view = address->view, .list = list});
    html(page->out, ">%s</a>", text);
}

static void write_title(const Page *page, const Address *address, const Answers *answers,
                        bool has_rows)
{
    const Table *table = answers->table;
    html(page->out, "<h1>");
    link_symbol(page, NULL, table->symbol);
    html(page->out, "%s%s <small>table</small></h1>\n<p id=\"total\">", *table->member ? "." : "",
         table->member);
    if (has_rows && answers->rows.total != table->row_count) {
        html_count(page->out, answers->rows.total);
        html(page->out, " of ");
    }
    html_count_of(page->out, table->row_count, "row");
    html(page->out, ", at ");
    link_short_place(page, table->place);
    listing_tag_generated(page, query_is_generated(page->query, table->place.path));
    if (has_rows) {
        write_download(page, address, table, NULL, "Download CSV");
        write_download(page, address, table, CSV_WITH_NAMES, "with names");
    }
    html(page->out, "</p>\n");
}

/* A variable's other tables go by their members, and by their places where those do not differ. */
static void write_siblings(const Page *page, const Answers *answers)
{
    const Tables *tables = &answers->tables;
    html(page->out, "<nav class=\"choices\" aria-label=\"Tables\">");
    for (const Table *table = tables->items; table < tables->items + tables->count; table++) {
        size_t namesakes = 0;
        for (size_t i = 0; i < tables->count; i++)
            namesakes += string_equal(tables->items[i].member, table->member);
        const char *text = *table->member ? table->member : table->symbol->name;
        if (namesakes > 1)
            text = arena_format(page->arena, "%s at %s:%u", text, table->place.path,
                                table->place.line);
        listing_write_choice(page, address_of_table(table), text, table->row_count,
                             table == answers->table);
    }
    html(page->out, "</nav>\n");
}

static void write_removal(const Page *page, Address without, const char *text)
{
    without.page = 0;
    html(page->out, "<a class=\"condition\" aria-label=\"Remove the filter %s\"", text);
    url_attribute(page, "href", without);
    html(page->out, ">%s</a>", text);
}

/* Each filter in force, as a link that lifts it and as an input that keeps it. */
static void write_filters(const Page *page, const Address *address, const Symbol *naming)
{
    const TableView *view = &address->view;
    const char **others =
        (const char **)arena_allocate(page->arena, view->condition_count, sizeof *others);
    for (size_t i = 0; i < view->condition_count; i++) {
        Address without = *address;
        without.view.conditions = others;
        without.view.condition_count--;
        for (size_t k = 0; k < without.view.condition_count; k++)
            others[k] = view->conditions[k + (k >= i)];
        write_removal(page, without, view->conditions[i]);
        html_hidden_input(page->out, "where", view->conditions[i]);
    }
    if (naming) {
        Address without = *address;
        without.view.naming = 0;
        write_removal(page, without, arena_format(page->arena, "names %s", display_name(naming)));
        html_hidden_input(page->out, "naming", symbol_id_text(naming->id).text);
    }
}

static void write_form(const Page *page, const Address *address, const Answers *answers)
{
    static const char *const own_columns[] = {"label", "index"};
    const Table *table = answers->table;
    html(page->out, "<form class=\"choices\" id=\"filter\"");
    url_attribute(page, "action", (Address){.kind = ADDRESS_TABLE, .symbol = address->symbol});
    html(page->out, "><select name=\"field\" aria-label=\"Column\">");
    for (size_t i = 0; i < COUNT_OF(own_columns); i++)
        if (columns_find(table->columns, table->column_count, own_columns[i]) == SIZE_MAX)
            html(page->out, "<option>%s</option>", own_columns[i]);
    for (size_t i = 0; i < table->column_count; i++)
        html(page->out, "<option>%s</option>", table->columns[i].name);
    for (size_t i = 0; i < answers->paths.count; i++)
        html(page->out, "<option>%s</option>", answers->paths.items[i]);
    html(page->out,
         "</select><select name=\"test\" aria-label=\"Test\"><option value=\"~\">has</option>"
         "<option value=\"=\">equals</option></select><input name=\"value\" aria-label=\"Name or "
         "value\" "
         "placeholder=\"name or value\" autocapitalize=\"off\" "
         "spellcheck=\"false\"><button>Filter</button>");
    if (table->number > 0)
        html_hidden_input(page->out, "number", arena_format(page->arena, "%zu", table->number));
    html_hidden_input(page->out, "sort", address->view.sort);
    write_filters(page, address, answers->question.naming);
    html(page->out, "</form>\n");
}

PageOutcome page_table(const Page *page, const Address *address)
{
    Answers answers = {0};
    PageOutcome outcome = ask(page, address, paging_of(address, TABLE_ROWS_PER_PAGE), &answers);
    if (outcome != PAGE_WRITTEN && outcome != PAGE_REFUSED)
        return outcome;

    const TableRows *rows = &answers.rows;
    if (outcome == PAGE_WRITTEN &&
        !query_table_paths(page->query, answers.table, rows, &answers.paths, page->error))
        return PAGE_FAILED;
    frame_open(page, (PageFrame){.title = table_title(page->arena, answers.table),
                                 .path = answers.table->place.path,
                                 .path_is_file = true,
                                 .shows_table = true});
    html(page->out, "<div class=\"summary\">\n");
    write_title(page, address, &answers, outcome == PAGE_WRITTEN);
    if (answers.tables.count > 1)
        write_siblings(page, &answers);
    write_form(page, address, &answers);
    if (rows->note)
        html(page->out, "<p class=\"remark\" role=\"status\">Note: %s%s</p>\n", rows->note,
             slice_ends_with(slice_of(rows->note), "?") ? "" : ".");
    html(page->out, "</div>\n");
    if (outcome == PAGE_REFUSED) {
        html(page->out, "<p class=\"remark\" role=\"alert\"><strong>No answer:</strong> %s. ",
             page->error->message);
        link_text(page, NULL, address_of_table(answers.table), "Show all rows");
        html(page->out, "</p>\n");
    } else if (rows->count == 0) {
        html(page->out, "<p class=\"remark\">No row passes these filters.</p>\n");
    } else if (!table_grid_write(page, address, answers.table, rows)) {
        return PAGE_FAILED;
    } else {
        pager_write_results(page, "Pages", address, TABLE_ROWS_PER_PAGE,
                            &(Results){.count = rows->count, .total = rows->total});
    }
    frame_close(page);
    return outcome;
}

PageOutcome page_csv(const Page *page, const Address *address)
{
    Answers answers = {0};
    PageOutcome outcome = ask(page, address, (Paging){0}, &answers);
    if (outcome == PAGE_REFUSED)
        page_trouble(page, "No answer", page->error->message);
    if (outcome == PAGE_WRITTEN)
        csv_table(page->out,
                  &(TableAnswer){.parts = &(TablePart){answers.table, answers.rows},
                                 .part_count = 1,
                                 .columns = answers.table->columns,
                                 .column_count = answers.table->column_count,
                                 .spells_names =
                                     address->list && string_equal(address->list, CSV_WITH_NAMES)});
    return outcome;
}
