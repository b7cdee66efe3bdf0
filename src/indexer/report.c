/* What a run says on standard error. */
#include "indexer/run.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/terminal.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, MOST_UNITS_NAMED = 20, SLOWEST_NAMED = 10, PLAIN_INTERVAL = 10 };

/* Paths and errors come from the code being indexed, so their control bytes are not passed on. */
__attribute__((format(printf, 1, 2))) static void say(const char *format, ...)
{
    Buffer line = {0};
    Buffer safe = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&line, format, arguments);
    va_end(arguments);
    add_printable(&safe, buffer_slice(&line));
    fprintf(stderr, "%s\n", buffer_string(&safe));
    buffer_release(&line);
    buffer_release(&safe);
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

typedef struct {
    char text[32];
} Duration;

static Duration duration(double seconds)
{
    Duration made;
    unsigned whole = (unsigned)MIN(seconds + 0.5, 1e9);
    if (seconds < 10)
        snprintf(made.text, sizeof made.text, "%.1f s", seconds);
    else if (whole < 120)
        snprintf(made.text, sizeof made.text, "%u s", whole);
    else if (whole < 7200)
        snprintf(made.text, sizeof made.text, "%u min %02u s", whole / 60, whole % 60);
    else
        snprintf(made.text, sizeof made.text, "%u h %02u min", whole / 3600, whole / 60 % 60);
    return made;
}

void report_start(Run *run)
{
    const char *terminal = getenv("TERM");
    run->progress = (Progress){.started = clock_wall(),
                               .shown = clock_wall(),
                               .is_terminal = isatty(STDERR_FILENO) &&
                                              !(terminal && string_equal(terminal, "dumb"))};
    size_t wanted = 0;
    vector_each (task, &run->tasks)
        wanted += task->state != TASK_DONE;
    if (wanted)
        say("Parsing %zu of %zu unit%s under %s", wanted, run->tasks.count,
            plural(run->tasks.count), run->compdb.tree.root);
}

void report_progress(Run *run)
{
    Progress *progress = &run->progress;
    double now = clock_wall();
    if (now - progress->shown < (progress->is_terminal ? 0.1 : PLAIN_INTERVAL))
        return;
    progress->shown = now;
    size_t done = 0;
    uint64_t left = 0;
    vector_each (task, &run->tasks) {
        done += task->state == TASK_DONE;
        left += task->state == TASK_DONE ? 0 : task_cost(task);
    }
    vector_each (layer, &run->layers)
        left += layer->state <= LAYER_RUNNING ? layer->tokens : 0;
    double share = (double)progress->tokens_done / (double)(progress->tokens_done + left + 1);
    Buffer line = {0};
    buffer_format(&line, "%zu/%zu units", done, run->tasks.count);
    if (progress->tokens_done)
        buffer_format(&line, ", about %s left",
                      duration((now - progress->started) * (1 - share) / share).text);
    if (progress->is_terminal) {
        int filled = (int)(share * BAR_WIDTH);
        fprintf(stderr, "\r[%.*s%*s] %s\033[K", filled,
                "==============================", BAR_WIDTH - filled, "", line.data);
        progress->has_bar = true;
    } else {
        say("%s", line.data);
    }
    buffer_release(&line);
}

void report_end_of_progress(Run *run)
{
    if (run->progress.has_bar)
        fputs("\r\033[K", stderr);
    run->progress.has_bar = false;
}

void report_units(const Run *run, UnitOutcome outcome)
{
    size_t count = 0;
    vector_each (task, &run->tasks)
        if (task->outcome == outcome && ++count <= MOST_UNITS_NAMED)
            say("%s: %s: %s", outcome == UNIT_FAILED ? "failed" : "indexed with errors", task->path,
                task->reason);
    if (count > MOST_UNITS_NAMED)
        say("... and %zu more; `refscope status` lists them all", count - MOST_UNITS_NAMED);
}

void report_summary(const Run *run, const char *written, const LinkTotals *totals)
{
    size_t parsed = 0;
    size_t shared = 0;
    size_t outcomes[UNIT_FAILED + 1] = {0};
    vector_each (task, &run->tasks) {
        parsed += task->was_parsed;
        shared += task->was_shared;
        outcomes[task->outcome]++;
    }
    report_units(run, UNIT_WITH_ERRORS);
    report_units(run, UNIT_FAILED);
    vector_each (note, &run->compdb.notes)
        say("note: %s", *note);
    vector_each (note, &run->notes)
        say("note: %s", *note);
    say("Indexed %zu of %zu unit%s in %s: %zu parsed, %zu of them on a prelude; %zu with errors, "
        "%zu failed.",
        run->tasks.count - outcomes[UNIT_FAILED], run->tasks.count, plural(run->tasks.count),
        duration(clock_wall() - run->started).text, parsed, shared, outcomes[UNIT_WITH_ERRORS],
        outcomes[UNIT_FAILED]);
    say("%s holds %" PRIu64 " file%s, %" PRIu64 " symbols and %" PRIu64 " occurrences in %.1f MB.",
        written, totals->files, plural(totals->files), totals->symbols, totals->occurrences,
        (double)totals->index_bytes / 1e6);
}

static void report_time(const Run *run)
{
    static const char *const phases[PHASE_COUNT] = {"parse", "follow macros", "walk", "check",
                                                    "pack and save"};
    const Profile *profile = &run->profile;
    say("%-22s %9s %9s", "Processor seconds", "preludes", "units");
    for (size_t phase = 0; phase < PHASE_COUNT; phase++)
        say("  %-20s %9.2f %9.2f", phases[phase], profile->phases[JOB_PRELUDE][phase],
            profile->phases[JOB_UNIT][phase]);
    say("  %-20s %19.2f", "rejected parses", profile->rejected);
    say("  %-20s %19.2f", "planning", profile->planning);
    say("  %-20s %19.2f", "linking", profile->linking);
    say("  %-20s %19.2f", "rest of the driver", clock_cpu() - profile->planning - profile->linking);
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    say("Peak memory: %ld MB in the driver, %" PRIu64 " MB in a worker", usage.ru_maxrss / 1024,
        profile->worker_memory >> 20);
}

static void report_layers(const Run *run)
{
    for (uint32_t i = 0; i < run->layers.count; i++) {
        const Layer *layer = &run->layers.items[i];
        size_t units = 0;
        vector_each (task, &run->tasks)
            units += task->was_shared && task->layer == i;
        if (layer->state == LAYER_READY)
            say("Prelude %u, on %u: %zu files, %" PRIu64 " tokens, %s, %zu unit%s", i + 1,
                layer->parent + 1, layer->files.count, layer->tokens,
                layer->seconds > 0 ? duration(layer->seconds).text : "cached", units,
                plural(units));
    }
    vector_each (note, &run->profile.notes)
        say("Plan: %s", *note);
}

static int compare_seconds(const void *left, const void *right)
{
    return COMPARE((*(const Task *const *)right)->seconds, (*(const Task *const *)left)->seconds);
}

void report_profile(const Run *run)
{
    report_time(run);
    report_layers(run);
    VECTOR(const Task *) parsed = {0};
    vector_each (task, &run->tasks) {
        if (!task->was_parsed)
            continue;
        vector_push(&parsed, task);
        if (task->first_rejection)
            say("%s: %s: %s", task->was_shared ? "Moved to another prelude" : "Not shared",
                task->path, task->first_rejection);
        else if (!task->was_shared && run->options->share != SHARE_NEVER)
            say("Not shared: %s: no prelude for it would have paid", task->path);
    }
    vector_sort(&parsed, compare_seconds);
    for (size_t i = 0; i < MIN(parsed.count, SLOWEST_NAMED); i++)
        say("Slow: %s: %s, about %" PRIu64 " tokens of its own", parsed.items[i]->path,
            duration(parsed.items[i]->seconds).text, parsed.items[i]->tokens);
    vector_release(&parsed);
}
