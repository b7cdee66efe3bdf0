#include "index/front/tablegen/run.h"

#include "base/file.h"
#include "base/process.h"

enum { LONGEST_COMPLAINT = 400 };

/* The first line that speaks of an error, else the first line. */
static Slice first_complaint(const char *text)
{
    const char *line = strstr(text, "error:");
    while (line && line > text && line[-1] != '\n')
        line--;
    line = line ? line : text;
    return (Slice){line, MIN(strcspn(line, "\n"), LONGEST_COMPLAINT)};
}

static bool judge(const ProcessResult *result, unsigned timeout_seconds, Error *error)
{
    if (result->was_late)
        return error_set(error, "it ran for more than %u s (see --timeout)", timeout_seconds);
    if (result->signal)
        return error_set(error, "it crashed (%s)", strsignal(result->signal));
    Slice complaint = first_complaint(buffer_string(&result->errors));
    return result->status == 0 ||
           error_set(error, "it ended with status %d%s%.*s", result->status,
                     complaint.length ? ": " : "", SLICE_ARGUMENTS(complaint));
}

static bool feed(void *parser, Slice bytes, Error *error)
{
    return records_feed(parser, bytes, error);
}

bool tablegen_run(const char *program, const Recipe *recipe, unsigned timeout_seconds,
                  RecordParser *parser, Error *error)
{
    Arena arena = {0};
    Strings words = {0};
    vector_push(&words, program);
    vector_push(&words, "--print-detailed-records");
    vector_each (folder, &recipe->folders)
        vector_push(&words, arena_format(&arena, "-I%s", *folder));
    vector_each (macro, &recipe->macros)
        if (**macro) /* A bare -D would swallow the next word. */
            vector_push(&words, arena_format(&arena, "-D%s", *macro));
    vector_push(&words, recipe->file);
    vector_push(&words, NULL);

    Program command = {.arguments = words.items,
                       .folder = file_is_folder(recipe->directory) ? recipe->directory : NULL};
    ProcessResult result;
    bool has_run =
        process_run(&command, (Watch){timeout_seconds, feed, .context = parser}, &result, error) &&
        judge(&result, timeout_seconds, error);
    process_result_release(&result);
    vector_release(&words);
    arena_release(&arena);
    return has_run;
}
