/* All that is particular to each kind of fact in FACT_KINDS. The loops over the table call these by
 * name, so a kind that lacks one does not compile. Only src/facts includes this file.
 *
 *     KIND_compare   orders two facts, by every field that tells them apart, `part` included. A
 *                    kind that chunks hold goes by `offset` first.
 *     KIND_join      merges `next` into the fact before it, and says whether it could
 *     KIND_symbols   gives the symbols that a fact names, with 0 for none
 *     KIND_fit       clamps a fact to a text of `size` bytes, and says whether to keep it
 *     KIND_put       writes a row, without `part`
 *     KIND_take      reads that row from untrusted bytes
 *
 * The index stores the rows of the kinds that chunks hold, so after a change to one of those, raise
 * ROW_REVISION in store/format.c. */
#ifndef REFSCOPE_FACTS_KINDS_H
#define REFSCOPE_FACTS_KINDS_H

#include "facts/rows.h"

/* Returns from a comparator of `a` and `b` at the first field that differs. */
#define ORDER_BY(field)                                                                            \
    if (a->field != b->field)                                                                      \
    return COMPARE(a->field, b->field)

typedef struct {
    SymbolId first, second;
} NamedSymbols;

/* ---- Occurrences ---- */

static inline int occurrence_compare(const void *left, const void *right)
{
    const uint32_t classes = ROLE_CLASSES | ROLE_IMPLICIT | ROLE_CANDIDATE | ROLE_UNLINKED;
    const Occurrence *a = left;
    const Occurrence *b = right;
    ORDER_BY(offset);
    ORDER_BY(symbol);
    ORDER_BY(length);
    ORDER_BY(container);
    ORDER_BY(part);
    return COMPARE(a->roles & classes, b->roles & classes);
}

static inline bool occurrence_join(Occurrence *kept, const Occurrence *next)
{
    if (occurrence_compare(kept, next) != 0)
        return false;
    kept->roles |= next->roles;
    return true;
}

static inline NamedSymbols occurrence_symbols(const Occurrence *occurrence)
{
    return (NamedSymbols){occurrence->symbol, occurrence->container};
}

static inline bool occurrence_fit(Occurrence *occurrence, uint32_t size)
{
    occurrence->length = MIN(occurrence->length, size - occurrence->offset);
    return occurrence->offset < size && occurrence->symbol && (occurrence->roles & ROLE_CLASSES);
}

static inline void occurrence_put(RowWriter *writer, const Occurrence *occurrence)
{
    bool has_moved = occurrence->container != writer->container;
    writer->container = occurrence->container;
    row_put_offset(writer, occurrence->offset);
    wire_put_number(writer->out, occurrence->length);
    wire_put_number(writer->out, occurrence->roles);
    wire_put_number(writer->out, has_moved);
    if (has_moved)
        row_put_symbol(writer, occurrence->container);
    row_put_symbol(writer, occurrence->symbol);
}

static inline Occurrence occurrence_take(RowReader *reader)
{
    Occurrence occurrence = {.offset = row_take_offset(reader)};
    occurrence.length = row_take_length(reader, occurrence.offset);
    occurrence.roles = wire_u32(&reader->wire);
    if (wire_number(&reader->wire))
        reader->container = row_take_optional_symbol(reader);
    occurrence.container = reader->container;
    occurrence.symbol = row_take_symbol(reader);
    return occurrence;
}

/* ---- Details ---- */

static inline int detail_compare(const void *left, const void *right)
{
    const Detail *a = left;
    const Detail *b = right;
    ORDER_BY(offset);
    ORDER_BY(symbol);
    ORDER_BY(start);
    ORDER_BY(end);
    ORDER_BY(known);
    ORDER_BY(value);
    ORDER_BY(size_bits);
    ORDER_BY(offset_bits);
    ORDER_BY(part);
    return strcmp(a->signature, b->signature);
}

static inline bool detail_join(const Detail *kept, const Detail *next)
{
    return detail_compare(kept, next) == 0;
}

static inline NamedSymbols detail_symbols(const Detail *detail)
{
    return (NamedSymbols){detail->symbol, 0};
}

static inline bool detail_fit(Detail *detail, uint32_t size)
{
    detail->end = MIN(detail->end, size);
    detail->start = MIN(detail->start, detail->end);
    return detail->offset < size && detail->symbol;
}

static inline void detail_put(RowWriter *writer, const Detail *detail)
{
    Buffer *out = writer->out;
    row_put_offset(writer, detail->offset);
    row_put_symbol(writer, detail->symbol);
    wire_put_signed(out, (int64_t)detail->offset - detail->start);
    wire_put_number(out, detail->end - detail->start);
    wire_put_number(out, detail->known);
    wire_put_signed(out, detail->value);
    wire_put_number(out, detail->size_bits);
    wire_put_number(out, detail->offset_bits);
    wire_put_string(out, detail->signature);
}

static inline Detail detail_take(RowReader *reader)
{
    Reader *wire = &reader->wire;
    Detail detail = {.offset = row_take_offset(reader)};
    detail.symbol = row_take_symbol(reader);
    uint64_t start = detail.offset - (uint64_t)wire_signed(wire);
    detail.start = (uint32_t)wire_at_most(wire, start, reader->file_size);
    detail.end = detail.start + row_take_length(reader, detail.start);
    /* A front end's details surround their names. detail_fit promises only the file's bounds. */
    if (reader->is_fragment && (detail.start > detail.offset || detail.end < detail.offset))
        wire_fail(wire);
    detail.known = wire_u32(wire);
    detail.value = wire_signed(wire);
    detail.size_bits = wire_number(wire);
    detail.offset_bits = wire_number(wire);
    detail.signature = row_take_string(reader);
    return detail;
}

/* ---- Includes ---- */

static inline int include_compare(const void *left, const void *right)
{
    const Include *a = left;
    const Include *b = right;
    ORDER_BY(offset);
    ORDER_BY(length);
    ORDER_BY(part);
    return strcmp(a->path, b->path);
}

static inline bool include_join(const Include *kept, const Include *next)
{
    return include_compare(kept, next) == 0;
}

static inline NamedSymbols include_symbols(const Include *include)
{
    (void)include;
    return (NamedSymbols){0};
}

static inline bool include_fit(Include *include, uint32_t size)
{
    include->length = MIN(include->length, size - include->offset);
    return include->offset < size;
}

static inline void include_put(RowWriter *writer, const Include *include)
{
    row_put_offset(writer, include->offset);
    wire_put_number(writer->out, include->length);
    wire_put_string(writer->out, include->path);
}

static inline Include include_take(RowReader *reader)
{
    Include include = {.offset = row_take_offset(reader)};
    include.length = row_take_length(reader, include.offset);
    include.path = row_take_string(reader);
    return include;
}

/* ---- Tags ---- */

static inline int name_tag_compare(const void *left, const void *right)
{
    const NameTag *a = left;
    const NameTag *b = right;
    ORDER_BY(offset);
    ORDER_BY(length);
    ORDER_BY(kind);
    ORDER_BY(flags);
    ORDER_BY(start);
    ORDER_BY(end);
    ORDER_BY(part);
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->scope, b->scope);
}

/* One token is one definition. */
static inline bool name_tag_join(const NameTag *kept, const NameTag *next)
{
    return kept->offset == next->offset;
}

static inline NamedSymbols name_tag_symbols(const NameTag *tag)
{
    (void)tag;
    return (NamedSymbols){0};
}

static inline bool name_tag_fit(NameTag *tag, uint32_t size)
{
    tag->length = MIN(tag->length, size - tag->offset);
    tag->start = MIN(tag->start, tag->offset);
    tag->end = MIN(MAX(tag->end, tag->offset + tag->length), size);
    return tag->offset < size && tag->length;
}

static inline void name_tag_put(RowWriter *writer, const NameTag *tag)
{
    row_put_offset(writer, tag->offset);
    wire_put_number(writer->out, tag->length);
    wire_put_number(writer->out, tag->offset - tag->start);
    wire_put_number(writer->out, tag->end - tag->offset - tag->length);
    wire_put_number(writer->out, tag->kind);
    wire_put_number(writer->out, tag->flags);
    wire_put_string(writer->out, tag->name);
    wire_put_string(writer->out, tag->scope);
}

static inline NameTag name_tag_take(RowReader *reader)
{
    Reader *wire = &reader->wire;
    NameTag tag = {.offset = row_take_offset(reader)};
    tag.length = row_take_length(reader, tag.offset);
    tag.start = tag.offset - (uint32_t)wire_at_most(wire, wire_number(wire), tag.offset);
    tag.end = tag.offset + tag.length + row_take_length(reader, tag.offset + tag.length);
    tag.kind = (SymbolKind)wire_index(wire, KIND_COUNT);
    tag.flags = wire_u32(wire);
    tag.name = row_take_string(reader);
    tag.scope = row_take_string(reader);
    return tag;
}

/* ---- Macro calls ---- */

static inline int macro_call_compare(const void *left, const void *right)
{
    const MacroCall *a = left;
    const MacroCall *b = right;
    ORDER_BY(offset);
    ORDER_BY(length);
    ORDER_BY(part);
    ORDER_BY(bindings.length);
    return a->bindings.length ? memcmp(a->bindings.data, b->bindings.data, a->bindings.length) : 0;
}

static inline bool macro_call_join(const MacroCall *kept, const MacroCall *next)
{
    return macro_call_compare(kept, next) == 0;
}

static inline NamedSymbols macro_call_symbols(const MacroCall *call)
{
    (void)call;
    return (NamedSymbols){0};
}

static inline bool macro_call_fit(const MacroCall *call, uint32_t size)
{
    return call->offset < size && call->length <= size - call->offset;
}

static inline void macro_call_put(RowWriter *writer, const MacroCall *call)
{
    row_put_offset(writer, call->offset);
    wire_put_number(writer->out, call->length);
    wire_put_slice(writer->out, call->bindings);
}

static inline MacroCall macro_call_take(RowReader *reader)
{
    MacroCall call = {.offset = row_take_offset(reader)};
    call.length = row_take_length(reader, call.offset);
    call.bindings = row_take_bytes(reader);
    return call;
}

/* ---- Relations ---- */

static inline int relation_compare(const void *left, const void *right)
{
    const Relation *a = left;
    const Relation *b = right;
    ORDER_BY(kind);
    ORDER_BY(from);
    ORDER_BY(to);
    ORDER_BY(handover.place);
    ORDER_BY(handover.from_slot);
    ORDER_BY(handover.to_slot);
    ORDER_BY(handover.from_call);
    ORDER_BY(handover.to_call);
    ORDER_BY(handover.shape);
    return COMPARE(a->part, b->part);
}

static inline bool relation_join(const Relation *kept, const Relation *next)
{
    return relation_compare(kept, next) == 0;
}

static inline NamedSymbols relation_symbols(const Relation *relation)
{
    return (NamedSymbols){relation->from, relation->to};
}

static inline bool relation_fit(const Relation *relation, uint32_t size)
{
    return relation->kind < RELATION_COUNT && relation->from && relation->to &&
           relation->handover.place <= size;
}

static inline void relation_put(RowWriter *writer, const Relation *relation)
{
    wire_put_number(writer->out, relation->kind);
    row_put_symbol(writer, relation->from);
    row_put_symbol(writer, relation->to);
    if (relation_hands_over(relation->kind))
        handover_put(writer->out, &relation->handover);
}

static inline Relation relation_take(RowReader *reader)
{
    Relation relation = {.kind = (RelationKind)wire_index(&reader->wire, RELATION_COUNT)};
    relation.from = row_take_symbol(reader);
    relation.to = row_take_symbol(reader);
    if (relation_hands_over(relation.kind))
        relation.handover = handover_take(&reader->wire);
    return relation;
}

/* ---- Active spans ---- */

static inline int span_compare(const void *left, const void *right)
{
    const Span *a = left;
    const Span *b = right;
    ORDER_BY(part);
    ORDER_BY(start);
    return COMPARE(a->end, b->end);
}

static inline bool span_join(Span *kept, const Span *next)
{
    if (kept->part != next->part || next->start > kept->end)
        return false;
    kept->end = MAX(kept->end, next->end);
    return true;
}

static inline NamedSymbols span_symbols(const Span *span)
{
    (void)span;
    return (NamedSymbols){0};
}

static inline bool span_fit(Span *span, uint32_t size)
{
    span->end = MIN(span->end, size);
    return span->start < span->end;
}

static inline void span_put(RowWriter *writer, const Span *span)
{
    wire_put_number(writer->out, span->start);
    wire_put_number(writer->out, span->end - span->start);
}

static inline Span span_take(RowReader *reader)
{
    Span span = {.start = row_take_length(reader, 0)};
    span.end = span.start + row_take_length(reader, span.start);
    return span;
}

/* ---- Attachments ---- */

static inline int attachment_compare(const void *left, const void *right)
{
    const Attachment *a = left;
    const Attachment *b = right;
    ORDER_BY(offset);
    ORDER_BY(kind);
    ORDER_BY(key);
    ORDER_BY(ordinal);
    ORDER_BY(part);
    ORDER_BY(bytes.length);
    return a->bytes.length ? memcmp(a->bytes.data, b->bytes.data, a->bytes.length) : 0;
}

static inline bool attachment_join(const Attachment *kept, const Attachment *next)
{
    return attachment_compare(kept, next) == 0;
}

static inline NamedSymbols attachment_symbols(const Attachment *attachment)
{
    (void)attachment;
    return (NamedSymbols){0};
}

static inline bool attachment_fit(const Attachment *attachment, uint32_t size)
{
    return attachment->offset <= size && attachment->bytes.length <= ATTACHMENT_SIZE_LIMIT;
}

static inline void attachment_put(RowWriter *writer, const Attachment *attachment)
{
    wire_put_number(writer->out, attachment->kind);
    wire_put_number(writer->out, attachment->offset);
    wire_put_number(writer->out, attachment->ordinal);
    wire_put_hash(writer->out, attachment->key);
    wire_put_slice(writer->out, attachment->bytes);
}

static inline Attachment attachment_take(RowReader *reader)
{
    Reader *wire = &reader->wire;
    Attachment attachment = {.kind = (AttachmentKind)wire_index(wire, ATTACHMENT_KIND_COUNT)};
    attachment.offset = wire_u32(wire);
    attachment.ordinal = wire_u32(wire);
    attachment.key = wire_hash(wire);
    attachment.bytes = row_take_bytes(reader);
    return attachment;
}

#endif
