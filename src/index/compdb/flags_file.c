/* A line is split as a shell would split it, except for the value of a macro or a path, which may
 * hold blanks and quotes of its own. Such a value goes on up to the next flag or a comment:
 *
 *     -Wall -I my dir -DTYPE=unsigned int -DNAME="a -b"  # four flags
 */
#include "index/compdb/flags_file.h"

#include "base/file.h"
#include "base/path.h"
#include "index/compdb/allowlist.h"
#include "index/compdb/shell.h"

#include <ctype.h>
#include <limits.h>

#define BLANKS " \t\f\v"

typedef enum { VALUE_NONE, VALUE_MACRO, VALUE_PATH } ValueKind;

typedef struct {
    Arena *arena;
    const char *folder;
    Strings *arguments;
    ValueKind awaited; /* after a flag such as -I, whose value may be on the next line */
} FlagsFile;

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, BLANKS);
}

/* A quotation mark that is never closed is a plain character, as in -Ibob's. */
static const char *end_of_word(const char *at)
{
    for (; *at && !strchr(BLANKS, *at); at++) {
        if (*at == '\\' && at[1]) {
            at++;
        } else if (*at == '"' || *at == '\'') {
            const char *end = at + 1;
            while (*end && *end != *at)
                end += 1 + (*end == '\\' && end[1]);
            at = *end ? end : at;
        }
    }
    return at;
}

static const char *copy(const FlagsFile *file, const char *start, const char *end)
{
    return arena_slice(file->arena, (Slice){start, (size_t)(end - start)});
}

/* `text` without a shell's quoting, or as it is if a shell would not read it as one word. */
static const char *unquote(const FlagsFile *file, const char *text)
{
    Strings words = {0};
    if (shell_split(file->arena, slice_of(text), &words) && words.count == 1)
        text = words.items[0];
    vector_release(&words);
    return text;
}

static bool exists(const FlagsFile *file, const char *path)
{
    return strnlen(path, PATH_MAX) < PATH_MAX &&
           file_exists(path_join(file->arena, file->folder, path));
}

/* Two slashes may also start a path. */
static bool starts_comment(const char *text, bool awaits_value)
{
    return *text == '#' ||
           (string_starts_with(text, "//") && (!awaits_value || strchr(BLANKS "-", text[2])));
}

/* In a macro's value a dash may be a minus, as in -DLAST=size -count, so more is asked there. */
static bool starts_flag(const FlagsFile *file, const char *text, ValueKind within)
{
    static const char *const others[] = {"-c", "-s", "-v", "-w", "-shared", "-static", "-arch"};
    if (*text == '@')
        return true;
    const char *word = unquote(file, copy(file, text, end_of_word(text)));
    if (word[0] != '-' || !isalpha((unsigned char)word[1 + (word[1] == '-')]))
        return false;
    const char *value = NULL;
    return within != VALUE_MACRO || strchr("-WOLXMQfmglp", word[1]) ||
           allowlist_option(word, &value) || allowlist_has_switch(word) ||
           STRING_IS_ONE_OF(word, others);
}

static const char *end_of_value(const FlagsFile *file, const char *value, ValueKind kind)
{
    if (kind == VALUE_PATH && exists(file, value))
        return value + strlen(value);
    /* In a macro with parameters, # is an operator, and so is ## in any. */
    bool has_parameters = kind == VALUE_MACRO && value[strcspn(value, "(=" BLANKS)] == '(';
    int parentheses = 0;
    for (const char *word = value;;) {
        const char *end = end_of_word(word);
        for (; kind == VALUE_MACRO && word < end && !strchr("\"'", *word); word++)
            parentheses += (*word == '(') - (*word == ')');
        word = skip_blanks(end);
        bool is_operator = kind == VALUE_MACRO && *word == '#' &&
                           (word[1] == '#' || (has_parameters && word[1] != ' '));
        if (!*word || (parentheses <= 0 && !is_operator &&
                       (starts_comment(word, false) || starts_flag(file, word, kind))))
            return end;
    }
}

/* The quotes in NAME="text" and NAME='c' are C's, and stay. Those in "NAME=a b", NAME='a b',
 * NAME='"text"' and NAME=\"text\" can only be meant for a shell. */
static bool is_quoted_for_shell(const char *definition)
{
    if (*definition == '"' || *definition == '\'')
        return true;
    const char *equals = strchr(definition, '=');
    const char *body = equals ? equals + 1 : "";
    return string_starts_with(body, "\\\"") || string_starts_with(body, "\"\\\"") ||
           (*body == '\'' && body[1] != '\\' && strlen(body) > strlen("' '") &&
            strpbrk(body, "\" "));
}

/* Takes the argument at `start`, whose value begins at `value`. Gives its end. */
static const char *take_value(FlagsFile *file, const char *start, const char *value, ValueKind kind)
{
    const char *end = end_of_value(file, value, kind);
    const char *text = copy(file, value, end);
    if (kind == VALUE_MACRO ? is_quoted_for_shell(text) : !exists(file, text))
        text = unquote(file, text);
    vector_push(file->arguments,
                arena_format(file->arena, "%.*s%s", (int)(value - start), start, text));
    file->awaited = VALUE_NONE;
    return end;
}

static ValueKind value_kind(const CompilerOption *option)
{
    if (option && option->kind == OPTION_MACRO)
        return VALUE_MACRO;
    return option && option_takes_path(option) ? VALUE_PATH : VALUE_NONE;
}

/* Gives the end of the argument. */
static const char *take_argument(FlagsFile *file, const char *start)
{
    if (*start == '@')
        return take_value(file, start, start + 1, VALUE_PATH);
    if (file->awaited && *start != '-')
        return take_value(file, start, start, file->awaited);
    const char *end = end_of_word(start);
    const char *written = copy(file, start, end);
    const char *value = NULL;
    ValueKind kind = value_kind(allowlist_option(written, &value));
    if (kind && value && *value)
        return take_value(file, start, start + (value - written), kind);

    const char *word = unquote(file, written);
    vector_push(file->arguments, word);
    kind = value_kind(allowlist_option(word, &value));
    if (!string_starts_with(word, "-X")) /* -Xclang stands between a flag and its value. */
        file->awaited = value ? VALUE_NONE : kind;
    return end;
}

/* Also takes off the backslash with which a line of a command is continued. */
static void trim_end(char *line)
{
    size_t length = strlen(line);
    while (length && (strchr(BLANKS, line[length - 1]) ||
                      (line[length - 1] == '\\' && length > 1 && strchr(BLANKS, line[length - 2]))))
        line[--length] = '\0';
}

void flags_file_split(Arena *arena, Slice text, const char *folder, Strings *arguments)
{
    FlagsFile file = {arena, folder, arguments, VALUE_NONE};
    for (char *rest = arena_slice(arena, skip_byte_order_mark(text)); rest;) {
        char *line = strsep(&rest, "\r\n");
        trim_end(line);
        for (const char *at = skip_blanks(line); *at && !starts_comment(at, file.awaited);)
            at = skip_blanks(take_argument(&file, at));
    }
}
