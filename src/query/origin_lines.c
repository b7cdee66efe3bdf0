/* Origins from `#line 12 "parser.y"` and `# 12 "parser.y"`, read from the stored text. */
#include "query/origin_internal.h"

#include "base/lines.h"
#include "base/path.h"

#include <ctype.h>

typedef struct {
    uint32_t line;    /* on which it stands; 0 for none */
    uint32_t number;  /* that it gives the next line */
    const char *name; /* of the last one that has any; NULL for none */
} Directive;

static size_t skip_blanks(Slice text, size_t at)
{
    while (at < text.length && (text.data[at] == ' ' || text.data[at] == '\t'))
        at++;
    return at;
}

static const char *read_name(Arena *arena, Slice text, size_t at)
{
    if (at >= text.length || text.data[at] != '"')
        return NULL;
    char *name = arena_allocate(arena, text.length, 1);
    size_t length = 0;
    for (at++; at < text.length && text.data[at] != '"'; at++) {
        at += text.data[at] == '\\' && at + 1 < text.length;
        name[length++] = text.data[at];
    }
    return name;
}

static bool read_directive(Arena *arena, Slice text, Directive *directive)
{
    size_t at = skip_blanks(text, 0);
    if (at == text.length || text.data[at] != '#')
        return false;
    at = skip_blanks(text, at + 1);
    if (slice_starts_with(slice_range(text, at, text.length), "line"))
        at = skip_blanks(text, at + strlen("line"));
    size_t digits = at;
    uint64_t number = 0;
    for (; at < text.length && isdigit((unsigned char)text.data[at]); at++)
        number = MIN((number * 10) + (uint64_t)(text.data[at] - '0'), UINT32_MAX);
    if (at == digits)
        return false;
    directive->number = (uint32_t)number;
    directive->name = read_name(arena, text, skip_blanks(text, at));
    return true;
}

/* Whether a block comment is open after the line. */
static bool ends_in_comment(Slice line, bool is_in_comment)
{
    char quote = 0;
    for (size_t i = 0; i + 1 < line.length; i++) {
        char byte = line.data[i];
        char next = line.data[i + 1];
        if (is_in_comment) {
            is_in_comment = byte != '*' || next != '/';
            i += !is_in_comment;
        } else if (quote) {
            i += byte == '\\';
            if (byte == quote)
                quote = 0;
        } else if (byte == '"' || byte == '\'') {
            quote = byte;
        } else if (byte == '/' && next == '/') {
            break;
        } else if (byte == '/' && next == '*') {
            is_in_comment = true;
            i++;
        }
    }
    return is_in_comment;
}

static bool is_inactive(Query *query, const StoredFile *file, uint32_t chunk, uint32_t offset)
{
    const ChunkFacts *facts = chunk_facts(query, file, chunk);
    vector_each (span, &facts->inactive)
        if (span->start <= offset && offset < span->end)
            return true;
    return false;
}

/* The last of a chunk, up to and with line `last`. */
static Directive last_directive(Query *query, const StoredFile *file, uint32_t chunk, uint32_t last)
{
    Buffer text = {0};
    Numbers starts = {0};
    Directive latest = {0};
    ChunkStart top = file->chunks[chunk];
    STORE_READ(query, store_chunk_text, file, chunk, &text);
    if (memchr(buffer_string(&text), '#', text.length))
        lines_find(buffer_slice(&text), &starts);
    bool is_in_comment = false;
    for (uint32_t i = 0; i + 1 < starts.count && top.line + i <= last; i++) {
        Slice line = slice_range(buffer_slice(&text), starts.items[i], starts.items[i + 1]);
        Directive found = {.line = top.line + i};
        if (!is_in_comment && read_directive(&query->answers, line, &found) &&
            !is_inactive(query, file, chunk, top.offset + starts.items[i])) {
            found.name = found.name ? found.name : latest.name;
            latest = found;
        }
        is_in_comment = ends_in_comment(line, is_in_comment);
    }
    vector_release(&starts);
    buffer_release(&text);
    return latest;
}

static const StoredFile *file_on_disk(Query *query, const char *folder, const char *name)
{
    Arena *arena = &query->answers;
    const char *path = path_normalize(arena, path_join(arena, folder, name));
    return query_file(query, tree_index_path(&query->tree, arena, path));
}

/* The generator ran in the generated file's folder, in one above it, or at the root. Failing
 * those, a relative name must end the path of one file alone. */
static const StoredFile *resolve(Query *query, const StoredFile *generated, const char *name)
{
    Arena *arena = &query->answers;
    const StoredFile *found = NULL;
    const char *folder = tree_disk_path(&query->tree, arena, generated->path);
    while (!found && strlen(folder) > 1) {
        folder = path_folder(arena, folder);
        found = file_on_disk(query, folder, name);
    }
    found = found ? found : file_on_disk(query, query->tree.root, name);
    if (found || path_is_absolute(name))
        return found;
    name = path_normalize(arena, name);
    while (string_starts_with(name, "../"))
        name += strlen("../");
    StoredFiles files = {0};
    STORE_READ(query, store_files_by_suffix, name, &files);
    found = files.count == 1 ? files.items[0] : NULL;
    vector_release(&files);
    return found;
}

Provenance line_provenance(Query *query, const StoredFile *file, uint32_t line)
{
    Directive nearest = {0};
    for (uint32_t chunk = stored_chunk_of_line(file, line) + 1; chunk > 0 && !nearest.name;) {
        Directive found = last_directive(query, file, --chunk, line);
        nearest = nearest.line ? nearest : found;
        nearest.name = found.name;
    }
    const StoredFile *source =
        nearest.name && *nearest.name ? resolve(query, file, nearest.name) : NULL;
    /* A directive's own line leads where the next one does. */
    uint64_t number = (uint64_t)nearest.number + MAX(line - nearest.line, 1) - 1;
    if (!source || source == file || number == 0 || number > source->lines)
        return (Provenance){0};
    Position step = {source->path, (uint32_t)number, 0};
    return (Provenance){.steps = arena_copy(&query->answers, &step, 1, sizeof step),
                        .step_count = 1};
}
