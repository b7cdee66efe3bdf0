/* refscope export. */
#include "faces/cli/listing.h"

#include "base/audience.h"
#include "base/file.h"
#include "base/path.h"
#include "faces/export/export.h"
#include "query/core/text.h"

#include <inttypes.h>

static const Parameter format_operand = {
    .name = "format",
    .type = PARAMETER_WORD,
    .placeholder = "FORMAT",
    .words = export_formats,
};

static const Parameter output_operand = {
    .name = "output",
    .type = PARAMETER_PATH,
    .placeholder = "OUTPUT",
};

/* An export is no more readable than the index, nor than the file that it replaces. */
static void limit_readers(Arena *arena, Query *query, const char *output)
{
    output = path_resolve(arena, output);
    const char *index = path_resolve(arena, query_index_file(query));
    Audience audience = audience_of_path(index, output);
    if (audience.kind != AUDIENCE_EVERYONE)
        print_note("note: not everyone may read %s, so the same goes for the export", index);
    if (file_is_regular(output))
        audience = audience_of_both(audience, audience_of_path(output, path_folder(arena, output)));
    audience_deny(audience_denied_bits(audience, output));
}

static ExitCode run_export(Invocation *invocation, Error *error)
{
    ExportFunction *write = export_find(invocation->operands.items[0], error);
    const char *output = invocation->operands.items[1];
    if (!write || (!*output && !error_set(error, "OUTPUT is empty")))
        return EXIT_ERROR;

    Query *query = open_index(invocation, error);
    if (query)
        limit_readers(&invocation->arena, query, output);
    ExportTotals totals = {0};
    bool is_written = query && write(query, output, &totals, error);
    if (is_written && query_begin(query, error)) {
        invocation->query = query;
        query_cite_tree(query);
        warn_of_changed_files(invocation);
        query_end(query);
    }
    query_close(query);
    if (!is_written)
        return EXIT_ERROR;
    print_note("wrote %" PRIu64 " file%s, %.1f MB, to %s", totals.files, plural(totals.files),
               (double)totals.bytes / 1e6, output);
    if (totals.left_out)
        print_note("warning: left out %" PRIu64 " file%s with a control character or a shell's "
                   "special character in the path",
                   totals.left_out, plural(totals.left_out));
    return EXIT_DONE;
}

const Command export_command = {
    .usage.name = "export",
    .usage.summary = "write a static site, a SCIP index or a tags file",
    .usage.details =
        "FORMAT is html, scip or ctags. For html, OUTPUT is a folder that is new, empty\n"
        "or an earlier export: open its index.html, or put it on a static host. For the\n"
        "others it is a file.\n",
    .usage.operands = PARAMETERS(&format_operand, &output_operand),
    .usage.options = PARAMETERS(&rev_option),
    .run = run_export,
};
