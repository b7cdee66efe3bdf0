/* The lexer, and the table of a file's directives. */
#include "index/preproc/source.h"
#include "support/random_tree.h"
#include "support/test.h"

/* Each token is spelled as a letter for its kind, then its text. */
static void assert_tokens(const char *text, const char *expected)
{
    Buffer spelled = {0};
    Lexer lexer = lexer_start(slice_of(text), 0);
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
        buffer_format(&spelled, "%s%c:%.*s", spelled.length ? " " : "", "?wnscp/"[token.kind],
                      SLICE_ARGUMENTS(token_text(lexer.text, token)));
    assert_string_equal(buffer_string(&spelled), expected);
    buffer_release(&spelled);
}

static void words_and_numbers(void **state)
{
    (void)state;
    assert_tokens("\xEF\xBB\xBFint a$1 \xC3\xA9t", "w:int w:a$1 w:\xC3\xA9t");
    assert_tokens("1'000 .5e-3f 0x1p+2 1+2 0xe+1", "n:1'000 n:.5e-3f n:0x1p+2 n:1 p:+ n:2 n:0xe+1");
    assert_tokens("\u00A0a\u00A0b\u30001\u2009\u3042\xC2", "w:a w:b n:1 w:\u3042\xC2");
}

static void punctuation_is_as_long_as_it_can_be(void **state)
{
    (void)state;
    assert_tokens("a+++b<<=c<=>d", "w:a p:++ p:+ w:b p:<<= w:c p:<=> w:d");
    assert_tokens("... .. ::: ### ->", "p:... p:. p:. p::: p:: p:## p:# p:->");
}

static void literals_hide_what_they_hold(void **state)
{
    (void)state;
    assert_tokens("\"a\\\"/*\" '\\'' u8\"b\" L'c' x\"d\"",
                  "s:\"a\\\"/*\" c:'\\'' s:u8\"b\" c:L'c' w:x s:\"d\"");
    assert_tokens("R\"x(\n#if )\" )x\" y", "s:R\"x(\n#if )\" )x\" w:y");
    assert_tokens("don't\nstop", "w:don c:'t w:stop");
}

static void comments_and_spliced_lines(void **state)
{
    (void)state;
    assert_tokens("a // b \\\r\nc\nd", "w:a /:// b \\\r\nc w:d");
    assert_tokens("/*/ a */ b \\\n c /* open", "/:/*/ a */ w:b w:c /:/* open");
}

static void only_an_include_has_a_header_name(void **state)
{
    (void)state;
    assert_tokens("#include <a//b.h>\n<c>", "p:# w:include s:<a//b.h> p:< w:c p:>");
    assert_tokens("#if <a>", "p:# w:if p:< w:a p:>");
}

static SourceFile source_of(Slice text)
{
    SourceFile source = {0};
    buffer_add(&source.text, text.data, text.length);
    source_find_directives(&source);
    return source;
}

static void branches_are_chained(void **state)
{
    (void)state;
    static const struct {
        DirectiveKind kind;
        uint32_t next;
    } expected[] = {{DIRECTIVE_IF, 3},       {DIRECTIVE_IFDEF, 2}, {DIRECTIVE_ENDIF, NONE},
                    {DIRECTIVE_ELIFNDEF, 4}, {DIRECTIVE_ELSE, 5},  {DIRECTIVE_ENDIF, NONE},
                    {DIRECTIVE_ENDIF, NONE}, {DIRECTIVE_IF, NONE}};
    SourceFile source = source_of(slice_of("#if A\n"
                                           "  # /* why */ ifdef B\r\n"
                                           "x # else\n"
                                           "/*\n#else\n*/\n"
                                           "#endif\n"
                                           "#elifndef C \\\n#endif\n"
                                           "/* lead */ #else\n"
                                           "#endif\n"
                                           "#endif\n"
                                           "#if D"));
    assert_int_equal(source.directives.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_int_equal(source.directives.items[i].kind, expected[i].kind);
        assert_int_equal(source.directives.items[i].next, expected[i].next);
    }
    source_close(&source);
}

static void definitions_of_one_name_are_numbered(void **state)
{
    (void)state;
    SourceFile source = source_of(slice_of("#define A 1\n#define B 1\n#define A(x) 2\n"));
    assert_int_equal(source.directives.items[1].ordinal, 0);
    assert_int_equal(source.directives.items[2].ordinal, 1);
    source_close(&source);
}

static void guards_are_recognized(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        bool is_guarded, is_once;
    } files[] = {
        {"/* a */\n#ifndef G\n#define G\nint a;\n#endif // G\n", true, false},
        {"#if !defined(G)\n#define G\n#endif", true, false},
        {"#if !defined(G) || defined(AGAIN)\n#define G\n#endif\n", false, false},
        {"#ifndef G\n#define H\n#endif\n", false, false},
        {"#ifdef G\n#define G\n#endif\n", false, false},
        {"#ifndef G\n#define G\n#else\n#endif\n", false, false},
        {"#ifndef G\n#define G\n#endif\nint a;\n", false, false},
        {"int a;\n#ifndef G\n#define G\n#endif\n", false, false},
        {"#pragma once\n", false, true},
        {"#ifndef G\n#define G\n#pragma once\n#endif\n", true, true},
        {"#ifdef OTHER\n#pragma once\n#endif\n", false, false},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        SourceFile source = source_of(slice_of(files[i].text));
        if (source.is_guarded != files[i].is_guarded || source.is_once != files[i].is_once)
            fail_msg("misjudged: %s", files[i].text);
        source_close(&source);
    }
}

static void a_default_that_is_taken_back_is_no_guard(void **state)
{
    (void)state;
    SourceFile source = source_of(slice_of("#ifndef X\n#define X(a)\n#endif\nX(1)\n#undef X\n"));
    assert_false(source.directives.items[0].is_guard);
    source_close(&source);
}

static void assert_in_order_and_in_bounds(Slice text)
{
    Lexer lexer = lexer_start(text, 0);
    size_t end = 0;
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        assert_true(token.length && token.offset >= end);
        end = token.offset + token.length;
        assert_true(end <= text.length);
    }
    SourceFile source = source_of(text);
    end = 0;
    vector_each (directive, &source.directives) {
        assert_true(end <= directive->hash && directive->hash < directive->last);
        end = directive->last;
        assert_true(end <= directive->end && directive->end <= text.length);
    }
    source_close(&source);
}

static void any_bytes_are_accepted(void **state)
{
    (void)state;
    static const char *const scraps[] = {
        "\n#", "if ", "ifndef ", "else", "endif", "define ", "include", "a", "\\", "\n",
        "\r",  "\"",  "'",       "R\"(", "/*",    "*/",      "//",      "<", "1e", "\xFF"};
    uint64_t seed = 1;
    for (int round = 0; round < 5000; round++) {
        Buffer text = {0};
        for (uint32_t count = 1 + random_below(&seed, 24); count > 0; count--) {
            uint32_t choice = random_below(&seed, COUNT_OF(scraps) + 1);
            if (choice == COUNT_OF(scraps))
                buffer_add_byte(&text, '\0');
            else
                buffer_format(&text, "%s", scraps[choice]);
        }
        assert_in_order_and_in_bounds(buffer_slice(&text));
        buffer_release(&text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(words_and_numbers),
        cmocka_unit_test(punctuation_is_as_long_as_it_can_be),
        cmocka_unit_test(literals_hide_what_they_hold),
        cmocka_unit_test(comments_and_spliced_lines),
        cmocka_unit_test(only_an_include_has_a_header_name),
        cmocka_unit_test(branches_are_chained),
        cmocka_unit_test(definitions_of_one_name_are_numbered),
        cmocka_unit_test(guards_are_recognized),
        cmocka_unit_test(a_default_that_is_taken_back_is_no_guard),
        cmocka_unit_test(any_bytes_are_accepted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
