/* What llvm-tblgen prints. However it is cut into pieces, it gives the same attachments, and every
 * record that those list can be read back. */
#include "support/fuzz.h"

#include "base/frame.h"
#include "facts/fragment.h"
#include "facts/records.h"
#include "index/front/tablegen/records.h"

enum { ROOT = 7 };

static bool parse(Slice input, size_t piece, Facts *facts)
{
    const RecordSource sources[] = {{"a.td", slice_of("class A;\ndef X : A;\n")},
                                    {"one/b.td", slice_of("def Y;\nint Size;\n")},
                                    {"two/b.td", slice_of("class B;\ndefm Z;")}};
    RecordParser *parser = records_start(ROOT, sources, COUNT_OF(sources), facts);
    Error error = {0};
    bool is_read = true;
    for (size_t at = 0; is_read && at < input.length; at += piece)
        is_read = records_feed(parser, slice_range(input, at, at + piece), &error);
    is_read = is_read && records_finish(parser, &error);
    assert(is_read || *error.message);
    records_destroy(parser);
    return is_read;
}

static bool unpack(const Facts *facts, uint64_t key, Buffer *bytes)
{
    vector_each (attachment, &facts->attachments)
        if (attachment->key == key)
            return frame_unpack(bytes, attachment->bytes, ATTACHMENT_SIZE_LIMIT);
    return false;
}

static void check_record(const Facts *facts, const char *name)
{
    Buffer bucket = {0};
    Buffer block = {0};
    RecordHead head = {0};
    RecordBlock decoded = {0};
    StoredFields fields = {0};
    bool is_read =
        unpack(facts, records_key_of_bucket(ROOT, records_bucket_of(slice_of(name))), &bucket) &&
        record_head_find(buffer_slice(&bucket), name, false, &head) && head.name &&
        unpack(facts, records_key_of_block(ROOT, head.block), &block) &&
        record_block_decode(buffer_slice(&block), &decoded) &&
        record_block_fields(&decoded, head.position, &fields);
    assert(is_read && head.places.count);
    vector_release(&fields);
    record_block_release(&decoded);
    vector_release(&head.places);
    buffer_release(&block);
    buffer_release(&bucket);
}

static void check_records_of(const Facts *facts, const char *path)
{
    Buffer lines = {0};
    if (unpack(facts, records_key_of_source(path), &lines)) {
        Reader reader = wire_reader(buffer_slice(&lines));
        uint64_t root = wire_hash(&reader);
        while (reader.at < reader.end) {
            wire_number(&reader);
            check_record(facts, wire_string(&reader));
        }
        assert(root == ROOT && wire_done(&reader));
    }
    buffer_release(&lines);
}

static void check_layouts(const Facts *facts)
{
    Buffer bytes = {0};
    ClassLayouts layouts = {0};
    vector_each (attachment, &facts->attachments) {
        if (attachment->ordinal != LAYOUTS_ORDINAL)
            continue;
        buffer_set_length(&bytes, 0);
        bool is_read = frame_unpack(&bytes, attachment->bytes, ATTACHMENT_SIZE_LIMIT) &&
                       class_layouts_decode(buffer_slice(&bytes), &layouts);
        assert(is_read && layouts.fields.count);
    }
    vector_release(&layouts.fields);
    buffer_release(&bytes);
}

static void run(void *fixture, Slice input)
{
    (void)fixture;
    Facts facts[2] = {0};
    Buffer bytes[2] = {0};
    bool is_read = parse(input, input.length, &facts[0]);
    bool is_read_in_pieces = parse(input, 1 + (input.length % 7), &facts[1]);
    assert(is_read == is_read_in_pieces);
    if (is_read) {
        fragment_encode(&facts[0], &bytes[0]);
        fragment_encode(&facts[1], &bytes[1]);
        assert(slice_equal(buffer_slice(&bytes[0]), buffer_slice(&bytes[1])));
        check_records_of(&facts[0], "a.td");
        check_records_of(&facts[0], "two/b.td");
        check_layouts(&facts[0]);
    }
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        facts_release(&facts[i]);
        buffer_release(&bytes[i]);
    }
}

const FuzzTarget fuzz_target = {.run = run};
