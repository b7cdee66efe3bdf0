/* The front end for TableGen. */
#ifndef REFSCOPE_INDEX_FRONT_TABLEGEN_TABLEGEN_H
#define REFSCOPE_INDEX_FRONT_TABLEGEN_TABLEGEN_H

#include "text/file_language.h"

static inline bool is_tablegen_file(const char *path)
{
    const FileLanguage *language = file_language(path);
    return language && string_equal(language->name, "TableGen");
}

#endif
