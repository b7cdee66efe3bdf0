/* A stored cell has only a range and a value. Its text is the file's, and the symbols that it names
 * are the occurrences in that range. */
#include "query/tables/internal.h"

#include "text/lexer.h"

#include <inttypes.h>

typedef VECTOR(CellName) CellNames;

const CodedCell *cell_in_column(const CodedRow *row, size_t column)
{
    static const CodedCell omitted = {0};
    return column < row->cell_count ? &row->cells[column] : &omitted;
}

const char *cell_value(Arena *arena, const CodedCell *coded)
{
    if (!(coded->flags & CELL_HAS_VALUE))
        return NULL;
    if (coded->flags & CELL_NEGATIVE)
        return arena_format(arena, "%" PRId64, (int64_t)coded->value);
    return arena_format(arena, "%" PRIu64, coded->value);
}

/* Types and namespaces only qualify what a cell names. */
static bool is_value(SymbolKind kind)
{
    return kind == KIND_ENUMERATOR || kind == KIND_MACRO || kind == KIND_VARIABLE ||
           kind == KIND_FUNCTION || kind == KIND_METHOD || kind == KIND_FIELD;
}

/* A file that is included several times gives its tokens a meaning in each place. */
static bool belongs_to(const Table *table, const Occurrence *occurrence, const Symbol *symbol)
{
    return is_value(symbol->kind) &&
           (symbol->kind == KIND_MACRO || (table->symbol->flags & SYMBOL_LOCAL) ||
            occurrence->container == table->symbol->id);
}

/* The starts are offsets in the file. */
static void find_names(Query *query, const Table *table, const StoredFile *file,
                       const CodedCell *coded, CellNames *names)
{
    VECTOR(Occurrence) uses = {0};
    for (uint32_t chunk = stored_chunk_of_offset(file, coded->start);
         chunk < file->chunk_count && file->chunks[chunk].offset < coded->end; chunk++) {
        OccurrenceList within =
            occurrences_between(chunk_facts(query, file, chunk), coded->start, coded->end);
        vector_each (occurrence, &within)
            if ((occurrence->roles & (ROLE_USE | ROLE_IMPLICIT | ROLE_WRITE)) == ROLE_USE)
                vector_push(&uses, *occurrence);
    }
    vector_each (use, &uses) {
        EntryList meanings = meanings_of(query, use->symbol);
        for (size_t i = 0; i < meanings.count; i++) {
            const Symbol *symbol = &meanings.items[i]->symbol;
            bool repeats = names->count && vector_last(names).symbol == symbol &&
                           vector_last(names).start == use->offset;
            if (!repeats && belongs_to(table, use, symbol))
                vector_push(names, (CellName){symbol, use->offset, 0});
        }
    }
    vector_release(&uses);
}

/* Joins the tokens on one line, and moves each name to where its token now stands. */
static void join_tokens(Slice source, uint32_t base, CellNames *names, Buffer *out)
{
    Lexer lexer = lexer_start(source, 0);
    lexer.at_line_start = false;
    uint32_t end = 0;
    size_t next = 0;
    for (Token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END;) {
        if (token.offset > end && out->length)
            buffer_add_byte(out, ' ');
        end = token.offset + token.length;
        for (; next < names->count && names->items[next].start - base < end; next++) {
            names->items[next].start = (uint32_t)out->length;
            names->items[next].length = token.length;
        }
        buffer_add_slice(out, token_text(source, token));
    }
    names->count = next;
    for (size_t i = 0; i < out->length; i++)
        if ((unsigned char)out->data[i] < ' ')
            out->data[i] = ' ';
}

static void add_supplied_names(Query *query, const CodedCell *coded, CellNames *names)
{
    for (size_t i = 0; i < coded->symbol_count; i++) {
        const SymbolEntry *entry = entry_find(query, coded->symbols[i]);
        bool is_new = entry && is_value(entry->symbol.kind);
        vector_each (name, names)
            is_new = is_new && name->symbol != &entry->symbol;
        if (!is_new)
            continue;
        bool is_shown = coded->text && string_equal(coded->text, entry->symbol.name);
        vector_push(names,
                    (CellName){&entry->symbol, 0, is_shown ? (uint32_t)strlen(coded->text) : 0});
    }
}

TableCell cell_read(Query *query, const Table *table, const StoredFile *file,
                    const CodedCell *coded, Arena *arena)
{
    TableCell cell = {.text = "",
                      .value = cell_value(arena, coded),
                      .is_real = coded->flags & CELL_IS_REAL,
                      .real = coded->flags & CELL_IS_REAL ? cell_real(coded->value) : 0,
                      .omitted = !(coded->flags & CELL_WRITTEN),
                      .item_name = coded->name ? arena_string(arena, coded->name) : NULL,
                      .item_count = coded->item_count};
    TableCell *items = cell.item_count ? arena_allocate(arena, cell.item_count, sizeof cell) : NULL;
    for (size_t i = 0; i < cell.item_count; i++)
        items[i] = cell_read(query, table, file, &coded->items[i], arena);
    cell.items = items;
    if (coded->path)
        file = query_file(query, coded->path);
    if (cell.omitted || !file || coded->end > file->size)
        return cell;

    cell.place = position_at(query, file, coded->start);
    CellNames names = {0};
    Buffer source = {0};
    Buffer text = {0};
    if (!coded->text) {
        find_names(query, table, file, coded, &names);
        add_file_text(query, file, coded->start, coded->end, &source);
        join_tokens(buffer_slice(&source), coded->start, &names, &text);
    }
    add_supplied_names(query, coded, &names);
    cell.text = arena_string(arena, coded->text ? coded->text : buffer_string(&text));
    cell.names = arena_copy(arena, names.items, names.count, sizeof *names.items);
    cell.name_count = names.count;
    vector_release(&names);
    buffer_release(&source);
    buffer_release(&text);
    return cell;
}
