/* The record's tables about overloads: which are declared, and which one each call chose. rivals.c
 * reads them. A namespace is known here by its qualified name, and an inline or unnamed one by that
 * of the namespace around it. The global one has the empty name. */
#ifndef REFSCOPE_INDEX_PRELUDE_CHECK_OVERLOADS_H
#define REFSCOPE_INDEX_PRELUDE_CHECK_OVERLOADS_H

#include "base/hash.h"
#include "index/preproc/trace.h"

/* Two bits for each namespace, so it may seem to have one that was never added. */
typedef uint64_t NamespaceSet;

#define ALL_NAMESPACES UINT64_MAX

static inline NamespaceSet namespace_set_of(const Trace *trace, uint32_t scope)
{
    uint64_t hash = trace->names.items[scope].hash;
    return (UINT64_C(1) << (hash % 64)) | (UINT64_C(1) << (hash / 64 % 64));
}

static inline bool namespace_set_may_have(NamespaceSet set, const Trace *trace, uint32_t scope)
{
    return !(namespace_set_of(trace, scope) & ~set);
}

/* What a template's enable_if or requires is known to need. Each is a name or NONE, and all that
 * conditions.c does not understand is taken to hold. */
typedef struct {
    uint32_t member; /* `T::member` must exist */
    uint32_t base;   /* `is_base_of<base, T>` must hold */
    uint32_t trait;  /* `trait<T>::value` must hold */
} Condition;

#define NO_CONDITION ((Condition){NONE, NONE, NONE})

/* Keys in the record's `declared`, for any member and for any class definition of a name. */
static inline uint64_t member_key(uint32_t name)
{
    return hash_add_number('.', name);
}

/* The same for an enumerator of an enum, which is given as in Overload.takes. */
static inline uint64_t enumerator_key(uint32_t takes, uint32_t name)
{
    return hash_add_number(',', map_pair(takes, name));
}

/* For a class that some other class may convert to, given as in Overload.takes. */
static inline uint64_t conversion_key(uint32_t takes)
{
    return hash_add_number('>', takes);
}

static inline uint64_t class_key(uint32_t name)
{
    return hash_add_number('{', name);
}

/* What a parameter takes is known by the name of its class or enum, or else is one of these. */
enum {
    TAKES_NO_CLASS = 0,
    TAKES_ANYTHING = 1,
    /* These two are for a call only. They stand for the classes that another class converts to, and
     * for whatever a null pointer or a list in braces does. */
    TAKES_CONVERSION = 2,
    TAKES_FORMLESS = 3,
    TAKES_NAME = 4 /* and up */,
    COMPARED_PARAMETERS = 3
};

/* A part declares a function outside any class. */
typedef struct {
    SymbolId symbol;
    uint64_t signature; /* a hash of its name and of the classes of all its parameters */
    uint32_t name, scope, part;
    uint32_t takes[COMPARED_PARAMETERS];
    Condition condition;
    uint8_t fewest, most; /* arguments */
    uint8_t pointers;     /* a bit for each parameter that is `T *`, and so takes only a pointer */
    uint8_t deduced; /* a bit for each that is an operator's `Box<T>`, and so takes only a Box */
    /* It takes a class of its own namespace, so a call finds it wherever it is declared. */
    bool is_found_by_arguments;
    bool in_tree;
    bool is_template;
    bool is_generic; /* a template that takes only `T` and `const T &` */
    bool is_friend;  /* so it comes with its class */
    /* This row is about hiding, and stands for anything of that name in that namespace. */
    bool is_name_only;
} Overload;

/* Where a name is looked up. */
typedef struct {
    uint32_t within;   /* the namespace around it, or the one that it is qualified with */
    uint32_t part;     /* of its text */
    bool is_qualified; /* so the namespaces further out do not count, nor do its arguments' */
} Viewpoint;

/* A call in a part chose a function. It has a row for each list of classes with which a rival
 * could do as well. So `put(file, 1)`, which chose `put(Stream &, long)`, has rows that take Stream
 * and File, and `put(Socket &, int)` is no rival. */
typedef struct {
    uint64_t key;            /* of the function and of the arguments' types */
    SymbolId chosen;         /* or its template; 0 for the language's own operator */
    SymbolId written_in;     /* in an instantiation: what declares the template's text; else 0 */
    NamespaceSet associated; /* those of the arguments' classes */
    Viewpoint viewpoint;
    uint32_t name; /* that a rival must have */
    uint32_t takes[COMPARED_PARAMETERS];
    uint8_t count;    /* of arguments */
    uint8_t pointers; /* a bit for each that may be a pointer */
    bool is_found_by_arguments : 1;
    bool in_tree : 1;      /* the call or its function */
    bool is_converted : 1; /* some argument may go to a class that is not its own */
    /* No generic template can be better. That is so if the function is more specialized and takes
     * its arguments as they are. Before C++20 it is also so if the function is generic itself. */
    bool beats_generic : 1;
    bool lacks_classes : 1; /* its arguments are all enums and plain types */
    bool is_reversed : 1;   /* as C++20 also tries `b == a` for `a == b` */
    /* This row is about hiding: a lookup found nothing in its namespace, and went further out. */
    bool is_name_only : 1;
} CallChoice;

/* A part has `using namespace scope;` or `using scope::name;`. */
typedef struct {
    uint32_t scope, name; /* the latter may be NONE */
    uint32_t within;      /* the namespace that it stands in; NONE in a function */
    uint32_t part;
} Using;

#endif
