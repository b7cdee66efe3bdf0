#include "index/front/names/tags.h"

#include "base/path.h"
#include "text/lines.h"
#include "text/words.h"

/* A name is looked for in this much of its line, so that a minified file takes linear time. */
enum { LONGEST_LINE = 4096 };

typedef struct {
    SymbolKind kind;
    const char *names;
} KindRow;

/* The names that ctags has for kinds, in all its languages. Those that are missing here define
 * nothing, such as imports, or nothing that has a kind in the index. */
static const KindRow kinds[] = {
    {KIND_FIELD, "member field property component"},
    {KIND_FUNCTION, "function prototype func subroutine procedure subprogram generator task rpc"},
    {KIND_ENUMERATOR, "enumerator enumConstant"},
    {KIND_VARIABLE, "variable externvar var constant const globalVar option"},
    {KIND_STRUCT, "struct record message"},
    {KIND_METHOD, "method singletonMethod methodSpec getter setter"},
    {KIND_CLASS, "class interface protocol trait object annotation service entity"},
    {KIND_ENUM, "enum"},
    {KIND_UNION, "union"},
    {KIND_TYPEDEF, "typedef type talias typealias alias"},
    {KIND_MACRO, "macro define"},
    {KIND_NAMESPACE, "namespace module"},
};

static SymbolKind kind_named(Slice name)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (list_has(kinds[i].names, name))
            return kinds[i].kind;
    return KIND_UNKNOWN;
}

static bool has_extension(const TaggedFile *file, const char *list)
{
    return list_has(list, slice_of(path_extension(file->path)));
}

/* ---- From the scanner ---- */

static SymbolKind kind_of_word(const Word *word)
{
    switch (word->kind) {
    case WORD_LABEL:
        return KIND_LABEL;
    case WORD_OPTION:
        return KIND_OPTION;
    case WORD_COMPATIBLE:
        return KIND_COMPATIBLE;
    default:
        return KIND_MACRO;
    }
}

static void add_defining_words(TaggedFile *file, Syntax syntax)
{
    Arena arena = {0};
    WordList words = {0};
    Numbers starts = {0};
    bool is_alone = is_named_like_a_source(file->path);
    words_scan(syntax, file->text, &arena, &words);
    vector_each (word, &words) {
        if (!word->defines)
            continue;
        if (!starts.count)
            lines_find(file->text, &starts);
        SymbolKind kind = kind_of_word(word);
        Slice line = lines_text(file->text, &starts, lines_index_of(&starts, word->offset));
        uint32_t start = (uint32_t)(line.data - file->text.data);
        while (start < word->offset && (unsigned char)file->text.data[start] <= ' ')
            start++;
        bool is_private = kind == KIND_MACRO ? is_alone : word->is_private;
        bool is_spelled = word->name.data == file->text.data + word->offset;
        vector_push(&file->facts.tags,
                    (NameTag){.offset = word->offset,
                              .length = word->length,
                              .start = kind == KIND_COMPATIBLE ? word->offset : start,
                              .end = word->end,
                              .kind = kind,
                              .flags = is_private ? TAG_PRIVATE : 0,
                              .name = is_spelled ? "" : arena_slice(&file->facts.arena, word->name),
                              .scope = ""});
    }
    vector_release(&starts);
    vector_release(&words);
    arena_release(&arena);
}

/* ---- What ctags reads ---- */

static void write_code(TaggedFile *file)
{
    code_read(file->text, has_extension(file, ".c"), &file->code);
    vector_each (line, &file->code.lines) {
        Slice token = slice_range(file->text, line->offset, line->offset + line->length);
        /* A literal may span lines or lack its closing quote, and a stray # starts a directive. */
        if (memchr(token.data, '"', token.length) || memchr(token.data, '\'', token.length))
            buffer_add_string(&file->input.text, "\"C\"");
        else if (*token.data != '#' && *token.data != '\\')
            buffer_add_slice(&file->input.text, token);
        buffer_add_byte(&file->input.text, '\n');
    }
    if (file->code.lines.count)
        file->input.language = file->code.is_cxx ? "C++" : "C";
}

/* Ctags counts lines as refscope does once they all end in LF. */
static void write_lines(TaggedFile *file)
{
    Numbers starts = {0};
    lines_find(file->text, &starts);
    for (uint32_t i = 0; i + 1 < starts.count; i++) {
        buffer_add_slice(&file->input.text, lines_text(file->text, &starts, i));
        buffer_add_byte(&file->input.text, '\n');
    }
    vector_release(&starts);
}

void tags_begin(TaggedFile *file, const Ctags *ctags)
{
    Syntax syntax = syntax_of(file->path, file->text);
    if (syntax_is_around_c(syntax))
        add_defining_words(file, syntax);
    if (!ctags->path || syntax == SYNTAX_NONE)
        return;
    if (syntax == SYNTAX_C && !has_extension(file, ".m .mm")) {
        write_code(file);
    } else if (syntax == SYNTAX_C || !syntax_is_around_c(syntax)) {
        file->input.language = ctags_language(ctags, file->path, file->text);
        if (file->input.language)
            write_lines(file);
    }
}

/* ---- What ctags says ---- */

/* Where the last part of a scope such as "a::b" or "a.b" starts. */
static size_t last_part_start(Slice scope)
{
    size_t start = scope.length;
    while (start && scope.data[start - 1] != ':' && scope.data[start - 1] != '.')
        start--;
    return start;
}

/* Joins a scope's parts with "::", without the names that ctags makes up for unnamed things. */
static const char *clean_scope(TaggedFile *file, Slice scope)
{
    Buffer clean = {0};
    for (size_t start = 0, end = 0; start < scope.length; start = ++end) {
        while (end < scope.length && scope.data[end] != ':' && scope.data[end] != '.')
            end++;
        Slice part = slice_range(scope, start, end);
        part.length -= slice_ends_with(part, " ");
        if (!part.length || slice_starts_with(part, "__anon"))
            continue;
        if (file->code.lines.count && !file->code.is_cxx)
            buffer_set_length(&clean, 0); /* C's structs do not nest */
        buffer_add_string(&clean, clean.length ? "::" : "");
        buffer_add_slice(&clean, part);
    }
    /* Neighbours mostly have the same. */
    const char *kept = file->facts.tags.count ? vector_last(&file->facts.tags).scope : "";
    if (!string_equal(kept, buffer_string(&clean)))
        kept = arena_slice(&file->facts.arena, buffer_slice(&clean));
    buffer_release(&clean);
    return kept;
}

static Slice line_text(const TaggedFile *file, size_t line)
{
    const CodeLine *found = line < file->code.lines.count ? &file->code.lines.items[line] : NULL;
    return found ? slice_range(file->text, found->offset, found->offset + found->length)
                 : slice_of("");
}

/* Sets the place of a name such as `take`, `~Fifo` or `operator ==`. False if it is not there. */
static bool place_name(TaggedFile *file, const CtagsTag *said, NameTag *tag)
{
    enum { MOST_OPERATOR_TOKENS = 16 };
    size_t first = said->line - 1;
    size_t last = first;
    if (slice_starts_with(said->name, "~")) {
        first -= first && !slice_is(line_text(file, first), "~");
        last = first + 1;
    } else if (slice_starts_with(said->name, "operator ")) {
        while (first && last - first < MOST_OPERATOR_TOKENS &&
               !slice_is(line_text(file, first), "operator"))
            first--;
        last = first + 1;
        while (last - first < MOST_OPERATOR_TOKENS && !slice_is(line_text(file, last + 1), "("))
            last++;
    } else if (!slice_equal(line_text(file, first), said->name)) {
        return false;
    }
    if (last >= file->code.lines.count)
        return false;
    const CodeLine *lines = file->code.lines.items;
    tag->offset = lines[first].offset;
    tag->length = lines[last].offset + lines[last].length - tag->offset;
    Buffer name = {0};
    for (size_t i = first; first < last && i <= last; i++) {
        Slice token = line_text(file, i);
        if (name.length && is_word_byte(name.data[name.length - 1]) && is_word_byte(*token.data))
            buffer_add_byte(&name, ' ');
        buffer_add_slice(&name, token);
    }
    tag->name = name.length && name.length != tag->length
                    ? arena_slice(&file->facts.arena, buffer_slice(&name))
                    : "";
    buffer_release(&name);
    return true;
}

static SymbolKind kind_in_code(const CtagsTag *said, const Declaration *declaration)
{
    SymbolKind kind = kind_named(said->kind);
    if (kind == KIND_FIELD && (declaration->is_static || !declaration->is_member))
        return KIND_VARIABLE;
    if (kind != KIND_FUNCTION || !list_has("class struct union", said->scope_kind))
        return kind;
    if (slice_starts_with(said->name, "~"))
        return KIND_DESTRUCTOR;
    Slice owner = slice_range(said->scope, last_part_start(said->scope), said->scope.length);
    return slice_equal(owner, said->name) ? KIND_CONSTRUCTOR : KIND_METHOD;
}

static void add_tag_of_code(TaggedFile *file, const CtagsTag *said, bool is_alone)
{
    NameTag tag = {0};
    if (said->line - 1 >= file->code.lines.count || !place_name(file, said, &tag))
        return;
    const Declaration *declaration =
        &file->code.declarations.items[file->code.lines.items[said->line - 1].declaration];
    tag.kind = kind_in_code(said, declaration);
    if (tag.kind == KIND_UNKNOWN || (file->code.is_cxx && word_is_keyword(said->name)))
        return;
    tag.start = MIN(declaration->start, tag.offset);
    tag.end = MAX(declaration->end, tag.offset + tag.length);
    /* The members of a plain enum are named without it, and in C only fields have a scope. */
    Slice scope = said->scope;
    if (!file->code.is_cxx && tag.kind != KIND_FIELD)
        scope.length = 0;
    else if (tag.kind == KIND_ENUMERATOR && !declaration->is_in_scoped_enum)
        scope.length = last_part_start(scope);
    tag.scope = clean_scope(file, scope);
    bool is_external = (kind_is_function(tag.kind) || tag.kind == KIND_VARIABLE) &&
                       (!declaration->is_static || declaration->is_member) &&
                       !declaration->is_in_unnamed_namespace;
    bool is_declaration = tag.kind == KIND_VARIABLE
                              ? (declaration->is_member || slice_is(said->kind, "externvar")) &&
                                    !declaration->has_value
                              : slice_is(said->kind, "prototype");
    tag.flags =
        (is_alone && !is_external ? TAG_PRIVATE : 0U) | (is_declaration ? TAG_DECLARATION : 0U);
    vector_push(&file->facts.tags, tag);
}

/* The first place at which the name stands as a whole word, or NULL. */
static const char *find_word(Slice line, Slice name)
{
    for (size_t at = 0; name.length && at + name.length <= MIN(line.length, LONGEST_LINE); at++)
        if (slice_equal(slice_range(line, at, at + name.length), name) &&
            (at == 0 || !is_word_byte(line.data[at - 1]) || line.data[at - 1] == '$') &&
            (at + name.length == line.length || !is_word_byte(line.data[at + name.length])))
            return line.data + at;
    return NULL;
}

static SymbolKind kind_in_language(const CtagsTag *said, const char *language)
{
    SymbolKind kind = kind_named(said->kind);
    bool is_python = string_equal(language, "Python");
    /* Python's members are methods, and its modules and namespaces are imports. */
    bool is_local = kind_is_function(kind_named(said->scope_kind)) ||
                    (is_python && slice_is(said->scope_kind, "member"));
    if (is_local || (is_python && kind == KIND_NAMESPACE))
        return KIND_UNKNOWN;
    return is_python && kind == KIND_FIELD ? KIND_METHOD : kind;
}

static void add_tag_of_text(TaggedFile *file, const CtagsTag *said, const Numbers *starts)
{
    SymbolKind kind = kind_in_language(said, file->input.language);
    Slice line = lines_text(file->text, starts, said->line - 1);
    const char *name = kind == KIND_UNKNOWN ? NULL : find_word(line, said->name);
    if (!name)
        return;
    Slice last = lines_text(file->text, starts, MAX(said->line, said->end_line) - 1);
    last = last.length ? last : line;
    while (line.data < name && (unsigned char)*line.data <= ' ')
        line.data++;
    /* Go's package is the scope of everything, and no part of a name within it. */
    Slice scope = slice_is(said->scope_kind, "package") ? slice_of("") : said->scope;
    NameTag tag = {.offset = (uint32_t)(name - file->text.data),
                   .length = (uint32_t)said->name.length,
                   .start = (uint32_t)(line.data - file->text.data),
                   .end = (uint32_t)(last.data + last.length - file->text.data),
                   .kind = kind,
                   .name = "",
                   .scope = clean_scope(file, scope)};
    vector_push(&file->facts.tags, tag);
}

void tags_finish(TaggedFile *file)
{
    Numbers starts = {0};
    Slice output = buffer_slice(&file->input.output);
    bool is_alone = is_named_like_a_source(file->path);
    if (output.length && !file->code.lines.count)
        lines_find(file->text, &starts);
    for (CtagsTag said; ctags_next_tag(&output, &said);)
        if (file->code.lines.count)
            add_tag_of_code(file, &said, is_alone);
        else if (said.line && said.line < starts.count)
            add_tag_of_text(file, &said, &starts);
    vector_release(&starts);
    buffer_release(&file->input.text);
    buffer_release(&file->input.output);
    code_release(&file->code);
}
