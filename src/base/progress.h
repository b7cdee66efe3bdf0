/* Says on standard error what a long run is doing. A thread of its own does that, so a phase need
 * not stop to report, and a run that takes under a second says nothing.
 *
 * A terminal gets one line that is drawn again and again. Anything else gets a line for each phase
 * that lasts a second, and another every ten seconds. All calls take NULL, and then do nothing. */
#ifndef REFSCOPE_BASE_PROGRESS_H
#define REFSCOPE_BASE_PROGRESS_H

#include <stddef.h>

typedef struct Progress Progress;

Progress *progress_create(void);
void progress_destroy(Progress *progress);

/* Begins a phase, such as "Linking" 8000 "files". The total is 0 if it is not known. */
void progress_begin(Progress *progress, const char *doing, size_t total, const char *things);
/* Counts one more as done, in a phase whose things each take about as long. */
void progress_advance(Progress *progress);
/* Sets the count in any other phase. `share` is how much of its time has passed, from 0 to 1. */
void progress_set(Progress *progress, size_t done, double share);
/* Renames the things, for a phase that counts others beside them. The text is copied. */
void progress_name_things(Progress *progress, const char *things);
/* Call it before anything else is printed. */
void progress_end(Progress *progress);

typedef struct {
    char text[32];
} Duration;

/* Such as "2.5 s" or "3 min 05 s". */
Duration duration(double seconds);

#endif
