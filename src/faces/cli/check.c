/* refscope check. */
#include "faces/cli/command.h"

#include "index/driver/indexer.h"
#include "query/core/versions.h"
#include "text/terminal.h"

#include <inttypes.h>

static const Parameter shard_operand = {
    .name = "shard",
    .type = PARAMETER_PATH,
    .placeholder = "SHARD",
    .repeats = true,
    .is_optional = true,
};

static const struct {
    const char *word, *sentence;
} cache_states[] = {
    [CACHE_ABSENT] = {"absent", "There is no cache."},
    [CACHE_SOUND] = {"sound", "So is the cache."},
    [CACHE_IN_USE] = {"in use", "The cache was not checked: a run is using it, or was cut short."},
    [CACHE_DAMAGED] = {"damaged",
                       "The cache is damaged, which costs only time: `refscope index` "
                       "makes again what it needs, and the folder `cache` may be deleted."},
};

static ExitCode check_shards(Invocation *invocation, Error *error)
{
    const Strings *shards = &invocation->operands;
    vector_each (shard, shards)
        if (!indexer_verify_shard(*shard, error))
            return EXIT_ERROR;
    if (arguments_have(&invocation->arguments, &json_option))
        buffer_format(&invocation->output.text, "{\"sound\":true,\"shards\":%zu}\n", shards->count);
    else
        buffer_format(&invocation->output.text, "%zu %s sound.\n", shards->count,
                      shards->count == 1 ? "shard is" : "shards are");
    return EXIT_DONE;
}

static void print_verdict(Invocation *invocation, const IndexStatus *status, CacheState cache)
{
    Buffer *out = &invocation->output.text;
    if (arguments_have(&invocation->arguments, &json_option))
        buffer_format(out,
                      "{\"sound\":true,\"files\":%" PRIu64 ",\"symbols\":%" PRIu64
                      ",\"occurrences\":%" PRIu64 ",\"cache\":\"%s\"}\n",
                      status->files, status->symbols, status->occurrences,
                      cache_states[cache].word);
    else
        buffer_format(out,
                      "The index is sound: %" PRIu64 " file%s, %" PRIu64 " symbol%s and %" PRIu64
                      " occurrence%s.\n%s\n",
                      status->files, plural(status->files), status->symbols,
                      plural(status->symbols), status->occurrences, plural(status->occurrences),
                      cache_states[cache].sentence);
}

static bool check_versions(Query *current, Error *error)
{
    Strings names = query_versions(current, true);
    bool is_sound = true;
    for (size_t i = 0; is_sound && i < names.count; i++) {
        Query *kept = query_open_beside(current, names.items[i], true, error);
        is_sound = (kept && query_verify(kept, error)) ||
                   error_set(error, "in the version %s: %s", names.items[i], error->message);
        query_close(kept);
    }
    return is_sound;
}

static ExitCode run_check(Invocation *invocation, Error *error)
{
    if (invocation->operands.count)
        return check_shards(invocation, error);
    const char *folder = find_index_folder(invocation, error);
    Query *query = folder ? query_open(folder, error) : NULL;
    bool is_sound = query && query_begin(query, error);
    if (is_sound) {
        IndexStatus status;
        is_sound = query_verify(query, error) && check_versions(query, error) &&
                   query_status(query, &status, error);
        if (is_sound)
            print_verdict(invocation, &status, indexer_verify_cache(folder));
        query_end(query);
    }
    query_close(query);
    return is_sound ? EXIT_DONE : EXIT_ERROR;
}

const Command check_command = {
    .usage.name = "check",
    .usage.summary = "verify the stored index, or shards",
    .usage.details =
        "Reads all of the index, its kept versions and its cache, and changes nothing.\n"
        "Exits with 2 if one or a SHARD is damaged. A damaged cache is only mentioned.\n",
    .usage.operands = PARAMETERS(&shard_operand),
    .usage.options = PARAMETERS(&json_option),
    .run = run_check,
};
