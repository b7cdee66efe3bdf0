/* Questions on indexes of an awkward shape: circles of relations, one very long line, and an index
 * that several Queries share. Also a question that fails halfway. */
#include "base/file.h"
#include "query/calls/graph.h"
#include "query/core/internal.h"
#include "support/asking.h"

/* Two configurations can each give half of a circle. */
static void relations_may_run_in_a_circle(void **state)
{
    Asking *asking = *state;
    SampleFile *file = asking_file(asking, "a.cpp", "A f p\nB g q\np\n");
    Symbol pairs[][2] = {
        {asking_symbol(asking, KIND_CLASS, "A", 0), asking_symbol(asking, KIND_CLASS, "B", 0)},
        {asking_symbol(asking, KIND_METHOD, "f", 0), asking_symbol(asking, KIND_METHOD, "g", 0)},
        {asking_symbol(asking, KIND_FIELD, "p", 0), asking_symbol(asking, KIND_FIELD, "q", 0)},
    };
    const RelationKind kinds[] = {RELATION_DERIVES, RELATION_OVERRIDES, RELATION_STORED_IN};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        for (uint32_t k = 0; k < 2; k++) {
            sample_mark(file, k + 1, pairs[i][k].name, ROLE_DEFINITION, pairs[i][k],
                        pairs[i][1 - k]);
            sample_relate(file, kinds[i], pairs[i][k], pairs[i][1 - k]);
        }
    }
    sample_relate(file, RELATION_STORED_IN, pairs[1][0], pairs[2][1]);
    sample_mark(file, 3, "p", ROLE_USE | ROLE_CALL, pairs[2][0], pairs[1][0]);

    assert_answer(asking, "A", "a.cpp:2:1 B", .kind = ASK_DERIVED);
    assert_answer(asking, "f", "a.cpp:3:1 f indirect", .kind = ASK_CALLERS, .depth = UINT32_MAX);
    GraphQuestion question = {ASK_BASES, asking_target(asking, "A").items[0], 100, 100, 100, 100};
    Graph graph;
    Error error;
    assert_true(query_graph(asking_query(asking), &question, &graph, &error));
    assert_int_equal(graph.count, 3);
    assert_true(graph.nodes[2].repeated);
}

enum { CROWD = 9000 };

static Symbol numbered(Asking *asking, size_t number)
{
    return asking_symbol(asking, KIND_FUNCTION,
                         arena_format(&asking->scratch->arena, "f%04zu", number), 0);
}

/* On line 2 each function is defined and calls the next, in 12 bytes. */
static void add_crowded_line(Asking *asking)
{
    SampleFile *file = asking_file(asking, "a.c", "/* Of the first. */\n");
    for (size_t i = 0; i < CROWD; i++) {
        Symbol symbol = numbered(asking, i);
        Symbol next = numbered(asking, (i + 1) % CROWD);
        uint32_t at = (uint32_t)file->text.length;
        buffer_format(&file->text, "%s %s ", symbol.name, next.name);
        vector_push(&file->facts.symbols, symbol);
        vector_push(&file->facts.occurrences,
                    (Occurrence){at, 5, ROLE_DEFINITION, 0, symbol.id, 0});
        vector_push(&file->facts.occurrences,
                    (Occurrence){at + 6, 5, ROLE_USE | ROLE_CALL, 0, next.id, symbol.id});
        vector_push(&file->facts.details,
                    (Detail){at, at, at + 11, .symbol = symbol.id, .signature = ""});
    }
    buffer_add_string(&file->text, "/* Of the last. */\n");
}

static void a_crowded_line_gives_the_same_answers(void **state)
{
    Asking *asking = *state;
    add_crowded_line(asking);
    assert_answer(asking, "f0100", "a.c:2:1195 f0100", .kind = ASK_CALLERS);
    assert_answer(asking, "f0100", "a.c:2:1207 f0101", .kind = ASK_CALLEES);
    Question all = {.kind = ASK_CALLERS, .depth = UINT32_MAX, .paging.limit = 1};
    assert_int_equal(asking_results(asking, "f0000", all).total, CROWD);
    assert_int_equal(asking_summary(asking, "f5000").place.column, 60001);
    assert_string_equal(asking_summary(asking, "f0000").doc_comment, "Of the first.");
    assert_string_equal(asking_summary(asking, "f8999").doc_comment, "Of the last.");
    assert_string_equal(asking_summary(asking, "f5000").doc_comment, "");

    Query *query = asking_query(asking);
    const StoredFile *file = query_file(query, "a.c");
    uint32_t chunk = stored_chunk_of_line(file, 2);
    SymbolId id = numbered(asking, 7).id;
    assert_int_equal(chunk_occurrences_near(query, file, chunk, BY_SYMBOL, id).count, 2);
    assert_int_equal(chunk_occurrences_near(query, file, chunk, BY_CONTAINER, id).count, 1);
}

/* `kept` is used only by generated code, `shared` by written code too, and `spare` by none. */
static SampleFile *add_generated_uses(Asking *asking)
{
    SampleFile *written = asking_file(asking, "a.c", "kept shared spare main\nshared\n");
    SampleFile *made = asking_file(asking, "b.c", "// Generated. DO NOT EDIT.\nkept shared main\n");
    static const char *const names[] = {"kept", "shared", "main", "spare"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        Symbol symbol = asking_symbol(asking, KIND_FUNCTION, names[i],
                                      string_equal(names[i], "main") ? SYMBOL_ENTRY_POINT : 0);
        mark_definition(written, 1, symbol);
        if (!string_equal(names[i], "spare"))
            mark_use(made, 2, symbol);
    }
    mark_use(written, 2, asking_symbol(asking, KIND_FUNCTION, "shared", 0));
    return written;
}

/* As a server does. False if the query did not fail for want of a count. */
static bool await_count(Query *query)
{
    QueryCount *count = query_awaited_count(query);
    if (!count)
        return false;
    query_end(query);
    assert_true(query_count_wait(count, 250));
    assert_true(query_begin(query, &(Error){0}));
    return true;
}

static const char *only_generated(Asking *asking, Query *query, bool doubtful)
{
    UnusedQuestion question = {.path = "a.c", .only_generated = true, .doubtful = doubtful};
    Results results;
    Error error;
    while (!query_unused(query, &question, &results, &error))
        assert_true(await_count(query));
    assert_int_equal(results.total, results.count);
    return spell_results(asking, results);
}

static size_t count_unreferenced(Query *query)
{
    UnusedFolder folder;
    Error error;
    while (!query_unused_folder(query, "", ORIGIN_ANY, &folder, &error))
        assert_true(await_count(query));
    return folder.counts.unreferenced;
}

static void queries_of_one_commons_count_once_for_each_version(void **state)
{
    Asking *asking = *state;
    SampleFile *written = add_generated_uses(asking);
    Query *alone = asking_query(asking);
    assert_string_equal(only_generated(asking, alone, false), "a.c:1:1 kept");
    const char *doubtful = only_generated(asking, alone, true);
    assert_contains(doubtful, "a.c:1:19 main");
    assert_null(alone->tallies[TALLY_ONLY_GENERATED]);

    QueryCommons *commons = query_commons_open();
    Query *queries[2];
    Error error;
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        queries[i] = query_open(asking->scratch->folder, &error);
        query_join(queries[i], commons);
        assert_true(query_begin(queries[i], &error));
        assert_int_equal(count_unreferenced(queries[i]), 1);
        assert_string_equal(only_generated(asking, queries[i], false), "a.c:1:1 kept");
        assert_string_equal(only_generated(asking, queries[i], true), doubtful);
    }
    assert_int_equal(count_unreferenced(queries[0]), 1); /* It began again after it first asked. */
    for (size_t kind = 0; kind < TALLY_KIND_COUNT; kind++) {
        assert_non_null(queries[0]->tallies[kind]);
        assert_ptr_equal(queries[0]->tallies[kind], queries[1]->tallies[kind]);
    }

    mark_use(written, 1, asking_symbol(asking, KIND_FUNCTION, "spare", 0));
    sample_link(&asking->sample, asking->scratch->folder);
    query_end(queries[0]);
    assert_true(query_begin(queries[0], &error));
    assert_int_equal(count_unreferenced(queries[0]), 0);
    assert_int_equal(count_unreferenced(queries[1]), 1);
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        query_end(queries[i]);
        query_close(queries[i]);
    }
    query_commons_close(commons);
}

static void a_count_outlives_the_question_that_started_it(void **state)
{
    enum { FUNCTIONS = 500, LOOKS = 30 };
    Asking *asking = *state;
    SampleFile *file = asking_file(asking, "a.c", "");
    for (uint32_t line = 1; line <= FUNCTIONS; line++) {
        const char *name = arena_format(&asking->scratch->arena, "spare%u", line);
        buffer_format(&file->text, "void %s() {}\n", name);
        mark_definition(file, line, asking_symbol(asking, KIND_FUNCTION, name, 0));
    }
    UnusedFolder folder;
    Error error;
    size_t left = LOOKS;
    query_watch(asking_query(asking), allows_some, &left);
    assert_false(query_unused_folder(asking_query(asking), "", ORIGIN_ANY, &folder, &error));

    QueryCommons *commons = query_commons_open();
    for (int request = 0; request < 2; request++) {
        Query *query = query_open(asking->scratch->folder, &error);
        query_join(query, commons);
        left = LOOKS;
        query_watch(query, allows_some, &left);
        assert_int_equal(query_unused_folder(query, "", ORIGIN_ANY, &folder, &error), request > 0);
        QueryCount *count = query_awaited_count(query);
        query_close(query);
        assert_true(request > 0 ? !count : query_count_wait(count, 250));
    }
    assert_int_equal(folder.counts.unreferenced, FUNCTIONS);
    query_commons_close(commons);
}

static void a_count_that_fails_is_reported_and_tried_again(void **state)
{
    Asking *asking = *state;
    add_generated_uses(asking);
    const char *path = query_index_file(asking_query(asking));
    Buffer sound = {0};
    Error error;
    assert_true(file_read(path, FILE_SIZE_LIMIT, &sound, &error));
    Buffer damaged = {0};
    buffer_add_slice(&damaged, buffer_slice(&sound));
    for (char *at = damaged.data;
         (at = memmem(at, damaged.length - (size_t)(at - damaged.data), "spare", 5));)
        *at = 'S';
    assert_true(file_write(path, buffer_slice(&damaged), &error));

    QueryCommons *commons = query_commons_open();
    Query *query = query_open(asking->scratch->folder, &error);
    query_join(query, commons);
    UnusedFolder folder;
    assert_false(query_unused_folder(query, "", ORIGIN_ANY, &folder, &error));
    assert_true(await_count(query));
    assert_false(query_unused_folder(query, "", ORIGIN_ANY, &folder, &error));
    assert_false(await_count(query));
    assert_contains(error.message, "fails its checksum");

    assert_true(file_write(path, buffer_slice(&sound), &error));
    query_end(query);
    assert_true(query_begin(query, &error));
    assert_int_equal(count_unreferenced(query), 1);
    query_close(query);
    query_commons_close(commons);
    buffer_release(&sound);
    buffer_release(&damaged);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        asking_test(relations_may_run_in_a_circle),
        asking_test(a_crowded_line_gives_the_same_answers),
        asking_test(queries_of_one_commons_count_once_for_each_version),
        asking_test(a_count_outlives_the_question_that_started_it),
        asking_test(a_count_that_fails_is_reported_and_tried_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
