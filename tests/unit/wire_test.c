/* The primitives of the binary formats, on whole and on damaged input. */
#include "base/frame.h"
#include "base/wire.h"
#include "support/test.h"

static void write_sample(Buffer *out)
{
    wire_put_number(out, UINT64_MAX);
    wire_put_signed(out, INT64_MIN);
    wire_put_hash(out, 0x0102030405060708);
    wire_put_slice(out, (Slice){"a\0b", 3});
    wire_put_string(out, "text");
}

static bool read_sample(Slice bytes)
{
    Reader reader = wire_reader(bytes);
    bool equal = wire_number(&reader) == UINT64_MAX;
    equal &= wire_signed(&reader) == INT64_MIN;
    equal &= wire_hash(&reader) == 0x0102030405060708;
    equal &= slice_equal(wire_slice(&reader), (Slice){"a\0b", 3});
    equal &= string_equal(wire_string(&reader), "text");
    assert_true(equal || reader.damaged);
    return wire_done(&reader);
}

static void values_come_back_only_from_the_whole_input(void **state)
{
    (void)state;
    Buffer bytes = {0};
    write_sample(&bytes);
    assert_true(read_sample(buffer_slice(&bytes)));
    for (size_t length = 0; length < bytes.length; length++)
        assert_false(read_sample((Slice){bytes.data, length}));
    buffer_add_byte(&bytes, 0);
    assert_false(read_sample(buffer_slice(&bytes)));
    buffer_release(&bytes);
}

static void numbers_out_of_range_are_damage(void **state)
{
    (void)state;
    Reader reader = wire_reader(slice_of("\x05"));
    assert_int_equal(wire_index(&reader, 5), 0);
    assert_true(reader.damaged);
    reader = wire_reader(slice_of("\x05xyz"));
    assert_int_equal(wire_count(&reader), 0);
    assert_true(reader.damaged);
    reader = wire_reader(slice_of("\x80\x80\x80\x80\x10"));
    assert_int_equal(wire_u32(&reader), 0);
    assert_true(reader.damaged);
    reader = wire_reader(slice_of("\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x01"));
    assert_int_equal(wire_number(&reader), 0);
    assert_true(reader.damaged);
}

static void frames_are_checked_and_capped(void **state)
{
    (void)state;
    Slice text = slice_of("again and again and again and again");
    Buffer frame = {0};
    Buffer out = {0};
    frame_pack(&frame, text, 1);
    assert_true(frame_unpack(&out, buffer_slice(&frame), text.length));
    assert_true(slice_equal(buffer_slice(&out), text));
    assert_false(frame_unpack(&out, buffer_slice(&frame), text.length - 1));
    assert_false(frame_unpack(&out, (Slice){frame.data, frame.length - 1}, 100));
    frame.data[frame.length / 2] ^= 1;
    assert_false(frame_unpack(&out, buffer_slice(&frame), 100));
    buffer_release(&frame);
    buffer_release(&out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_come_back_only_from_the_whole_input),
        cmocka_unit_test(numbers_out_of_range_are_damage),
        cmocka_unit_test(frames_are_checked_and_capped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
