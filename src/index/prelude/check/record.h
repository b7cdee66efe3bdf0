/* All that the sharing check knows of a parse and the layers under it: the preprocessor's trace,
 * and which part declares, needs and instantiates what. Each layer's share is saved beside its
 * precompiled header. */
#ifndef REFSCOPE_INDEX_PRELUDE_CHECK_RECORD_H
#define REFSCOPE_INDEX_PRELUDE_CHECK_RECORD_H

#include "index/preproc/trace.h"

typedef struct {
    SymbolId symbol;
    uint32_t part;
} RecordedDeclaration;

/* A part uses a symbol. If only one part declares it, the need is for that part, and stands for
 * every other symbol of that part as well. */
typedef struct {
    SymbolId symbol;
    uint32_t part;
    uint32_t provider; /* or NONE */
} Need;

/* A function outside any class, as declared or as chosen by a call. Those of one family have the
 * same name and take the same classes, so they compete. */
typedef struct {
    uint64_t family;
    SymbolId symbol; /* for a chosen instantiation, its key */
    uint64_t scope;  /* a key of its namespace */
    uint32_t part;
    uint32_t name;
    bool in_tree;
    /* Its family is a name within a namespace: as declared, anything of that name, and as a choice,
     * a lookup that found nothing there and went outward. */
    bool is_name_only;
    /* A template that takes anything, as T or const T &. Neither of two such can be better than the
     * other, so code that compiles has only one that is viable. */
    bool is_generic;
    bool is_qualified; /* of a choice: by its own namespace, where no using-directive can matter */
} Overload;

/* A using-directive, by its namespace's key, or a using-declaration. */
typedef struct {
    uint64_t key;
    uint32_t part;
} Using;

static inline uint64_t using_key(uint64_t scope, uint64_t name_hash)
{
    return scope + name_hash;
}

/* A function that the compiler instantiated. */
typedef struct {
    uint64_t key;
    uint64_t owner; /* of a destructor or virtual method: its class, which calls it unseen; or 0 */
    uint32_t part;
} Instance;

/* A part calls an instance, or constructs an owner. */
typedef struct {
    uint64_t target;
    uint32_t part;
    bool is_owner;
} Edge;

/* An instance that hands its arguments on to a constructor, as make_unique does. */
typedef struct {
    uint64_t instance;
    SymbolId constructor;
    uint32_t name, qualified; /* names */
} Forward;

/* Where a partial specialization is defined. */
typedef struct {
    uint32_t file, offset;
} Partial;

typedef struct {
    TraceMark trace;
    size_t declared, needs, overloads, choices, usings, instances, edges, forwards, partials, flags;
} RecordMark;

/* All zeroes is an empty record. */
typedef struct {
    Trace trace;
    VECTOR(RecordedDeclaration) declared; /* each finished layer's are sorted */
    VECTOR(Need) needs;
    VECTOR(Overload) overloads, choices;
    VECTOR(Using) usings;
    VECTOR(Instance) instances;
    VECTOR(Edge) edges;
    VECTOR(Forward) forwards;
    VECTOR(Partial) partials; /* for warm starts */
    Numbers flags;            /* names: the -D and -U words that were applied */
    VECTOR(RecordMark) ends;  /* of each finished layer */
    uint64_t built_in_events;
} ParseRecord;

void record_release(ParseRecord *record);

/* Where layer `layer` begins. The one after the last is the parse in progress. */
RecordMark record_layer_start(const ParseRecord *record, size_t layer);
/* Ends the parse in progress, making it the last layer. */
void record_finish_layer(ParseRecord *record);

/* Runs through the declarations of a symbol in the finished layers. */
typedef struct {
    const ParseRecord *record;
    SymbolId symbol;
    size_t layer, at, end;
} Declarations;

static inline Declarations record_declarations(const ParseRecord *record, SymbolId symbol)
{
    return (Declarations){.record = record, .symbol = symbol};
}

/* The next declaring part, or NONE. */
uint32_t declarations_next(Declarations *declarations);

/* The last layer. */
bool record_save(const ParseRecord *record, const char *path, Error *error);
/* Adds the next layer. */
bool record_load(ParseRecord *record, const char *path, Error *error);

#endif
