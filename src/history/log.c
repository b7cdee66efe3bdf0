#include "history/log.h"

#include "base/hash.h"
#include "base/map.h"
#include "query/browse/outline.h"
#include "query/core/text.h"

#include <time.h>

typedef struct {
    const History *history;
    Paging paging;
    VECTOR(LogEntry) entries;
    Map seen; /* their hashes */
    const char *note;
} Logging;

typedef struct {
    uint32_t first, last; /* 0 for none */
} LineRange;

static time_t moment_of(const Commit *commit)
{
    struct tm parts = {0};
    if (!strptime(commit->date, "%Y-%m-%dT%H:%M:%S%z", &parts))
        return 0;
    long zone = parts.tm_gmtoff;
    return timegm(&parts) - zone;
}

/* Each list keeps git's order, which goes by descent. Between lists, dates decide. */
static void merge(Logging *logging, const Commits *commits, const char *path)
{
    __typeof__(logging->entries) earlier = logging->entries;
    logging->entries = (__typeof__(earlier)){0};
    size_t taken = 0;
    vector_each (commit, commits) {
        if (!map_add(&logging->seen, hash_string(commit->hash)))
            continue;
        while (taken < earlier.count &&
               moment_of(&earlier.items[taken].commit) >= moment_of(commit))
            vector_push(&logging->entries, earlier.items[taken++]);
        vector_push(&logging->entries, (LogEntry){*commit, path});
    }
    while (taken < earlier.count)
        vector_push(&logging->entries, earlier.items[taken++]);
    vector_release(&earlier);
}

/* From lines of the indexed text to those of them that the commit has. */
static LineRange find_committed_lines(Query *query, const char *path, Slice committed,
                                      LineRange lines)
{
    Buffer text = {0};
    query_text(query, path, &text);
    Numbers mapped = history_map_lines(committed, buffer_slice(&text));
    LineRange found = {0};
    for (uint32_t line = lines.first; line <= MIN(lines.last, mapped.count); line++) {
        found.first = found.first ? found.first : mapped.items[line - 1];
        found.last = MAX(found.last, mapped.items[line - 1]);
    }
    vector_release(&mapped);
    buffer_release(&text);
    return found;
}

/* Without `lines`, of the whole file. */
static bool add_commits(Logging *logging, const char *path, LineRange lines, Error *error)
{
    const History *history = logging->history;
    TrackedFile file;
    if (!history_find_file(history, path, &file, error))
        return false;
    const char *name = git_file_name(history->arena, file.repository->commit, file.path);
    Slice committed;
    if (!git_read_files(file.git, history->arena, &name, 1, &committed, error))
        return false;
    LineRange found = find_committed_lines(history->query, path, committed,
                                           lines.first ? lines : (LineRange){1, 0});
    if (!committed.data || (lines.first && !found.first)) {
        logging->note = arena_format(history->arena, "%s%s is not in the indexed commit",
                                     committed.data ? "its definition in " : "", path);
        return true;
    }
    Paging paging = logging->paging;
    LogRequest request = {file.repository->commit, file.path, found.first, found.last,
                          paging.limit ? paging.offset + paging.limit + 1 : 0};
    Commits commits = {0};
    bool done = git_log(file.git, history->arena, request, &commits, error) &&
                (logging->note || history_note_gap(history, file.git, &logging->note, error));
    merge(logging, &commits, path);
    vector_release(&commits);
    return done;
}

static Log finish(Logging *logging)
{
    size_t total = logging->entries.count;
    PageRange page = paging_range(logging->paging, total);
    const LogEntry *all =
        arena_copy(logging->history->arena, logging->entries.items, total, sizeof *all);
    vector_release(&logging->entries);
    map_release(&logging->seen);
    return (Log){all + page.first, page.count, total, page.first + page.count < total,
                 logging->note};
}

bool history_log_file(const History *history, const char *index_path, Paging paging, Log *log,
                      Error *error)
{
    Logging logging = {history, .paging = paging};
    bool done = add_commits(&logging, index_path, (LineRange){0}, error);
    *log = finish(&logging);
    return done;
}

bool history_log_symbols(const History *history, SymbolList symbols, Paging paging, Log *log,
                         Error *error)
{
    Question question = {
        .kind = ASK_DEFINITIONS, .symbols = symbols, .paging.limit = MOST_LOGGED_DEFINITIONS};
    Results definitions;
    if (!query_ask(history->query, &question, &definitions, error))
        return false;
    Logging logging = {history, .paging = paging};
    bool has_any = false;
    vector_each (definition, &definitions)
        has_any |= history_covers(history, definition->place.path);
    bool done = true;
    /* If none has a history, the first says why. */
    vector_each (definition, &definitions) {
        LineRange lines;
        if (done && (!has_any || history_covers(history, definition->place.path)))
            done = query_definition_lines(history->query, definition, &lines.first, &lines.last,
                                          error) &&
                   add_commits(&logging, definition->place.path, lines, error);
    }
    if (definitions.truncated)
        logging.note = arena_format(history->arena,
                                    "these are the commits of the first %zu of %zu definitions; "
                                    "FILE:NAME chooses one",
                                    definitions.count, definitions.total);
    *log = finish(&logging);
    return done;
}
