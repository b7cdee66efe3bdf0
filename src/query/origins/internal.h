/* What the files behind origin.h and record.h share. */
#ifndef REFSCOPE_QUERY_ORIGINS_INTERNAL_H
#define REFSCOPE_QUERY_ORIGINS_INTERNAL_H

#include "facts/records.h"
#include "query/core/internal.h"
#include "query/origins/record.h"

/* ---- record_reader.c ---- */

/* The records of one root, while they are read. It keeps what it has unpacked, so that a walk over
 * many records is quick. Set the first two, and zero the rest. */
typedef struct {
    Query *query;
    uint64_t root;
    const StoredFile *file; /* the root's, once anything was found */

    /* The record at hand. These last until the next one is found or read. */
    RecordHead head;
    const char *superclasses;
    StoredFields fields;

    Buffer buckets[RECORD_BUCKETS];
    uint32_t block_number;
    Buffer block_bytes;
    RecordBlock block;
    VECTOR(ClassLayouts) layouts;
    Map layouts_by_class;
    Arena arena;
} RecordReader;

void record_reader_release(RecordReader *reader);
/* It lasts as long as the reader. */
Slice record_reader_bucket(RecordReader *reader, uint32_t number);
/* Sets `head`, if the root has such a record or class. */
bool record_reader_find(RecordReader *reader, const char *name, bool is_class);
/* Of `head`, as an answer. */
Provenance record_reader_provenance(RecordReader *reader);
/* Sets `superclasses` and `fields` to those of `head`. */
void record_reader_read_body(RecordReader *reader);
/* Among `fields`; NULL if there is none. */
const StoredField *record_reader_field(const RecordReader *reader, Slice name);
bool record_reader_derives_from(const RecordReader *reader, const char *class_name);
/* How a class fills a field; NULL if it has no such layout. */
const StoredField *record_reader_layout(RecordReader *reader, Slice class_name, const char *field);

/* Takes the next name off a list of superclasses. */
bool superclasses_next(const char **list, Slice *name, bool *is_direct);
/* Replaces `bytes` with the content of one of a root's attachments. */
void records_unpack(Query *query, const StoredAttachment *attachment, Buffer *bytes);
/* The strings are in `arena`. */
void layouts_load(Query *query, const StoredAttachment *attachment, Arena *arena,
                  ClassLayouts *layouts);
/* No place if the index lacks that line. */
Position position_of_record_place(Query *query, RecordPlace place);

/* ---- fields.c ---- */

/* A field of the record at hand, as an answer. */
RecordField field_read(RecordReader *reader, const StoredField *field);
/* Appends, as answers, the names of the fields that are packed into it, whatever their values. It
 * leaves out those whose hashes are in `seen`, and adds the others. */
void field_add_sources(RecordReader *reader, const StoredField *field, Map *seen, Strings *names);
/* Whether it is an integer, a bit, or up to 64 bits that are all known. */
bool field_number(const StoredField *field, uint64_t *number);

/* Finds the parts of packed values, and remembers them. Set `reader` as for any other use. */
typedef struct {
    RecordReader reader;
    VECTOR(BitRanges) known;
    Map known_by_key;
} Unpacker;

void unpacker_release(Unpacker *unpacker);
/* For a field of the record at hand. None unless it is packed. They are an answer. */
BitRanges unpacker_parts(Unpacker *unpacker, const StoredField *field);

/* ---- records.c ---- */

/* The ids of all roots. The caller releases them. */
Hashes roots_find(Query *query);
/* The symbols of .td files that have the record's name, and stand for it. */
void add_record_symbols(Query *query, const Provenance *origin, Entries *symbols);
/* The id of the root that generated a file, or 0. */
uint64_t root_of_file(Query *query, const StoredFile *file);
/* It has no name if the root has no such record. */
Provenance record_provenance(Query *query, uint64_t root, const char *name);
bool record_derives_from(Query *query, RecordName record, const char *class_name);

/* ---- origin.c ---- */

/* It has no name if the symbol was generated from none. */
Provenance record_of_symbol(Query *query, const Symbol *symbol);
/* `label` is NULL if `place` is anywhere in a row, and else `place` is the row's own. */
Provenance origin_of_place(Query *query, Position place, const char *label);
/* Appends the symbols whose uses count for `entry` too: see query_with_counterparts. */
void add_counterparts(Query *query, SymbolEntry *entry, Entries *out);

/* lines.c: where the nearest #line above says that a line came from. */
Provenance line_provenance(Query *query, const StoredFile *file, uint32_t line);

#endif
