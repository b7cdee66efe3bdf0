#include "facts/records.h"

static void put_place(Buffer *out, RecordPlace place)
{
    wire_put_string(out, place.path);
    wire_put_number(out, place.line);
}

static RecordPlace read_place(Reader *reader)
{
    const char *path = wire_string(reader);
    return (RecordPlace){path, wire_u32(reader)};
}

void record_head_encode(const RecordHead *head, Buffer *out)
{
    wire_put_string(out, head->name);
    wire_put_number(out, head->block);
    wire_put_number(out, head->position);
    wire_put_number(out, head->places.count);
    vector_each (place, &head->places)
        put_place(out, *place);
}

void record_field_encode(const StoredField *field, Buffer *out)
{
    wire_put_string(out, field->type);
    wire_put_string(out, field->name);
    wire_put_string(out, field->value);
    put_place(out, field->place);
}

bool record_head_next(Reader *bucket, RecordHead *head)
{
    if (bucket->damaged || bucket->at == bucket->end)
        return false;
    head->name = wire_string(bucket);
    head->block = wire_u32(bucket);
    head->position = wire_u32(bucket);
    head->places.count = 0;
    for (size_t left = wire_count(bucket); left > 0 && !bucket->damaged; left--)
        vector_push(&head->places, read_place(bucket));
    return !bucket->damaged;
}

bool record_head_find(Slice bucket, const char *name, bool is_class, RecordHead *head)
{
    Reader reader = wire_reader(bucket);
    while (record_head_next(&reader, head))
        if (string_equal(head->name, name) && is_class == (head->block == 0))
            return true;
    head->name = NULL;
    return !reader.damaged;
}

static StoredField read_field(Reader *reader)
{
    StoredField field = {.type = wire_string(reader)};
    field.name = wire_string(reader);
    field.value = wire_string(reader);
    field.place = read_place(reader);
    return field;
}

bool record_block_decode(Slice bytes, RecordBlock *block)
{
    Reader reader = wire_reader(bytes);
    block->fields.count = block->bodies.count = 0;
    for (size_t left = wire_count(&reader); left > 0 && !reader.damaged; left--)
        vector_push(&block->fields, read_field(&reader));
    while (!reader.damaged && reader.at < reader.end) {
        const char *superclasses = wire_string(&reader);
        vector_push(&block->bodies, (RecordBody){superclasses, wire_slice(&reader)});
    }
    return !reader.damaged;
}

bool record_block_fields(const RecordBlock *block, uint32_t position, StoredFields *fields)
{
    fields->count = 0;
    if (position >= block->bodies.count)
        return false;
    Reader numbers = wire_reader(block->bodies.items[position].numbers);
    while (!numbers.damaged && numbers.at < numbers.end) {
        uint32_t index = wire_index(&numbers, block->fields.count);
        if (index < block->fields.count)
            vector_push(fields, block->fields.items[index]);
    }
    return !numbers.damaged;
}

bool class_layouts_decode(Slice bytes, ClassLayouts *layouts)
{
    Reader reader = wire_reader(bytes);
    layouts->class_name = wire_string(&reader);
    layouts->fields.count = 0;
    while (!reader.damaged && reader.at < reader.end)
        vector_push(&layouts->fields, read_field(&reader));
    return !reader.damaged;
}

void record_block_release(RecordBlock *block)
{
    vector_release(&block->fields);
    vector_release(&block->bodies);
}
