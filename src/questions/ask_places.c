/* The questions that list places, and need nothing but the index. */
#include "questions/ask.h"

#include "query/browse/includes.h"
#include "query/core/target.h"
#include "query/core/text.h"
#include "query/origins/origin.h"

static uint32_t read_roles(const ParameterValues *values)
{
    uint32_t roles = 0;
    const char *name = NULL;
    for (size_t nth = 0; (name = parameter_nth(values, &role_option, nth)); nth++)
        roles |= role_of_use(name);
    return roles;
}

static Origin read_origin(const ParameterValues *values)
{
    return origin_of_name(parameter_text(values, &origin_option));
}

bool ask_about_target(const QuestionRow *row, const Inquiry *inquiry, Answer *answer, Error *error)
{
    const ParameterValues *values = &inquiry->values;
    if (!inquiry_find_targets(inquiry, parameter_text(values, &target_operand), answer, error))
        return false;
    if (row->kind == ASK_REFERENCES &&
        !query_with_generated(inquiry->query, &answer->targets, error))
        return false;
    Question question = {.kind = row->kind,
                         .symbols = answer->targets,
                         .roles = read_roles(values),
                         .files = {parameter_text(values, &path_option), read_origin(values)},
                         .depth = parameter_number(values, &depth_option, 0),
                         .paging = inquiry_paging(inquiry, 0)};
    return query_ask(inquiry->query, &question, &answer->results, error);
}

bool ask_origin(const QuestionRow *row, const Inquiry *inquiry, Answer *answer, Error *error)
{
    (void)row;
    const char *target = parameter_text(&inquiry->values, &target_operand);
    if (!inquiry_find_targets(inquiry, target, answer, error))
        return false;
    Position place = query_target_place(inquiry->query, target, inquiry->working_folder);
    return query_origins(inquiry->query, answer->targets, place, inquiry_paging(inquiry, 0),
                         &answer->results, error);
}

bool ask_unused(const QuestionRow *row, const Inquiry *inquiry, Answer *answer, Error *error)
{
    (void)row;
    const ParameterValues *values = &inquiry->values;
    UnusedQuestion question = {.path = "",
                               .doubtful = parameter_is_set(values, &doubtful_option),
                               .only_generated = parameter_is_set(values, &only_generated_option),
                               .origin = read_origin(values),
                               .paging = inquiry_paging(inquiry, 0)};
    const char *path = parameter_text(values, &folder_operand);
    return (!path || query_find_path(inquiry->query, path, inquiry->working_folder, &question.path,
                                     error)) &&
           query_unused(inquiry->query, &question, &answer->results, error);
}

static bool find_file(const Inquiry *inquiry, const char **path, Error *error)
{
    const char *typed = parameter_text(&inquiry->values, &file_operand);
    if (!query_find_file(inquiry->query, typed, inquiry->working_folder, path, error))
        return false;
    query_cite(inquiry->query, *path);
    return true;
}

bool ask_includes(const QuestionRow *row, const Inquiry *inquiry, Answer *answer, Error *error)
{
    (void)row;
    const char *path = NULL;
    if (!find_file(inquiry, &path, error) ||
        !query_included_files(inquiry->query, path, inquiry_paging(inquiry, 0), &answer->results,
                              error))
        return false;
    if (!answer->results.total && !query_is_compiled(inquiry->query, path))
        answer_add_note(
            answer,
            arena_format(inquiry->arena,
                         "no unit that gave facts has read %s, so what it includes is not known",
                         path));
    return true;
}

bool ask_includers(const QuestionRow *row, const Inquiry *inquiry, Answer *answer, Error *error)
{
    (void)row;
    const char *path = NULL;
    return find_file(inquiry, &path, error) &&
           query_including_lines(inquiry->query, path, inquiry_paging(inquiry, 0), &answer->results,
                                 error);
}
