/* A file's text as it was indexed, and whether the disk still has it. */
#ifndef REFSCOPE_QUERY_TEXT_H
#define REFSCOPE_QUERY_TEXT_H

#include "query/results.h"

/* Replaces `text`. False if the index has no such file, or query_has_failed. */
bool query_text(Query *query, const char *path, Buffer *text);
/* Whether the index has just this text for the file. It unpacks nothing. */
bool query_text_is(Query *query, const char *path, Slice text);
bool query_has_file(Query *query, const char *path);

/* False also if the tree, or the file's build folder, is not on this machine. */
bool query_file_has_changed(Query *query, const char *path);
/* The first file of `results` that has changed, or NULL. */
const char *query_first_changed(Query *query, const Results *results);

#endif
