/* refscope search: symbols, then files, then lines. */
#include "faces/cli/listing.h"
#include "questions/json.h"

static bool print_answer(Invocation *invocation, const SearchAnswer *answer, Error *error)
{
    if (!print_results(invocation, &answer->symbols, REMARK_SYMBOL, error) ||
        !print_results(invocation, &answer->files, REMARK_FILE, error) ||
        !print_results(invocation, &answer->lines, REMARK_NONE, error))
        return false;
    output_flush(&invocation->output);
    if (invocation->output.failure)
        return true;
    if (answer->cut_short)
        print_note("the search was cut short, so matches may be missing; narrow it with path: or "
                   "a longer word");
    else if (answer->truncated)
        print_note("showing %zu of %s%zu results; --limit 0 shows all", answer->count,
                   answer->has_more ? "at least " : "", answer->total);
    return true;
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
    } else if (!print_answer(invocation, &answer, error)) {
        return EXIT_ERROR;
    }
    return answer.count ? EXIT_DONE : EXIT_NOTHING_FOUND;
}
