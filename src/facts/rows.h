/* Turns a list of facts of one kind into bytes and back: a count, and then a row for each fact.
 * Fragments and the index's chunks share these rows, and differ in how they set up the writer and
 * the reader. facts/kinds.h says what each kind's row holds. */
#ifndef REFSCOPE_FACTS_ROWS_H
#define REFSCOPE_FACTS_ROWS_H

#include "base/map.h"
#include "facts/model.h"
#include "facts/sections.h"

/* The tags of the two sections that FACT_KINDS does not list. */
enum { SECTION_SYMBOLS = 1, SECTION_INACTIVE = 2 };

/* A row gives a symbol as one of these, or as KNOWN_SYMBOL plus its index in a list of ids. A new
 * symbol is the first of that list that no row has named yet. */
enum { NO_SYMBOL, NEW_SYMBOL, KNOWN_SYMBOL };

typedef struct {
    Buffer *out;
    bool is_fragment; /* then each row says which part of a prelude gave it */
    uint32_t start;   /* the offset from which each list's first step counts */
    Hashes ids;       /* the symbols named so far */
    Map indexes;      /* from an id to its place in `ids` */

    uint32_t offset; /* these two are of the row before */
    SymbolId container;
} RowWriter;

void row_writer_release(RowWriter *writer);

typedef struct {
    Reader wire;
    bool is_fragment;
    Slice counted; /* the parts whose rows are kept, for part_counts */
    Arena *arena;  /* takes copies of the strings; without one, they point into the bytes */
    /* Facts must start from `start` and before `end`, and end within `file_size`. */
    uint32_t start, end, file_size;
    const Hashes *ids;
    size_t next_new_id;

    uint32_t offset; /* these two are of the row before */
    SymbolId container;
} RowReader;

/* For each kind, such as rows_put_details and rows_take_details. The first takes sorted facts. The
 * second appends to `list`, as part 0, and leaves any fault in the reader's `wire`. */
#define DECLARE_ROWS(tag, Type, kind, name)                                                        \
    void rows_put_##name(RowWriter *writer, const Type *facts, size_t count);                      \
    void rows_take_##name(RowReader *reader, Type##Rows *list);
FACT_KINDS(DECLARE_ROWS)
#undef DECLARE_ROWS

/* ---- What rows are made of ---- */

/* A step from the offset before, which must not be greater. */
static inline void row_put_offset(RowWriter *writer, uint32_t offset)
{
    wire_put_number(writer->out, offset - writer->offset);
    writer->offset = offset;
}

static inline uint32_t row_take_offset(RowReader *reader)
{
    reader->offset += wire_index(&reader->wire, reader->end - reader->offset);
    return reader->offset;
}

/* The length of something that starts at `offset` and ends within the file. */
static inline uint32_t row_take_length(RowReader *reader, uint32_t offset)
{
    Reader *wire = &reader->wire;
    return (uint32_t)wire_at_most(wire, wire_number(wire), reader->file_size - offset);
}

/* Gives the number by which a row names the symbol. */
static inline uint32_t row_writer_add_symbol(RowWriter *writer, SymbolId id)
{
    uint32_t index = map_intern(&writer->indexes, id, (uint32_t)writer->ids.count);
    if (index < writer->ids.count)
        return KNOWN_SYMBOL + index;
    vector_push(&writer->ids, id);
    return NEW_SYMBOL;
}

static inline void row_put_symbol(RowWriter *writer, SymbolId id)
{
    wire_put_number(writer->out, id ? row_writer_add_symbol(writer, id) : NO_SYMBOL);
}

static inline SymbolId row_take_optional_symbol(RowReader *reader)
{
    uint64_t number = wire_number(&reader->wire);
    if (number == NO_SYMBOL)
        return 0;
    uint64_t index = number == NEW_SYMBOL ? reader->next_new_id++ : number - KNOWN_SYMBOL;
    if (index < reader->ids->count)
        return reader->ids->items[index];
    wire_fail(&reader->wire);
    return 0;
}

static inline SymbolId row_take_symbol(RowReader *reader)
{
    SymbolId id = row_take_optional_symbol(reader);
    if (!id)
        wire_fail(&reader->wire);
    return id;
}

static inline const char *row_take_string(RowReader *reader)
{
    const char *text = wire_string(&reader->wire);
    if (!*text)
        return "";
    return reader->arena ? arena_string(reader->arena, text) : text;
}

static inline Slice row_take_bytes(RowReader *reader)
{
    Slice bytes = wire_slice(&reader->wire);
    return reader->arena ? (Slice){arena_slice(reader->arena, bytes), bytes.length} : bytes;
}

#endif
