#include "git/run.h"

#include "base/hash.h"

static const char *const environment[] = {
    /* Set when refscope runs in a hook, and then perhaps for another repository. */
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    /* It would hide the repository's settings from `git config`, but not from other commands. */
    "GIT_CONFIG",
    /* A partial clone would fetch what it lacks, through programs that it names. */
    "GIT_NO_LAZY_FETCH=1",
    "GIT_ALLOW_PROTOCOL=",
    "GIT_OPTIONAL_LOCKS=0",
    "LC_ALL=C",
    NULL,
};

static bool keep_output(void *output, Slice bytes, Error *error)
{
    buffer_add_slice(output, bytes);
    return ((Buffer *)output)->length <= GIT_MOST_BYTES ||
           error_set(error, "git's answer is over the limit of %zu MiB", GIT_MOST_BYTES >> 20);
}

static uint64_t key_of(Git git, GitCall call)
{
    uint64_t key = hash_add_string(hash_slice(call.input), git.folder);
    for (const char *const *word = call.words; *word; word++)
        key = hash_add_string(key, *word);
    return hash_add_number(key, git.timeout_seconds);
}

/* NULL ends `changes`. */
static bool start(Git git, GitCall call, const char *const *changes, ProcessResult *result,
                  Error *error)
{
    const char *const always[] = {
        "git", "--no-pager", "-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null",
        "-C",  git.folder};
    Strings arguments = {0};
    for (size_t i = 0; i < COUNT_OF(always); i++)
        vector_push(&arguments, always[i]);
    for (const char *const *word = call.words; *word; word++)
        vector_push(&arguments, *word);
    vector_push(&arguments, NULL);
    Program program = {.arguments = arguments.items,
                       .changes = changes,
                       .input = call.input,
                       .is_nice = git.memory != NULL};
    Watch watch = {git.timeout_seconds ? git.timeout_seconds : GIT_DEFAULT_SECONDS, keep_output,
                   &result->output, git.goes_on, git.waiter};
    GitMemory *memory = call.is_cacheable ? git.memory : NULL;
    bool is_known = memory && git_memory_recall(memory, key_of(git, call), result);
    bool done = is_known || process_run(&program, watch, result, error);
    if (memory && done && !is_known && (result->status == 0 || result->was_late))
        git_memory_keep(memory, key_of(git, call), result);
    vector_release(&arguments);
    return done && (!result->was_late ||
                    error_set(error, "git took more than %u seconds in %s; --timeout allows more",
                              watch.timeout_seconds, git.folder));
}

/* An older git ignores settings in its environment, and has none of this scope. */
static bool check_settings_are_heard(Git git, const Strings *settings, Error *error)
{
    const char *const words[] = {"config", "--show-scope", "--get", "refscope.heard", NULL};
    ProcessResult result;
    bool done =
        start(git, (GitCall){.words = words}, settings->items, &result, error) &&
        (slice_starts_with(buffer_slice(&result.output), "command\t") ||
         error_set(error,
                   "it takes git 2.31 or later to keep this checkout's filters from running"));
    process_result_release(&result);
    return done;
}

/* Comparing a work tree runs the filters that its attributes name, so each is switched off. */
static bool list_settings(Git git, Arena *arena, Strings *settings, Error *error)
{
    static const char *const parts[] = {"clean", "process", "required"};
    ProcessResult result;
    bool done = start(
        git, (GitCall){GIT_WORDS("config", "-z", "--name-only", "--get-regexp", "^filter\\.")},
        environment, &result, error);
    size_t count = 0;
    for (size_t at = 0; done && at < result.output.length;
         at += strlen(result.output.data + at) + 1) {
        const char *key = result.output.data + at;
        int driver = (int)(strrchr(key, '.') - key);
        for (size_t i = 0; i < COUNT_OF(parts); i++, count++) {
            vector_push(settings, arena_format(arena, "GIT_CONFIG_KEY_%zu=%.*s.%s", count, driver,
                                               key, parts[i]));
            vector_push(settings, arena_format(arena, "GIT_CONFIG_VALUE_%zu=", count));
        }
    }
    vector_push(settings, arena_format(arena, "GIT_CONFIG_KEY_%zu=refscope.heard", count));
    vector_push(settings, arena_format(arena, "GIT_CONFIG_VALUE_%zu=yes", count));
    vector_push(settings, arena_format(arena, "GIT_CONFIG_COUNT=%zu", count + 1));
    for (size_t i = 0; i < COUNT_OF(environment); i++)
        vector_push(settings, environment[i]);
    process_result_release(&result);
    return done && (!count || check_settings_are_heard(git, settings, error));
}

bool git_run(Git git, GitCall call, ProcessResult *result, Error *error)
{
    *result = (ProcessResult){0};
    if (!call.reads_work_tree)
        return start(git, call, environment, result, error);
    Arena arena = {0};
    Strings settings = {0};
    bool done = list_settings(git, &arena, &settings, error) &&
                start(git, call, settings.items, result, error);
    vector_release(&settings);
    arena_release(&arena);
    return done;
}

bool git_output(Git git, GitCall call, Arena *arena, Slice *output, Error *error)
{
    ProcessResult result;
    bool done = git_run(git, call, &result, error);
    const char *complaint =
        result.status == PROCESS_NOT_FOUND ? "it is not installed" : buffer_string(&result.errors);
    if (done && result.status != 0)
        done = error_set(error, "git cannot %s: %.*s", call.purpose, (int)strcspn(complaint, "\n"),
                         complaint);
    if (done)
        *output = (Slice){arena_slice(arena, buffer_slice(&result.output)), result.output.length};
    process_result_release(&result);
    return done;
}

Slice git_take_field(Slice *rest, char separator)
{
    const char *end = rest->length ? memchr(rest->data, separator, rest->length) : NULL;
    Slice field = slice_range(*rest, 0, end ? (size_t)(end - rest->data) : rest->length);
    *rest = slice_range(*rest, field.length + 1, rest->length);
    return field;
}
