/* What a file defines, whole and in windows. */
#include "query/browse/outline.h"
#include "support/asking.h"

enum { FILLER_LINES = 6000 };

/* A definition that is named on its first line, and ends with its last. */
static void define(SampleFile *file, uint32_t first, uint32_t last, Symbol symbol, Symbol container)
{
    sample_mark(file, first, symbol.name, ROLE_DEFINITION, symbol, container);
    vector_push(&file->facts.details, (Detail){.offset = sample_offset(file, first, symbol.name),
                                               .start = sample_offset(file, first, ""),
                                               .end = sample_offset(file, last + 1, "") - 1,
                                               .symbol = symbol.id,
                                               .signature = ""});
}

static Outline outline_of(Asking *asking, const char *path, uint32_t first, uint32_t count)
{
    Outline outline;
    Error error;
    assert_true(query_outline(asking_query(asking), path, first, count, &outline, &error));
    return outline;
}

/* "Fifo 1-4, take 2-3 in Fifo" */
static const char *spell(Asking *asking, uint32_t first, uint32_t count)
{
    Outline outline = outline_of(asking, "a.cpp", first, count);
    const char *text = "";
    for (size_t i = 0; i < outline.count; i++) {
        const OutlineItem *item = &outline.items[i];
        text = arena_format(&asking->scratch->arena, "%s%s%s %u-%u%s%s", text, i ? ", " : "",
                            item->symbol->name, item->start.line, item->end.line,
                            item->parent ? " in " : "",
                            item->parent ? item->parent->symbol->name : "");
    }
    return text;
}

static void write_fifo(Asking *asking)
{
    SampleFile *file = asking_file(asking, "a.cpp",
                                   "namespace io {\n"
                                   "struct Fifo {\n"
                                   "  int take(int count) {\n"
                                   "  }\n"
                                   "  int size;\n"
                                   "};\n"
                                   "int left, right;\n"
                                   "void drain();\n"
                                   "}\n"
                                   "// the end\n");
    Symbol fifo = asking_symbol(asking, KIND_STRUCT, "io::Fifo", 0);
    Symbol take = asking_symbol(asking, KIND_METHOD, "io::Fifo::take", 0);
    define(file, 1, 9, asking_symbol(asking, KIND_NAMESPACE, "io", 0), NO_CONTAINER);
    define(file, 2, 6, fifo, NO_CONTAINER);
    define(file, 3, 4, take, fifo);
    define(file, 3, 3, asking_symbol(asking, KIND_PARAMETER, "count", SYMBOL_LOCAL), take);
    define(file, 5, 5, asking_symbol(asking, KIND_FIELD, "io::Fifo::size", 0), fifo);
    define(file, 7, 7, asking_symbol(asking, KIND_VARIABLE, "io::left", 0), NO_CONTAINER);
    define(file, 7, 7, asking_symbol(asking, KIND_VARIABLE, "io::right", 0), NO_CONTAINER);
    file->facts.details.items[file->facts.details.count - 2].end -= (uint32_t)strlen(", right;");
    mark_declaration(file, 8, asking_symbol(asking, KIND_FUNCTION, "io::drain", 0));
}

static void definitions_nest_and_locals_and_declarations_are_left_out(void **state)
{
    write_fifo(*state);
    assert_string_equal(spell(*state, 1, UINT32_MAX),
                        "io 1-9, Fifo 2-6 in io, take 3-4 in Fifo, size 5-5 in Fifo, "
                        "left 7-7 in io, right 7-7 in io");
    const OutlineItem *take = &outline_of(*state, "a.cpp", 1, UINT32_MAX).items[2];
    assert_int_equal(take->name.line, 3);
    assert_int_equal(take->name.column, 7);
    assert_int_equal(take->name_length, 4);
    assert_int_equal(take->end.column, 4);
}

static void some_lines_have_what_stands_in_them_or_reaches_them(void **state)
{
    write_fifo(*state);
    assert_string_equal(spell(*state, 4, 1), "Fifo 2-6, take 3-4 in Fifo");
    assert_string_equal(spell(*state, 5, 2), "Fifo 2-6, size 5-5 in Fifo");
    assert_string_equal(spell(*state, 10, 1), "");
}

static void nothing_is_an_answer(void **state)
{
    write_fifo(*state);
    assert_int_equal(outline_of(*state, "gone.c", 1, UINT32_MAX).count, 0);
    assert_string_equal(spell(*state, 11, UINT32_MAX), "");
    assert_string_equal(spell(*state, 3, 0), "");
}

static void what_began_many_chunks_above_is_found(void **state)
{
    Asking *asking = *state;
    Buffer text = {0};
    buffer_add_string(&text, "struct Big {\nvoid run() {\n");
    for (unsigned i = 0; i < FILLER_LINES; i++)
        buffer_add_string(&text,
                          "    step(); // and some words, so that the file has many chunks\n");
    buffer_add_string(&text, "}\n};\n// the end\n");
    SampleFile *file = asking_file(asking, "a.cpp", buffer_string(&text));
    buffer_release(&text);
    Symbol big = asking_symbol(asking, KIND_STRUCT, "Big", 0);
    Symbol run = asking_symbol(asking, KIND_METHOD, "Big::run", 0);
    Symbol step = asking_symbol(asking, KIND_FUNCTION, "step", 0);
    define(file, 1, FILLER_LINES + 4, big, NO_CONTAINER);
    define(file, 2, FILLER_LINES + 3, run, big);
    for (uint32_t line = 1000; line < FILLER_LINES; line += 1000)
        sample_mark(file, line, "step", ROLE_USE, step, run);

    for (uint32_t line = 2; line <= FILLER_LINES + 3; line += 353)
        assert_string_equal(spell(asking, line, 1), "Big 1-6004, run 2-6003 in Big");
    assert_string_equal(spell(asking, FILLER_LINES + 4, 1), "Big 1-6004");
    assert_string_equal(spell(asking, FILLER_LINES + 5, 1), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        asking_test(definitions_nest_and_locals_and_declarations_are_left_out),
        asking_test(some_lines_have_what_stands_in_them_or_reaches_them),
        asking_test(nothing_is_an_answer),
        asking_test(what_began_many_chunks_above_is_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
