/* What the card and the pages show of macros: a definition, and an expansion. */
#ifndef REFSCOPE_PAGES_PARTS_MACROS_H
#define REFSCOPE_PAGES_PARTS_MACROS_H

#include "pages/page.h"
#include "query/macros/expansion.h"

#define ALL_LINES SIZE_MAX

/* Writes highlighted code in a <pre> of that class. Past `most_lines`, an ellipsis ends it. */
void macros_write_code(const Page *page, const char *class_name, Slice code, size_t most_lines);
/* The expansion's text, the definitions that tell it from others, and its caveats. */
void macros_write_expansion(const Page *page, const Expansion *expansion, size_t most_lines);
/* The name, leading to the definition. */
void macros_link_definition(const Page *page, const UsedMacro *macro);

#endif
