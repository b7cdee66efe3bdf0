/* The reader of llvm-tblgen's output, on a field of very many lines. */
#include "base/frame.h"
#include "facts/records.h"
#include "index/front/tablegen/records.h"
#include "support/test.h"

static void code_goes_on_past_lines_that_end_like_a_field(void **state)
{
    Scratch *scratch = *state;
    const char *output = arena_format(
        &scratch->arena,
        "DETAILED RECORDS\n-------------------- Records (1) ---\nX  |a.td:1|\n  Fields:\n"
        "    code Test = [{\n%s}]  |a.td:2|\n    int Size = 4  |a.td:3|\n",
        scratch_repeat(scratch, "a ||\n  |b.td:1|\n", 1000000));
    Facts facts = {0};
    Error error;
    RecordParser *parser = records_start(1, NULL, 0, &facts);
    assert_true(records_feed(parser, slice_of(output), &error) && records_finish(parser, &error));
    records_destroy(parser);

    Buffer block = {0};
    RecordBlock decoded = {0};
    StoredFields fields = {0};
    assert_int_equal(facts.attachments.items[0].key, records_key_of_block(1, 1));
    assert_true(frame_unpack(&block, facts.attachments.items[0].bytes, 1 << 20));
    assert_true(record_block_decode(buffer_slice(&block), &decoded) &&
                record_block_fields(&decoded, 0, &fields));
    assert_int_equal(fields.count, 2);
    assert_true(slice_ends_with(slice_of(fields.items[0].value), " …"));
    assert_int_equal(fields.items[0].place.line, 2);
    assert_string_equal(fields.items[1].value, "4");
    vector_release(&fields);
    record_block_release(&decoded);
    buffer_release(&block);
    facts_release(&facts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(code_goes_on_past_lines_that_end_like_a_field),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
