/* A damaged index gives a reader errors, never faults, and no link builds on it. */
#include "base/file.h"
#include "store/chunk.h"
#include "store/page.h"
#include "store/verify.h"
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
    fixture->sample.has_names = true;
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

static bool passes_check(Fixture *fixture)
{
    Store *store = store_open(fixture->scratch->folder, &fixture->error);
    bool passes = store && store_verify(store, &fixture->error);
    store_close(store);
    if (!passes)
        assert_contains(fixture->error.message, fixture->path);
    return passes;
}

static void write_index(Fixture *fixture, const Buffer *bytes)
{
    assert_true(file_write(fixture->path, buffer_slice(bytes), &fixture->error));
}

static void write_damaged_index(Fixture *fixture)
{
    damage(&fixture->bytes, buffer_slice(&fixture->sound), &fixture->seed);
    write_index(fixture, &fixture->bytes);
}

/* So that damage gets past the seals, as a fault of the writer would. */
static bool seal_again(Fixture *fixture)
{
    return page_seal_all(fixture->path, (RunRecord){0}, &fixture->error);
}

static const char *sound_description(Fixture *fixture)
{
    assert_false(is_refused(fixture));
    assert_true(passes_check(fixture));
    return arena_slice(&fixture->sample.arena, buffer_slice(&fixture->bytes));
}

static void gives_an_error_or_the_right_answer(void **state)
{
    Fixture *fixture = *state;
    const char *expected = sound_description(fixture);
    for (unsigned round = 0; round < 200; round++) {
        write_damaged_index(fixture);
        if (!is_refused(fixture))
            assert_string_equal(buffer_string(&fixture->bytes), expected);
        assert_false(passes_check(fixture));
    }
}

static void reads_damage_behind_sound_seals_safely(void **state)
{
    Fixture *fixture = *state;
    unsigned refused = 0;
    for (unsigned round = 0; round < 200; round++) {
        write_damaged_index(fixture);
        seal_again(fixture);
        bool was_refused = is_refused(fixture);
        assert_false(passes_check(fixture) && was_refused);
        refused += was_refused;
    }
    assert_true(refused > 20);
}

static void notices_a_page_of_an_older_index(void **state)
{
    Fixture *fixture = *state;
    sample_file(&fixture->sample, "new.c", "int a;");
    sample_link(&fixture->sample, fixture->scratch->folder);
    Buffer *mixed = &fixture->bytes;
    assert_true(file_read(fixture->path, FILE_SIZE_LIMIT, mixed, &fixture->error));
    size_t at = fixture->sound.length - PAGE_BYTES;
    while (memcmp(mixed->data + at, fixture->sound.data + at, PAGE_BYTES) == 0)
        at -= PAGE_BYTES;
    memcpy(mixed->data + at, fixture->sound.data + at, PAGE_BYTES);
    write_index(fixture, mixed);
    assert_false(passes_check(fixture));
    assert_contains(fixture->error.message, "its pages are not all of one index");
}

static Database *open_to_spoil(Fixture *fixture)
{
    write_index(fixture, &fixture->sound);
    Database *database = sql_open(fixture->path, SQL_WRITABLE, "");
    sql_execute(database, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
    return database;
}

static void close_spoiled(Fixture *fixture, Database *database)
{
    assert_true(sql_check(database, &fixture->error));
    sql_close(database);
    assert_true(seal_again(fixture));
}

#define FIRST(table) " WHERE rowid = (SELECT min(rowid) FROM " table ")"

static void check_finds_rows_that_disagree(void **state)
{
    Fixture *fixture = *state;
    static const char *const spoils[][2] = {
        {"UPDATE symbol SET uses = uses + 1" FIRST("symbol"), "row does not fit its places"},
        {"DELETE FROM symbol WHERE uses", "places do not fit the files' facts"},
        {"UPDATE symbol SET name = 'renamed' WHERE listed", "list of names does not fit"},
        {"UPDATE name_list SET names = substr(names, 2)", "list of names does not fit"},
        {"UPDATE file SET lines = lines + 1" FIRST("file"), "does not fit its chunks"},
        {"DELETE FROM fact_chunk", "does not fit its chunks"},
        {"DELETE FROM text_chunk" FIRST("text_chunk"), "text is unreadable"},
        {"INSERT INTO text_chunk VALUES (5, '')", "some text belongs to no file"},
        {"UPDATE search_band SET slices = (SELECT slices FROM search_band WHERE id = 0)",
         "search index does not fit"},
        {"INSERT INTO attachment VALUES (1, 999, 0, 0, 0, 0, '')", "record is missing"},
        {"DELETE FROM word_bucket" FIRST("word_bucket"), "words does not fit the text"},
        {"UPDATE word_bucket SET id = 0" FIRST("word_bucket"), "words does not fit the text"},
        {"UPDATE word_bucket SET words = x'0002'" FIRST("word_bucket"), "words is unreadable"},
        {"INSERT INTO word_bucket VALUES (65536, x'00020008')", "out of range"},
        {"INSERT INTO word_bucket VALUES (0, x'00027f08')", "some words belong to no file"},
        {"UPDATE meta SET value = 0 WHERE name = 'has_names'", "has names that it should not"},
        {"INSERT INTO relation VALUES (999, 0, 1, 2, x'')", "a relation belongs to no file"},
        {"INSERT INTO inclusion VALUES (999, 1, 1)", "lies in no file"},
        {"UPDATE meta SET value = 0 WHERE name = 'symbols'", "count of symbols"},
        {"DELETE FROM meta WHERE name = 'tree'", "the tree is unreadable"},
        {"UPDATE meta SET value = substr(value, 2) WHERE name = 'tree'", "the tree is unreadable"},
        {"UPDATE file SET traits = x'0205'" FIRST("file"), "record is unreadable"},
        {"PRAGMA writable_schema = ON; UPDATE sqlite_master SET sql ="
         " replace(sql, '(path_hash)', '(size)') WHERE name = 'file_by_hash'",
         "file_by_hash"},
    };
    for (size_t i = 0; i < COUNT_OF(spoils); i++) {
        Database *database = open_to_spoil(fixture);
        sql_execute(database, spoils[i][0]);
        close_spoiled(fixture, database);
        assert_false(passes_check(fixture));
        assert_contains(fixture->error.message, spoils[i][1]);
    }
}

#define OTHER_SCHEMA "UPDATE meta SET value = 1 WHERE name = 'schema';"

static void rebuilds_an_index_of_an_unreleased_schema(void **state)
{
    Fixture *fixture = *state;
    const char *expected = sound_description(fixture);
    static const char *const changes[] = {
        OTHER_SCHEMA "DELETE FROM meta WHERE name = 'released'; DROP TABLE stray",
        "DROP TABLE meta; CREATE TABLE meta (digest INT, denied_bits INT)",
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        Database *database = open_to_spoil(fixture);
        sql_execute(database, changes[i]);
        close_spoiled(fixture, database);
        assert_false(passes_check(fixture));
        assert_contains(fixture->error.message, "was made by a development version");
        assert_contains(fixture->error.message, "run `refscope index`");
        assert_null(strstr(fixture->error.message, "damaged"));
        sample_link(&fixture->sample, fixture->scratch->folder);
        assert_string_equal(sound_description(fixture), expected);
    }
}

static void add_unknown_section_to_each_chunk(Database *database)
{
    Framer framer = {0};
    Buffer bytes = {0};
    Statement select = sql_start(database, "SELECT frame, id FROM fact_chunk");
    while (sql_next_row(&select)) {
        buffer_set_length(&bytes, 0);
        section_put_number(&bytes, 900, 1);
        assert_true(framer_unpack(&framer, sql_blob(&select), CHUNK_FACTS_LIMIT, &bytes));
        Statement insert = sql_start(database, "INSERT INTO later VALUES (?, ?)");
        sql_bind_number(&insert, sql_number(&select));
        sql_bind_blob(&insert, framer_pack(&framer, buffer_slice(&bytes)));
        sql_run(&insert);
    }
    sql_finish(&select);
    sql_execute(database, "REPLACE INTO fact_chunk SELECT * FROM later");
    assert_true(sql_query_number(database, "SELECT count(*) FROM later") > 0);
    buffer_release(&bytes);
    framer_release(&framer);
}

static void reads_what_it_knows_of_a_later_release(void **state)
{
    Fixture *fixture = *state;
    const char *expected = sound_description(fixture);
    Database *database = open_to_spoil(fixture);
    sql_execute(database, OTHER_SCHEMA "UPDATE meta SET value = 1 WHERE name = 'released';"
                                       "INSERT INTO meta VALUES ('later', 'x');"
                                       "UPDATE file SET traits = CAST(x'7f0101' || traits AS BLOB);"
                                       "CREATE TABLE later (id, frame)");
    add_unknown_section_to_each_chunk(database);
    close_spoiled(fixture, database);
    assert_string_equal(sound_description(fixture), expected);

    /* An update could not keep the unknown parts true, so it starts afresh. */
    sample_link(&fixture->sample, fixture->scratch->folder);
    database = sql_open(fixture->path, SQL_IMMUTABLE, "");
    assert_int_equal(
        sql_query_number(database, "SELECT count(*) FROM sqlite_master WHERE name = 'later'"), 0);
    assert_true(sql_check(database, &fixture->error));
    sql_close(database);
}

static void check_passes_after_any_update(void **state)
{
    Fixture *fixture = *state;
    for (unsigned round = 0; round < 30; round++) {
        random_edit(&fixture->sample, &fixture->seed);
        sample_link(&fixture->sample, fixture->scratch->folder);
        if (!passes_check(fixture))
            fail_msg("%s", fixture->error.message);
    }
}

static void replaces_a_damaged_file(void **state)
{
    Fixture *fixture = *state;
    sample_file(&fixture->sample, "added.c", "int added;\n");
    sample_link(&fixture->sample, fixture->scratch->folder);
    const char *expected = sound_description(fixture);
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
    Database *database = open_to_spoil(fixture);
    Statement row = sql_start(database, select);
    sql_bind_number(&row, random_below(&fixture->seed, 1000));
    assert_true(sql_next_row(&row));
    Statement change = sql_start(database, update);
    sql_bind_number(&change, sql_number(&row));
    damage(&fixture->bytes, sql_blob(&row), &fixture->seed);
    sql_bind_blob(&change, buffer_slice(&fixture->bytes));
    sql_finish(&row);
    sql_run(&change);
    close_spoiled(fixture, database);
}

#define COLUMN(table, column)                                                                      \
    {"SELECT rowid, " column " FROM " table " LIMIT 1 OFFSET ? % (SELECT count(*) FROM " table     \
     ")",                                                                                          \
     "UPDATE " table " SET " column " = ?2 WHERE rowid = ?1"}

static void notices_damage_in_each_kind_of_blob(void **state)
{
    Fixture *fixture = *state;
    static const char *const columns[][2] = {
        COLUMN("symbol", "places"),
        COLUMN("word_bucket", "words"),
        COLUMN("name_list", "names"),
        COLUMN("file", "chunks"),
        COLUMN("text_chunk", "frame"),
        COLUMN("fact_chunk", "frame"),
        {"SELECT 0, value FROM meta WHERE name = 'tree' AND ? >= 0",
         "UPDATE meta SET value = ?2 WHERE name = 'tree'"},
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
    vector_each (tag, &facts->tags)
        assert_true(tag->start <= tag->offset && tag->offset + tag->length <= tag->end &&
                    tag->end <= file->size);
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
        damage_test(gives_an_error_or_the_right_answer),
        damage_test(reads_damage_behind_sound_seals_safely),
        damage_test(notices_a_page_of_an_older_index),
        damage_test(check_finds_rows_that_disagree),
        damage_test(rebuilds_an_index_of_an_unreleased_schema),
        damage_test(reads_what_it_knows_of_a_later_release),
        damage_test(check_passes_after_any_update),
        damage_test(replaces_a_damaged_file),
        damage_test(notices_damage_in_each_kind_of_blob),
        damage_test(decodes_no_fact_outside_its_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
