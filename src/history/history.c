#include "history/history.h"

#include "base/file.h"
#include "base/path.h"
#include "query/core/text.h"
#include "query/core/versions.h"
#include "text/diff.h"

bool history_covers(const History *history, const char *index_path)
{
    const Tree *tree = query_tree(history->query);
    return query_has_file(history->query, index_path) &&
           !query_withheld(history->query, index_path) &&
           path_under(tree->root, tree_disk_path(tree, history->arena, index_path));
}

bool history_open(const History *history, const Repository *repository, Git *git, Error *error)
{
    Arena *arena = history->arena;
    if (!repository)
        return error_set(error, "the index records no commit: it is older than this refscope, or "
                                "the tree was not in a git checkout");
    const char *root = query_tree(history->query)->root;
    *git =
        git_in(history->git, *repository->path ? path_join(arena, root, repository->path) : root);
    if (!file_is_folder(git->folder) || !git_top_level(arena, git->folder))
        return error_set(error, "the repository is missing: %s is not in a git checkout",
                         git->folder);
    const char *commit = NULL;
    return git_resolve(*git, arena, repository->commit, &commit, error) &&
           (commit || error_set(error, "the repository at %s lacks the indexed commit %s",
                                git->folder, repository->commit));
}

bool history_find_file(const History *history, const char *index_path, TrackedFile *file,
                       Error *error)
{
    Withheld withheld = query_withheld(history->query, index_path);
    if (withheld)
        return error_set(error, "the history of %s is withheld, because %s", index_path,
                         withheld_reason(withheld));
    if (!history_covers(history, index_path))
        return error_set(error, "%s lies outside the root, so it has no history", index_path);
    file->repository = checkout_repository_of(query_checkout(history->query), index_path);
    if (!history_open(history, file->repository, &file->git, error))
        return false;
    const char *folder = file->repository->path;
    file->path = *folder ? path_under(folder, index_path) : index_path;
    return true;
}

bool history_resolve(const History *history, Git git, const Repository *repository,
                     const char *revision, const char **commit, Error *error)
{
    if (!git_resolve(git, history->arena, revision, commit, error))
        return false;
    if (history->asker != ASKER_VISITOR)
        return *commit || error_set(error, "the repository has no commit '%s'", revision);
    /* Whether another branch or a stash is there is no visitor's business. */
    const char *base = NULL;
    if (*commit && !git_merge_base(git, history->arena, *commit, repository->commit, &base, error))
        return false;
    return (base && string_equal(base, *commit)) ||
           error_set(error, "no commit '%s' leads up to the indexed one", revision);
}

bool history_note_gap(const History *history, Git git, const char **note, Error *error)
{
    bool is_shallow = false;
    bool done = git_is_shallow(git, history->arena, &is_shallow, error);
    *note = is_shallow ? "this is a shallow clone, so its oldest commits stand for all before them"
                       : NULL;
    return done;
}

Numbers history_map_lines(Slice committed, Slice indexed)
{
    Numbers starts = {0};
    lines_find(committed, &starts);
    Numbers git_lines = {0};
    uint32_t line = 1;
    vector_each (start, &starts) {
        line += *start && committed.data[*start - 1] == '\n';
        vector_push(&git_lines, line);
    }
    Diff diff = diff_lines(committed, indexed);
    Numbers mapped = {0};
    vector_each (twin, &diff.old_of_new)
        vector_push(&mapped, *twin < git_lines.count ? git_lines.items[*twin] : 0);
    diff_release(&diff);
    vector_release(&git_lines);
    vector_release(&starts);
    return mapped;
}
