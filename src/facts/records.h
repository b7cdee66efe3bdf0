/* How TableGen's records lie in attachments of the kind ATTACHMENT_RECORDS. A *root* is one run of
 * TableGen. docs/index-format.md describes the bytes. */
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

typedef struct {
    const char *superclasses; /* parted by spaces, with the indirect ones in parentheses */
    VECTOR(StoredField) fields;
} RecordBody;

void record_head_encode(const RecordHead *head, Buffer *out);
void record_field_encode(const StoredField *field, Buffer *out);

/* These two give false for damaged bytes. The strings point into the input, and the caller releases
 * the vector either way. */

/* `head->name` is NULL if the bucket lacks it. */
bool record_head_find(Slice bucket, const char *name, bool is_class, RecordHead *head);
bool record_body_decode(Slice block, uint32_t position, RecordBody *body);

#endif
