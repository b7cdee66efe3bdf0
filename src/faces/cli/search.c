/* refscope search: symbols, then files, then lines. */
#include "faces/cli/questions.h"

bool print_search(Invocation *invocation, const Answer *answer, Error *error)
{
    const SearchAnswer *found = &answer->search;
    if (!print_results(invocation, &found->symbols, REMARK_SYMBOL, error) ||
        !print_results(invocation, &found->files, REMARK_FILE, error) ||
        !print_results(invocation, &found->lines, REMARK_NONE, error))
        return false;
    output_flush(&invocation->output);
    if (invocation->output.failure)
        return true;
    if (found->cut_short)
        print_note("the search was cut short, so matches may be missing; narrow it with path: or "
                   "a longer word");
    else if (found->truncated)
        print_note("showing %zu of %s%zu results; --limit 0 shows all", found->count,
                   found->has_more ? "at least " : "", found->total);
    return true;
}
