/* The index, written out in a format that needs no refscope to read. */
#ifndef REFSCOPE_FACES_EXPORT_EXPORT_H
#define REFSCOPE_FACES_EXPORT_EXPORT_H

#include "base/output.h"
#include "query/core/query.h"

typedef struct {
    uint64_t files, bytes;
    uint64_t left_out; /* indexed files whose paths the format cannot hold safely */
} ExportTotals;

/* `query` is open, and not begun. */
typedef bool ExportFunction(Query *query, const char *output, ExportTotals *totals, Error *error);

/* The formats' names. They end with NULL. */
extern const char *const export_formats[];
/* Fails, naming the formats, if there is none of that name. */
ExportFunction *export_find(const char *format, Error *error);

/* Fails unless `output` is new, empty or an earlier export of this kind. A file is written beside
 * it and renamed, which would also destroy a link, a pipe or a device. */
bool export_may_replace(const char *output, OutputKind kind, Error *error);

/* The end_batch of a FactVisitor that never stops. */
bool export_goes_on(void *context);

ExportFunction export_html, export_scip, export_ctags;

#endif
