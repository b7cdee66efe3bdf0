/* What stands beside a file or a folder: the tree on the left, and the outline on the right. On a
 * narrow screen each is a popover, behind a button. */
#ifndef REFSCOPE_PAGES_PARTS_SIDEBAR_H
#define REFSCOPE_PAGES_PARTS_SIDEBAR_H

#include "pages/parts/excerpt.h"

/* The tree, unfolded down to `path`, which is a file or a folder. */
bool sidebar_write_tree(const Page *page, const char *path);

bool sidebar_has_outline(const Excerpt *excerpt);
bool sidebar_write_outline(const Page *page, const Excerpt *excerpt);
/* The outline's <ul> alone. */
bool sidebar_write_outline_list(const Page *page, const Excerpt *excerpt);

/* The buttons that open them, for the bar. The style sheet shows only those that are needed. */
void sidebar_write_buttons(const Page *page, bool has_outline);

#endif
