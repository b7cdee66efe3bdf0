#include "faces/mcp/tools.h"

#include "query/browse/outline.h"
#include "query/core/text.h"
#include "questions/answer_json.h"
#include "questions/ask.h"
#include "questions/csv.h"
#include "text/lines.h"
#include "text/terminal.h"
#include "text/utf8.h"

enum { LONGEST_LINE = 200, KEPT_BEFORE = 60, SYMBOLS_NAMED = 20 };

/* A reply that is being written. */
typedef struct {
    const Inquiry *inquiry;
    Query *query;
    Buffer *out;
    Error *error;
} Call;

static void add_cut(Buffer *out, Slice line, size_t around)
{
    size_t start = line.length > LONGEST_LINE && around > KEPT_BEFORE
                       ? utf8_character_start(line, around - KEPT_BEFORE)
                       : 0;
    buffer_add_string(out, start ? "…" : "");
    while (start < line.length && (line.data[start] == ' ' || line.data[start] == '\t'))
        start++;
    size_t end = utf8_character_start(line, start + LONGEST_LINE);
    buffer_add_slice(out, slice_range(line, start, end));
    buffer_add_string(out, end < line.length ? "…" : "");
}

/* A line end in a path must not pass for one of the reply. */
static void add_path(Buffer *out, const char *path)
{
    add_printable(out, slice_of(path));
}

static void add_via(Buffer *out, Via via)
{
    vector_each (handed, &via) {
        buffer_add_string(out, "  ");
        handed_describe(handed, true, out);
        buffer_add_string(out, " at ");
        add_path(out, handed->place.path);
        if (handed->place.line)
            buffer_format(out, ":%u", handed->place.line);
        buffer_add_byte(out, '\n');
    }
}

static void add_results(Buffer *out, const Results *results, bool names_symbols)
{
    for (size_t i = 0; i < results->count; i++) {
        const Result *result = &results->items[i];
        if (results->is_tree) {
            buffer_format(out, "%*s", 2 * ((int)result->depth - 1), "");
            add_path(out, result->place.path);
        } else if (i == 0 || !string_equal(result->place.path, result[-1].place.path)) {
            add_path(out, result->place.path);
            buffer_add_byte(out, '\n');
        }
        buffer_format(out, "%c%u: ", results->is_tree ? ':' : ' ', result->place.line);
        add_cut(out, result->text, result->place.column);
        if (names_symbols && result->symbol)
            buffer_format(out, " [%s]", result->symbol->qualified);
        if (result->container)
            buffer_format(out, " [in %s]", result->container->qualified);
        if (result->exported)
            buffer_add_string(out, " [exported]");
        if (basis_remark(result->basis))
            buffer_format(out, " [%s]", basis_remark(result->basis));
        if (result->depth > 1 && !result->chain)
            buffer_format(out, " [depth %u]", result->depth);
        buffer_add_string(out, result->is_repeat ? " [repeated]" : "");
        buffer_add_string(out, result->indirect ? " [indirect]\n" : "\n");
        add_via(out, result->via);
    }
}

/* Results that are whole files. */
static void add_files(Buffer *out, const Results *files)
{
    vector_each (file, files) {
        add_path(out, file->place.path);
        if (basis_remark(file->basis))
            buffer_format(out, " [%s]", basis_remark(file->basis));
        if (file->include_line)
            buffer_format(out, " [included on line %u]\n", file->include_line);
        else
            buffer_add_string(out, " [file]\n");
    }
}

static void add_paging(const Call *call, size_t count, size_t total, bool truncated)
{
    size_t offset = inquiry_paging(call->inquiry, 0).offset;
    if (!count)
        buffer_format(call->out, "No results%s.\n", total ? " at this offset" : "");
    else if (truncated)
        buffer_format(call->out, "%zu of %zu; for more, give offset %zu.\n", count, total,
                      offset + count);
}

static void add_changed_files(const Call *call)
{
    ChangedFiles changed = query_changed_files(call->query);
    if (!changed.count)
        return;
    buffer_add_string(call->out, "The index is older than ");
    for (size_t i = 0; i < changed.count; i++) {
        add_path(call->out, changed.paths[i]);
        buffer_add_string(call->out, ", ");
    }
    if (changed.more)
        buffer_format(call->out, "and %zu more, ", changed.more);
    buffer_format(call->out,
                  "which %s changed, so this answer may be wrong. Run `refscope index`.\n",
                  changed.count == 1 ? "has" : "have");
}

static void add_withheld_file(const Call *call)
{
    const char *path = query_first_withheld(call->query);
    if (!path)
        return;
    buffer_add_string(call->out, "Only the names are known of ");
    add_path(call->out, path);
    buffer_format(call->out, ". Its text is withheld, because %s.\n",
                  withheld_reason(query_withheld(call->query, path)));
}

static void add_targets(const Call *call, SymbolList targets)
{
    for (size_t i = 0; i < MIN(targets.count, SYMBOLS_NAMED); i++)
        buffer_format(call->out, "%s %s (id:%s)\n", symbol_kind_name(targets.items[i]->kind),
                      targets.items[i]->qualified, symbol_id_text(targets.items[i]->id).text);
    if (targets.count > SYMBOLS_NAMED)
        buffer_format(call->out, "and %zu more symbols\n", targets.count - SYMBOLS_NAMED);
}

static void add_places(const Call *call, const Answer *answer, Remark remark)
{
    const Results *results = &answer->results;
    bool names_symbols = answer->targets.count != 1;
    for (size_t i = 0; !names_symbols && i < results->count; i++)
        names_symbols = results->items[i].symbol != answer->targets.items[0];
    buffer_add_slice(call->out, answer->report);
    if (!answer->headings)
        add_targets(call, answer->targets);
    for (size_t first = 0; first < results->count;) {
        Results group = results_group_at(results, first);
        if (answer->headings) {
            buffer_add_byte(call->out, '\n');
            add_printable(call->out, slice_of(answer->headings[group.items->group - 1]));
            buffer_add_byte(call->out, '\n');
        }
        if (remark == REMARK_FILE)
            add_files(call->out, &group);
        else
            add_results(call->out, &group,
                        names_symbols && (!answer->headings || remark == REMARK_CALL));
        first += group.count;
    }
    add_paging(call, results->count, results->total, results->truncated);
}

static void add_search(const Call *call, const SearchAnswer *answer)
{
    add_results(call->out, &answer->symbols, true);
    add_files(call->out, &answer->files);
    add_results(call->out, &answer->lines, false);
    add_paging(call, answer->count, answer->total, answer->truncated);
    if (answer->cut_short)
        buffer_add_string(call->out, "The search was cut short, so matches may be missing.\n");
    else if (answer->has_more)
        buffer_add_string(call->out, "The total is a lower bound.\n");
}

static void add_notes(const Call *call, const Answer *answer)
{
    if (answer->unknown_target) {
        const char *name = query_suggest_name(call->query, answer->unknown_target);
        buffer_add_string(call->out, "The target names no symbol.\n");
        if (name)
            buffer_format(call->out, "Did you mean %s?\n", name);
    }
    for (size_t i = 0; i < answer->note_count; i++) {
        buffer_add_string(call->out, "Note: ");
        add_printable(call->out, slice_of(answer->notes[i]));
        buffer_add_string(call->out, ".\n");
    }
}

static bool answer_question(const Call *call, const QuestionRow *row)
{
    Answer answer;
    if (!question_ask(row, call->inquiry, &answer, call->error))
        return false;
    switch (answer.kind) {
    case ANSWER_PLACES:
        add_places(call, &answer, row->remark);
        break;
    case ANSWER_SEARCH:
        add_search(call, &answer.search);
        break;
    case ANSWER_TABLE:
        csv_table(call->out, &answer.table);
        add_paging(call, answer.table.count, answer.table.total, answer.table.truncated);
        break;
    case ANSWER_REPORT:
        add_targets(call, answer.targets);
        buffer_add_slice(call->out, answer.report);
        add_paging(call, answer.page.count, answer.page.total, answer.page.truncated);
        if (answer.page.is_uncounted)
            buffer_add_string(call->out, "The total is a lower bound.\n");
        break;
    case ANSWER_STATUS:
        return answer_json(call->out, call->query, &answer, call->error);
    }
    add_notes(call, &answer);
    return true;
}

/* The lines of all the definitions are paged as one list. */
typedef struct {
    Paging paging;
    size_t total, shown;
} SourceLines;

static bool add_definition(const Call *call, const Result *result, SourceLines *lines)
{
    uint32_t first = 0;
    uint32_t last = 0;
    if (!query_definition_lines(call->query, result, &first, &last, call->error))
        return false;
    Buffer text = {0};
    Numbers starts = {0};
    for (uint32_t line = first; line <= last; line++) {
        if (lines->total++ < lines->paging.offset ||
            (lines->paging.limit && lines->shown == lines->paging.limit))
            continue;
        if (!starts.count) {
            query_text(call->query, result->place.path, &text);
            lines_find(buffer_slice(&text), &starts);
            add_path(call->out, result->place.path);
            buffer_format(call->out, ":%u", line);
            if (basis_remark(result->basis))
                buffer_format(call->out, " [%s]", basis_remark(result->basis));
            buffer_add_byte(call->out, '\n');
        }
        buffer_add_slice(call->out, lines_text(buffer_slice(&text), &starts, line - 1));
        buffer_add_byte(call->out, '\n');
        lines->shown++;
    }
    buffer_release(&text);
    vector_release(&starts);
    return true;
}

static const Usage source_usage = {
    .name = "source",
    .summary = "the whole text of a symbol's definition",
    .details = "limit and offset count lines.\n",
    .operands = PARAMETERS(&target_operand),
    .options = PARAMETERS(&limit_option, &offset_option, &rev_option),
};

static const char *find_target_alone(const void *values, const Parameter *parameter, size_t nth)
{
    return parameter == &target_operand ? parameter_nth(values, parameter, nth) : NULL;
}

static bool answer_source(const Call *call)
{
    Inquiry unpaged = *call->inquiry;
    unpaged.values.find = find_target_alone;
    unpaged.values.context = &call->inquiry->values;
    Answer answer;
    if (!usage_check(&source_usage, &call->inquiry->values, call->error) ||
        !question_ask(question_find("def"), &unpaged, &answer, call->error))
        return false;
    SourceLines lines = {.paging = inquiry_paging(call->inquiry, 0)};
    for (size_t i = 0; i < answer.results.count; i++)
        if (!add_definition(call, &answer.results.items[i], &lines))
            return false;
    add_paging(call, lines.shown, lines.total, lines.paging.offset + lines.shown < lines.total);
    add_notes(call, &answer);
    return true;
}

bool tool_at(size_t nth, Tool *tool)
{
    if (nth < question_count)
        *tool = (Tool){&questions[nth].usage, &questions[nth], .default_limit = "50"};
    else
        *tool = (Tool){&source_usage, .default_limit = "400"};
    return nth <= question_count;
}

bool tool_answer(const Tool *tool, const Inquiry *inquiry, Buffer *out, Error *error)
{
    Call call = {inquiry, inquiry->query, out, error};
    if (!(tool->question ? answer_question(&call, tool->question) : answer_source(&call)))
        return false;
    add_withheld_file(&call);
    add_changed_files(&call);
    return query_check(call.query, error);
}
