/* The commands that list places: the questions about a target, unused and impact. */
#include "faces/cli/listing.h"
#include "questions/impact.h"
#include "questions/json.h"

static ExitCode print_answer(Invocation *invocation, const Answer *answer, Error *error)
{
    Output *output = &invocation->output;
    const Results *results = &answer->results;
    if (arguments_have(&invocation->arguments, OPTION_JSON)) {
        if (!shape_answer(&output->text, invocation->query,
                          answer->has_targets ? &answer->targets : NULL, results, error))
            return EXIT_ERROR;
        output_end_line(output);
    } else {
        if (!print_results(invocation, results, invocation->command->remark, error))
            return EXIT_ERROR;
        output_flush(output);
        if (results->truncated && !output->failure)
            print_note("showing %zu of %zu results; --limit 0 shows all", results->count,
                       results->total);
    }
    return results->count ? EXIT_DONE : EXIT_NOTHING_FOUND;
}

ExitCode run_question(Invocation *invocation, Error *error)
{
    Parameters parameters = parameters_of(invocation);
    Answer answer;
    if (!request_answer(invocation->query, invocation->command->name, &parameters, &answer, error))
        return EXIT_ERROR;
    ExitCode code = print_answer(invocation, &answer, error);
    if (answer.has_targets && !answer.targets.count && !answer.results.total &&
        !arguments_have(&invocation->arguments, OPTION_JSON))
        note_unknown_target(invocation);
    return code;
}

ExitCode run_impact(Invocation *invocation, Error *error)
{
    Parameters parameters = parameters_of(invocation);
    Answer answer;
    if (!impact_answer(invocation->query, &parameters, &invocation->arena, &answer, error))
        return EXIT_ERROR;
    return print_answer(invocation, &answer, error);
}
