/* A tags file, as Vim reads it. Its addresses are line numbers, so no source text can become a
 * command. */
#include "faces/export/export.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/map.h"
#include "base/path.h"
#include "query/core/dump.h"
#include "text/terminal.h"

typedef struct {
    const Tree *tree;
    const char *folder; /* of the tags file, from which its paths go */
    Arena arena;
    Strings lines;
    Map left_out; /* the hashes of paths */
} Tags;

static bool fits_a_field(const char *text)
{
    for (Slice rest = slice_of(text); rest.length; rest = slice_range(rest, 1, rest.length))
        if ((unsigned char)*rest.data < ' ' || terminal_high_control(rest))
            return false;
    return *text && *text != '!';
}

/* Vim expands a path that has any of these, for some of them by giving it to a shell. */
static bool is_plain_path(const char *path)
{
    return fits_a_field(path) && !strpbrk(path, "`$'{[*?") && *path != '~';
}

static void add_definition(Tags *tags, const char *path, uint32_t line, const Symbol *symbol)
{
    Arena scratch = {0};
    const char *file =
        path_relative(&scratch, tags->folder, tree_disk_path(tags->tree, &scratch, path));
    const char *names[] = {symbol->name, symbol->qualified};
    /* A header's static is in sight wherever the header is included. */
    bool is_private =
        (symbol->flags & SYMBOL_INTERNAL) && string_starts_with(path_extension(path), ".c");
    bool is_safe = is_plain_path(file);
    if (!is_safe)
        map_add(&tags->left_out, hash_string(path));
    for (size_t i = 0; is_safe && i < COUNT_OF(names); i++)
        if (fits_a_field(names[i]))
            vector_push(&tags->lines,
                        arena_format(&tags->arena, "%s\t%s\t%u;\"\tkind:%s\tline:%u%s\n", names[i],
                                     file, line, symbol_kind_name(symbol->kind), line,
                                     is_private ? "\tfile:" : ""));
    arena_release(&scratch);
}

static void add_tag(Tags *tags, const char *path, const Fact *fact)
{
    Arena scratch = {0};
    const NameTag *tag = fact->tag;
    const char *name = arena_slice(&scratch, fact->text);
    Symbol symbol = {.kind = tag->kind,
                     .flags = tag->flags & TAG_PRIVATE ? SYMBOL_INTERNAL : 0U,
                     .name = name,
                     .qualified =
                         *tag->scope ? arena_format(&scratch, "%s::%s", tag->scope, name) : name};
    add_definition(tags, path, fact->line, &symbol);
    arena_release(&scratch);
}

static void take_fact(void *context, const char *path, const Fact *fact)
{
    if (fact->kind == FACT_TAG && !(fact->tag->flags & TAG_DECLARATION))
        add_tag(context, path, fact);
    else if (fact->kind == FACT_OCCURRENCE && (fact->roles & ROLE_DEFINITION) &&
             !(fact->subject.symbol->flags & SYMBOL_LOCAL))
        add_definition(context, path, fact->line, fact->subject.symbol);
}

bool export_ctags(Query *query, const char *output, ExportTotals *totals, Error *error)
{
    if (!export_may_replace(output, OUTPUT_TAGS, error) || !query_begin(query, error))
        return false;
    Tags tags = {.tree = query_tree(query)};
    tags.folder = path_resolve(&tags.arena, path_folder(&tags.arena, output));
    FactVisitor visitor = {take_fact, export_goes_on, &tags, .wants_only_names = true};
    bool is_well = query_dump(query, false, &visitor, error);
    query_end(query);
    vector_sort_unique(&tags.lines, compare_strings);
    Buffer text = {0};
    buffer_add_string(&text, TAGS_HEADING "\n!_TAG_FILE_SORTED\t1\t//\n" TAGS_PROGRAM "//\n");
    vector_each (line, &tags.lines)
        buffer_add_string(&text, *line);
    is_well = is_well && file_write(output, buffer_slice(&text), error);
    *totals = (ExportTotals){.files = 1, .bytes = text.length, .left_out = tags.left_out.count};
    map_release(&tags.left_out);
    buffer_release(&text);
    vector_release(&tags.lines);
    arena_release(&tags.arena);
    return is_well;
}
