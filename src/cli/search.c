/* refscope search: symbols, then files, then lines. */
#include "cli/listing.h"
#include "json/shapes.h"

static void print_answer(Invocation *invocation, const SearchAnswer *answer)
{
    print_results(invocation, &answer->symbols, REMARK_SYMBOL);
    print_results(invocation, &answer->files, REMARK_FILE);
    print_results(invocation, &answer->lines, REMARK_NONE);
    output_flush(&invocation->output);
    if (invocation->output.failure)
        return;
    if (answer->cut_short)
        print_note("the search was cut short, so matches may be missing; narrow it with path: or "
                   "a longer word");
    else if (answer->truncated)
        print_note("showing %zu of %s%zu results; --limit 0 shows all", answer->count,
                   answer->has_more ? "at least " : "", answer->total);
}

ExitCode run_search(Invocation *invocation, Error *error)
{
    bool wants_json = arguments_have(&invocation->arguments, OPTION_JSON);
    Parameters parameters = parameters_of(invocation);
    SearchAnswer answer;
    if (!request_search(invocation->query, &parameters, wants_json, &answer, error))
        return EXIT_ERROR;
    if (wants_json) {
        shape_search(&invocation->output.text, &answer);
        output_end_line(&invocation->output);
    } else {
        print_answer(invocation, &answer);
    }
    return answer.count ? EXIT_DONE : EXIT_NOTHING_FOUND;
}
