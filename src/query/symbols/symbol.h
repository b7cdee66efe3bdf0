/* What is known of one symbol. Open symbols (see facts/model.h) do not show in any answer: their
 * occurrences count for the symbols that they stand for. */
#ifndef REFSCOPE_QUERY_SYMBOLS_SYMBOL_H
#define REFSCOPE_QUERY_SYMBOLS_SYMBOL_H

#include "query/core/query.h"

typedef struct {
    const Symbol *const *items;
    size_t count;
    /* What query_target knows of how they were named, which bears on answers by name. */
    bool is_bare_name;     /* by a name alone, so that any file's word of that name may be meant */
    const char *seen_from; /* the index path of the file with their token, or NULL */
    bool is_by_name;       /* from query_symbols_at: no compiler resolved their token */
} SymbolList;

/* How something is known, from the surest way to the least sure. */
typedef enum {
    BASIS_BUILT,   /* from the compiler, on a command of the database */
    BASIS_GUESSED, /* from the compiler, on a file that no command reads */
    BASIS_NAME,    /* from a word of text that no compiler resolved */
} Basis;

const char *basis_name(Basis basis); /* "built", "guessed" or "name" */
/* What text output says of a result: "guessed", "by name", or NULL for a built one. */
const char *basis_remark(Basis basis);

/* An id as users see it: 16 hexadecimal digits. */
typedef struct {
    char text[17];
} SymbolIdText;

SymbolIdText symbol_id_text(SymbolId id);
bool symbol_id_parse(const char *text, SymbolId *id);

/* `*symbol` is NULL if the index has no such symbol. */
bool query_symbol(Query *query, SymbolId id, const Symbol **symbol, Error *error);

/* Why a symbol without uses may be needed all the same. */
typedef enum {
    DOUBT_NONE,
    DOUBT_OVERRIDE,
    DOUBT_ENTRY_POINT,
    DOUBT_CALLED_IMPLICITLY,
    DOUBT_KEPT_BY_ATTRIBUTE,
    DOUBT_INACTIVE_CODE,
    DOUBT_MACRO_BODY,
    DOUBT_FAILED_UNIT,
    DOUBT_UNRESOLVED_CODE,
    DOUBT_READ_BY_GENERATOR,
    DOUBT_UNBUILT_CODE,
    DOUBT_HAS_EFFECTS,
    DOUBT_NEEDED,
    DOUBT_UNSEEN_CALL,
    DOUBT_POSITION,
    DOUBT_COUNT
} DoubtKind;

typedef struct {
    DoubtKind kind;
    Position place; /* the line that raised it, if one did; its column is 0 */
    /* Another symbol, if it is its name or definition that stands at the place; else NULL. */
    const Symbol *cause;
} Doubt;

const char *doubt_name(DoubtKind kind);   /* for scripts: "inactive-code" */
const char *doubt_phrase(DoubtKind kind); /* for people: "named in inactive code" */

/* A direct base, and where it lies in an object of the derived class itself. */
typedef struct {
    const Symbol *symbol;
    uint64_t offset_bits;
    uint64_t size_bits; /* as a class of its own; 0 if it is empty */
    bool is_virtual;
} PlacedBase;

/* In the order of the source. There are none if two configurations disagree, in a template, and in
 * an index made with libclang 19. */
typedef struct {
    const PlacedBase *items;
    size_t count;
} PlacedBases;

typedef struct {
    const Symbol *symbol;
    Position place;          /* its first definition, else its first declaration */
    Basis basis;             /* of that place */
    const char *signature;   /* on one line; "" if unknown */
    const char *doc_comment; /* without markers, lines parted by \n; "" if there is none */

    const char *value; /* of an enumerator or a constant, in decimal; NULL if unknown */
    bool has_size, has_offset, is_bit_field;
    uint64_t size_bits, offset_bits;
    PlacedBases bases;

    /* These count places. The uses include those of its counterparts in TableGen or in C++. */
    size_t definitions, declarations, uses;
    /* These count symbols. */
    size_t derived, overrides, overriders;

    bool unreferenced; /* it has a definition in the tree, no use and no doubt */
    Doubt doubt;       /* DOUBT_NONE unless only a doubt keeps it from being unreferenced */
} SymbolSummary;

bool query_summary(Query *query, const Symbol *symbol, SymbolSummary *summary, Error *error);
/* Only what its definition and declarations tell, and `declarations` and `overrides`. It spares the
 * counting of uses and the verdict. */
bool query_description(Query *query, const Symbol *symbol, SymbolSummary *summary, Error *error);

#endif
