/* The question `expand`. */
#include "questions/ask.h"

#include "query/core/target.h"
#include "query/macros/expansion.h"
#include "questions/report.h"
#include "text/terminal.h"

enum { DEFAULT_LIMIT = 20, DEEPEST_INDENT = 16 };

const Parameter place_operand = {
    .name = "target",
    .type = PARAMETER_TARGET,
    .placeholder = "PLACE",
    .help = "PLACE is FILE:LINE:COLUMN or FILE:LINE:NAME, or FILE:LINE for each call that\n"
            "starts on that line.\n",
    .if_missing = "a target is needed: a place such as FILE:LINE:NAME",
};

const Parameter steps_option = {
    .name = "steps",
    .type = PARAMETER_FLAG,
    .help = "also list each macro that is replaced on the way",
};

static json_object *macro_value(const UsedMacro *macro)
{
    json_object *object = value_with("macro", string_value(macro->name));
    value_put(object, "path", string_value(macro->place.path));
    value_put(object, "line", macro->place.path ? number_value(macro->place.line) : NULL);
    value_put(object, "source", string_value(macro->source));
    return object;
}

static json_object *expansion_value(const Expansion *expansion)
{
    json_object *object = value_with("path", string_value(expansion->place.path));
    value_put(object, "line", number_value(expansion->place.line));
    value_put(object, "column", number_value(expansion->place.column));
    value_put(object, "end_line", number_value(expansion->end.line));
    value_put(object, "end_column", number_value(expansion->end.column));
    value_put(object, "macro", string_value(expansion->macro));
    value_put(object, "expansion", slice_value(expansion->text));
    value_put(object, "cut", json_object_new_boolean(expansion->is_cut));
    json_object *own = json_object_new_array();
    vector_each (macro, &expansion->own_macros) {
        json_object *item = macro_value(*macro);
        value_put(item, "definition", slice_value((*macro)->text));
        json_object_array_add(own, item);
    }
    value_put(object, "with", own);
    json_object *steps = json_object_new_array();
    vector_each (step, &expansion->steps) {
        json_object *item = macro_value(step->macro);
        value_put(item, "depth", number_value(step->depth));
        value_put(item, "call", slice_value(step->call));
        value_put(item, "replacement", slice_value(step->replacement));
        json_object_array_add(steps, item);
    }
    value_put(object, "steps", steps);
    value_put(object, "total_steps", number_value(expansion->steps.total));
    return object;
}

static const char *whereabouts(const Report *report, const UsedMacro *macro)
{
    return macro->place.path
               ? arena_format(report->inquiry->arena, "%s:%u",
                              report_path(report, macro->place.path), macro->place.line)
               : macro->source;
}

static void report_steps(Report *report, const Expansion *expansion)
{
    Arena *arena = report->inquiry->arena;
    vector_each (step, &expansion->steps) {
        int indent = 2 * (int)MIN(step->depth, DEEPEST_INDENT);
        report_line(report, "%4zu. %*s%s  [%s]", (size_t)(step - expansion->steps.items) + 1,
                    indent, "", step->call.data, whereabouts(report, step->macro));
        report_source(report, arena_format(arena, "      %*s-> ", indent, ""),
                      step->replacement.length ? step->replacement : slice_of("(nothing)"));
    }
}

static void report_expansion(Report *report, const Expansion *expansion)
{
    report_line(report, "%s:%u:%u: %s becomes%s", report_path(report, expansion->place.path),
                expansion->place.line, expansion->place.column, expansion->macro,
                expansion->text.length || expansion->is_cut ? "" : " nothing");
    for (Slice rest = expansion->text; rest.length;) {
        const char *end = memchr(rest.data, '\n', rest.length);
        size_t length = end ? (size_t)(end - rest.data) : rest.length;
        report_source(report, "    ", slice_range(rest, 0, length));
        rest = slice_range(rest, length + 1, rest.length);
    }
    if (expansion->is_cut)
        report_line(report, "    …");
    vector_each (macro, &expansion->own_macros)
        report_line(report, "  with #define %s  [%s]", (*macro)->text.data,
                    whereabouts(report, *macro));
    report_steps(report, expansion);
}

static void add_note_once(Answer *answer, const char *note)
{
    for (size_t i = 0; i < answer->note_count; i++)
        if (string_equal(answer->notes[i], note))
            return;
    if (answer->note_count < ANSWER_MOST_NOTES)
        answer_add_note(answer, note);
}

static void add_notes(const Inquiry *inquiry, const Expansion *expansion, Answer *answer)
{
    vector_each (caveat, &expansion->caveats)
        add_note_once(answer, *caveat);
    if (expansion->steps.count && expansion->steps.count < expansion->steps.total)
        add_note_once(answer,
                      arena_format(inquiry->arena, "only the first %zu of %zu steps are listed",
                                   expansion->steps.count, expansion->steps.total));
}

bool ask_expand(const QuestionRow *row, const Inquiry *inquiry, Answer *answer, Error *error)
{
    (void)row;
    ExpansionQuestion question = {.wants_steps = inquiry->is_for_json ||
                                                 parameter_is_set(&inquiry->values, &steps_option)};
    Expansions expansions;
    if (!query_target_spot(inquiry->query, parameter_text(&inquiry->values, &place_operand),
                           inquiry->working_folder, &question.place, error) ||
        !query_expand(inquiry->query, question, &expansions, error))
        return false;
    PageRange page = paging_range(inquiry_paging(inquiry, DEFAULT_LIMIT), expansions.count);
    size_t end = page.first + page.count;
    answer->page =
        (ReportPage){page.count, expansions.count, end < expansions.count, expansions.has_more};
    if (expansions.why_none)
        add_note_once(answer, expansions.why_none);
    else if (expansions.has_more)
        add_note_once(answer, "there may be more expansions, but finding them takes too much work");
    Report report = {.inquiry = inquiry};
    report_open_list(&report, "results");
    for (size_t i = page.first; i < end; i++) {
        if (inquiry->is_for_json)
            report_add_item(&report, expansion_value(&expansions.items[i]));
        else
            report_expansion(&report, &expansions.items[i]);
        add_notes(inquiry, &expansions.items[i], answer);
    }
    report_close_list(&report);
    report_finish(&report, answer);
    return true;
}
