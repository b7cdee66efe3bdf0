/* Runs any row of the table of questions as a command. */
#include "faces/cli/questions.h"

#include "questions/answer_json.h"

static void note_page(Invocation *invocation, const Answer *answer, ReportPage page)
{
    output_flush(&invocation->output);
    if (page.truncated && !invocation->output.failure)
        print_note("showing %zu of %s%zu results; --limit 0 shows all", page.count,
                   page.is_uncounted ? "at least " : "", page.total);
    if (answer->unknown_target && !page.total)
        note_unknown_target(invocation, answer->unknown_target);
}

static bool print_places(Invocation *invocation, const Answer *answer, Error *error)
{
    const Results *results = &answer->results;
    Output *output = &invocation->output;
    buffer_add_slice(&output->text, answer->report);
    size_t first = 0;
    do {
        Results group = results_group_at(results, first);
        if (answer->headings && group.count) {
            buffer_add_string(&output->text, first || answer->report.length ? "\n" : "");
            add_printable(&output->text, slice_of(answer->headings[group.items->group - 1]));
            output_end_line(output);
        }
        if (!print_results(invocation, &group, invocation->command->question->remark, error))
            return false;
        first += group.count;
    } while (first < results->count);
    note_page(
        invocation, answer,
        (ReportPage){results->count, results->total, results->truncated, results->is_uncounted});
    return true;
}

static bool print_report(Invocation *invocation, const Answer *answer, Error *error)
{
    (void)error;
    buffer_add_slice(&invocation->output.text, answer->report);
    note_page(invocation, answer, answer->page);
    return true;
}

static bool print_text(Invocation *invocation, const Answer *answer, Error *error)
{
    static PrintFunction *const printers[] = {
        [ANSWER_PLACES] = print_places, [ANSWER_SEARCH] = print_search,
        [ANSWER_TABLE] = print_table,   [ANSWER_STATUS] = print_status,
        [ANSWER_REPORT] = print_report,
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
                       .shows_disk_paths = true,
                       .asker = ASKER_OWNER,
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
