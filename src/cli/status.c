/* refscope status. */
#include "cli/listing.h"
#include "json/shapes.h"

#include <inttypes.h>

static void print_text(Output *output, const char *label, const char *text)
{
    buffer_format(&output->text, "%-13s", label);
    add_printable(&output->text, slice_of(text));
    output_end_line(output);
}

static void print_count(Output *output, const char *label, uint64_t count)
{
    buffer_format(&output->text, "%-13s%" PRIu64 "\n", label, count);
}

static void print_troubles(Invocation *invocation, const char *label, const UnitTrouble *troubles,
                           size_t count)
{
    Output *output = &invocation->output;
    print_count(output, label, count);
    for (size_t i = 0; i < count; i++) {
        buffer_add_string(&output->text, "  ");
        add_printable(&output->text, slice_of(shown_path(invocation, troubles[i].path)));
        buffer_add_string(&output->text, ": ");
        add_printable(&output->text, slice_of(troubles[i].reason));
        output_end_line(output);
    }
}

ExitCode run_status(Invocation *invocation, Error *error)
{
    Output *output = &invocation->output;
    const Tree *tree = query_tree(invocation->query);
    IndexStatus status;
    if (!query_status(invocation->query, &status, error))
        return EXIT_ERROR;
    if (arguments_have(&invocation->arguments, OPTION_JSON)) {
        shape_status(&output->text, &status, tree);
        output_end_line(output);
        return EXIT_DONE;
    }
    print_text(output, "root", tree->root);
    vector_each (build, &tree->builds)
        print_text(output, "build", build->path);
    print_text(output, "compiler", status.clang_version);
    print_count(output, "files", status.files);
    print_count(output, "symbols", status.symbols);
    print_count(output, "occurrences", status.occurrences);
    buffer_format(&output->text,
                  "%-13s%" PRIu64 " (the last run parsed %" PRIu64 ", %" PRIu64 " on a prelude)\n",
                  "units", status.units, status.parsed, status.shared);
    print_troubles(invocation, "failed", status.failed, status.failed_count);
    print_troubles(invocation, "with errors", status.with_errors, status.with_errors_count);
    return EXIT_DONE;
}
