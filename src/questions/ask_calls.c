/* What the questions about calls have beyond other lists of places. */
#include "questions/ask.h"

#include "query/calls/chains.h"
#include "query/core/target.h"
#include "questions/report.h"

static bool note_addresses(const Inquiry *inquiry, Answer *answer, Error *error)
{
    enum { PLACES_NAMED = 3 };
    Results taken;
    Reach reach;
    /* Only a filter can have hidden callers, and only then need they be looked for again. */
    bool is_filtered = parameter_is_set(&inquiry->values, &direct_option) ||
                       parameter_text(&inquiry->values, &path_option) ||
                       parameter_text(&inquiry->values, &origin_option);
    if (!inquiry_reach(inquiry, &reach, error) ||
        !(is_filtered ? query_addresses_of_uncalled : query_addresses)(
            inquiry->query, answer->targets, reach, PLACES_NAMED, &taken, error))
        return false;
    if (!taken.count)
        return true;
    Report report = {.inquiry = inquiry};
    Buffer note = {0};
    buffer_add_string(&note, "no call of it is known, but its address is taken at ");
    vector_each (result, &taken)
        buffer_format(&note, "%s%s:%u", result == taken.items ? "" : ", ",
                      report_path(&report, result->place.path), result->place.line);
    if (taken.truncated)
        buffer_format(&note, " and %zu more; `refs --role address` lists them",
                      taken.total - taken.count);
    answer_add_note(answer, arena_slice(inquiry->arena, buffer_slice(&note)));
    buffer_release(&note);
    return true;
}

bool ask_calls(const QuestionRow *row, const Inquiry *inquiry, Answer *answer, Error *error)
{
    return ask_about_target(row, inquiry, answer, error) &&
           (row->kind != ASK_CALLERS || answer->results.total ||
            note_addresses(inquiry, answer, error));
}

static void name_chains(const Inquiry *inquiry, Answer *answer)
{
    uint32_t count = answer->results.count ? vector_last(&answer->results).chain : 0;
    if (count < 2)
        return;
    const char **headings = (const char **)arena_allocate(inquiry->arena, count, sizeof *headings);
    for (uint32_t i = 0; i < count; i++)
        headings[i] = arena_format(inquiry->arena, "chain %u:", i + 1);
    answer->headings = headings;
}

bool ask_path(const QuestionRow *row, const Inquiry *inquiry, Answer *answer, Error *error)
{
    (void)row;
    const ParameterValues *values = &inquiry->values;
    ChainQuestion question = {.is_direct = parameter_is_set(values, &direct_option),
                              .with_via = parameter_is_set(values, &via_option),
                              .count = parameter_number(values, &chains_option, 1)};
    const char *to = parameter_text(values, &to_operand);
    if (!inquiry_reach(inquiry, &question.reach, error) ||
        !inquiry_find_targets(inquiry, parameter_text(values, &from_operand), answer, error) ||
        !query_target(inquiry->query, to, inquiry->working_folder, &question.to, error))
        return false;
    question.from = answer->targets;
    if (question.from.count && !question.to.count)
        answer->unknown_target = to;
    if (!query_chains(inquiry->query, &question, &answer->results, error))
        return false;
    if (!answer->results.count && !answer->unknown_target)
        answer_add_note(answer, question.is_direct ? "no chain of direct calls is known"
                                                   : "no chain of calls is known");
    bool has_guesses = false;
    vector_each (call, &answer->results)
        has_guesses |= call->basis == BASIS_GUESSED;
    if (has_guesses)
        answer_add_note(
            answer, "some of these calls are in code that the build skips; --built avoids that");
    name_chains(inquiry, answer);
    return true;
}
