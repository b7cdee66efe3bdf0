/* The commands that list places: the questions about a target and unused. */
#include "cli/listing.h"
#include "query/target.h"
#include "json/shapes.h"

static bool read_roles(const Arguments *arguments, uint32_t *roles, Error *error)
{
    vector_each (name, &arguments->values[OPTION_ROLE]) {
        uint32_t role = role_of_use(*name);
        if (!role)
            return error_set(error, "--role takes read, write, call or address, not '%s'", *name);
        *roles |= role;
    }
    return true;
}

static bool read_file_filter(const Arguments *arguments, FileFilter *filter, Error *error)
{
    const char *origin = arguments_text(arguments, OPTION_ORIGIN);
    *filter = (FileFilter){arguments_text(arguments, OPTION_PATH), origin_of_name(origin)};
    return !origin || filter->origin != ORIGIN_ANY ||
           error_set(error, "--origin takes written or generated, not '%s'", origin);
}

/* `targets` is NULL for a command that has none. */
static ExitCode answer(Invocation *invocation, const SymbolList *targets, const Results *results,
                       Remark remark, Error *error)
{
    Output *output = &invocation->output;
    if (arguments_have(&invocation->arguments, OPTION_JSON)) {
        if (!shape_answer(&output->text, invocation->query, targets, results, error))
            return EXIT_ERROR;
        output_end_line(output);
    } else {
        print_results(invocation, results, remark);
        output_flush(output);
        if (targets && !targets->count)
            print_note("'%s' names no symbol in the index", invocation->operands.items[0]);
        else if (results->truncated && !output->failure)
            print_note("showing %zu of %zu results; --limit 0 shows all", results->count,
                       results->total);
    }
    return results->count ? EXIT_DONE : EXIT_NOTHING_FOUND;
}

static Remark remark_for(QuestionKind kind)
{
    if (kind == ASK_CALLERS)
        return REMARK_CALLER;
    return kind == ASK_CALLEES ? REMARK_CALLEE : REMARK_NONE;
}

ExitCode run_question(Invocation *invocation, Error *error)
{
    const Arguments *arguments = &invocation->arguments;
    Question question = {.kind = invocation->command->question};
    Results results;
    if (!read_roles(arguments, &question.roles, error) ||
        !read_file_filter(arguments, &question.files, error) ||
        !arguments_number(arguments, OPTION_DEPTH, 1, &question.depth, error) ||
        !read_paging(arguments, 0, &question.paging, error) ||
        !query_target(invocation->query, invocation->operands.items[0], invocation->working_folder,
                      &question.symbols, error) ||
        !query_ask(invocation->query, &question, &results, error))
        return EXIT_ERROR;
    return answer(invocation, &question.symbols, &results, remark_for(question.kind), error);
}

ExitCode run_unused(Invocation *invocation, Error *error)
{
    const Arguments *arguments = &invocation->arguments;
    UnusedQuestion question = {.path = "", .doubtful = arguments_have(arguments, OPTION_DOUBTFUL)};
    if (invocation->operands.count &&
        !query_find_path(invocation->query, invocation->operands.items[0],
                         invocation->working_folder, &question.path, error))
        return EXIT_ERROR;
    Results results;
    if (!read_paging(arguments, 0, &question.paging, error) ||
        !query_unused(invocation->query, &question, &results, error))
        return EXIT_ERROR;
    return answer(invocation, NULL, &results, REMARK_SYMBOL, error);
}
