#include "index/compdb/shell.h"

typedef struct {
    const char *at, *end;
    char *out; /* the words are never longer than the line and one NUL */
} Splitter;

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\0' || (byte >= '\t' && byte <= '\r');
}

static bool skip_continuation(Splitter *splitter)
{
    Slice rest = {splitter->at, (size_t)(splitter->end - splitter->at)};
    const char *ending = slice_starts_with(rest, "\\\r") ? "\\\r\n" : "\\\n";
    if (!slice_starts_with(rest, ending))
        return false;
    splitter->at += strlen(ending);
    return true;
}

static bool is_escapable(char byte, char quote)
{
    return !quote || (quote == '"' && (byte == '"' || byte == '\\' || byte == '$' || byte == '`'));
}

static bool copy_word(Splitter *splitter)
{
    char quote = 0;
    while (splitter->at < splitter->end && (quote || !is_blank(*splitter->at))) {
        if (*splitter->at == '\\' && quote != '\'' && skip_continuation(splitter))
            continue;
        char byte = *splitter->at++;
        if (byte == '\\' && splitter->at < splitter->end && is_escapable(*splitter->at, quote))
            *splitter->out++ = *splitter->at++;
        else if (quote && byte == quote)
            quote = 0;
        else if (!quote && (byte == '"' || byte == '\''))
            quote = byte;
        else
            *splitter->out++ = byte;
    }
    *splitter->out++ = '\0';
    return !quote;
}

bool shell_split(Arena *arena, Slice line, Strings *words)
{
    if (!line.length)
        return true;
    Splitter splitter = {line.data, line.data + line.length,
                         arena_allocate(arena, line.length + 1, 1)};
    while (splitter.at < splitter.end) {
        if (is_blank(*splitter.at)) {
            splitter.at++;
        } else if (*splitter.at != '\\' || !skip_continuation(&splitter)) {
            vector_push(words, splitter.out);
            if (!copy_word(&splitter))
                return false;
        }
    }
    return true;
}
