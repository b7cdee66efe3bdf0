/* Whatever bytes a page is given stay text. */
#include "pages/parts/escape.h"
#include "pages/parts/html.h"
#include "support/test.h"
#include "text/utf8.h"

#define BYTES(literal) ((Slice){literal, sizeof(literal) - 1})
#define BAD UTF8_REPLACEMENT

/* Checks what was written, and empties the buffer. */
#define assert_written(out, expected)                                                              \
    do {                                                                                           \
        assert_string_equal(buffer_string(out), expected);                                         \
        buffer_release(out);                                                                       \
    } while (0)

static void escapes_markup_by_context(void **state)
{
    (void)state;
    Buffer out = {0};
    escape_html_text(&out, BYTES("a<b>&\"c\"'"));
    assert_written(&out, "a&lt;b&gt;&amp;\"c\"'");
    escape_html_attribute(&out, BYTES("a<b>&\"c\"'"));
    assert_written(&out, "a&lt;b&gt;&amp;&quot;c&quot;&#39;");
}

static void replaces_each_byte_that_is_not_utf8(void **state)
{
    (void)state;
    static const struct {
        const char *given, *shown;
    } cases[] = {
        {"é→😀", "é→😀"},
        {"\xE9<", BAD "&lt;"},                 /* Latin-1 must not swallow what follows */
        {"\xE2\x86", BAD BAD},                 /* cut short */
        {"\xC0\xBC", BAD BAD},                 /* an overlong < */
        {"\xED\xA0\x80", BAD BAD BAD},         /* a surrogate */
        {"\xF4\x90\x80\x80", BAD BAD BAD BAD}, /* past U+10FFFF */
        {"\x80\xFF", BAD BAD},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        Buffer out = {0};
        escape_html_text(&out, slice_of(cases[i].given));
        assert_written(&out, cases[i].shown);
    }
}

static void pictures_control_characters(void **state)
{
    (void)state;
    Buffer out = {0};
    escape_html_text(&out, BYTES("\0\x1B\x7F\t\n"));
    assert_written(&out, "␀␛␡\t\n");
}

static void escapes_urls_by_part(void **state)
{
    (void)state;
    Buffer out = {0};
    escape_url_path(&out, "@build/c++/a b?#%\"&é.h");
    assert_written(&out, "@build/c++/a%20b%3F%23%25%22%26%C3%A9.h");
    escape_url_argument(&out, "A::operator+ &/");
    assert_written(&out, "A::operator%2B%20%26%2F");
}

static void formats_markup_and_escapes_the_rest(void **state)
{
    (void)state;
    Buffer out = {0};
    html(&out, "<a title=\"%s\">%.*s%u</a>", "\"%s", 2, "<>cut", 4294967295U);
    assert_written(&out, "<a title=\"&quot;%s\">&lt;&gt;4294967295</a>");
}

static void writes_numbers_for_people(void **state)
{
    (void)state;
    Buffer out = {0};
    html_count(&out, UINT64_MAX);
    assert_written(&out, "18,446,744,073,709,551,615");
    html_count_of(&out, 0, "line");
    assert_written(&out, "0 lines");
    html_count_of(&out, 1, "line");
    assert_written(&out, "1 line");
    html_size(&out, 999);
    assert_written(&out, "999 B");
    html_size(&out, 999999);
    assert_written(&out, "1.0 MB");
    html_size(&out, 11200000);
    assert_written(&out, "11 MB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(escapes_markup_by_context),
        cmocka_unit_test(replaces_each_byte_that_is_not_utf8),
        cmocka_unit_test(pictures_control_characters),
        cmocka_unit_test(escapes_urls_by_part),
        cmocka_unit_test(formats_markup_and_escapes_the_rest),
        cmocka_unit_test(writes_numbers_for_people),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
