/* What the reader and the writer of index.db agree on: its tables and its version.
 * docs/dev/index-format.md explains them. */
#ifndef REFSCOPE_STORE_FORMAT_H
#define REFSCOPE_STORE_FORMAT_H

#include "base/file.h"
#include "store/meta.h"
#include "store/page.h"
#include "store/sql.h"
#include "store/store.h"

enum {
    FORMAT_VERSION = 2,
    LAST_RELEASED_FORMAT = 1, /* tests/frozen has an index of each up to this one */
};

/* A digest of the SQL and of every table of tags, so it changes by itself along with them. */
uint64_t format_schema(void);

/* Rows of file, kind, source, target and handover: those from a symbol, to one, and in a file. */
enum { RELATIONS_FROM, RELATIONS_TO, RELATIONS_IN_FILE, RELATION_SELECTS };
#define SELECT_RELATIONS_BY(handover, rest)                                                        \
    "SELECT file, kind, source, target, " handover " FROM relation WHERE " rest
#define SELECT_RELATIONS(handover)                                                                 \
    {SELECT_RELATIONS_BY(handover, "source = ? AND kind IN (?, ?)"),                               \
     SELECT_RELATIONS_BY(handover, "target = ? AND kind IN (?, ?)"),                               \
     SELECT_RELATIONS_BY(handover, "file = ?")}

/* What the formats need done differently. Each gives its data in the shape of the newest. */
typedef struct {
    const char *select_meta;  /* rows of name and value */
    const char *select_file;  /* by id: the path, role, text hash, chunks and traits */
    const char *select_units; /* the members of each StoredUnit */
    const char *select_relations[RELATION_SELECTS];
    bool (*decode_chunk)(const StoredFile *file, uint32_t chunk, ChunkFacts *facts);
    void (*read_names)(Database *database, uint32_t list, Buffer *bytes);
} FormatReader;

extern const FormatReader format_reader, format1_reader;

/* The first in an empty file; the second once its rows are in, which is quicker than before. */
void format_create_tables(Database *database);
void format_create_indexes(Database *database, unsigned threads);

/* An index that is open for reading. It stays the same file, whatever is renamed over it. */
typedef struct {
    Database *database; /* NULL if nothing is open */
    int descriptor;
    FileStamp stamp;
    RunRecord run;
    const FormatReader *reader;
    Meta meta;
    Arena arena;     /* holds the blobs of `meta` */
    bool is_current; /* it has our very schema, so an update may build on it */
    /* A development version wrote it, in a schema that is neither ours nor any release's. It is
     * sound, but nothing else in it can be read. */
    bool is_unreleased;
} IndexFile;

/* Fails for a file that cannot be opened, and for an index of a newer format. Anything else that is
 * no index is left in `database` as damage. */
bool format_open(IndexFile *file, const char *path, Error *error);
void format_close(IndexFile *file);
/* Reads the whole file, and leaves in `database` any page that is not as it was written. */
void format_verify(IndexFile *file);

#endif
