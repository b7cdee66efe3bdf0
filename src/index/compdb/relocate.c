/* A sample of the missing sources votes for a mapping FROM=TO. /box/proj/src/a.c votes for
 * /box/proj=TO if TO/src/a.c exists. TO is the database's folder, or else the nearest folder above
 * it for which one FROM gets more than half of the votes, and more than any other. */
#include "index/compdb/relocate.h"

#include "base/file.h"
#include "base/path.h"
#include "index/compdb/command.h"
#include "index/compdb/compiler.h"

enum {
    MOST_SAMPLES = 32,
    /* Reading stops once the sources that exist lead by so many, so a usual database is not read
     * twice. */
    DECISIVE_LEAD = 64,
    MOST_PARTS_KEPT = 32, /* of a source's path, after FROM */
};

typedef struct {
    const char *file, *directory; /* absolute, as the database has them */
    bool ignores_case;
} Sample;

typedef struct {
    const Relocation *request;
    PathMap *map;
    Arena arena;
    size_t present, missing;
    VECTOR(Sample) samples;
    size_t stride; /* every so many missing sources are a sample */
} Poll;

/* The samples stay evenly spread over the database, however long it turns out to be. */
static void add_sample(Poll *poll, const CompileCommand *command, const char *file)
{
    if (poll->missing++ % poll->stride)
        return;
    Arena *arena = &poll->arena;
    vector_push(&poll->samples,
                (Sample){path_normalize(arena, command_written_path(command, arena, file)),
                         path_normalize(arena, command->written_directory), command->is_windows});
    if (poll->samples.count < MOST_SAMPLES)
        return;
    poll->samples.count /= 2;
    poll->stride *= 2;
    for (size_t i = 0; i < poll->samples.count; i++)
        poll->samples.items[i] = poll->samples.items[2 * i];
}

static bool count_entry(void *context, const DatabaseEntry *written, Error *error)
{
    Poll *poll = context;
    if (!entry_compiles(written))
        return true;
    DatabaseEntry entry = *written;
    entry.map = poll->map;
    Arena scratch = {0};
    CompileCommand command;
    bool done = command_locate(&command, &entry, poll->request->folder, &scratch, error);
    if (done && file_is_regular(command.file))
        poll->present++;
    else if (done)
        add_sample(poll, &command, entry.file);
    arena_release(&scratch);
    return done && (poll->present < poll->missing + DECISIVE_LEAD ||
                    error_set(error, "the database was made here"));
}

/* Where a mapping would put a path, or NULL if it does not cover it. */
static const char *try_mapping(Poll *poll, Arena *arena, Mapping mapping, const char *path,
                               bool ignores_case)
{
    PathMap alone = {.mappings = {&mapping, 1, 1}};
    const char *mapped = path_map_apply(&alone, arena, path, ignores_case);
    return mapped && ignores_case ? path_map_match_case(poll->map, mapped) : mapped;
}

static bool votes_for(Poll *poll, const Sample *sample, Mapping mapping)
{
    Arena scratch = {0};
    const char *file = try_mapping(poll, &scratch, mapping, sample->file, sample->ignores_case);
    bool votes = file && file_is_regular(file) &&
                 path_under(poll->request->bound, path_resolve(&scratch, file));
    arena_release(&scratch);
    return votes;
}

/* The shortest FROM that the sample votes for, which explains most of its path; or NULL. */
static const char *proposal_of(Poll *poll, const Sample *sample, const char *to)
{
    const char *best = NULL;
    const char *from = sample->file;
    for (int parts = 0; parts < MOST_PARTS_KEPT && !string_equal(from, "/"); parts++) {
        from = path_folder(&poll->arena, from);
        if (votes_for(poll, sample, (Mapping){from, to}))
            best = from;
    }
    return best;
}

/* The FROM that plainly fits `to`, or NULL. */
static const char *elect(Poll *poll, const char *to)
{
    const char *winner = NULL;
    size_t most = poll->samples.count / 2;
    bool is_tied = false;
    vector_each (proposer, &poll->samples) {
        const char *from = proposal_of(poll, proposer, to);
        if (!from || (winner && string_equal(from, winner)))
            continue;
        size_t votes = 0;
        vector_each (sample, &poll->samples)
            votes += votes_for(poll, sample, (Mapping){from, to});
        if (votes >= most)
            is_tied = votes == most;
        if (votes > most) {
            most = votes;
            winner = from;
        }
    }
    return is_tied ? NULL : winner;
}

static Mapping find_tree(Poll *poll)
{
    const Relocation *request = poll->request;
    const char *to = path_under(request->bound, request->folder) ? request->folder : request->bound;
    for (;; to = path_folder(&poll->arena, to)) {
        const char *from = elect(poll, to);
        if (from || string_equal(to, request->bound))
            return (Mapping){from, to};
    }
}

/* The folder in which all commands ran, if it is still missing, is the one with the database. Where
 * they all ran in /build/src, and the database's folder has src, that is /build. */
static const char *find_build(Poll *poll, Mapping tree)
{
    Arena *arena = &poll->arena;
    const char *common = poll->samples.items[0].directory;
    bool ignores_case = poll->samples.items[0].ignores_case;
    vector_each (sample, &poll->samples)
        common = path_common_folder(arena, common, sample->directory);
    const char *mapped = path_map_apply(poll->map, arena, common, ignores_case);
    const char *folder = poll->request->folder;
    if (file_is_folder(mapped ? path_map_match_case(poll->map, mapped) : common) ||
        path_under(common, tree.from) || string_equal(folder, tree.to) ||
        !path_under(poll->request->bound, folder))
        return NULL;
    const char *top = common;
    for (const char *from = common; !path_under(from, tree.from); from = path_folder(arena, from))
        if (file_is_folder(try_mapping(poll, arena, (Mapping){from, folder}, common, ignores_case)))
            top = from;
    return top;
}

static void add_mapping(PathMap *map, Arena *arena, const char *from, const char *to)
{
    if (from)
        vector_push(&map->mappings, (Mapping){arena_string(arena, from), arena_string(arena, to)});
}

void relocate(const Relocation *request, PathMap *map, Arena *arena)
{
    Poll poll = {request, map, .stride = 1};
    Error ignored; /* A fault of the database is reported when it is read in earnest. */
    if (database_read(request->database, count_entry, &poll, &ignored) &&
        poll.missing > poll.present) {
        Mapping tree = find_tree(&poll);
        add_mapping(map, arena, tree.from, tree.to);
        if (tree.from)
            add_mapping(map, arena, find_build(&poll, tree), request->folder);
    }
    vector_release(&poll.samples);
    arena_release(&poll.arena);
}
