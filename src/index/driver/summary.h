/* What `index` and `link` say at their end, on standard error. */
#ifndef REFSCOPE_INDEX_DRIVER_SUMMARY_H
#define REFSCOPE_INDEX_DRIVER_SUMMARY_H

#include "base/progress.h"
#include "index/link/link.h"

/* Says what happened to a unit, without repeating its path if the reason begins with it. */
void say_of_unit(const char *label, const char *path, const char *reason);

/* Fails, after naming the failed units, if no unit gave facts. */
bool summary_has_facts(const LinkInput *input, Error *error);
/* Names the units that failed or had errors. */
void summary_failures(const LinkInput *input);
/* Names the first few files whose text is withheld. */
void summary_withheld(const LinkInput *input);
/* Says how much of the tree's code has each basis, and what became of the files and the entries
 * that were not built. */
void summary_coverage(const LinkInput *input, const LinkTotals *totals);
/* `seconds` is left out if it is 0. */
void summary_totals(const LinkInput *input, const char *written, const LinkTotals *totals,
                    double seconds);

#endif
