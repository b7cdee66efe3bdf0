#include "facts/fragment.h"

#include "base/map.h"
#include "base/wire.h"

typedef struct {
    Buffer *out;
    Map positions; /* by symbol id; 0 stands for no symbol */
} Encoder;

static void put_symbol(const Encoder *encoder, SymbolId id)
{
    wire_put_number(encoder->out, id ? map_get(&encoder->positions, id) : 0);
}

static void put_symbols(Encoder *encoder, const Facts *facts)
{
    Buffer *out = encoder->out;
    wire_put_number(out, facts->symbols.count);
    map_reserve(&encoder->positions, facts->symbols.count);
    vector_each (symbol, &facts->symbols) {
        map_put(&encoder->positions, symbol->id, (uint32_t)encoder->positions.count + 1);
        wire_put_hash(out, symbol->id);
        wire_put_number(out, symbol->kind);
        wire_put_number(out, symbol->flags);
        wire_put_string(out, symbol->qualified);
        wire_put_number(out, strlen(symbol->name)); /* It ends the qualified name. */
    }
}

static void put_details(const Encoder *encoder, const Facts *facts)
{
    Buffer *out = encoder->out;
    uint32_t last = 0;
    wire_put_number(out, facts->details.count);
    vector_each (detail, &facts->details) {
        wire_put_number(out, detail->offset - last);
        wire_put_number(out, detail->offset - detail->start);
        wire_put_number(out, detail->end - detail->offset);
        wire_put_number(out, detail->known);
        wire_put_number(out, detail->part);
        put_symbol(encoder, detail->symbol);
        wire_put_signed(out, detail->value);
        wire_put_number(out, detail->size_bits);
        wire_put_number(out, detail->offset_bits);
        wire_put_string(out, detail->signature);
        last = detail->offset;
    }
}

static void put_attachments(Buffer *out, const Facts *facts)
{
    wire_put_number(out, facts->attachments.count);
    vector_each (attachment, &facts->attachments) {
        wire_put_number(out, attachment->kind);
        wire_put_number(out, attachment->offset);
        wire_put_number(out, attachment->part);
        wire_put_number(out, attachment->ordinal);
        wire_put_hash(out, attachment->key);
        wire_put_slice(out, attachment->bytes);
    }
}

void fragment_encode(const Facts *facts, Buffer *out)
{
    Encoder encoder = {.out = out};
    put_symbols(&encoder, facts);
    uint32_t last = 0;
    wire_put_number(out, facts->occurrences.count);
    vector_each (occurrence, &facts->occurrences) {
        wire_put_number(out, occurrence->offset - last);
        wire_put_number(out, occurrence->length);
        wire_put_number(out, occurrence->roles);
        wire_put_number(out, occurrence->part);
        put_symbol(&encoder, occurrence->symbol);
        put_symbol(&encoder, occurrence->container);
        last = occurrence->offset;
    }
    put_details(&encoder, facts);
    wire_put_number(out, facts->relations.count);
    vector_each (relation, &facts->relations) {
        wire_put_number(out, relation->kind);
        wire_put_number(out, relation->part);
        put_symbol(&encoder, relation->from);
        put_symbol(&encoder, relation->to);
    }
    wire_put_number(out, facts->includes.count);
    vector_each (include, &facts->includes) {
        wire_put_number(out, include->offset);
        wire_put_number(out, include->length);
        wire_put_number(out, include->part);
        wire_put_string(out, include->path);
    }
    wire_put_number(out, facts->active.count);
    vector_each (span, &facts->active) {
        wire_put_number(out, span->start);
        wire_put_number(out, span->end - span->start);
        wire_put_number(out, span->part);
    }
    put_attachments(out, facts);
    map_release(&encoder.positions);
}

/* The fewest bytes that a row of each table takes. */
enum {
    SYMBOL_BYTES = 13,
    OCCURRENCE_BYTES = 6,
    DETAIL_BYTES = 11,
    RELATION_BYTES = 4,
    INCLUDE_BYTES = 5,
    SPAN_BYTES = 3,
    ATTACHMENT_BYTES = 13,
};

typedef struct {
    Reader reader;
    Slice counted;
    Facts *facts;
    Hashes ids; /* by position */
} Decoder;

/* A length that can be added to `offset`. */
static uint32_t get_length(Reader *reader, uint32_t offset)
{
    return (uint32_t)wire_at_most(reader, wire_number(reader), UINT32_MAX - offset);
}

static SymbolId get_optional_symbol(Decoder *decoder)
{
    return decoder->ids.items[wire_index(&decoder->reader, decoder->ids.count)];
}

static SymbolId get_symbol(Decoder *decoder)
{
    SymbolId id = get_optional_symbol(decoder);
    if (!id)
        wire_fail(&decoder->reader);
    return id;
}

static bool get_counted(Decoder *decoder)
{
    return part_counts(decoder->counted, wire_u32(&decoder->reader));
}

static const char *get_string(Decoder *decoder)
{
    const char *text = wire_string(&decoder->reader);
    return *text ? arena_string(&decoder->facts->arena, text) : "";
}

static void get_symbols(Decoder *decoder)
{
    Reader *reader = &decoder->reader;
    size_t left = wire_row_count(reader, SYMBOL_BYTES);
    vector_reserve(&decoder->ids, left + 1);
    vector_reserve(&decoder->facts->symbols, left);
    vector_push(&decoder->ids, 0);
    for (; left; left--) {
        Symbol symbol = {.id = wire_hash(reader)};
        if (!symbol.id)
            wire_fail(reader);
        symbol.kind = (SymbolKind)wire_index(reader, KIND_COUNT);
        symbol.flags = wire_u32(reader);
        symbol.qualified = get_string(decoder);
        size_t length = strlen(symbol.qualified);
        symbol.name = symbol.qualified + length - wire_index(reader, length + 1);
        vector_push(&decoder->ids, symbol.id);
        vector_push(&decoder->facts->symbols, symbol);
    }
}

static void get_occurrences(Decoder *decoder)
{
    Reader *reader = &decoder->reader;
    Occurrence occurrence = {0};
    size_t left = wire_row_count(reader, OCCURRENCE_BYTES);
    vector_reserve(&decoder->facts->occurrences, left);
    for (; left; left--) {
        occurrence.offset += get_length(reader, occurrence.offset);
        occurrence.length = get_length(reader, occurrence.offset);
        occurrence.roles = wire_u32(reader);
        bool counts = get_counted(decoder);
        occurrence.symbol = get_symbol(decoder);
        occurrence.container = get_optional_symbol(decoder);
        if (counts)
            vector_push(&decoder->facts->occurrences, occurrence);
    }
}

static void get_details(Decoder *decoder)
{
    Reader *reader = &decoder->reader;
    Detail detail = {0};
    for (size_t left = wire_row_count(reader, DETAIL_BYTES); left; left--) {
        detail.offset += get_length(reader, detail.offset);
        detail.start = detail.offset - wire_index(reader, (size_t)detail.offset + 1);
        detail.end = detail.offset + get_length(reader, detail.offset);
        detail.known = wire_u32(reader);
        bool counts = get_counted(decoder);
        detail.symbol = get_symbol(decoder);
        detail.value = wire_signed(reader);
        detail.size_bits = wire_number(reader);
        detail.offset_bits = wire_number(reader);
        detail.signature = get_string(decoder);
        if (counts)
            vector_push(&decoder->facts->details, detail);
    }
}

static void get_relations(Decoder *decoder)
{
    for (size_t left = wire_row_count(&decoder->reader, RELATION_BYTES); left; left--) {
        Relation relation = {.kind = (RelationKind)wire_index(&decoder->reader, RELATION_COUNT)};
        bool counts = get_counted(decoder);
        relation.from = get_symbol(decoder);
        relation.to = get_symbol(decoder);
        if (counts)
            vector_push(&decoder->facts->relations, relation);
    }
}

static void get_includes(Decoder *decoder)
{
    for (size_t left = wire_row_count(&decoder->reader, INCLUDE_BYTES); left; left--) {
        Include include = {.offset = wire_u32(&decoder->reader)};
        include.length = get_length(&decoder->reader, include.offset);
        bool counts = get_counted(decoder);
        include.path = get_string(decoder);
        if (counts)
            vector_push(&decoder->facts->includes, include);
    }
}

static void get_spans(Decoder *decoder)
{
    for (size_t left = wire_row_count(&decoder->reader, SPAN_BYTES); left; left--) {
        Span span = {.start = wire_u32(&decoder->reader)};
        span.end = span.start + get_length(&decoder->reader, span.start);
        if (get_counted(decoder))
            vector_push(&decoder->facts->active, span);
    }
}

static void get_attachments(Decoder *decoder)
{
    Reader *reader = &decoder->reader;
    for (size_t left = wire_row_count(reader, ATTACHMENT_BYTES); left; left--) {
        Attachment attachment = {.kind = (AttachmentKind)wire_index(reader, ATTACHMENT_KIND_COUNT)};
        attachment.offset = wire_u32(reader);
        bool counts = get_counted(decoder);
        attachment.ordinal = wire_u32(reader);
        attachment.key = wire_hash(reader);
        Slice bytes = wire_slice(reader);
        if (!counts)
            continue;
        attachment.bytes = (Slice){arena_slice(&decoder->facts->arena, bytes), bytes.length};
        vector_push(&decoder->facts->attachments, attachment);
    }
}

bool fragment_decode(Slice bytes, Slice counted, Facts *facts)
{
    Decoder decoder = {.reader = wire_reader(bytes), .counted = counted, .facts = facts};
    get_symbols(&decoder);
    get_occurrences(&decoder);
    get_details(&decoder);
    get_relations(&decoder);
    get_includes(&decoder);
    get_spans(&decoder);
    get_attachments(&decoder);
    vector_release(&decoder.ids);
    return wire_done(&decoder.reader);
}
