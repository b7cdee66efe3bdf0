/* A *result* is the unit in which a front end's work is cached: some facts and warnings, with the
 * content of every file that was looked at to make them. While none of those files changes, a later
 * run takes the result from the cache, and reads none of them.
 *
 *     if (!result_recall(run, key)) {
 *         FrontResult *result = result_begin(run, key);
 *         if (result_read(result, path, &text))
 *             result_add_facts(result, path, buffer_slice(&text), &facts);
 *         result_commit(result);
 *     }
 *
 * The key is a hash of what else decides the result, such as paths, flags or the program. The host
 * adds the front end's name and the build of refscope. A result may cover one file or all of them.
 * Any number may be open at once, as when one run of a program serves many files, but all calls
 * must come from one thread. */
#ifndef REFSCOPE_FRONT_HOST_RESULT_H
#define REFSCOPE_FRONT_HOST_RESULT_H

#include "index/front/host/front_end.h"

typedef struct FrontResult FrontResult;

/* Adds a cached result to the index, if there is one that still holds. */
bool result_recall(FrontRun *run, uint64_t key);
FrontResult *result_begin(FrontRun *run, uint64_t key);
/* Each of these two frees the result. Committing adds it to the index and the cache. */
void result_commit(FrontResult *result);
void result_abandon(FrontResult *result);

/* The result depends on the answers of these three. */
bool result_has_file(FrontResult *result, const char *path);
/* Replaces `text`, or fails. */
bool result_read(FrontResult *result, const char *path, Buffer *text);
/* The files that the front end would take but for --exclude. They last as long as the run. */
const Strings *result_excluded_files(FrontResult *result);

/* Adds facts about a file that has this text, and normalizes them. */
void result_add_facts(FrontResult *result, const char *path, Slice text, Facts *facts);
/* Tells of a fault in a file. Each run shows the first few of a front end, cached or not. */
void result_warn(FrontResult *result, const char *message);

/* The time, by clock_wall, after which no more work should be begun. */
double result_deadline(const FrontResult *result);
/* Says that work was left undone for that reason. The user is told, and the next run tries again.
 */
void result_mark_late(FrontResult *result);

#endif
