/* Gathers parsed records into blocks, buckets and lists by source file. */
#ifndef REFSCOPE_INDEX_FRONT_TABLEGEN_RECORDS_PACKER_H
#define REFSCOPE_INDEX_FRONT_TABLEGEN_RECORDS_PACKER_H

#include "base/map.h"
#include "facts/model.h"
#include "facts/records.h"

typedef struct {
    const char *path;
    Buffer lines;
} PackedSource;

/* Set the first two, and zero the rest. */
typedef struct {
    uint64_t root;
    Facts *facts;

    Buffer buckets[RECORD_BUCKETS];
    VECTOR(PackedSource) sources;
    Map source_by_path;
    /* The block being filled. Its records share the fields that were printed alike. */
    uint32_t blocks_done, records;
    Map field_by_text;
    Buffer fields, bodies, numbers;
    Buffer layouts; /* of the class being read */
} RecordPacker;

void packer_release(RecordPacker *packer);

/* These two add a field to the next record. `text` is a hash of how it was printed. The first gives
 * false if the block has no such field yet, and then the second is needed. */
bool packer_repeat_field(RecordPacker *packer, uint64_t text);
void packer_add_field(RecordPacker *packer, uint64_t text, const StoredField *field);
/* Adds a layout to the next class. */
void packer_add_layout(RecordPacker *packer, const StoredField *field);

/* The paths of `head` must outlive the packer. */
void packer_add_record(RecordPacker *packer, RecordHead head, const char *superclasses);
void packer_add_class(RecordPacker *packer, const RecordHead *head);
void packer_finish(RecordPacker *packer);

#endif
