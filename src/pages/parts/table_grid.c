#include "pages/parts/table_grid.h"

#include "base/map.h"
#include "pages/parts/highlight.h"
#include "pages/parts/html.h"
#include "pages/parts/links.h"
#include "pages/parts/origins.h"
#include "pages/parts/rule.h"
#include "pages/parts/table_links.h"
#include "query/core/target.h"
#include "questions/cell.h"
#include "questions/table_answer.h"

#include <inttypes.h>

enum { LONGEST_UNWRAPPED = 32, SMALLEST_SHOWN_IN_HEX = 256 };

/* Where a symbol's name leads. */
typedef struct {
    Rule rule;
    Address address;
    const Table *table; /* its own, or NULL */
} Destination;

typedef struct {
    const Page *page;
    const Address *address;
    const Table *table;
    bool has_labels, has_origins;
    bool *is_numeric; /* for each column */
    bool failed;
    VECTOR(Destination) destinations;
    Map destination_of_symbol;
} Grid;

static Destination find_destination(Grid *grid, const Symbol *symbol)
{
    const Page *page = grid->page;
    Question question = {
        .kind = ASK_DEFINITIONS, .symbols = {.items = &symbol, .count = 1}, .paging.limit = 1};
    Results homes = {0};
    Tables tables = {0};
    grid->failed = grid->failed || !query_ask(page->query, &question, &homes, page->error) ||
                   !query_tables(page->query, symbol, &tables, page->error);
    Destination destination = {RULE_REFERENCE, address_of_symbol(symbol->id),
                               tables.count ? tables.items : NULL};
    if (homes.total > 1 && homes.items->roles & ROLE_DEFINITION)
        destination.rule = RULE_MULTIPLE;
    else if (homes.count > 0)
        destination.address = address_of_source(homes.items->place.path, homes.items->place.line);
    return destination;
}

static Destination destination_of(Grid *grid, const Symbol *symbol)
{
    uint32_t index =
        map_intern(&grid->destination_of_symbol, symbol->id, (uint32_t)grid->destinations.count);
    if (index == grid->destinations.count) {
        Destination destination = find_destination(grid, symbol);
        vector_push(&grid->destinations, destination);
    }
    return grid->destinations.items[index];
}

/* For a token that names several symbols. A cell's text has lost its comments and line ends, so
 * the token is where the text says only if the source agrees. */
static void lead_to_token(Grid *grid, const TableCell *cell, const CellName *name,
                          Destination *destination)
{
    Position place = cell->place;
    place.column += name->start;
    SymbolList symbols = {0};
    grid->failed =
        grid->failed || !query_symbols_at(grid->page->query, place, &symbols, grid->page->error);
    for (size_t i = 0; i < symbols.count; i++)
        if (symbols.items[i] == name->symbol)
            destination->address = (Address){.kind = ADDRESS_TOKEN,
                                             .path = place.path,
                                             .line = place.line,
                                             .column = place.column};
    destination->rule = RULE_MULTIPLE;
}

/* Writes a name as a link, and gives how many of the cell's names share its token. */
static size_t write_name(Grid *grid, const TableCell *cell, const CellName *name)
{
    const Page *page = grid->page;
    size_t sharers = 1;
    while (name->length && name + sharers < cell->names + cell->name_count &&
           name[sharers].length && name[sharers].start == name->start)
        sharers++;
    Destination destination = destination_of(grid, name->symbol);
    if (sharers > 1)
        lead_to_token(grid, cell, name, &destination);
    const char *colour = kind_class_name(name->symbol->kind);
    Slice text = name->length ? (Slice){cell->text + name->start, name->length}
                              : slice_of(name->symbol->name);
    html(page->out, "<a class=\"%s%s%s\"", rule_looks[destination.rule].class_name,
         colour ? " " : "", colour ? colour : "");
    url_attribute(page, "href", destination.address);
    html(page->out, ">%.*s</a>", SLICE_ARGUMENTS(text));
    if (destination.table) {
        html(page->out, "<a class=\"opens\" aria-label=\"Rows of %s\" title=\"Rows of %s\"",
             name->symbol->name, name->symbol->name);
        url_attribute(page, "href", address_of_table(destination.table));
        html(page->out, "></a>");
    }
    return sharers;
}

static void write_as_written(Grid *grid, const TableCell *cell)
{
    Slice text = slice_of(cell->text);
    Highlighter highlighter = highlighter_start(text);
    size_t at = 0;
    for (const CellName *name = cell->names; name < cell->names + cell->name_count; name++) {
        if (!name->length || name->start < at)
            continue;
        highlight(&highlighter, grid->page, at, name->start);
        write_name(grid, cell, name);
        at = name->start + name->length;
    }
    highlight(&highlighter, grid->page, at, text.length);
}

/* The names that the text spells, or else those that a macro supplies. */
static void write_names(Grid *grid, const TableCell *cell, bool spelled, const char *separator)
{
    const char *before = spelled ? "" : " ";
    for (size_t i = 0; i < cell->name_count;) {
        if ((cell->names[i].length > 0) != spelled || !cell_name_is_first(cell, i)) {
            i++;
            continue;
        }
        html(grid->page->out, "%s", before);
        i += write_name(grid, cell, &cell->names[i]);
        before = separator;
    }
}

static void write_value(const Page *page, const TableCell *cell)
{
    unsigned long long bits = *cell->value == '-' ? 0 : strtoull(cell->value, NULL, 10);
    bool is_mask = cell_is_flag_set(cell) && bits >= SMALLEST_SHOWN_IN_HEX;
    html(page->out, " <data value=\"%s\">= %s</data>", cell->value,
         is_mask ? arena_format(page->arena, "0x%llx", bits) : cell->value);
}

/* Each field leads to the rows that have it. */
static void write_packed_cell(const Grid *grid, const TableCell *cell, const char *column)
{
    const Page *page = grid->page;
    Buffer text = {0};
    html(page->out, "<td class=\"packed\">");
    for (size_t i = cell->parts.count; i-- > 0;) {
        const BitRange *part = &cell->parts.items[i];
        const char *condition =
            arena_format(page->arena, "%s~%.*s", column, SLICE_ARGUMENTS(bit_range_field(part)));
        Address having = address_of_table(grid->table);
        having.view.conditions = &condition;
        having.view.condition_count = 1;
        buffer_set_length(&text, 0);
        bit_range_add_part(part, &text);
        if (part->source)
            link_text(page, "r", having, buffer_string(&text));
        else
            html(page->out, "%s", buffer_string(&text));
        html(page->out, "%s", i ? " | " : "");
    }
    html(page->out, " <data value=\"%s\">= %s</data></td>", cell->value,
         arena_format(page->arena, "0x%llx", strtoull(cell->value, NULL, 10)));
    buffer_release(&text);
}

static void write_cell(Grid *grid, const TableCell *cell, bool is_numeric)
{
    Buffer *out = grid->page->out;
    bool is_number = cell->value && !cell->name_count;
    bool is_flag_set = cell_is_flag_set(cell);
    bool is_long = !is_number && strlen(cell->text) > LONGEST_UNWRAPPED;
    html(out, "<td");
    if (is_numeric || is_long)
        html(out, " class=\"%s\"", is_numeric ? "figure" : "long");
    if (is_number && cell_is_literal(cell))
        html(out, " title=\"%s\">%s", cell->value, cell->text);
    else if (cell->omitted)
        html(out, " title=\"Omitted\"><em>%s</em>", cell->value ? cell->value : "–");
    else if (is_number && string_equal(cell->text, cell->value))
        html(out, ">%s", cell->value);
    else if (is_number || is_flag_set)
        html(out, " title=\"%s\">%s", cell->text, is_number ? cell->value : "");
    else
        html(out, ">");

    if (!is_number && !cell->omitted) {
        if (is_flag_set)
            write_names(grid, cell, true, " | ");
        else
            write_as_written(grid, cell);
        write_names(grid, cell, false, " ");
        if (cell->value)
            write_value(grid->page, cell);
    }
    html(out, "</td>");
}

static void write_row(Grid *grid, const TableRow *row, const Provenance *origin)
{
    const Page *page = grid->page;
    const char *index = arena_format(page->arena, "%" PRIu64, row->index);
    html(page->out, "<tr id=\"R%s\"><th scope=\"row\" class=\"figure\"><a title=\"Line %u\"", index,
         row->place.line);
    url_attribute(page, "href", address_of_source(row->place.path, row->place.line));
    html(page->out, ">%s</a></th>", index);
    bool is_labelled_by_record =
        origin->record.name && string_equal(origin->record.name, row->label);
    if (grid->has_labels) {
        html(page->out, "<td class=\"label\">");
        if (is_labelled_by_record)
            origin_write_record(page, origin->record);
        else
            html(page->out, "%s", row->label);
        html(page->out, "</td>");
    }
    if (grid->has_origins) {
        html(page->out, "<td>");
        if (origin->record.name && !is_labelled_by_record) {
            origin_write_record(page, origin->record);
            html(page->out, " ");
        }
        if (origin->step_count > 0)
            link_short_place(page, origin->steps[0]);
        html(page->out, "</td>");
    }
    for (size_t i = 0; i < grid->table->column_count; i++) {
        if (row->cells[i].parts.count)
            write_packed_cell(grid, &row->cells[i], grid->table->columns[i].name);
        else
            write_cell(grid, &row->cells[i], grid->is_numeric[i]);
    }
    html(page->out, "</tr>\n");
}

/* A click sorts by the column, and a second one turns the order around. */
static void write_heading(const Grid *grid, const char *name, bool is_numeric, bool sorts)
{
    const Page *page = grid->page;
    TableQuestion order = {0};
    table_question_sort(&order, grid->address->view.sort);
    bool is_current = sorts && order.sort && string_equal(order.sort, name);
    Address address = *grid->address;
    address.page = 0;
    address.view.sort =
        is_current && !order.descending ? arena_format(page->arena, "-%s", name) : name;
    html(page->out, "<th scope=\"col\"");
    if (is_numeric)
        html(page->out, " class=\"figure\"");
    if (is_current)
        html(page->out, " aria-sort=\"%s\"", order.descending ? "descending" : "ascending");
    html(page->out, ">");
    if (sorts)
        link_text(page, NULL, address, name);
    else
        html(page->out, "row %s", name);
    html(page->out, "</th>");
}

static void write_headings(const Grid *grid)
{
    const Table *table = grid->table;
    html(grid->page->out, "<thead><tr>");
    write_heading(grid, "index", true,
                  columns_find(table->columns, table->column_count, "index") == SIZE_MAX);
    if (grid->has_labels)
        write_heading(grid, "label", false,
                      columns_find(table->columns, table->column_count, "label") == SIZE_MAX);
    if (grid->has_origins)
        html(grid->page->out, "<th scope=\"col\">origin</th>");
    for (size_t i = 0; i < table->column_count; i++)
        write_heading(grid, table->columns[i].name, grid->is_numeric[i], true);
    html(grid->page->out, "</tr></thead>\n");
}

static bool holds_only_numbers(const TableRows *rows, size_t column)
{
    for (size_t i = 0; i < rows->count; i++)
        if (!rows->items[i].cells[column].value || cell_has_meaning(&rows->items[i].cells[column]))
            return false;
    return true;
}

bool table_grid_write(const Page *page, const Address *address, const Table *table,
                      const TableRows *rows)
{
    Grid grid = {.page = page,
                 .address = address,
                 .table = table,
                 .is_numeric = arena_allocate(page->arena, table->column_count, sizeof(bool))};
    Provenance *origins = arena_allocate(page->arena, rows->count, sizeof *origins);
    for (size_t i = 0; i < rows->count; i++) {
        const TableRow *row = &rows->items[i];
        if (!query_origin_of_row(page->query, row->place, row->label, &origins[i], page->error))
            return false;
        grid.has_labels = grid.has_labels || *row->label;
        grid.has_origins = grid.has_origins || origins[i].step_count;
    }
    for (size_t i = 0; i < table->column_count; i++)
        grid.is_numeric[i] = holds_only_numbers(rows, i);

    html(page->out, "<div class=\"decoded\" id=\"rows\" role=\"region\" aria-label=\"Rows\" "
                    "tabindex=\"0\"><table translate=\"no\">\n");
    write_headings(&grid);
    html(page->out, "<tbody>\n");
    for (size_t i = 0; i < rows->count; i++)
        write_row(&grid, &rows->items[i], &origins[i]);
    html(page->out, "</tbody></table></div>\n");
    vector_release(&grid.destinations);
    map_release(&grid.destination_of_symbol);
    return !grid.failed;
}
