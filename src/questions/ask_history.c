/* The questions `blame` and `log`. */
#include "questions/ask.h"

#include "history/blame.h"
#include "history/log.h"
#include "query/core/target.h"
#include "questions/report.h"
#include "text/lines.h"

/* A `commit` of NULL gives nulls. */
static json_object *commit_value(const Commit *commit, const char *path)
{
    static const Commit none = {0};
    commit = commit ? commit : &none;
    json_object *object = value_with("path", string_value(path));
    value_put(object, "commit", string_value(commit->hash));
    value_put(object, "author", string_value(commit->author));
    value_put(object, "date", string_value(commit->date));
    value_put(object, "summary", string_value(commit->summary));
    return object;
}

static const char *describe(Arena *arena, const Commit *commit)
{
    return commit ? arena_format(arena, "%.*s %.*s %s: %s", SHORT_HASH, commit->hash, DAY_LENGTH,
                                 commit->date, commit->author, commit->summary)
                  : "not committed";
}

typedef struct {
    const char *path;
    uint32_t first, last;
} ChosenLines;

static uint32_t line_number(const char *digits, char **end)
{
    unsigned long long number = strtoull(digits, end, 10);
    return (uint32_t)MIN(number, UINT32_MAX);
}

/* FILE, FILE:LINE or FILE:FIRST-LAST. */
static bool choose_lines(const Inquiry *inquiry, ChosenLines *chosen, Error *error)
{
    const char *target = parameter_text(&inquiry->values, &lines_operand);
    char *file = arena_string(inquiry->arena, target);
    char *colon = strrchr(file, ':');
    *chosen = (ChosenLines){.first = 1, .last = UINT32_MAX};
    if (colon && colon[1] && !colon[1 + strspn(colon + 1, "0123456789-")]) {
        char *end = NULL;
        *colon = '\0';
        chosen->first = chosen->last = colon[1] == '-' ? 0 : line_number(colon + 1, &end);
        if (end && *end == '-' && end[1] != '-')
            chosen->last = line_number(end + 1, &end);
        if (!chosen->first || chosen->last < chosen->first || (end && *end))
            return error_set(
                error, "'%s' names no lines: give FILE:LINE or FILE:FIRST-LAST, from 1", target);
    }
    return query_find_file(inquiry->query, file, inquiry->working_folder, &chosen->path, error);
}

/* In text, a commit stands above each run of its lines. */
static void report_lines(Report *report, const Blame *blame, const char *path, size_t first,
                         size_t count)
{
    Arena scratch = {0};
    Numbers starts = {0};
    lines_find(blame->text, &starts);
    for (size_t i = first; i < first + count; i++) {
        const Commit *commit = blame->lines[i].commit;
        Slice text = lines_text(blame->text, &starts, (uint32_t)i);
        if (report->inquiry->is_for_json) {
            json_object *object = commit_value(commit, path);
            value_put(object, "line", number_value(i + 1));
            value_put(object, "text", slice_value(text));
            report_add_item(report, object);
            continue;
        }
        if (i == first || commit != blame->lines[i - 1].commit)
            report_line(report, "%s", describe(&scratch, commit));
        report_source(report, arena_format(&scratch, "%7zu  ", i + 1), text);
    }
    vector_release(&starts);
    arena_release(&scratch);
}

bool ask_blame(const QuestionRow *row, const Inquiry *inquiry, Answer *answer, Error *error)
{
    (void)row;
    History history = inquiry_history(inquiry);
    ChosenLines chosen;
    Blame blame;
    if (!choose_lines(inquiry, &chosen, error) ||
        !history_blame(&history, chosen.path, &blame, error))
        return false;
    if (chosen.last != UINT32_MAX && chosen.first > blame.count)
        return error_set(error, "%s has no line %u: the indexed text ends at line %zu", chosen.path,
                         chosen.first, blame.count);
    size_t end = MIN(chosen.last, blame.count);
    size_t skipped = 0;
    answer->page = report_page(inquiry, end - MIN(chosen.first - 1, end), &skipped);
    Report report = {.inquiry = inquiry};
    report_open_list(&report, "results");
    report_lines(&report, &blame, chosen.path, chosen.first - 1 + skipped, answer->page.count);
    report_close_list(&report);
    report_finish(&report, answer);
    if (blame.note)
        answer_add_note(answer, blame.note);
    return true;
}

/* A symbol's name wins over a file's, unless only a word of the text has it, as `Makefile` may. */
static bool find_log(const Inquiry *inquiry, Answer *answer, Log *log, Error *error)
{
    History history = inquiry_history(inquiry);
    const char *target = parameter_text(&inquiry->values, &target_operand);
    Paging paging = inquiry_paging(inquiry, 0);
    if (!inquiry_find_targets(inquiry, target, answer, error) ||
        !history_log_symbols(&history, answer->targets, paging, log, error))
        return false;
    const char *path = NULL;
    Error no_file;
    if (log->total || log->note)
        return true;
    if (!query_find_file(inquiry->query, target, inquiry->working_folder, &path, &no_file))
        return !strpbrk(target, "./") || strchr(target, ':') ||
               error_set(error, "%s", no_file.message);
    answer->targets = (SymbolList){0};
    answer->unknown_target = NULL;
    return history_log_file(&history, path, paging, log, error);
}

bool ask_log(const QuestionRow *row, const Inquiry *inquiry, Answer *answer, Error *error)
{
    (void)row;
    Log log;
    if (!find_log(inquiry, answer, &log, error))
        return false;
    answer->page = (ReportPage){log.count, log.total, log.truncated, log.truncated};
    Report report = {.inquiry = inquiry};
    if (inquiry->is_for_json) {
        report_open_list(&report, "results");
        vector_each (entry, &log)
            report_add_item(&report, commit_value(&entry->commit, entry->path));
        report_close_list(&report);
    } else {
        vector_each (entry, &log)
            report_line(&report, "%s", describe(inquiry->arena, &entry->commit));
    }
    report_finish(&report, answer);
    if (log.note)
        answer_add_note(answer, log.note);
    return true;
}
