/* What a class, struct, union or enumeration is made of. A typedef of one has the same members,
 * and other symbols have none. */
#ifndef REFSCOPE_QUERY_SYMBOLS_MEMBERS_H
#define REFSCOPE_QUERY_SYMBOLS_MEMBERS_H

#include "query/symbols/symbol.h"

typedef struct {
    const Symbol *symbol;
    const char *signature;
    const char *value; /* of an enumerator or a constant, in decimal; NULL if unknown */
    size_t uses;
} Member;

typedef enum {
    PIECE_FIELD,
    PIECE_UNNAMED_BITS, /* a bit-field without a name, as in `unsigned : 3;` */
    PIECE_BASE,
    PIECE_HOLE,
    PIECE_TAIL_PADDING,
    /* The index has no offsets for these, so they are known only by the room that is left. */
    PIECE_BASES,         /* bases or a vtable pointer, with their padding */
    PIECE_VTABLE,        /* the same, where the bases have their own pieces */
    PIECE_VIRTUAL_BASES, /* at the end: padding, but perhaps virtual bases too */
    PIECE_UNKNOWN,
} PieceKind;

typedef struct {
    PieceKind kind;
    uint64_t offset_bits, size_bits;
    Member field;    /* a base has only its symbol, and unnamed bits their signature */
    bool is_virtual; /* of a base */
    /* The rest is for fields. */
    bool has_size; /* a flexible array has none */
    bool is_bit_field;
    bool overlaps;  /* it shares bits with another, as in a union */
    unsigned depth; /* 1 or more in the unnamed type of another field */
} LayoutPiece;

/* Bases by their offset, then fields in the order of the source, with those of anonymous members
 * among them, then virtual bases. Room that none takes stands before the piece that ends it. */
typedef struct {
    /* None without fields or placed bases, in a template, outside the tree, and if `varies`. */
    const LayoutPiece *pieces;
    size_t count;
    bool varies; /* two configurations lay it out differently */
    uint64_t size_bits;
    size_t holes;
    uint64_t hole_bits, tail_bits;
} Layout;

typedef struct {
    const Symbol *type;  /* whose they are: the symbol itself, or what that typedef stands for */
    const Member *items; /* one page, in the order of the source */
    size_t count;
    size_t total; /* without the fields that the layout has */
    Layout layout;
} Members;

/* Those of the symbol's first definition. Inherited members are left out. */
bool query_members(Query *query, const Symbol *symbol, Paging paging, Members *members,
                   Error *error);

#endif
