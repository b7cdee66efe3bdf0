/* Finds symbols, and tells where they stand and how they are related. */
#include "store/handle.h"

#include "store/place.h"
#include "store/search.h"

#define SYMBOL_COLUMNS                                                                             \
    "id, kind, flags, definitions, declarations, uses, name, coalesce(qualified, scope || name)"

static Statement select_related_to(Store *store, RelationKind kind, SymbolId to)
{
    Statement select = sql_start(
        store->database, "SELECT DISTINCT source FROM relation WHERE target = ? AND kind = ?");
    sql_bind_number(&select, to);
    sql_bind_number(&select, kind);
    return select;
}

/* Reads SYMBOL_COLUMNS. The strings last until the next row. */
static StoredSymbol take_symbol(Store *store, Statement *row)
{
    StoredSymbol stored = {.symbol.id = sql_number(row)};
    stored.symbol.kind = (SymbolKind)sql_index(row, KIND_COUNT);
    stored.symbol.flags = (uint32_t)sql_number(row);
    stored.definitions = (uint32_t)sql_number(row);
    stored.declarations = (uint32_t)sql_number(row);
    stored.uses = (uint32_t)sql_number(row);
    stored.symbol.name = sql_string(row);
    stored.symbol.qualified = sql_string(row);
    if (stored.symbol.flags & SYMBOL_OPEN) {
        Statement twins = select_related_to(store, RELATION_TWIN, stored.symbol.id);
        stored.has_twins = sql_next_row(&twins);
        sql_finish(&twins);
    }
    return stored;
}

static StoredSymbol copy_symbol(Arena *arena, StoredSymbol stored)
{
    stored.symbol.name = arena_string(arena, stored.symbol.name);
    stored.symbol.qualified = arena_string(arena, stored.symbol.qualified);
    return stored;
}

static Statement select_symbol(Store *store, SymbolId id)
{
    Statement select =
        sql_start(store->database, "SELECT " SYMBOL_COLUMNS " FROM symbol WHERE id = ?");
    sql_bind_number(&select, id);
    return select;
}

bool store_symbol(Store *store, SymbolId id, Arena *arena, StoredSymbol *found, Error *error)
{
    *found = (StoredSymbol){.symbol = {.name = "", .qualified = ""}};
    Statement select = select_symbol(store, id);
    if (sql_next_row(&select))
        *found = copy_symbol(arena, take_symbol(store, &select));
    sql_finish(&select);
    return sql_check(store->database, error);
}

bool store_symbols_named(Store *store, const char *name, Arena *arena, StoredSymbols *found,
                         Error *error)
{
    Statement select =
        sql_start(store->database, "SELECT " SYMBOL_COLUMNS " FROM symbol"
                                   " WHERE listed AND name = ?1 COLLATE NOCASE AND +name = ?1");
    sql_bind_string(&select, name);
    while (sql_next_row(&select)) {
        StoredSymbol stored = take_symbol(store, &select);
        if (!stored.has_twins)
            vector_push(found, copy_symbol(arena, stored));
    }
    sql_finish(&select);
    return sql_check(store->database, error);
}

static bool visit_rows(Store *store, Statement select, SymbolVisitor visit, void *context,
                       Error *error)
{
    while (sql_next_row(&select)) {
        StoredSymbol stored = take_symbol(store, &select);
        if (sql_failed(store->database) || !visit(context, &stored))
            break;
    }
    sql_finish(&select);
    return sql_check(store->database, error);
}

bool store_each_namesake(Store *store, const char *name, SymbolVisitor visit, void *context,
                         Error *error)
{
    Statement select = sql_start(store->database, "SELECT " SYMBOL_COLUMNS " FROM symbol"
                                                  " WHERE listed AND name = ? COLLATE NOCASE");
    sql_bind_string(&select, name);
    return visit_rows(store, select, visit, context, error);
}

bool store_each_symbol(Store *store, SymbolVisitor visit, void *context, Error *error)
{
    Statement select = sql_start(store->database, "SELECT " SYMBOL_COLUMNS " FROM symbol");
    return visit_rows(store, select, visit, context, error);
}

/* The index of names would lead to the rows in no useful order. */
bool store_each_unused_symbol(Store *store, SymbolVisitor visit, void *context, Error *error)
{
    Statement select =
        sql_start(store->database, "SELECT " SYMBOL_COLUMNS " FROM symbol NOT INDEXED"
                                   " WHERE listed AND definitions > 0 AND uses = 0");
    return visit_rows(store, select, visit, context, error);
}

/* ---- Places ---- */

/* A walk over the entries of one symbol. */
typedef struct {
    Statement row;
    Reader places;
    FileId file;
    PlaceHead head;
    Reader chunks;
} EntryWalk;

static EntryWalk start_walk(Store *store, SymbolId id)
{
    EntryWalk walk = {.row = sql_start(store->database, "SELECT places FROM symbol WHERE id = ?")};
    sql_bind_number(&walk.row, id);
    walk.places = wire_reader(sql_next_row(&walk.row) ? sql_blob(&walk.row) : slice_of(""));
    return walk;
}

static bool next_entry(EntryWalk *walk)
{
    Slice entry;
    if (walk->chunks.damaged || !places_take_entry(&walk->places, &walk->file, &entry))
        return false;
    walk->chunks = wire_reader(entry);
    walk->head = place_take_head(&walk->chunks);
    return !walk->chunks.damaged;
}

static bool finish_walk(Store *store, EntryWalk *walk, Error *error)
{
    if (walk->places.damaged || walk->chunks.damaged)
        sql_report_damage(store->database, "a symbol's places are unreadable");
    sql_finish(&walk->row);
    return sql_check(store->database, error);
}

static int compare_places(const void *left, const void *right)
{
    return strcmp(((const SymbolPlace *)left)->file->path,
                  ((const SymbolPlace *)right)->file->path);
}

bool store_places(Store *store, SymbolId id, uint32_t holds, Arena *arena, SymbolPlaces *places,
                  Error *error)
{
    size_t first = places->count;
    VECTOR(PlaceChunk) wanted = {0};
    EntryWalk walk = start_walk(store, id);
    while (next_entry(&walk)) {
        wanted.count = 0;
        PlaceChunk chunk = {0};
        while (place_take_chunk(&walk.chunks, &chunk))
            if (chunk.holds & holds)
                vector_push(&wanted, chunk);
        const StoredFile *file = wanted.count ? store_named_file(store, walk.file) : NULL;
        if (file && chunk.chunk >= file->chunk_count)
            wire_fail(&walk.chunks);
        else if (file)
            vector_push(places,
                        (SymbolPlace){file, walk.head.counts, (uint32_t)wanted.count,
                                      arena_copy(arena, wanted.items, wanted.count, sizeof chunk)});
    }
    vector_release(&wanted);
    vector_sort_from(places, first, compare_places);
    return finish_walk(store, &walk, error);
}

static int compare_mentions(const void *left, const void *right)
{
    return strcmp(((const Mention *)left)->file->path, ((const Mention *)right)->file->path);
}

bool store_mentions(Store *store, const char *name, Mentions *mentions, Error *error)
{
    size_t first = mentions->count;
    EntryWalk walk = start_walk(store, symbol_id_of_name(slice_of(name)));
    while (next_entry(&walk)) {
        uint32_t line = walk.head.mention_line;
        const StoredFile *file = line ? store_named_file(store, walk.file) : NULL;
        if (file && line > file->lines)
            wire_fail(&walk.chunks);
        else if (file)
            vector_push(mentions, (Mention){file, line, walk.head.mention_reason});
    }
    vector_sort_from(mentions, first, compare_mentions);
    return finish_walk(store, &walk, error);
}

/* ---- Relations ---- */

static bool read_ids(Store *store, Statement *select, Hashes *ids, Error *error)
{
    while (sql_next_row(select))
        vector_push(ids, sql_number(select));
    sql_finish(select);
    return sql_check(store->database, error);
}

bool store_related_from(Store *store, RelationKind kind, SymbolId from, Hashes *ids, Error *error)
{
    Statement select = sql_start(
        store->database, "SELECT DISTINCT target FROM relation WHERE source = ? AND kind = ?");
    sql_bind_number(&select, from);
    sql_bind_number(&select, kind);
    return read_ids(store, &select, ids, error);
}

bool store_related_to(Store *store, RelationKind kind, SymbolId to, Hashes *ids, Error *error)
{
    Statement select = select_related_to(store, kind, to);
    return read_ids(store, &select, ids, error);
}

#define IN_BUILD " AND kind = ? AND (SELECT role FROM file WHERE id = relation.file) = ?"

bool store_related_in_build(Store *store, RelationKind kind, SymbolId id, bool is_from, Hashes *ids,
                            Error *error)
{
    Statement select =
        sql_start(store->database,
                  is_from ? "SELECT DISTINCT target FROM relation WHERE source = ?" IN_BUILD
                          : "SELECT DISTINCT source FROM relation WHERE target = ?" IN_BUILD);
    sql_bind_number(&select, id);
    sql_bind_number(&select, kind);
    sql_bind_number(&select, FILE_COMPILED);
    return read_ids(store, &select, ids, error);
}

static FileRelation take_relation(Store *store, Statement *row)
{
    FileRelation found = {.file = store_named_file(store, sql_index(row, UINT32_MAX))};
    found.relation.kind = (RelationKind)sql_index(row, RELATION_COUNT);
    found.relation.from = sql_number(row);
    found.relation.to = sql_number(row);
    Slice bytes = sql_blob(row);
    Reader reader = wire_reader(bytes);
    if (bytes.length)
        found.relation.handover = handover_take(&reader);
    if (!wire_done(&reader) || (found.file && found.relation.handover.place > found.file->size))
        sql_report_damage(store->database, "a relation is unreadable");
    return found;
}

bool store_handovers(Store *store, SymbolId id, bool is_from, FileRelations *found, Error *error)
{
    Statement select =
        sql_start(store->database,
                  store->file.reader->select_relations[is_from ? RELATIONS_FROM : RELATIONS_TO]);
    sql_bind_number(&select, id);
    sql_bind_number(&select, RELATION_STORED_IN);
    sql_bind_number(&select, RELATION_PASSED);
    while (sql_next_row(&select)) {
        FileRelation relation = take_relation(store, &select);
        if (!sql_failed(store->database))
            vector_push(found, relation);
    }
    sql_finish(&select);
    return sql_check(store->database, error);
}

bool store_file_relations(Store *store, const StoredFile *file, Relations *relations, Error *error)
{
    Statement select =
        sql_start(store->database, store->file.reader->select_relations[RELATIONS_IN_FILE]);
    sql_bind_number(&select, file->id);
    while (sql_next_row(&select)) {
        Relation relation = take_relation(store, &select).relation;
        vector_push(relations, relation);
    }
    sql_finish(&select);
    return sql_check(store->database, error);
}
