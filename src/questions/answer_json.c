/* json-c spells every value. The long lists of an answer are written an item at a time, because a
 * tree of a million results would take gigabytes. */
#include "questions/answer_json.h"

#include "base/map.h"
#include "questions/bits.h"
#include "questions/cell.h"
#include "questions/json_value.h"

static json_object *id_value(const Symbol *symbol)
{
    if (!symbol)
        return NULL;
    SymbolIdText id = symbol_id_text(symbol->id);
    return json_object_new_string(id.text);
}

static void put_place(json_object *object, Position place)
{
    value_put(object, "path", string_value(place.path));
    value_put(object, "line", place.line ? number_value(place.line) : NULL);
    value_put(object, "column", place.column ? number_value(place.column) : NULL);
}

static json_object *doubt_value(Doubt doubt)
{
    if (doubt.kind == DOUBT_NONE)
        return NULL;
    json_object *object = json_object_new_object();
    value_put(object, "reason", string_value(doubt_name(doubt.kind)));
    put_place(object, doubt.place);
    return object;
}

static json_object *counts_value(const SymbolSummary *summary)
{
    json_object *object = json_object_new_object();
    value_put(object, "definitions", number_value(summary->definitions));
    value_put(object, "declarations", number_value(summary->declarations));
    value_put(object, "uses", number_value(summary->uses));
    value_put(object, "derived", number_value(summary->derived));
    value_put(object, "overrides", number_value(summary->overrides));
    value_put(object, "overriders", number_value(summary->overriders));
    return object;
}

static json_object *bases_value(PlacedBases bases)
{
    json_object *list = json_object_new_array();
    vector_each (base, &bases) {
        json_object *object = json_object_new_object();
        value_put(object, "id", id_value(base->symbol));
        value_put(object, "qualified", string_value(base->symbol->qualified));
        value_put(object, "offset", number_value(base->offset_bits / 8));
        value_put(object, "size", number_value(base->size_bits / 8));
        value_put(object, "virtual", json_object_new_boolean(base->is_virtual));
        json_object_array_add(list, object);
    }
    return list;
}

static void put_layout(json_object *object, const SymbolSummary *summary)
{
    bool in_bytes = !summary->is_bit_field;
    value_put(object, "size",
              summary->has_size && in_bytes ? number_value(summary->size_bits / 8) : NULL);
    value_put(object, "offset",
              summary->has_offset ? number_value(summary->offset_bits / 8) : NULL);
    if (summary->bases.count)
        value_put(object, "bases", bases_value(summary->bases));
    if (summary->is_bit_field) {
        value_put(object, "size_bits", summary->has_size ? number_value(summary->size_bits) : NULL);
        value_put(object, "offset_bits",
                  summary->has_offset ? number_value(summary->offset_bits) : NULL);
    }
}

static json_object *symbol_value(const SymbolSummary *summary)
{
    const Symbol *symbol = summary->symbol;
    json_object *object = json_object_new_object();
    value_put(object, "id", id_value(symbol));
    value_put(object, "name", string_value(symbol->name));
    value_put(object, "qualified", string_value(symbol->qualified));
    value_put(object, "kind", string_value(symbol_kind_name(symbol->kind)));
    value_put(object, "unreferenced", json_object_new_boolean(summary->unreferenced));
    value_put(object, "doubt", doubt_value(summary->doubt));
    value_put(object, "exported", json_object_new_boolean((symbol->flags & SYMBOL_EXPORTED) != 0));
    put_place(object, summary->place);
    value_put(object, "basis", string_value(basis_name(summary->basis)));
    value_put(object, "signature", *summary->signature ? string_value(summary->signature) : NULL);
    value_put(object, "doc", *summary->doc_comment ? string_value(summary->doc_comment) : NULL);
    value_put(object, "value", string_value(summary->value));
    put_layout(object, summary);
    value_put(object, "counts", counts_value(summary));
    return object;
}

static json_object *roles_value(uint32_t roles)
{
    json_object *array = json_object_new_array();
    for (size_t i = 0; i < ROLE_NAME_COUNT; i++)
        if (roles & role_names[i].role)
            json_object_array_add(array, json_object_new_string(role_names[i].name));
    return array;
}

static json_object *via_value(Via via)
{
    static const char *const names[] = {
        [HANDED_STORED] = "stored", [HANDED_PASSED] = "passed", [HANDED_RETURNED] = "returned"};
    json_object *list = json_object_new_array();
    vector_each (handed, &via) {
        json_object *object = json_object_new_object();
        put_place(object, handed->place);
        value_put(object, "how", string_value(names[handed->how]));
        value_put(object, "symbol", id_value(handed->to));
        value_put(object, "qualified", string_value(handed->to->qualified));
        if (handed->argument)
            value_put(object, "argument", number_value(handed->argument));
        json_object_array_add(list, object);
    }
    return list;
}

static json_object *result_value(const Result *result, Slice shown)
{
    json_object *object = json_object_new_object();
    put_place(object, result->place);
    value_put(object, "end_column", number_value(result->end_column));
    value_put(object, "text", slice_value(shown));
    if (shown.length < result->text.length)
        value_put(object, "text_column",
                  number_value((size_t)(shown.data - result->text.data) + 1));
    value_put(object, "symbol", id_value(result->symbol));
    value_put(object, "roles", roles_value(result->roles));
    value_put(object, "basis", string_value(basis_name(result->basis)));
    value_put(object, "indirect", json_object_new_boolean(result->indirect));
    value_put(object, "generated", json_object_new_boolean(result->generated));
    value_put(object, "container",
              result->container ? string_value(result->container->qualified) : NULL);
    value_put(object, "container_id", id_value(result->container));
    if (result->depth)
        value_put(object, "depth", number_value(result->depth));
    if (result->group)
        value_put(object, result->chain ? "chain" : "group", number_value(result->group));
    if (result->is_repeat)
        value_put(object, "repeated", json_object_new_boolean(true));
    if (result->via.count)
        value_put(object, "via", via_value(result->via));
    if (result->include_line)
        value_put(object, "include_line", number_value(result->include_line));
    if (result->exported)
        value_put(object, "exported", json_object_new_boolean(true));
    if (result->doubt.kind != DOUBT_NONE)
        value_put(object, "doubt", doubt_value(result->doubt));
    return object;
}

/* Writes the symbol as an item of an array, unless it is among those `written`. */
static bool emit_symbol(Buffer *out, Query *query, const Symbol *symbol, Map *written, Error *error)
{
    SymbolSummary summary;
    if (!symbol || !map_add(written, symbol->id))
        return true;
    if (!query_summary(query, symbol, &summary, error))
        return false;
    value_emit_item(out, symbol_value(&summary));
    return true;
}

static bool emit_symbols(Buffer *out, Query *query, const SymbolList *targets,
                         const Results *results, Error *error)
{
    Map written = {0};
    bool ok = true;
    buffer_add_string(out, "\"symbols\":[");
    if (targets) {
        for (size_t i = 0; ok && i < targets->count; i++)
            ok = emit_symbol(out, query, targets->items[i], &written, error);
        buffer_add_string(out, "],\"related\":[");
    }
    for (size_t i = 0; ok && i < results->count; i++)
        ok = emit_symbol(out, query, results->items[i].symbol, &written, error);
    buffer_add_string(out, targets ? "]" : "],\"related\":[]");
    map_release(&written);
    return ok;
}

json_object *notes_value(const Answer *answer)
{
    json_object *array = json_object_new_array();
    for (size_t i = 0; i < answer->note_count; i++)
        json_object_array_add(array, string_value(answer->notes[i]));
    return array;
}

static void end_page(Buffer *out, size_t total, bool truncated)
{
    buffer_format(out, "],\"total\":%zu,\"truncated\":%s", total, truncated ? "true" : "false");
}

static bool emit_places(Buffer *out, Query *query, const Answer *answer, Error *error)
{
    const Results *results = &answer->results;
    if (!emit_symbols(out, query, answer->has_targets ? &answer->targets : NULL, results, error))
        return false;
    buffer_add_string(out, ",\"results\":[");
    for (size_t i = 0; i < results->count && query_goes_on(query); i++)
        value_emit_item(out, result_value(&results->items[i], results_shown_text(results, i)));
    end_page(out, results->total, results->truncated);
    buffer_format(out, ",\"elsewhere\":%zu", results->elsewhere);
    return true;
}

static bool emit_report_end(Buffer *out, Query *query, const Answer *answer, Error *error)
{
    if (answer->has_targets) {
        if (!emit_symbols(out, query, &answer->targets, &(Results){0}, error))
            return false;
        buffer_add_byte(out, ',');
    }
    buffer_format(out, "\"total\":%zu,\"truncated\":%s", answer->page.total,
                  answer->page.truncated ? "true" : "false");
    if (answer->page.is_uncounted)
        buffer_add_string(out, ",\"total_is_exact\":false");
    return true;
}

static void emit_matches(Buffer *out, const Results *results, const char *match)
{
    for (size_t i = 0; i < results->count; i++) {
        json_object *object = result_value(&results->items[i], results_shown_text(results, i));
        value_put(object, "match", json_object_new_string(match));
        value_emit_item(out, object);
    }
}

static void emit_search(Buffer *out, const SearchAnswer *answer)
{
    buffer_add_string(out, "\"symbols\":[");
    for (size_t i = 0; i < answer->symbols.count; i++)
        value_emit_item(out, symbol_value(&answer->summaries[i]));
    buffer_add_string(out, "],\"related\":[],\"results\":[");
    emit_matches(out, &answer->symbols, "symbol");
    emit_matches(out, &answer->files, "file");
    emit_matches(out, &answer->lines, "text");
    end_page(out, answer->total, answer->truncated);
    buffer_format(out, ",\"total_is_exact\":%s,\"cut_short\":%s",
                  answer->has_more ? "false" : "true", answer->cut_short ? "true" : "false");
}

static json_object *scalar_value(const TableCell *cell)
{
    json_object *names = json_object_new_array();
    for (size_t i = 0; i < cell->name_count; i++)
        if (cell_name_is_first(cell, i))
            json_object_array_add(names, string_value(cell->names[i].symbol->name));
    json_object *object = json_object_new_object();
    value_put(object, "text", string_value(cell->text));
    value_put(object, "value", string_value(cell->value));
    value_put(object, "names", names);
    if (cell->parts.count)
        value_put(object, "parts", bit_ranges_value(cell->parts));
    if (cell->omitted)
        value_put(object, "omitted", json_object_new_boolean(true));
    if (cell->item_name)
        value_put(object, "item", string_value(cell->item_name));
    return object;
}

/* Unlike value_put, for a key from the index. */
static void put_cell(json_object *cells, const char *column, const TableCell *cell)
{
    json_object *object = scalar_value(cell);
    if (cell->item_count) {
        json_object *items = json_object_new_array();
        for (size_t i = 0; i < cell->item_count; i++)
            json_object_array_add(items, scalar_value(&cell->items[i]));
        value_put(object, "items", items);
    }
    json_object *key = string_value(column);
    json_object_object_add(cells, json_object_get_string(key), object);
    json_object_put(key);
}

static json_object *row_value(const TablePart *part, size_t table_number, const TableRow *row)
{
    json_object *cells = json_object_new_object();
    for (size_t i = 0; i < part->table->column_count; i++)
        put_cell(cells, part->table->columns[i].name, &row->cells[i]);
    json_object *object = json_object_new_object();
    value_put(object, "index", number_value(row->index));
    put_place(object, row->place);
    value_put(object, "label", *row->label ? string_value(row->label) : NULL);
    value_put(object, "table", number_value(table_number));
    value_put(object, "cells", cells);
    return object;
}

static json_object *table_value(Query *query, const Table *table)
{
    json_object *object = json_object_new_object();
    value_put(object, "symbol", id_value(table->symbol));
    value_put(object, "member", *table->member ? string_value(table->member) : NULL);
    put_place(object, table->place);
    value_put(object, "generated",
              json_object_new_boolean(query_is_generated(query, table->place.path)));
    value_put(object, "rows", number_value(table->row_count));
    return object;
}

static bool emit_table(Buffer *out, Query *query, const SymbolList *targets,
                       const TableAnswer *answer, Error *error)
{
    if (!emit_symbols(out, query, targets, &(Results){0}, error))
        return false;
    buffer_add_string(out, ",\"tables\":[");
    for (size_t i = 0; i < answer->part_count; i++)
        value_emit_item(out, table_value(query, answer->parts[i].table));
    buffer_add_string(out, "],\"columns\":[");
    for (size_t i = 0; i < answer->column_count; i++)
        value_emit_item(out, string_value(answer->columns[i].name));
    buffer_add_string(out, "],\"rows\":[");
    for (size_t i = 0; i < answer->part_count; i++)
        for (size_t k = 0; k < answer->parts[i].rows.count && query_goes_on(query); k++)
            value_emit_item(out, row_value(&answer->parts[i], i, &answer->parts[i].rows.items[k]));
    end_page(out, answer->total, answer->truncated);
    return true;
}

bool answer_json(Buffer *out, Query *query, const Answer *answer, Error *error)
{
    if (answer->kind == ANSWER_STATUS) {
        value_emit(out, status_value(query, answer));
        return true;
    }
    size_t start = out->length;
    bool ok = true;
    buffer_add_byte(out, '{');
    buffer_add_slice(out, answer->report);
    if (answer->kind == ANSWER_REPORT)
        ok = emit_report_end(out, query, answer, error);
    else if (answer->kind == ANSWER_SEARCH)
        emit_search(out, &answer->search);
    else if (answer->kind == ANSWER_TABLE)
        ok = emit_table(out, query, &answer->targets, &answer->table, error);
    else
        ok = emit_places(out, query, answer, error);
    if (answer->note_count) {
        buffer_add_string(out, ",\"notes\":");
        value_emit(out, notes_value(answer));
    }
    buffer_add_byte(out, '}');
    ok = ok && query_check(query, error);
    if (!ok)
        buffer_set_length(out, start);
    return ok;
}

void error_json(Buffer *out, const char *message)
{
    json_object *object = json_object_new_object();
    value_put(object, "error", string_value(message));
    value_emit(out, object);
}
