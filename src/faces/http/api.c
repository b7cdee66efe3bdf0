#include "faces/http/api.h"

#include "faces/http/status.h"
#include "questions/json.h"
#include "questions/table.h"

static const char *find_parameter(const void *location, const char *name, size_t nth)
{
    const RequestUrl *url = location;
    return url->argument(url->context, name, nth);
}

static bool write_places(Query *query, const char *command, const Parameters *parameters,
                         Buffer *out, Error *error)
{
    Answer answer;
    return request_answer(query, command, parameters, &answer, error) &&
           shape_answer(out, query, answer.has_targets ? &answer.targets : NULL, &answer.results,
                        error);
}

static bool write_search(Query *query, const Parameters *parameters, Buffer *out, Error *error)
{
    SearchAnswer answer;
    if (!request_search(query, parameters, true, &answer, error))
        return false;
    shape_search(out, &answer);
    return true;
}

static bool write_table(Query *query, const Parameters *parameters, Buffer *out, Error *error)
{
    Arena arena = {0};
    TableAnswer answer;
    bool ok = request_table(query, parameters, &arena, &answer, error) &&
              shape_table(out, query, &answer, error);
    arena_release(&arena);
    return ok;
}

static bool write_status(Query *query, Buffer *out, Error *error)
{
    IndexStatus status;
    if (!query_status(query, &status, error))
        return false;
    shape_status(out, &status, query_tree(query));
    return true;
}

unsigned api_answer(Query *query, const char *command, const RequestUrl *location, Buffer *out,
                    Error *error)
{
    Parameters parameters = {.find = find_parameter, .context = location, .dashes = ""};
    unsigned status = STATUS_BAD_REQUEST;
    bool answered = false;
    if (request_is_known(command)) {
        answered = write_places(query, command, &parameters, out, error);
    } else if (string_equal(command, "search")) {
        answered = write_search(query, &parameters, out, error);
    } else if (string_equal(command, "table")) {
        answered = write_table(query, &parameters, out, error);
    } else if (string_equal(command, "status")) {
        answered = write_status(query, out, error);
    } else {
        error_format(error, "the API has no command '%s'", command);
        status = STATUS_NOT_FOUND;
    }
    if (query_has_failed(query))
        return STATUS_FAILED;
    if (!answered)
        shape_error(out, error->message);
    buffer_add_byte(out, '\n');
    return answered ? STATUS_OK : status;
}
