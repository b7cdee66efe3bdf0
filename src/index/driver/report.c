/* What a run says on standard error while it works, and its profile. */
#include "index/driver/run.h"

#include "base/clock.h"
#include "index/driver/summary.h"
#include "text/terminal.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, SLOWEST_NAMED = 10, PLAIN_INTERVAL = 10 };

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
    if (wanted && run->tasks.items[0].unit->is_guessed)
        terminal_say("Guessing at %zu file%s that no command reads", wanted, plural(wanted));
    else if (wanted)
        terminal_say("Parsing %zu of %zu unit%s under %s", wanted, run->tasks.count,
                     plural(run->tasks.count), run->compdb.tree.root);
}

void report_progress(Run *run)
{
    Progress *progress = &run->progress;
    double now = clock_wall();
    if (now - progress->shown < (progress->is_terminal ? 0.1 : (double)PLAIN_INTERVAL))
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
        int filled = (int)(share * (double)BAR_WIDTH);
        fprintf(stderr, "\r[%.*s%*s] %s\033[K", filled,
                "==============================", BAR_WIDTH - filled, "", line.data);
        progress->has_bar = true;
    } else {
        terminal_say("%s", line.data);
    }
    buffer_release(&line);
}

void report_end_of_progress(Run *run)
{
    if (run->progress.has_bar)
        fputs("\r\033[K", stderr);
    run->progress.has_bar = false;
}

static void report_time(const Run *run)
{
    static const char *const phases[PHASE_COUNT] = {"parse", "follow macros", "walk", "check",
                                                    "pack and save"};
    const Profile *profile = &run->profile;
    terminal_say("%-22s %9s %9s", "Processor seconds", "preludes", "units");
    for (size_t phase = 0; phase < PHASE_COUNT; phase++)
        terminal_say("  %-20s %9.2f %9.2f", phases[phase], profile->phases[JOB_PRELUDE][phase],
                     profile->phases[JOB_UNIT][phase]);
    terminal_say("  %-20s %19.2f", "rejected parses", profile->rejected);
    terminal_say("  %-20s %19.2f", "planning", profile->planning);
    terminal_say("  %-20s %19.2f", "linking", profile->linking);
    terminal_say("  %-20s %19.2f", "rest of the driver",
                 clock_cpu() - profile->planning - profile->linking);
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    terminal_say("Peak memory: %ld MB in the driver, %" PRIu64 " MB in a worker",
                 usage.ru_maxrss / 1024, profile->worker_memory >> 20);
}

static void report_layers(const Run *run)
{
    for (uint32_t i = 0; i < run->layers.count; i++) {
        const Layer *layer = &run->layers.items[i];
        char base[32] = "";
        if (layer->parent != NONE)
            snprintf(base, sizeof base, ", on %u", layer->parent + 1);
        size_t units = 0;
        vector_each (task, &run->tasks)
            units += task->was_shared && task->layer == i;
        if (layer->state == LAYER_READY || layer->state == LAYER_REMOVED)
            terminal_say("Prelude %u%s: %zu file%s, %" PRIu64 " tokens, %s, %zu unit%s", i + 1,
                         base, layer->files.count, plural(layer->files.count), layer->tokens,
                         layer->seconds > 0 ? duration(layer->seconds).text : "cached", units,
                         plural(units));
    }
    vector_each (note, &run->profile.notes)
        terminal_say("Plan: %s", *note);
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
            say_of_unit(task->was_shared ? "Moved to another prelude" : "Not shared", task->path,
                        task->first_rejection);
        else if (!task->was_shared && run->options->share != SHARE_NEVER)
            say_of_unit("Not shared", task->path, "no prelude for it would have paid");
    }
    vector_sort(&parsed, compare_seconds);
    for (size_t i = 0; i < MIN(parsed.count, SLOWEST_NAMED); i++)
        terminal_say("Slow: %s: %s, about %" PRIu64 " tokens of its own", parsed.items[i]->path,
                     duration(parsed.items[i]->seconds).text, parsed.items[i]->tokens);
    vector_release(&parsed);
}
