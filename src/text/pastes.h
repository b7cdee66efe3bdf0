/* What macros do with their parameters, as far as it can make a name that the text does not spell.
 * It covers `#define` and the assembler's `.macro`.
 *
 * A *pattern* is a name with *holes*. A hole is a '#' and a letter, from 'A' for the macro's first
 * parameter. So in `#define RUN(n, m) CALL(op_##n, 1 + 2, m)` there is the paste "op_#A", and a
 * call of CALL with the arguments "op_#A,?,#B". A '?' is an argument that is no name or number,
 * and "#C+" stands for all the arguments from the third on, as __VA_ARGS__ does. */
#ifndef REFSCOPE_TEXT_PASTES_H
#define REFSCOPE_TEXT_PASTES_H

#include "base/buffer.h"
#include "base/map.h"
#include "text/words.h"

#define CALLEE_OF_PASTE ""
#define CALLEE_OF_LIST "#" /* a parameter is called, as in `#define OPS(X) X(save) X(trace)` */

/* A paste, or a call that may be a macro's. */
typedef struct {
    const char *macro; /* whose body has it, or "" */
    const char *callee;
    const char *text; /* a paste's pattern, or a call's arguments */
    uint32_t macro_offset, offset;
} MacroStep;
typedef VECTOR(MacroStep) MacroSteps;

/* Appends the steps by which a parameter may come to be pasted, and the entries of lists. */
void pastes_scan_macros(Syntax syntax, Slice text, Arena *arena, MacroSteps *steps);
/* Appends the calls, in macros or not, of those whose names' hashes are in `callees`. */
void pastes_scan_calls(Syntax syntax, Slice text, const Map *callees, Arena *arena,
                       MacroSteps *steps);

/* Replaces `out` with the pattern, each hole filled from a call's arguments. False if one of those
 * is missing or no name. */
bool pattern_fill(const char *pattern, const char *arguments, Buffer *out);

#endif
