/* URLs to addresses and back, and the hosts that count as this machine. */
#include "faces/http/listener.h"
#include "faces/http/route.h"
#include "support/test.h"

static const char *find_argument(void *pairs, const char *name, size_t nth)
{
    for (const char **pair = (const char **)pairs; *pair; pair += 2)
        if (string_equal(pair[0], name) && nth-- == 0)
            return pair[1];
    return NULL;
}

/* The URL that is written for the address that is read, under the base path /code. */
static const char *reread(Scratch *scratch, const char *path, const char **arguments)
{
    RequestUrl location = {path, find_argument, (void *)arguments};
    Address address = {0};
    if (!route_parse("/code", &location, &scratch->arena, &address))
        return "no route";
    RouteBase base = {.path = "/code"};
    Urls urls = route_urls(&base);
    Buffer out = {0};
    urls.write(urls.context, &address, &out);
    const char *url = arena_slice(&scratch->arena, buffer_slice(&out));
    buffer_release(&out);
    return url;
}

static void reads_what_it_writes(void **state)
{
    static const char *const urls[] = {
        "/code/",
        "/code/src/a/b/",
        "/code/src/@build/a.inc",
        "/code/src//",
        "/code/src//usr/",
        "/code/search",
        "/code/src//usr/a.h",
        "/code/symbol/00000000000000ff",
    };
    for (size_t i = 0; i < COUNT_OF(urls); i++)
        assert_string_equal(reread(*state, urls[i], (const char *[]){NULL}), urls[i]);
}

static void the_root_has_three_spellings(void **state)
{
    assert_string_equal(reread(*state, "/code", (const char *[]){NULL}), "/code/");
    assert_string_equal(reread(*state, "/code/src/", (const char *[]){NULL}), "/code/");
}

static void refuses_other_urls(void **state)
{
    static const char *const urls[] = {
        "/", "/src/a.c", "/codes/src/a.c", "/code/searching", "/code/symbol/x", "/code/at/",
    };
    for (size_t i = 0; i < COUNT_OF(urls); i++)
        assert_string_equal(reread(*state, urls[i], (const char *[]){NULL}), "no route");
}

static void each_route_keeps_its_own_arguments(void **state)
{
    const char *all[] = {"line", "12", "column", "3", "q", "a&b", "page", "2", NULL};
    assert_string_equal(reread(*state, "/code/src/a.c", all), "/code/src/a.c?line=12#L12");
    assert_string_equal(reread(*state, "/code/at/a.c", all),
                        "/code/at/a.c?line=12&amp;column=3&amp;page=2");
    assert_string_equal(reread(*state, "/code/search", all), "/code/search?q=a%26b&amp;page=2");
}

static void bad_numbers_are_absent_and_huge_ones_clamped(void **state)
{
    assert_string_equal(reread(*state, "/code/src/a.c", (const char *[]){"line", "-1", NULL}),
                        "/code/src/a.c");
    assert_string_equal(
        reread(*state, "/code/src/a.c", (const char *[]){"line", "99999999999999999999999", NULL}),
        "/code/src/a.c?line=4294967295#L4294967295");
}

static void knows_loopback_hosts(void **state)
{
    (void)state;
    static const char *const local[] = {"localhost",      "LocalHost:80", "code.localhost",
                                        "127.0.0.1:8080", "[::1]:8080",   "[::ffff:127.0.0.1]:80"};
    static const char *const foreign[] = {"",
                                          "0.0.0.0:80",
                                          "[::]:80",
                                          "127.0.0.1.example",
                                          "localhost.example",
                                          "notlocalhost",
                                          "[::1",
                                          "[::ffff:10.0.0.1]"};
    for (size_t i = 0; i < COUNT_OF(local); i++)
        assert_true(host_is_loopback(local[i]));
    for (size_t i = 0; i < COUNT_OF(foreign); i++)
        assert_false(host_is_loopback(foreign[i]));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(reads_what_it_writes),
        scratch_test(the_root_has_three_spellings),
        scratch_test(refuses_other_urls),
        scratch_test(each_route_keeps_its_own_arguments),
        scratch_test(bad_numbers_are_absent_and_huge_ones_clamped),
        cmocka_unit_test(knows_loopback_hosts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
