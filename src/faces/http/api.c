#include "faces/http/api.h"

#include "faces/http/status.h"
#include "questions/answer_json.h"
#include "questions/catalog.h"

static const char *find_value(const void *location, const Parameter *parameter, size_t nth)
{
    const RequestUrl *url = location;
    return url->argument(url->context, parameter->name, nth);
}

static bool write_answer(const Page *page, const QuestionRow *row, const RequestUrl *location)
{
    Inquiry inquiry = {.query = page->query,
                       .values = {find_value, location, ""},
                       .arena = page->arena,
                       .is_for_json = true,
                       .asker = ASKER_VISITOR,
                       .git = page->git ? *page->git : (Git){0}};
    Answer answer;
    return question_ask(row, &inquiry, &answer, page->error) &&
           answer_json(page->out, page->query, &answer, page->error);
}

bool api_runs_git(const char *command)
{
    const QuestionRow *row = question_find(command);
    return row && row->runs_git;
}

unsigned api_answer(const Page *page, const char *command, const RequestUrl *location)
{
    Buffer *out = page->out;
    Error *error = page->error;
    const QuestionRow *row = question_find(command);
    bool is_offered = row && (!row->runs_git || page->git);
    unsigned status = is_offered ? STATUS_BAD_REQUEST : STATUS_NOT_FOUND;
    bool answered = is_offered && write_answer(page, row, location);
    if (!is_offered)
        error_format(error, "the API has no command '%s'%s", command,
                     row ? " unless the server runs with --history" : "");
    if (query_has_failed(page->query))
        return STATUS_FAILED;
    if (!answered)
        error_json(out, error->message);
    buffer_add_byte(out, '\n');
    return answered ? STATUS_OK : status;
}
