#include "history/blame.h"

#include "query/core/text.h"
#include "text/diff.h"

enum { IGNORE_FILE, BLAMED_TEXT, LATER_TEXT, TEXT_COUNT };

/* The list of commits to ignore is always the indexed commit's, since older ones know fewer. */
static bool read_texts(const History *history, const TrackedFile *file, const char *commit,
                       const char *later, Slice texts[TEXT_COUNT], Error *error)
{
    Arena *arena = history->arena;
    const char *const names[TEXT_COUNT] = {
        arena_format(arena, "%s:.git-blame-ignore-revs", file->repository->commit),
        git_file_name(arena, commit, file->path),
        later ? git_file_name(arena, later, file->path) : NULL};
    return git_read_files(file->git, arena, names, TEXT_COUNT, texts, error);
}

static void spread_runs(Arena *arena, const GitBlame *told, Slice committed, Blame *blame)
{
    Numbers mapped = history_map_lines(committed, blame->text);
    uint32_t last = 0;
    vector_each (line, &mapped)
        last = MAX(last, *line);
    blame->commit_count = told->commits.count;
    blame->commits = arena_copy(arena, told->commits.items, told->commits.count, sizeof(Commit));
    BlamedLine *of_git = memory_allocate((size_t)last + 1, sizeof *of_git);
    vector_each (run, &told->runs)
        for (uint32_t i = 0; run->line && i < run->count && run->line + i <= last; i++)
            of_git[run->line + i] =
                (BlamedLine){&blame->commits[run->commit], run->original_line + i, run->has_before};
    BlamedLine *lines = arena_allocate(arena, mapped.count, sizeof *lines);
    for (size_t i = 0; i < mapped.count; i++)
        lines[i] = of_git[mapped.items[i]];
    blame->lines = lines;
    blame->count = mapped.count;
    free(of_git);
    vector_release(&mapped);
}

/* `blame` has its text. */
static bool blame_at(const History *history, const TrackedFile *file, const char *commit,
                     const Slice texts[TEXT_COUNT], Blame *blame, Error *error)
{
    GitBlame told = {0};
    bool is_committed = texts[BLAMED_TEXT].data != NULL;
    bool done = !is_committed || (git_blame(file->git, history->arena, commit, file->path,
                                            texts[IGNORE_FILE], &told, error) &&
                                  history_note_gap(history, file->git, &blame->note, error));
    if (!is_committed)
        blame->note = "the file is not in the indexed commit";
    spread_runs(history->arena, &told, texts[BLAMED_TEXT], blame);
    git_blame_release(&told);
    return done;
}

bool history_blame(const History *history, const char *index_path, Blame *blame, Error *error)
{
    TrackedFile file;
    Slice texts[TEXT_COUNT];
    if (!history_find_file(history, index_path, &file, error) ||
        !read_texts(history, &file, file.repository->commit, NULL, texts, error))
        return false;
    Buffer text = {0};
    query_text(history->query, index_path, &text);
    *blame = (Blame){.text = {arena_slice(history->arena, buffer_slice(&text)), text.length}};
    buffer_release(&text);
    return query_check(history->query, error) &&
           blame_at(history, &file, file.repository->commit, texts, blame, error);
}

/* A changed line stands as far under the last unchanged one as it did, within what it replaced. */
static uint32_t find_earlier_line(Slice earlier, Slice later, uint32_t line)
{
    Diff diff = diff_lines(earlier, later);
    const Numbers *twins = &diff.old_of_new;
    size_t above = MIN(line, twins->count);
    size_t below = above;
    while (above && twins->items[above - 1] == NONE)
        above--;
    while (below < twins->count && twins->items[below] == NONE)
        below++;
    size_t start = above ? twins->items[above - 1] + 1 : 0;
    size_t end = below < twins->count ? twins->items[below] : diff.new_of_old.count;
    diff_release(&diff);
    return (uint32_t)MAX(MIN(start + (line - above), MAX(start, end)), 1);
}

bool history_blame_before(const History *history, const char *index_path, const char *change,
                          uint32_t *line, Blame *blame, Error *error)
{
    TrackedFile file;
    Commit commit;
    Slice texts[TEXT_COUNT] = {0};
    if (!history_find_file(history, index_path, &file, error) ||
        !history_resolve(history, file.git, file.repository, change, &change, error) ||
        !git_read_commit(file.git, history->arena, change, &commit, error) ||
        (commit.parent && !read_texts(history, &file, commit.parent, change, texts, error)))
        return false;
    if (!texts[BLAMED_TEXT].data)
        return error_set(error, "the repository has no file of this name before that commit");
    *line = *line ? find_earlier_line(texts[BLAMED_TEXT], texts[LATER_TEXT], *line) : 0;
    *blame = (Blame){.text = texts[BLAMED_TEXT]};
    return blame_at(history, &file, commit.parent, texts, blame, error);
}
