#include "index/front/clang/worker/fallback.h"

#include "base/hash.h"
#include "index/front/clang/worker/extract.h"
#include "index/front/clang/worker/parse.h"

/* Which parse wins depends on all that either read. The loser's files become probes, since the
 * text of inputs goes into the index. */
static void depend_on(Manifest *winner, const Manifest *loser)
{
    Map known = {0};
    vector_each (input, &winner->inputs)
        map_add(&known, hash_add_string(input->hash, input->path));
    vector_each (input, &loser->inputs)
        if (map_add(&known, hash_add_string(input->hash, input->path)))
            vector_push(&winner->probes, (Probe){input->path, input->path, input->hash});
    vector_each (probe, &loser->probes)
        vector_push(&winner->probes, *probe);
    winner->place |= loser->place;
    map_release(&known);
}

static void parse_as_clang(CXIndex index, const Job *job, Arena *arena, Buffer *out)
{
    Job question = {.kind = JOB_DIALECT,
                    .dialect = {.language = job->dialect.language, .flags = job->dialect.fallback}};
    Reply probed = {0};
    probe_dialect(index, &question, arena, &probed);
    if (probed.status == REPLY_DONE) {
        Job second = *job;
        second.dialect = probed.dialect;
        extract_job(index, &second, NULL, out);
    }
    reply_release(&probed);
}

static void choose(Reply *posed, Reply *plain, Buffer *out)
{
    bool is_better = !*plain->manifest.first_error;
    Reply *winner = is_better ? plain : posed;
    const Reply *loser = is_better ? posed : plain;
    if (is_better)
        plain->manifest.posed_error = posed->manifest.first_error;
    depend_on(&winner->manifest, &loser->manifest);
    for (size_t phase = 0; phase < PHASE_COUNT; phase++)
        winner->microseconds[phase] += loser->microseconds[phase];
    winner->peak_memory = plain->peak_memory;
    reply_encode(winner, out);
}

void fallback_consider(CXIndex index, const Job *job, Buffer *reply)
{
    if (job->kind != JOB_UNIT || job->layers.count || !job->dialect.fallback.count)
        return;
    Arena arena = {0};
    Buffer second = {0};
    Buffer chosen = {0};
    Reply posed;
    Reply plain = {0};
    if (reply_decode(&posed, buffer_slice(reply)) && posed.status == REPLY_DONE &&
        *posed.manifest.first_error && !posed.errs_anyway)
        parse_as_clang(index, job, &arena, &second);
    if (second.length && reply_decode(&plain, buffer_slice(&second)) &&
        plain.status == REPLY_DONE) {
        choose(&posed, &plain, &chosen);
        buffer_release(reply);
        *reply = chosen;
    }
    reply_release(&posed);
    reply_release(&plain);
    buffer_release(&second);
    arena_release(&arena);
}
