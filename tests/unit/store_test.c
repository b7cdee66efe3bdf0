/* Every way to read an index, on small ones. */
#include "base/file.h"
#include "base/hash.h"
#include "store/search.h"
#include "support/sample.h"
#include "support/test.h"
#include "text/name_match.h"

#include <sqlite3.h>
#include <sys/stat.h>

typedef struct {
    Scratch *scratch;
    Sample sample;
    Store *store;
    Buffer seen; /* what a test found, spelled out */
    Error error;
} Fixture;

static int set_up(void **state)
{
    Fixture *fixture = memory_allocate(1, sizeof *fixture);
    int status = scratch_set_up(state);
    fixture->scratch = *state;
    *state = fixture;
    return status;
}

static int tear_down(void **state)
{
    Fixture *fixture = *state;
    store_close(fixture->store);
    sample_release(&fixture->sample);
    buffer_release(&fixture->seen);
    *state = fixture->scratch;
    free(fixture);
    return scratch_tear_down(state);
}

#define store_test(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

static Store *link_and_open(Fixture *fixture)
{
    store_close(fixture->store);
    fixture->store = sample_open(&fixture->sample, fixture->scratch->folder);
    return fixture->store;
}

/* What was seen since the last call. */
static const char *seen(Fixture *fixture)
{
    const char *text = arena_slice(&fixture->scratch->arena, buffer_slice(&fixture->seen));
    buffer_set_length(&fixture->seen, 0);
    return text;
}

static const StoredFile *file_at(Fixture *fixture, const char *path)
{
    const StoredFile *file = NULL;
    assert_true(store_file_by_path(fixture->store, path, &file, &fixture->error));
    assert_non_null(file);
    return file;
}

static void describes_the_run(void **state)
{
    Fixture *fixture = *state;
    Sample *sample = &fixture->sample;
    sample->tree.root = "/project";
    vector_push(&sample->tree.builds, (BuildFolder){"@out", "/out"});
    vector_push(&sample->units, (LinkUnit){"a.c", UNIT_CLEAN, "", false});
    vector_push(&sample->units, (LinkUnit){"b.c", UNIT_FAILED, "no such file", false});
    sample->parsed = 2;
    sample->shared = 1;
    sample_mark(sample_file(sample, "a.c", "int a = word;\n"), 1, "a", ROLE_DEFINITION,
                sample_symbol(sample, KIND_VARIABLE, "a", 0), NO_CONTAINER);

    const StoreMeta *meta = store_meta(link_and_open(fixture));
    assert_string_equal(meta->tree.root, "/project");
    assert_int_equal(meta->tree.builds.count, 1);
    assert_string_equal(meta->tree.builds.items[0].path, "/out");
    assert_contains(meta->clang_version, "19");
    assert_true(meta->parsed == 2 && meta->shared == 1 && meta->units == 2);
    assert_true(meta->files == 1 && meta->symbols == 1 && meta->occurrences == 1);
    assert_int_equal(meta->source_bytes, 14);

    StoredUnits units = {0};
    assert_true(store_units(fixture->store, &sample->arena, &units, &fixture->error));
    vector_each (unit, &units)
        buffer_format(&fixture->seen, "%s %d %s;", unit->path, unit->outcome, unit->reason);
    assert_string_equal(seen(fixture), "a.c 0 ;b.c 2 no such file;");
    vector_release(&units);
}

typedef bool (*FileFinder)(Store *, const char *, StoredFiles *, Error *);

static const char *found_paths(Fixture *fixture, FileFinder find, const char *text)
{
    StoredFiles files = {0};
    assert_true(find(fixture->store, text, &files, &fixture->error));
    vector_each (file, &files)
        buffer_format(&fixture->seen, "%s ", (*file)->path);
    vector_release(&files);
    return seen(fixture);
}

static const char *children(Fixture *fixture, const char *folder)
{
    FolderEntries entries = {0};
    assert_true(
        store_folder(fixture->store, folder, &fixture->sample.arena, &entries, &fixture->error));
    vector_each (entry, &entries)
        buffer_format(&fixture->seen, "%s%s ", entry->name, entry->file ? "" : "/");
    vector_release(&entries);
    return seen(fixture);
}

static void finds_files_by_path(void **state)
{
    Fixture *fixture = *state;
    const char *const paths[] = {"a/x.c", "a/b/x.c", "a/b/y.c",  "a.c",         "a0",
                                 "ax.c",  "\xFF.c",  "/usr/x.c", "@build/g.inc"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        sample_file(&fixture->sample, paths[i], "");
    Store *store = link_and_open(fixture);

    const StoredFile *file = NULL;
    assert_true(store_file_by_path(store, "a", &file, &fixture->error));
    assert_null(file);
    assert_string_equal(found_paths(fixture, store_files_by_suffix, "x.c"),
                        "/usr/x.c a/b/x.c a/x.c ");
    assert_string_equal(found_paths(fixture, store_files_by_suffix, "a.c"), "a.c ");
    assert_string_equal(found_paths(fixture, store_files_by_prefix, "a/"),
                        "a/b/x.c a/b/y.c a/x.c ");
    assert_string_equal(children(fixture, ""), "@build/ a.c a/ a0 ax.c \xFF.c ");
    assert_string_equal(children(fixture, "a"), "b/ x.c ");
    assert_string_equal(children(fixture, "/"), "usr/ ");
    assert_string_equal(children(fixture, "none"), "");
}

static void counts_every_kind_of_line(void **state)
{
    Fixture *fixture = *state;
    const struct {
        const char *text;
        uint32_t lines;
    } cases[] = {{"", 0},     {"a", 1},     {"a\n", 1},
                 {"a\r", 1},  {"\r\r", 2},  {"a\r\nb\rc\nd", 4},
                 {"\n\r", 2}, {"\r\r\n", 2}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sample_file(&fixture->sample, "a.c", cases[i].text);
        link_and_open(fixture);
        const StoredFile *file = file_at(fixture, "a.c");
        assert_int_equal(file->lines, cases[i].lines);
        assert_int_equal(file->text_hash, hash_string(cases[i].text));
        assert_true(store_chunk_text(fixture->store, file, 0, &fixture->seen, &fixture->error));
        assert_string_equal(seen(fixture), cases[i].text);
    }
}

static void reads_any_window_of_a_long_file(void **state)
{
    Fixture *fixture = *state;
    SampleFile *source = sample_file(&fixture->sample, "long.c", "");
    for (unsigned line = 1; line <= 20000; line++)
        buffer_format(&source->text, "%08u;\n", line);
    Store *store = link_and_open(fixture);
    const StoredFile *file = file_at(fixture, "long.c");
    assert_true(file->chunk_count > 10);
    for (uint32_t chunk = 0; chunk < file->chunk_count; chunk++) {
        ChunkStart start = file->chunks[chunk];
        ChunkStart end = file->chunks[chunk + 1];
        assert_int_equal(start.offset, (start.line - 1) * 10);
        assert_int_equal(stored_chunk_of_line(file, start.line), chunk);
        assert_int_equal(stored_chunk_of_line(file, end.line - 1), chunk);
        assert_int_equal(stored_chunk_of_offset(file, end.offset - 1), chunk);
    }
    assert_int_equal(stored_chunk_of_line(file, 99999), file->chunk_count - 1);
    assert_true(store_text(store, file, 12345, 123456, &fixture->seen, &fixture->error));
    assert_true(slice_equal(buffer_slice(&fixture->seen),
                            slice_range(buffer_slice(&source->text), 12345, 123456)));
    assert_true(store_text(store, file, 199990, UINT32_MAX, &fixture->seen, &fixture->error));
    assert_string_equal(seen(fixture), "00020000;\n");
}

static void keeps_details_and_includes(void **state)
{
    Fixture *fixture = *state;
    Symbol field = sample_symbol(&fixture->sample, KIND_FIELD, "S::x", 0);
    SampleFile *source = sample_file(&fixture->sample, "a.c", "\n#include <b.h>\nint x : 3;\n");
    sample_include(source, 2, "<b.h>", "/b.h");
    sample_include(sample_file(&fixture->sample, "/b.h", "#include <gone.h>"), 1, "<gone.h>", "/g");
    sample_mark(source, 3, "x", ROLE_DEFINITION, field, NO_CONTAINER);
    vector_push(&source->facts.details,
                (Detail){20, 16, 25, DETAIL_SIZE, 0, field.id, INT64_MIN, 3, 64, "int x"});
    Store *store = link_and_open(fixture);

    ChunkFacts facts = {0};
    assert_true(store_chunk_facts(store, file_at(fixture, "a.c"), 0, &facts, &fixture->error));
    assert_int_equal(facts.details.count, 1);
    assert_memory_equal(facts.details.items, source->facts.details.items, offsetof(Detail, part));
    const Detail *detail = facts.details.items;
    assert_true(detail->symbol == field.id && detail->value == INT64_MIN);
    assert_true(detail->size_bits == 3 && detail->offset_bits == 64);
    assert_string_equal(detail->signature, "int x");
    assert_int_equal(facts.includes.count, 1);
    assert_true(facts.includes.items[0].offset == 10 && facts.includes.items[0].length == 5);
    assert_string_equal(facts.includes.items[0].path, "/b.h");
    chunk_facts_release(&facts);

    Inclusions found = {0};
    assert_true(store_includes(store, file_at(fixture, "a.c"), &found, &fixture->error));
    assert_true(store_includes(store, file_at(fixture, "/b.h"), &found, &fixture->error));
    assert_true(store_includers(store, file_at(fixture, "/b.h"), &found, &fixture->error));
    vector_each (inclusion, &found)
        buffer_format(&fixture->seen, "%s:%u ", inclusion->file->path, inclusion->line);
    assert_string_equal(seen(fixture), "/b.h:2 a.c:2 ");
    vector_release(&found);
}

static const char *places_of(Fixture *fixture, Symbol symbol, uint32_t holds)
{
    SymbolPlaces places = {0};
    assert_true(store_places(fixture->store, symbol.id, holds, &fixture->sample.arena, &places,
                             &fixture->error));
    vector_each (place, &places) {
        const PlaceCounts *counts = &place->counts;
        buffer_format(&fixture->seen, "%s %u/%u/%u r%u w%u c%u a%u", place->file->path,
                      counts->definitions, counts->declarations, counts->uses, counts->reads,
                      counts->writes, counts->calls, counts->addresses);
        for (uint32_t i = 0; i < place->chunk_count; i++)
            buffer_format(&fixture->seen, " @%u", place->chunks[i].chunk);
        buffer_add_byte(&fixture->seen, ';');
    }
    vector_release(&places);
    return seen(fixture);
}

static void gives_places_in_path_order_with_distinct_counts(void **state)
{
    Fixture *fixture = *state;
    Sample *sample = &fixture->sample;
    Symbol f = sample_symbol(sample, KIND_FUNCTION, "f", 0);
    Symbol g = sample_symbol(sample, KIND_FUNCTION, "g", 0);
    SampleFile *late = sample_file(sample, "z.c", "void f();\n");
    buffer_format(&late->text, "%20000s\nf();\n&f;\nMACRO;\n", ";");
    sample_mark(late, 1, "f", ROLE_DECLARATION, f, NO_CONTAINER);
    sample_mark(late, 3, "f", ROLE_USE | ROLE_CALL, f, g);
    sample_mark(late, 3, "f", ROLE_USE | ROLE_CALL | ROLE_IMPLICIT, f, NO_CONTAINER);
    sample_mark(late, 4, "f", ROLE_USE | ROLE_ADDRESS, f, g);
    sample_mark(late, 5, "MACRO", ROLE_EXPANDED | ROLE_CALL, f, g);
    link_and_open(fixture);
    sample_mark(sample_file(sample, "a.c", "f"), 1, "f", ROLE_DEFINITION, f, NO_CONTAINER);
    link_and_open(fixture);

    assert_string_equal(places_of(fixture, f, ROLE_CLASSES),
                        "a.c 1/0/0 r0 w0 c0 a0 @0;z.c 0/1/2 r0 w0 c1 a1 @0 @2;");
    assert_string_equal(places_of(fixture, f, HOLDS_USE), "z.c 0/1/2 r0 w0 c1 a1 @2;");
    assert_string_equal(places_of(fixture, g, ROLE_CLASSES), "");
    assert_string_equal(places_of(fixture, g, HOLDS_CALLEE), "z.c 0/0/0 r0 w0 c0 a0 @2;");
    StoredSymbol stored;
    assert_true(store_symbol(fixture->store, f.id, &sample->arena, &stored, &fixture->error));
    assert_true(stored.definitions == 1 && stored.declarations == 1 && stored.uses == 2);
    assert_true(store_symbol(fixture->store, 7, &sample->arena, &stored, &fixture->error));
    assert_int_equal(stored.symbol.id, 0);
}

static bool note_symbol(void *context, const StoredSymbol *stored)
{
    buffer_format(context, "%s ", stored->symbol.qualified);
    return true;
}

static bool note_listed(void *context, const ListedName *name)
{
    buffer_format(context, "%.*s/%.*s ", SLICE_ARGUMENTS(name->scope), SLICE_ARGUMENTS(name->name));
    return true;
}

/* The names that have all the letters of `text`. */
static const char *search(Fixture *fixture, const char *text)
{
    NameScan scan = {name_letter_set(slice_of(text)), 0, note_listed, &fixture->seen};
    assert_true(store_each_name(fixture->store, &scan, &fixture->error));
    return seen(fixture);
}

static void lists_neither_locals_nor_stand_ins(void **state)
{
    Fixture *fixture = *state;
    Sample *sample = &fixture->sample;
    Symbol odd = sample_symbol(sample, KIND_FUNCTION, "mistake", 0);
    odd.qualified = "mistake<int>";
    const Symbol symbols[] = {
        sample_symbol(sample, KIND_STRUCT, "ns::TakeOver", 0),
        sample_symbol(sample, KIND_STRUCT, "TakeOver", SYMBOL_OPEN),
        sample_symbol(sample, KIND_STRUCT, "taken", SYMBOL_OPEN),
        sample_symbol(sample, KIND_METHOD, "Fifo::take", 0),
        sample_symbol(sample, KIND_VARIABLE, "f::take", SYMBOL_LOCAL),
        sample_symbol(sample, KIND_MACRO, "take", SYMBOL_OPEN),
        odd,
    };
    SampleFile *source = sample_file(sample, "a.c", "x");
    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        sample_mark(source, 1, "x", ROLE_USE, symbols[i], NO_CONTAINER);
    sample_relate(source, RELATION_TWIN, symbols[0], symbols[1]);
    Store *store = link_and_open(fixture);

    const char *listed = search(fixture, "AKE");
    /* The open symbol that has a twin is there too: only its row tells of that. */
    assert_int_equal(strlen(listed), strlen("/mistake Fifo/take /taken ns/TakeOver /TakeOver "));
    assert_contains(listed, "/mistake ");
    assert_contains(listed, "Fifo/take ");
    assert_contains(listed, "/taken ");
    assert_string_equal(search(fixture, "mist"), "/mistake ");
    StoredSymbols found = {0};
    assert_true(store_symbols_named(store, "takeover", &sample->arena, &found, &fixture->error));
    assert_true(store_symbols_named(store, "TakeOver", &sample->arena, &found, &fixture->error));
    assert_int_equal(found.count, 1);
    assert_int_equal(found.items[0].symbol.id, symbols[0].id);
    vector_release(&found);
    assert_true(store_each_symbol(store, note_symbol, &fixture->seen, &fixture->error));
    assert_contains(seen(fixture), "f::take ");
}

static void gives_each_relation_once_in_both_directions(void **state)
{
    Fixture *fixture = *state;
    Symbol base = sample_symbol(&fixture->sample, KIND_CLASS, "Base", 0);
    Symbol derived = sample_symbol(&fixture->sample, KIND_CLASS, "Derived", 0);
    sample_relate(sample_file(&fixture->sample, "a.h", ""), RELATION_DERIVES, derived, base);
    sample_relate(sample_file(&fixture->sample, "b.h", ""), RELATION_DERIVES, derived, base);
    Store *store = link_and_open(fixture);
    Hashes ids = {0};
    assert_true(store_related_from(store, RELATION_DERIVES, derived.id, &ids, &fixture->error));
    assert_true(store_related_to(store, RELATION_DERIVES, base.id, &ids, &fixture->error));
    assert_true(store_related_to(store, RELATION_OVERRIDES, base.id, &ids, &fixture->error));
    assert_int_equal(ids.count, 2);
    assert_true(ids.items[0] == base.id && ids.items[1] == derived.id);
    vector_release(&ids);
}

/* As a user would, with a connection of their own. */
static const char *ask_sqlite(Fixture *fixture, const char *text)
{
    sqlite3 *connection = NULL;
    sqlite3_stmt *select = NULL;
    assert_int_equal(sqlite3_open(scratch_path(fixture->scratch, "index.db"), &connection), 0);
    assert_int_equal(sqlite3_prepare_v2(connection, text, -1, &select, NULL), 0);
    while (sqlite3_step(select) == SQLITE_ROW)
        for (int column = 0; column < sqlite3_column_count(select); column++)
            buffer_format(&fixture->seen, "%s|", sqlite3_column_text(select, column));
    sqlite3_finalize(select);
    sqlite3_close(connection);
    return seen(fixture);
}

static void offers_the_documented_views(void **state)
{
    Fixture *fixture = *state;
    Symbol base = sample_symbol(&fixture->sample, KIND_CLASS, "ns::B", 0);
    Symbol derived = sample_symbol(&fixture->sample, KIND_STRUCT, "D", SYMBOL_LOCAL);
    base.id = 0xF000000000000001;
    derived.id = 2;
    SampleFile *source = sample_file(&fixture->sample, "a.h", "struct D : B { word };\n");
    sample_mark(source, 1, "D", ROLE_DEFINITION, derived, NO_CONTAINER);
    sample_mark(source, 1, "B", ROLE_USE, base, derived);
    sample_relate(source, RELATION_DERIVES, derived, base);
    link_and_open(fixture);
    assert_string_equal(ask_sqlite(fixture, "SELECT * FROM files"), "a.h|23|1|compiled|");
    assert_string_equal(ask_sqlite(fixture, "SELECT * FROM symbols ORDER BY name"),
                        "f000000000000001|B|ns::B|0|0|1|0|class|"
                        "0000000000000002|D|D|1|0|0|1|struct|");
    assert_string_equal(ask_sqlite(fixture, "SELECT * FROM relations"),
                        "0000000000000002|f000000000000001|derives|");
    assert_string_equal(ask_sqlite(fixture, "PRAGMA integrity_check"), "ok|");
}

static void refuses_what_it_cannot_read(void **state)
{
    Fixture *fixture = *state;
    const char *folder = fixture->scratch->folder;
    assert_null(store_open(folder, &fixture->error));
    assert_contains(fixture->error.message, "there is no index at");
    const char *const strangers[] = {"", "some text"};
    for (size_t i = 0; i < COUNT_OF(strangers); i++) {
        scratch_write(fixture->scratch, "index.db", strangers[i]);
        assert_null(store_open(folder, &fixture->error));
        assert_contains(fixture->error.message, "index.db is damaged");
    }

    link_and_open(fixture);
    ask_sqlite(fixture, "PRAGMA user_version = 99");
    LinkTotals totals;
    assert_false(sample_try_link(&fixture->sample, folder, &totals, &fixture->error));
    assert_contains(fixture->error.message, "index.db has index format 99");
    assert_null(store_open(folder, &fixture->error));
    assert_contains(fixture->error.message, "index.db has index format 99");
}

static void keeps_its_view_while_the_index_is_replaced(void **state)
{
    Fixture *fixture = *state;
    const char *folder = scratch_path(fixture->scratch, "odd ?#% name");
    sample_file(&fixture->sample, "a.c", "old");
    sample_link(&fixture->sample, folder);
    assert_int_equal(chmod(folder, 0555), 0);
    fixture->store = store_open(folder, &fixture->error);
    assert_int_equal(chmod(folder, 0755), 0);
    assert_non_null(fixture->store);
    sample_link(&fixture->sample, folder);
    assert_false(store_is_stale(fixture->store));

    sample_file(&fixture->sample, "a.c", "new");
    sample_link(&fixture->sample, folder);
    assert_true(store_is_stale(fixture->store));
    const StoredFile *file = file_at(fixture, "a.c");
    assert_true(store_chunk_text(fixture->store, file, 0, &fixture->seen, &fixture->error));
    assert_string_equal(seen(fixture), "old");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        store_test(describes_the_run),
        store_test(finds_files_by_path),
        store_test(counts_every_kind_of_line),
        store_test(reads_any_window_of_a_long_file),
        store_test(keeps_details_and_includes),
        store_test(gives_places_in_path_order_with_distinct_counts),
        store_test(lists_neither_locals_nor_stand_ins),
        store_test(gives_each_relation_once_in_both_directions),
        store_test(offers_the_documented_views),
        store_test(refuses_what_it_cannot_read),
        store_test(keeps_its_view_while_the_index_is_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
