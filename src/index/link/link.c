/* Walks the wanted files and the old index's side by side, in path order. A file that differs gets
 * new rows, and posts what it adds to and takes from each symbol and word. The postings are applied
 * last, so that each row is written once.
 *
 * What follows from one file alone is prepared on several threads. Only finishing a change touches
 * the draft and the postings, and that goes in path order. */
#include "index/link/link.h"

#include "base/hash.h"
#include "base/ordered_work.h"
#include "index/link/generated.h"
#include "index/link/redact.h"
#include "index/link/secrets.h"
#include "index/link/tally.h"
#include "store/file_words.h"

#include <assert.h>

enum {
    /* Raise it when the same text and facts come to give other rows: all is then linked again. */
    DERIVATION_REVISION = 2,
    DEFAULT_POSTING_BUDGET = 64 << 20,
    PREPARED_BUDGET = 8 << 20,
};

/* A file that was read, on its way to the draft. */
typedef struct {
    LinkSource source;
    Tally tally;
    FileContent content;
    WordEntries words;
    bool is_same; /* its text and merged facts turned out to be those of the old index */
    bool failed;
    Error failure;
} Prepared;

typedef struct {
    const LinkFile *file;  /* NULL to remove the old one */
    const FileRecord *old; /* NULL for a file that is new */
    FileId id;
    uint64_t secrets_digest;
    bool has_words; /* and tags */
    bool has_steps;
    Prepared *prepared;
} Change;

typedef struct {
    const LinkInput *input;
    LinkTotals *totals;
    Secrets secrets;
    Draft *draft;
    Postings *postings;
    VECTOR(Change) changes;
    Framer framers[ORDERED_WORK_MOST_THREADS];
    bool failed;
    Error *error;
} Linker;

static uint64_t digest_of(const Change *change, uint64_t text_hash, uint64_t facts_hash)
{
    const LinkFile *file = change->file;
    uint64_t digest = hash_add_number(DERIVATION_REVISION + change->secrets_digest,
                                      map_pair(file->withheld, file->role));
    digest = hash_add_number(digest, map_pair(change->has_steps, change->has_words));
    /* Nothing is left of such a file, so nothing may depend on what it says. */
    if (file->withheld && file->role == FILE_TEXT)
        return digest;
    return hash_add_number(hash_add_number(digest, text_hash), facts_hash);
}

/* Takes the file out of each symbol that it touched, and that `kept` lacks. */
static void post_removals(Linker *linker, const FileRecord *old, const Tally *kept)
{
    Hashes symbols = {0};
    Map removed = {0};
    draft_file_symbols(linker->draft, old, &symbols);
    vector_each (id, &symbols)
        if (!tally_has(kept, *id) && map_add(&removed, *id))
            postings_add(linker->postings, &(Posting){.symbol = *id, .file = old->file.id});
    map_release(&removed);
    vector_release(&symbols);
}

static void remove_file(Linker *linker, const FileRecord *old)
{
    post_removals(linker, old, &(Tally){0});
    draft_remove_file(linker->draft, old);
    linker->totals->files_removed++;
}

static void write_file(Linker *linker, const FileRecord *old, const Prepared *prepared)
{
    if (old)
        post_removals(linker, old, &prepared->tally);
    tally_post(&prepared->tally, prepared->content.record.file.id, linker->postings);
    vector_each (word, &prepared->words)
        postings_add_word(linker->postings, word);
    draft_put_file(linker->draft, old, &prepared->content);
    linker->totals->files_written++;
}

static bool prepare_file(const Linker *linker, const Change *change, Framer *framer)
{
    const LinkFile *file = change->file;
    Prepared *prepared = change->prepared;
    LinkSource *source = &prepared->source;
    if (!source_read(source, linker->input, file, &prepared->failure))
        return false;
    uint64_t text_hash = hash_slice(buffer_slice(&source->text));
    FileRecord *record = &prepared->content.record;
    secrets_remove_figures(&linker->secrets, source);
    /* The reader blanks a withheld file's literals, so its text is not the one that was hashed. */
    record->input_digest =
        digest_of(change, file->withheld ? file->text_hash : text_hash, file->facts_digest);
    record->content_digest = digest_of(change, text_hash, source_digest(source));
    prepared->is_same = change->old && change->old->content_digest == record->content_digest;
    if (prepared->is_same)
        return true;

    if (!change->has_words)
        source->facts.tags.count = 0;
    source_derive(source);
    secrets_remove_words(&linker->secrets, source);
    if (file->withheld) {
        redact_all_but_names(source);
        text_hash = hash_slice(buffer_slice(&source->text));
    }
    prepared->tally = tally_source(source);
    record->file = (StoredFile){.id = change->id,
                                .path = file->path,
                                .role = file->role,
                                .generated = says_generated(buffer_slice(&source->text)),
                                .withheld = file->withheld,
                                .text_hash = text_hash,
                                .size = (uint32_t)source->text.length,
                                .lines = (uint32_t)source->line_starts.count - 1,
                                .chunks = source->chunks.items,
                                .chunk_count = (uint32_t)source->chunks.count - 1};
    prepared->content = (FileContent){.record = *record,
                                      .text = buffer_slice(&source->text),
                                      .line_starts = &source->line_starts,
                                      .facts = &source->facts,
                                      .inactive = &source->inactive,
                                      .strays = &prepared->tally.strays};
    if (change->has_words)
        file_words_find(&record->file, prepared->content.text, &source->facts, &source->inactive,
                        &prepared->words);
    if (change->has_steps)
        file_steps_find(&record->file, prepared->content.text, &source->facts, &source->facts.arena,
                        &prepared->content.steps);
    return file_content_pack(&prepared->content, change->old, framer, &prepared->failure);
}

static size_t prepare_change(void *context, size_t item, unsigned thread)
{
    Linker *linker = context;
    Change *change = &linker->changes.items[item];
    if (!change->file)
        return 0;
    change->prepared = memory_allocate(1, sizeof *change->prepared);
    change->prepared->failed = !prepare_file(linker, change, &linker->framers[thread]);
    progress_advance(linker->input->progress);
    const LinkSource *source = &change->prepared->source;
    return sizeof *change->prepared + source->text.length +
           (source->facts.occurrences.capacity * sizeof(Occurrence)) +
           (source->facts.tags.capacity * sizeof(NameTag)) +
           (change->prepared->words.capacity * sizeof(WordEntry));
}

static bool apply_change(Linker *linker, const Change *change, Error *error)
{
    const Prepared *prepared = change->prepared;
    if (!prepared)
        remove_file(linker, change->old);
    else if (prepared->failed)
        return error_set(error, "%s", prepared->failure.message);
    else if (prepared->is_same)
        draft_set_input_digest(linker->draft, change->id, prepared->content.record.input_digest);
    else
        write_file(linker, change->old, prepared);
    return draft_check(linker->draft, error) && postings_keep_budget(linker->postings, error);
}

static bool finish_change(void *context, size_t item)
{
    Linker *linker = context;
    Change *change = &linker->changes.items[item];
    linker->failed = linker->failed || !apply_change(linker, change, linker->error);
    if (change->prepared) {
        vector_release(&change->prepared->content.steps);
        file_content_release(&change->prepared->content);
        tally_release(&change->prepared->tally);
        vector_release(&change->prepared->words);
        source_release(&change->prepared->source);
        free(change->prepared);
    }
    return !linker->failed;
}

static void list_changes(Linker *linker)
{
    const FileRecords *olds = draft_old_files(linker->draft);
    const LinkFile *files = linker->input->files.items;
    size_t file_count = linker->input->files.count;
    FileId last_id = 0;
    vector_each (old, olds)
        last_id = MAX(last_id, old->file.id);
    for (size_t next = 0, next_old = 0; next < file_count || next_old < olds->count;) {
        int order = next == file_count ? 1 : -1;
        if (next < file_count && next_old < olds->count)
            order = strcmp(files[next].path, olds->items[next_old].file.path);
        const FileRecord *old = order >= 0 ? &olds->items[next_old++] : NULL;
        const LinkFile *file = order <= 0 ? &files[next++] : NULL;
        Change change = {.file = file, .old = old, .id = old ? old->file.id : ++last_id};
        change.has_words =
            file && linker->input->has_names && file_may_have_words(file->path, file->withheld);
        change.has_steps = file && linker->input->has_names && !file->withheld;
        if (file && linker->secrets.digests.count)
            change.secrets_digest = linker->secrets.digests.items[file - files];
        if (!old || !file ||
            old->input_digest != digest_of(&change, file->text_hash, file->facts_digest))
            vector_push(&linker->changes, change);
    }
}

static bool update_files(Linker *linker, Error *error)
{
    list_changes(linker);
    linker->error = error;
    progress_begin(linker->input->progress, "Linking", linker->changes.count, "files");
    ordered_work_run(&(OrderedWork){.count = linker->changes.count,
                                    .threads = linker->input->threads,
                                    .budget = PREPARED_BUDGET,
                                    .context = linker,
                                    .prepare = prepare_change,
                                    .finish = finish_change});
    for (size_t i = 0; i < COUNT_OF(linker->framers); i++)
        framer_release(&linker->framers[i]);
    vector_release(&linker->changes);
    progress_begin(linker->input->progress, "Finishing the index", 0, NULL);
    return !linker->failed;
}

static bool publish(Linker *linker, Error *error)
{
    const LinkInput *input = linker->input;
    Buffer checkout = {0};
    checkout_encode(&input->checkout, &checkout);
    RunSummary summary = {.tree = input->tree,
                          .checkout = buffer_slice(&checkout),
                          .clang_version = input->clang_version,
                          .units = input->units.items,
                          .unit_count = input->units.count,
                          .parsed = input->parsed,
                          .shared = input->shared,
                          .has_names = input->has_names,
                          .threads = MIN(input->threads, ORDERED_WORK_MOST_THREADS)};
    bool is_published = draft_publish(linker->draft, &summary, error);
    buffer_release(&checkout);
    return is_published;
}

static bool read_totals(const char *index_folder, LinkTotals *totals, Error *error)
{
    Store *store = store_open(index_folder, error);
    if (!store)
        return false;
    const StoreMeta *meta = store_meta(store);
    totals->files = meta->files;
    totals->occurrences = meta->occurrences;
    totals->index_bytes = meta->index_bytes;
    bool is_read = store_coverage(store, &totals->coverage, error);
    store_close(store);
    return is_read;
}

static bool write_index(const char *index_folder, const LinkInput *input, bool starts_afresh,
                        LinkTotals *totals, bool *met_damage, Error *error)
{
    *totals = (LinkTotals){0};
    Linker linker = {.input = input,
                     .totals = totals,
                     .draft = draft_open(index_folder, starts_afresh, input->denied_bits, error)};
    if (!linker.draft)
        return false;
    linker.postings = postings_open(index_folder, input->posting_budget ? input->posting_budget
                                                                        : DEFAULT_POSTING_BUDGET);
    bool done = secrets_find(&linker.secrets, input, error) && update_files(&linker, error) &&
                postings_apply(linker.postings, linker.draft, error);
    secrets_release(&linker.secrets);
    postings_close(linker.postings);
    done = done && publish(&linker, error);
    *met_damage = draft_met_damage(linker.draft);
    draft_close(linker.draft);
    return done;
}

bool link_index(const char *index_folder, const LinkInput *input, LinkTotals *totals, Error *error)
{
    for (size_t i = 1; i < input->files.count; i++)
        assert(strcmp(input->files.items[i - 1].path, input->files.items[i].path) < 0);
    bool met_damage = false;
    bool done = write_index(index_folder, input, input->starts_afresh, totals, &met_damage, error);
    if (met_damage)
        done = write_index(index_folder, input, true, totals, &met_damage, error);
    return done && read_totals(index_folder, totals, error);
}

static int compare_link_files(const void *left, const void *right)
{
    const LinkFile *a = left;
    const LinkFile *b = right;
    int order = strcmp(a->path, b->path);
    return order ? order : COMPARE(a->variant, b->variant);
}

static int compare_link_units(const void *left, const void *right)
{
    const LinkUnit *a = left;
    const LinkUnit *b = right;
    int order = strcmp(a->path, b->path);
    return order ? order : strcmp(a->reason, b->reason);
}

void link_input_release(LinkInput *input)
{
    vector_each (guess, &input->guesses)
        vector_release(&guess->variants);
    vector_release(&input->guesses);
    checkout_release(&input->checkout);
    vector_release(&input->units);
    vector_release(&input->files);
}

void link_input_sort(LinkInput *input)
{
    vector_sort(&input->files, compare_link_files);
    vector_sort(&input->units, compare_link_units);
}
