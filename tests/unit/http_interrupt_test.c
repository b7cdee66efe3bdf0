/* The server may stop a page at any look into the index. That must leave nothing behind. */
#include "faces/http/route.h"
#include "support/asking.h"

/* Whether the page got by with that many looks. */
static bool write_within(Query *query, const Address *address, size_t looks, Buffer *out)
{
    Arena arena = {0};
    Error error = {0};
    Page page = {.query = query,
                 .urls = route_urls(&(RouteBase){.path = ""}),
                 .out = out,
                 .arena = &arena,
                 .error = &error};
    buffer_set_length(out, 0);
    query_end(query);
    assert_true(query_begin(query, &error));
    query_watch(query, allows_some, &looks);
    PageOutcome outcome = route_write_page(&page, address);
    arena_release(&arena);
    bool is_whole = !query_has_failed(query);
    assert_true(!is_whole || outcome == PAGE_WRITTEN);
    return is_whole;
}

static void a_page_is_whole_or_has_failed(void **state)
{
    Asking *asking = *state;
    Symbol base = asking_symbol(asking, KIND_STRUCT, "Base", 0);
    Symbol leaf = asking_symbol(asking, KIND_STRUCT, "Leaf", 0);
    Symbol run = asking_symbol(asking, KIND_FUNCTION, "run", 0);
    Symbol spare = asking_symbol(asking, KIND_FUNCTION, "spare", 0);
    SampleFile *header = asking_file(asking, "lib/a.h", "struct Base {};\nvoid run() {}\n");
    SampleFile *source = asking_file(
        asking, "lib/a.cpp", "#include \"a.h\"\nstruct Leaf : Base {};\nvoid spare() { run(); }\n");
    asking_file(asking, "lib/README.md", "See [it](a.h).\n");
    sample_include(source, 1, "\"a.h\"", "lib/a.h");
    mark_definition(header, 1, base);
    mark_definition(header, 2, run);
    mark_definition(source, 2, leaf);
    mark_use(source, 2, base);
    sample_relate(source, RELATION_DERIVES, leaf, base);
    mark_definition(source, 3, spare);
    sample_mark(source, 3, "run", ROLE_USE | ROLE_CALL, run, spare);

    const Address addresses[] = {
        address_of_folder(""),
        address_of_folder("lib"),
        address_of_source("lib/a.cpp", 2),
        address_of_symbol(base.id),
        address_of_symbol(run.id),
        address_of_search("run"),
        address_of_search("/r.n/"),
        {.kind = ADDRESS_TOKEN, .path = "lib/a.cpp", .line = 3, .column = 16},
        {.kind = ADDRESS_CARD, .path = "lib/a.cpp", .line = 3, .column = 16},
        {.kind = ADDRESS_LINES, .path = "lib/a.h"},
        {.kind = ADDRESS_GRAPH, .symbol = run.id},
        {.kind = ADDRESS_GRAPH, .symbol = leaf.id},
        {.kind = ADDRESS_INCLUDES, .path = "lib/a.h"},
        {.kind = ADDRESS_UNUSED, .path = ""},
        {.kind = ADDRESS_UNUSED, .path = "lib", .list = "only-generated"},
        {.kind = ADDRESS_HEALTH},
        {.kind = ADDRESS_SUGGESTIONS, .text = "ru"},
    };
    Query *query = asking_query(asking);
    Buffer whole = {0};
    Buffer again = {0};
    for (const Address *address = addresses; address < addresses + COUNT_OF(addresses); address++) {
        assert_true(write_within(query, address, SIZE_MAX, &whole));
        assert_false(write_within(query, &addresses[0], 0, &again)); /* empties the caches */
        size_t looks = 0;
        while (!write_within(query, address, looks, &again))
            looks++;
        assert_true(looks > 0);
        assert_string_equal(buffer_string(&again), buffer_string(&whole));
    }
    buffer_release(&whole);
    buffer_release(&again);
}

enum { MOST_BYTES = 100 << 10, LINE_BYTES = 4 << 20 };

static bool allows_a_short_page(void *out)
{
    return ((Buffer *)out)->length < MOST_BYTES;
}

static void a_huge_line_is_not_written_to_its_end(void **state)
{
    Asking *asking = *state;
    Symbol all = asking_symbol(asking, KIND_VARIABLE, "all", 0);
    Buffer line = {0};
    for (buffer_add_string(&line, "int all[] = {"); line.length < LINE_BYTES;)
        buffer_add_string(&line, "1,");
    mark_definition(asking_file(asking, "numbers.c", line.data), 1, all);
    Buffer plain = {0};
    while (plain.length < LINE_BYTES)
        buffer_add_string(&plain, "€");
    asking_file(asking, "plain.txt", plain.data);

    Query *query = asking_query(asking);
    Buffer out = {0};
    Arena arena = {0};
    Error error = {0};
    Page page = {.query = query,
                 .urls = route_urls(&(RouteBase){.path = ""}),
                 .out = &out,
                 .arena = &arena,
                 .error = &error};
    const Address addresses[] = {address_of_source("numbers.c", 0), address_of_symbol(all.id),
                                 address_of_source("plain.txt", 0)};
    for (size_t i = 0; i < COUNT_OF(addresses); i++) {
        buffer_set_length(&out, 0);
        query_end(query);
        assert_true(query_begin(query, &error));
        query_watch(query, allows_a_short_page, &out);
        route_write_page(&page, &addresses[i]);
        assert_true(query_has_failed(query));
        assert_in_range(out.length, MOST_BYTES, LINE_BYTES / 2);
    }
    assert_true(write_within(query, &addresses[2], SIZE_MAX, &out));
    assert_non_null(strstr(out.data, plain.data));
    arena_release(&arena);
    buffer_release(&out);
    buffer_release(&line);
    buffer_release(&plain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {asking_test(a_page_is_whole_or_has_failed),
                                       asking_test(a_huge_line_is_not_written_to_its_end)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
