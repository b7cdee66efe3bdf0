/* A file's text as it was indexed, and whether the disk still has it. */
#ifndef REFSCOPE_QUERY_CORE_TEXT_H
#define REFSCOPE_QUERY_CORE_TEXT_H

#include "query/core/results.h"

/* Replaces `text`. False if the index has no such file, or query_has_failed. */
bool query_text(Query *query, const char *path, Buffer *text);
/* Whether the index has just this text for the file. Of a withheld file only the names can be
 * compared. Every face compares through this function. */
bool query_text_is(Query *query, const char *path, Slice text);
Withheld query_withheld(Query *query, const char *path);
bool query_has_file(Query *query, const char *path);
/* A number that changes with the file's text; 0 if the index has no such file. */
uint32_t query_text_version(Query *query, const char *path);

/* Whatever makes an answer cites the files that it speaks of, and the face then asks once which of
 * them have changed. query_end forgets them. `path` may be NULL. */
void query_cite(Query *query, const char *path);
void query_cite_results(Query *query, const Results *results);
/* For an answer about all the files of the root and the build folders. */
void query_cite_tree(Query *query);

/* The first cited file whose text is withheld, or NULL. */
const char *query_first_withheld(Query *query);

enum { CHANGED_FILES_NAMED = 10 };

typedef struct {
    const char *paths[CHANGED_FILES_NAMED];
    size_t count;
    size_t more; /* that `paths` has no room for */
} ChangedFiles;

/* The cited files that the disk has with another text, or no longer has. A missing file counts only
 * if the tree, or the file's build folder, is on this machine. A kept version has none, since the
 * disk is meant to differ from it. */
ChangedFiles query_changed_files(Query *query);

#endif
