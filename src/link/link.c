/* Walks the wanted files and the old index's side by side, in path order. A file that differs gets
 * new rows, and posts what it adds to and takes from each symbol. The postings are applied last, so
 * that each symbol's row is written once. */
#include "link/link.h"

#include "base/file.h"
#include "base/hash.h"
#include "link/tally.h"

#include <assert.h>

enum {
    /* Raise it when the same text and facts come to give other rows: all is then linked again. */
    DERIVATION_REVISION = 1,
    DEFAULT_POSTING_BUDGET = 64 << 20,
};

typedef struct {
    const LinkInput *input;
    LinkTotals *totals;
    Draft *draft;
    Postings *postings;
    FileId last_id;
} Linker;

static uint64_t digest_of(const LinkFile *file, uint64_t facts_digest)
{
    uint64_t digest = hash_add_number(DERIVATION_REVISION, file->role);
    return hash_add_number(hash_add_number(digest, file->text_hash), facts_digest);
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

static void write_file(Linker *linker, const FileRecord *old, FileRecord record, Source *source)
{
    source_derive(source);
    record.file.id = old ? old->file.id : ++linker->last_id;
    record.file.size = (uint32_t)source->text.length;
    record.file.lines = (uint32_t)source->line_starts.count - 1;
    record.file.chunks = source->chunks.items;
    record.file.chunk_count = (uint32_t)source->chunks.count - 1;

    Tally tally = tally_source(source);
    if (old)
        post_removals(linker, old, &tally);
    tally_post(&tally, record.file.id, linker->postings);
    draft_put_file(linker->draft, old,
                   &(FileContent){.record = record,
                                  .text = buffer_slice(&source->text),
                                  .line_starts = &source->line_starts,
                                  .facts = &source->facts,
                                  .inactive = &source->inactive,
                                  .strays = &tally.strays});
    tally_release(&tally);
    linker->totals->files_written++;
}

static bool read_source(const LinkInput *input, const LinkFile *file, Source *source, Error *error)
{
    if (!input->read(input->context, file, &source->text, &source->facts, error))
        return false;
    if (source->text.length > FILE_SIZE_LIMIT)
        return error_set(error, "cannot index %s: it is over the limit of %zu bytes", file->path,
                         FILE_SIZE_LIMIT);
    return true;
}

/* `old` is NULL for a file that is new. */
static bool update_file(Linker *linker, const LinkFile *file, const FileRecord *old, Error *error)
{
    FileRecord record = {
        .file = {.path = file->path, .role = file->role, .text_hash = file->text_hash},
        .input_digest = digest_of(file, file->facts_digest)};
    if (old && old->input_digest == record.input_digest)
        return true;
    Source source = {.path = file->path, .role = file->role};
    bool done = read_source(linker->input, file, &source, error);
    if (done) {
        record.content_digest = digest_of(file, source_settle(&source));
        if (old && old->content_digest == record.content_digest)
            draft_set_input_digest(linker->draft, old->file.id, record.input_digest);
        else
            write_file(linker, old, record, &source);
    }
    source_release(&source);
    return done;
}

static bool update_files(Linker *linker, Error *error)
{
    const FileRecords *olds = draft_old_files(linker->draft);
    const LinkFile *files = linker->input->files.items;
    size_t file_count = linker->input->files.count;
    vector_each (old, olds)
        linker->last_id = MAX(linker->last_id, old->file.id);
    for (size_t next = 0, next_old = 0; next < file_count || next_old < olds->count;) {
        int order = next == file_count ? 1 : -1;
        if (next < file_count && next_old < olds->count)
            order = strcmp(files[next].path, olds->items[next_old].file.path);
        const FileRecord *old = order >= 0 ? &olds->items[next_old++] : NULL;
        if (order > 0)
            remove_file(linker, old);
        else if (!update_file(linker, &files[next++], old, error))
            return false;
        if (!draft_check(linker->draft, error) || !postings_keep_budget(linker->postings, error))
            return false;
    }
    return true;
}

static bool publish(Linker *linker, Error *error)
{
    const LinkInput *input = linker->input;
    RunSummary summary = {.tree = input->tree,
                          .clang_version = input->clang_version,
                          .units = input->units.items,
                          .unit_count = input->units.count,
                          .parsed = input->parsed,
                          .shared = input->shared};
    return draft_publish(linker->draft, &summary, error);
}

static bool read_totals(const char *index_folder, LinkTotals *totals, Error *error)
{
    Store *store = store_open(index_folder, error);
    if (!store)
        return false;
    const StoreMeta *meta = store_meta(store);
    totals->files = meta->files;
    totals->symbols = meta->symbols;
    totals->occurrences = meta->occurrences;
    totals->source_bytes = meta->source_bytes;
    totals->index_bytes = meta->index_bytes;
    store_close(store);
    return true;
}

bool link_index(const char *index_folder, const LinkInput *input, LinkTotals *totals, Error *error)
{
    for (size_t i = 1; i < input->files.count; i++)
        assert(strcmp(input->files.items[i - 1].path, input->files.items[i].path) < 0);
    *totals = (LinkTotals){0};
    Linker linker = {.input = input, .totals = totals, .draft = draft_open(index_folder, error)};
    if (!linker.draft)
        return false;
    linker.postings = postings_open(index_folder, input->posting_budget ? input->posting_budget
                                                                        : DEFAULT_POSTING_BUDGET);
    bool done =
        update_files(&linker, error) && postings_apply(linker.postings, linker.draft, error);
    postings_close(linker.postings);
    done = done && publish(&linker, error);
    draft_close(linker.draft);
    return done && read_totals(index_folder, totals, error);
}

static int compare_link_files(const void *left, const void *right)
{
    return strcmp(((const LinkFile *)left)->path, ((const LinkFile *)right)->path);
}

static int compare_link_units(const void *left, const void *right)
{
    const LinkUnit *a = left;
    const LinkUnit *b = right;
    int order = strcmp(a->path, b->path);
    return order ? order : strcmp(a->reason, b->reason);
}

void link_input_sort(LinkInput *input)
{
    vector_sort(&input->files, compare_link_files);
    vector_sort(&input->units, compare_link_units);
}
