/* Folders, and windows of files. */
#include "query/browse/browse.h"
#include "support/asking.h"

static Window window_of(Asking *asking, const char *path, uint32_t first_line, uint32_t line_count)
{
    Window window;
    Error error;
    assert_true(query_window(asking_query(asking), path, first_line, line_count, &window, &error));
    return window;
}

/* Each name of a line, as "TEXT LEAD", with its target if it has one. */
static const char *leads_on(Asking *asking, const char *path, uint32_t line)
{
    static const char *const leads[] = {[LEADS_TO_DEFINITION] = "definition",
                                        [LEADS_TO_SEVERAL] = "several",
                                        [LEADS_TO_DECLARATION] = "declaration",
                                        [LEADS_TO_USES] = "uses",
                                        [LEADS_NOWHERE] = "nowhere"};
    Window window = window_of(asking, path, line, 1);
    Buffer text = {0};
    for (size_t i = 0; i < window.name_count; i++) {
        const Name *name = &window.names[i];
        buffer_format(&text, "%s%.*s %s%s", i ? ", " : "", (int)name->length,
                      window.text.data + (name->offset - window.line_starts[0]), leads[name->lead],
                      name->has_relatives ? " but related" : "");
        if (name->target.path)
            buffer_format(&text, " %s:%u", name->target.path, name->target.line);
    }
    const char *copy = arena_slice(&asking->scratch->arena, buffer_slice(&text));
    buffer_release(&text);
    return copy;
}

static void each_name_follows_its_rule(void **state)
{
    Asking *asking = *state;
    Symbol one = asking_symbol(asking, KIND_FUNCTION, "one", 0);
    Symbol two = asking_symbol(asking, KIND_FUNCTION, "two", 0);
    Symbol far = asking_symbol(asking, KIND_FUNCTION, "far", 0);
    Symbol base = asking_symbol(asking, KIND_METHOD, "A::run", SYMBOL_VIRTUAL);
    Symbol leaf = asking_symbol(asking, KIND_METHOD, "B::run", SYMBOL_OVERRIDE);
    SampleFile *file =
        asking_file(asking, "a.c", "one two spare run idle\none far idle\none two far\n");
    mark_definition(file, 1, one);
    mark_definition(file, 1, two);
    mark_definition(file, 1, asking_symbol(asking, KIND_FUNCTION, "spare", 0));
    mark_definition(file, 1, base);
    Symbol idle = asking_symbol(asking, KIND_FUNCTION, "idle", 0);
    mark_definition(file, 1, idle);
    mark_declaration(file, 2, idle);
    mark_declaration(file, 2, one);
    mark_declaration(file, 2, far);
    mark_use(file, 3, one);
    mark_use(file, 3, two);
    mark_use(file, 3, far);
    SampleFile *other = asking_file(asking, "b.c", "two run\n");
    mark_definition(other, 1, two);
    mark_definition(other, 1, leaf);
    sample_relate(other, RELATION_OVERRIDES, leaf, base);

    assert_string_equal(leads_on(asking, "a.c", 3),
                        "one definition a.c:1, two several, far declaration a.c:2");
    assert_string_equal(leads_on(asking, "a.c", 2),
                        "one definition a.c:1, far uses, idle definition a.c:1");
    assert_string_equal(leads_on(asking, "a.c", 1),
                        "one uses, two uses, spare nowhere, run uses, idle nowhere but related");
    assert_string_equal(leads_on(asking, "b.c", 1), "two uses, run uses");
}

static void overlapping_names_are_cut_apart(void **state)
{
    Asking *asking = *state;
    Symbol type = asking_symbol(asking, KIND_CLASS, "Box", 0);
    Symbol end = asking_symbol(asking, KIND_DESTRUCTOR, "Box::~Box", 0);
    SampleFile *file = asking_file(asking, "a.cpp", "Box\n~Box\np->~Box\n");
    mark_definition(file, 1, type);
    mark_definition(file, 2, end);
    mark_use(file, 2, type);
    mark_use(file, 3, end);
    mark_use(file, 3, type);

    assert_string_equal(leads_on(asking, "a.cpp", 3), "~ definition a.cpp:2, Box several");
    assert_string_equal(leads_on(asking, "a.cpp", 2), "~ uses, Box uses");
    assert_string_equal(spell_symbols(asking, window_of(asking, "a.cpp", 2, 1).names[1].symbols),
                        "Box::~Box Box");
}

static void a_window_spans_chunks(void **state)
{
    enum { LINES = 100, WIDTH = 1000 };
    Asking *asking = *state;
    SampleFile *file = asking_file(asking, "a.c", "");
    buffer_format(&file->text, "%-*s\n", WIDTH - 1, "#include \"b.h\"");
    for (int line = 2; line <= LINES; line++)
        buffer_format(&file->text, "%*d\n", WIDTH - 1, line);
    sample_include(file, 1, "\"b.h\"", "b.h");
    sample_activate(file, 1, 10);
    asking_file(asking, "b.h", "");

    Window window = window_of(asking, "a.c", 5, 60);
    assert_int_equal(window.file_lines, LINES);
    assert_true(slice_equal(window.text, slice_range(buffer_slice(&file->text), 4000, 64000)));
    for (uint32_t i = 0; i <= 60; i++)
        assert_int_equal(window.line_starts[i], (i + 4) * WIDTH);
    assert_int_equal(window.inactive_count, 1);
    assert_int_equal(window.inactive[0].start, 10 * WIDTH);
    assert_int_equal(window.inactive[0].end, 64 * WIDTH);
    assert_int_equal(window.include_count, 0);

    assert_string_equal(window_of(asking, "a.c", 1, 1).includes[0].path, "b.h");
    assert_int_equal(window_of(asking, "a.c", 99, UINT32_MAX).text.length, 2 * WIDTH);
    assert_int_equal(window_of(asking, "a.c", UINT32_MAX, 5).line_count, 0);
    assert_true(window_of(asking, "b.h", 1, 5).found);
    assert_false(window_of(asking, "c.h", 1, 5).found);
}

static void a_folder_lists_folders_first(void **state)
{
    Asking *asking = *state;
    asking_file(asking, "a.c", "1\n");
    asking_file(asking, "lib/b.c", "1\n2\n");
    asking_file(asking, "lib/deep/c.c", "1\n");
    asking_file(asking, "/usr/d.h", "");

    Folder folder;
    Error error;
    assert_true(query_folder(asking_query(asking), "", &folder, &error));
    assert_int_equal(folder.count, 2);
    assert_string_equal(folder.entries[0].path, "lib");
    assert_int_equal(folder.entries[0].files, 2);
    assert_int_equal(folder.entries[0].lines, 3);
    assert_false(folder.entries[1].is_folder);
    assert_true(query_folder(asking->query, "/", &folder, &error));
    assert_string_equal(folder.entries[0].path, "/usr");
    assert_true(query_folder(asking->query, "li", &folder, &error));
    assert_false(folder.found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        asking_test(each_name_follows_its_rule),
        asking_test(overlapping_names_are_cut_apart),
        asking_test(a_window_spans_chunks),
        asking_test(a_folder_lists_folders_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
