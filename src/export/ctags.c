/* A tags file, as Vim reads it. Its addresses are line numbers, so no source text can become a
 * command. */
#include "export/export.h"

#include "base/file.h"
#include "base/path.h"
#include "query/dump.h"

typedef struct {
    const Tree *tree;
    const char *folder; /* of the tags file, from which its paths go */
    Arena arena;
    Strings lines;
} Tags;

static bool fits_a_field(const char *text)
{
    for (const char *at = text; *at; at++)
        if ((unsigned char)*at < ' ')
            return false;
    return *text && *text != '!';
}

static void take_fact(void *context, const char *path, const Fact *fact)
{
    Tags *tags = context;
    const Symbol *symbol = fact->subject.symbol;
    if (fact->kind != FACT_OCCURRENCE || !(fact->roles & ROLE_DEFINITION) ||
        (symbol->flags & SYMBOL_LOCAL))
        return;
    Arena scratch = {0};
    const char *file =
        path_relative(&scratch, tags->folder, tree_disk_path(tags->tree, &scratch, path));
    const char *names[] = {symbol->name, symbol->qualified};
    /* A header's static is in sight wherever the header is included. */
    bool is_private =
        (symbol->flags & SYMBOL_INTERNAL) && string_starts_with(path_extension(path), ".c");
    /* Vim would take a name with backticks for a command to run. */
    bool is_safe = fits_a_field(file) && !strchr(file, '`');
    for (size_t i = 0; is_safe && i < COUNT_OF(names); i++)
        if (fits_a_field(names[i]))
            vector_push(&tags->lines,
                        arena_format(&tags->arena, "%s\t%s\t%u;\"\tkind:%s\tline:%u%s\n", names[i],
                                     file, fact->line, symbol_kind_name(symbol->kind), fact->line,
                                     is_private ? "\tfile:" : ""));
    arena_release(&scratch);
}

static bool go_on(void *context)
{
    (void)context;
    return true;
}

bool export_ctags(Query *query, const char *output, ExportTotals *totals, Error *error)
{
    if (!query_begin(query, error))
        return false;
    Tags tags = {.tree = query_tree(query)};
    tags.folder = path_resolve(&tags.arena, path_folder(&tags.arena, output));
    bool is_well = query_dump(query, false, &(FactVisitor){take_fact, go_on, &tags}, error);
    query_end(query);
    vector_sort_unique(&tags.lines, compare_strings);
    Buffer text = {0};
    buffer_add_string(
        &text,
        "!_TAG_FILE_FORMAT\t2\t//\n!_TAG_FILE_SORTED\t1\t//\n!_TAG_PROGRAM_NAME\trefscope\t//\n");
    vector_each (line, &tags.lines)
        buffer_add_string(&text, *line);
    is_well = is_well && file_write(output, buffer_slice(&text), error);
    *totals = (ExportTotals){.files = 1, .bytes = text.length};
    buffer_release(&text);
    vector_release(&tags.lines);
    arena_release(&tags.arena);
    return is_well;
}
