/* The answer of `status` as JSON. */
#include "questions/answer_json.h"

#include "query/core/versions.h"
#include "questions/json_value.h"

static json_object *troubles_value(const UnitTrouble *troubles, size_t count)
{
    json_object *array = json_object_new_array();
    for (size_t i = 0; i < count; i++) {
        json_object *object = json_object_new_object();
        value_put(object, "path", string_value(troubles[i].path));
        value_put(object, "reason", string_value(troubles[i].reason));
        json_object_array_add(array, object);
    }
    return array;
}

static json_object *count_value(FileCount count)
{
    json_object *object = json_object_new_object();
    value_put(object, "files", number_value(count.files));
    value_put(object, "lines", number_value(count.lines));
    return object;
}

static json_object *coverage_value(const CodeCoverage *coverage)
{
    json_object *object = json_object_new_object();
    value_put(object, "built", count_value(coverage->built));
    value_put(object, "guessed", count_value(coverage->guessed));
    value_put(object, "name", count_value(coverage->by_name));
    return object;
}

json_object *status_value(Query *query, const Answer *answer)
{
    const IndexStatus *status = &answer->status;
    json_object *object = json_object_new_object();
    value_put(object, "root", string_value(query_tree(query)->root));
    value_put(object, "version", string_value(query_version(query)));
    value_put(object, "commit", string_value(status->commit));
    value_put(object, "dirty", json_object_new_boolean(status->is_dirty));
    value_put(object, "clang_version", string_value(status->clang_version));
    value_put(object, "files", number_value(status->files));
    value_put(object, "symbols", number_value(status->symbols));
    value_put(object, "occurrences", number_value(status->occurrences));
    value_put(object, "units", number_value(status->units));
    value_put(object, "parsed", number_value(status->parsed));
    value_put(object, "shared", number_value(status->shared));
    value_put(object, "failed", troubles_value(status->failed, status->failed_count));
    value_put(object, "with_errors",
              troubles_value(status->with_errors, status->with_errors_count));
    value_put(object, "read_as_clang",
              troubles_value(status->read_as_clang, status->read_as_clang_count));
    value_put(object, "guessed", number_value(status->guessed));
    value_put(object, "guessed_cleanly", number_value(status->guessed_cleanly));
    value_put(object, "skipped", troubles_value(status->skipped, status->skipped_count));
    value_put(object, "coverage", coverage_value(&status->coverage));
    if (answer->note_count)
        value_put(object, "notes", notes_value(answer));
    return object;
}
