/* The table of formats, and what they share. */
#include "faces/export/export.h"

#include "base/file.h"
#include "base/path.h"
#include "text/file_language.h"

const char *const export_formats[] = {"html", "scip", "ctags", NULL};
static ExportFunction *const writers[] = {export_html, export_scip, export_ctags};
_Static_assert(COUNT_OF(export_formats) == COUNT_OF(writers) + 1, "each format has a writer");

ExportFunction *export_find(const char *format, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(writers); i++)
        if (string_equal(export_formats[i], format))
            return writers[i];
    Buffer names = {0};
    for (size_t i = 0; i < COUNT_OF(writers); i++)
        buffer_format(&names, "%s%s", i ? ", " : "", export_formats[i]);
    error_format(error, "unknown format '%s'; the formats are: %s", format, buffer_string(&names));
    buffer_release(&names);
    return NULL;
}

static bool is_named_like_source(const char *path)
{
    static const char *const extensions[] = {".c",  ".cc",  ".cpp", ".cxx", ".C",  ".h",
                                             ".hh", ".hpp", ".hxx", ".inc", ".def"};
    return file_language(path) ||
           slice_is_one_of(slice_of(path_extension(path)), extensions, COUNT_OF(extensions));
}

bool export_may_replace(const char *output, OutputKind kind, Error *error)
{
    if (file_is_link(output) || (file_exists(output) && !file_is_regular(output)))
        return error_set(error, "cannot write %s: it is not a regular file", output);
    if (!file_exists(output))
        return true;
    /* An empty file is usually from mktemp, and has nothing to lose. */
    Buffer start = {0};
    bool may =
        output_read_start(output, &start) &&
        (start.length ? output_kind(buffer_slice(&start)) == kind : !is_named_like_source(output));
    buffer_release(&start);
    return may || error_set(error,
                            "%s exists, and is not %s that refscope wrote; name another file to "
                            "write, or remove it first",
                            output, kind == OUTPUT_TAGS ? "a tags file" : "a SCIP index");
}

bool export_goes_on(void *context)
{
    (void)context;
    return true;
}
