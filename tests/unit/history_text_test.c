/* Remotes, marks of lines, and the sketch of an old text. */
#include "support/random_tree.h"
#include "support/test.h"
#include "text/forge.h"
#include "text/mark.h"
#include "text/sketch.h"

static void remotes_give_links_without_credentials(void **state)
{
    static const char *const cases[][2] = {
        {"git@github.com:o/p.git", "https://github.com/o/p/blob/c0/a.c#L7"},
        {"https://me:p/a@ss@github.com/o/p/?token=x", "https://github.com/o/p/blob/c0/a.c#L7"},
        {"ssh://git@gitlab.example.org:22/g/o/p",
         "https://gitlab.example.org/g/o/p/-/blob/c0/a.c#L7"},
        {"http://gitea.lan:3000/o/p", "http://gitea.lan:3000/o/p/src/commit/c0/a.c#L7"},
        {"git://git.kernel.org/pub/l.git", "https://git.kernel.org/pub/l.git/tree/a.c?id=c0#n7"},
        {"git@github.com-work:o/p", ""},
        {"https://example.org/o/p", ""},
        {"https://github.com/o/\"p", ""},
        {"/srv/github.com/p", ""},
        {"", ""},
    };
    Arena *arena = &((Scratch *)*state)->arena;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Forge forge = forge_of_remote(arena, cases[i][0]);
        assert_string_equal(forge.name ? forge_file_url(arena, forge, "c0", "a.c", 7) : "",
                            cases[i][1]);
    }
}

/* Every third line is its own, and the others repeat. Lines are only ever deleted or inserted. */
static void a_mark_finds_its_own_line_or_none(void **state)
{
    enum { LINES = 40 };
    Arena *arena = &((Scratch *)*state)->arena;
    size_t found = 0;
    for (uint64_t round = 1; round <= 20; round++) {
        uint64_t seed = round;
        const char *old = "";
        const char *new = "";
        uint32_t moved_to[LINES] = {0};
        uint32_t count = 0;
        for (int i = 0; i < LINES; i++) {
            const char *line = i % 3 == 1 ? "}\n" : "return 0;\n";
            line = i % 3 ? line : arena_format(arena, "int a_function_called_%d(void) {\n", i);
            old = arena_format(arena, "%s%s", old, line);
            if (!random_below(&seed, 10) && ++count)
                new = arena_format(arena, "%sint inserted;\n", new);
            if (i % 3 || random_below(&seed, 5)) {
                new = arena_format(arena, "%s  %s", new, line);
                moved_to[i] = ++count;
            }
        }
        for (uint32_t line = 1; line <= LINES; line++) {
            const char *mark = mark_make(arena, slice_of(old), line);
            assert_int_equal(mark_find(slice_of(old), mark), line);
            uint32_t now = mark_find(slice_of(new), mark);
            assert_true(!now || now == moved_to[line - 1]);
            found += now > 0;
        }
    }
    assert_true(found > 600);
}

static void a_copy_elsewhere_is_not_the_marked_line(void **state)
{
    const char *mark = mark_make(&((Scratch *)*state)->arena,
                                 slice_of("a() {\nreport_a_long_error();\n}\nb() {\nb;\n"), 2);
    assert_int_equal(
        mark_find(slice_of("a() {\nedited();\n}\nb() {\nreport_a_long_error();\nb;\n"), mark), 0);
}

static const char *sketched(Arena *arena, const char *text)
{
    Sketch sketch = {0};
    sketch_text(slice_of(text), arena, &sketch);
    const char *list = "";
    vector_each (item, &sketch)
        list = arena_format(arena, "%s%s%c:%s%s", list, *list ? " " : "", "fvmtdesCuE"[item->kind],
                            item -> qualified, item -> is_declaration ? "?" : "");
    vector_release(&sketch);
    return list;
}

static void a_sketch_has_the_definitions(void **state)
{
    static const char *const cases[][2] = {
        {"#define A(x) x\nstatic int f(int a) { int b; }\nint g(void);", "d:A f:f f:g?"},
        {"struct s *p = {1, 2}, q[2]; extern int e; struct t; EXPORT(p);", "v:p v:q v:e?"},
        {"typedef struct { int a, b : 1; void (*run)(int); } t;", "m:t::a m:t::b m:t::run t:t"},
        {"enum e { A = F(1, 2), B }; enum class k : int { C };", "E:e e:A e:B E:k e:k::C"},
        {"int __printf(1, 2) say(const char *f) __acquires(l) {} int x __aligned(8);", "f:say v:x"},
        {"#if A\nint f(int a) {\n#else\nint f(void) {\n#endif\n}\nint g;", "f:f v:g"},
        {"TEST(io) { int a; }", "f:TEST(io)"},
        {"extern \"C\" { int c; } namespace n { template <class T, int N = 2> T f(T t) {} }",
         "v:c f:n::f"},
        {"class c : a<1, 2>, b { public: c() : x(1), y{2} {} bool operator==(c) const; int x; };",
         "C:c f:c::c f:c::operator==? m:c::x"},
        {"c::~c() {} std::map<a, b> c::get(int) const {}", "f:c::~c f:c::get"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(sketched(&((Scratch *)*state)->arena, cases[i][0]), cases[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(remotes_give_links_without_credentials),
        scratch_test(a_mark_finds_its_own_line_or_none),
        scratch_test(a_copy_elsewhere_is_not_the_marked_line),
        scratch_test(a_sketch_has_the_definitions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
