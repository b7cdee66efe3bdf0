/* The part of the walk that fills the record for the sharing check (prelude/check/check.h). The
 * other files call the note_ functions here to tell it what they meet.
 *
 *     instance.c        what each part declares, needs and instantiates
 *     lookup_context.c  declarations that change the meaning of code without being used
 *     overloads.c       the overloads that are declared
 *     choices.c         those that calls chose
 *     outlines.c        the names that the text of each class and template leads to
 *     template_uses.c   the classes that templates are given
 *     guards.c          what could change the outcome, and for which classes
 */
#ifndef REFSCOPE_INDEX_FRONT_CLANG_WALK_SHARING_H
#define REFSCOPE_INDEX_FRONT_CLANG_WALK_SHARING_H

#include "index/front/clang/walk/extractor.h"

static inline uint32_t recorded_name(Extractor *extractor, const char *name)
{
    return trace_name(&extractor->record->trace, slice_of(name));
}

static inline bool is_namespace(const Entity *scope)
{
    return scope && scope->symbol.kind == KIND_NAMESPACE;
}

/* Only a call with an object of the class finds such a function, so it comes with the class. */
static inline bool is_declared_as_friend(Extractor *extractor)
{
    return extractor_frame(extractor, 1)->cursor.kind == CXCursor_FriendDecl;
}

/* For a canonical type under its pointers. */
static inline bool is_dependent_type(CXType type)
{
    return type.kind == CXType_Unexposed || type.kind == CXType_Auto;
}

/* A key in the record's `declared` for the text of a definition. */
static inline SymbolId definition_key(const Entity *entity)
{
    return kind_is_function(entity->symbol.kind) ? ~entity->open : entity->open;
}

/* instance.c */
/* Makes a part for a top-level cursor if it is an instantiation. */
void begin_instance(Extractor *extractor, CXCursor cursor);
bool is_variable_instance(Extractor *extractor, CXCursor cursor, const Entity *entity);
/* Makes a part for a cursor of `postponed`. False if it has been walked since. */
bool begin_postponed(Extractor *extractor, CXCursor cursor);
void note_variable(Extractor *extractor, const NameSighting *sighting, CXCursor variable,
                   const Entity *entity);
/* For an object of an instantiated class that is made here. */
void note_default_initializers(Extractor *extractor, const NameSighting *sighting, CXType class);
void note_declaration(Extractor *extractor, CXCursor cursor, const Entity *entity, uint32_t part);
void note_need(Extractor *extractor, const NameSighting *sighting, const Entity *entity);
/* For each cursor of C++ in a parse that is checked. */
void note_for_check(Extractor *extractor, WalkFrame *frame, bool descends);
void note_call(Extractor *extractor, const NameSighting *sighting, CXCursor function);
void add_need(Extractor *extractor, SymbolId symbol, uint32_t part);
void add_declared(Extractor *extractor, SymbolId symbol, uint32_t part);
/* The part that the cursor stands in, or else the instantiation. */
uint32_t part_of(Extractor *extractor, CXCursor cursor);

/* lookup_context.c */
/* One key for a namespace and the inline or unnamed ones in it. NULL is the global one. */
uint64_t namespace_key(const Entity *scope);
/* `entity` is the namespace of a using-directive, or what a using-declaration names. */
void context_note_using(Extractor *extractor, const NameSighting *sighting, const Entity *entity);
void context_note_conversion(Extractor *extractor, CXCursor cast, CXCursor operand);
/* The name of the innermost namespace that is or holds the entity. NULL is the global one. */
uint32_t namespace_of(Extractor *extractor, const Entity *entity);
/* The entity of a namespace, or of the one that an alias stands for. */
const Entity *namespace_behind(Extractor *extractor, CXCursor scope);
/* The namespace that the current cursor stands in. NULL is the global one. */
const Entity *enclosing_namespace(Extractor *extractor, const Entity *container);
void context_note_declaration(Extractor *extractor, CXCursor cursor, const Entity *entity,
                              uint32_t part);
void context_note_lookup(Extractor *extractor, const NameSighting *sighting, const Entity *entity);
void context_note_defaults(Extractor *extractor, CXCursor call, CXCursor function);

/* overloads.c */
/* For `friend int peek<T>(...)`: the id of the template that it names, or else its own. */
SymbolId find_befriended_template(Extractor *extractor, CXCursor friend, const Entity *entity);
/* The tree's own global function of that name that takes one pointer, if `part` sees one; else 0.
 */
SymbolId find_plain_deallocator(Extractor *extractor, const char *name, uint32_t part);
void note_overload(Extractor *extractor, CXCursor function, const Entity *entity, uint32_t part);
/* As in Overload.takes. */
uint32_t taken_class(Extractor *extractor, const Entity *class);
uint32_t taken_type(Extractor *extractor, CXType type);
/* Whether each parameter of a template is just T or const T &. */
bool is_generic_function(Extractor *extractor, CXCursor function, const Entity *entity);
/* Of a function template or a partial specialization. */
Condition condition_of(Extractor *extractor, CXCursor template);

/* choices.c */
/* For the current cursor, which names the function. `key` is its id, or its instance's key. */
void note_chosen_overload(Extractor *extractor, const NameSighting *sighting, CXCursor function,
                          uint64_t key);
void note_built_in_operator(Extractor *extractor, const WalkFrame *frame);

/* guards.c */
typedef struct {
    uint32_t name;
    Presence presence;
    bool in_tree;
    uint32_t home; /* the file that defines it, or NONE */
} NamedClass;

typedef VECTOR(NamedClass) NamedClasses;

static inline uint32_t qualified_name(Extractor *extractor, const Entity *class)
{
    return recorded_name(extractor, class->symbol.qualified);
}

/* Appends the classes and enums in a type, and ANY_CLASS if they are too many. */
void list_classes(Extractor *extractor, CXType type, NamedClasses *classes);
/* What a parameter of that type takes: see operand_of. */
uint32_t operand_of_type(Extractor *extractor, CXType type);
Guard guard_of_specialization(Extractor *extractor, CXCursor class);
Guard guard_of_signature(Extractor *extractor, CXCursor template, const Entity *entity);
void note_influence(Extractor *extractor, CXCursor cursor, const Entity *entity, uint32_t part);
void note_deduction_guide(Extractor *extractor, CXCursor cursor);

/* outlines.c */
/* For each cursor outside the instantiations. */
void note_outline(Extractor *extractor, const WalkFrame *parent, WalkFrame *frame);
/* The name of the outline of a function's body. */
uint32_t body_name(Extractor *extractor, const Entity *function);
/* As the compiler would write it, without members. The text lasts until the next call. */
typedef enum { PRINT_HEAD, PRINT_VALUE, PRINT_BODY } Printing;
Slice printed_text(Extractor *extractor, CXCursor declaration, Printing printing);

/* template_uses.c. For each cursor. */
void note_template_uses(Extractor *extractor, WalkFrame *parent, const WalkFrame *frame);

#endif
