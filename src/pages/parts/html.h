/* How pages write HTML: markup is a literal of the program, and everything else is escaped. */
#ifndef REFSCOPE_PAGES_PARTS_HTML_H
#define REFSCOPE_PAGES_PARTS_HTML_H

#include "base/buffer.h"

#include <stdint.h>

/* Like buffer_format, but it knows only %s, %.*s and %u, and it escapes the strings, so that they
 * may stand between tags or in a quoted attribute. */
__attribute__((format(printf, 2, 3))) void html(Buffer *out, const char *markup, ...);

/* "131,072" */
void html_count(Buffer *out, uint64_t count);
/* "1 line" or "131,072 lines". The noun's plural must end in a plain s. */
void html_count_of(Buffer *out, uint64_t count, const char *noun);
/* "512 B", "1.5 kB", "11 MB" */
void html_size(Buffer *out, uint64_t bytes);

/* A <pre> with the text, whatever its line ends. */
void html_preformatted(Buffer *out, const char *class_name, Slice text);

/* Keeps an argument when a form is sent. Nothing if `value` is NULL. */
void html_hidden_input(Buffer *out, const char *name, const char *value);

#endif
