#include "cli/listing.h"

#include "base/path.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

const char *shown_path(Invocation *invocation, const char *path)
{
    if (!tree_holds(path))
        return path;
    Arena *arena = &invocation->arena;
    return path_relative(arena, invocation->working_folder,
                         tree_disk_path(query_tree(invocation->query), arena, path));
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

static void add_source_line(Output *output, const Result *result)
{
    Slice text = result->text;
    bool marked = result->place.line == 1 && slice_starts_with(text, BYTE_ORDER_MARK);
    size_t start = result->place.column - 1;
    size_t end = result->end_column - 1;
    add_printable(&output->text, slice_range(text, marked ? strlen(BYTE_ORDER_MARK) : 0, start));
    add_styled(output, STYLE_MATCH, slice_range(text, start, end));
    add_printable(&output->text, slice_range(text, end, text.length));
}

static void word_remark(Invocation *invocation, const Result *result, Remark remark, Buffer *out)
{
    if (remark == REMARK_CALLER)
        buffer_format(out, "in %s", result->container ? result->container->qualified : "the file");
    else if (remark == REMARK_CALLEE)
        buffer_format(out, "calls %s", result->symbol->qualified);
    else if (remark == REMARK_FILE)
        buffer_add_string(out, "file");
    else
        buffer_format(out, "%s %s", symbol_kind_name(result->symbol->kind),
                      result->symbol->qualified);
    if (result->indirect)
        buffer_add_string(out, ", indirect");
    if (result->depth > 1)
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
    word_remark(invocation, result, remark, &words);
    buffer_add_byte(&words, ']');
    add_styled(&invocation->output, STYLE_NOTE, buffer_slice(&words));
    buffer_release(&words);
}

void print_results(Invocation *invocation, const Results *results, Remark remark)
{
    Output *output = &invocation->output;
    const char *path = NULL;
    for (size_t i = 0; i < results->count && !output->failure; i++) {
        const Result *result = &results->items[i];
        if (!path || !string_equal(result->place.path, result[-1].place.path))
            path = shown_path(invocation, result->place.path);
        add_position(output, path, result->place);
        add_source_line(output, result);
        if (remark != REMARK_NONE)
            add_remark(invocation, result, remark);
        output_end_line(output);
    }
}
