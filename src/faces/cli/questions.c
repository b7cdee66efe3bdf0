/* Runs any row of the table of questions as a command. */
#include "faces/cli/questions.h"

#include "questions/answer_json.h"

static bool print_places(Invocation *invocation, const Answer *answer, Error *error)
{
    const Results *results = &answer->results;
    if (!print_results(invocation, results, invocation->command->question->remark, error))
        return false;
    output_flush(&invocation->output);
    if (results->truncated && !invocation->output.failure)
        print_note("showing %zu of %s%zu results; --limit 0 shows all", results->count,
                   results->is_uncounted ? "at least " : "", results->total);
    if (answer->unknown_target && !results->total)
        note_unknown_target(invocation, answer->unknown_target);
    return true;
}

static bool print_text(Invocation *invocation, const Answer *answer, Error *error)
{
    static PrintFunction *const printers[] = {
        [ANSWER_PLACES] = print_places,
        [ANSWER_SEARCH] = print_search,
        [ANSWER_TABLE] = print_table,
        [ANSWER_STATUS] = print_status,
    };
    if (!printers[answer->kind](invocation, answer, error))
        return false;
    output_flush(&invocation->output);
    for (size_t i = 0; i < answer->note_count && !invocation->output.failure; i++)
        print_note("%s", answer->notes[i]);
    return true;
}

static bool print_json(Invocation *invocation, const Answer *answer, Error *error)
{
    if (answer->kind == ANSWER_STATUS)
        return print_status(invocation, answer, error);
    if (!answer_json(&invocation->output.text, invocation->query, answer, error))
        return false;
    output_end_line(&invocation->output);
    return true;
}

ExitCode run_question(Invocation *invocation, Error *error)
{
    Inquiry inquiry = {.query = invocation->query,
                       .values = invocation->values,
                       .working_folder = invocation->working_folder,
                       .arena = &invocation->arena,
                       .is_for_json = arguments_have(&invocation->arguments, &json_option)};
    inquiry.needs_no_total = !inquiry.is_for_json;
    if (inquiry.is_for_json && arguments_have(&invocation->arguments, &csv_option)) {
        error_format(error, "--csv and --json cannot be combined");
        return EXIT_ERROR;
    }
    Answer answer;
    if (!question_ask(invocation->command->question, &inquiry, &answer, error) ||
        !(inquiry.is_for_json ? print_json : print_text)(invocation, &answer, error))
        return EXIT_ERROR;
    return answer_has_results(&answer) ? EXIT_DONE : EXIT_NOTHING_FOUND;
}
