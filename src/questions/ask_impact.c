/* The `impact` question. git only names the files and gives their old text. The comparison is with
 * the indexed text, so every line number is the index's own. The answer's targets are the touched
 * symbols. It cites each file that git lists, since the index may lack its changes. */
#include "questions/ask.h"

#include "base/file.h"
#include "git/git.h"
#include "query/core/text.h"
#include "query/history/impact.h"

/* The index has only the names of a withheld file, which would differ from every revision. */
static bool read_new_text(Query *query, const char *path, Arena *arena, Buffer *text)
{
    Error ignored; /* A user who may not read it gets no answer about it. */
    return query_withheld(query, path) ? file_read(tree_disk_path(query_tree(query), arena, path),
                                                   FILE_SIZE_LIMIT, text, &ignored)
                                       : query_text(query, path, text);
}

static bool find_touched(const Inquiry *inquiry, TouchedSymbols *touched, Error *error)
{
    Query *query = inquiry->query;
    const char *revision = parameter_text(&inquiry->values, &revision_operand);
    Git git = {.folder = query_tree(query)->root,
               .timeout_seconds = parameter_number(&inquiry->values, &git_timeout_option, 0)};
    GitChanges changes = {0};
    Buffer old_text = {0};
    Buffer text = {0};
    bool is_well =
        git_list_changes(git, inquiry->arena, revision ? revision : "HEAD", &changes, error);
    for (size_t i = 0; is_well && i < changes.count; i++) {
        const GitChange *change = &changes.items[i];
        if (!read_new_text(query, change->path, inquiry->arena, &text))
            continue;
        query_cite(query, change->path);
        is_well = git_read_old(git, change, &old_text, error) &&
                  query_touched(query, change->path, buffer_slice(&old_text), buffer_slice(&text),
                                touched, error);
    }
    buffer_release(&old_text);
    buffer_release(&text);
    vector_release(&changes);
    return is_well;
}

bool ask_impact(const QuestionRow *row, const Inquiry *inquiry, Answer *answer, Error *error)
{
    (void)row;
    TouchedSymbols touched = {0};
    bool is_well = find_touched(inquiry, &touched, error);
    size_t count = touched.symbols.count;
    const Symbol **symbols = (const Symbol **)arena_copy(
        inquiry->arena, (const void *)touched.symbols.items, count, sizeof *symbols);
    touched_symbols_release(&touched);
    answer->has_targets = true;
    answer->targets = (SymbolList){.items = symbols, .count = count};
    return is_well && query_impact(inquiry->query, answer->targets, inquiry_paging(inquiry, 0),
                                   &answer->results, error);
}
