/* The table of formats, and what they share. */
#include "export/export.h"

#include "base/file.h"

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

bool export_may_replace(const char *output, Error *error)
{
    return !(file_is_link(output) || (file_exists(output) && !file_is_regular(output))) ||
           error_set(error, "cannot write %s: it is not a regular file", output);
}
