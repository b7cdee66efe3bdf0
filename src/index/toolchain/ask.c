#include "index/toolchain/ask.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "index/toolchain/feature_tests.h"

#include <fnmatch.h>

/* ---- The answer ---- */

/* Gives the line at `*text` without its end, and moves on to the next. */
static Slice next_line(const char **text)
{
    Slice line = {*text, strcspn(*text, "\n")};
    *text += line.length + ((*text)[line.length] == '\n');
    line.length -= slice_ends_with(line, "\r");
    return line;
}

static const char *after(Arena *arena, Slice line, const char *start)
{
    return slice_starts_with(line, start)
               ? arena_slice(arena, slice_range(line, strlen(start), line.length))
               : NULL;
}

static void read_report(Arena *arena, const char *errors, Toolchain *toolchain)
{
    bool is_in_list = false;
    while (*errors) {
        Slice line = next_line(&errors);
        const char *folder = is_in_list ? after(arena, line, " ") : NULL;
        if (folder && path_is_absolute(folder) && !slice_ends_with(line, "(framework directory)"))
            vector_push(&toolchain->folders, path_resolve(arena, folder));
        is_in_list = folder || slice_is(line, "#include <...> search starts here:");
        toolchain->has_folders |= is_in_list;
        if (!toolchain->target)
            toolchain->target = after(arena, line, "Target: ");
    }
}

bool ask_read_answer(Arena *arena, const char *output, const char *errors, Toolchain *toolchain)
{
    while (*output) {
        const char *macro = after(arena, next_line(&output), "#define ");
        if (macro && *macro && *macro != ' ')
            vector_push(&toolchain->macros,
                        strchr(macro, ' ') ? macro : arena_format(arena, "%s ", macro));
    }
    vector_sort_unique(&toolchain->macros, compare_strings);
    read_report(arena, errors, toolchain);
    toolchain->has_all_macros = toolchain_macro(toolchain, "__SIZE_TYPE__") != NULL;
    return toolchain->macros.count > 0;
}

/* ---- The run ---- */

static bool take_output(void *output, Slice bytes, Error *error)
{
    buffer_add_slice(output, bytes);
    return ((Buffer *)output)->length <= ASK_OUTPUT_LIMIT ||
           error_set(error, "it printed more than %d bytes", ASK_OUTPUT_LIMIT);
}

static bool explain_failure(const ProcessResult *result, Error *error)
{
    for (const char *rest = buffer_string(&result->errors); *rest;) {
        Slice line = slice_range(next_line(&rest), 0, 200);
        if (slice_contains(line, "error: "))
            return error_set(error, "it failed (%.*s)", SLICE_ARGUMENTS(line));
    }
    return error_set(error, "it failed with status %d", result->status);
}

/* It runs in /, and sees no variable of the user's, so that nothing leads it into the tree. */
static bool run(CompilerInquiry *inquiry, const char *const *arguments, Slice input,
                ProcessResult *result, Error *error)
{
    Buffer path = {0};
    buffer_add_string(&path, "PATH=");
    vector_each (folder, &inquiry->trust->search)
        buffer_format(&path, "%s%s", folder == inquiry->trust->search.items ? "" : ":", *folder);
    const char *const variables[] = {buffer_string(&path), "LC_ALL=C", NULL};
    Program program = {.arguments = arguments,
                       .changes = variables,
                       .folder = "/",
                       .input = input,
                       .has_clean_environment = true,
                       .most_bytes = (uint64_t)ASK_MEMORY_MEGABYTES * 1000000};
    Buffer output = {0};
    bool done = process_run(&program, (Watch){inquiry->seconds, take_output, .context = &output},
                            result, error);
    result->output = output;
    buffer_release(&path);
    inquiry->was_late |= result->was_late;
    if (result->was_late)
        return error_set(error, "it gave no answer in %u s", inquiry->seconds);
    return done && (!result->status || explain_failure(result, error));
}

/* A specs file can make gcc run any command, so only the toolchain's own are passed on. The
 * compiler looks a bare name up without any flag, since it would also search a --sysroot. */
static const char *own_specs(CompilerInquiry *inquiry, const char *file)
{
    Arena *arena = inquiry->trust->arena;
    const char *path = NULL;
    if (strchr(file, '/')) {
        const char *bin = path_folder(arena, path_resolve(arena, inquiry->program));
        const char *rest = path_under(path_folder(arena, bin), path_resolve(arena, file));
        if (rest && (fnmatch("lib*/*", rest, FNM_PATHNAME | FNM_LEADING_DIR) == 0 ||
                     fnmatch("*-*/lib/*", rest, FNM_PATHNAME | FNM_LEADING_DIR) == 0))
            path = file;
    } else {
        const char *const arguments[] = {inquiry->program,
                                         arena_format(arena, "-print-file-name=%s", file), NULL};
        ProcessResult result;
        Error ignored; /* The file is then reported as refused. */
        if (run(inquiry, arguments, (Slice){0}, &result, &ignored)) {
            const char *printed = buffer_string(&result.output);
            path = arena_slice(arena, next_line(&printed));
        }
        process_result_release(&result);
    }
    return path && path_is_absolute(path) && file_is_regular(path) &&
                   !trust_is_foreign(inquiry->trust, path)
               ? path
               : NULL;
}

/* One specs file may include another, which gcc would look for in the system root. */
static bool has_foreign_sysroot(const CompilerInquiry *inquiry)
{
    vector_each (flag, &inquiry->flags)
        if (string_starts_with(*flag, "--sysroot=") &&
            trust_is_foreign(inquiry->trust,
                             path_join(inquiry->trust->arena, "/", strchr(*flag, '=') + 1)))
            return true;
    return false;
}

static void add_flag(CompilerInquiry *inquiry, const char *flag, Strings *arguments)
{
    if (!string_starts_with(flag, SPECS_FLAG)) {
        vector_push(arguments, flag);
        return;
    }
    const char *file = flag + strlen(SPECS_FLAG);
    const char *path = has_foreign_sysroot(inquiry) ? NULL : own_specs(inquiry, file);
    if (path)
        vector_push(arguments, arena_format(inquiry->trust->arena, SPECS_FLAG "%s", path));
    else
        inquiry->refused_specs = file;
}

bool ask_compiler(CompilerInquiry *inquiry, Toolchain *toolchain, Error *error)
{
    Strings arguments = {0};
    vector_push(&arguments, inquiry->program);
    vector_each (flag, &inquiry->flags)
        add_flag(inquiry, *flag, &arguments);
    const char *const question[] = {
        "-E", "-dM", "-v", "-x", inquiry->language == LANGUAGE_C ? "c" : "c++", "-", NULL};
    for (size_t i = 0; i < COUNT_OF(question); i++)
        vector_push(&arguments, question[i]);
    Buffer tests = {0};
    feature_tests_write(&tests);
    ProcessResult result;
    bool done = run(inquiry, arguments.items, buffer_slice(&tests), &result, error) &&
                (ask_read_answer(inquiry->trust->arena, buffer_string(&result.output),
                                 buffer_string(&result.errors), toolchain) ||
                 error_set(error, "it printed no macros"));
    process_result_release(&result);
    buffer_release(&tests);
    vector_release(&arguments);
    return done;
}
