#include "faces/http/api.h"

#include "faces/http/status.h"
#include "questions/answer_json.h"
#include "questions/catalog.h"

static const char *find_value(const void *location, const Parameter *parameter, size_t nth)
{
    const RequestUrl *url = location;
    return url->argument(url->context, parameter->name, nth);
}

static bool write_answer(Query *query, const QuestionRow *row, const RequestUrl *location,
                         Buffer *out, Error *error)
{
    Arena arena = {0};
    Inquiry inquiry = {
        .query = query, .values = {find_value, location, ""}, .arena = &arena, .is_for_json = true};
    Answer answer;
    bool ok =
        question_ask(row, &inquiry, &answer, error) && answer_json(out, query, &answer, error);
    arena_release(&arena);
    return ok;
}

unsigned api_answer(Query *query, const char *command, const RequestUrl *location, Buffer *out,
                    Error *error)
{
    const QuestionRow *row = question_find(command);
    bool is_offered = row && !row->runs_git;
    unsigned status = is_offered ? STATUS_BAD_REQUEST : STATUS_NOT_FOUND;
    bool answered = is_offered ? write_answer(query, row, location, out, error)
                               : error_set(error, "the API has no command '%s'", command);
    if (query_has_failed(query))
        return STATUS_FAILED;
    if (!answered)
        error_json(out, error->message);
    buffer_add_byte(out, '\n');
    return answered ? STATUS_OK : status;
}
