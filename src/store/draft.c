/* The life of a draft: judge the old index, copy it, and put the copy in its place. No journal is
 * kept, since a copy that was not finished is never used. */
#include "store/draft_state.h"

#include "base/clock.h"
#include "base/durable.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"
#include "store/chunk.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#define DRAFT_NAME STORE_FILE_NAME ".draft"

/* An update finds the old words of a replaced file by scanning its text again (write_words.c). That
 * costs some 100 times more for each byte than reading all buckets does, so it is done for at most
 * 1/200 of the index's text. */
enum { RESCANNED_SHARE = 200, LEAST_RESCANNED_BYTES = 4096 };

static void read_old_files(Draft *draft, Database *old)
{
    Statement select = sql_start(old, "SELECT id, path, role, text_hash, input_digest,"
                                      " content_digest, chunks FROM file ORDER BY path");
    while (sql_next_row(&select)) {
        FileRecord record = {.file.id = sql_index(&select, UINT32_MAX)};
        record.file.path = arena_string(&draft->arena, sql_string(&select));
        record.file.role = (FileRole)sql_index(&select, FILE_ROLE_COUNT);
        record.file.text_hash = sql_number(&select);
        record.input_digest = sql_number(&select);
        record.content_digest = sql_number(&select);
        if (!chunk_table_decode(sql_blob(&select), &draft->arena, &record.file))
            sql_report_damage(old, "a file's record is unreadable");
        vector_push(&draft->old_files, record);
    }
    sql_finish(&select);
}

/* Damage is no failure here: it only means that there is nothing to build on. */
static bool read_old_index(Draft *draft, IndexFile *file, Error *error)
{
    Database *old = file->database;
    draft->old_run = file->run;
    draft->old_summary_digest = file->meta.digest;
    draft->symbol_count = file->meta.symbols;
    draft->rescan_budget = MAX(file->meta.source_bytes / RESCANNED_SHARE, LEAST_RESCANNED_BYTES);
    read_old_files(draft, old);
    if (sql_is_damaged(old)) {
        draft->old_files.count = draft->symbol_count = 0;
        return true;
    }
    draft->has_old = true;
    draft->old_has_words = file->meta.has_names;
    return sql_check(old, error);
}

/* Only the very form that draft_open gives, since index.db.draft-notes may be the user's. */
static bool is_draft_name(const char *name)
{
    enum { DIGITS = 16 };
    if (!string_starts_with(name, DRAFT_NAME "-"))
        return false;
    const char *number = name + strlen(DRAFT_NAME "-");
    return strspn(number, "0123456789abcdef") == DIGITS && !number[DIGITS];
}

/* Those that runs left when they were killed. */
static void remove_drafts(Draft *draft)
{
    Strings names = file_list(&draft->arena, draft->folder);
    vector_each (name, &names)
        if (is_draft_name(*name))
            unlink(path_join(&draft->arena, draft->folder, *name));
    vector_release(&names);
}

/* Takes the newly denied permissions from the old index, whose mode the draft will inherit. */
static void deny_new_bits(const Draft *draft, const IndexFile *old)
{
    struct stat status;
    mode_t bits = draft->denied_bits & ~(mode_t)old->meta.denied_bits;
    if (lstat(draft->index_path, &status) == 0 && S_ISREG(status.st_mode) &&
        (status.st_mode & bits))
        (void)fchmod(old->descriptor, status.st_mode & ACCESSPERMS & ~bits);
}

Draft *draft_open(const char *index_folder, bool starts_afresh, mode_t denied_bits, Error *error)
{
    Draft *draft = memory_allocate(1, sizeof *draft);
    draft->denied_bits = denied_bits;
    draft->folder = arena_string(&draft->arena, index_folder);
    draft->index_path = path_join(&draft->arena, index_folder, STORE_FILE_NAME);
    /* A lock may not reach across machines. With a name of its own, a run never publishes what
     * another is still writing. */
    draft->draft_path =
        arena_format(&draft->arena, "%s/" DRAFT_NAME "-%016" PRIx64, index_folder,
                     hash_add_number((uint64_t)clock_of_files(), (uint64_t)getpid()));
    remove_drafts(draft);
    if (!file_is_regular(draft->index_path))
        return draft;
    IndexFile old;
    bool done = format_open(&old, draft->index_path, error);
    if (done)
        deny_new_bits(draft, &old);
    if (done && !starts_afresh && old.is_current)
        done = read_old_index(draft, &old, error);
    format_close(&old);
    if (done)
        return draft;
    draft_close(draft);
    return NULL;
}

void draft_close(Draft *draft)
{
    if (!draft)
        return;
    sql_close(draft->database);
    unlink(draft->draft_path);
    vector_release(&draft->old_files);
    map_release(&draft->replaced_files);
    map_release(&draft->stale_buckets);
    search_draft_close(draft->search);
    vector_release(&draft->batch);
    arena_release(&draft->batch_arena);
    framer_release(&draft->framer);
    buffer_release(&draft->bytes);
    arena_release(&draft->arena);
    free(draft);
}

bool draft_check(Draft *draft, Error *error)
{
    if (!draft->failed && draft->database)
        draft->failed = !sql_check(draft->database, &draft->failure);
    if (draft->failed)
        *error = draft->failure;
    return !draft->failed;
}

const FileRecords *draft_old_files(const Draft *draft)
{
    return &draft->old_files;
}

bool draft_met_damage(const Draft *draft)
{
    return draft->met_damage;
}

/* Every page of the copy will be sealed anew, which would make any damage in it look sound. */
static bool copy_old_index(Draft *draft, Error *error)
{
    IndexFile copy;
    if (!durable_copy(draft->index_path, draft->draft_path, error) ||
        !format_open(&copy, draft->draft_path, error))
        return false;
    format_verify(&copy);
    draft->met_damage = sql_is_damaged(copy.database);
    bool is_sound = sql_check(copy.database, error);
    format_close(&copy);
    return is_sound;
}

static Database *begin_changes(Draft *draft, Error *error)
{
    if (draft->has_old && !copy_old_index(draft, error))
        return NULL;
    Database *database =
        sql_open(draft->draft_path, SQL_WRITABLE, "delete the index and build it again");
    file_inherit_access(draft->draft_path, draft->index_path, 0, S_IRUSR | S_IWUSR);
    sql_execute(database, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
    if (!draft->has_old)
        format_create_tables(database);
    /* The text of a file that has left the tree must not linger in free pages. */
    sql_execute(database, "PRAGMA secure_delete = ON; PRAGMA cache_size = -16384; BEGIN");
    return database;
}

Database *draft_database(Draft *draft)
{
    if (!draft->database && !draft->failed) {
        draft->database = begin_changes(draft, &draft->failure);
        draft->failed = !draft->database;
    }
    return draft->failed ? NULL : draft->database;
}

static uint64_t digest_summary(const Draft *draft, const RunSummary *summary, Slice tree)
{
    uint64_t digest =
        hash_add_string(hash_slice(tree) + draft->denied_bits, summary->clang_version);
    digest = hash_add_slice(hash_add_number(digest, summary->has_names), summary->checkout);
    for (size_t i = 0; i < summary->unit_count; i++) {
        digest = hash_add_string(digest, summary->units[i].path);
        digest = hash_add_number(digest,
                                 map_pair(summary->units[i].is_guessed, summary->units[i].outcome));
        digest = hash_add_string(digest, summary->units[i].reason);
    }
    return digest;
}

static void write_summary(Draft *draft, const RunSummary *summary, Slice tree)
{
    sql_execute(draft->database, "DELETE FROM unit");
    uint64_t built = 0;
    for (size_t i = 0; i < summary->unit_count; i++) {
        Statement insert = sql_start(draft->database, "INSERT INTO unit VALUES (?, ?, ?, ?)");
        sql_bind_string(&insert, summary->units[i].path);
        sql_bind_number(&insert, summary->units[i].outcome);
        sql_bind_string(&insert, summary->units[i].reason);
        sql_bind_number(&insert, summary->units[i].is_guessed);
        sql_run(&insert);
        built += unit_is_built(&summary->units[i]);
    }
    Meta meta = {.schema = format_schema(),
                 .released = FORMAT_VERSION <= LAST_RELEASED_FORMAT,
                 .digest = digest_summary(draft, summary, tree),
                 .denied_bits = draft->denied_bits,
                 .has_names = summary->has_names,
                 .has_macro_calls = true,
                 .units = built,
                 .symbols = draft->symbol_count,
                 .clang_version = slice_of(summary->clang_version),
                 .tree = tree,
                 .checkout = summary->checkout};
    Statement totals =
        sql_start(draft->database, "SELECT count(*), sum(size), sum(occurrences) FROM file");
    if (sql_next_row(&totals)) {
        meta.files = sql_number(&totals);
        meta.source_bytes = sql_number(&totals);
        meta.occurrences = sql_number(&totals);
    }
    sql_finish(&totals);
    meta_write(draft->database, &meta);
}

/* Opens the draft as a reader would, so that a faulty one never replaces a good index. */
static bool opens_as_index(const Draft *draft, Error *error)
{
    IndexFile file;
    if (!format_open(&file, draft->draft_path, error))
        return false;
    if (sql_query_number(file.database, "SELECT length(record) FROM run") != RUN_RECORD_BYTES)
        sql_report_damage(file.database, "the record of the run is out of place");
    bool opens = sql_check(file.database, error);
    format_close(&file);
    return opens;
}

static bool publish_copy(Draft *draft, const RunSummary *summary, Slice tree, Error *error)
{
    Database *database = draft_database(draft);
    if (!database)
        return draft_check(draft, error);
    draft_flush_symbols(draft);
    draft_flush_search(draft);
    write_summary(draft, summary, tree);
    if (!draft->has_old)
        format_create_indexes(database, summary->threads);
    sql_execute(database, "COMMIT");
    if (!draft_check(draft, error))
        return false;
    sql_close(database);
    draft->database = NULL;
    RunRecord run = {.parsed = summary->parsed, .shared = summary->shared};
    if (!page_seal_all(draft->draft_path, run, error) || !opens_as_index(draft, error))
        return false;
    file_inherit_access(draft->draft_path, draft->index_path, 0, 0);
    return durable_rename(draft->draft_path, draft->index_path, draft->folder, error);
}

/* A link to the index may be somebody's snapshot, which must stay as it is. */
static bool may_change_in_place(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 1 &&
           access(path, W_OK) == 0;
}

static bool publish(Draft *draft, const RunSummary *summary, Slice tree, Error *error)
{
    if (!draft->has_old || draft->database ||
        digest_summary(draft, summary, tree) != draft->old_summary_digest)
        return publish_copy(draft, summary, tree, error);
    if (summary->parsed == draft->old_run.parsed && summary->shared == draft->old_run.shared)
        return true;
    RunRecord run = {summary->parsed, summary->shared, draft->old_run.checksum};
    return may_change_in_place(draft->index_path) ? page_write_run(draft->index_path, run, error)
                                                  : publish_copy(draft, summary, tree, error);
}

bool draft_publish(Draft *draft, const RunSummary *summary, Error *error)
{
    Buffer tree = {0};
    tree_encode(summary->tree, &tree);
    bool done = draft_check(draft, error) && publish(draft, summary, buffer_slice(&tree), error);
    buffer_release(&tree);
    return done;
}
