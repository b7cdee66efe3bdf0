/* The record's tables about templates. libclang does not show what a template looks at when it is
 * given a class, so these tell what it could. flow.c and influences.c read them.
 *
 *     template <class T> struct Store : Chosen<is_small<typename T::key>::value> {};
 *     struct Table { using key = Key; };
 *     Store<Table> store;
 *
 * Here the outline of Store *uses* Chosen and is_small, and *supplies* the word `key` to both. That
 * of Table *yields* Key for `key`. The last line *gives* Table to Store. So Key may reach is_small.
 *
 * A template goes by its name without scopes, and a class that is given or yielded by its qualified
 * name. Each class yields itself for its own word. */
#ifndef REFSCOPE_INDEX_PRELUDE_CHECK_OUTLINES_H
#define REFSCOPE_INDEX_PRELUDE_CHECK_OUTLINES_H

#include "index/prelude/check/overloads.h"

/* Names that stand for any class at all, and for a null pointer. */
#define ANY_CLASS "..."
#define NULL_POINTER "nullptr"

/* What follows the name of a unary operator where it is tried. */
#define UNARY_MARK "1"

/* The ways to use a name. */
enum {
    AS_INSTANCE = 1,  /* a class, a variable or a concept is instantiated */
    AS_ALIAS = 2,     /* an alias is resolved, but the class that it gives is not instantiated */
    AS_SIGNATURE = 4, /* a call tries the signatures of function templates */
    AS_TRIAL = 8,     /* a call that the walk does not see, as in decltype, picks an overload */
    AS_BODY = 16,     /* a function's body is instantiated */
    /* The walk sees a call of a member. Only that leads to the signatures of a library's methods,
     * or else whatever tries a call would lead to all that `std::less<>` and its like try. */
    AS_METHOD = 32,
    /* Beside AS_INSTANCE: the name may stand for a template in one of the tree's own namespaces.
     * The `list` in the standard library's text is never the tree's `cl::list`. */
    AS_OWN_INSTANCE = 64,
    AS_ANYTHING = 127
};

/* For a namespace, or for a name that is qualified by one. */
static inline bool is_standard_name(Slice name)
{
    return slice_is(name, "std") || slice_starts_with(name, "std::") ||
           slice_starts_with(name, "__");
}

/* How much a template may have of a class. */
typedef enum {
    PRESENT_NOT,
    PRESENT_AS_SCOPE, /* only its members can be named */
    PRESENT_AS_BASE,  /* of another class, or as what that converts to */
    PRESENT_WITHIN,   /* another type, as in `Box<Key>` */
    PRESENT_BY_POINTER,
    PRESENT_WHOLE,
} Presence;

enum { GUARDED_CLASSES = 3 };

/* What a declaration cannot apply without. */
typedef struct {
    uint32_t classes[GUARDED_CLASSES]; /* NONE from some point on */
    Condition condition;
    /* A bit for each class that a parameter may also get by a conversion, or by a null pointer. */
    uint8_t convertible, nullable;
} Guard;

#define NO_GUARD ((Guard){{NONE, NONE, NONE}, NO_CONDITION, 0, 0})

/* The text of one class, enum, template or templated function's body. */
typedef struct {
    uint32_t name;
    uint32_t class, owner; /* the one that it declares, and the one around it; or NONE */
    uint32_t within;       /* a namespace */
    uint32_t part;
    Guard guard;
    uint8_t way; /* in which its name is used */
    bool in_tree : 1;
    bool is_own : 1; /* only AS_OWN_INSTANCE leads to it */
    bool is_template : 1;
    bool is_false : 1; /* as a trait, whatever it is given; or it is no definition */
    bool probes : 1;   /* it may come out otherwise, without an error, for an incomplete class */
    bool strips : 1;   /* it may take a pointer apart */
    /* It is or belongs to a library's class with objects. Those get incomplete classes on terms
     * that the standard sets, so what they probe for makes no difference. */
    bool is_container : 1;
} TemplateOutline;

typedef enum {
    /* The outline uses `name` in these ways. The presence is whole if it may hand on a parameter as
     * it is, and not only a pointer to it. */
    LINK_USES,
    LINK_SUPPLIES, /* it has `word` among the arguments of `name` */
    /* Its member `name` has `word` in its type. Without a name, the type is a base, and `ways` is
     * set if the word is that very class. */
    LINK_YIELDS,
    /* The same for a name in a namespace. In place of the outline it has the part that declares the
     * name, or NONE if it counts wherever it stands. */
    LINK_YIELDS_FREELY,
    /* Its class has a converting constructor from the operand `word`. The presence says if that is
     * a class, a pointer to one, or neither. With `is_member` it is a parameter of the class. */
    LINK_CONVERTS,
    LINK_INHERITS, /* its class has the constructors of its bases */
} LinkKind;

typedef struct {
    uint32_t outline, name, word;
    uint8_t kind;
    uint8_t ways;
    uint8_t presence; /* the most that the word gets */
    bool is_member;   /* the word is a member's name, so it is not looked for in namespaces */
} NameLink;

/* An *operand* is what a parameter takes: a class or a kind of plain type, by a name, and whether
 * it is a reference through which that can be changed. */
static inline uint32_t operand_of(uint32_t name, bool is_mutable)
{
    return (name * 2) + is_mutable;
}

static inline uint32_t operand_name(uint32_t operand)
{
    return operand / 2;
}

/* A key in the record's `declared`, for a binary operator that its operands lead to. */
static inline uint64_t operator_key(uint32_t name, uint32_t left, uint32_t right)
{
    return hash_add_number(name, map_pair(left, right));
}

/* A list of these ends with one whose class is NONE. */
typedef struct {
    uint32_t class;
    Presence presence;
} GivenClass;

/* A part gives a list of classes to the templates of a name. */
typedef struct {
    uint32_t name;
    uint32_t given; /* where the list begins */
    uint32_t part;
    uint32_t way;
} TemplateUse;

/* A declaration of the tree that changes what a template makes of a class, without being named. */
typedef struct {
    enum { INFLUENCE_SPECIALIZATION, INFLUENCE_OVERLOAD, INFLUENCE_DEFINITION } kind;
    uint32_t name, part;
    Guard guard;
    uint32_t overload;    /* its row in `overloads`, or NONE */
    uint32_t operands[2]; /* of a binary operator, or NONE */
    /* It is a full specialization of a defined class, so a use before it is an error. */
    bool must_come_first;
} Influence;

#endif
