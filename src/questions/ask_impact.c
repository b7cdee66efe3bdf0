/* The `impact` question. Its targets are the touched symbols that the index has. */
#include "questions/ask.h"

#include "history/range.h"
#include "query/history/impact.h"
#include "questions/report.h"
#include "text/terminal.h"

static void count_changes(const TouchedSymbols *touched, size_t counts[CHANGE_KIND_COUNT])
{
    vector_each (found, &touched->symbols)
        counts[found->change]++;
}

static void report_json(Report *report, const RangeChanges *changes, const Impact *impact)
{
    size_t counts[CHANGE_KIND_COUNT] = {0};
    count_changes(&changes->touched, counts);
    json_object *summary = value_with("files", number_value(changes->files));
    for (ChangeKind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
        value_put(summary, change_name(kind), number_value(counts[kind]));
    value_put(summary, "affected_files", number_value(impact->files));
    report_put(report, "summary", summary);
    report_open_list(report, "touched");
    for (size_t i = 0; i < changes->touched.symbols.count; i++) {
        const Touched *found = &changes->touched.symbols.items[i];
        json_object *object = value_with("qualified", string_value(found->qualified));
        value_put(object, "kind", string_value(symbol_kind_name(found->kind)));
        value_put(object, "change", string_value(change_name(found->change)));
        value_put(object, "symbol",
                  found->symbol ? string_value(symbol_id_text(found->symbol->id).text) : NULL);
        value_put(object, "path", string_value(found->place.path));
        value_put(object, "line", number_value(found->place.line));
        value_put(object, "results", number_value(impact->counts[i]));
        report_add_item(report, object);
    }
    report_close_list(report);
}

/* Only the first page has the summary. */
static void report_text(Report *report, const RangeChanges *changes, const Impact *impact)
{
    size_t counts[CHANGE_KIND_COUNT] = {0};
    count_changes(&changes->touched, counts);
    size_t total = changes->touched.symbols.count;
    if (!total || inquiry_paging(report->inquiry, 0).offset)
        return;
    report_line(report,
                "%zu symbol%s in %zu file%s: %zu added, %zu removed, %zu changed; %zu place%s in "
                "%zu file%s",
                total, plural(total), changes->files, plural(changes->files), counts[CHANGE_ADDED],
                counts[CHANGE_REMOVED], counts[CHANGE_CHANGED], impact->results.total,
                plural(impact->results.total), impact->files, plural(impact->files));
    for (size_t i = 0; i < total; i++) {
        const Touched *found = &changes->touched.symbols.items[i];
        report_line(report, "  %-7s  %s %s  (%s:%u, %zu place%s)", change_name(found->change),
                    symbol_kind_name(found->kind), found->qualified,
                    report_path(report, found->place.path), found->place.line, impact->counts[i],
                    plural(impact->counts[i]));
    }
}

static void name_groups(Arena *arena, const TouchedSymbols *touched, Answer *answer)
{
    size_t count = touched->symbols.count;
    const char **headings = (const char **)arena_allocate(arena, count, sizeof *headings);
    const Symbol **symbols = (const Symbol **)arena_allocate(arena, count, sizeof *symbols);
    for (size_t i = 0; i < count; i++) {
        const Touched *found = &touched->symbols.items[i];
        headings[i] = arena_format(arena, "%s %s %s", change_name(found->change),
                                   symbol_kind_name(found->kind), found->qualified);
        if (found->symbol)
            symbols[answer->targets.count++] = found->symbol;
    }
    answer->targets.items = symbols;
    answer->headings = headings;
    answer->has_targets = true;
    answer->is_found = count > 0;
}

static void add_notes(Arena *arena, const RangeChanges *changes, Answer *answer)
{
    if (changes->left_out)
        answer_add_note(answer,
                        arena_format(arena,
                                     "the index does not hold the text of %zu changed file%s%s%s",
                                     changes->left_out, plural(changes->left_out),
                                     changes->first_left_out ? ", such as " : "",
                                     changes->first_left_out ? changes->first_left_out : ""));
    if (changes->submodule_note)
        answer_add_note(answer, changes->submodule_note);
    if (changes->ends_elsewhere)
        answer_add_note(answer, "the range does not end at the indexed commit, so its symbols were "
                                "found by name, and their uses are those of the index");
    if (answer->results.elsewhere)
        answer_add_note(answer, "code that the build skips names them too; --everywhere adds that");
}

bool ask_impact(const QuestionRow *row, const Inquiry *inquiry, Answer *answer, Error *error)
{
    (void)row;
    History history = inquiry_history(inquiry);
    const char *range = parameter_text(&inquiry->values, &revision_operand);
    RangeChanges changes = {0};
    Reach reach;
    Impact impact;
    bool is_well = inquiry_reach(inquiry, &reach, error) &&
                   history_range(&history, range ? range : "HEAD", &changes, error) &&
                   query_impact(inquiry->query, &changes.touched, reach, inquiry_paging(inquiry, 0),
                                &impact, error);
    if (is_well) {
        Report report = {.inquiry = inquiry};
        (inquiry->is_for_json ? report_json : report_text)(&report, &changes, &impact);
        report_finish(&report, answer);
        answer->results = impact.results;
        name_groups(inquiry->arena, &changes.touched, answer);
        add_notes(inquiry->arena, &changes, answer);
    }
    range_changes_release(&changes);
    return is_well;
}
