#include "base/progress.h"

#include "base/buffer.h"
#include "base/clock.h"
#include "base/memory.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 20, USUAL_COLUMNS = 80 };
#define PLAIN_INTERVAL 10.0
#define FIRST_DELAY 1.0
#define TICK 0.1
/* An estimate from less of the work than this would be wild. */
#define LEAST_SHARE 0.03

typedef struct {
    char doing[64]; /* empty between phases */
    char things[64];
    size_t done, total;
    double share, started;
    double due; /* its next line, where there is no terminal */
} ProgressPhase;

struct Progress {
    pthread_t thread;
    pthread_mutex_t lock; /* of all below */
    pthread_cond_t ending;
    ProgressPhase phase;
    double started;
    bool is_terminal, is_drawn, has_spoken, has_ended;
};

Duration duration(double seconds)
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

static void describe(const ProgressPhase *phase, double now, Buffer *line)
{
    buffer_add_string(line, phase->doing);
    if (phase->total)
        buffer_format(line, ": %zu/%zu %s", phase->done, phase->total, phase->things);
    if (phase->share >= LEAST_SHARE && phase->share < 1)
        buffer_format(line, ", about %s left",
                      duration((now - phase->started) * (1 - phase->share) / phase->share).text);
    else
        buffer_format(line, ", for %s so far", duration(now - phase->started).text);
}

/* A line that wraps cannot be drawn over. */
static int room_beside_bar(void)
{
    struct winsize size = {0};
    int columns =
        ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : USUAL_COLUMNS;
    return MAX(columns - BAR_WIDTH - (int)strlen("[] ") - 1, 0);
}

static void show(Progress *progress)
{
    ProgressPhase *phase = &progress->phase;
    double now = clock_wall();
    bool is_due = progress->is_terminal || !progress->has_spoken || now >= phase->due;
    if (!*phase->doing || now < progress->started + FIRST_DELAY || !is_due)
        return;
    Buffer line = {0};
    describe(phase, now, &line);
    int filled = (int)(phase->share * (double)BAR_WIDTH);
    if (progress->is_terminal)
        fprintf(stderr, "\r[%-*.*s] %.*s\033[K", BAR_WIDTH, filled,
                "====================", room_beside_bar(), line.data);
    else
        fprintf(stderr, "%s\n", line.data);
    buffer_release(&line);
    progress->is_drawn = progress->is_terminal;
    progress->has_spoken = true;
    phase->due = now + PLAIN_INTERVAL;
}

static void *keep_showing(void *data)
{
    Progress *progress = data;
    pthread_mutex_lock(&progress->lock);
    while (!progress->has_ended) {
        show(progress);
        struct timespec next = clock_moment(clock_wall() + TICK);
        pthread_cond_timedwait(&progress->ending, &progress->lock, &next);
    }
    pthread_mutex_unlock(&progress->lock);
    return NULL;
}

Progress *progress_create(void)
{
    Progress *progress = memory_allocate(1, sizeof *progress);
    const char *terminal = getenv("TERM");
    progress->is_terminal = isatty(STDERR_FILENO) && !(terminal && string_equal(terminal, "dumb"));
    progress->started = clock_wall();
    pthread_mutex_init(&progress->lock, NULL);
    clock_condition_init(&progress->ending);
    if (pthread_create(&progress->thread, NULL, keep_showing, progress) == 0)
        return progress;
    free(progress);
    return NULL;
}

void progress_destroy(Progress *progress)
{
    if (!progress)
        return;
    progress_end(progress);
    pthread_mutex_lock(&progress->lock);
    progress->has_ended = true;
    pthread_cond_signal(&progress->ending);
    pthread_mutex_unlock(&progress->lock);
    pthread_join(progress->thread, NULL);
    pthread_cond_destroy(&progress->ending);
    pthread_mutex_destroy(&progress->lock);
    free(progress);
}

void progress_begin(Progress *progress, const char *doing, size_t total, const char *things)
{
    if (!progress)
        return;
    double now = clock_wall();
    pthread_mutex_lock(&progress->lock);
    progress->phase = (ProgressPhase){.total = total, .started = now, .due = now + FIRST_DELAY};
    snprintf(progress->phase.things, sizeof progress->phase.things, "%s", things ? things : "");
    snprintf(progress->phase.doing, sizeof progress->phase.doing, "%s", doing);
    if (progress->is_drawn && !*doing) {
        fputs("\r\033[K", stderr);
        progress->is_drawn = false;
    }
    pthread_mutex_unlock(&progress->lock);
}

void progress_end(Progress *progress)
{
    progress_begin(progress, "", 0, NULL);
}

void progress_set(Progress *progress, size_t done, double share)
{
    if (!progress)
        return;
    pthread_mutex_lock(&progress->lock);
    progress->phase.done = done;
    progress->phase.share = MIN(share, 1);
    pthread_mutex_unlock(&progress->lock);
}

void progress_name_things(Progress *progress, const char *things)
{
    if (!progress)
        return;
    pthread_mutex_lock(&progress->lock);
    snprintf(progress->phase.things, sizeof progress->phase.things, "%s", things);
    pthread_mutex_unlock(&progress->lock);
}

void progress_advance(Progress *progress)
{
    if (!progress)
        return;
    pthread_mutex_lock(&progress->lock);
    ProgressPhase *phase = &progress->phase;
    phase->done++;
    phase->share = (double)phase->done / (double)MAX(phase->total, phase->done);
    pthread_mutex_unlock(&progress->lock);
}
