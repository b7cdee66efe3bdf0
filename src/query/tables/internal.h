/* What the files about tables share:
 *
 *     table.c  heads and blocks, from the store
 *     cell.c   a cell's text and names, from the file's text and occurrences
 *     rows.c   conditions, sorting and paging
 *     spot.c   from a place to its row and cell */
#ifndef REFSCOPE_QUERY_TABLES_INTERNAL_H
#define REFSCOPE_QUERY_TABLES_INTERNAL_H

#include "facts/table.h"
#include "query/core/internal.h"
#include "query/tables/table.h"

struct TableSource {
    TableHead head;
    const StoredFile *file;
    uint32_t offset;
};

/* One block at a time. All zeroes is an empty one. */
typedef struct {
    const StoredFile *file;
    TableBlock block; /* without rows after a failure */
    Buffer bytes;
    Arena arena;
} LoadedBlock;

Tables tables_of(Query *query, const Symbol *symbol);
/* It is empty after a failure, and lives in `arena`. */
TableHead head_load(Query *query, const StoredAttachment *attachment, Arena *arena);
void block_load(Query *query, const StoredAttachment *attachment, LoadedBlock *loaded);
void block_load_number(Query *query, const Table *table, size_t number, LoadedBlock *loaded);
void block_release(LoadedBlock *loaded);
/* The file's heads and blocks that start before `end`. The caller releases them. */
StoredAttachments table_attachments_before(Query *query, const StoredFile *file, uint32_t end);

/* Never NULL. */
const CodedCell *cell_in_column(const CodedRow *row, size_t column);
/* The decimal value, or NULL. */
const char *cell_value(Arena *arena, const CodedCell *coded);
/* `file` is the row's. What the result points to is in `arena`. */
TableCell cell_read(Query *query, const Table *table, const StoredFile *file,
                    const CodedCell *coded, Arena *arena);

#endif
