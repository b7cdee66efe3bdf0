/* The languages besides C and C++ whose files refscope cross-references. Code that treats such a
 * file differently asks for a property of its language here, and so never names one. */
#ifndef REFSCOPE_TEXT_FILE_LANGUAGE_H
#define REFSCOPE_TEXT_FILE_LANGUAGE_H

#include "base/slice.h"

typedef struct {
    const char *name; /* as SCIP spells it */
    const char *extension;
    bool (*is_keyword)(Slice word);
    /* A string that is one word may name a symbol, as in `let FilterClass = "Name"`. */
    bool has_names_in_strings;
    /* What the files that its tools generate say of themselves, or NULL. It is in lower case, with
     * one space for each run of other bytes than letters, and one at each end. */
    const char *output_notice;
} FileLanguage;

/* Counts from 0, and gives NULL after the last. */
const FileLanguage *file_language_at(size_t nth);

/* Goes by the file's name. NULL for C, for C++, and for any other text. */
const FileLanguage *file_language(const char *path);

#endif
