/* What a run says on standard error while it works, and its profile. */
#include "index/driver/run.h"

#include "base/clock.h"
#include "index/driver/summary.h"
#include "text/terminal.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/resource.h>

enum { SLOWEST_NAMED = 10 };

void report_start(Run *run)
{
    size_t wanted = 0;
    vector_each (task, &run->tasks)
        wanted += task->state != TASK_DONE;
    if (!wanted)
        return;
    progress_end(run->progress);
    if (run->tasks.items[0].unit->is_guessed)
        terminal_say("Guessing at %zu file%s that no command reads", wanted, plural(wanted));
    else
        terminal_say("Parsing %zu of %zu unit%s under %s", wanted, run->tasks.count,
                     plural(run->tasks.count), run->compdb.tree.root);
    progress_begin(run->progress, PLANNING_PHASE, 0, NULL);
    run->is_parsing = false;
    run->work_done = 0;
}

void report_progress(Run *run)
{
    size_t done = 0;
    double left = 0;
    bool is_planning = false;
    vector_each (task, &run->tasks) {
        done += task->state == TASK_DONE;
        left += task->state == TASK_DONE ? 0 : task_work(task);
        is_planning |= task->state == TASK_PLANNING && !task->rejections;
    }
    size_t layers_left = 0;
    vector_each (layer, &run->layers) {
        layers_left += layer->state <= LAYER_RUNNING;
        left += layer->state <= LAYER_RUNNING ? layer_work(layer) : 0;
    }
    if (!run->is_parsing && is_planning)
        return;
    if (!run->is_parsing) {
        progress_begin(run->progress, "Parsing", run->tasks.count, "units");
        run->is_parsing = true;
        run->work_done = 0;
    }
    char things[64] = "units";
    if (layers_left) /* They come first, which on a large tree takes minutes. */
        snprintf(things, sizeof things, "units, %zu/%zu preludes", run->layers.count - layers_left,
                 run->layers.count);
    progress_name_things(run->progress, things);
    progress_set(run->progress, done, run->work_done / (run->work_done + left + 1));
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
    terminal_say("  %-20s %19.2f", "rest of the driver", clock_cpu() - profile->linking);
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
