/* What is known of the compiler that built a unit. The driver finds it out (index/toolchain), and a
 * worker makes libclang pose as that compiler (front/clang/worker/pose.h). */
#ifndef REFSCOPE_INDEX_JOB_TOOLCHAIN_H
#define REFSCOPE_INDEX_JOB_TOOLCHAIN_H

#include "base/wire.h"

/* Among the macros of a compiler that was asked are its answers to feature tests, as in
 * `__refscope_builtin___builtin_trap ,1,`. Each name is one of these and then what was tested. */
#define ANSWER_PREFIX "__refscope_"
#define ANSWER_OF_DEFINED ANSWER_PREFIX "defined_"
#define ANSWER_OF_BUILTIN ANSWER_PREFIX "builtin_"
#define ANSWER_OF_ATTRIBUTE ANSWER_PREFIX "attribute_"
#define ANSWER_OF_C_ATTRIBUTE ANSWER_PREFIX "c_attribute_"
#define ANSWER_OF_FEATURE ANSWER_PREFIX "feature_"
#define ANSWER_OF_EXTENSION ANSWER_PREFIX "extension_"

/* All zeroes is a compiler of which nothing is known. The strings are borrowed. */
typedef struct {
    bool has_all_macros; /* otherwise `macros` only adds to those of libclang */
    const char *target;  /* NULL or "" for the host */
    Strings macros;      /* each as it would follow #define, sorted */
    bool has_folders;
    Strings folders; /* where it looks for <...> by itself, in order */
} Toolchain;

/* The words that count as defined in clang, but have no definition to show. NULL ends them. */
extern const char *const toolchain_tests[];

void toolchain_release(Toolchain *toolchain);
void toolchain_encode(const Toolchain *toolchain, Buffer *out);
void toolchain_decode(Toolchain *toolchain, Reader *reader);

/* The body of a macro without parameters, or NULL. */
const char *toolchain_macro(const Toolchain *toolchain, const char *name);
/* The same as a number, or 0. */
long toolchain_number(const Toolchain *toolchain, const char *name);

#endif
