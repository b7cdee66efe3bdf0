/* Origins from `#line 12 "parser.y"` and `# 12 "parser.y"`, read from the stored text. */
#include "query/origins/internal.h"

#include "base/path.h"
#include "text/lexer.h"
#include "text/lines.h"

typedef struct {
    uint32_t line;    /* on which it stands; 0 for none */
    uint32_t number;  /* that it gives the next line */
    const char *name; /* of the last one that has any; NULL for none */
} Directive;

/* NULL unless the token is a string. */
static const char *read_name(Arena *arena, Slice token)
{
    if (!slice_starts_with(token, "\""))
        return NULL;
    char *name = arena_allocate(arena, token.length, 1);
    size_t length = 0;
    for (size_t at = 1; at < token.length && token.data[at] != '"'; at++) {
        at += token.data[at] == '\\' && at + 1 < token.length;
        name[length++] = token.data[at];
    }
    return name;
}

/* Empty at the directive's end. */
static Slice take_word(Lexer *lexer)
{
    Token token = lexer_next_code(lexer);
    return token.in_directive && !token.starts_line ? token_text(lexer->text, token) : slice_of("");
}

/* The lexer stands just after the `#`. */
static bool read_directive(Arena *arena, Lexer lexer, Directive *directive)
{
    Slice word = take_word(&lexer);
    if (slice_is(word, "line"))
        word = take_word(&lexer);
    uint64_t number = 0;
    for (size_t at = 0; at < word.length; at++) {
        if (word.data[at] < '0' || word.data[at] > '9')
            return false;
        number = MIN((number * 10) + (uint64_t)(word.data[at] - '0'), UINT32_MAX);
    }
    if (!word.length)
        return false;
    directive->number = (uint32_t)number;
    directive->name = read_name(arena, take_word(&lexer));
    return true;
}

/* Whether the word after some `#` could be `line` or a number. Most chunks need no lexer. */
static bool may_have_directive(const Buffer *text)
{
    const char *end = buffer_string(text) + text->length;
    for (const char *at = buffer_string(text); (at = memchr(at, '#', (size_t)(end - at)));) {
        at += 1 + strspn(at + 1, " \t");
        if (*at && strchr("l0123456789/\\", *at))
            return true;
    }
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
    Lexer lexer = lexer_start(may_have_directive(&text) ? buffer_slice(&text) : slice_of(""), 0);
    lines_find(lexer.text, &starts);
    for (Token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END;) {
        if (!token.starts_line || !token.in_directive)
            continue;
        Directive found = {.line = top.line + lines_index_of(&starts, token.offset)};
        if (found.line > last)
            break;
        if (read_directive(&query->answers, lexer, &found) &&
            !is_inactive(chunk_facts(query, file, chunk), top.offset + token.offset)) {
            found.name = found.name ? found.name : latest.name;
            latest = found;
        }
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
