/* The questions that list places, and need nothing but the index. */
#include "questions/ask.h"

#include "query/browse/browse.h"
#include "query/browse/includes.h"
#include "query/core/target.h"
#include "query/core/text.h"
#include "query/origins/origin.h"
#include "text/terminal.h"

static uint32_t read_roles(const ParameterValues *values)
{
    uint32_t roles = 0;
    const char *name = NULL;
    for (size_t nth = 0; (name = parameter_nth(values, &role_option, nth)); nth++)
        roles |= role_of_use(name);
    return roles;
}

static const char *verb_of(QuestionKind kind)
{
    if (kind == ASK_DEFINITIONS)
        return "define";
    return kind == ASK_DECLARATIONS ? "declare" : "name";
}

static void note_files_elsewhere(const Inquiry *inquiry, const char *verb, const char *whom,
                                 Answer *answer)
{
    size_t files = answer->results.elsewhere;
    if (files)
        answer_add_note(answer, arena_format(inquiry->arena,
                                             "%zu %sfile%s %s%s %s in code that the build skips; "
                                             "--everywhere adds %s",
                                             files, answer->results.total ? "more " : "",
                                             plural(files), verb, files == 1 ? "s" : "", whom,
                                             files == 1 ? "that" : "those"));
}

/* Without a compiler, only a call can be told from other uses. So a question for another role
 * passes over all that is known by name, even with --everywhere. */
static bool note_unknown_roles(const Inquiry *inquiry, Question question, Answer *answer,
                               Error *error)
{
    if (!(question.roles & ~(uint32_t)ROLE_CALL) || question.reach == REACH_BUILT)
        return true;
    question.roles = 0;
    question.reach = REACH_USUAL;
    question.paging = (Paging){.offset = SIZE_MAX};
    Results uses;
    if (!query_ask(inquiry->query, &question, &uses, error))
        return false;
    if (uses.elsewhere)
        answer_add_note(answer, "code that the build skips names it too, in roles that are not "
                                "known; --everywhere without --role shows where");
    return true;
}

static void note_declarations(Answer *answer)
{
    vector_each (result, &answer->results)
        if (!(result->roles & ROLE_DECLARATION))
            return;
    if (answer->results.count)
        answer_add_note(answer, "no definition of it is known, so these are its declarations");
}

/* A name does not show who derives from a class or overrides a method, but it shows where to look.
 */
static bool note_unknown_relations(const Inquiry *inquiry, Answer *answer, Error *error)
{
    Results uses;
    Question question = {.kind = ASK_REFERENCES,
                         .counts_elsewhere = true,
                         .symbols = answer->targets,
                         .paging.offset = SIZE_MAX};
    Results definitions;
    Question defining = question;
    defining.kind = ASK_DEFINITIONS;
    defining.symbols.is_bare_name = true;
    if (!query_ask(inquiry->query, &question, &uses, error) ||
        !query_ask(inquiry->query, &defining, &definitions, error))
        return false;
    if (uses.elsewhere || definitions.elsewhere)
        answer_add_note(answer, "code that the build skips has that name too, and may have more; "
                                "`refs` and `def` with --everywhere show where");
    return true;
}

bool ask_about_target(const QuestionRow *row, const Inquiry *inquiry, Answer *answer, Error *error)
{
    const ParameterValues *values = &inquiry->values;
    if (!inquiry_find_targets(inquiry, parameter_text(values, &target_operand), answer, error))
        return false;
    if (row->kind == ASK_REFERENCES &&
        !query_with_counterparts(inquiry->query, &answer->targets, error))
        return false;
    enum { TREE_DEPTH = 3 };
    bool is_tree = parameter_is_set(values, &tree_option);
    Question question = {.kind = row->kind,
                         .counts_elsewhere = true,
                         .symbols = answer->targets,
                         .roles = read_roles(values),
                         .files = inquiry_files(inquiry),
                         .depth = parameter_number(values, &depth_option, is_tree ? TREE_DEPTH : 1),
                         .is_direct = parameter_is_set(values, &direct_option),
                         .as_tree = is_tree,
                         .with_via = parameter_is_set(values, &via_option),
                         .paging = inquiry_paging(inquiry, 0)};
    if (!inquiry_reach(inquiry, &question.reach, error) ||
        !query_ask(inquiry->query, &question, &answer->results, error))
        return false;
    if (row->kind == ASK_DEFINITIONS)
        note_declarations(answer);
    bool is_deep = row->kind == ASK_CALLERS && question.depth > 1;
    note_files_elsewhere(inquiry, verb_of(row->kind), is_deep ? "it or its callers" : "it", answer);
    if (!note_unknown_roles(inquiry, question, answer, error))
        return false;
    return (row->kind != ASK_DERIVED && row->kind != ASK_OVERRIDERS) ||
           note_unknown_relations(inquiry, answer, error);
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
                               .kinds = inquiry_kinds(inquiry),
                               .origin = inquiry_files(inquiry).origin,
                               .needs_no_total = inquiry->needs_no_total,
                               .paging = inquiry_paging(inquiry, 0)};
    const char *path = parameter_text(values, &folder_operand);
    if (path &&
        !query_find_path(inquiry->query, path, inquiry->working_folder, &question.path, error))
        return false;
    if (!query_has_built_code(inquiry->query, question.path))
        answer_add_note(answer,
                        "nothing there was built, so what is unreferenced there is not known");
    return query_unused(inquiry->query, &question, &answer->results, error);
}

static bool read_include_question(const Inquiry *inquiry, IncludeQuestion *question, Error *error)
{
    const char *typed = parameter_text(&inquiry->values, &file_operand);
    *question = (IncludeQuestion){.paging = inquiry_paging(inquiry, 0)};
    if (!query_find_file(inquiry->query, typed, inquiry->working_folder, &question->path, error))
        return false;
    query_cite(inquiry->query, question->path);
    return inquiry_reach(inquiry, &question->reach, error);
}

bool ask_includes(const QuestionRow *row, const Inquiry *inquiry, Answer *answer, Error *error)
{
    (void)row;
    IncludeQuestion question;
    if (!read_include_question(inquiry, &question, error) ||
        !query_included_files(inquiry->query, question, &answer->results, error))
        return false;
    size_t files = answer->results.elsewhere;
    if (files)
        answer_add_note(
            answer,
            arena_format(
                inquiry->arena,
                "it includes %zu %sfile%s in code that the build skips; --everywhere adds %s",
                files, answer->results.total ? "more " : "", plural(files),
                files == 1 ? "that" : "those"));
    if (!query_knows_includes(inquiry->query, question.path))
        answer_add_note(
            answer,
            arena_format(inquiry->arena,
                         "no unit that gave facts has read %s, so what it includes is not known",
                         question.path));
    return true;
}

/* FILE:LINE */
static bool read_region_question(const Inquiry *inquiry, IncludeQuestion *question, Answer *answer,
                                 Error *error)
{
    Position place;
    *question = (IncludeQuestion){.paging = inquiry_paging(inquiry, 0)};
    if (!query_target_spot(inquiry->query, parameter_text(&inquiry->values, &included_operand),
                           inquiry->working_folder, &place, error) ||
        !query_region_of_line(inquiry->query, place.path, place.line, &question->region, error))
        return false;
    question->path = place.path;
    query_cite(inquiry->query, place.path);
    if (!question->region)
        answer_add_note(answer, "no conditional outside an include guard is known to hold that "
                                "line, so these are all the includers");
    else if (question->region->skip_reason)
        answer_add_note(answer,
                        arena_format(inquiry->arena, "the build skips that line, because %s",
                                     question->region->skip_reason));
    return inquiry_reach(inquiry, &question->reach, error);
}

/* A file's own name may end in a colon and digits. */
static bool names_a_line(const Inquiry *inquiry)
{
    const char *typed = parameter_text(&inquiry->values, &included_operand);
    const char *colon = strrchr(typed, ':');
    const char *path = NULL;
    Error ignored;
    return colon && colon[1] && !colon[1 + strspn(colon + 1, "0123456789")] &&
           !query_find_file(inquiry->query, typed, inquiry->working_folder, &path, &ignored);
}

bool ask_includers(const QuestionRow *row, const Inquiry *inquiry, Answer *answer, Error *error)
{
    (void)row;
    IncludeQuestion question;
    if (!(names_a_line(inquiry) ? read_region_question(inquiry, &question, answer, error)
                                : read_include_question(inquiry, &question, error)) ||
        !query_including_lines(inquiry->query, question, &answer->results, error))
        return false;
    note_files_elsewhere(inquiry, "include", "it", answer);
    return true;
}
