/* Tables drawn with bars, which many a README has and CommonMark lacks. */
#ifndef REFSCOPE_PAGES_PARTS_MARKDOWN_TABLE_H
#define REFSCOPE_PAGES_PARTS_MARKDOWN_TABLE_H

#include "base/slice.h"

#include <cmark.h>

/* Turns each top-level paragraph whose second line is like `| --- | --- |` into a table. `text` is
 * what `document` was parsed from. */
void markdown_make_tables(cmark_node *document, Slice text);

#endif
