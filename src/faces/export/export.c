/* The table of formats, and what they share. */
#include "faces/export/export.h"

#include "base/file.h"
#include "base/path.h"
#include "text/file_language.h"

static const ExportFormat formats[] = {
    {"html", export_html},
    {"scip", export_scip},
    {"ctags", export_ctags},
};

const ExportFormat *export_format_find(const char *name, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (string_equal(formats[i].name, name))
            return &formats[i];
    Buffer names = {0};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        buffer_format(&names, "%s%s", i ? ", " : "", formats[i].name);
    error_format(error, "unknown format '%s'; the formats are: %s", name, buffer_string(&names));
    buffer_release(&names);
    return NULL;
}

const ExportFormat *export_format_at(size_t nth)
{
    return nth < COUNT_OF(formats) ? &formats[nth] : NULL;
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
