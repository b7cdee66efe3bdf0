/* Short ways to write and load compilation databases in a scratch folder. In every text here, a
 * "$" stands for that folder. */
#ifndef REFSCOPE_TESTS_SUPPORT_DATABASES_H
#define REFSCOPE_TESTS_SUPPORT_DATABASES_H

#include "index/compdb/compdb.h"
#include "support/test.h"

/* An entry of a database. `command` holds JSON's escapes. */
#define ENTRY(directory, file, command)                                                            \
    "{\"directory\": \"" directory "\", \"file\": \"" file "\", \"command\": \"" command "\"}"

/* Like scratch_write, with each "$" of the content replaced. */
const char *write_expanded(Scratch *scratch, const char *path, const char *content);
/* Makes empty files, and the folders above them. The paths are separated by spaces. */
void touch_files(Scratch *scratch, const char *paths);
/* Runs git in `folder`, which must succeed. The arguments are separated by spaces. */
void run_git(Scratch *scratch, const char *folder, const char *arguments);

/* The words, separated by spaces. */
const char *show_words(Scratch *scratch, Words words);
const char *show_path(Scratch *scratch, const char *path);

/* `paths` are separated by spaces, and `root` may be NULL. The caller releases the result. */
Compdb load_paths(Scratch *scratch, const char *paths, const char *root);
/* The message of a load that must fail. */
const char *load_error(Scratch *scratch, const char *paths);

#endif
