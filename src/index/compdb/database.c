/* The outer list is scanned here, and json-c parses each entry in it. */
#include "index/compdb/database.h"

#include "base/file.h"
#include "index/compdb/compiler.h"
#include "index/compdb/shell.h"
#include "index/compdb/windows.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <json.h>
#include <stdio.h>

enum { CHUNK_SIZE = 65536 };

typedef struct {
    size_t line, column;
} TextPosition;

typedef struct {
    const char *path;
    FILE *file;
    int failure; /* errno of a failed read */
    json_tokener *tokener;
    TextPosition place; /* of the first unread byte */
    Slice unread;
    char chunk[CHUNK_SIZE];
} Stream;

/* ---- Bytes ---- */

static bool has_more(Stream *stream)
{
    if (!stream->unread.length && !feof(stream->file) && !stream->failure) {
        stream->unread = (Slice){stream->chunk, fread(stream->chunk, 1, CHUNK_SIZE, stream->file)};
        stream->failure = ferror(stream->file) ? errno : 0;
    }
    return stream->unread.length > 0;
}

static void advance(Stream *stream, size_t count)
{
    const char *at = stream->unread.data;
    const char *end = at + count;
    for (const char *newline = NULL; (newline = memchr(at, '\n', (size_t)(end - at)));) {
        stream->place = (TextPosition){stream->place.line + 1, 1};
        at = newline + 1;
    }
    stream->place.column += (size_t)(end - at);
    stream->unread = (Slice){end, stream->unread.length - count};
}

/* The next byte that is not white space, or EOF. */
static int peek(Stream *stream)
{
    for (; has_more(stream); advance(stream, 1)) {
        unsigned char byte = (unsigned char)stream->unread.data[0];
        if (byte != ' ' && byte != '\t' && byte != '\r' && byte != '\n')
            return byte;
    }
    return EOF;
}

static bool take(Stream *stream, char byte)
{
    if (peek(stream) != byte)
        return false;
    advance(stream, 1);
    return true;
}

/* ---- Errors ---- */

static bool fail_at(const Stream *stream, TextPosition place, const char *problem, Error *error)
{
    if (stream->failure) {
        errno = stream->failure;
        return error_set_system(error, "cannot read %s", stream->path);
    }
    return error_set(error, "%s: line %zu, column %zu: %s; generate it again, with %s",
                     stream->path, place.line, place.column, problem, DATABASE_ADVICE);
}

/* Whatever was expected, a file that ends here is truncated. */
static bool fail_here(Stream *stream, const char *problem, Error *error)
{
    return fail_at(stream, stream->place,
                   has_more(stream) ? problem : "the database is truncated: it ends too early",
                   error);
}

/* ---- Entries ---- */

static json_object *member(json_object *object, const char *key, json_type type)
{
    json_object *value = json_object_object_get(object, key);
    return json_object_is_type(value, type) ? value : NULL;
}

bool entry_compiles(const DatabaseEntry *entry)
{
    return entry->words.count && *entry->file && file_kind(entry->file) != FILE_KIND_OBJECT;
}

/* Whether the compiler or a launcher before it is a program of Windows. */
static bool runs_windows_program(const Strings *words)
{
    for (size_t i = 0; i < words->count && words->items[i][0] != '-'; i++)
        if (windows_is_program(words->items[i]) || string_equal(words->items[i], "cl"))
            return true;
    return false;
}

/* A shell may have eaten the backslashes of `..\bin\clang-cl`, so only its end is looked at. */
static bool runs_clang_cl(const Strings *words)
{
    vector_each (word, words)
        if (strstr(*word, "clang-cl") || string_equal(*word, "--driver-mode=cl"))
            return true;
    return false;
}

/* Nobody escapes a letter, a digit or a dot for a shell, so such a backslash is part of a path. */
static bool has_backslash_in_path(const char *line)
{
    for (const char *at = line; (at = strchr(at, '\\')); at++)
        if (isalnum((unsigned char)at[1]) || at[1] == '.')
            return true;
    return false;
}

/* clang-cl runs on other systems too, and there its commands are quoted for a POSIX shell. */
static bool split_command(DatabaseEntry *entry, const char *line, Arena *arena, Error *error)
{
    bool is_closed = shell_split(arena, slice_of(line), &entry->words);
    entry->is_windows |= runs_windows_program(&entry->words) ||
                         (has_backslash_in_path(line) && runs_clang_cl(&entry->words));
    if (entry->is_windows) {
        entry->words.count = 0;
        windows_split(arena, slice_of(line), &entry->words);
    }
    return is_closed || entry->is_windows ||
           error_set(error, "this entry's \"command\" has a quotation mark that is not closed");
}

static bool decode_words(json_object *object, Arena *arena, DatabaseEntry *entry, Error *error)
{
    Strings *words = &entry->words;
    json_object *arguments = member(object, "arguments", json_type_array);
    json_object *command = member(object, "command", json_type_string);
    size_t count = arguments ? json_object_array_length(arguments) : 0;
    if (!arguments && !command)
        return error_set(error, "this entry has no \"arguments\" list and no \"command\" string");
    if (!count && command)
        return split_command(entry, json_object_get_string(command), arena, error);
    for (size_t i = 0; i < count; i++) {
        json_object *argument = json_object_array_get_idx(arguments, i);
        if (!json_object_is_type(argument, json_type_string))
            return error_set(error, "argument %zu of this entry is not a string", i + 1);
        vector_push(words, json_object_get_string(argument));
    }
    entry->is_windows |=
        runs_windows_program(words) || (strchr(entry->file, '\\') && runs_clang_cl(words));
    return true;
}

static bool visit_object(json_object *object, EntryVisitor visit, void *context, Error *error)
{
    json_object *file = member(object, "file", json_type_string);
    json_object *directory = member(object, "directory", json_type_string);
    if (!file)
        return error_set(error, "this entry has no \"file\" string");
    if (!directory && json_object_object_get(object, "directory"))
        return error_set(error, "this entry's \"directory\" is not a string");
    Arena arena = {0};
    DatabaseEntry entry = {.directory = directory ? json_object_get_string(directory) : ".",
                           .file = json_object_get_string(file)};
    entry.is_windows = windows_is_absolute(entry.directory) || windows_is_absolute(entry.file);
    bool done = decode_words(object, &arena, &entry, error) && visit(context, &entry, error);
    vector_release(&entry.words);
    arena_release(&arena);
    return done;
}

static size_t count_brackets(Slice text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += text.data[i] == '[' || text.data[i] == '{';
    return count;
}

static json_object *refuse_entry(const Stream *stream, TextPosition start, int limit,
                                 const char *unit, Error *error)
{
    error_format(error, "this entry is over the limit of %d %s", limit, unit);
    fail_at(stream, start, error->message, error);
    return NULL;
}

/* The caller puts the object. */
static json_object *parse_object(Stream *stream, Error *error)
{
    json_tokener_reset(stream->tokener);
    enum json_tokener_error status = json_tokener_continue;
    TextPosition start = stream->place;
    size_t size = 0;
    size_t brackets = 0;
    while (status == json_tokener_continue && has_more(stream)) {
        if (size == DATABASE_ENTRY_LIMIT)
            return refuse_entry(stream, start, DATABASE_ENTRY_LIMIT, "bytes", error);
        Slice piece = slice_range(stream->unread, 0, DATABASE_ENTRY_LIMIT - size);
        json_object *object = json_tokener_parse_ex(stream->tokener, piece.data, (int)piece.length);
        piece.length = json_tokener_get_parse_end(stream->tokener);
        advance(stream, piece.length);
        size += piece.length;
        brackets += count_brackets(piece);
        if (brackets > DATABASE_BRACKET_LIMIT) {
            json_object_put(object);
            return refuse_entry(stream, start, DATABASE_BRACKET_LIMIT, "opening brackets", error);
        }
        if (object)
            return object;
        status = json_tokener_get_error(stream->tokener);
    }
    if (status == json_tokener_error_depth)
        return refuse_entry(stream, start, DATABASE_DEPTH_LIMIT, "levels of nesting", error);
    error_format(error, "this is not valid JSON (%s)", json_tokener_error_desc(status));
    fail_here(stream, error->message, error);
    return NULL;
}

static bool read_entry(Stream *stream, EntryVisitor visit, void *context, Error *error)
{
    if (peek(stream) != '{')
        return fail_here(stream, "expected an entry, which starts with '{'", error);
    TextPosition start = stream->place;
    json_object *object = parse_object(stream, error);
    if (!object)
        return false;
    bool done = visit_object(object, visit, context, error) ||
                fail_at(stream, start, error->message, error);
    json_object_put(object);
    return done;
}

/* A comma may follow the last entry, as it does where the output of `clang -MJ` is joined. */
static bool read_list(Stream *stream, EntryVisitor visit, void *context, Error *error)
{
    if (has_more(stream))
        stream->unread = skip_byte_order_mark(stream->unread);
    if (peek(stream) == EOF)
        return fail_at(stream, stream->place, "the database is empty", error);
    if (!take(stream, '['))
        return fail_here(stream, "expected '[': a database is a JSON list, in UTF-8", error);
    if (peek(stream) == ']')
        return fail_here(stream,
                         "the database is empty: it lists no command (Bear records only what is "
                         "compiled, so clean the build first)",
                         error);
    do {
        if (!read_entry(stream, visit, context, error))
            return false;
    } while (take(stream, ',') && peek(stream) != ']');
    if (!take(stream, ']'))
        return fail_here(stream, "expected ',' or ']' after an entry", error);
    return peek(stream) == EOF || fail_here(stream, "there is more after the list's ']'", error);
}

bool database_read(const char *path, EntryVisitor visit, void *context, Error *error)
{
    FileStamp stamp;
    if (!file_stamp(path, &stamp))
        return error_set(error, "cannot read %s: it is not a regular file", path);
    if (stamp.size > DATABASE_SIZE_LIMIT)
        return error_set(error, "cannot read %s: it is over the limit of %" PRIu64 " bytes", path,
                         DATABASE_SIZE_LIMIT);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return error_set_system(error, "cannot read %s", path);
    Stream stream = {.path = path,
                     .file = file,
                     .tokener = json_tokener_new_ex(DATABASE_DEPTH_LIMIT),
                     .place = {1, 1}};
    bool done = stream.tokener ? read_list(&stream, visit, context, error)
                               : error_set_system(error, "cannot read %s", path);
    if (stream.tokener)
        json_tokener_free(stream.tokener);
    fclose(file);
    return done;
}
