/* How TableGen's records lie in attachments of the kind ATTACHMENT_RECORDS. A *root* is one run of
 * TableGen. docs/dev/index-format.md describes the bytes. */
#ifndef REFSCOPE_FACTS_RECORDS_H
#define REFSCOPE_FACTS_RECORDS_H

#include "base/hash.h"
#include "base/wire.h"

enum { RECORD_BUCKETS = 256 };

/* On each file that a root generated. It holds the root's id, and is not compressed. */
static inline uint64_t records_key_of_outputs(uint64_t root)
{
    return hash_add_string(root, "outputs");
}

/* The others are on the root's file, and each is one zstd frame. */

static inline uint32_t records_bucket_of(Slice name)
{
    return (uint32_t)(hash_slice(name) % RECORD_BUCKETS);
}

/* The heads of the records and classes whose names fall into a bucket. */
static inline uint64_t records_key_of_bucket(uint64_t root, uint32_t bucket)
{
    return hash_add_number(hash_add_string(root, "bucket"), bucket);
}

/* The superclasses and fields of some records. Blocks count from 1. */
static inline uint64_t records_key_of_block(uint64_t root, uint32_t block)
{
    return hash_add_number(hash_add_string(root, "block"), block);
}

/* The *layouts* of a class: the fields that it fills from its arguments, and the `bits` fields that
 * it fills from other fields. Only `bits` have a value here, as TableGen prints it before it
 * resolves those names. No other attachments have the ordinal LAYOUTS_ORDINAL. */
static inline uint64_t records_key_of_layouts(uint64_t root, Slice class_name)
{
    return hash_add_slice(hash_add_string(root, "layouts"), class_name);
}

enum { LAYOUTS_ORDINAL = 1 };

/* One for each root that read the file: the root's id, then pairs of a line and a record's name. */
static inline uint64_t records_key_of_source(const char *index_path)
{
    return hash_add_string(hash_string("source"), index_path);
}

typedef struct {
    const char *path; /* in the index; "" if it is not known */
    uint32_t line;
} RecordPlace;

typedef struct {
    const char *name;
    uint32_t block;             /* 0 for a class */
    uint32_t position;          /* in the block */
    VECTOR(RecordPlace) places; /* the `def`, then each `defm` outward */
} RecordHead;

typedef struct {
    const char *type, *name, *value;
    RecordPlace place;
} StoredField;

typedef VECTOR(StoredField) StoredFields;

typedef struct {
    const char *superclasses; /* parted by spaces, with the indirect ones in parentheses */
    Slice numbers;            /* of its fields among the block's */
} RecordBody;

typedef struct {
    StoredFields fields; /* that its records share */
    VECTOR(RecordBody) bodies;
} RecordBlock;

typedef struct {
    const char *class_name;
    StoredFields fields;
} ClassLayouts;

void record_head_encode(const RecordHead *head, Buffer *out);
/* A class's layouts are its name, as a string, and then such fields. */
void record_field_encode(const StoredField *field, Buffer *out);

/* The rest give false for damaged bytes. They replace what their last argument held. The strings
 * point into the input, and the caller releases the vectors either way. */

/* Reads the next head of a bucket. False also at its end, where the reader is not damaged. */
bool record_head_next(Reader *bucket, RecordHead *head);
/* `head->name` is NULL if the bucket lacks it. */
bool record_head_find(Slice bucket, const char *name, bool is_class, RecordHead *head);
bool record_block_decode(Slice bytes, RecordBlock *block);
bool record_block_fields(const RecordBlock *block, uint32_t position, StoredFields *fields);
bool class_layouts_decode(Slice bytes, ClassLayouts *layouts);

void record_block_release(RecordBlock *block);

#endif
