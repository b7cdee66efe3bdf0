#include "index/front/clang/walk/cx_string.h"

#include "text/lexer.h"

/* libclang's strings are taken all over the walk, which need not know of this. */
static Renames renamed; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

void restore_names(const Renames *renames)
{
    renamed = *renames;
}

/* In a USR, `$@` begins a class's type, but `@$@` has a name in it. */
static void restore_name(const char *text, char *sign)
{
    size_t length = 1;
    while (is_word_byte(sign[length]))
        length++;
    if (sign > text && sign[1] == '@' && sign[-1] != '@')
        return;
    vector_each (rename, &renamed)
        if (slice_is((Slice){sign, length}, rename->spelling))
            memcpy(sign, rename->name, length);
}

static char *with_names_restored(char *text)
{
    for (char *sign = text; renamed.count && (sign = strchr(sign, '$')); sign++)
        restore_name(text, sign);
    return text;
}

char *take_string(Arena *arena, CXString string)
{
    const char *text = clang_getCString(string);
    char *copy = arena_string(arena, text ? text : "");
    clang_disposeString(string);
    return with_names_restored(copy);
}

const char *take_into_buffer(Buffer *buffer, CXString string)
{
    const char *text = clang_getCString(string);
    buffer_add_string(buffer, text ? text : "");
    clang_disposeString(string);
    return buffer->length ? with_names_restored(buffer->data) : "";
}
