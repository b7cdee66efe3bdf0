#include "text/markdown.h"

#include "base/memory.h"

void markdown_add_code(Buffer *out, const char *language, const char *text)
{
    size_t longest = 2;
    for (const char *at = text; *(at += strcspn(at, "`")); at += strspn(at, "`"))
        longest = MAX(longest, strspn(at, "`"));
    Buffer fence = {0};
    while (fence.length <= longest)
        buffer_add_byte(&fence, '`');
    buffer_format(out, "%s%s\n%s\n%s\n", fence.data, language, text, fence.data);
    buffer_release(&fence);
}

void markdown_add_prose(Buffer *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        if (strchr("\\`*_[]<>&#|~", *at))
            buffer_add_byte(out, '\\');
        buffer_add_byte(out, *at);
    }
}
