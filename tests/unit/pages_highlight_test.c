/* Colours, and tags that stay balanced however the text is cut. */
#include "pages/parts/highlight.h"
#include "support/test.h"

/* The text, written in pieces that end at each | of the result. */
static const char *coloured(Scratch *scratch, Highlighter highlighter, size_t piece_length)
{
    Buffer out = {0};
    for (size_t at = 0; at < highlighter.lexer.text.length; at += piece_length) {
        if (at > 0)
            buffer_add_byte(&out, '|');
        highlight(&highlighter, &(Page){.out = &out}, at, at + piece_length);
    }
    const char *markup = arena_slice(&scratch->arena, buffer_slice(&out));
    buffer_release(&out);
    return markup;
}

static const char *coloured_whole(Scratch *scratch, const char *text)
{
    return coloured(scratch, highlighter_start(slice_of(text)), strlen(text));
}

static void colours_tokens(void **state)
{
    assert_string_equal(coloured_whole(*state, "int a = 1 < 'x'; // <b>"),
                        "<i class=k>int</i> a = <i class=n>1</i> &lt; <i class=s>'x'</i>; "
                        "<i class=c>// &lt;b&gt;</i>");
}

static void colours_only_the_name_of_a_directive(void **state)
{
    assert_string_equal(coloured_whole(*state, "# define A(b) #b"),
                        "<i class=k>#</i> <i class=k>define</i> A(b) #b");
    assert_string_equal(coloured_whole(*state, "#\nname"), "<i class=k>#</i>\nname");
}

static void closes_and_reopens_a_token_that_is_cut(void **state)
{
    assert_string_equal(coloured(*state, highlighter_start(slice_of("a /* bcd */ e")), 5),
                        "a <i class=c>/* </i>|<i class=c>bcd *</i>|<i class=c>/</i> e");
}

static void lexes_what_it_skips(void **state)
{
    (void)state;
    Highlighter highlighter = highlighter_start(slice_of("/* a\nint */ b"));
    Buffer out = {0};
    highlight(&highlighter, &(Page){.out = &out}, 5, SIZE_MAX);
    assert_string_equal(buffer_string(&out), "<i class=c>int */</i> b");
    buffer_release(&out);
}

static void colours_each_language_by_its_own_rules(void **state)
{
    static const char *const cases[][3] = {
        {"docs.c/README", "if 1 < 'a", "if 1 &lt; 'a"},
        {"BPF.td", "def A", "<i class=k>def</i> A"},
        {"Makefile", "a = b/*.c # if so\nendif",
         "a = b/*.c <i class=c># if so</i>\n<i class=k>endif</i>"},
        {"Kconfig", "\thelp\n\t  if it's # 1's\nconfig A",
         "\t<i class=k>help</i>\n\t  if it's # 1's\n<i class=k>config</i> A"},
        {"a.S", "#if A\n.text\n.L: mov a, #b # c",
         "<i class=k>#if</i> A\n<i class=k>.text</i>\n.L: mov a, #b <i class=c># c</i>"},
        {"a.dts", "#size-cells = 1; // a", "#size-cells = <i class=n>1</i>; <i class=c>// a</i>"},
        {"a.py", "def f(): a // 'b' # c",
         "<i class=k>def</i> f(): a // <i class=s>'b'</i> <i class=c># c</i>"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(
            coloured(*state, highlighter_of_file(cases[i][0], BASIS_NAME, slice_of(cases[i][1])),
                     100),
            cases[i][2]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(colours_tokens),
        scratch_test(colours_only_the_name_of_a_directive),
        scratch_test(closes_and_reopens_a_token_that_is_cut),
        cmocka_unit_test(lexes_what_it_skips),
        scratch_test(colours_each_language_by_its_own_rules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
