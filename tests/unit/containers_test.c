/* Slices, buffers, vectors, arenas, maps and hashes. */
#include "base/buffer.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/memory.h"
#include "support/test.h"

#include <stdalign.h>

static void slices_clamp_and_may_hold_nul(void **state)
{
    (void)state;
    Slice text = {"ab\0cd", 5};
    assert_false(slice_is(text, "ab"));
    assert_true(slice_starts_with(text, "ab"));
    assert_true(slice_ends_with(text, "cd"));
    assert_false(slice_ends_with(slice_of("d"), "cd"));
    assert_true(slice_is(slice_range(text, 3, 99), "cd"));
    assert_int_equal(slice_range(text, 9, 2).length, 0);
    assert_true(slice_equal((Slice){0}, slice_of("")));
}

static void buffers_grow_and_end_in_nul(void **state)
{
    (void)state;
    Buffer buffer = {0};
    assert_string_equal(buffer_string(&buffer), "");
    buffer_add_string(&buffer, "a");
    buffer_format(&buffer, "%5000d", 7);
    buffer_add_byte(&buffer, 'z');
    assert_int_equal(strlen(buffer_string(&buffer)), 5002);
    assert_true(slice_ends_with(buffer_slice(&buffer), " 7z"));
    buffer_set_length(&buffer, 1);
    *buffer_reserve(&buffer, 1) = 'b';
    buffer_set_length(&buffer, 2);
    assert_string_equal(buffer_string(&buffer), "ab");
    buffer_release(&buffer);
}

static void vectors_sort_and_drop_repeats(void **state)
{
    (void)state;
    Numbers numbers = {0};
    vector_sort_unique(&numbers, compare_u32);
    assert_int_equal(numbers.count, 0);
    for (uint32_t i = 0; i < 1000; i++)
        vector_push(&numbers, i * 37 % 100);
    vector_sort_unique(&numbers, compare_u32);
    uint32_t expected = 0;
    vector_each (number, &numbers)
        assert_int_equal(*number, expected++);
    assert_int_equal(expected, 100);
    vector_release(&numbers);
}

static void arenas_align_zero_and_never_move(void **state)
{
    (void)state;
    Arena arena = {0};
    const char *first = arena_format(&arena, "%s-%d", "first", 1);
    for (size_t size = 1; size < (size_t)8 << 20; size *= 3) {
        char *block = arena_allocate(&arena, size, 1);
        assert_int_equal((uintptr_t)block % alignof(max_align_t), 0);
        assert_int_equal(block[size - 1], 0);
        memset(block, 'x', size);
    }
    assert_string_equal(first, "first-1");
    assert_string_equal(arena_slice(&arena, (Slice){"abc", 2}), "ab");
    arena_release(&arena);
}

static void maps_keep_every_key_as_they_grow(void **state)
{
    (void)state;
    Map map = {0};
    assert_int_equal(map_get(&map, 0), NONE);
    for (uint32_t i = 0; i < 10000; i++)
        map_put(&map, map_pair(i, 0), i);
    for (uint32_t i = 0; i < 10000; i++)
        assert_int_equal(map_intern(&map, map_pair(i, 0), 7), i);
    assert_false(map_has(&map, 1));
    assert_true(map_add(&map, 1));
    assert_false(map_add(&map, 1));
    map_put(&map, 0, 9);
    assert_int_equal(map_get(&map, 0), 9);
    assert_int_equal(map.count, 10001);
    map_release(&map);
}

static void hashes_are_stable_and_see_order_and_borders(void **state)
{
    (void)state;
    assert_int_equal(hash_slice((Slice){0}), 0x2D06800538D394C2); /* XXH3's published value */
    assert_int_not_equal(hash_add_string(hash_string("a"), "b"),
                         hash_add_string(hash_string("b"), "a"));
    assert_int_not_equal(hash_add_string(hash_string("ab"), "c"),
                         hash_add_string(hash_string("a"), "bc"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slices_clamp_and_may_hold_nul),
        cmocka_unit_test(buffers_grow_and_end_in_nul),
        cmocka_unit_test(vectors_sort_and_drop_repeats),
        cmocka_unit_test(arenas_align_zero_and_never_move),
        cmocka_unit_test(maps_keep_every_key_as_they_grow),
        cmocka_unit_test(hashes_are_stable_and_see_order_and_borders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
