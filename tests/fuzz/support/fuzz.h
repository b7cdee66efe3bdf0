/* What a fuzz target defines, and what it may use. Each NAME.c of the folder above is one target.
 * It is linked with libfuzzer.c to look for faults, and with replay.c to be an ordinary test. */
#ifndef REFSCOPE_TESTS_FUZZ_FUZZ_H
#define REFSCOPE_TESTS_FUZZ_FUZZ_H

#include "facts/model.h"

#include <assert.h>

typedef struct {
    /* Both may be NULL. The fixture is made once, and may fill the empty `folder`. */
    void *(*set_up)(const char *folder);
    void (*tear_down)(void *fixture);
    /* Aborts if a property does not hold. Nothing follows the input's last byte, not even a NUL. */
    void (*run)(void *fixture, Slice input);
} FuzzTarget;

extern const FuzzTarget fuzz_target;

/* For the two drivers. */
void fuzz_begin(void);
void fuzz_run(Slice input);
void fuzz_end(void);

/* Cuts `*rest` at its first `separator`, and gives what came before, or else all of it. */
Slice fuzz_take_until(Slice *rest, char separator);

/* Asserts that normalized facts lie within a text, and that a fragment carries them unchanged. */
void fuzz_check_facts(const Facts *facts, size_t text_length);

/* The code under test sees no file but these and the fixture's. */
#define FUZZ_ROOT "/fuzz"

/* Parts the input at form feeds, and gives the parts these names in FUZZ_ROOT. They last for one
 * run. The last name gets the rest, and a name without a part is no file. */
void fuzz_lay_out(Slice input, const char *const *names, size_t count);

#endif
