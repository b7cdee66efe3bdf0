/* The steps of macros. The input is scanned as C and as assembler, and then each paste is filled
 * from each call. */
#include "support/fuzz.h"

#include "base/hash.h"
#include "text/pastes.h"

enum { MOST_FILLED = 64 };

static void check_steps(const MacroSteps *steps, Slice input)
{
    Buffer filled = {0};
    vector_each (step, steps) {
        assert(step->offset < input.length && step->macro_offset <= step->offset);
        assert(
            slice_starts_with(slice_range(input, step->macro_offset, input.length), step->macro));
        for (size_t i = 0; !*step->callee && i < MIN(steps->count, MOST_FILLED); i++)
            if (pattern_fill(step->text, steps->items[i].text, &filled))
                assert(!strchr(buffer_string(&filled), ','));
    }
    buffer_release(&filled);
}

static void run(void *fixture, Slice input)
{
    (void)fixture;
    static const Syntax syntaxes[] = {SYNTAX_C, SYNTAX_ASSEMBLER};
    for (size_t i = 0; i < COUNT_OF(syntaxes); i++) {
        Arena arena = {0};
        MacroSteps steps = {0};
        Map callees = {0};
        pastes_scan_macros(syntaxes[i], input, &arena, &steps);
        vector_each (step, &steps)
            map_add(&callees, hash_string(step->macro));
        pastes_scan_calls(syntaxes[i], input, &callees, &arena, &steps);
        check_steps(&steps, input);
        map_release(&callees);
        vector_release(&steps);
        arena_release(&arena);
    }
}

const FuzzTarget fuzz_target = {.run = run};
