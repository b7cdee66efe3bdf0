/* refscope status. */
#include "faces/cli/questions.h"
#include "index/driver/settings.h"
#include "query/core/versions.h"
#include "questions/answer_json.h"
#include "questions/json_value.h"

#include <inttypes.h>

static void print_text(Output *output, const char *label, const char *text)
{
    buffer_format(&output->text, "%-13s", label);
    add_printable(&output->text, slice_of(text));
    output_end_line(output);
}

static void print_count(Output *output, const char *label, uint64_t count)
{
    buffer_format(&output->text, "%-13s%" PRIu64 "\n", label, count);
}

static void print_troubles(Invocation *invocation, const char *label, const UnitTrouble *troubles,
                           size_t count)
{
    Output *output = &invocation->output;
    print_count(output, label, count);
    for (size_t i = 0; i < count; i++) {
        buffer_add_string(&output->text, "  ");
        add_printable(&output->text, slice_of(shown_path(invocation, troubles[i].path)));
        buffer_add_string(&output->text, ": ");
        add_printable(&output->text, slice_of(troubles[i].reason));
        output_end_line(output);
    }
}

static void print_files(Output *output, const char *label, FileCount count)
{
    buffer_format(&output->text, "%-13s%" PRIu64 " line%s in %" PRIu64 " file%s\n", label,
                  count.lines, plural(count.lines), count.files, plural(count.files));
}

static int compare_troubles(const void *left, const void *right)
{
    return strcmp(((const UnitTrouble *)left)->path, ((const UnitTrouble *)right)->path);
}

/* Like the settings, the paths of excluded entries are shown only here. */
static void list_excluded_as_skipped(IndexStatus *status, Arena *arena)
{
    UnitTrouble *all =
        arena_allocate(arena, status->skipped_count + status->excluded_count, sizeof *all);
    memcpy(all, status->skipped, status->skipped_count * sizeof *all);
    memcpy(all + status->skipped_count, status->excluded, status->excluded_count * sizeof *all);
    status->skipped = all;
    status->skipped_count += status->excluded_count;
    array_sort(all, status->skipped_count, sizeof *all, compare_troubles);
}

static void print_settings(Invocation *invocation, const char *label, const SettingList *list)
{
    Buffer words = {0};
    vector_each (setting, list)
        buffer_format(&words, " %s", setting_spelling(*setting, &invocation->arena));
    if (words.length)
        print_text(&invocation->output, label, words.data + 1);
    buffer_release(&words);
}

/* Each setting that is set, under the name of its option. */
static json_object *list_value(const SettingList *list)
{
    json_object *object = json_object_new_object();
    vector_each (setting, list) {
        const SettingKind *kind = setting->kind;
        json_object *value = kind->traits & SETTING_FLAG ? json_object_new_boolean(true)
                                                         : string_value(setting->value);
        if (kind->traits & SETTING_LIST) {
            json_object *values = value_member(object, kind->name, json_type_array);
            if (!values)
                value_put(object, kind->name, values = json_object_new_array());
            json_object_array_add(values, value);
        } else {
            value_put(object, kind->name, value);
        }
    }
    return object;
}

static void print_json(Invocation *invocation, const Answer *answer, const Settings *settings)
{
    json_object *object = status_value(invocation->query, answer);
    value_put(object, "settings", settings->exists ? list_value(&settings->list) : NULL);
    if (settings->ignored.count)
        value_put(object, "ignored_settings", list_value(&settings->ignored));
    value_emit(&invocation->output.text, object);
    output_end_line(&invocation->output);
}

static void print_lines(Invocation *invocation, const IndexStatus *status, const Settings *settings)
{
    Output *output = &invocation->output;
    const Tree *tree = query_tree(invocation->query);
    print_text(output, "root", tree->root);
    vector_each (build, &tree->builds)
        print_text(output, "build", build->path);
    if (query_version(invocation->query))
        print_text(output, "version", query_version(invocation->query));
    if (status->commit)
        buffer_format(&output->text, "%-13s%s%s\n", "commit", status->commit,
                      status->is_dirty ? ", with changes that are not committed" : "");
    print_settings(invocation, "settings", &settings->list);
    print_settings(invocation, "ignored", &settings->ignored);
    print_text(output, "compiler", status->clang_version);
    print_count(output, "files", status->files);
    print_count(output, "symbols", status->symbols);
    print_count(output, "occurrences", status->occurrences);
    buffer_format(&output->text,
                  "%-13s%" PRIu64 " (the last run parsed %" PRIu64 ", %" PRIu64 " on a prelude)\n",
                  "units", status->units, status->parsed, status->shared);
    print_troubles(invocation, "failed", status->failed, status->failed_count);
    print_troubles(invocation, "with errors", status->with_errors, status->with_errors_count);
    if (status->read_as_clang_count)
        print_troubles(invocation, "as clang", status->read_as_clang, status->read_as_clang_count);
    print_troubles(invocation, "skipped", status->skipped, status->skipped_count);
    print_files(output, "built code", status->coverage.built);
    print_files(output, "guessed code", status->coverage.guessed);
    if (status->guessed)
        buffer_format(&output->text,
                      "  from %" PRIu64 " unit%s, of which %" PRIu64 " parsed cleanly\n",
                      status->guessed, plural(status->guessed), status->guessed_cleanly);
    print_files(output, "by name only", status->coverage.by_name);
}

bool print_status(Invocation *invocation, const Answer *answer, Error *error)
{
    const char *folder = find_index_folder(invocation, error);
    if (!folder)
        return false;
    Settings settings = {0}; /* Those of the folder are not a kept version's. */
    Error damage;            /* The index answers without them. */
    if (!query_version(invocation->query) &&
        !settings_read(&settings, &invocation->arena, folder, NULL, &damage))
        print_note("%s", damage.message);
    Answer shown = *answer;
    list_excluded_as_skipped(&shown.status, &invocation->arena);
    if (arguments_have(&invocation->arguments, &json_option))
        print_json(invocation, &shown, &settings);
    else
        print_lines(invocation, &shown.status, &settings);
    settings_release(&settings);
    return true;
}
