#include "text/file_language.h"

#include "base/memory.h"
#include "text/tablegen_lexer.h"

static const FileLanguage languages[] = {
    {.name = "TableGen",
     .extension = ".td",
     .is_keyword = is_tablegen_keyword,
     .has_names_in_strings = true,
     .output_notice = " tablegen erated file "},
};

const FileLanguage *file_language_at(size_t nth)
{
    return nth < COUNT_OF(languages) ? &languages[nth] : NULL;
}

const FileLanguage *file_language(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(languages); i++)
        if (slice_ends_with(slice_of(path), languages[i].extension))
            return &languages[i];
    return NULL;
}
