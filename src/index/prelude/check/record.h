/* The record is all that the sharing check knows of a parse and of the layers under it. It has
 * the preprocessor's trace, and tables that say which part (see trace.h) declares, needs and
 * instantiates what. The walk fills those in: see instance.c and lookup_context.c in
 * front/clang/walk.
 *
 * Like the trace, each table only grows, and a layer owns the rows that its parse added. A
 * worker calls record_load for each layer of the prelude, the lowest first, adds the rows of its
 * own parse, and calls record_finish_layer. If that parse is itself a new layer, record_save
 * then writes its rows beside the precompiled header. record_release ends it all. */
#ifndef REFSCOPE_INDEX_PRELUDE_CHECK_RECORD_H
#define REFSCOPE_INDEX_PRELUDE_CHECK_RECORD_H

#include "index/preproc/trace.h"

/* A part declares a symbol. */
typedef struct {
    SymbolId symbol;
    uint32_t part;
} RecordedDeclaration;

/* A part uses a symbol, so some declaration of it must be read first. If only one part declares
 * it, record_finish_layer makes that the `provider`, and keeps one need for all that the user
 * takes from that provider. */
typedef struct {
    SymbolId symbol;
    uint32_t part;
    uint32_t provider; /* or NONE */
} Need;

/* A function outside any class: in `overloads` as a part declares it, and in `choices` as a call
 * in a part chose it. Functions of one *family* have the same name and take the same classes, so
 * they compete for the same calls. `put(Stream &, int)` and `put(Stream &, long)` are one
 * family, and `put(File &, int)` is of another. */
typedef struct {
    uint64_t family;
    SymbolId symbol; /* for a chosen instantiation, its key */
    uint64_t scope;  /* a key of its namespace */
    uint32_t part;
    uint32_t name;
    bool in_tree;
    bool is_template; /* of a declaration */
    /* This row is about hiding, and its family is a name within one namespace. As a declaration,
     * it is anything of that name there. As a choice, it is a lookup that found nothing there
     * and went on to an outer namespace. */
    bool is_name_only;
    /* It is a template that takes anything, as T or const T &. Of two such, neither can be
     * better than the other, so in code that compiles only one is viable. */
    bool is_generic;
    /* The call names the function's own namespace, as in ns::f(), so no using-directive matters. */
    bool is_qualified;
} Overload;

/* A part has `using namespace ns`, whose key is that of the namespace, or `using ns::f`, whose
 * key comes from using_key. */
typedef struct {
    uint64_t key;
    uint32_t part;
} Using;

static inline uint64_t using_key(uint64_t scope, uint64_t name_hash)
{
    return scope + name_hash;
}

/* A function or a variable that the compiler instantiated. Each is a part of its own. */
typedef struct {
    uint64_t key;
    /* libclang shows no call of most destructors and virtual methods. For those this is the key of
     * their class, and they count once that is constructed. Otherwise it is 0. */
    uint64_t owner;
    uint32_t part;
} Instance;

/* A part calls the instance whose key is `target`. With `is_owner`, it constructs the class of
 * that key. */
typedef struct {
    uint64_t target;
    uint32_t part;
    bool is_owner;
} CallEdge;

/* An instance that hands its arguments on to a constructor, as make_unique does. */
typedef struct {
    uint64_t instance;
    SymbolId constructor;
    uint32_t name, qualified; /* names */
} Forward;

/* Where a partial specialization is defined. */
typedef struct {
    uint32_t file, offset;
} PartialSpecialization;

/* What `::`, `.` or `->` finds behind a name. Scopes are known by keys, with 0 for none. */
typedef struct {
    uint64_t scope;     /* the namespace or class that the name is, or has as its type or result */
    uint32_t pointers;  /* how many stand in between, arrays included */
    uint32_t arguments; /* of that class: a list in the record's `arguments` */
} ScopeValue;

/* What a template's parameter stands for. A list is known by its first index plus 1, or is 0. */
typedef struct {
    uint64_t parameter;
    ScopeValue value;
    uint64_t rest;
} ScopeArgument;

/* A name that a scope declares. The check does not read these: they let a unit look up the words
 * that libclang has no cursor for. See front/clang/walk/scopes.c. */
typedef struct {
    uint64_t key; /* of the scope and the name */
    SymbolId id, open, first_id;
    ScopeValue value;
    uint32_t qualified; /* in `name_texts` */
    uint32_t home, first_home;
    uint32_t file, offset; /* of the declaration */
    uint16_t flags;
    uint8_t kind;
    uint8_t arity : 7; /* of a function; ANY_ARITY if it takes a pack */
    uint8_t is_template : 1;
} ScopedName;

enum { ANY_ARITY = 127 };

typedef VECTOR(ScopedName) ScopedNames;

/* The length of each table at the end of a layer. */
typedef struct {
    TraceMark trace;
    size_t declared, needs, overloads, choices, usings, instances, edges, forwards, partials, flags;
    size_t names, arguments, name_texts;
} RecordMark;

/* All zeroes is an empty record. */
typedef struct {
    Trace trace;
    VECTOR(RecordedDeclaration) declared; /* each finished layer's are sorted */
    VECTOR(Need) needs;
    VECTOR(Overload) overloads, choices; /* as declared, and as chosen by calls */
    VECTOR(Using) usings;
    VECTOR(Instance) instances;
    VECTOR(CallEdge) edges;
    VECTOR(Forward) forwards;
    VECTOR(PartialSpecialization) partials; /* for warm starts */
    Numbers flags;                          /* names: the -D and -U words that were applied */
    ScopedNames names;                      /* each layer's are sorted */
    VECTOR(ScopeArgument) arguments;
    VECTOR(char) name_texts;
    VECTOR(RecordMark) ends;  /* of each finished layer */
    uint64_t built_in_events; /* how many of the first events define the compiler's own macros */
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

/* Writes the last finished layer. */
bool record_save(const ParseRecord *record, const char *path, Error *error);
/* Adds the next layer. After a failure the record can only be released. */
bool record_load(ParseRecord *record, const char *path, Error *error);

#endif
