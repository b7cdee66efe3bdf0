#include "history/commit.h"

#include "base/path.h"
#include "history/log.h"
#include "query/core/versions.h"

const char *history_index_path(Arena *arena, const Repository *repository, const char *path)
{
    return *repository->path ? path_join(arena, repository->path, path) : path;
}

void history_screen_rename(const History *history, const Repository *repository, GitChange *change)
{
    bool is_unchanged =
        change->old_id && change->new_id && string_equal(change->old_id, change->new_id);
    if (change->old_path && !is_unchanged && history->asker != ASKER_OWNER &&
        !history_covers(history, history_index_path(history->arena, repository, change->old_path)))
        change->old_id = NULL;
}

Slice *history_read_changes(Git git, Arena *arena, const GitChange *changes, size_t count,
                            Error *error)
{
    const char **ids = (const char **)arena_allocate(arena, 2 * count, sizeof *ids);
    for (size_t i = 0; i < count; i++) {
        ids[2 * i] = changes[i].old_id;
        ids[(2 * i) + 1] = changes[i].new_id;
    }
    Slice *texts = arena_allocate(arena, 2 * count, sizeof *texts);
    if (!git_read_files(git, arena, ids, 2 * count, texts, error))
        return NULL;
    for (size_t i = 0; i < 2 * count; i++)
        if (ids[i] && !texts[i].data) {
            error_format(error,
                         "git cannot read a file's old text: the clone is partial, or damaged");
            return NULL;
        }
    return texts;
}

static bool is_shown(Slice text)
{
    return text.length <= LARGEST_SHOWN_FILE &&
           !(text.length && memchr(text.data, '\0', text.length));
}

static bool read_page(const History *history, Git git, const GitChanges *page,
                      CommitChanges *changes, Error *error)
{
    Arena *arena = history->arena;
    const Slice *texts = history_read_changes(git, arena, page->items, page->count, error);
    CommitFile *files = arena_allocate(arena, page->count, sizeof *files);
    TouchedSymbols touched = {0};
    bool done = texts != NULL;
    for (size_t i = 0; done && i < page->count; i++, texts += 2) {
        files[i] = (CommitFile){history_index_path(arena, changes->repository, page->items[i].path),
                                texts[0], texts[1], page->items[i].old_path != NULL,
                                is_shown(texts[0]) && is_shown(texts[1])};
        bool differs = false;
        done = !files[i].is_shown || query_touched(history->query, files[i].path, texts[0],
                                                   texts[1], &touched, &differs, error);
    }
    touched_symbols_settle(&touched);
    changes->items = files;
    changes->count = page->count;
    changes->touched_count = touched.symbols.count;
    changes->touched =
        arena_copy(arena, touched.symbols.items, touched.symbols.count, sizeof(Touched));
    touched_symbols_release(&touched);
    return done;
}

static bool is_in_log(const History *history, const char *index_path, const char *hash)
{
    Log log = {0};
    Error ignored;
    if (index_path && history_log_file(history, index_path, (Paging){0}, &log, &ignored))
        vector_each (entry, &log)
            if (string_equal(entry->commit.hash, hash))
                return true;
    return false;
}

bool history_commit(const History *history, const char *index_path, const char *revision,
                    Paging paging, CommitChanges *changes, Error *error)
{
    Arena *arena = history->arena;
    const Repository *repository =
        checkout_repository_of(query_checkout(history->query), index_path ? index_path : "");
    *changes = (CommitChanges){.repository = repository};
    Git git;
    const char *hash = NULL;
    GitChanges all = {0};
    if (!history_open(history, repository, &git, error) ||
        !history_resolve(history, git, repository, revision, &hash, error) ||
        !git_read_commit(git, arena, hash, &changes->commit, error) ||
        (!changes->commit.parent && !history_note_gap(history, git, &changes->note, error)))
        return false;
    bool done = git_list_changes(git, arena, changes->commit.parent, hash, &all, error);
    size_t listed = all.count;
    vector_keep_if(change, &all,
                   history_covers(history, history_index_path(arena, repository, change->path)));
    changes->total = all.count;
    changes->hidden = listed - all.count;
    vector_each (change, &all)
        history_screen_rename(history, repository, change);
    if (done && listed && !all.count && !is_in_log(history, index_path, hash))
        done =
            error_set(error, "that commit changes only files whose text the index does not hold");
    PageRange range = paging_range(paging, all.count);
    GitChanges page = {.items = range.count ? all.items + range.first : NULL, .count = range.count};
    done = done && read_page(history, git, &page, changes, error);
    vector_release(&all);
    return done;
}
