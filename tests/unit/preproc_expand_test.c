/* Macro expansion, in the corners that the standard's examples light. */
#include "index/preproc/state.h"
#include "support/scanning.h"

/* `expected` has one space between tokens. */
static void assert_expands(Scanning *scanning, const char *text, const char *expected)
{
    Preprocessor *pp = scanning->pp;
    PpTokens tokens = expander_take_tokens(&pp->expander);
    Lexer lexer = lexer_start(slice_of(text), 0);
    for (PpToken token; (token = pp_take_token(pp, &lexer, NONE)).kind != TOKEN_END;)
        vector_push(&tokens, token);
    expander_begin_tokens(&pp->expander, tokens);
    Buffer spelled = {0};
    for (PpToken token; (token = pp_next_expanded(pp)).kind != TOKEN_END;)
        buffer_format(&spelled, "%s%.*s", spelled.length ? " " : "", (int)token.length, token.text);
    expander_end_tokens(&pp->expander);
    assert_string_equal(buffer_string(&spelled), expected);
    buffer_release(&spelled);
}

static Scanning *with_macros(void **state, const char *definitions)
{
    Scanning *scanning = *state;
    preprocessor_define_built_ins(scanning->pp, definitions);
    return scanning;
}

static void parameters_need_a_parenthesis(void **state)
{
    Scanning *scanning = with_macros(state, "twice(a) a a\nspaced (a) a\nnone() 0\nopen (");
    assert_expands(scanning, "twice twice /**/ (1) spaced none()", "twice 1 1 ( a ) a 0");
    assert_expands(scanning, "twice((1, 2)) twice()", "( 1 , 2 ) ( 1 , 2 )");
    assert_expands(scanning, "twice open 1)", "twice ( 1 )");
}

static void a_macro_is_not_expanded_within_itself(void **state)
{
    Scanning *scanning =
        with_macros(state, "self self + 1\nping pong\npong ping\nsame(a) a\nwrap(a) wrap(a)");
    assert_expands(scanning, "self ping pong", "self + 1 ping pong");
    assert_expands(scanning, "same(same(self))", "self + 1");
    assert_expands(scanning, "wrap(wrap(1))", "wrap ( wrap ( 1 ) )");
    assert_expands(scanning, "same(same)(1)", "same ( 1 )");
}

static void a_rescan_reads_on_past_the_expansion(void **state)
{
    Scanning *scanning = with_macros(
        state, "box(a) [a]\nalias box\nbegun box(-\nleft(a) a * right\nright(a) left(a)");
    assert_expands(scanning, "alias(1) begun 2)", "[ 1 ] [ - 2 ]");
    assert_expands(scanning, "left(3)(4)", "3 * 4 * right");
}

static void an_expansion_can_be_put_off(void **state)
{
    Scanning *scanning =
        with_macros(state, "nothing()\nlater(m) m nothing()\nagain(a) a\nfive() 5");
    assert_expands(scanning, "later(five)()", "five ( )");
    assert_expands(scanning, "again(later(five)())", "5");
}

static void pasting_takes_arguments_unexpanded(void **state)
{
    Scanning *scanning = with_macros(
        state, "join(a, b) a ## b\njoin_values(a, b) join(a, b)\nN 2\nitemN made\nshift < ## <");
    assert_expands(scanning, "join(item, N) join_values(item, N)", "made item2");
    assert_expands(scanning, "join(a b, c d) shift", "a bc d <<");
}

static void empty_arguments_paste_to_nothing(void **state)
{
    Scanning *scanning = with_macros(state, "three(a, b, c) [a ## b ## c]");
    assert_expands(scanning, "three(x,y,z) three(,y,z) three(x,,z)", "[ xyz ] [ yz ] [ xz ]");
    assert_expands(scanning, "three(x,,) three(,,z) three(,,)", "[ x ] [ z ] [ ]");
}

static void strings_are_spelled_where_they_are_read(void **state)
{
    Scanning *scanning = with_macros(state, "quote(a) #a\nquote_value(a) quote(a)\nPORT unix");
    assert_expands(scanning, "quote(PORT) quote(pack(1))", "\"\" \"pack(1)\"");
    scanning->pp->reads_strings = true;
    assert_expands(scanning, "quote(PORT) quote_value(PORT/io.h)", "\"PORT\" \"unix/io.h\"");
}

static void variable_arguments(void **state)
{
    Scanning *scanning = with_macros(state, "rest(a, ...) [__VA_ARGS__]\n"
                                            "named(all...) [all]\n"
                                            "comma(a, ...) [a, ## __VA_ARGS__]\n"
                                            "option(a, ...) [a __VA_OPT__(+ (__VA_ARGS__))]\n"
                                            "blank");
    assert_expands(scanning, "rest(1, 2, 3) rest(1) named(1, 2)", "[ 2 , 3 ] [ ] [ 1 , 2 ]");
    assert_expands(scanning, "comma(1) comma(1, 2)", "[ 1 ] [ 1 , 2 ]");
    assert_expands(scanning, "option(1) option(1, blank) option(1, 2)",
                   "[ 1 ] [ 1 ] [ 1 + ( 2 ) ]");
}

static void flags_define_and_undefine(void **state)
{
    Scanning *scanning = *state;
    static const char *const flags[] = {"-DA", "-DB=", "-DC(x)=x=x", "-DD", "-UD"};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        preprocessor_apply_flag(scanning->pp, flags[i], false);
    assert_expands(scanning, "A B C(2) D", "1 2 = 2 D");
}

static void pushed_macros_come_back_in_reverse(void **state)
{
    Scanning *scanning = *state;
    assert_true(scan_text(scanning, "#define A 1\n#pragma push_macro(\"A\")\n"
                                    "#pragma push_macro(\"B\")\n#define B 1\n"
                                    "#undef A\n#define A 2\n#pragma push_macro(\"A\")\n#undef A\n"
                                    "#pragma pop_macro(\"A\")\n#if A != 2\n#error\n#endif\n"
                                    "#pragma pop_macro(\"A\")\n#pragma pop_macro(\"A\")\n"
                                    "#pragma pop_macro(\"B\")\n"));
    assert_expands(scanning, "A B", "1 B");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scanning_test(parameters_need_a_parenthesis),
        scanning_test(a_macro_is_not_expanded_within_itself),
        scanning_test(a_rescan_reads_on_past_the_expansion),
        scanning_test(an_expansion_can_be_put_off),
        scanning_test(pasting_takes_arguments_unexpanded),
        scanning_test(empty_arguments_paste_to_nothing),
        scanning_test(strings_are_spelled_where_they_are_read),
        scanning_test(variable_arguments),
        scanning_test(flags_define_and_undefine),
        scanning_test(pushed_macros_come_back_in_reverse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
