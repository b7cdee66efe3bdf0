#include "faces/cli/listing.h"

#include "query/core/target.h"
#include "query/core/text.h"
#include "text/lines.h"
#include "text/utf8.h"

const char *shown_path(Invocation *invocation, const char *path)
{
    return query_path_from(invocation->query, &invocation->arena, invocation->working_folder, path);
}

static void add_styled(Output *output, Style style, Slice text)
{
    output_style(output, style);
    add_printable(&output->text, text);
    output_style(output, STYLE_PLAIN);
}

static void add_position(Output *output, const char *path, Position place)
{
    add_styled(output, STYLE_PATH, slice_of(path));
    buffer_add_byte(&output->text, ':');
    output_style(output, STYLE_NUMBER);
    buffer_format(&output->text, "%u:%u", place.line, place.column);
    output_style(output, STYLE_PLAIN);
    buffer_add_string(&output->text, ": ");
}

static void add_source_line(Output *output, const Result *result, Slice shown)
{
    Slice text = result->text;
    size_t mark = result->place.line == 1 ? utf8_mark_length(text) : 0;
    size_t from = shown.length ? (size_t)(shown.data - text.data) : 0;
    size_t to = from + shown.length;
    size_t start = result->place.column - 1;
    size_t end = result->end_column - 1;
    buffer_add_string(&output->text, from ? "..." : "");
    add_printable(&output->text, slice_range(text, MAX(from, mark), start));
    add_styled(output, STYLE_MATCH, slice_range(text, start, end));
    add_printable(&output->text, slice_range(text, end, to));
    buffer_add_string(&output->text, to < text.length ? "..." : "");
}

static const char *caller_name(const Result *result)
{
    return result->container ? result->container->qualified : "the file";
}

static void word_remark(Invocation *invocation, const Result *result, Remark remark, Buffer *out)
{
    if (remark == REMARK_CALLER)
        buffer_format(out, "in %s", caller_name(result));
    else if (remark == REMARK_CALL)
        buffer_format(out, "%s calls %s", caller_name(result), result->symbol->qualified);
    else if (remark == REMARK_CALLEE)
        buffer_format(out, "calls %s", result->symbol->qualified);
    else if (remark == REMARK_FILE)
        buffer_add_string(out, "file");
    else
        buffer_format(out, "%s %s", symbol_kind_name(result->symbol->kind),
                      result->symbol->qualified);
    if (result->include_line)
        buffer_format(out, ", included on line %u", result->include_line);
    if (result->exported)
        buffer_add_string(out, ", exported");
    if (result->indirect)
        buffer_add_string(out, ", indirect");
    if (result->depth > 1 && !result->chain)
        buffer_format(out, ", depth %u", result->depth);

    const Doubt *doubt = &result->doubt;
    if (doubt->kind != DOUBT_NONE)
        buffer_format(out, ": %s", doubt_phrase(doubt->kind));
    if (doubt->place.path)
        buffer_format(out, " at %s:%u", shown_path(invocation, doubt->place.path),
                      doubt->place.line);
}

static void add_remark(Invocation *invocation, const Result *result, Remark remark)
{
    Buffer words = {0};
    buffer_add_string(&words, "  [");
    if (remark != REMARK_NONE)
        word_remark(invocation, result, remark, &words);
    if (basis_remark(result->basis))
        buffer_format(&words, "%s%s", remark != REMARK_NONE ? ", " : "",
                      basis_remark(result->basis));
    buffer_add_byte(&words, ']');
    add_styled(&invocation->output, STYLE_NOTE, buffer_slice(&words));
    buffer_release(&words);
}

static void print_via(Invocation *invocation, const Result *result, unsigned indent)
{
    Buffer words = {0};
    vector_each (handed, &result->via) {
        buffer_set_length(&words, 0);
        buffer_format(&words, "%*s%s", (int)indent + 4, "",
                      shown_path(invocation, handed->place.path));
        if (handed->place.line)
            buffer_format(&words, ":%u:%u", handed->place.line, handed->place.column);
        buffer_add_string(&words, ": ");
        handed_describe(handed, true, &words);
        add_styled(&invocation->output, STYLE_NOTE, buffer_slice(&words));
        output_end_line(&invocation->output);
    }
    buffer_release(&words);
}

/* Names come first, so that the indentation is not lost among paths of any length. */
static void print_tree(Invocation *invocation, const Results *results, Remark remark)
{
    Output *output = &invocation->output;
    for (size_t i = 0; i < results->count && !output->failure; i++) {
        const Result *result = &results->items[i];
        const char *name =
            remark == REMARK_CALLER ? caller_name(result) : result->symbol->qualified;
        unsigned indent = 2 * (result->depth - 1);
        buffer_format(&output->text, "%*s", (int)indent, "");
        add_styled(output, STYLE_MATCH, slice_of(name));
        buffer_add_string(&output->text, "  ");
        add_styled(output, STYLE_PATH, slice_of(shown_path(invocation, result->place.path)));
        buffer_format(&output->text, ":%u:%u", result->place.line, result->place.column);
        const char *words[] = {result->indirect ? "indirect" : NULL, basis_remark(result->basis),
                               result->is_repeat ? "repeated" : NULL};
        output_style(output, STYLE_NOTE);
        for (size_t k = 0; k < COUNT_OF(words); k++)
            if (words[k])
                buffer_format(&output->text, "  [%s]", words[k]);
        output_style(output, STYLE_PLAIN);
        output_end_line(output);
        print_via(invocation, result, indent);
    }
}

/* The file whose results are being printed. */
typedef struct {
    const char *path; /* as it is shown */
    Buffer text;      /* only if context is wanted */
    Numbers starts;
    uint64_t next_line; /* the first that is not printed yet */
} Excerpt;

/* As grep does, it marks these lines with dashes. */
static void print_context(Output *output, Excerpt *excerpt, uint64_t end)
{
    for (; excerpt->next_line < MIN(end, excerpt->starts.count); excerpt->next_line++) {
        uint32_t line = (uint32_t)excerpt->next_line;
        add_styled(output, STYLE_PATH, slice_of(excerpt->path));
        buffer_format(&output->text, "-%u- ", line);
        add_printable(&output->text,
                      lines_text(buffer_slice(&excerpt->text), &excerpt->starts, line - 1));
        output_end_line(output);
    }
}

static void lead_up_to(Output *output, Excerpt *excerpt, uint32_t line, unsigned context,
                       bool is_first)
{
    uint64_t start = line > context ? line - context : 1;
    if (!is_first && start > excerpt->next_line)
        buffer_add_string(&output->text, "--\n");
    excerpt->next_line = MAX(excerpt->next_line, start);
    print_context(output, excerpt, line);
    excerpt->next_line = (uint64_t)line + 1;
}

/* Calls at the next depth, or in a chain, may go back up in their file. */
static bool follows_in_file(const Result *earlier, const Result *later)
{
    return earlier->place.line <= later->place.line &&
           string_equal(earlier->place.path, later->place.path);
}

bool print_results(Invocation *invocation, const Results *results, Remark remark, Error *error)
{
    Output *output = &invocation->output;
    if (!parameter_check(&context_option, &invocation->values, error))
        return false;
    if (results->is_tree) {
        print_tree(invocation, results, remark);
        return query_check(invocation->query, error);
    }
    unsigned context =
        remark == REMARK_FILE ? 0 : parameter_number(&invocation->values, &context_option, 0);
    Excerpt excerpt = {0};
    for (size_t i = 0; i < results->count && !output->failure; i++) {
        const Result *result = &results->items[i];
        if (i == 0 || !follows_in_file(result - 1, result)) {
            excerpt.path = shown_path(invocation, result->place.path);
            excerpt.next_line = 0;
            if (context && !query_text(invocation->query, result->place.path, &excerpt.text))
                break;
            if (context)
                lines_find(buffer_slice(&excerpt.text), &excerpt.starts);
        }
        if (context)
            lead_up_to(output, &excerpt, result->place.line, context, i == 0);
        add_position(output, excerpt.path, result->place);
        add_source_line(output, result, results_shown_text(results, i));
        if (remark != REMARK_NONE || basis_remark(result->basis))
            add_remark(invocation, result, remark);
        output_end_line(output);
        print_via(invocation, result, 0);
        uint64_t end = (uint64_t)result->place.line + context + 1;
        if (i + 1 < results->count && follows_in_file(result, result + 1))
            end = MIN(end, result[1].place.line);
        print_context(output, &excerpt, end);
    }
    buffer_release(&excerpt.text);
    vector_release(&excerpt.starts);
    return query_check(invocation->query, error);
}

void note_unknown_target(const Invocation *invocation, const char *target)
{
    const char *meant = query_suggest_name(invocation->query, target);
    if (meant)
        print_note("'%s' names no symbol in the index; did you mean %s?", target, meant);
    else
        print_note("'%s' names no symbol in the index", target);
}

void warn_of_changed_files(Invocation *invocation)
{
    output_flush(&invocation->output);
    if (invocation->output.failure)
        return;
    const char *withheld = query_first_withheld(invocation->query);
    if (withheld)
        print_note("note: the text of %s is withheld, because %s", shown_path(invocation, withheld),
                   withheld_reason(query_withheld(invocation->query, withheld)));
    ChangedFiles changed = query_changed_files(invocation->query);
    for (size_t i = 0; i < changed.count; i++)
        print_note("warning: %s has changed since it was indexed; run `refscope index`",
                   shown_path(invocation, changed.paths[i]));
    if (changed.more)
        print_note("warning: the same holds for %zu more file%s", changed.more,
                   plural(changed.more));
}
