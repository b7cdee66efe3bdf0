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
static StoredAttachment find_attachment(RecordShelf *shelf, uint64_t key)
{
    StoredAttachments found = {0};
    STORE_READ(shelf->query, store_attachments, ATTACHMENT_RECORDS, key, &found);
    StoredAttachment first = found.count ? found.items[0] : (StoredAttachment){0};
    shelf->file = first.file ? first.file : shelf->file;
    vector_release(&found);
    return first;
}

static void load(RecordShelf *shelf, uint64_t key, Buffer *bytes)
{
    StoredAttachment attachment = find_attachment(shelf, key);
    if (attachment.file)
        records_unpack(shelf->query, &attachment, bytes);
    else
        buffer_release(bytes);
}

void shelf_release(RecordShelf *shelf)
{
    for (size_t i = 0; i < RECORD_BUCKETS; i++)
        buffer_release(&shelf->buckets[i]);
    vector_release(&shelf->head.places);
    vector_release(&shelf->fields);
    buffer_release(&shelf->block_bytes);
    record_block_release(&shelf->block);
    vector_each (layouts, &shelf->layouts)
        vector_release(&layouts->fields);
    vector_release(&shelf->layouts);
    map_release(&shelf->layouts_by_class);
    arena_release(&shelf->arena);
}

Slice shelf_bucket(RecordShelf *shelf, uint32_t number)
{
    if (!shelf->buckets[number].length)
        load(shelf, records_key_of_bucket(shelf->root, number), &shelf->buckets[number]);
    return buffer_slice(&shelf->buckets[number]);
}

bool shelf_find(RecordShelf *shelf, const char *name, bool is_class)
{
    Slice bucket = shelf_bucket(shelf, records_bucket_of(slice_of(name)));
    if (!record_head_find(bucket, name, is_class, &shelf->head))
        query_report_damage(shelf->query, "the records", shelf->file);
    return shelf->head.name != NULL;
}

Position position_of_record_place(Query *query, RecordPlace place)
{
    const StoredFile *file = *place.path ? query_file(query, place.path) : NULL;
    if (!file || place.line == 0 || place.line > file->lines)
        return (Position){0};
    return (Position){file->path, place.line, 0};
}

Provenance shelf_provenance(RecordShelf *shelf)
{
    Arena *answers = &shelf->query->answers;
    Position *steps = arena_allocate(answers, shelf->head.places.count, sizeof *steps);
    Provenance origin = {{shelf->root, shelf->file->path, arena_string(answers, shelf->head.name)},
                         .steps = steps};
    /* A chain with a gap would pass a `defm` off as the `def`. */
    vector_each (place, &shelf->head.places) {
        steps[origin.step_count] = position_of_record_place(shelf->query, *place);
        if (!steps[origin.step_count].path)
            break;
        origin.step_count++;
    }
    return origin;
}

void shelf_read_body(RecordShelf *shelf)
{
    bool is_sound = true;
    if (shelf->block_number != shelf->head.block) {
        shelf->block_number = shelf->head.block;
        load(shelf, records_key_of_block(shelf->root, shelf->head.block), &shelf->block_bytes);
        is_sound = record_block_decode(buffer_slice(&shelf->block_bytes), &shelf->block);
    }
    is_sound = record_block_fields(&shelf->block, shelf->head.position, &shelf->fields) && is_sound;
    shelf->superclasses =
        is_sound ? shelf->block.bodies.items[shelf->head.position].superclasses : "";
    if (!is_sound)
        query_report_damage(shelf->query, "the records", shelf->file);
}

const StoredField *shelf_field(const RecordShelf *shelf, Slice name)
{
    vector_each (field, &shelf->fields)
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

bool shelf_derives_from(const RecordShelf *shelf, const char *class_name)
{
    const char *list = shelf->superclasses;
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

const StoredField *shelf_layout(RecordShelf *shelf, Slice class_name, const char *field)
{
    uint64_t key = records_key_of_layouts(shelf->root, class_name);
    uint32_t at = map_intern(&shelf->layouts_by_class, key, (uint32_t)shelf->layouts.count);
    if (at == shelf->layouts.count) {
        ClassLayouts layouts = {0};
        StoredAttachment attachment = find_attachment(shelf, key);
        if (attachment.file)
            layouts_load(shelf->query, &attachment, &shelf->arena, &layouts);
        vector_push(&shelf->layouts, layouts);
    }
    vector_each (layout, &shelf->layouts.items[at].fields)
        if (string_equal(layout->name, field))
            return layout;
    return NULL;
}
