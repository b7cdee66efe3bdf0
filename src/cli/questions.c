/* The commands that list places: the questions about a target, and unused. */
#include "cli/listing.h"
#include "json/shapes.h"

ExitCode run_question(Invocation *invocation, Error *error)
{
    Output *output = &invocation->output;
    Parameters parameters = parameters_of(invocation);
    Answer answer;
    if (!request_answer(invocation->query, invocation->command->name, &parameters, &answer, error))
        return EXIT_ERROR;
    const Results *results = &answer.results;
    if (arguments_have(&invocation->arguments, OPTION_JSON)) {
        if (!shape_answer(&output->text, invocation->query,
                          answer.has_targets ? &answer.targets : NULL, results, error))
            return EXIT_ERROR;
        output_end_line(output);
    } else {
        print_results(invocation, results, invocation->command->remark);
        output_flush(output);
        if (answer.has_targets && !answer.targets.count && !results->total)
            print_note("'%s' names no symbol in the index", invocation->operands.items[0]);
        else if (results->truncated && !output->failure)
            print_note("showing %zu of %zu results; --limit 0 shows all", results->count,
                       results->total);
    }
    return results->count ? EXIT_DONE : EXIT_NOTHING_FOUND;
}
