/* What a declaration is. An Entity has its symbol, and what else the walk needs to know of it.
 * entity_of makes one when a declaration is first met, and gives the same one ever after.
 *
 *     entity.c    its name, kind, scope and home
 *     key.c       the key from which its symbol's id is hashed
 *     module.c    the C++20 module that it belongs to
 *     pattern.c   from an instantiation back to its *pattern*, which is what was written
 *
 * Its *home* is the file that defines it. Text that does not include that file knows a type only
 * by name, and so refers to the *open* symbol, which stands for all definitions of the name. */
#ifndef REFSCOPE_INDEX_FRONT_CLANG_WALK_ENTITY_H
#define REFSCOPE_INDEX_FRONT_CLANG_WALK_ENTITY_H

#include "index/front/clang/walk/cursors.h"
#include "index/front/clang/walk/cx_string.h"
#include "index/front/clang/walk/locator.h"

typedef struct Extractor Extractor;

/* Whether a value can be a function: see handover.h. An address or a number becomes one by a
 * cast. */
typedef enum {
    HOLDS_UNKNOWN,
    HOLDS_NOTHING,
    HOLDS_NUMBER,
    HOLDS_ADDRESS,
    HOLDS_FUNCTIONS,
} Holding;
typedef struct Held Held;

/* A declaration, or for an instantiation the one that it was made from. */
typedef struct Entity {
    Symbol symbol;
    /* The id of its open symbol (see SYMBOL_OPEN), or its own id if it has none. */
    SymbolId open;
    uint32_t home;                 /* the file of its definition, or of this declaration */
    SymbolId primary_id;           /* of a variable template's specialization */
    uint32_t first_home;           /* the file of its first declaration */
    struct Entity *scope;          /* NULL at the top */
    const struct Entity *lends_to; /* the scope that a transparent one puts its names in */
    const char *prefix;            /* what its members' qualified names begin with */
    bool in_tree;
    bool is_nameless;       /* unnamed or implicit: it has no occurrences */
    bool is_templated;      /* a template, or inside one */
    bool is_specialization; /* one that was written */
    bool is_transparent;    /* an enum that is not scoped */
    bool is_lambda;
    bool is_objective_c;
    /* A local that a macro's body declares is one symbol for all expansions, so functions cannot be
     * related to it. What each expansion puts in it is kept here instead. */
    bool is_temporary;
    Held *held;
    Holding holding;
    bool is_harvested;
} Entity;

static inline bool is_class_member(const Entity *entity)
{
    return entity->scope && entity->scope->symbol.kind != KIND_NAMESPACE;
}

/* What follows the keyword in "operator+=" or "operator new". NULL for any other name, such as
 * "operator_count". */
static inline const char *operator_sign(const char *name)
{
    const char *sign = string_starts_with(name, "operator") ? name + strlen("operator") : "";
    return *sign && !is_word_byte(*sign) ? sign : NULL;
}

/* entity.c. NULL if the cursor declares nothing that has a symbol. */
Entity *entity_of(Extractor *extractor, CXCursor cursor);
/* The entity of a parent cursor, looking through `extern "C"`. */
Entity *scope_of(Extractor *extractor, CXCursor parent);

/* The class of a type, through aliases; or NULL. */
Entity *entity_of_type(Extractor *extractor, CXType type);
/* A cache by declaration. The first gives NULL until the second has made a zeroed object, which
 * lasts as long as the walk. */
void *extractor_recall(const Extractor *extractor, const Map *map, CXCursor cursor);
void *extractor_remember(Extractor *extractor, Map *map, CXCursor cursor, size_t size);

/* key.c. Sets the id and the qualified name of an entity that is otherwise described. */
void identify(Extractor *extractor, CXCursor cursor, Entity *entity);
/* For a name that was pasted from __COUNTER__, the same with N for the number; else NULL. */
const char *uncounted_name(Extractor *extractor, CXCursor cursor, const char *name);
/* Tells such names apart. `counted` is the compiler's name. */
void identify_by_place(Extractor *extractor, CXCursor cursor, const char *counted, Entity *entity);
/* The id of a local. */
SymbolId key_of_place(const Extractor *extractor, FileOffset place, const char *name);
uint32_t file_of(Extractor *extractor, CXCursor cursor);

/* module.c */
/* Adds its module, if it has one, to the ids of an entity that is otherwise identified. */
void attach_to_module(Extractor *extractor, CXCursor cursor, Entity *entity);
bool lies_in_module(Extractor *extractor, CXCursor cursor);
bool is_exported_from_module(Extractor *extractor, CXCursor cursor);
/* Whether what looks like `extern "C++"` stands for `export`. */
bool is_export_keyword(Extractor *extractor, CXCursor linkage);

/* pattern.c */
/* Whether it begins with `template <>`. */
bool has_empty_template_head(Extractor *extractor, CXCursor cursor);
/* A declaration that is no instantiation is its own pattern. */
CXCursor pattern_of(Extractor *extractor, CXCursor cursor);
bool is_instantiation(Extractor *extractor, CXCursor cursor);
/* What tells overloads apart. It is 0 for a function with C linkage. */
uint64_t signature_key(Extractor *extractor, CXCursor function, const Entity *entity);
/* What tells a class's specializations apart: their arguments and their constraints. */
uint64_t specialization_key(Extractor *extractor, CXCursor class);
/* Whether it is `friend int peek<T>(...)` in a class template. */
bool befriends_specialization(CXCursor function, const Entity *entity);
/* Whether it is `friend void Peer<T>::look();`. The compiler takes that for a member of the
 * befriending class, so the name is left to uncovered.c. */
bool befriends_dependent_member(Extractor *extractor, CXCursor function, const Entity *entity);
uint64_t usr_hash(CXCursor cursor);

#endif
