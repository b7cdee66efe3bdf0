#include "index/front/tablegen/records_packer.h"

#include "base/frame.h"

enum { BLOCK_BYTES = 256 * 1024 };

void packer_release(RecordPacker *packer)
{
    for (size_t i = 0; i < RECORD_BUCKETS; i++)
        buffer_release(&packer->buckets[i]);
    vector_each (source, &packer->sources)
        buffer_release(&source->lines);
    vector_release(&packer->sources);
    map_release(&packer->source_by_path);
    map_release(&packer->field_by_text);
    buffer_release(&packer->fields);
    buffer_release(&packer->bodies);
    buffer_release(&packer->numbers);
    buffer_release(&packer->layouts);
}

static void attach(RecordPacker *packer, uint64_t key, const Buffer *bytes)
{
    Buffer frame = {0};
    frame_pack(&frame, buffer_slice(bytes), FRAME_SMALL);
    Slice kept = {arena_slice(&packer->facts->arena, buffer_slice(&frame)), frame.length};
    vector_push(&packer->facts->attachments,
                (Attachment){.kind = ATTACHMENT_RECORDS, .key = key, .bytes = kept});
    buffer_release(&frame);
}

static void end_block(RecordPacker *packer)
{
    Buffer block = {0};
    wire_put_number(&block, packer->field_by_text.count);
    buffer_add_slice(&block, buffer_slice(&packer->fields));
    buffer_add_slice(&block, buffer_slice(&packer->bodies));
    attach(packer, records_key_of_block(packer->root, ++packer->blocks_done), &block);
    buffer_release(&block);
    buffer_release(&packer->fields);
    buffer_release(&packer->bodies);
    map_release(&packer->field_by_text);
    packer->records = 0;
}

bool packer_repeat_field(RecordPacker *packer, uint64_t text)
{
    uint32_t number = map_get(&packer->field_by_text, text);
    if (number != NONE)
        wire_put_number(&packer->numbers, number);
    return number != NONE;
}

void packer_add_field(RecordPacker *packer, uint64_t text, const StoredField *field)
{
    uint32_t number = (uint32_t)packer->field_by_text.count;
    map_put(&packer->field_by_text, text, number);
    record_field_encode(field, &packer->fields);
    wire_put_number(&packer->numbers, number);
}

static void add_to_source(RecordPacker *packer, RecordPlace place, const char *name)
{
    uint32_t at = map_intern(&packer->source_by_path, hash_string(place.path),
                             (uint32_t)packer->sources.count);
    if (at == packer->sources.count) {
        vector_push(&packer->sources, (PackedSource){.path = place.path});
        wire_put_hash(&vector_last(&packer->sources).lines, packer->root);
    }
    wire_put_number(&packer->sources.items[at].lines, place.line);
    wire_put_string(&packer->sources.items[at].lines, name);
}

static void add_head(RecordPacker *packer, const RecordHead *head)
{
    record_head_encode(head, &packer->buckets[records_bucket_of(slice_of(head->name))]);
}

void packer_add_layout(RecordPacker *packer, const StoredField *field)
{
    record_field_encode(field, &packer->layouts);
}

void packer_add_class(RecordPacker *packer, const RecordHead *head)
{
    add_head(packer, &(RecordHead){.name = head->name, .places = head->places});
    if (!packer->layouts.length)
        return;
    Buffer bytes = {0};
    wire_put_string(&bytes, head->name);
    buffer_add_slice(&bytes, buffer_slice(&packer->layouts));
    attach(packer, records_key_of_layouts(packer->root, slice_of(head->name)), &bytes);
    vector_last(&packer->facts->attachments).ordinal = LAYOUTS_ORDINAL;
    buffer_release(&bytes);
    buffer_release(&packer->layouts);
}

void packer_add_record(RecordPacker *packer, RecordHead head, const char *superclasses)
{
    head.block = packer->blocks_done + 1;
    head.position = packer->records++;
    add_head(packer, &head);
    vector_each (place, &head.places)
        if (*place->path)
            add_to_source(packer, *place, head.name);
    wire_put_string(&packer->bodies, superclasses);
    wire_put_slice(&packer->bodies, buffer_slice(&packer->numbers));
    buffer_release(&packer->numbers);
    if (packer->fields.length + packer->bodies.length >= BLOCK_BYTES)
        end_block(packer);
}

void packer_finish(RecordPacker *packer)
{
    if (packer->records > 0)
        end_block(packer);
    for (uint32_t i = 0; i < RECORD_BUCKETS; i++)
        if (packer->buckets[i].length > 0)
            attach(packer, records_key_of_bucket(packer->root, i), &packer->buckets[i]);
    vector_each (source, &packer->sources)
        attach(packer, records_key_of_source(source->path), &source->lines);
}
