/* A scanning preprocessor over a scratch folder, which is its tree. */
#ifndef REFSCOPE_TESTS_SUPPORT_SCANNING_H
#define REFSCOPE_TESTS_SUPPORT_SCANNING_H

#include "index/preproc/preprocessor.h"
#include "support/test.h"

typedef struct {
    Scratch *scratch;
    Tree tree;
    Trace trace;
    Preprocessor *pp;
} Scanning;

/* A test whose `*state` is a Scanning. */
#define scanning_test(test)                                                                        \
    cmocka_unit_test_setup_teardown(test, scanning_set_up, scanning_tear_down)
int scanning_set_up(void **state);
int scanning_tear_down(void **state);

/* Forgets all macros, files and search folders. */
void scanning_restart(Scanning *scanning);
/* Scans `text` as main.c. False if a header is missing or an #error is reached. */
bool scan_text(Scanning *scanning, const char *text);
bool scan_has_defined(Scanning *scanning, const char *name);

#endif
