/* Lines of a file as HTML: numbered, highlighted, with every name linked by its rule. */
#ifndef REFSCOPE_WEB_CODE_H
#define REFSCOPE_WEB_CODE_H

#include "query/browse.h"
#include "web/page.h"

/* Writes the window from `first_line` on. Lines before that are only lexed, to learn whether
 * `first_line` opens inside a comment. Each line is
 *
 *     <div id="L12"><a href="#L12">12</a>text\n</div>
 *
 * and an inactive one has the class x. */
void code_write(const Page *page, const Window *window, uint32_t first_line);

#endif
