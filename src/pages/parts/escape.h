/* One escaper for each context. Whatever bytes go in, only text of that context comes out.
 *
 * The HTML escapers write valid UTF-8. A byte that is not UTF-8 becomes U+FFFD, and a control
 * character other than a tab or a line feed becomes its picture, such as U+241B for an escape.
 * Each byte of a control that reorders text becomes U+FFFD too, so code reads as it compiles. */
#ifndef REFSCOPE_PAGES_PARTS_ESCAPE_H
#define REFSCOPE_PAGES_PARTS_ESCAPE_H

#include "base/buffer.h"

void escape_html_text(Buffer *out, Slice text);
/* For the value of a quoted attribute. It is safe between tags too. */
void escape_html_attribute(Buffer *out, Slice text);
/* For markup that a library has written: it leaves tags and entities as they are. */
void escape_html_controls(Buffer *out, Slice markup);

/* What these two write needs no further escaping inside a quoted attribute. */
void escape_url_path(Buffer *out, const char *path);
void escape_url_argument(Buffer *out, const char *value);

#endif
