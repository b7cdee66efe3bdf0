#include "questions/request.h"

#include "query/core/target.h"
#include "query/core/text.h"
#include "query/origins/origin.h"

enum { SEARCH_LIMIT = 50 };

typedef struct Asker Asker;

struct Asker {
    const char *command;
    bool (*ask)(const Asker *asker, Query *query, const Parameters *parameters, Answer *answer,
                Error *error);
    QuestionKind kind; /* for ask_about_target */
};

static bool read_roles(const Parameters *parameters, uint32_t *roles, Error *error)
{
    const char *name = NULL;
    for (size_t nth = 0; (name = parameters->find(parameters->context, "role", nth)); nth++) {
        uint32_t role = role_of_use(name);
        if (!role)
            return error_set(error, "%srole takes read, write, call or address, not '%s'",
                             parameters->dashes, name);
        *roles |= role;
    }
    return true;
}

static bool read_file_filter(const Parameters *parameters, FileFilter *filter, Error *error)
{
    const char *origin = parameter_text(parameters, "origin");
    *filter = (FileFilter){parameter_text(parameters, "path"), origin_of_name(origin)};
    return !origin || filter->origin != ORIGIN_ANY ||
           error_set(error, "%sorigin takes written or generated, not '%s'", parameters->dashes,
                     origin);
}

static bool read_target(Query *query, const Parameters *parameters, Answer *answer, Error *error)
{
    const char *target = parameter_text(parameters, "target");
    if (!target)
        return error_set(error, "a target is needed, such as a symbol's name");
    answer->has_targets = true;
    return query_target(query, target, parameters->working_folder, &answer->targets, error);
}

static bool ask_about_target(const Asker *asker, Query *query, const Parameters *parameters,
                             Answer *answer, Error *error)
{
    Question question = {.kind = asker->kind};
    if (!read_roles(parameters, &question.roles, error) ||
        !read_file_filter(parameters, &question.files, error) ||
        !parameter_number(parameters, "depth", 1, &question.depth, error) ||
        !parameter_paging(parameters, 0, &question.paging, error) ||
        !read_target(query, parameters, answer, error))
        return false;
    if (asker->kind == ASK_REFERENCES && !query_with_generated(query, &answer->targets, error))
        return false;
    question.symbols = answer->targets;
    return query_ask(query, &question, &answer->results, error);
}

static bool ask_origin(const Asker *asker, Query *query, const Parameters *parameters,
                       Answer *answer, Error *error)
{
    (void)asker;
    Paging paging;
    if (!parameter_paging(parameters, 0, &paging, error) ||
        !read_target(query, parameters, answer, error))
        return false;
    Position place =
        query_target_place(query, parameter_text(parameters, "target"), parameters->working_folder);
    return query_origins(query, answer->targets, place, paging, &answer->results, error);
}

static bool ask_unused(const Asker *asker, Query *query, const Parameters *parameters,
                       Answer *answer, Error *error)
{
    (void)asker;
    UnusedQuestion question = {.path = "",
                               .doubtful = parameter_is_set(parameters, "doubtful"),
                               .only_generated = parameter_is_set(parameters, "only-generated")};
    FileFilter files;
    if (!read_file_filter(parameters, &files, error))
        return false;
    question.origin = files.origin;
    const char *path = parameter_text(parameters, "target");
    return (!path ||
            query_find_path(query, path, parameters->working_folder, &question.path, error)) &&
           parameter_paging(parameters, 0, &question.paging, error) &&
           query_unused(query, &question, &answer->results, error);
}

static const Asker askers[] = {
    {"def", ask_about_target, ASK_DEFINITIONS},
    {"decls", ask_about_target, ASK_DECLARATIONS},
    {"refs", ask_about_target, ASK_REFERENCES},
    {"derived", ask_about_target, ASK_DERIVED},
    {"overrides", ask_about_target, ASK_OVERRIDES},
    {"overriders", ask_about_target, ASK_OVERRIDERS},
    {"callers", ask_about_target, ASK_CALLERS},
    {"callees", ask_about_target, ASK_CALLEES},
    {.command = "origin", .ask = ask_origin},
    {.command = "unused", .ask = ask_unused},
};

static const Asker *find_asker(const char *command)
{
    for (size_t i = 0; i < COUNT_OF(askers); i++)
        if (string_equal(askers[i].command, command))
            return &askers[i];
    return NULL;
}

bool request_is_known(const char *command)
{
    return find_asker(command) != NULL;
}

bool request_answer(Query *query, const char *command, const Parameters *parameters, Answer *answer,
                    Error *error)
{
    const Asker *asker = find_asker(command);
    *answer = (Answer){0};
    if (!asker)
        return error_set(error, "unknown command '%s'", command);
    if (!asker->ask(asker, query, parameters, answer, error))
        return false;
    query_cite_results(query, &answer->results);
    return true;
}

bool request_search(Query *query, const Parameters *parameters, bool summarizes,
                    SearchAnswer *answer, Error *error)
{
    SearchQuestion question = {.text = parameter_text(parameters, "q"),
                               .is_regex = parameter_is_set(parameters, "regex"),
                               .summarizes = summarizes};
    if (!question.text)
        return error_set(error, "a search needs q, the text to look for");
    if (!parameter_paging(parameters, SEARCH_LIMIT, &question.paging, error) ||
        !query_search_all(query, &question, answer, error))
        return false;
    query_cite_results(query, &answer->symbols);
    query_cite_results(query, &answer->files);
    query_cite_results(query, &answer->lines);
    return true;
}
