#include "history/range.h"

#include "base/file.h"
#include "base/path.h"
#include "history/commit.h"
#include "query/core/text.h"
#include "query/core/versions.h"
#include "text/words.h"

enum { FILES_AT_ONCE = 64 };

/* One repository's share of the range. */
typedef struct {
    Git git;
    const char *from; /* NULL for no files */
    const char *to;   /* NULL for the work tree */
    bool is_known;    /* else the repository is passed over */
} Ends;

typedef struct {
    const History *history;
    bool ends_at_index; /* the newer texts are the indexed ones, and git only names the files */
    RangeChanges *changes;
    Error *error;
} Walk;

void range_changes_release(RangeChanges *changes)
{
    touched_symbols_release(&changes->touched);
}

/* The index has only the names of a withheld file, which would differ from every revision. */
static bool read_indexed_text(const History *history, const char *path, Buffer *text)
{
    Query *query = history->query;
    Error ignored; /* A user who may not read it gets no answer about it. */
    query_cite(query, path);
    return query_withheld(query, path)
               ? file_read(tree_disk_path(query_tree(query), history->arena, path), FILE_SIZE_LIMIT,
                           text, &ignored)
               : query_text(query, path, text);
}

/* The owner is also told which definitions a deleted file had. */
static bool is_looked_into(const Walk *walk, const GitChange *change, const char *path)
{
    const History *history = walk->history;
    return history_covers(history, path) ||
           (history->asker == ASKER_OWNER &&
            (query_has_file(history->query, path) || !change->new_id));
}

static bool compare_files(Walk *walk, Git git, const Repository *repository, GitChange *changes,
                          size_t count)
{
    Arena scratch = {0};
    Buffer indexed = {0};
    bool is_there[FILES_AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        is_there[i] = changes[i].new_id != NULL;
        changes[i].new_id = walk->ends_at_index ? NULL : changes[i].new_id;
    }
    const Slice *texts = history_read_changes(git, &scratch, changes, count, walk->error);
    bool done = texts != NULL;
    for (size_t i = 0; done && i < count; i++, texts += 2) {
        const char *path = history_index_path(&scratch, repository, changes[i].path);
        Slice text = texts[1];
        if (walk->ends_at_index && read_indexed_text(walk->history, path, &indexed))
            text = buffer_slice(&indexed);
        else if (walk->ends_at_index && is_there[i])
            continue;
        bool differs = false;
        done = query_touched(walk->history->query, path, texts[0], text, &walk->changes->touched,
                             &differs, walk->error);
        walk->changes->files += differs;
    }
    buffer_release(&indexed);
    arena_release(&scratch);
    return done;
}

static void note_submodule(Walk *walk, const char *path, const char *cause)
{
    walk->changes->submodule_note =
        walk->history->asker == ASKER_OWNER
            ? arena_format(walk->history->arena, "the submodule %s was left out: %s", path, cause)
            : arena_format(walk->history->arena, "a submodule was left out: %s", cause);
}

static void leave_out(Walk *walk, const GitChange *change, const char *path)
{
    const Repository *holder = checkout_repository_of(query_checkout(walk->history->query), path);
    if (change->is_submodule && !(holder && string_equal(holder->path, path)))
        note_submodule(walk, path, "the index has nothing of it");
    else if (!change->is_submodule && syntax_is_around_c(syntax_of(path, slice_of(""))) &&
             !walk->changes->left_out++ && walk->history->asker == ASKER_OWNER)
        walk->changes->first_left_out = path;
}

static bool compare_repository(Walk *walk, const Repository *repository, const Ends *ends)
{
    Arena *arena = walk->history->arena;
    GitChanges changes = {0};
    bool done = git_list_changes(ends->git, arena, ends->from, ends->to, &changes, walk->error);
    size_t tracked = changes.count;
    done = done && (ends->to || git_list_untracked(ends->git, arena, &changes, walk->error));
    size_t kept = 0;
    vector_each (change, &changes) {
        const char *path = history_index_path(arena, repository, change->path);
        history_screen_rename(walk->history, repository, change);
        if (change >= changes.items + tracked && !history_covers(walk->history, path))
            continue;
        if (!change->is_submodule && is_looked_into(walk, change, path))
            changes.items[kept++] = *change;
        else
            leave_out(walk, change, path);
    }
    for (size_t at = 0; done && at < kept; at += FILES_AT_ONCE)
        done = compare_files(walk, ends->git, repository, changes.items + at,
                             MIN(kept - at, FILES_AT_ONCE));
    vector_release(&changes);
    return done;
}

/* Where the repository around it has the submodule at one end. The result is NULL if it has not. */
static bool find_end(Walk *walk, const Ends *outer, const char *commit, const char *path,
                     Ends *ends, const char **end)
{
    Arena *arena = walk->history->arena;
    const char *named = NULL;
    *end = NULL;
    if (commit && (!git_find_submodule(outer->git, arena, commit, path, &named, walk->error) ||
                   (named && !git_resolve(ends->git, arena, named, end, walk->error))))
        return false;
    ends->is_known &= !named || *end;
    return true;
}

static bool find_submodule_ends(Walk *walk, const Repository *repositories, Ends *all, size_t at)
{
    const Repository *repository = &repositories[at];
    size_t around = at - 1;
    while (around && !path_under(repositories[around].path, repository->path))
        around--;
    const Ends *outer = &all[around];
    const char *path =
        around ? path_under(repositories[around].path, repository->path) : repository->path;
    Ends *ends = &all[at];
    Error missing;
    ends->is_known =
        outer->is_known && history_open(walk->history, repository, &ends->git, &missing);
    if (ends->is_known &&
        !(find_end(walk, outer, outer->from, path, ends, &ends->from) &&
          find_end(walk, outer, walk->ends_at_index ? NULL : outer->to, path, ends, &ends->to)))
        return false;
    if (walk->ends_at_index && outer->to)
        ends->to = repository->commit;
    if (outer->is_known && !ends->is_known)
        note_submodule(walk, repository->path, "its repository lacks one of the two commits");
    ends->is_known &= walk->ends_at_index || ends->to;
    return true;
}

static bool resolve(const Walk *walk, Git git, const Repository *repository, Slice revision,
                    const char **commit)
{
    const char *text = revision.length ? arena_slice(walk->history->arena, revision) : "HEAD";
    return history_resolve(walk->history, git, repository, text, commit, walk->error);
}

static bool parse_range(Walk *walk, const Repository *repository, const char *range, Ends *ends)
{
    const History *history = walk->history;
    const char *dots = strstr(range, "..");
    walk->ends_at_index = !dots;
    /* The work tree is not a visitor's to see, and has moved on from a kept version. */
    if (!dots && (history->asker == ASKER_VISITOR || query_version(history->query)))
        ends->to = repository->commit;
    if (!dots)
        return history_resolve(history, ends->git, repository, range, &ends->from, walk->error);
    bool is_from_fork = dots[2] == '.';
    return resolve(walk, ends->git, repository, (Slice){range, (size_t)(dots - range)},
                   &ends->from) &&
           resolve(walk, ends->git, repository, slice_of(dots + 2 + is_from_fork), &ends->to) &&
           (!is_from_fork ||
            (git_merge_base(ends->git, history->arena, ends->from, ends->to, &ends->from,
                            walk->error) &&
             (ends->from ||
              error_set(walk->error, "the ends of '%s' have no commit in common", range))));
}

/* An index without a commit can still be compared with a checkout that it lies in. */
static bool open_root(const History *history, const Repository *repository, Git *git, Error *error)
{
    if (history->asker == ASKER_VISITOR || query_version(history->query))
        return history_open(history, repository->commit ? repository : NULL, git, error);
    *git = git_in(history->git, query_tree(history->query)->root);
    return git_top_level(history->arena, git->folder) ||
           error_set(error, "%s is not in a git checkout", git->folder);
}

bool history_range(const History *history, const char *range, RangeChanges *changes, Error *error)
{
    static const Repository unrecorded = {.path = ""};
    const Checkout *checkout = query_checkout(history->query);
    size_t count = MAX(checkout->repositories.count, 1);
    const Repository *repositories =
        checkout->repositories.count ? checkout->repositories.items : &unrecorded;
    Ends *ends = arena_allocate(history->arena, count, sizeof *ends);
    *changes = (RangeChanges){0};
    Walk walk = {history, .changes = changes, .error = error};
    ends->is_known = true;
    if (!open_root(history, repositories, &ends->git, error) ||
        !parse_range(&walk, repositories, range, ends))
        return false;
    changes->ends_elsewhere =
        ends->to && !(repositories->commit && string_equal(ends->to, repositories->commit));
    bool done = true;
    for (size_t i = 0; done && i < count; i++)
        done = (i == 0 || find_submodule_ends(&walk, repositories, ends, i)) &&
               (!ends[i].is_known || compare_repository(&walk, &repositories[i], &ends[i]));
    touched_symbols_settle(&changes->touched);
    return done;
}
