#include "faces/mcp/tools.h"

#include "query/browse/outline.h"
#include "query/core/text.h"
#include "questions/csv.h"
#include "questions/impact.h"
#include "questions/json.h"
#include "text/lines.h"
#include "text/terminal.h"
#include "text/utf8.h"

enum { LONGEST_LINE = 200, KEPT_BEFORE = 60, SYMBOLS_NAMED = 20, SOURCE_LINES = 400 };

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

static void add_results(Buffer *out, const Results *results, bool names_symbols)
{
    for (size_t i = 0; i < results->count; i++) {
        const Result *result = &results->items[i];
        if (i == 0 || !string_equal(result->place.path, result[-1].place.path)) {
            add_path(out, result->place.path);
            buffer_add_byte(out, '\n');
        }
        buffer_format(out, " %u: ", result->place.line);
        add_cut(out, result->text, result->place.column);
        if (names_symbols && result->symbol)
            buffer_format(out, " [%s]", result->symbol->qualified);
        if (result->container)
            buffer_format(out, " [in %s]", result->container->qualified);
        buffer_add_string(out, result->indirect ? " [indirect]\n" : "\n");
    }
}

static void add_paging(const Call *call, size_t count, size_t total, bool truncated)
{
    unsigned offset = 0;
    parameter_number(&call->parameters, "offset", 0, &offset, call->error);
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

bool tool_answer(const Tool *tool, const Call *call)
{
    if (!tool->answer(tool, call))
        return false;
    add_withheld_file(call);
    add_changed_files(call);
    return query_check(call->query, call->error);
}

static void add_targets(const Call *call, SymbolList targets)
{
    for (size_t i = 0; i < MIN(targets.count, SYMBOLS_NAMED); i++)
        buffer_format(call->out, "%s %s (id:%s)\n", symbol_kind_name(targets.items[i]->kind),
                      targets.items[i]->qualified, symbol_id_text(targets.items[i]->id).text);
    if (targets.count > SYMBOLS_NAMED)
        buffer_format(call->out, "and %zu more symbols\n", targets.count - SYMBOLS_NAMED);
}

static void add_answer(const Call *call, const Answer *answer)
{
    const Results *results = &answer->results;
    bool names_symbols = answer->targets.count != 1;
    for (size_t i = 0; !names_symbols && i < results->count; i++)
        names_symbols = results->items[i].symbol != answer->targets.items[0];
    add_targets(call, answer->targets);
    add_results(call->out, results, names_symbols);
    add_paging(call, results->count, results->total, results->truncated);
}

static void add_suggestion(const Call *call)
{
    const char *name = query_suggest_name(call->query, parameter_text(&call->parameters, "target"));
    buffer_add_string(call->out, "The target names no symbol.\n");
    if (name)
        buffer_format(call->out, "Did you mean %s?\n", name);
}

static bool answer_question(const Tool *tool, const Call *call)
{
    Answer answer;
    if (!request_answer(call->query, tool->name, &call->parameters, &answer, call->error))
        return false;
    add_answer(call, &answer);
    if (answer.has_targets && !answer.targets.count)
        add_suggestion(call);
    return true;
}

static bool answer_impact(const Tool *tool, const Call *call)
{
    (void)tool;
    Answer answer;
    if (!impact_answer(call->query, &call->parameters, call->arena, &answer, call->error))
        return false;
    add_answer(call, &answer);
    return true;
}

static bool answer_search(const Tool *tool, const Call *call)
{
    (void)tool;
    SearchAnswer answer;
    if (!request_search(call->query, &call->parameters, false, &answer, call->error))
        return false;
    add_results(call->out, &answer.symbols, true);
    for (size_t i = 0; i < answer.files.count; i++) {
        add_path(call->out, answer.files.items[i].place.path);
        buffer_add_string(call->out, " [file]\n");
    }
    add_results(call->out, &answer.lines, false);
    add_paging(call, answer.count, answer.total, answer.truncated);
    if (answer.cut_short)
        buffer_add_string(call->out, "The search was cut short, so matches may be missing.\n");
    else if (answer.has_more)
        buffer_add_string(call->out, "The total is a lower bound.\n");
    return true;
}

static bool answer_table(const Tool *tool, const Call *call)
{
    (void)tool;
    TableAnswer answer;
    if (!request_table(call->query, &call->parameters, call->arena, &answer, call->error))
        return false;
    csv_table(call->out, &answer);
    add_paging(call, answer.count, answer.total, answer.truncated);
    if (!answer.targets.count)
        add_suggestion(call);
    return true;
}

static bool answer_status(const Tool *tool, const Call *call)
{
    (void)tool;
    IndexStatus status;
    if (!query_status(call->query, &status, call->error))
        return false;
    shape_status(call->out, &status, query_tree(call->query));
    return true;
}

/* The lines of all the definitions are paged as one list. */
typedef struct {
    Paging paging;
    size_t total, shown;
} SourceLines;

static bool add_definition(const Call *call, const Result *result, SourceLines *lines)
{
    Outline outline;
    if (!query_outline(call->query, result->place.path, result->place.line, 1, &outline,
                       call->error))
        return false;
    uint32_t first = result->place.line;
    uint32_t last = first;
    for (size_t i = 0; i < outline.count; i++) {
        if (outline.items[i].symbol == result->symbol &&
            outline.items[i].name.line == result->place.line) {
            first = outline.items[i].start.line;
            last = outline.items[i].end.line;
        }
    }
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
            buffer_format(call->out, ":%u\n", line);
        }
        buffer_add_slice(call->out, lines_text(buffer_slice(&text), &starts, line - 1));
        buffer_add_byte(call->out, '\n');
        lines->shown++;
    }
    buffer_release(&text);
    vector_release(&starts);
    return true;
}

static const char *find_target_alone(const void *context, const char *name, size_t nth)
{
    const Parameters *parameters = context;
    return string_equal(name, "target") ? parameters->find(parameters->context, name, nth) : NULL;
}

static bool answer_source(const Tool *tool, const Call *call)
{
    (void)tool;
    Parameters unpaged = call->parameters;
    unpaged.find = find_target_alone;
    unpaged.context = &call->parameters;
    SourceLines lines = {0};
    Answer answer;
    if (!parameter_paging(&call->parameters, SOURCE_LINES, &lines.paging, call->error) ||
        !request_answer(call->query, "def", &unpaged, &answer, call->error))
        return false;
    for (size_t i = 0; i < answer.results.count; i++)
        if (!add_definition(call, &answer.results.items[i], &lines))
            return false;
    add_paging(call, lines.shown, lines.total, lines.paging.offset + lines.shown < lines.total);
    if (!answer.targets.count)
        add_suggestion(call);
    return true;
}

#define ASKED "!target limit offset"

const Tool mcp_tools[] = {
    {"def", "Where a C or C++ symbol is defined.", ASKED, answer_question},
    {"source", "The whole text of a symbol's definition. limit and offset count lines.", ASKED,
     answer_source},
    {"decls", "A symbol's declarations that are not definitions.", ASKED, answer_question},
    {"refs", "The uses of a symbol, as the compiler resolved them.", ASKED " role path origin",
     answer_question},
    {"derived", "The classes that derive directly from a class.", ASKED, answer_question},
    {"overrides", "The methods that a method directly overrides.", ASKED, answer_question},
    {"overriders", "The methods that directly override a method.", ASKED, answer_question},
    {"callers", "The calls that may reach a function, also virtual ones and through pointers.",
     ASKED " depth", answer_question},
    {"callees", "The calls that a function makes.", ASKED " depth", answer_question},
    {"origin", "The TableGen def, or the grammar's line, that generated a symbol or a row.", ASKED,
     answer_question},
    {"unused", "Definitions that nothing uses. target is a file or a folder.",
     "target limit offset doubtful", answer_question},
    {"search", "Symbols, then file names, then text.", "!query limit offset regex", answer_search},
    {"table", "A static initialiser as CSV, with its fields' names and the compiler's values.",
     ASKED " where sort", answer_table},
    {"impact",
     "The symbols that changed since a git revision, and their users. target is the revision, by "
     "default HEAD.",
     "target limit offset", answer_impact},
    {"status", "What the index holds, and which units failed.", "", answer_status},
    {0},
};
