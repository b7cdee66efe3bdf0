/* Whole databases: their forms, their faults, merging, and guessing where there is none. */
#include "index/compdb/database.h"
#include "support/databases.h"

#include <sys/stat.h>

#define A_ENTRY ENTRY("$", "a.c", "cc -c a.c")

/* Each unit's file and macros. */
static const char *show_units(Scratch *scratch, const Compdb *compdb)
{
    const char *text = "";
    vector_each (unit, &compdb->units)
        text = arena_format(&scratch->arena, "%s%s[%s]", text, show_path(scratch, unit->file),
                            show_words(scratch, unit->macros));
    return text;
}

static const char *units_of(Scratch *scratch, const char *database)
{
    touch_files(scratch, "a.c");
    write_expanded(scratch, DATABASE_NAME, database);
    Compdb compdb = load_paths(scratch, ".", NULL);
    const char *units = show_units(scratch, &compdb);
    compdb_release(&compdb);
    return units;
}

static const char *error_of(Scratch *scratch, const char *database)
{
    touch_files(scratch, "a.c");
    write_expanded(scratch, DATABASE_NAME, database);
    return load_error(scratch, DATABASE_NAME);
}

static void accepts_databases_as_tools_write_them(void **state)
{
    assert_string_equal(units_of(*state, "\xEF\xBB\xBF[\r\n" A_ENTRY ",\r\n]\r\n"), "$/a.c[]");
    assert_string_equal(units_of(*state, "[{\"file\": \"a.c\", \"extra\": {\"x\": [1]},"
                                         " \"command\": \"cc -DNO\","
                                         " \"arguments\": [\"cc\", \"-DS=\\\"\\u00e9\\\"\"]}]"),
                        "$/a.c[-DS=\"\xC3\xA9\"]");
    assert_string_equal(units_of(*state, "[" ENTRY("sub", "../a.c", "cc") "]"), "$/a.c[]");
}

static void keeps_missing_files_but_not_links_or_phony_targets(void **state)
{
    const char *database = "[" A_ENTRY "," ENTRY("$", "gone.c", "cc") "," ENTRY(
        "$", "a.o", "cc a.o -o a") "," ENTRY("$", "all", "") "]";
    assert_string_equal(units_of(*state, database), "$/a.c[]$/gone.c[]");
}

static void reads_entries_across_chunks(void **state)
{
    Scratch *scratch = *state;
    touch_files(scratch, "a.c");
    Buffer text = {0};
    buffer_add_string(&text, "[");
    for (int i = 0; i < 5000; i++)
        buffer_format(&text, ENTRY(".", "a.c", "cc -DN=%d") "%*s,\n", i, i % 7, "");
    buffer_format(&text, ENTRY(".", "a.c", "cc %200000s") "]", "-DLONG");
    scratch_write(scratch, DATABASE_NAME, buffer_string(&text));
    Compdb compdb = load_paths(scratch, ".", NULL);
    assert_int_equal(compdb.units.count, 5001);
    compdb_release(&compdb);

    buffer_set_length(&text, text.length - 1000);
    assert_contains(error_of(scratch, buffer_string(&text)), "line 5001, column 199053:");
    buffer_release(&text);
}

static void merges_databases_without_duplicates(void **state)
{
    Scratch *scratch = *state;
    touch_files(scratch, "a.c b.c");
    write_expanded(scratch, "one.json",
                   "[" ENTRY("$", "b.c", "cc -O2 -g") "," ENTRY("$", "a.c", "cc -O2 -DY") "]");
    write_expanded(scratch, "two/build/" DATABASE_NAME,
                   "[" ENTRY("$", "./b.c", "cc -Wall -O2") "," ENTRY("$", "a.c", "cc -O2 -DX") "]");
    Compdb compdb = load_paths(scratch, "one.json two", NULL);
    assert_string_equal(show_units(scratch, &compdb), "$/a.c[-DX]$/a.c[-DY]$/b.c[]");
    assert_ptr_equal(compdb.units.items[0].dialect.items, compdb.units.items[2].dialect.items);
    assert_int_equal(compdb.notes.count, 0);
    compdb_release(&compdb);
}

static void notes_flags_that_were_lost(void **state)
{
    touch_files(*state, "a.c");
    write_expanded(*state, DATABASE_NAME, "[" ENTRY("$", "a.c", "cc @a.rsp") "]");
    Compdb compdb = load_paths(*state, ".", NULL);
    assert_int_equal(compdb.notes.count, 1);
    assert_contains(show_path(*state, compdb.notes.items[0]), "(1 command, such as $/a.rsp)");
    compdb_release(&compdb);
}

static void names_the_file_the_place_and_the_cure(void **state)
{
    static const struct {
        const char *database, *complaint;
    } examples[] = {
        {"", "line 1, column 1: the database is empty"},
        {"[\n]", "line 2, column 1: the database is empty"},
        {"{}", "line 1, column 1: expected '['"},
        {"[\n {\"file\": \"a", "line 2, column 13: the database is truncated"},
        {"[" A_ENTRY "\n", "line 2, column 1: the database is truncated"},
        {"[" A_ENTRY "\n" A_ENTRY "]", "line 2, column 1: expected ',' or ']'"},
        {"[" A_ENTRY "]\n[", "line 2, column 1: there is more after"},
        {"[\n{\"file\" 1}]", "line 2, column 9: this is not valid JSON"},
        {"[ 1]", "line 1, column 3: expected an entry"},
        {"[\n  {\"command\": \"cc\"}]", "line 2, column 3: this entry has no \"file\""},
        {"[{\"file\": \"a.c\"}]", "has no \"arguments\" list and no \"command\""},
        {"[{\"file\": \"a.c\", \"arguments\": [\"cc\", 2]}]", "argument 2 of this entry is not"},
        {"[{\"file\": \"a.c\", \"directory\": 1}]", "\"directory\" is not a string"},
        {"[" ENTRY("$", "a.c", "cc 'a.c") "]", "quotation mark that is not closed"},
        {"[" ENTRY("$", "all", "") "]", "no entry compiles a source file"},
        {"[" ENTRY("$/moved", "b.c", "cc") "]", "exists, such as $/moved/b.c"},
    };
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        const char *message = error_of(*state, examples[i].database);
        assert_contains(message, "$/" DATABASE_NAME ": ");
        assert_contains(message, examples[i].complaint);
        assert_contains(message, "generate it again");
    }
}

static void refuses_every_truncation(void **state)
{
    Scratch *scratch = *state;
    Slice whole = slice_of("[" A_ENTRY ", {\"file\": \"a.c\", \"arguments\": [\"cc\"]}]");
    for (size_t length = 1; length < whole.length; length++) {
        const char *cut = arena_slice(&scratch->arena, slice_range(whole, 0, length));
        assert_contains(error_of(scratch, cut), "truncated");
    }
}

static void refuses_what_is_no_database(void **state)
{
    assert_contains(load_error(*state, "gone.json"), "cannot read $/gone.json: No such file");
    assert_contains(load_error(*state, "."), "has no compile_commands.json and no C or C++ file");
    assert_int_equal(mkfifo(scratch_path(*state, "pipe"), 0600), 0);
    assert_contains(load_error(*state, "pipe"), "not a regular file");
    touch_files(*state, "a.c");
    scratch_link(*state, DATABASE_NAME, "cleaned/" DATABASE_NAME);
    assert_contains(load_error(*state, "."), "No such file");
}

static void excludes_units_by_index_path(void **state)
{
    Scratch *scratch = *state;
    touch_files(scratch, "a.c vendor/b.c");
    CompdbRequest request = {0};
    vector_push(&request.paths, scratch->folder);
    vector_push(&request.excludes, "vendor");
    Compdb compdb;
    Error error;
    assert_true(compdb_load(&compdb, &request, &error));
    assert_string_equal(show_units(scratch, &compdb), "$/a.c[]");
    compdb_release(&compdb);

    vector_push(&request.excludes, "*.c");
    assert_false(compdb_load(&compdb, &request, &error));
    assert_contains(error.message, "--exclude leaves no source");
    compdb_release(&compdb);
    vector_release(&request.paths);
    vector_release(&request.excludes);
}

static void guesses_flags_without_a_database(void **state)
{
    touch_files(*state, "src/a.c src/b.cc src/util/u.h include/p/p.h out/CMakeFiles/probe.c "
                        "out/" DATABASE_NAME);
    Compdb compdb = load_paths(*state, ".", NULL);
    assert_string_equal(show_path(*state, compdb.tree.root), "$");
    assert_string_equal(show_units(*state, &compdb), "$/src/a.c[]$/src/b.cc[]");
    assert_int_equal(compdb.units.items[0].language, LANGUAGE_C);
    assert_int_equal(compdb.units.items[1].language, LANGUAGE_CXX);
    assert_string_equal(show_words(*state, compdb.units.items[0].includes),
                        "-iquote$/include -iquote$ -iquote$/include/p -iquote$/src/util "
                        "-I$/include -I$");
    assert_int_equal(compdb.notes.count, 2);
    assert_contains(compdb.notes.items[0], "flags were guessed");
    assert_contains(compdb.notes.items[0], "bear -- make");
    assert_contains(compdb.notes.items[1], "/out/" DATABASE_NAME);
    compdb_release(&compdb);
}

static void takes_the_nearest_compile_flags(void **state)
{
    touch_files(*state, "a.c lib/deep/b.cc");
    scratch_write(*state, "compile_flags.txt", "-DTOP\n");
    scratch_write(*state, "lib/compile_flags.txt", "-DS=a b\r\n\r\n-I\rapi\r\n-std=c++11\r\n-MD");
    Compdb compdb = load_paths(*state, ".", NULL);
    assert_string_equal(show_units(*state, &compdb), "$/a.c[-DTOP]$/lib/deep/b.cc[-DS=a b]");
    assert_string_equal(show_words(*state, compdb.units.items[1].includes), "-I$/lib/api -I$");
    assert_string_equal(show_words(*state, compdb.units.items[1].dialect), "-std=c++11");
    compdb_release(&compdb);
}

static void parses_the_headers_of_a_header_only_library(void **state)
{
    touch_files(*state, "a.hpp b.h");
    Compdb compdb = load_paths(*state, ".", NULL);
    assert_string_equal(show_units(*state, &compdb), "$/a.hpp[]$/b.h[]");
    assert_int_equal(compdb.units.items[1].language, LANGUAGE_CXX);
    compdb_release(&compdb);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(accepts_databases_as_tools_write_them),
        scratch_test(keeps_missing_files_but_not_links_or_phony_targets),
        scratch_test(reads_entries_across_chunks),
        scratch_test(merges_databases_without_duplicates),
        scratch_test(notes_flags_that_were_lost),
        scratch_test(names_the_file_the_place_and_the_cure),
        scratch_test(refuses_every_truncation),
        scratch_test(refuses_what_is_no_database),
        scratch_test(excludes_units_by_index_path),
        scratch_test(guesses_flags_without_a_database),
        scratch_test(takes_the_nearest_compile_flags),
        scratch_test(parses_the_headers_of_a_header_only_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
