#include "pages/parts/html.h"

#include "base/memory.h"
#include "pages/parts/escape.h"
#include "text/lines.h"

#include <assert.h>

static void add_number(Buffer *out, uint64_t number, bool grouped)
{
    char digits[sizeof "18,446,744,073,709,551,615"];
    size_t start = sizeof digits;
    for (unsigned count = 0; count == 0 || number > 0; count++, number /= 10) {
        if (grouped && count > 0 && count % 3 == 0)
            digits[--start] = ',';
        digits[--start] = (char)('0' + (number % 10));
    }
    buffer_add(out, digits + start, sizeof digits - start);
}

void html(Buffer *out, const char *markup, ...)
{
    va_list arguments;
    va_start(arguments, markup);
    for (const char *mark = strchr(markup, '%'); mark; mark = strchr(markup, '%')) {
        buffer_add(out, markup, (size_t)(mark - markup));
        markup = mark + strlen("%s");
        if (mark[1] == 'u') {
            add_number(out, va_arg(arguments, unsigned), false);
        } else if (mark[1] == 's') {
            escape_html_attribute(out, slice_of(va_arg(arguments, const char *)));
        } else {
            assert(string_starts_with(mark, "%.*s"));
            size_t length = (size_t)va_arg(arguments, int);
            escape_html_attribute(out, (Slice){va_arg(arguments, const char *), length});
            markup = mark + strlen("%.*s");
        }
    }
    buffer_add_string(out, markup);
    va_end(arguments);
}

void html_count(Buffer *out, uint64_t count)
{
    add_number(out, count, true);
}

void html_count_of(Buffer *out, uint64_t count, const char *noun)
{
    html_count(out, count);
    html(out, " %s%s", noun, count == 1 ? "" : "s");
}

void html_size(Buffer *out, uint64_t bytes)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB"};
    double size = (double)bytes;
    size_t unit = 0;
    for (; size >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        size /= 1000;
    buffer_format(out, "%.*f %s", unit > 0 && size < 9.95 ? 1 : 0, size, units[unit]);
}

void html_hidden_input(Buffer *out, const char *name, const char *value)
{
    if (value)
        html(out, "<input type=\"hidden\" name=\"%s\" value=\"%s\">", name, value);
}

void html_preformatted(Buffer *out, const char *class_name, Slice text)
{
    html(out, "<pre class=\"%s\">", class_name);
    Numbers starts = {0};
    lines_find(text, &starts);
    for (uint32_t line = 0; line + 1 < starts.count; line++)
        html(out, "%.*s\n", SLICE_ARGUMENTS(lines_text(text, &starts, line)));
    html(out, "</pre>\n");
    vector_release(&starts);
}
