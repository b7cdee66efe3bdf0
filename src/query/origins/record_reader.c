/* Unpacks the records of one root, whose bytes facts/records.h describes. */
#include "query/origins/internal.h"

#include "base/frame.h"

void records_unpack(Query *query, const StoredAttachment *attachment, Buffer *bytes)
{
    Buffer frame = {0};
    buffer_set_length(bytes, 0);
    STORE_READ(query, store_attachment_bytes, attachment, &frame);
    if (query->failed || !frame_unpack(bytes, buffer_slice(&frame), ATTACHMENT_SIZE_LIMIT)) {
        query_report_damage(query, "the records", attachment->file);
        buffer_release(bytes);
    }
    buffer_release(&frame);
}

/* Its file is NULL if nothing has that key. */
static StoredAttachment find_attachment(RecordReader *reader, uint64_t key)
{
    StoredAttachments found = {0};
    STORE_READ(reader->query, store_attachments, ATTACHMENT_RECORDS, key, &found);
    StoredAttachment first = found.count ? found.items[0] : (StoredAttachment){0};
    reader->file = first.file ? first.file : reader->file;
    vector_release(&found);
    return first;
}

static void load(RecordReader *reader, uint64_t key, Buffer *bytes)
{
    StoredAttachment attachment = find_attachment(reader, key);
    if (attachment.file)
        records_unpack(reader->query, &attachment, bytes);
    else
        buffer_release(bytes);
}

void record_reader_release(RecordReader *reader)
{
    for (size_t i = 0; i < RECORD_BUCKETS; i++)
        buffer_release(&reader->buckets[i]);
    vector_release(&reader->head.places);
    vector_release(&reader->fields);
    buffer_release(&reader->block_bytes);
    record_block_release(&reader->block);
    vector_each (layouts, &reader->layouts)
        vector_release(&layouts->fields);
    vector_release(&reader->layouts);
    map_release(&reader->layouts_by_class);
    arena_release(&reader->arena);
}

Slice record_reader_bucket(RecordReader *reader, uint32_t number)
{
    if (!reader->buckets[number].length)
        load(reader, records_key_of_bucket(reader->root, number), &reader->buckets[number]);
    return buffer_slice(&reader->buckets[number]);
}

bool record_reader_find(RecordReader *reader, const char *name, bool is_class)
{
    Slice bucket = record_reader_bucket(reader, records_bucket_of(slice_of(name)));
    if (!record_head_find(bucket, name, is_class, &reader->head))
        query_report_damage(reader->query, "the records", reader->file);
    return reader->head.name != NULL;
}

Position position_of_record_place(Query *query, RecordPlace place)
{
    const StoredFile *file = *place.path ? query_file(query, place.path) : NULL;
    if (!file || place.line == 0 || place.line > file->lines)
        return (Position){0};
    return (Position){file->path, place.line, 0};
}

Provenance record_reader_provenance(RecordReader *reader)
{
    Arena *answers = &reader->query->answers;
    Position *steps = arena_allocate(answers, reader->head.places.count, sizeof *steps);
    Provenance origin = {
        {reader->root, reader->file->path, arena_string(answers, reader->head.name)},
        .steps = steps};
    /* A chain with a gap would pass a `defm` off as the `def`. */
    vector_each (place, &reader->head.places) {
        steps[origin.step_count] = position_of_record_place(reader->query, *place);
        if (!steps[origin.step_count].path)
            break;
        origin.step_count++;
    }
    return origin;
}

void record_reader_read_body(RecordReader *reader)
{
    bool is_sound = true;
    if (reader->block_number != reader->head.block) {
        reader->block_number = reader->head.block;
        load(reader, records_key_of_block(reader->root, reader->head.block), &reader->block_bytes);
        is_sound = record_block_decode(buffer_slice(&reader->block_bytes), &reader->block);
    }
    is_sound =
        record_block_fields(&reader->block, reader->head.position, &reader->fields) && is_sound;
    reader->superclasses =
        is_sound ? reader->block.bodies.items[reader->head.position].superclasses : "";
    if (!is_sound)
        query_report_damage(reader->query, "the records", reader->file);
}

const StoredField *record_reader_field(const RecordReader *reader, Slice name)
{
    vector_each (field, &reader->fields)
        if (name.length && *field->name == *name.data && slice_is(name, field->name))
            return field;
    return NULL;
}

bool superclasses_next(const char **list, Slice *name, bool *is_direct)
{
    size_t gap = strspn(*list, " ()");
    *is_direct = gap == 0 || (*list)[gap - 1] != '(';
    *name = (Slice){*list + gap, strcspn(*list + gap, " ()")};
    *list = name->data + name->length;
    return name->length > 0;
}

bool record_reader_derives_from(const RecordReader *reader, const char *class_name)
{
    const char *list = reader->superclasses;
    bool is_direct = false;
    for (Slice name; superclasses_next(&list, &name, &is_direct);)
        if (slice_is(name, class_name))
            return true;
    return false;
}

void layouts_load(Query *query, const StoredAttachment *attachment, Arena *arena,
                  ClassLayouts *layouts)
{
    Buffer bytes = {0};
    records_unpack(query, attachment, &bytes);
    Slice kept = {arena_slice(arena, buffer_slice(&bytes)), bytes.length};
    if (!class_layouts_decode(kept, layouts))
        query_report_damage(query, "the records", attachment->file);
    buffer_release(&bytes);
}

const StoredField *record_reader_layout(RecordReader *reader, Slice class_name, const char *field)
{
    uint64_t key = records_key_of_layouts(reader->root, class_name);
    uint32_t at = map_intern(&reader->layouts_by_class, key, (uint32_t)reader->layouts.count);
    if (at == reader->layouts.count) {
        ClassLayouts layouts = {0};
        StoredAttachment attachment = find_attachment(reader, key);
        if (attachment.file)
            layouts_load(reader->query, &attachment, &reader->arena, &layouts);
        vector_push(&reader->layouts, layouts);
    }
    vector_each (layout, &reader->layouts.items[at].fields)
        if (string_equal(layout->name, field))
            return layout;
    return NULL;
}
