#include "index/front/tablegen/run.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"

#include <unistd.h>

enum { LONGEST_COMPLAINT = 400 };

bool tablegen_find_program(Arena *arena, const char *name, TablegenProgram *program, Error *error)
{
    const char *path = process_find(arena, name);
    if (!path || !file_is_regular(path) || access(path, X_OK) != 0)
        return error_set(error, "there is no program %s", name);
    /* A link keeps its name, by which a program may tell what it is to be. */
    program->path =
        path_join(arena, path_resolve(arena, path_folder(arena, path)), path_name(path));
    return file_hash(program->path, &program->hash, error);
}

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

bool tablegen_run(const TablegenProgram *program, const Recipe *recipe, unsigned timeout_seconds,
                  RecordParser *parser, Error *error)
{
    Arena arena = {0};
    Strings words = {0};
    vector_push(&words, program->path);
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
    bool has_run = process_run(&command, (Watch){timeout_seconds, feed, parser}, &result, error) &&
                   judge(&result, timeout_seconds, error);
    process_result_release(&result);
    vector_release(&words);
    arena_release(&arena);
    return has_run;
}
