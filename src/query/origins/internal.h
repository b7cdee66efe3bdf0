/* What the files behind origin.h share. */
#ifndef REFSCOPE_QUERY_ORIGINS_INTERNAL_H
#define REFSCOPE_QUERY_ORIGINS_INTERNAL_H

#include "query/core/internal.h"
#include "query/origins/origin.h"

/* records.c */

/* The id of the root that generated a file, or 0. */
uint64_t root_of_file(Query *query, const StoredFile *file);
/* It has no name if the root has no such record. */
Provenance record_provenance(Query *query, uint64_t root, const char *name);
bool record_derives_from(Query *query, RecordName record, const char *class_name);

/* lines.c: where the nearest #line above says that a line came from. */
Provenance line_provenance(Query *query, const StoredFile *file, uint32_t line);

#endif
