/* Much is stored twice: what a chunk holds is in its symbols' places too, and its text in the
 * search index and the table of words. Each side of such a pair is added up as a sum of hashes,
 * which needs neither memory nor an order, and the two sums must be equal. */
#include "store/verify.h"

#include "base/frame.h"
#include "base/hash.h"
#include "facts/bindings.h"
#include "facts/records.h"
#include "store/file_words.h"
#include "store/handle.h"
#include "store/name_list.h"
#include "store/place.h"
#include "store/trigram.h"

typedef struct {
    Store *store;
    Database *database;
    Buffer text;
    ChunkFacts facts;
    uint64_t places;    /* the sum by the chunks, less that by the symbols */
    uint64_t documents; /* the same for the documents and the search index */
    WordSums words;     /* by the table */
    size_t files_with_words;
    uint64_t chunks, fact_chunks, symbols, steps;
} Audit;

static void expect(Audit *audit, bool holds, const char *otherwise)
{
    if (!holds)
        sql_report_damage(audit->database, otherwise);
}

/* ---- Files ---- */

static uint64_t place_hash(SymbolId symbol, uint64_t chunk, uint32_t holds)
{
    return hash_add_number(hash_add_number(symbol, chunk), holds);
}

static uint64_t sum_places(const ChunkFacts *facts, uint64_t chunk)
{
    Map holds = {0};
    vector_each (id, &facts->symbols)
        map_put(&holds, *id, 0);
    vector_each (occurrence, &facts->occurrences) {
        SymbolId caller = occurrence->roles & ROLE_CALL ? occurrence->container : 0;
        map_put(&holds, occurrence->symbol,
                map_intern(&holds, occurrence->symbol, 0) | (occurrence->roles & ROLE_CLASSES));
        if (caller)
            map_put(&holds, caller, map_get(&holds, caller) | HOLDS_CALLEE);
    }
    uint64_t sum = 0;
    vector_each (id, &facts->symbols)
        sum += map_get(&holds, *id) ? place_hash(*id, chunk, map_get(&holds, *id)) : 0;
    map_release(&holds);
    return sum;
}

/* `audit->text` is all of the file's. */
static void verify_words(Audit *audit, const StoredFile *file, const Facts *facts,
                         const Spans *inactive)
{
    WordSum stored = word_sum_of(&audit->words, file);
    audit->files_with_words += stored.count > 0;
    if (!audit->store->meta.has_names || !file_may_have_words(file->path, file->withheld)) {
        expect(audit, !stored.count && !facts->tags.count, "a file has names that it should not");
        return;
    }
    /* Another release may have scanned by other rules. */
    if (!audit->store->file.is_current || sql_failed(audit->database))
        return;
    WordEntries entries = {0};
    WordSum found = {0};
    file_words_find(file, buffer_slice(&audit->text), facts, inactive, &entries);
    vector_each (entry, &entries)
        word_sum_add(&found, entry);
    expect(audit, found.count == stored.count && found.digest == stored.digest,
           "the table of words does not fit the text");
    vector_release(&entries);
}

static void verify_macro_calls(Audit *audit, const StoredFile *file)
{
    Bindings bindings = {0};
    vector_each (call, &audit->facts.macro_calls)
        expect(audit,
               !file->withheld && bindings_decode(call->bindings, call->length, &bindings) &&
                   bindings_count(&bindings),
               "a macro's call is unreadable");
    bindings_release(&bindings);
}

/* Gives the count of its occurrences. */
static uint64_t verify_chunks(Audit *audit, const StoredFile *file)
{
    Facts facts = {0};
    Spans inactive = {0};
    buffer_set_length(&audit->text, 0);
    for (uint32_t chunk = 0; chunk < file->chunk_count && !sql_failed(audit->database); chunk++) {
        size_t start = audit->text.length;
        store_append_text(audit->store, file, chunk, &audit->text);
        Signature signature = {0};
        signature_add(&signature,
                      slice_range(buffer_slice(&audit->text), start, audit->text.length));
        audit->documents += document_hash(chunk_key(file->id, chunk), &signature);

        chunk_load_facts(audit->database, audit->store->file.reader, &audit->store->framer, file,
                         chunk, &audit->facts);
        audit->places += sum_places(&audit->facts, chunk_key(file->id, chunk));
        verify_macro_calls(audit, file);
        audit->fact_chunks += audit->facts.bytes.length > 0;
        file_words_keep_facts(&audit->facts, &facts, &inactive);
    }
    verify_words(audit, file, &facts, &inactive);
    vector_release(&inactive);
    if (audit->store->file.is_current && !sql_failed(audit->database))
        audit->steps += store_verify_steps(audit->store, file, buffer_slice(&audit->text), &facts);
    uint64_t occurrences = facts.occurrences.count;
    facts_release(&facts);
    audit->chunks += file->chunk_count;
    return occurrences;
}

static void verify_files(Audit *audit)
{
    Statement select =
        sql_start(audit->database, "SELECT id, size, lines, path_hash, occurrences FROM file");
    while (sql_next_row(&select)) {
        const StoredFile *file = store_named_file(audit->store, sql_index(&select, UINT32_MAX));
        expect(audit,
               file && file->id && sql_number(&select) == file->size &&
                   sql_number(&select) == file->lines &&
                   sql_number(&select) == hash_string(file->path) &&
                   sql_number(&select) == verify_chunks(audit, file),
               "a file's record does not fit its chunks");
    }
    sql_finish(&select);
    expect(audit, audit->files_with_words == audit->words.sums.count,
           "some words belong to no file");
}

static bool layouts_are_readable(Slice frame)
{
    Buffer bytes = {0};
    ClassLayouts layouts = {0};
    bool is_readable = frame_unpack(&bytes, frame, ATTACHMENT_SIZE_LIMIT) &&
                       class_layouts_decode(buffer_slice(&bytes), &layouts);
    vector_release(&layouts.fields);
    buffer_release(&bytes);
    return is_readable;
}

static void verify_attachments(Audit *audit)
{
    Statement select = sql_start(
        audit->database, "SELECT file, kind, ordinal, id >> 32, offset, frame FROM attachment");
    while (sql_next_row(&select)) {
        const StoredFile *file = store_named_file(audit->store, sql_index(&select, UINT32_MAX));
        uint64_t kind = sql_number(&select);
        bool has_layouts = sql_number(&select) == LAYOUTS_ORDINAL && kind == ATTACHMENT_RECORDS;
        buffer_set_length(&audit->text, 0);
        expect(audit,
               file && sql_number(&select) == file->id && kind < ATTACHMENT_KIND_COUNT &&
                   sql_number(&select) <= file->size &&
                   framer_unpack(&audit->store->framer, sql_blob(&select), ATTACHMENT_SIZE_LIMIT,
                                 &audit->text) &&
                   (!has_layouts || layouts_are_readable(buffer_slice(&audit->text))),
               "a table or a record is unreadable");
    }
    sql_finish(&select);
}

static void verify_branches(Audit *audit)
{
    SpanRows branches = {0};
    Statement select = sql_start(audit->database, "SELECT frame FROM attachment WHERE kind = ?");
    sql_bind_number(&select, ATTACHMENT_BRANCHES);
    while (sql_next_row(&select)) {
        branches.count = 0;
        buffer_set_length(&audit->text, 0);
        bool is_sound = framer_unpack(&audit->store->framer, sql_blob(&select),
                                      ATTACHMENT_SIZE_LIMIT, &audit->text) &&
                        branches_decode(buffer_slice(&audit->text), &branches) && branches.count;
        expect(audit, is_sound, "the branches that an #include reads are unreadable");
    }
    sql_finish(&select);
    vector_release(&branches);
}

/* ---- Symbols ---- */

static bool subtract_places(Audit *audit, SymbolId id, Slice places)
{
    Reader reader = wire_reader(places);
    Slice bytes;
    for (FileId at = 0; places_take_entry(&reader, &at, &bytes);) {
        const StoredFile *file = store_named_file(audit->store, at);
        Reader entry = wire_reader(bytes);
        if (!file || place_take_head(&entry).mention_line > file->lines)
            return false;
        for (PlaceChunk chunk = {0}; place_take_chunk(&entry, &chunk);)
            audit->places -= place_hash(id, chunk_key(at, chunk.chunk), chunk.holds);
        if (!wire_done(&entry))
            return false;
    }
    return places.length && wire_done(&reader);
}

static void verify_symbols(Audit *audit)
{
    Statement select = sql_start(audit->database, "SELECT id, places, kind, flags, definitions,"
                                                  " declarations, uses, listed FROM symbol");
    while (sql_next_row(&select)) {
        StoredSymbol sum = {.symbol.id = sql_number(&select)};
        Slice places = sql_blob(&select);
        expect(audit,
               places_summarize(places, &sum) && subtract_places(audit, sum.symbol.id, places),
               "a symbol's places are unreadable");
        const uint64_t columns[] = {sum.symbol.kind, sum.symbol.flags,
                                    sum.definitions, sum.declarations,
                                    sum.uses,        symbol_is_listed(&sum.symbol)};
        for (size_t i = 0; i < COUNT_OF(columns); i++)
            expect(audit, sql_number(&select) == columns[i],
                   "a symbol's row does not fit its places");
        audit->symbols += !symbol_is_bare_name(&sum.symbol);
    }
    sql_finish(&select);
    expect(audit, audit->places == 0, "the symbols' places do not fit the files' facts");
}

/* ---- The rest ---- */

static void verify_names(Audit *audit)
{
    Buffer stored = {0};
    for (uint32_t list = 0; list < NAME_LISTS; list++) {
        audit->store->file.reader->read_names(audit->database, list, &stored);
        name_list_make(audit->database, list, &audit->text);
        expect(audit, slice_equal(buffer_slice(&stored), buffer_slice(&audit->text)),
               "a list of names does not fit the symbols");
    }
    buffer_release(&stored);
}

static void verify_search(Audit *audit)
{
    Signature signature;
    Statement select = sql_start(audit->database, "SELECT DISTINCT id / ? FROM file");
    sql_bind_number(&select, PATH_RANGE_FILES);
    while (sql_next_row(&select)) {
        uint32_t range = sql_index(&select, UINT32_MAX);
        signature_of_paths(audit->database, range, &signature);
        audit->documents += document_hash(path_range_key(range), &signature);
    }
    sql_finish(&select);
    TrigramRows rows = {.database = audit->database, .framer = &audit->store->framer};
    expect(audit, audit->documents == trigram_sum_documents(&rows),
           "the search index does not fit the text");
    buffer_release(&rows.bytes);
}

static void verify_counts(Audit *audit)
{
    const StoreMeta *meta = &audit->store->meta;
    const struct {
        const char *select;
        uint64_t expected;
        const char *otherwise;
    } counts[] = {
        {"SELECT count(*) FROM text_chunk", audit->chunks, "some text belongs to no file"},
        {"SELECT count(*) FROM fact_chunk", audit->fact_chunks, "some facts belong to no file"},
        {"SELECT count(*) FROM stray WHERE file NOT IN (SELECT id FROM file)"
         " OR length(symbols) % 8",
         0, "a file's list of symbols is unreadable"},
        {"SELECT count(*) FROM inclusion LEFT JOIN file ON id = inclusion.file"
         " WHERE line NOT BETWEEN 1 AND ifnull(lines, 0)",
         0, "an #include lies in no file"},
        {"SELECT count(*) FROM relation WHERE file NOT IN (SELECT id FROM file)", 0,
         "a relation belongs to no file"},
        {"SELECT count(*) FROM file", meta->files, "the count of files is wrong"},
        {"SELECT sum(size) FROM file", meta->source_bytes, "the count of bytes is wrong"},
        {"SELECT sum(occurrences) FROM file", meta->occurrences,
         "the count of occurrences is wrong"},
    };
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        expect(audit, sql_query_number(audit->database, counts[i].select) == counts[i].expected,
               counts[i].otherwise);
    if (audit->store->file.is_current)
        expect(audit,
               sql_query_number(audit->database, "SELECT count(*) FROM macro_step") == audit->steps,
               "some steps of macros belong to no file");
    expect(audit, audit->symbols == meta->symbols, "the count of symbols is wrong");
}

static void verify_units(Audit *audit)
{
    Arena arena = {0};
    StoredUnits units = {0};
    store_read_units(audit->store, &arena, &units);
    vector_keep_if(unit, &units, unit_is_built(unit));
    expect(audit, units.count == store_meta(audit->store)->units, "the count of units is wrong");
    vector_release(&units);
    arena_release(&arena);
}

static void verify_range(Audit *audit, const char *text, uint32_t limit)
{
    Statement select = sql_start(audit->database, text);
    while (sql_next_row(&select))
        sql_index(&select, limit);
    sql_finish(&select);
}

bool store_verify(Store *store, Error *error)
{
    Audit audit = {.store = store, .database = store->database};
    format_verify(&store->file);
    sql_verify(store->database);
    store_add_word_sums(store, &audit.words);
    verify_files(&audit);
    verify_attachments(&audit);
    verify_branches(&audit);
    verify_symbols(&audit);
    verify_names(&audit);
    verify_search(&audit);
    verify_counts(&audit);
    verify_range(&audit, "SELECT DISTINCT kind FROM relation", RELATION_COUNT);
    verify_units(&audit);
    buffer_release(&audit.text);
    word_sums_release(&audit.words);
    chunk_facts_release(&audit.facts);
    return sql_check(store->database, error);
}
