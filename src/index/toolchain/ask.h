/* Runs a trusted compiler as `cc -E -dM -v`, and reads what it prints. */
#ifndef REFSCOPE_INDEX_TOOLCHAIN_ASK_H
#define REFSCOPE_INDEX_TOOLCHAIN_ASK_H

#include "index/compdb/unit.h"
#include "index/job/toolchain.h"
#include "index/toolchain/trust.h"

enum { ASK_SECONDS = 30, ASK_OUTPUT_LIMIT = 1 << 20, ASK_MEMORY_MEGABYTES = 4000 };

typedef struct {
    const Trust *trust; /* its arena gets the answer's strings */
    const char *program;
    Language language;
    Strings flags; /* all from the allow-list */
    unsigned seconds;

    /* The asking sets these. */
    bool was_late;
    const char *refused_specs; /* a file that was not passed on, or NULL */
} CompilerInquiry;

/* The error completes "it was not asked, because ...". Release `toolchain` either way. */
bool ask_compiler(CompilerInquiry *inquiry, Toolchain *toolchain, Error *error);

/* Reads the standard output and the standard error of such a run. False if they are no compiler's.
 */
bool ask_read_answer(Arena *arena, const char *output, const char *errors, Toolchain *toolchain);

#endif
