/* Looks names up as the language does, but without the compiler. The walk adds the declarations,
 * and the lookups come after it.
 *
 *     scopes.c        the names that each scope declares, and the lookup itself
 *     scope_value.c   which scope stands behind a type
 *     chain.c         what a chain such as `list.front()->` leads to
 *     explicit.c      which overloads an explicit instantiation may mean
 *     typedefs.c      which of several equal typedefs a use means
 */
#ifndef REFSCOPE_INDEX_FRONT_CLANG_WALK_SCOPES_H
#define REFSCOPE_INDEX_FRONT_CLANG_WALK_SCOPES_H

#include "index/front/clang/walk/extractor.h"

typedef enum { WANTS_ANY, WANTS_TAG, WANTS_NO_TAG, WANTS_SCOPE } WantedNames;

typedef struct {
    Extractor *extractor;
    Slice name;
    WantedNames wants;
    uint32_t part;      /* of the text that asks */
    SymbolId macro;     /* whose body asks, or 0 */
    bool ignores_sight; /* so that any declaration of the unit counts */
} NameLookup;

static inline bool kind_is_type(SymbolKind kind)
{
    return kind_is_tag(kind) || kind == KIND_TYPEDEF || kind == KIND_TEMPLATE_PARAMETER;
}

/* NULL is the global namespace. */
uint64_t scope_key(const Entity *scope);

/* These two are for the cursor that the walk is at. */
void scopes_add(Extractor *extractor, CXCursor cursor, const NameSighting *name, Entity *entity);
/* `target` is what a using-directive or a using-declaration names. */
void scopes_add_using(Extractor *extractor, const NameSighting *sighting, CXCursor target);
/* Text in `file` lets `scope` see the members of a class or a parameter, as of a base. */
void scopes_add_link(Extractor *extractor, const Entity *scope, Entity *seen, uint32_t file);
/* The same for a base, with the arguments that its specifier gives it. */
void scopes_add_base(Extractor *extractor, const Entity *derived, CXCursor specifier);
/* For a local without a cursor. Set its `entity`, `place` and `reach`. */
void scopes_add_local(Extractor *extractor, ScopeEntry local);
/* Adds this parse's names to the record, for the units that will stand on it. */
void scopes_save(Extractor *extractor);

/* The function, class or namespace around a place, or NULL. */
const Entity *scopes_innermost(Extractor *extractor, FileOffset site);
/* These append to `found`, which must be empty for the second. */
void scopes_find_in(const NameLookup *lookup, ScopeValue owner, ScopedNames *found);
void scopes_find_at(const NameLookup *lookup, FileOffset site, ScopedNames *found);
bool scopes_is_specialized(Extractor *extractor, const Entity *template, uint32_t part);
/* Enough of an entity to emit it. */
Entity scopes_entity(Extractor *extractor, const ScopedName *row, Slice name);

/* A type, and the declaration or base specifier that has it in its text. */
typedef struct {
    CXType type;
    CXCursor holder; /* with the null cursor, no parameter of a template is found */
} WrittenType;

/* typedefs.c. After the lookups, and before scopes_save. */
void settle_typedefs(Extractor *extractor);

/* scope_value.c */
/* The class or the template's parameter that a type is, or NULL. */
Entity *scope_of_type(Extractor *extractor, WrittenType written);
ScopeValue scope_value_of(Extractor *extractor, CXCursor cursor, const Entity *entity);
/* A member's value as it is in `owner`: the `T` of `Box<T>` is `Item` in a `Box<Item>`. */
ScopeValue scope_value_in(Extractor *extractor, ScopeValue member, ScopeValue owner);
/* It has no scope if that argument is not known. */
ScopeValue first_argument_of(Extractor *extractor, ScopeValue class);

/* chain.c. What the member that `word` names is looked for in, if its owner means `owner`. */
ScopeValue value_behind_owner(const NameLookup *lookup, const ParsedWord *word,
                              const ScopedName *owner, unsigned depth);

/* uncovered.c. `depth` counts the words whose lookup waits for this one. */
enum { LONGEST_CHAIN = 16 };
void find_meanings(Extractor *extractor, const ParsedWord *word, WantedNames wants, unsigned depth,
                   ScopedNames *found);

/* explicit.c. Drops the functions that an explicit instantiation or a list of arguments rules out.
 * `lexer` stands after their name. */
void narrow_overloads(Extractor *extractor, const ParsedWord *word, Lexer lexer,
                      ScopedNames *found);

#endif
