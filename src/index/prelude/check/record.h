/* The record is all that the sharing check knows of a parse and of the layers under it. It has
 * the preprocessor's trace, and tables that say which part (see trace.h) declares, needs and
 * instantiates what. The walk fills those in: see instance.c and its like in
 * front/clang/walk.
 *
 * Like the trace, each table only grows, and a layer owns the rows that its parse added. A
 * worker calls record_load for each layer of the prelude, the lowest first, adds the rows of its
 * own parse, and calls record_finish_layer. If that parse is itself a new layer, record_save
 * then writes its rows beside the precompiled header. record_release ends it all. */
#ifndef REFSCOPE_INDEX_PRELUDE_CHECK_RECORD_H
#define REFSCOPE_INDEX_PRELUDE_CHECK_RECORD_H

#include "index/prelude/check/outlines.h"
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
    SymbolId id, open;
    ScopeValue value;
    uint32_t qualified; /* in `name_texts` */
    uint32_t home;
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
    size_t names, arguments, name_texts, outlines, links, given, template_uses, influences;
} RecordMark;

/* All zeroes is an empty record. */
typedef struct {
    Trace trace;
    VECTOR(RecordedDeclaration) declared; /* each finished layer's are sorted */
    VECTOR(Need) needs;
    VECTOR(Overload) overloads; /* these three are in overloads.h */
    VECTOR(CallChoice) choices;
    VECTOR(Using) usings;
    VECTOR(TemplateOutline) outlines; /* these five are in outlines.h */
    VECTOR(NameLink) links;
    VECTOR(GivenClass) given;
    VECTOR(TemplateUse) template_uses;
    VECTOR(Influence) influences;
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
/* `to` must be empty. */
void record_copy(ParseRecord *to, const ParseRecord *from);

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
