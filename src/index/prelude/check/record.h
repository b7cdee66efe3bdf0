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

/* What a parameter takes is known by the name of its class or enum, or else is one of these. */
enum {
    TAKES_NO_CLASS = 0,
    TAKES_ANYTHING = 1,
    TAKES_NAME = 2 /* and up */,
    COMPARED_PARAMETERS = 3
};

/* A function outside any class: in `overloads` as a part declares it, and in `choices` as a call
 * in a part chose it. Functions of one name are a *family*. A choice has a row for each list of
 * classes with which a rival could do as well. So `put(file, 1)`, which chose `put(Stream &,
 * long)`, has rows that take Stream and File, and `put(Socket &, int)` is no rival. */
typedef struct {
    uint64_t family;
    SymbolId symbol; /* of a choice: a key of the function and of the arguments' types */
    union {
        uint64_t signature;  /* of a declaration: a hash of the classes of all its parameters */
        SymbolId written_in; /* of a choice in an instantiation: its template */
    };
    uint64_t within; /* of a choice: a key of the outermost namespace around it, or 0 */
    uint32_t takes[COMPARED_PARAMETERS];
    uint8_t fewest, most; /* arguments */
    /* It takes a class of its own namespace, so an instantiation finds it wherever it is declared.
     */
    bool is_found_by_arguments;
    /* It takes any class that meets a condition, which the check cannot work out. */
    bool is_conditional;
    uint64_t scope; /* a key of its namespace */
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
    bool is_built_in; /* The choice was the language's own operator. */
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

/* libclang does not show what a template looks at when it is given a class, so the next three
 * tables tell what it could. Templates go by their names without scopes, and classes by their
 * qualified names. */

/* What follows a function's name where it stands for the signatures of such templates, for a
 * template's body, or for a call that is only tried. */
enum { MARK_SIGNATURE = '(', MARK_BODY = '{', MARK_TRIED = '?' };
/* What follows an alias's name where it is only resolved, and its class is not instantiated. */
enum { MARK_RESOLVED = '=' };

/* The name of every test of a class's members or size. */
#define ANY_PROBE "sizeof"

/* The text of template `from` names `to`. */
typedef struct {
    uint32_t from, to;
    bool in_tree;       /* and it is not written as `std::to` */
    bool is_only_named; /* and not instantiated, as through a pointer or as a friend */
    bool is_exposed;    /* Instead, class `from` has `to` as a base or in a member typedef. */
} NameLink;

/* A part gives a class to a template. There is also a row with NONE, for whatever it gives. */
typedef struct {
    uint32_t template, class, part;
    bool is_direct; /* as the whole argument, and not through a pointer */
} TemplateUse;

/* A declaration of the tree that changes what a template makes of a class, without being named. */
typedef struct {
    enum { INFLUENCE_SPECIALIZATION, INFLUENCE_OVERLOAD, INFLUENCE_DEFINITION } kind;
    uint32_t name, part;
    uint32_t classes[2];  /* that it cannot apply without, or NONE */
    uint32_t written[2];  /* the same without scopes */
    bool is_beside_class; /* in the header that defines one of those */
} Influence;

typedef VECTOR(Influence) Influences;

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
    size_t names, arguments, name_texts, templates, links, template_uses, influences;
} RecordMark;

/* All zeroes is an empty record. */
typedef struct {
    Trace trace;
    VECTOR(RecordedDeclaration) declared; /* each finished layer's are sorted */
    VECTOR(Need) needs;
    VECTOR(Overload) overloads, choices; /* as declared, and as chosen by calls */
    VECTOR(Using) usings;
    Numbers templates; /* names */
    VECTOR(NameLink) links;
    VECTOR(TemplateUse) template_uses;
    Influences influences;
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
