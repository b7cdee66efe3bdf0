/* Which file an #include finds, and how often it is read. */
#include "support/databases.h"
#include "support/scanning.h"

static const char *flag(Scratch *scratch, const char *name, const char *folder)
{
    return arena_format(&scratch->arena, "%s%s", name, scratch_path(scratch, folder));
}

/* Searches quote/ for "x" only, then first/ and second/, then system/. */
static Scanning *with_folders(void **state)
{
    Scanning *scanning = *state;
    Scratch *scratch = scanning->scratch;
    const char *const flags[] = {flag(scratch, "-I", "system"), flag(scratch, "-I", "first"),
                                 flag(scratch, "-iquote", "quote"), flag(scratch, "-I", "second"),
                                 flag(scratch, "-I", "first")};
    Strings system = {0};
    vector_push(&system, scratch_path(scratch, "system"));
    search_set_folders(preprocessor_search(scanning->pp), &scanning->trace, flags, COUNT_OF(flags),
                       &system);
    vector_release(&system);
    return scanning;
}

/* `expected` lists what each lookup found, or "-". */
static void assert_found(const Scanning *scanning, const char *expected)
{
    Buffer paths = {0};
    vector_each (lookup, &scanning->trace.lookups)
        buffer_format(&paths, "%s%s", paths.length ? " " : "",
                      lookup->found == NONE ? "-"
                                            : trace_index_path(&scanning->trace, lookup->found));
    assert_string_equal(buffer_string(&paths), expected);
    buffer_release(&paths);
}

static void quotes_look_beside_the_includer_first(void **state)
{
    Scanning *scanning = with_folders(state);
    touch_files(scanning->scratch, "a.h quote/a.h quote/b.h first/a.h second/b.h");
    scratch_write(scanning->scratch, "second/c.h", "#include \"b.h\"\n");
    assert_true(scan_text(
        scanning,
        "#include \"a.h\"\n#include <a.h>\n#include \"b.h\"\n#include <b.h>\n#include \"c.h\"\n"));
    assert_found(scanning, "a.h first/a.h quote/b.h second/b.h second/c.h second/b.h");
}

static void include_next_meets_each_folder_once_and_system_ones_last(void **state)
{
    Scanning *scanning = with_folders(state);
    scratch_write(scanning->scratch, "first/a.h", "#include_next <a.h>\n");
    scratch_write(scanning->scratch, "second/a.h", "#include_next \"a.h\"\n");
    touch_files(scanning->scratch, "system/a.h");
    assert_true(scan_text(scanning, "#include <a.h>\n"));
    assert_found(scanning, "first/a.h second/a.h system/a.h");
}

static void a_folder_is_no_header(void **state)
{
    Scanning *scanning = with_folders(state);
    touch_files(scanning->scratch, "first/list/node.h second/list");
    assert_false(scan_text(scanning, "#include <list>\n#include <absent.h>\n"));
    assert_found(scanning, "second/list -");
}

static void names_can_be_computed(void **state)
{
    Scanning *scanning = with_folders(state);
    touch_files(scanning->scratch, "first/unix/io.h unix.h");
    assert_true(scan_text(scanning, "#define PORT unix\n#define ANGLED <PORT/io.h>\n"
                                    "#define QUOTE(a) #a\n#define QUOTED(a) QUOTE(a.h)\n"
                                    "#include ANGLED\n#include QUOTED(PORT)\n"));
    assert_found(scanning, "first/unix/io.h unix.h");
}

static void misses_are_remembered_up_to_their_first_absent_part(void **state)
{
    Scanning *scanning = with_folders(state);
    touch_files(scanning->scratch, "first/other.h second/net/a.h second/net/b.h");
    assert_true(scan_text(scanning, "#include <net/a.h>\n#include <net/b.h>\n"));
    const Numbers *absent = &preprocessor_search(scanning->pp)->absent;
    assert_int_equal(absent->count, 1);
    assert_string_equal(trace_name_text(&scanning->trace, absent->items[0]),
                        scratch_path(scanning->scratch, "first/net/"));
}

static void pragma_once_holds_through_a_link(void **state)
{
    Scanning *scanning = *state;
    scratch_write(scanning->scratch, "a.h", "#pragma once\n#define READ\n");
    scratch_link(scanning->scratch, "b.h", "a.h");
    assert_true(scan_text(scanning, "#include \"a.h\"\n#undef READ\n#include \"b.h\"\n"));
    assert_false(scan_has_defined(scanning, "READ"));
}

static void a_guard_holds_until_it_is_undefined(void **state)
{
    Scanning *scanning = *state;
    scratch_write(scanning->scratch, "a.h", "#ifndef A_H\n#define A_H\n#define READ\n#endif\n");
    assert_true(scan_text(scanning, "#include \"a.h\"\n#undef READ\n#include \"a.h\"\n"
                                    "#ifdef READ\n#error\n#endif\n#undef A_H\n#include \"a.h\"\n"));
    assert_true(scan_has_defined(scanning, "READ"));
}

static void a_header_that_includes_itself_ends_the_scan(void **state)
{
    Scanning *scanning = *state;
    scratch_write(scanning->scratch, "a.h", "#include \"a.h\"\n");
    assert_false(scan_text(scanning, "#include \"a.h\"\n"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scanning_test(quotes_look_beside_the_includer_first),
        scanning_test(include_next_meets_each_folder_once_and_system_ones_last),
        scanning_test(a_folder_is_no_header),
        scanning_test(names_can_be_computed),
        scanning_test(misses_are_remembered_up_to_their_first_absent_part),
        scanning_test(pragma_once_holds_through_a_link),
        scanning_test(a_guard_holds_until_it_is_undefined),
        scanning_test(a_header_that_includes_itself_ends_the_scan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
