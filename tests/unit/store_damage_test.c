/* A damaged index gives a reader errors, never faults, and the next link replaces it. */
#include "base/file.h"
#include "store/chunk.h"
#include "support/random_tree.h"
#include "support/test.h"

typedef struct {
    Scratch *scratch;
    const char *path;
    Sample sample;
    uint64_t seed;
    Buffer sound, bytes; /* of index.db, and scratch */
    Error error;
} Fixture;

static int set_up(void **state)
{
    Fixture *fixture = memory_allocate(1, sizeof *fixture);
    int status = scratch_set_up(state);
    fixture->scratch = *state;
    *state = fixture;
    fixture->path = scratch_path(fixture->scratch, "index.db");
    for (unsigned edit = 0; edit < 20; edit++)
        random_edit(&fixture->sample, &fixture->seed);
    sample_link(&fixture->sample, fixture->scratch->folder);
    assert_true(file_read(fixture->path, FILE_SIZE_LIMIT, &fixture->sound, &fixture->error));
    return status;
}

static int tear_down(void **state)
{
    Fixture *fixture = *state;
    sample_release(&fixture->sample);
    buffer_release(&fixture->sound);
    buffer_release(&fixture->bytes);
    *state = fixture->scratch;
    free(fixture);
    return scratch_tear_down(state);
}

#define damage_test(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

/* Sets `out` to `sound`, cut short or with a few changes to bytes that are in use. */
static void damage(Buffer *out, Slice sound, uint64_t *seed)
{
    buffer_set_length(out, 0);
    buffer_add_slice(out, sound);
    if (random_below(seed, 8) == 0) {
        buffer_set_length(out, random_below(seed, sound.length));
        return;
    }
    for (uint32_t left = 1 + random_below(seed, 3); left; left--) {
        uint32_t at = random_below(seed, sound.length);
        for (unsigned tries = 0; tries < 50 && !sound.data[at]; tries++)
            at = random_below(seed, sound.length);
        out->data[at] = (char)((unsigned char)sound.data[at] ^ (1 + random_below(seed, 255)));
    }
}

/* Reads everything, and says whether an error came, which must name the file. */
static bool is_refused(Fixture *fixture)
{
    if (describe_index(fixture->scratch->folder, &fixture->bytes, &fixture->error))
        return false;
    assert_contains(fixture->error.message, fixture->path);
    return true;
}

static void write_damaged_index(Fixture *fixture)
{
    damage(&fixture->bytes, buffer_slice(&fixture->sound), &fixture->seed);
    assert_true(file_write(fixture->path, buffer_slice(&fixture->bytes), &fixture->error));
}

static void reads_a_damaged_file_safely(void **state)
{
    Fixture *fixture = *state;
    unsigned refused = 0;
    for (unsigned round = 0; round < 200; round++) {
        write_damaged_index(fixture);
        refused += is_refused(fixture);
    }
    assert_true(refused > 50);
}

static void replaces_a_damaged_file(void **state)
{
    Fixture *fixture = *state;
    assert_false(is_refused(fixture));
    const char *expected = arena_slice(&fixture->sample.arena, buffer_slice(&fixture->bytes));
    for (unsigned round = 0; round < 20; round++) {
        write_damaged_index(fixture);
        sample_link(&fixture->sample, fixture->scratch->folder);
        assert_false(is_refused(fixture));
        assert_string_equal(buffer_string(&fixture->bytes), expected);
    }
}

/* `select` gives the key and the blob of the row at an offset; `update` takes both. */
static void damage_blob(Fixture *fixture, const char *select, const char *update)
{
    assert_true(file_write(fixture->path, buffer_slice(&fixture->sound), &fixture->error));
    Database *database = sql_open(fixture->path, SQL_WRITABLE, "", &fixture->error);
    assert_non_null(database);
    sql_execute(database, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
    Statement row = sql_start(database, select);
    sql_bind_number(&row, random_below(&fixture->seed, 1000));
    assert_true(sql_next_row(&row));
    Statement change = sql_start(database, update);
    sql_bind_number(&change, sql_number(&row));
    damage(&fixture->bytes, sql_blob(&row), &fixture->seed);
    sql_bind_blob(&change, buffer_slice(&fixture->bytes));
    sql_finish(&row);
    sql_run(&change);
    assert_true(sql_check(database, &fixture->error));
    sql_close(database);
}

#define COLUMN(table, column)                                                                      \
    {"SELECT rowid, " column " FROM " table " LIMIT 1 OFFSET ? % (SELECT count(*) FROM " table     \
     ")",                                                                                          \
     "UPDATE " table " SET " column " = ?2 WHERE rowid = ?1"}

static void notices_damage_in_each_kind_of_blob(void **state)
{
    Fixture *fixture = *state;
    static const char *const columns[][2] = {
        COLUMN("symbol", "places"),    COLUMN("file", "chunks"), COLUMN("text_chunk", "frame"),
        COLUMN("fact_chunk", "frame"), COLUMN("meta", "tree"),
    };
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        unsigned refused = 0;
        for (unsigned round = 0; round < 40; round++) {
            damage_blob(fixture, columns[i][0], columns[i][1]);
            refused += is_refused(fixture);
        }
        assert_true(refused > 0);
    }
}

static void assert_within(const StoredFile *file, const ChunkFacts *facts)
{
    vector_each (occurrence, &facts->occurrences) {
        assert_true(occurrence->offset < file->chunks[1].offset);
        assert_true(occurrence->length <= file->size - occurrence->offset);
    }
    vector_each (detail, &facts->details)
        assert_true(detail->start <= detail->end && detail->end <= file->size);
    vector_each (include, &facts->includes)
        assert_true((uint64_t)include->offset + include->length <= file->size);
    vector_each (span, &facts->inactive)
        assert_true(span->start <= span->end && span->end <= file->chunks[1].offset);
}

/* A frame's checksum stops chance damage, so the decoder behind it is tried directly. */
static void decodes_no_fact_outside_its_file(void **state)
{
    Fixture *fixture = *state;
    Store *store = sample_open(&fixture->sample, fixture->scratch->folder);
    StoredFiles files = {0};
    ChunkFacts sound = {0};
    ChunkFacts facts = {0};
    unsigned accepted = 0;
    assert_true(store_files_by_prefix(store, "", &files, &fixture->error));
    vector_each (file, &files) {
        assert_true(store_chunk_facts(store, *file, 0, &sound, &fixture->error));
        for (unsigned round = 0; round < 2000 && sound.bytes.length; round++) {
            damage(&facts.bytes, buffer_slice(&sound.bytes), &fixture->seed);
            if (chunk_decode(*file, 0, &facts)) {
                assert_within(*file, &facts);
                accepted++;
            }
        }
    }
    assert_true(accepted > 0);
    chunk_facts_release(&facts);
    chunk_facts_release(&sound);
    vector_release(&files);
    store_close(store);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        damage_test(reads_a_damaged_file_safely),
        damage_test(replaces_a_damaged_file),
        damage_test(notices_damage_in_each_kind_of_blob),
        damage_test(decodes_no_fact_outside_its_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
