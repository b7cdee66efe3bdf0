/* What is known about source code: symbols, and the facts that one file holds about them.
 * The numbers of these enumerations are stored, so new ones go at the end. */
#ifndef REFSCOPE_FACTS_MODEL_H
#define REFSCOPE_FACTS_MODEL_H

#include "base/arena.h"
#include "base/map.h"
#include "base/wire.h"

/* A hash of the symbol's key, and its public id. Never 0, which means no symbol. */
typedef uint64_t SymbolId;

typedef enum {
    KIND_UNKNOWN,
    KIND_NAMESPACE,
    KIND_CLASS,
    KIND_STRUCT,
    KIND_UNION,
    KIND_ENUM,
    KIND_ENUMERATOR,
    KIND_TYPEDEF,
    KIND_CONCEPT,
    KIND_FUNCTION,
    KIND_METHOD,
    KIND_CONSTRUCTOR,
    KIND_DESTRUCTOR,
    KIND_FIELD,
    KIND_VARIABLE,
    KIND_PARAMETER,
    KIND_TEMPLATE_PARAMETER,
    KIND_LABEL,
    KIND_MACRO,
    KIND_MULTICLASS, /* these three are TableGen's */
    KIND_RECORD,
    KIND_DEFM,
    KIND_OPTION,     /* of Kconfig */
    KIND_COMPATIBLE, /* the string by which a device tree asks for a driver */
    KIND_MODULE,     /* of C++20, or a partition of one */
    KIND_COUNT
} SymbolKind;

/* "function", "template-parameter" and so on. */
const char *symbol_kind_name(SymbolKind kind);
/* KIND_UNKNOWN if no kind has that name. */
SymbolKind symbol_kind_of_name(const char *name);

static inline bool kind_is_function(SymbolKind kind)
{
    return kind >= KIND_FUNCTION && kind <= KIND_DESTRUCTOR;
}

/* A class, struct, union or enum. */
static inline bool kind_is_tag(SymbolKind kind)
{
    return kind >= KIND_CLASS && kind <= KIND_ENUM;
}

/* A symbol has the union of the flags that all files give it. */
enum {
    SYMBOL_LOCAL = 1 << 0,    /* visible within one function or template head */
    SYMBOL_INTERNAL = 1 << 1, /* static, or in an unnamed namespace */
    /* A name without a known home: `struct X` where no definition is in sight, or a macro that is
     * tested while undefined. It stands for every symbol that has a RELATION_TWIN to it. */
    SYMBOL_OPEN = 1 << 2,
    SYMBOL_VIRTUAL = 1 << 3,
    /* The rest are reasons why a symbol without uses may be needed all the same. */
    SYMBOL_OVERRIDE = 1 << 4,
    SYMBOL_ENTRY_POINT = 1 << 5,
    SYMBOL_CALLED_IMPLICITLY = 1 << 6, /* destructors, operator new, specializations and the like */
    SYMBOL_KEPT_BY_ATTRIBUTE = 1 << 7, /* used, constructor, destructor, section, alias */
    SYMBOL_READ_BY_GENERATOR = 1 << 8, /* a record or a field of TableGen */
    SYMBOL_HAS_EFFECTS = 1 << 9,       /* an object that acts when it is made or destroyed */
    /* These are no such reasons. */
    SYMBOL_EXPORTED = 1 << 10, /* a function or variable that a library offers to other programs */
    /* The name in this function's definition defines only this one. So if two configurations give
     * two such symbols there, facts_settle may merge them. */
    SYMBOL_SOLE_AT_NAME = 1 << 11,
    SYMBOL_SPECIALIZATION = 1 << 12, /* of a function: any template may come to call it */
    SYMBOL_BY_NAME = 1 << 30,        /* never stored: a reader made it up from tags and words */
};

/* The name and the qualified name follow from the id. The kind may not (`struct X;`, `class X {}`):
 * a definition's wins. */
typedef struct {
    SymbolId id;
    SymbolKind kind;
    uint32_t flags;
    const char *name;
    const char *qualified; /* with its scopes, without parameters */
} Symbol;

/* The "a::b::" of a::b::c. It is empty if the qualified name does not end in the plain one. */
Slice symbol_scopes(const Symbol *symbol);

/* An open macro or concept is only a name. Without twins it stands for nothing. */
static inline bool symbol_is_bare_name(const Symbol *symbol)
{
    return (symbol->flags & SYMBOL_OPEN) &&
           (symbol->kind == KIND_MACRO || symbol->kind == KIND_CONCEPT);
}

/* The open symbol of every macro called `name`. */
SymbolId symbol_id_of_name(Slice name);

/* An occurrence has exactly one of the first four roles. */
enum {
    ROLE_DEFINITION = 1 << 0,
    ROLE_DECLARATION = 1 << 1,
    ROLE_USE = 1 << 2,
    /* A call that a macro's body makes, noted where the macro is expanded so that callers and
     * callees know the function. It is no use: that stands on the body's line. */
    ROLE_EXPANDED = 1 << 3,
    ROLE_READ = 1 << 4,
    ROLE_WRITE = 1 << 5,
    ROLE_CALL = 1 << 6, /* of a function, or through a variable or field */
    ROLE_ADDRESS = 1 << 7,
    ROLE_VIRTUAL = 1 << 8, /* a call that may reach an overrider */
    /* The token is not the symbol's name. It may be a variable whose constructor is called, a macro
     * that pastes the name together, or a value in braces that fills a field. Where a token also
     * has a symbol without this role, a click on it leads to that one. */
    ROLE_IMPLICIT = 1 << 9,
    /* One of the overloads that a template's call may choose. facts_settle removes this role. */
    ROLE_CANDIDATE = 1 << 10,
    /* An implicit call that has nothing to do with its token, as a temporary's destructor at `this`
     * in `this->make()`. It is among the uses and the calls, but no click leads to it. */
    ROLE_UNLINKED = 1 << 11,
    /* libclang does not show all that happens at this word, such as a conversion, or what another
     * instantiation chooses. So other symbols of this name are not marked as unreferenced. */
    ROLE_INCOMPLETE = 1 << 12,
};
/* A keyword that leads to a symbol, as `auto` does to its type. It does not count as a use. */
#define ROLE_STANDS_FOR (ROLE_EXPANDED | ROLE_IMPLICIT)
/* At a `def` and a `defm` of TableGen, for one of the records whose names they paste together. */
#define ROLE_PASTED_DEFINITION (ROLE_DEFINITION | ROLE_IMPLICIT | ROLE_UNLINKED)
#define ROLE_CLASSES (ROLE_DEFINITION | ROLE_DECLARATION | ROLE_USE | ROLE_EXPANDED)

/* Whether a click on the token may lead to the symbol. A click on a macro does not lead to the
 * functions that it calls. */
static inline bool roles_are_linked(uint32_t roles)
{
    return !(roles & ROLE_UNLINKED) && !((roles & ROLE_EXPANDED) && (roles & ROLE_CALL));
}

/* In all the facts below, offsets are bytes from the start of the file, byte order mark included.
 *
 * A prelude (docs/dev/preludes.md) parses headers for many units at once, and may hold more than
 * any of them reads. So it is divided into numbered *parts*, and a fact's `part` says which of them
 * gave it. Only the parts that some unit needs count. It is 0 in facts that always count, and in
 * all that were decoded. */

typedef struct {
    uint32_t offset, length;
    uint32_t roles;
    uint32_t part;
    SymbolId symbol;
    SymbolId container; /* the enclosing definition, or 0 */
} Occurrence;

/* For vector_lower_bound. */
static inline int compare_occurrence_with_offset(const void *occurrence, const void *offset)
{
    return COMPARE(((const Occurrence *)occurrence)->offset, *(const uint32_t *)offset);
}

enum {
    DETAIL_VALUE = 1 << 0,    /* of an enumerator or a constant */
    DETAIL_UNSIGNED = 1 << 1, /* read `value` as uint64_t */
    DETAIL_SIZE = 1 << 2,
    DETAIL_OFFSET = 1 << 3,
    DETAIL_BIT_FIELD = 1 << 4,
    /* This one is no declaration. It stands at a base of the class `symbol`, and has the base's id
     * as its `value`, with its size and offset. It has none of the flags above. */
    DETAIL_BASE = 1 << 5,
    DETAIL_VIRTUAL_BASE = 1 << 6,
    /* Nor is this one. It stands at a bit-field without a name in the record `symbol`, and has its
     * size, offset and signature. Its `value` says in how many unnamed types of fields it lies. */
    DETAIL_UNNAMED_BITS = 1 << 7,
    /* Of a typedef: `value` is the id of the class, struct, union or enum that it stands for. */
    DETAIL_ALIAS = 1 << 8,
};

/* More about the definition or declaration whose name is at `offset`. */
typedef struct {
    uint32_t offset;
    uint32_t start, end; /* around `offset`: the whole declaration, without its doc comment */
    uint32_t known;      /* DETAIL_ flags */
    uint32_t part;
    SymbolId symbol;
    int64_t value;
    uint64_t size_bits;
    uint64_t offset_bits; /* of a field, in the record that is its container */
    /* The compiler's wording where the text does not show it (`auto`, or made by a macro), or "".
     */
    const char *signature;
} Detail;

static inline bool detail_is_declaration(const Detail *detail)
{
    return !(detail->known & (DETAIL_BASE | DETAIL_UNNAMED_BITS));
}

typedef enum {
    RELATION_DERIVES,   /* class `from` has the direct base `to` */
    RELATION_OVERRIDES, /* method `from` directly overrides `to` */
    RELATION_STORED_IN, /* function or function pointer `from` is put in variable or field `to` */
    RELATION_TWIN,      /* `from` is one of the symbols that the open symbol `to` stands for */
    /* `to` cannot be deleted while `from` is needed, as an enum while one of its enumerators is. */
    RELATION_NEEDS,
    RELATION_OPERATES_ON, /* operator, conversion or constructor `from` takes or makes class `to` */
    /* Class `from` is handed to `to`, a template or a defaulted comparison, which may call its
     * operators where libclang shows no call. */
    RELATION_GIVEN_TO,
    RELATION_PASSED, /* the same as RELATION_STORED_IN, but to or from a call: see Handover */
    RELATION_COUNT
} RelationKind;

/* "derives", "stored-in" and so on. */
const char *relation_kind_name(RelationKind kind);

/* To find what a pointer may call, the index notes each step by which a function is handed on, as
 * in `ops.read = my_read` or `qsort(..., compare)`. Each end of such a step is a symbol and a
 * *slot*, which says what part of the symbol is meant. */
enum {
    SLOT_ITSELF,
    SLOT_AUTOMATIC, /* the same, for a parameter or a local that ends with its function's call */
    SLOT_RESULT,    /* what a call of it gives */
    SLOT_CALLED,    /* the symbol is the function in which it is called */
    /* Two for each argument, from the first: its value, and what the callee stores through it. */
    SLOT_ARGUMENTS,
};

static inline bool slot_is_symbol(uint32_t slot)
{
    return slot <= SLOT_AUTOMATIC;
}

static inline uint32_t slot_of_argument(uint32_t index)
{
    return SLOT_ARGUMENTS + (2 * index);
}

static inline bool slot_is_argument(uint32_t slot)
{
    return slot >= SLOT_ARGUMENTS && slot % 2 == 0;
}

/* Whether the value comes out of a call. */
static inline bool slot_leaves_call(uint32_t slot)
{
    return slot == SLOT_RESULT || (slot >= SLOT_ARGUMENTS && slot % 2 == 1);
}

/* Where and how RELATION_STORED_IN and RELATION_PASSED hand a function on. It is all zeroes for the
 * other kinds, and in format 1. Places are offsets plus one, and 0 if there is none. */
typedef struct {
    uint32_t place;
    uint32_t from_slot, to_slot;
    uint32_t from_call, to_call; /* the callee's name in the call that it leaves, and enters */
    /* If `from` is a function, the shape of its type (facts/shape.h). Else the shape that a
     * function must have to get through here, or 0 for any. */
    uint64_t shape;
} Handover;

/* In place of a call's place, where a function calls itself. */
#define CALL_OF_ITSELF UINT32_MAX

static inline bool relation_hands_over(RelationKind kind)
{
    return kind == RELATION_STORED_IN || kind == RELATION_PASSED;
}

void handover_put(Buffer *out, const Handover *handover);
Handover handover_take(Reader *reader);

typedef struct {
    RelationKind kind;
    uint32_t part;
    SymbolId from, to;
    Handover handover;
} Relation;

/* An #include line's file name, with its quotes, and the index path that it found. */
typedef struct {
    uint32_t offset, length;
    uint32_t part;
    const char *path;
} Include;

/* A macro's name with any arguments, and the definitions that it reached in one configuration.
 * Macros in its arguments are part of it, and have no MacroCall of their own. */
typedef struct {
    uint32_t offset, length;
    uint32_t part;
    Slice bindings; /* see facts/bindings.h */
} MacroCall;

enum {
    TAG_PRIVATE = 1 << 0,     /* no other file can name it: a static, or a macro of a source file */
    TAG_DECLARATION = 1 << 1, /* a prototype, or an extern variable */
};

/* A definition that was found without a compiler, so that only its name is known. The linker keeps
 * it only where no occurrence says more. */
typedef struct {
    uint32_t offset, length; /* of the name */
    uint32_t start, end;     /* around the name: the whole definition, or at least its first line */
    uint32_t part;
    SymbolKind kind;
    uint32_t flags;    /* TAG_ flags */
    const char *name;  /* "" if the text spells it; "CONFIG_X" for `config X` */
    const char *scope; /* such as "ns::Class", or "" */
} NameTag;

/* Text that the compiler read. What no span of a compiled file covers is inactive. */
typedef struct {
    uint32_t start, end;
    uint32_t part;
} Span;

/* Why the index lacks a file's text. It then holds blank lines, with only the names of symbols. */
typedef enum {
    TEXT_STORED,   /* it does not */
    TEXT_EXCLUDED, /* by --exclude */
    TEXT_PRIVATE,  /* fewer users may read it than the tree's ordinary sources */
    TEXT_NAMELESS, /* private, outside the root and no source code, so that even its words go */
    WITHHELD_COUNT
} Withheld;

/* A clause to follow "its text is withheld, because". */
const char *withheld_reason(Withheld withheld);

typedef enum {
    ATTACHMENT_TABLE,
    ATTACHMENT_RECORDS,
    ATTACHMENT_BRANCHES,
    ATTACHMENT_KIND_COUNT
} AttachmentKind;

#define ATTACHMENT_SIZE_LIMIT ((size_t)256 << 20)

/* Bulky data about a place in a file, such as a decoded table. The cache, the linker and the store
 * just carry the bytes. facts/table.h, records.h and bindings.h say what is in them. */
typedef struct {
    AttachmentKind kind;
    uint32_t offset; /* of what they tell about; at most the file's size */
    uint32_t part;
    uint32_t ordinal; /* among those of one key */
    uint64_t key;     /* by which they are found, such as a symbol's id */
    Slice bytes;
} Attachment;

/* The table of the kinds of fact. All that releases, sorts, fits, digests or encodes facts follows
 * it. An entry has the tag of the kind's section, its type, the start of its functions' names in
 * facts/kinds.h, and its list in Facts. A tag is stored, so it never changes and is never reused.
 *
 * The kinds of the first table have an `offset`, and the index keeps them with the chunk of text
 * that they start in. The others have SQL tables of their own, or serve only the linker. */
#define CHUNK_FACT_KINDS(X)                                                                        \
    X(3, Occurrence, occurrence, occurrences)                                                      \
    X(4, Detail, detail, details)                                                                  \
    X(5, Include, include, includes)                                                               \
    X(9, NameTag, name_tag, tags)                                                                  \
    X(12, MacroCall, macro_call, macro_calls)
#define FACT_KINDS(X)                                                                              \
    CHUNK_FACT_KINDS(X)                                                                            \
    X(6, Relation, relation, relations)                                                            \
    X(7, Span, span, active)                                                                       \
    X(8, Attachment, attachment, attachments)

/* OccurrenceRows is a vector of Occurrence, and so on. */
#define FACT_LIST_TYPE(tag, Type, kind, name) typedef VECTOR(Type) Type##Rows;
FACT_KINDS(FACT_LIST_TYPE)
#define FACT_LIST_MEMBER(tag, Type, kind, name) Type##Rows name;

/* Facts that lie in one file. All zeroes is an empty set. */
typedef struct {
    Arena arena;            /* for strings that nothing else keeps alive */
    VECTOR(Symbol) symbols; /* every one that a fact names */
    FACT_KINDS(FACT_LIST_MEMBER)
} Facts;

void facts_release(Facts *facts);

/* Bit `part` of a set of parts. Part 0 always counts. */
static inline bool part_counts(Slice counted, uint32_t part)
{
    return part == 0 ||
           (part / 8 < counted.length && ((unsigned char)counted.data[part / 8] >> (part % 8)) & 1);
}

/* Gives equal sets of facts one form, whatever order they came in. Symbols are sorted by id, and
 * the rest by offset. Repeats go, spans join, and occurrences that differ only in what they do
 * (read, write, call, address) become one. Symbols that no fact names go too. */
void facts_normalize(Facts *facts);

/* Clamps or drops the facts that leave a text of `size` bytes, and puts all in part 0. */
void facts_fit(Facts *facts, uint32_t size);

/* For facts that are fitted and normalized. It differs whenever they do. */
uint64_t facts_digest(const Facts *facts);

/* Adds each symbol that a fact names to the set `named`. Those that were not in it are also
 * appended to `ids`, unless that is NULL. */
void facts_find_named_symbols(const Facts *facts, Map *named, Hashes *ids);

/* Call it before adding each of many fragments that may say nearly the same, to bound their memory.
 * `kept` starts at 0. */
void facts_compact(Facts *facts, size_t *kept);

/* Decides what cannot be decided before all units have given their facts about a file:
 *
 *   - Occurrences with ROLE_CANDIDATE are dropped where an instantiation made its choice, and
 *     become plain uses elsewhere.
 *   - A function that got two ids in two configurations becomes one symbol.
 *   - The symbols that one token defines get a RELATION_NEEDS to each other. */
void facts_settle(Facts *facts);

/* In normalized facts; NULL if it is not there. */
const Symbol *facts_symbol(const Facts *facts, SymbolId id);

#endif
