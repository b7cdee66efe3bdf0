/* Lines of a file as HTML: numbered, highlighted, with every name linked by its rule. */
#ifndef REFSCOPE_PAGES_PARTS_CODE_H
#define REFSCOPE_PAGES_PARTS_CODE_H

#include "pages/parts/excerpt.h"

/* Writes what stands inside an element of the class "code". Each line is
 *
 *     <div id=L12><a href=#L12>12</a>text\n</div>
 *
 * and an inactive one has the class x. A region's directive ends in a remark of the class why. The
 * lines of a long definition or region stand in a <section>, with a label that the style sheet
 * keeps in view. Sections do not nest: the innermost of each wins. With a server, a name tells its
 * symbols in data-s, as short hashes.
 *
 * `asked_line`, unless it is 0, gets the focus, so that a browser scrolls to it without a script.
 */
void code_write(const Page *page, const Excerpt *excerpt, uint32_t asked_line);

#endif
