/* Merges postings into a symbol's row. All of the row but its names follows from its entries, so it
 * does not show the order in which files came and went. */
#include "store/draft_state.h"

#include "store/place.h"

/* Starting and ending a statement costs more than a row does, so new rows are written in batches.
 */
enum { BATCH_ROWS = 32 };
#define REPLACE_SYMBOLS                                                                            \
    "REPLACE INTO symbol (id, definitions, declarations, uses, places,"                            \
    " listed, kind, flags, name, scope, qualified) VALUES "
#define ONE_ROW "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
#define TWICE(rows) rows ", " rows
#define BATCH TWICE(TWICE(TWICE(TWICE(TWICE(ONE_ROW)))))

static bool is_counted(const SymbolRow *row)
{
    return row->places.length && !symbol_is_bare_name(&row->summary.symbol);
}

static SymbolRow read_row(Database *database, SymbolId id, Arena *arena)
{
    SymbolRow row = {.summary.symbol.id = id};
    Statement select =
        sql_start(database, "SELECT definitions, declarations, uses, kind, flags, name,"
                            " coalesce(qualified, scope || name), places"
                            " FROM symbol WHERE id = ?");
    sql_bind_number(&select, id);
    if (sql_next_row(&select)) {
        Symbol *symbol = &row.summary.symbol;
        row.summary.definitions = (uint32_t)sql_number(&select);
        row.summary.declarations = (uint32_t)sql_number(&select);
        row.summary.uses = (uint32_t)sql_number(&select);
        symbol->kind = (SymbolKind)sql_index(&select, KIND_COUNT);
        symbol->flags = (uint32_t)sql_number(&select);
        symbol->name = arena_string(arena, sql_string(&select));
        symbol->qualified = arena_string(arena, sql_string(&select));
        row.places = sql_blob(&select);
        row.places.data = arena_slice(arena, row.places);
    }
    sql_finish(&select);
    return row;
}

/* False if the old entries are damaged. It sets `*keeps_old` if any of them stays. */
static bool merge_entries(Slice old, const Posting *posting, const Posting *end, Buffer *out,
                          bool *keeps_old)
{
    Reader reader = wire_reader(old);
    FileId old_file = 0;
    FileId written = 0;
    Slice old_entry = {0};
    bool has_old = places_take_entry(&reader, &old_file, &old_entry);
    while (has_old || posting < end) {
        bool is_posted = posting < end && (!has_old || posting->file <= old_file);
        FileId file = is_posted ? posting->file : old_file;
        Slice entry = is_posted ? (posting++)->entry : old_entry;
        *keeps_old |= !is_posted;
        if (entry.length) {
            places_put_entry(out, written, file, entry);
            written = file;
        }
        if (has_old && old_file == file)
            has_old = places_take_entry(&reader, &old_file, &old_entry);
    }
    return !reader.damaged;
}

/* Names follow from the id. Should files differ all the same, a definition's names win. */
static void choose_names(Symbol *symbol, const Posting *posting, const Posting *end)
{
    for (; posting < end; posting++) {
        Reader entry = wire_reader(posting->entry);
        bool defines = place_take_head(&entry).counts.definitions > 0;
        if (defines || (posting->entry.length && !symbol->name)) {
            symbol->name = posting->name;
            symbol->qualified = posting->qualified;
        }
        if (defines)
            return;
    }
}

static void bind_counts(Statement *statement, const SymbolRow *row)
{
    sql_bind_number(statement, row->summary.symbol.id);
    sql_bind_number(statement, row->summary.definitions);
    sql_bind_number(statement, row->summary.declarations);
    sql_bind_number(statement, row->summary.uses);
    sql_bind_blob(statement, row->places);
}

/* A qualified name that ends in the plain one is stored as just its scope. */
static void bind_row(Statement *statement, const SymbolRow *row)
{
    const Symbol *symbol = &row->summary.symbol;
    Slice qualified = slice_of(symbol->qualified);
    bool is_regular = slice_ends_with(qualified, symbol->name);
    size_t scope_length = is_regular ? qualified.length - strlen(symbol->name) : 0;
    bind_counts(statement, row);
    sql_bind_number(statement, symbol_is_listed(symbol));
    sql_bind_number(statement, symbol->kind);
    sql_bind_number(statement, symbol->flags);
    sql_bind_string(statement, symbol->name);
    sql_bind_text(statement, slice_range(qualified, 0, scope_length));
    sql_bind_string(statement, is_regular ? NULL : symbol->qualified);
}

void draft_flush_symbols(Draft *draft)
{
    size_t rows = draft->batch.count == BATCH_ROWS ? BATCH_ROWS : 1;
    for (size_t done = 0; done < draft->batch.count;) {
        Statement replace =
            sql_start(draft->database, rows == 1 ? REPLACE_SYMBOLS ONE_ROW : REPLACE_SYMBOLS BATCH);
        for (size_t i = 0; i < rows; i++)
            bind_row(&replace, &draft->batch.items[done++]);
        sql_run(&replace);
    }
    draft->batch.count = 0;
    arena_release(&draft->batch_arena);
}

static void replace_row(Draft *draft, SymbolRow row)
{
    Symbol *symbol = &row.summary.symbol;
    symbol->name = arena_string(&draft->batch_arena, symbol->name);
    symbol->qualified = arena_string(&draft->batch_arena, symbol->qualified);
    row.places.data = arena_slice(&draft->batch_arena, row.places);
    vector_push(&draft->batch, row);
    if (draft->batch.count == BATCH_ROWS)
        draft_flush_symbols(draft);
}

static bool is_same_symbol(const Symbol *left, const Symbol *right)
{
    return left->kind == right->kind && left->flags == right->flags &&
           string_equal(left->name, right->name) && string_equal(left->qualified, right->qualified);
}

static bool has_same_counts(const StoredSymbol *left, const StoredSymbol *right)
{
    return left->definitions == right->definitions && left->declarations == right->declarations &&
           left->uses == right->uses;
}

/* Touches as little as it can, above all of the index of names. */
static void write_row(Draft *draft, const SymbolRow *old, const SymbolRow *row)
{
    Database *database = draft->database;
    const Symbol *symbol = &row->summary.symbol;
    bool is_same =
        old->places.length && row->places.length && is_same_symbol(&old->summary.symbol, symbol);
    if (!row->places.length) {
        Statement delete = sql_start(database, "DELETE FROM symbol WHERE id = ?");
        sql_bind_number(&delete, symbol->id);
        sql_run(&delete);
    } else if (!is_same) {
        replace_row(draft, *row);
    } else if (!slice_equal(old->places, row->places)) {
        Statement update = sql_start(database, "UPDATE symbol SET definitions = ?2, declarations"
                                               " = ?3, uses = ?4, places = ?5 WHERE id = ?1");
        bind_counts(&update, row);
        sql_run(&update);
    }
    bool is_in_a_list = (old->places.length && symbol_is_listed(&old->summary.symbol)) ||
                        (row->places.length && symbol_is_listed(symbol));
    if (is_in_a_list && !(is_same && has_same_counts(&old->summary, &row->summary)))
        draft_note_name(draft, symbol->id);
}

void draft_change_symbol(Draft *draft, const Posting *postings, size_t count)
{
    Database *database = draft_database(draft);
    if (!database)
        return;
    Arena arena = {0};
    SymbolRow old = {.summary.symbol.id = postings->symbol};
    if (draft->has_old)
        old = read_row(database, postings->symbol, &arena);
    SymbolRow row = old;
    buffer_set_length(&draft->bytes, 0);
    bool keeps_old = false;
    bool is_sound =
        merge_entries(old.places, postings, postings + count, &draft->bytes, &keeps_old);
    /* The old names go with the last old entry, since they may have become private. */
    if (!keeps_old)
        row.summary.symbol.name = row.summary.symbol.qualified = NULL;
    choose_names(&row.summary.symbol, postings, postings + count);
    row.places = buffer_slice(&draft->bytes);
    if (is_sound && places_summarize(row.places, &row.summary))
        write_row(draft, &old, &row);
    else
        sql_report_damage(database, "a symbol's places are unreadable");
    draft->symbol_count = draft->symbol_count + is_counted(&row) - is_counted(&old);
    arena_release(&arena);
}
