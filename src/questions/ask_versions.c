/* The questions `versions` and `diff`. */
#include "questions/ask.h"

#include "query/core/versions.h"
#include "query/history/changes.h"
#include "questions/report.h"
#include "text/terminal.h"

#include <inttypes.h>

enum { DIFFERENCES_PRINTED = 100 };

/* One that cannot be read is listed with the reason, so that it can be removed. */
static void report_version(Report *report, const char *name)
{
    const Inquiry *inquiry = report->inquiry;
    Error trouble;
    IndexStatus status = {0};
    Query *kept = query_open_beside(inquiry->query, name, inquiry->asker == ASKER_OWNER, &trouble);
    bool is_sound = kept && query_status(kept, &status, &trouble);
    bool is_barred = kept && query_version_is_barred(kept);
    uint64_t bytes = kept ? query_index_bytes(kept) : 0;
    if (inquiry->is_for_json) {
        json_object *object = value_with("name", string_value(name));
        value_put(object, "commit", string_value(status.commit));
        value_put(object, "dirty", json_object_new_boolean(status.is_dirty));
        value_put(object, "files", number_value(status.files));
        value_put(object, "units", number_value(status.units));
        value_put(object, "bytes", number_value(bytes));
        value_put(object, "barred", json_object_new_boolean(is_barred));
        if (!is_sound)
            value_put(object, "error", string_value(trouble.message));
        report_add_item(report, object);
    } else if (is_sound) {
        report_line(report, "%-15s  %.*s%s  %" PRIu64 " file%s, %.1f MB%s", name, SHORT_HASH,
                    status.commit ? status.commit : "no commit ", status.is_dirty ? " (dirty)" : "",
                    status.files, plural(status.files), (double)bytes / 1e6,
                    is_barred ? "  [not served: it has text that is now withheld]" : "");
    } else {
        report_line(report, "%-15s  [%s]", name, trouble.message);
    }
    query_close(kept);
}

bool ask_versions(const QuestionRow *row, const Inquiry *inquiry, Answer *answer, Error *error)
{
    (void)row;
    const char *removed = parameter_text(&inquiry->values, &remove_option);
    if (removed && !query_remove_version(inquiry->query, removed, error))
        return false;
    Strings names = query_versions(inquiry->query, inquiry->asker == ASKER_OWNER);
    size_t first = 0;
    answer->page = report_page(inquiry, names.count, &first);
    answer->is_found = removed != NULL;
    Report report = {.inquiry = inquiry};
    report_open_list(&report, "versions");
    for (size_t i = first; i < first + answer->page.count; i++)
        report_version(&report, names.items[i]);
    report_close_list(&report);
    report_finish(&report, answer);
    if (removed)
        answer_add_note(answer, arena_format(inquiry->arena, "removed the version %s", removed));
    else if (!names.count)
        answer_add_note(answer, "no version is kept; `refscope index --save-as VERSION` keeps one");
    return true;
}

/* ---- diff ---- */

static json_object *side_value(const ChangeSide *side)
{
    if (!side->place.path)
        return NULL;
    json_object *object = value_with("id", string_value(symbol_id_text(side->id).text));
    value_put(object, "path", string_value(side->place.path));
    value_put(object, "line", number_value(side->place.line));
    value_put(object, "column", number_value(side->place.column));
    value_put(object, "signature", *side->signature ? string_value(side->signature) : NULL);
    value_put(object, "value", string_value(side->value));
    return object;
}

static json_object *change_value(const SymbolChange *change)
{
    json_object *differences = json_object_new_array();
    for (size_t i = 0; i < change->difference_count; i++) {
        const Difference *difference = &change->differences[i];
        json_object *object = value_with("what", string_value(difference->what));
        if (difference->row)
            value_put(object, "row", string_value(difference->row));
        value_put(object, "old", string_value(difference->old_value));
        value_put(object, "new", string_value(difference->new_value));
        json_object_array_add(differences, object);
    }
    json_object *object = value_with("qualified", string_value(change->qualified));
    value_put(object, "kind", string_value(symbol_kind_name(change->kind)));
    value_put(object, "change", string_value(change_name(change->change)));
    value_put(object, "path", string_value(change_side(change)->place.path));
    value_put(object, "line", number_value(change_side(change)->place.line));
    value_put(object, "basis", string_value(basis_name(change->basis)));
    value_put(object, "exported", json_object_new_boolean(change->is_exported));
    value_put(object, "only_declared", json_object_new_boolean(change->is_only_declared));
    value_put(object, "old", side_value(&change->old));
    value_put(object, "new", side_value(&change->new));
    value_put(object, "differences", differences);
    return object;
}

static void report_difference(Report *report, const Difference *difference)
{
    const char *old = difference->old_value;
    const char *new = difference->new_value;
    const char *row = difference->row ? difference->row : "";
    const char *gap = *row ? " " : "";
    if (old && new)
        report_line(report, "    %s%s%s: %s -> %s", difference->what, gap, row, old, new);
    else if (old || new)
        report_line(report, "    %s%s%s %s: %s", difference->what, gap, row,
                    new ? "added" : "removed", new ? new : old);
    else
        report_line(report, "    %s", difference->what);
}

static void report_change(Report *report, const SymbolChange *change)
{
    const ChangeSide *side = change_side(change);
    const char *basis = basis_remark(change->basis);
    report_line(report, "%s:%u:%u: %s %s %s%s%s%s%s%s", report_path(report, side->place.path),
                side->place.line, side->place.column, change_name(change->change),
                symbol_kind_name(change->kind), change->qualified,
                change->is_exported ? "  [exported]" : "",
                change->is_only_declared ? "  [only declared]" : "", basis ? "  [" : "",
                basis ? basis : "", basis ? "]" : "");
    for (size_t i = 0; i < MIN(change->difference_count, DIFFERENCES_PRINTED); i++)
        report_difference(report, &change->differences[i]);
    if (change->difference_count > DIFFERENCES_PRINTED)
        report_line(report, "    and %zu more, which --json lists",
                    change->difference_count - DIFFERENCES_PRINTED);
}

/* OLD..NEW is taken too, since no version's name has two dots in a row. */
static void read_versions(const Inquiry *inquiry, ChangesQuestion *question)
{
    char *old =
        arena_string(inquiry->arena, parameter_text(&inquiry->values, &old_version_operand));
    const char *new = parameter_text(&inquiry->values, &new_version_operand);
    char *dots = new ? NULL : strstr(old, "..");
    if (dots) {
        *dots = '\0';
        new = dots[2] ? dots + 2 : NULL;
    }
    question->old_version = old;
    question->new_version = new ? new : query_version(inquiry->query);
}

bool ask_diff(const QuestionRow *row, const Inquiry *inquiry, Answer *answer, Error *error)
{
    (void)row;
    ChangesQuestion question = {.is_for_owner = inquiry->asker == ASKER_OWNER,
                                .files = inquiry_files(inquiry),
                                .kinds = inquiry_kinds(inquiry),
                                .only_exported =
                                    parameter_is_set(&inquiry->values, &exported_option),
                                .paging = inquiry_paging(inquiry, 0)};
    read_versions(inquiry, &question);
    SymbolChanges changes;
    if (!inquiry_reach(inquiry, &question.reach, error) ||
        !query_changes(inquiry->query, &question, inquiry->arena, &changes, error))
        return false;
    size_t first = 0;
    answer->page = report_page(inquiry, changes.total, &first);
    Report report = {.inquiry = inquiry};
    if (inquiry->is_for_json) {
        for (ChangeKind kind = 0; kind < CHANGE_KIND_COUNT; kind++)
            report_put(&report, change_name(kind), number_value(changes.counts[kind]));
        report_open_list(&report, "changes");
        vector_each (change, &changes)
            report_add_item(&report, change_value(change));
        report_close_list(&report);
    } else {
        vector_each (change, &changes)
            report_change(&report, change);
    }
    report_finish(&report, answer);
    if (changes.unbuilt_files && question.reach == REACH_USUAL)
        answer_add_note(
            answer,
            arena_format(
                inquiry->arena,
                "%zu file%s that the build skips differ%s too; --everywhere adds %s symbols",
                changes.unbuilt_files, plural(changes.unbuilt_files),
                changes.unbuilt_files == 1 ? "s" : "",
                changes.unbuilt_files == 1 ? "its" : "their"));
    return true;
}
