/* Cross-references TableGen files by their names and scopes, without evaluating them.
 *
 * A file need not include what it uses, so reading starts at roots: those that the caller names,
 * and then each file that no other includes. All input and output goes through the request, so
 * nothing here touches the disk. */
#ifndef REFSCOPE_INDEX_FRONT_TABLEGEN_DESCRIBE_H
#define REFSCOPE_INDEX_FRONT_TABLEGEN_DESCRIBE_H

#include "base/buffer.h"
#include "facts/model.h"

typedef struct {
    const char *path;
    const char *const *folders; /* for `locate`, in the order of search */
    size_t folder_count;
    const char *const *macros; /* defined from the start */
    size_t macro_count;
} DescribedRoot;
typedef VECTOR(DescribedRoot) DescribedRoots;

/* Paths are those of the index. */
typedef struct {
    Strings files; /* the .td files among which roots and includes are inferred; sorted */
    DescribedRoots roots;
    double deadline; /* by clock_wall, after which no root is begun; 0 for none */

    void *context;
    /* Replaces `text`, or fails. */
    bool (*read)(void *context, const char *path, Buffer *text);
    /* The path of the file `name` in one of a root's folders, or NULL. It outlives the request. */
    const char *(*locate)(void *context, const char *folder, const char *name);
    /* Whether an include that was not found means a file that the user excluded. May be NULL. */
    bool (*is_excluded)(void *context, const char *includer, const char *name);
    /* What one root says of a file, not normalized. Both last only for the call. */
    void (*accept)(void *context, const char *path, Slice text, Facts *facts);
    /* "PATH:LINE:COLUMN: cause", once for each place. */
    void (*warn)(void *context, const char *message);
} DescribeRequest;

/* Names are counted once for each root that reads them. */
typedef struct {
    uint64_t roots;
    bool was_late; /* so some files were not read */
    uint64_t names, unresolved_names;
    uint64_t fields, unresolved_fields; /* after a dot or `let` */
} DescribeTotals;

DescribeTotals tablegen_describe(const DescribeRequest *request);

#endif
