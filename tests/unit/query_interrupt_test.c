/* A question may be stopped at any look into the index, and a damaged index stops it alike. What it
 * reads from then on is empty, whatever the counts that it read before have promised. */
#include "facts/table.h"
#include "query/browse/browse.h"
#include "query/history/internal.h"
#include "query/origins/origin.h"
#include "support/asking.h"

typedef void Ask(Query *query, SymbolId id, void *answer);

/* Stops the question at its first look, then at its second, and so on, until it has its answer. */
static void stop_at_each_look(Asking *asking, Ask *ask, SymbolId id, void *answer)
{
    Query *query = asking_query(asking);
    Error error;
    for (size_t looks = 0;; looks++) {
        size_t left = looks;
        query_end(query);
        assert_true(query_begin(query, &error));
        query_watch(query, allows_some, &left);
        ask(query, id, answer);
        query_watch(query, NULL, NULL);
        if (query_check(query, &error))
            return;
        assert_contains(error.message, "interrupted");
    }
}

static void describe(Query *query, SymbolId id, void *summary)
{
    const SymbolEntry *entry = entry_find(query, id);
    if (entry)
        query_description(query, &entry->symbol, summary, &(Error){0});
}

static void the_help_of_an_option(void **state)
{
    Asking *asking = *state;
    asking->sample.has_names = true;
    SampleFile *file = asking_file(asking, "Kconfig", "config FAST\n\thelp\n\t  Hurries.\n\n");
    file->role = FILE_TEXT;
    sample_tag(file, 1, "FAST", KIND_OPTION, 0);
    vector_last(&file->facts.tags).name = "CONFIG_FAST";
    vector_last(&file->facts.tags).end = (uint32_t)file->text.length;

    SymbolSummary summary = {0};
    stop_at_each_look(asking, describe, word_key(slice_of("CONFIG_FAST")) | CLASS_ORDINARY,
                      &summary);
    assert_string_equal(summary.doc_comment, "Hurries.");
}

static void open_last_line(Query *query, SymbolId id, void *window)
{
    (void)id;
    const StoredFile *file = query_file(query, "b.c");
    if (file)
        query_window(query, file->path, file->lines, 1, window, &(Error){0});
}

/* The use is far from the definition, so that they lie in different chunks. */
static void a_link_to_a_guessed_files_own_definition(void **state)
{
    enum { LINES_BETWEEN = 2000 };
    Asking *asking = *state;
    Symbol run = asking_symbol(asking, KIND_FUNCTION, "run", 0);
    mark_definition(asking_file(asking, "a.c", "void run() {}\n"), 1, run);
    SampleFile *guessed = asking_file(asking, "b.c", "void run() {}\n");
    guessed->role = FILE_GUESSED;
    for (int i = 0; i < LINES_BETWEEN; i++)
        buffer_add_string(&guessed->text, "/* This line only takes up some room. */\n");
    buffer_add_string(&guessed->text, "void *start = run;\n");
    mark_definition(guessed, 1, run);
    mark_use(guessed, LINES_BETWEEN + 2, run);

    Window window = {0};
    stop_at_each_look(asking, open_last_line, 0, &window);
    assert_true(query_file(asking_query(asking), "b.c")->chunk_count > 1);
    assert_int_equal(window.name_count, 1);
    assert_string_equal(window.names->target.path, "b.c");
}

static void attach(SampleFile *file, uint64_t key, uint32_t ordinal, Buffer *bytes)
{
    Slice kept = {arena_slice(&file->facts.arena, buffer_slice(bytes)), bytes->length};
    vector_push(&file->facts.attachments,
                (Attachment){ATTACHMENT_TABLE, .ordinal = ordinal, .key = key, .bytes = kept});
    buffer_release(bytes);
}

/* `int NAME[] = {DIGIT};`, with a name of one letter. */
static Symbol add_table(Asking *asking, const char *path, const char *name, uint32_t digit)
{
    Symbol variable = asking_symbol(asking, KIND_VARIABLE, name, 0);
    SampleFile *file = asking_file(asking, path, "");
    buffer_format(&file->text, "int %s[] = {%u};\n", name, digit);
    mark_definition(file, 1, variable);

    uint32_t start = (uint32_t)strlen("int a[] = {");
    const CodedCell cell = {CELL_WRITTEN | CELL_HAS_VALUE, start, start + 1, .value = digit};
    Buffer bytes = {0};
    table_put_head(&bytes,
                   &(TableHead){digit, 0, "", &(CodedColumn){"value", 0}, 1, &(uint32_t){1}, 1});
    attach(file, variable.id, 0, &bytes);
    table_put_block_start(&bytes, &(TableBlock){variable.id, digit, .row_count = 1});
    table_put_row(&bytes, &(CodedRow){0, start, start + 1, "", &cell, 1}, &(CodedRow){0});
    attach(file, table_block_key(digit, 0), start + 1, &bytes);
    return variable;
}

typedef struct {
    Snapshot old, new;
    Arena *arena;
    Differences differences;
} TableComparison;

static void compare_tables(Query *query, SymbolId id, void *answer)
{
    (void)id;
    TableComparison *comparison = answer;
    comparison->old.file = query_file(query, "a.c");
    comparison->new.file = query_file(query, "b.c");
    comparison->differences.count = 0;
    table_differences_find(query, &comparison->old, query, &comparison->new, comparison->arena,
                           &comparison->differences);
}

static void the_differences_of_two_tables(void **state)
{
    Asking *asking = *state;
    TableComparison comparison = {.old = {.id = add_table(asking, "a.c", "a", 1).id, .tables = 1},
                                  .new = {.id = add_table(asking, "b.c", "b", 2).id, .tables = 2},
                                  .arena = &asking->scratch->arena};
    stop_at_each_look(asking, compare_tables, 0, &comparison);
    assert_int_equal(comparison.differences.count, 1);
    assert_string_equal(comparison.differences.items->old_value, "value=1");
    assert_string_equal(comparison.differences.items->new_value, "value=2");
    vector_release(&comparison.differences);
}

static void find_origins(Query *query, SymbolId id, void *results)
{
    (void)id;
    Error error;
    if (!query_origins(query, (SymbolList){0}, (Position){"a.c", 2, 5}, (Paging){0}, results,
                       &error))
        assert_contains(error.message, "interrupted");
    else
        assert_false(query->failed);
}

static void the_origin_of_a_line(void **state)
{
    Asking *asking = *state;
    asking_file(asking, "a.y", "// Generated. DO NOT EDIT.\n  rule\n");
    asking_file(asking, "a.c", "#line 2 \"a.y\"\nint x;\n");
    Results results = {0};
    stop_at_each_look(asking, find_origins, 0, &results);
    assert_int_equal(results.count, 1);
    assert_string_equal(results.items->place.path, "a.y");
    assert_int_equal(results.items->place.column, 3);
    assert_true(results.items->generated);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        asking_test(the_help_of_an_option),
        asking_test(a_link_to_a_guessed_files_own_definition),
        asking_test(the_differences_of_two_tables),
        asking_test(the_origin_of_a_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
