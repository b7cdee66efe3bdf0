/* The questions about TableGen's records: `record` tells all of one, and `records` lists many. */
#include "questions/ask.h"

#include "base/path.h"
#include "query/core/target.h"
#include "query/core/text.h"
#include "query/origins/record.h"
#include "questions/bits.h"
#include "questions/report.h"
#include "text/terminal.h"

enum { LEAD_ROWS_NAMED = 8 };

const Parameter record_operand = {
    .name = "target",
    .type = PARAMETER_TARGET,
    .placeholder = "NAME",
    .help = "NAME is a record's. It may also be any target that leads to records: a generated\n"
            "symbol, a def, a defm, or the FILE:LINE:COLUMN of a generated row.\n",
    .if_missing = "a target is needed, such as a record's name",
};

const Parameter class_option = {
    .name = "class",
    .type = PARAMETER_TEXT,
    .placeholder = "CLASS",
    .help = "only records that derive from it, directly or not",
    .repeats = true,
};

const Parameter field_condition_option = {
    .name = "where",
    .type = PARAMETER_TEXT,
    .placeholder = "CONDITION",
    .help = "FIELD=VALUE or FIELD~WORD",
    .repeats = true,
};

const Parameter root_option = {
    .name = "path",
    .type = PARAMETER_TEXT,
    .placeholder = "PART",
    .help = "only of roots whose path has PART; also a glob, ^START, END$ and -NOT",
};

/* Without a `def` in the index, it is the root. */
static Position place_of(const Provenance *origin)
{
    return origin->step_count ? origin->steps[0] : (Position){origin->record.root_path, 1, 0};
}

static void cite_files(Query *query, const TablegenRecord *record)
{
    query_cite(query, record->origin.record.root_path);
    for (size_t i = 0; i < record->origin.step_count; i++)
        query_cite(query, record->origin.steps[i].path);
    for (size_t i = 0; i < record->field_count; i++)
        query_cite(query, record->fields[i].place.path);
}

/* ---- JSON ---- */

static json_object *with_place(json_object *object, Position place)
{
    value_put(object, "path", string_value(place.path));
    value_put(object, "line", place.path ? number_value(place.line) : NULL);
    return object;
}

static json_object *field_value(const RecordField *field)
{
    json_object *object = value_with("name", string_value(field->name));
    value_put(object, "type", string_value(field->type));
    value_put(object, "value", string_value(field->value));
    value_put(object, "own", json_object_new_boolean(field->is_own));
    if (field->encoding.count)
        value_put(object, "encoding", bit_ranges_value(field->encoding));
    if (field->parts.count)
        value_put(object, "parts", bit_ranges_value(field->parts));
    return with_place(object, field->place);
}

static json_object *record_value(const TablegenRecord *record)
{
    const Provenance *origin = &record->origin;
    json_object *object =
        with_place(value_with("name", string_value(origin->record.name)), place_of(origin));
    value_put(object, "root", string_value(origin->record.root_path));
    json_object *defms = json_object_new_array();
    for (size_t i = 1; i < origin->step_count; i++)
        json_object_array_add(defms, with_place(json_object_new_object(), origin->steps[i]));
    value_put(object, "defms", defms);
    json_object *classes = json_object_new_array();
    for (size_t i = record->class_count; i-- > 0;)
        json_object_array_add(classes, string_value(record->classes[i].name));
    value_put(object, "classes", classes);
    json_object *fields = json_object_new_array();
    for (size_t i = 0; i < record->field_count; i++)
        json_object_array_add(fields, field_value(&record->fields[i]));
    value_put(object, "fields", fields);
    return object;
}

static json_object *leads_value(Arena *arena, TableLeads leads)
{
    json_object *array = json_object_new_array();
    vector_each (lead, &leads) {
        json_object *object = value_with("table", string_value(table_title(arena, lead->table)));
        value_put(object, "where", string_value(lead->condition));
        value_put(object, "rows", number_value(lead->rows.total));
        json_object_array_add(array, object);
    }
    return array;
}

/* ---- Text ---- */

static void add_classes(const TablegenRecord *record, bool are_direct, Buffer *line)
{
    const char *before = are_direct ? " : " : "";
    for (size_t i = 0; i < record->class_count; i++) {
        const RecordClass *base = &record->classes[are_direct ? i : record->class_count - 1 - i];
        if (base->is_direct == are_direct) {
            buffer_format(line, "%s%s", before, base->name);
            before = ", ";
        }
    }
}

static void add_heading(const Report *report, const TablegenRecord *record, Buffer *line)
{
    Position place = place_of(&record->origin);
    buffer_format(line, "%s:%u: %s", report_path(report, place.path), place.line,
                  record->origin.record.name);
    add_classes(record, true, line);
}

static void add_value(const RecordField *field, Buffer *line)
{
    buffer_format(line, "%s = %s", field->name, field->value);
    if (field->parts.count) {
        buffer_add_string(line, " (");
        bit_ranges_add_parts(field->parts, " | ", line);
        buffer_add_byte(line, ')');
    }
}

/* A block of code keeps its lines. */
static void report_lines(Report *report, const char *text)
{
    for (const char *indent = "  ";; indent = "      ") {
        size_t length = strcspn(text, "\n");
        report_source(report, length ? indent : "", (Slice){text, length});
        if (!text[length])
            break;
        text += length + 1;
    }
}

static void report_field(Report *report, const RecordField *field)
{
    Buffer line = {0};
    buffer_format(&line, "%s ", field->type);
    if (field->encoding.count && !field->is_constant)
        buffer_add_string(&line, field->name);
    else
        add_value(field, &line);
    if (field->place.path)
        buffer_format(&line, "  [%s:%u]", path_name(field->place.path), field->place.line);
    report_lines(report, buffer_string(&line));
    buffer_release(&line);
    bits_draw(field->encoding, "    ", &report->out);
    vector_each (range, &field->encoding)
        report_line(report, "    %s{%s} = %s%s%s%s", field->name,
                    bit_span_text(range->high, range->low).text, range->value,
                    range->source ? " (" : "", range->source ? range->source : "",
                    range->source ? ")" : "");
}

static void report_lead(Report *report, const TableLead *lead)
{
    report_line(report, "%zu row%s lead%s to it: refscope table %s --where '%s'", lead->rows.total,
                plural(lead->rows.total), lead->rows.total == 1 ? "s" : "",
                table_title(report->inquiry->arena, lead->table), lead->condition);
    Buffer labels = {0};
    vector_each (row, &lead->rows)
        if (*row->label)
            buffer_format(&labels, "%s%s", labels.length ? ", " : "", row->label);
    if (labels.length)
        report_line(report, "  %s%s", labels.data,
                    lead->rows.count < lead->rows.total ? ", ..." : "");
    buffer_release(&labels);
}

static void report_record(Report *report, const TablegenRecord *record, TableLeads leads)
{
    const Provenance *origin = &record->origin;
    Buffer line = {0};
    add_heading(report, record, &line);
    report_source(report, "", buffer_slice(&line));
    for (size_t i = 1; i < origin->step_count; i++)
        report_line(report, "through the defm at %s:%u", report_path(report, origin->steps[i].path),
                    origin->steps[i].line);
    report_line(report, "of the root %s", report_path(report, origin->record.root_path));
    buffer_set_length(&line, 0);
    add_classes(record, false, &line);
    if (line.length)
        report_source(report, "also derives from ", buffer_slice(&line));
    buffer_release(&line);
    vector_each (lead, &leads)
        report_lead(report, lead);
    for (size_t i = 0; i < record->field_count; i++) {
        const RecordField *field = &record->fields[i];
        if (i == 0 || field->is_own != field[-1].is_own)
            buffer_add_string(&report->out, field->is_own ? "\nSet by the target:\n"
                                                          : "\nSet by shared classes:\n");
        report_field(report, field);
    }
}

/* ---- The questions ---- */

static bool note_lack_of_records(const Inquiry *inquiry, Answer *answer)
{
    bool lacks = !query_has_records(inquiry->query);
    if (lacks)
        answer_add_note(answer, "the index has no TableGen records; `refscope index --tablegen "
                                "llvm-tblgen` adds those behind the build's generated files");
    return lacks;
}

static void note_unknown_record(const Inquiry *inquiry, const char *name, Answer *answer)
{
    if (note_lack_of_records(inquiry, answer))
        return;
    const char *nearest = query_suggest_record(inquiry->query, name);
    answer_add_note(answer, arena_format(inquiry->arena, "'%s' leads to no record%s%s%s", name,
                                         nearest ? "; did you mean " : "", nearest ? nearest : "",
                                         nearest ? "?" : ""));
}

static bool find_records(const Inquiry *inquiry, const char *target, RecordNames *records,
                         Error *error)
{
    Query *query = inquiry->query;
    SymbolList symbols = {0};
    if (!query_records_named(query, target, records, error))
        return false;
    return records->count ||
           (query_target(query, target, inquiry->working_folder, &symbols, error) &&
            query_records_behind(query, symbols,
                                 query_target_place(query, target, inquiry->working_folder),
                                 records, error));
}

static bool tell_record(Report *report, RecordName name, Error *error)
{
    Query *query = report->inquiry->query;
    TablegenRecord record;
    SymbolList generated = {0};
    TableLeads leads = {0};
    if (!query_record(query, name.root, name.name, &record, error) ||
        !query_generated_by(query, (RecordNames){&name, 1}, &generated, error) ||
        !query_table_leads(query, generated, LEAD_ROWS_NAMED, &leads, error))
        return false;
    if (!record.origin.record.name)
        return error_set(error, "the index is damaged: it lacks the record %s", name.name);
    cite_files(query, &record);
    if (report->inquiry->is_for_json) {
        json_object *object = record_value(&record);
        value_put(object, "leads", leads_value(report->inquiry->arena, leads));
        report_add_item(report, object);
    } else {
        buffer_add_string(&report->out, report->out.length ? "\n" : "");
        report_record(report, &record, leads);
    }
    return true;
}

bool ask_record(const QuestionRow *row, const Inquiry *inquiry, Answer *answer, Error *error)
{
    (void)row;
    const char *target = parameter_text(&inquiry->values, &record_operand);
    RecordNames records = {0};
    if (!find_records(inquiry, target, &records, error))
        return false;
    if (!records.count)
        note_unknown_record(inquiry, target, answer);
    records = query_records_within(inquiry->query, records, inquiry_files(inquiry));
    size_t first = 0;
    answer->page = report_page(inquiry, records.count, &first);
    Report report = {.inquiry = inquiry};
    report_open_list(&report, "results");
    bool ok = true;
    for (size_t i = 0; ok && i < answer->page.count; i++)
        ok = tell_record(&report, records.items[first + i], error);
    report_close_list(&report);
    report_finish(&report, answer);
    return ok && query_check(inquiry->query, error);
}

static void report_summary(Report *report, const TablegenRecord *record, bool names_root)
{
    Buffer line = {0};
    add_heading(report, record, &line);
    for (size_t i = 0; i < record->field_count; i++) {
        buffer_add_string(&line, i ? "; " : "  ");
        add_value(&record->fields[i], &line);
    }
    if (names_root)
        buffer_format(&line, "  [%s]", path_name(record->origin.record.root_path));
    report_source(report, "", buffer_slice(&line));
    buffer_release(&line);
}

bool ask_records(const QuestionRow *row, const Inquiry *inquiry, Answer *answer, Error *error)
{
    (void)row;
    RecordQuestion question = {.roots = inquiry_files(inquiry),
                               .paging = inquiry_paging(inquiry, 0)};
    question.classes = inquiry_texts(inquiry, &class_option, &question.class_count);
    question.conditions =
        inquiry_texts(inquiry, &field_condition_option, &question.condition_count);
    RecordList records;
    if (!query_records(inquiry->query, &question, &records, error))
        return false;
    if (records.note)
        answer_add_note(answer, records.note);
    else if (!records.total)
        note_lack_of_records(inquiry, answer);
    size_t first = 0;
    answer->page = report_page(inquiry, records.total, &first);
    Report report = {.inquiry = inquiry};
    report_open_list(&report, "results");
    vector_each (record, &records) {
        cite_files(inquiry->query, record);
        if (inquiry->is_for_json)
            report_add_item(&report, record_value(record));
        else
            report_summary(&report, record,
                           records.items->origin.record.root !=
                               vector_last(&records).origin.record.root);
    }
    report_close_list(&report);
    report_finish(&report, answer);
    return query_check(inquiry->query, error);
}
