/* Runs the sharing check as a worker does, but with a scan in place of the compiler. A test calls
 * sharing_prelude and sharing_unit, adds to the record what a walk would have found, and then asks
 * for the verdict. */
#ifndef REFSCOPE_TESTS_SUPPORT_SHARING_H
#define REFSCOPE_TESTS_SUPPORT_SHARING_H

#include "index/prelude/check/check.h"
#include "support/test.h"

typedef struct {
    Scratch *scratch;
    Tree tree; /* the scratch folder's "tree"; its "system" is the system's include folder */
    ParseRecord record;
    Check check;
} Sharing;

/* A test whose `*state` is a Sharing. */
#define sharing_test(test) cmocka_unit_test_setup_teardown(test, sharing_set_up, sharing_tear_down)
int sharing_set_up(void **state);
int sharing_tear_down(void **state);

/* Writes `text` between include guards, at a path relative to the tree. */
void sharing_header(Sharing *sharing, const char *path, const char *text);
/* Forgets the previous run, and scans a prelude. `flag` is a -D word, a -I word with a folder of
 * the tree, or NULL. */
void sharing_prelude(Sharing *sharing, const char *flag, const char *text);
/* Saves the prelude and loads it again, scans `text` as main.c on top, and replays it. */
void sharing_unit(Sharing *sharing, const char *flag, const char *text);
/* Applies the rules about symbols. It gives the reason for a rejection, or "accepted". */
const char *sharing_verdict(Sharing *sharing);

/* The last part of a file, and the paths of the culprits with a space between them. */
uint32_t sharing_part(Sharing *sharing, const char *path);
const char *sharing_culprits(Sharing *sharing);

#endif
