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

bool record_head_find(Slice bucket, const char *name, bool is_class, RecordHead *head)
{
    Reader reader = wire_reader(bucket);
    *head = (RecordHead){0};
    while (!reader.damaged && reader.at < reader.end) {
        const char *found = wire_string(&reader);
        head->block = wire_u32(&reader);
        head->position = wire_u32(&reader);
        head->places.count = 0;
        for (size_t left = wire_count(&reader); left > 0 && !reader.damaged; left--)
            vector_push(&head->places, read_place(&reader));
        if (string_equal(found, name) && is_class == (head->block == 0)) {
            head->name = found;
            break;
        }
    }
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

bool record_body_decode(Slice block, uint32_t position, RecordBody *body)
{
    Reader reader = wire_reader(block);
    VECTOR(StoredField) shared = {0};
    *body = (RecordBody){.superclasses = ""};
    for (size_t left = wire_count(&reader); left > 0 && !reader.damaged; left--)
        vector_push(&shared, read_field(&reader));
    for (uint32_t skipped = 0; skipped < position && !reader.damaged; skipped++) {
        wire_string(&reader);
        wire_slice(&reader);
    }
    body->superclasses = wire_string(&reader);
    Reader numbers = wire_reader(wire_slice(&reader));
    while (!numbers.damaged && numbers.at < numbers.end) {
        uint32_t index = wire_index(&numbers, shared.count);
        if (index < shared.count)
            vector_push(&body->fields, shared.items[index]);
    }
    vector_release(&shared);
    return !reader.damaged && !numbers.damaged;
}
