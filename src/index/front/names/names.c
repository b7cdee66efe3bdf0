/* Each file is a result of its own, so an edit has one file read again. Those that the cache lacks
 * are taken in rounds, which bound the memory. A round's files are parted into batches, and each
 * batch is one run of ctags, on one of several threads. */
#include "index/front/names/names.h"

#include "base/hash.h"
#include "base/ordered_work.h"
#include "index/front/host/result.h"
#include "index/front/names/tags.h"
#include "text/words.h"

enum {
    LARGEST_FILE = 32 << 20,
    ROUND_BYTES = 16 << 20,
    ROUND_FILES = 16 * CTAGS_MOST_INPUTS,
};

typedef struct {
    FrontResult *result;
    Buffer text;
    TaggedFile tagged;
    const char *failure; /* why ctags gave it no tags, or NULL; in the arena of its facts */
} RoundFile;

typedef struct {
    FrontRun *run;
    Ctags ctags;
    VECTOR(RoundFile) files;
    size_t bytes, batches;
} Round;

/* Only its first line tells whether a file without an extension is a script. */
static bool may_have_syntax(const char *path)
{
    return syntax_of(path, slice_of("#!")) != SYNTAX_NONE ||
           syntax_of(path, slice_of("/*")) != SYNTAX_NONE;
}

/* Batches take the files in turn, so that a folder of large ones is shared out. */
static size_t tag_batch(void *context, size_t batch, unsigned thread)
{
    (void)thread;
    Round *round = context;
    CtagsInput *inputs[CTAGS_MOST_INPUTS];
    size_t count = 0;
    for (size_t i = batch; i < round->files.count; i += round->batches) {
        TaggedFile *file = &round->files.items[i].tagged;
        tags_begin(file, &round->ctags);
        if (file->input.language)
            inputs[count++] = &file->input;
    }
    Error error;
    bool has_failed = count && !ctags_run(&round->ctags, inputs, count, &error);
    for (size_t i = batch; i < round->files.count; i += round->batches) {
        RoundFile *file = &round->files.items[i];
        CtagsInput *input = &file->tagged.input;
        /* One file that ctags cannot bear must not cost the others their tags. */
        if (has_failed && input->language &&
            (count == 1 || !ctags_run(&round->ctags, &input, 1, &error)))
            file->failure = arena_string(&file->tagged.facts.arena, error.message);
        tags_finish(&file->tagged);
    }
    return 0;
}

static bool go_on(void *context, size_t batch)
{
    (void)context, (void)batch;
    return true;
}

/* A failure may be the machine's, so it is not cached, and the next run tries again. */
static void commit(Round *round, RoundFile *file)
{
    FrontRun *run = round->run;
    TaggedFile *tagged = &file->tagged;
    if (file->failure) {
        front_warn_of_file(run, arena_format(&run->arena, "%s lacks definitions by name: %s",
                                             tagged->path, file->failure));
        if (tagged->facts.tags.count)
            front_add_facts(run, tagged->path, hash_slice(tagged->text), &tagged->facts);
        result_abandon(file->result);
    } else {
        if (tagged->facts.tags.count)
            result_add_facts(file->result, tagged->path, tagged->text, &tagged->facts);
        result_commit(file->result);
    }
    facts_release(&tagged->facts);
    buffer_release(&file->text);
}

static void finish_round(Round *round)
{
    size_t count = round->files.count;
    size_t threads = MIN(MAX(round->run->jobs, 1), ORDERED_WORK_MOST_THREADS);
    size_t each = threads * CTAGS_MOST_INPUTS;
    round->batches = MIN(count, threads * ((count + each - 1) / each));
    ordered_work_run(&(OrderedWork){.count = round->batches,
                                    .threads = (unsigned)threads,
                                    .context = round,
                                    .prepare = tag_batch,
                                    .finish = go_on});
    vector_each (file, &round->files)
        commit(round, file);
    round->files.count = round->bytes = 0;
}

static void add_file(Round *round, const char *path)
{
    FrontRun *run = round->run;
    uint64_t size = front_text_size(run, path);
    uint64_t key = hash_add_string(round->ctags.hash, path);
    if (!size || front_is_withheld(run, path))
        return;
    if (size > LARGEST_FILE) {
        front_note(run, arena_format(&run->arena,
                                     "%s has no definitions by name, since it is over %d MiB.",
                                     path, LARGEST_FILE >> 20));
        return;
    }
    if (result_recall(run, key))
        return;
    RoundFile file = {.result = result_begin(run, key), .tagged.path = path};
    if (!result_read(file.result, path, &file.text))
        buffer_set_length(&file.text, 0);
    file.tagged.text = buffer_slice(&file.text);
    vector_push(&round->files, file);
    round->bytes += file.text.length;
    if (round->bytes >= ROUND_BYTES || round->files.count == ROUND_FILES)
        finish_round(round);
}

static void run_names(FrontRun *run)
{
    if (!run->files.count)
        return;
    Round round = {.run = run};
    Error error;
    if (!ctags_find(&round.ctags, run->seconds, &run->arena, &error))
        front_note(run, arena_format(&run->arena,
                                     "Functions, types and variables in code that no compiler read "
                                     "have no definitions by name. That takes Universal Ctags (the "
                                     "package universal-ctags), and %s.",
                                     error.message));
    vector_each (path, &run->files) {
        add_file(&round, *path);
        front_advance(run);
    }
    finish_round(&round);
    vector_release(&round.files);
    ctags_release(&round.ctags);
}

const FrontEnd names_front_end = {
    .name = "source",
    .takes = may_have_syntax,
    .group_of = hash_string,
    .role = FILE_TEXT,
    .has_many_results = true,
    .run = run_names,
};
