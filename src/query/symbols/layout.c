/* Lays a record's bases and fields side by side, and names the room that they leave. Room is called
 * padding only when nothing else can be there. */
#include "query/core/internal.h"
#include "query/symbols/members.h"

typedef VECTOR(LayoutPiece) Pieces;

static Member member_of(Query *query, const Declared *declared)
{
    return (Member){.symbol = &declared->hit.entry->symbol,
                    .signature = declared_signature(query, declared),
                    .value = detail_value(query, &declared->detail),
                    .uses = hits_count(query, declared->hit.entry, ROLE_USE)};
}

static bool is_placed(const Declared *declared)
{
    return declared->hit.entry->symbol.kind == KIND_FIELD && declared->detail.known & DETAIL_OFFSET;
}

/* In `struct packet { struct { int bytes; } sent; }`, the inner field is packet::sent::bytes. */
static unsigned depth_of(const Symbol *field, const Symbol *owner)
{
    if (!string_starts_with(field->qualified, owner->qualified))
        return 0;
    unsigned scopes = 0;
    for (const char *at = field->qualified + strlen(owner->qualified); (at = strstr(at, "::"));
         at += 2)
        scopes++;
    return MAX(scopes, 1) - 1;
}

/* A macro may write its argument twice, as two views of the same bytes. */
static bool repeats(const Declared *earlier, const Declared *later)
{
    return earlier && earlier->hit.file == later->hit.file &&
           earlier->hit.offset == later->hit.offset &&
           earlier->detail.offset_bits == later->detail.offset_bits &&
           string_equal(earlier->hit.entry->symbol.name, later->hit.entry->symbol.name);
}

/* Adds the unnamed bit-fields from `*next` on that stand before `field`, or all for NULL. */
static void add_unnamed_bits(const Body *body, const Declared *field, size_t *next, Pieces *fields)
{
    for (; *next < body->unnamed_bits.count; ++*next) {
        const Declared *bits = &body->unnamed_bits.items[*next];
        int order = field ? COMPARE(bits->anchor, field->anchor) : -1;
        if (order ? order > 0 : bits->detail.offset_bits >= field->detail.offset_bits)
            return;
        vector_push(fields, (LayoutPiece){.kind = PIECE_UNNAMED_BITS,
                                          .offset_bits = bits->detail.offset_bits,
                                          .size_bits = bits->detail.size_bits,
                                          .field.signature = bits->detail.signature,
                                          .has_size = true,
                                          .is_bit_field = true,
                                          .depth = (unsigned)bits->detail.value});
    }
}

/* Whether the fields account for all that the record itself declares. */
static bool add_fields(Query *query, const Symbol *owner, const Body *body, Pieces *fields)
{
    bool is_complete = !body->embeds_type;
    const Declared *previous = NULL;
    size_t next_unnamed = 0;
    vector_each (declared, &body->members) {
        const Symbol *symbol = &declared->hit.entry->symbol;
        if (!is_placed(declared)) {
            is_complete &= symbol->kind != KIND_FIELD || depth_of(symbol, owner) > 0;
            continue;
        }
        LayoutPiece piece = {.offset_bits = declared->detail.offset_bits,
                             .size_bits = declared->detail.size_bits,
                             .field = member_of(query, declared),
                             .has_size = declared->detail.known & DETAIL_SIZE,
                             .is_bit_field = declared->detail.known & DETAIL_BIT_FIELD,
                             .depth = depth_of(symbol, owner)};
        if (!repeats(previous, declared)) {
            add_unnamed_bits(body, declared, &next_unnamed, fields);
            vector_push(fields, piece);
        } else if (piece.field.uses > vector_last(fields).field.uses) {
            vector_last(fields) = piece;
        }
        previous = declared;
    }
    add_unnamed_bits(body, NULL, &next_unnamed, fields);
    return is_complete;
}

static int compare_offsets(const void *left, const void *right)
{
    return COMPARE((*(LayoutPiece *const *)left)->offset_bits,
                   (*(LayoutPiece *const *)right)->offset_bits);
}

static int compare_bases(const void *left_item, const void *right_item)
{
    const LayoutPiece *left = left_item;
    const LayoutPiece *right = right_item;
    int order = COMPARE(left->offset_bits, right->offset_bits);
    if (!order)
        order = COMPARE(left->size_bits, right->size_bits);
    return order ? order : strcmp(left->field.symbol->qualified, right->field.symbol->qualified);
}

static void add_bases(PlacedBases bases, bool are_virtual, Pieces *pieces)
{
    size_t first = pieces->count;
    vector_each (base, &bases)
        if (base->is_virtual == are_virtual)
            vector_push(pieces, (LayoutPiece){.kind = PIECE_BASE,
                                              .offset_bits = base->offset_bits,
                                              .size_bits = base->size_bits,
                                              .field.symbol = base->symbol,
                                              .is_virtual = are_virtual});
    vector_sort_from(pieces, first, compare_bases);
}

/* A base may take less room than its size: its own virtual bases lie elsewhere, and what follows it
 * may use its tail padding. */
static void trim_bases(Pieces *pieces, uint64_t size_bits)
{
    vector_each (base, pieces) {
        if (base->kind != PIECE_BASE)
            continue;
        uint64_t end = MAX(size_bits, base->offset_bits);
        vector_each (other, pieces)
            if (other->offset_bits > base->offset_bits && other->size_bits)
                end = MIN(end, other->offset_bits);
        base->size_bits = MIN(base->size_bits, end - base->offset_bits);
    }
}

static uint64_t end_of(const LayoutPiece *piece)
{
    return piece->offset_bits + piece->size_bits;
}

/* Marks the fields that overlap, and appends the room between them as holes. Gives their end. */
static uint64_t sweep(Pieces *fields, Pieces *gaps)
{
    VECTOR(LayoutPiece *) sorted = {0};
    vector_each (field, fields)
        if (field->depth == 0 && (field->kind != PIECE_BASE || field->size_bits))
            vector_push(&sorted, field);
    vector_sort(&sorted, compare_offsets);

    uint64_t end = 0;
    LayoutPiece *furthest = NULL;
    for (size_t i = 0; i < sorted.count; i++) {
        LayoutPiece *field = sorted.items[i];
        if (field->offset_bits > end)
            vector_push(gaps, (LayoutPiece){.kind = PIECE_HOLE,
                                            .offset_bits = end,
                                            .size_bits = field->offset_bits - end});
        else if (furthest && field->offset_bits < end && field->size_bits)
            field->overlaps = furthest->overlaps = true;
        if (end_of(field) > end) {
            end = end_of(field);
            furthest = field;
        }
    }
    vector_release(&sorted);
    return end;
}

/* Only a head that shows all its bases, and none as virtual, rules them out. A class without a
 * size is a template or foreign, and may take a base from its arguments. */
static bool may_have_virtual_base(Query *query, SymbolEntry *owner)
{
    Entries classes = {0};
    add_reachable(query, owner, RELATION_DERIVES, FORWARD, &classes);
    if (classes.count)
        vector_push(&classes, owner);
    bool may = false;
    for (size_t i = 0; i < classes.count && !may; i++) {
        SymbolSummary summary = summary_of_definition(query, classes.items[i]);
        may = !summary.has_size || strstr(summary.signature, "virtual") ||
              strstr(summary.signature, "...");
    }
    vector_release(&classes);
    return may;
}

/* What may lie before the first piece. */
static PieceKind hidden_start(Query *query, SymbolEntry *owner, const Body *body, PlacedBases bases)
{
    if (!bases.count && count_related(query, owner, RELATION_DERIVES, FORWARD) > 0)
        return PIECE_BASES;
    vector_each (declared, &body->members)
        if (declared->hit.entry->symbol.flags & SYMBOL_VIRTUAL)
            return PIECE_VTABLE;
    vector_each (base, &bases)
        if (base->is_virtual)
            return PIECE_VTABLE;
    return PIECE_UNKNOWN;
}

static void find_gaps(Query *query, SymbolEntry *owner, const Body *body, PlacedBases bases,
                      Pieces *fields, Pieces *gaps)
{
    uint64_t end = sweep(fields, gaps);
    /* The virtual bases of a base may lie among the class's own. */
    vector_each (gap, gaps)
        vector_each (base, &bases)
            if (base->is_virtual && base->offset_bits == end_of(gap))
                gap->kind = PIECE_VIRTUAL_BASES;
    if (end < body->size_bits) {
        PieceKind kind =
            may_have_virtual_base(query, owner) ? PIECE_VIRTUAL_BASES : PIECE_TAIL_PADDING;
        vector_push(
            gaps,
            (LayoutPiece){.kind = kind, .offset_bits = end, .size_bits = body->size_bits - end});
    }
    if (gaps->count && gaps->items[0].offset_bits == 0)
        gaps->items[0].kind = hidden_start(query, owner, body, bases);
}

static void add_gap(Layout *layout, Pieces *pieces, LayoutPiece gap, bool is_complete)
{
    if (!is_complete)
        gap.kind = PIECE_UNKNOWN;
    if (gap.kind == PIECE_HOLE) {
        layout->holes++;
        layout->hole_bits += gap.size_bits;
    } else if (gap.kind == PIECE_TAIL_PADDING) {
        layout->tail_bits = gap.size_bits;
    }
    vector_push(pieces, gap);
}

static Layout lay_out(Query *query, SymbolEntry *owner, const Body *body)
{
    Layout layout = {.varies = body->varies && owner->symbol.kind != KIND_ENUM,
                     .size_bits = body->size_bits};
    if (!body->has_size || body->varies)
        return layout;
    Pieces fields = {0};
    Pieces gaps = {0};
    Pieces pieces = {0};
    PlacedBases bases = bases_read(query, owner);
    add_bases(bases, false, &fields);
    bool is_complete = add_fields(query, &owner->symbol, body, &fields);
    add_bases(bases, true, &fields);
    trim_bases(&fields, body->size_bits);
    if (fields.count)
        find_gaps(query, owner, body, bases, &fields, &gaps);
    size_t next = 0;
    vector_each (field, &fields) {
        while (next < gaps.count && end_of(&gaps.items[next]) <= field->offset_bits)
            add_gap(&layout, &pieces, gaps.items[next++], is_complete);
        vector_push(&pieces, *field);
    }
    while (next < gaps.count)
        add_gap(&layout, &pieces, gaps.items[next++], is_complete);
    layout.pieces = answer_copy(query, &pieces);
    layout.count = pieces.count;
    vector_release(&fields);
    vector_release(&gaps);
    vector_release(&pieces);
    return layout;
}

bool query_members(Query *query, const Symbol *symbol, Paging paging, Members *members,
                   Error *error)
{
    SymbolEntry *type = type_behind(query, entry_of(symbol));
    Body body = body_read(query, type);
    *members = (Members){.type = &type->symbol, .layout = lay_out(query, type, &body)};
    VECTOR(Member) page = {0};
    vector_each (declared, &body.members)
        if (!(members->layout.count && is_placed(declared)) &&
            paging_holds(paging, members->total++))
            vector_push(&page, member_of(query, declared));
    members->items = answer_copy(query, &page);
    members->count = page.count;
    vector_release(&page);
    vector_release(&body.members);
    return query_check(query, error);
}
