#include "facts/fragment.h"

#include "facts/rows.h"

static void put_symbols(RowWriter *writer, const Facts *facts)
{
    Buffer *out = writer->out;
    size_t start = out->length;
    if (!facts->symbols.count)
        return;
    wire_put_number(out, facts->symbols.count);
    map_reserve(&writer->indexes, facts->symbols.count);
    vector_each (symbol, &facts->symbols) {
        row_writer_add_symbol(writer, symbol->id);
        wire_put_hash(out, symbol->id);
        wire_put_number(out, symbol->kind);
        wire_put_number(out, symbol->flags);
        wire_put_string(out, symbol->qualified);
        wire_put_number(out, strlen(symbol->name)); /* It ends the qualified name. */
    }
    section_finish(out, start, SECTION_SYMBOLS);
}

void fragment_encode(const Facts *facts, Buffer *out)
{
    RowWriter writer = {.out = out, .is_fragment = true};
    put_symbols(&writer, facts);
#define PUT_SECTION(tag, Type, kind, name)                                                         \
    if (facts->name.count) {                                                                       \
        size_t start = out->length;                                                                \
        rows_put_##name(&writer, facts->name.items, facts->name.count);                            \
        section_finish(out, start, tag);                                                           \
    }
    FACT_KINDS(PUT_SECTION)
    row_writer_release(&writer);
}

static void take_symbols(RowReader *reader, Facts *facts, Hashes *ids)
{
    enum { FEWEST_SYMBOL_BYTES = 13 };
    Reader *wire = &reader->wire;
    size_t left = wire_row_count(wire, FEWEST_SYMBOL_BYTES);
    vector_reserve(ids, left);
    vector_reserve(&facts->symbols, left);
    for (; left; left--) {
        Symbol symbol = {.id = wire_hash(wire)};
        if (!symbol.id)
            wire_fail(wire);
        symbol.kind = (SymbolKind)wire_index(wire, KIND_COUNT);
        symbol.flags = wire_u32(wire);
        symbol.qualified = row_take_string(reader);
        size_t length = strlen(symbol.qualified);
        symbol.name = symbol.qualified + length - wire_index(wire, length + 1);
        vector_push(ids, symbol.id);
        vector_push(&facts->symbols, symbol);
    }
    reader->next_new_id = ids->count; /* All are known, so a row that names a new one is damaged. */
}

bool fragment_decode(Slice bytes, Slice counted, Facts *facts)
{
    Sections sections = sections_split(bytes);
    Hashes ids = {0};
    RowReader reader = {.is_fragment = true,
                        .counted = counted,
                        .arena = &facts->arena,
                        .end = UINT32_MAX,
                        .file_size = UINT32_MAX,
                        .ids = &ids};
    if (sections_enter(&sections, SECTION_SYMBOLS, &reader.wire)) {
        take_symbols(&reader, facts, &ids);
        sections_leave(&sections, &reader.wire);
    }
#define TAKE_SECTION(tag, Type, kind, name)                                                        \
    if (sections_enter(&sections, tag, &reader.wire)) {                                            \
        rows_take_##name(&reader, &facts->name);                                                   \
        sections_leave(&sections, &reader.wire);                                                   \
    }
    FACT_KINDS(TAKE_SECTION)
    vector_release(&ids);
    return !sections.damaged;
}
