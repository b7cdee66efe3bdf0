/* The encoding of tables, on whole and on damaged input. */
#include "facts/table.h"
#include "support/test.h"

static void write_block(Buffer *out)
{
    const SymbolId symbols[] = {7, UINT64_MAX};
    const CodedCell item = {CELL_WRITTEN | CELL_HAS_VALUE, 31, 32, .value = UINT64_MAX,
                            .name = "[0]"};
    const CodedCell cells[] = {
        {CELL_WRITTEN | CELL_HAS_VALUE | CELL_NEGATIVE, 40, 44, .value = (uint64_t)INT64_MIN},
        {CELL_WRITTEN, 30, 35, .item_count = 1, .items = &item},
        {CELL_WRITTEN, 2, 3, .symbol_count = 2, .path = "a.h", .text = "x", .symbols = symbols},
        {0},
    };
    const CodedRow rows[] = {{3, 29, 50, "LABEL", cells, 4}, {9, 10, 20, "", cells, 1}};
    table_put_block_start(out, &(TableBlock){11, 12, 13, .row_count = 2});
    table_put_row(out, &rows[0], &(CodedRow){0});
    table_put_row(out, &rows[1], &rows[0]);
}

static void write_head(Buffer *out)
{
    const CodedColumn columns[] = {{"a.b", 5}, {"value", 0}};
    const uint32_t block_rows[] = {300, 2};
    table_put_head(out, &(TableHead){12, 1, "member", columns, 2, block_rows, 2});
}

static void a_block_comes_back(void **state)
{
    (void)state;
    Buffer bytes = {0};
    Arena arena = {0};
    Error error;
    TableBlock block;
    write_block(&bytes);
    assert_true(table_get_block(buffer_slice(&bytes), &arena, &block, &error));
    assert_true(block.variable == 11 && block.table == 12 && block.first == 13);
    assert_int_equal(block.row_count, 2);
    assert_string_equal(block.rows[0].label, "LABEL");
    assert_true(block.rows[1].index == 9 && block.rows[1].start == 10 && block.rows[1].end == 20);
    const CodedCell *cells = block.rows[0].cells;
    assert_true((int64_t)cells[0].value == INT64_MIN && (cells[0].flags & CELL_NEGATIVE));
    assert_true(cells[1].items[0].value == UINT64_MAX && cells[1].items[0].start == 31);
    assert_string_equal(cells[2].path, "a.h");
    assert_true(cells[2].symbols[1] == UINT64_MAX && cells[2].start == 2 && !cells[3].flags);
    arena_release(&arena);
    buffer_release(&bytes);
}

static void a_head_comes_back(void **state)
{
    (void)state;
    Buffer bytes = {0};
    Arena arena = {0};
    Error error;
    TableHead head;
    write_head(&bytes);
    assert_true(table_get_head(buffer_slice(&bytes), &arena, &head, &error));
    assert_string_equal(head.member, "member");
    assert_string_equal(head.columns[0].name, "a.b");
    assert_true(head.id == 12 && head.order == 1 && head.columns[0].field == 5);
    assert_true(head.column_count == 2 && head.block_count == 2 && head.block_rows[0] == 300);
    arena_release(&arena);
    buffer_release(&bytes);
}

static bool reads(Slice bytes, bool is_head)
{
    Arena arena = {0};
    Error error;
    TableHead head;
    TableBlock block = {0};
    bool is_whole = is_head ? table_get_head(bytes, &arena, &head, &error)
                            : table_get_block(bytes, &arena, &block, &error);
    for (size_t i = 0; is_whole && i < block.row_count; i++)
        assert_true(block.rows[i].start <= block.rows[i].end);
    assert_true(is_whole || strstr(error.message, "damaged"));
    arena_release(&arena);
    return is_whole;
}

static void damage_is_an_error_or_harmless(void **state)
{
    (void)state;
    for (int is_head = 0; is_head < 2; is_head++) {
        Buffer bytes = {0};
        (is_head ? write_head : write_block)(&bytes);
        for (size_t at = 0; at < bytes.length; at++) {
            assert_false(reads((Slice){bytes.data, at}, is_head));
            char original = bytes.data[at];
            for (int byte = 0; byte < 256; byte++) {
                bytes.data[at] = (char)byte;
                reads(buffer_slice(&bytes), is_head);
            }
            bytes.data[at] = original;
        }
        buffer_release(&bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_block_comes_back),
        cmocka_unit_test(a_head_comes_back),
        cmocka_unit_test(damage_is_an_error_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
