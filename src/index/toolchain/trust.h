/* Decides whether a program that a database names may be run. The database may be a stranger's, so
 * a program must be one that the user has installed or named, and never one of the tree. */
#ifndef REFSCOPE_INDEX_TOOLCHAIN_TRUST_H
#define REFSCOPE_INDEX_TOOLCHAIN_TRUST_H

#include "facts/tree.h"

/* Paths are absolute, with links resolved. */
typedef struct {
    Arena *arena;
    Strings foreign; /* the folders that may be a stranger's: the checkout and its builds */
    Strings search;  /* the folders of PATH that are absolute and not foreign */
    Strings globs;   /* of --trust-compiler */
} Trust;

typedef enum { VERDICT_TRUSTED, VERDICT_MISSING, VERDICT_FOREIGN, VERDICT_UNKNOWN } Verdict;

Trust trust_start(Arena *arena, const Tree *tree, const Strings *globs);
void trust_release(Trust *trust);

/* Whether an absolute path lies in a foreign folder, or any link on the way to its file does. */
bool trust_is_foreign(const Trust *trust, const char *path);

/* `compiler` is a name or an absolute path. `*program` becomes the path that it stands for. */
Verdict trust_judge(const Trust *trust, const char *compiler, const char **program);

#endif
