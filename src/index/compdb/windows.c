#include "index/compdb/windows.h"

#include <ctype.h>
#include <iconv.h>
#include <stdint.h>
#include <strings.h>

static bool has_drive(const char *path)
{
    return isalpha((unsigned char)path[0]) && path[1] == ':' &&
           (!path[2] || path[2] == '\\' || path[2] == '/');
}

bool windows_is_absolute(const char *path)
{
    return has_drive(path) || string_starts_with(path, "\\\\");
}

bool windows_is_program(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && strcasecmp(dot, ".exe") == 0;
}

const char *windows_path(Arena *arena, const char *path)
{
    if (string_starts_with(path, "\\\\?\\")) /* This only lifts the limit on a path's length. */
        path += strlen("\\\\?\\");
    char *copy = has_drive(path)
                     ? arena_format(arena, "/%c%s", toupper((unsigned char)*path), path + 1)
                     : arena_string(arena, path);
    for (char *at = copy; (at = strchr(at, '\\'));)
        *at = '/';
    return copy;
}

static bool ends_word(char byte, bool is_quoted)
{
    return byte == '\n' || byte == '\r' || !byte || (!is_quoted && (byte == ' ' || byte == '\t'));
}

/* Copies the word at the start of `rest` to `out`, and gives the end of the copy. */
static char *copy_word(Slice *rest, char *out)
{
    const char *at = rest->data;
    const char *end = at + rest->length;
    size_t backslashes = 0;
    for (bool is_quoted = false; at < end && !ends_word(*at, is_quoted); at++) {
        if (*at != '"') {
            *out++ = *at;
            backslashes = *at == '\\' ? backslashes + 1 : 0;
            continue;
        }
        /* Here two backslashes stand for one, and an odd one makes the mark part of the word. */
        out -= (backslashes + 1) / 2;
        if (backslashes % 2)
            *out++ = '"';
        else if (is_quoted && at + 1 < end && at[1] == '"')
            *out++ = *at++;
        else
            is_quoted = !is_quoted;
        backslashes = 0;
    }
    *rest = (Slice){at, (size_t)(end - at)};
    *out = '\0';
    return out + 1;
}

void windows_split(Arena *arena, Slice line, Strings *words)
{
    char *out = arena_allocate(arena, line.length + 1, 1);
    while (line.length) {
        if (ends_word(*line.data, false)) {
            line = slice_range(line, 1, line.length);
        } else {
            vector_push(words, out);
            out = copy_word(&line, out);
        }
    }
}

void windows_decode(Buffer *text)
{
    if (!slice_starts_with(buffer_slice(text), "\xFF\xFE") &&
        !slice_starts_with(buffer_slice(text), "\xFE\xFF"))
        return;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return;
    Buffer decoded = {0};
    char *in = text->data;
    size_t unread = text->length;
    size_t room = 2 * text->length;
    char *out = buffer_reserve(&decoded, room);
    if (iconv(converter, &in, &unread, &out, &room) != (size_t)-1) {
        buffer_set_length(&decoded, (size_t)(out - decoded.data));
        buffer_set_length(text, 0);
        buffer_add_slice(text, buffer_slice(&decoded));
    }
    buffer_release(&decoded);
    iconv_close(converter);
}
