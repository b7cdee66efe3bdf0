/* The uses and declarations for which libclang has no cursor.
 *
 *     implicit.c        calls that the language makes where the text names nothing
 *     objects.c         where objects are allocated, and where they end
 *     special.c         the constructors, assignments and destructors that then run
 *     nodes.c           what only the compiler's own nodes tell
 *     forwarding.c      the constructors that make_unique and its like reach
 *     dropped.c         uses in statements that the compiler dropped for lack of a header
 *     attribute.c       the functions that attributes name, and the symbols that they keep
 *     alias.c           the targets of aliases
 *     unseen.c          uses that only libclang's indexer shows
 *     uncovered.c       the words that are left at the end, which scopes.h looks up
 *     dependent.c       dependent names outside functions
 *     friend.c          the functions that a class template's friend stands for
 *     template_head.c   the parameters of variable templates and lambdas
 *     keywords.c        where `auto`, `decltype` and `override` lead
 *     lookup.c          a class's members by name
 */
#ifndef REFSCOPE_INDEX_FRONT_CLANG_WALK_HIDDEN_H
#define REFSCOPE_INDEX_FRONT_CLANG_WALK_HIDDEN_H

#include "index/front/clang/walk/extractor.h"

#define IMPLICIT_CALL (ROLE_USE | ROLE_CALL | ROLE_IMPLICIT)

/* implicit.c */
void refer_in_range_for(Extractor *extractor, CXCursor loop);
/* The conversions of a list's values, and the making of what it leaves out. */
void refer_in_braces(Extractor *extractor, CXCursor list);
void refer_in_defaulted_comparison(Extractor *extractor, CXCursor function);
/* For each use of the variable that the compiler declares for a coroutine's promise. */
void refer_in_promise(Extractor *extractor, CXCursor promise);
/* `binding` is the child of `bindings` that the walk has just entered. */
void refer_in_binding(Extractor *extractor, const WalkFrame *bindings, CXCursor binding);
void refer_to_inherited_constructor(Extractor *extractor, NameSighting sighting,
                                    CXCursor inherited);
/* `value` is a template argument of what `reference` names. */
void refer_in_template_argument(Extractor *extractor, CXCursor reference, CXCursor value);

/* objects.c */
/* For each declaration. It acts on variables, bindings, parameters and fields. */
void refer_in_object(Extractor *extractor, CXCursor object, const NameSighting *name,
                     SymbolKind kind);
/* For the current cursor, if it is a call, a list or a lambda. */
void refer_in_temporary(Extractor *extractor, const WalkFrame *frame);
/* `object` is a variable or an expression. */
void destroy_object(Extractor *extractor, CXCursor object);
void refer_in_new(Extractor *extractor, CXCursor expression);
void refer_in_delete(Extractor *extractor, CXCursor expression, CXCursor pointer);

/* special.c. The class's own destructor gets the roles; false if none is written. */
bool refer_to_destructor(Extractor *extractor, CXSourceLocation location, CXCursor class,
                         uint32_t roles);
/* For any call. If the compiler wrote the function, what that calls counts here. */
void refer_through_special_member(Extractor *extractor, CXCursor call, CXCursor function);
/* The constructors that copy what a lambda captures by value. */
void refer_in_captures(Extractor *extractor, CXCursor lambda);
/* For the call of a constructor that is inherited from that base. The other parts are made too. */
void refer_to_parts_of_heir(Extractor *extractor, NameSighting sighting, CXCursor heir,
                            const char *base_name);
/* For the definition of a member function: what it does unasked to its bases and fields. */
void refer_to_parts(Extractor *extractor, CXCursor function, const NameSighting *name,
                    const Entity *entity);

/* nodes.c. The operators are null cursors where they depend on a template's arguments. */
CXCursor allocator_of(CXCursor expression);
/* Of a `delete`, or of a `new` whose constructor throws. */
CXCursor deallocator_of(CXCursor expression);
/* A range-for's comparison and its increment, which pass for calls. False if they are dependent. */
enum { LOOP_STEP_COUNT = 2 };
bool find_loop_steps(CXCursor loop, CXCursor steps[LOOP_STEP_COUNT]);
/* Of a switch or a range-for; the null cursor if it has none. */
CXCursor first_statement_of(CXCursor statement);
/* For a child of a _Generic, by its number. */
bool may_be_selected(CXCursor selection, uint32_t child);
void visit_converted_values(CXCursor list, CXCursorVisitor visitor, CXClientData data);

/* forwarding.c */
bool takes_a_pack(Extractor *extractor, CXCursor function, const Entity *entity);
/* For each call in C++. `instance` is the key of the callee if that is an instantiation, else 0. */
void note_forwarding(Extractor *extractor, const NameSighting *sighting, CXCursor function,
                     const Entity *entity, uint64_t instance);
/* Whether it is a call of a constructor that counts for the callers of the current function. */
bool forwards_construction(Extractor *extractor, const WalkFrame *call);
void emit_forwarded_calls(Extractor *extractor);

/* dropped.c. It must get the words in order. `locals` starts empty, and learns where the scope of
 * each dropped local ends. */
void refer_to_dropped_word(Extractor *extractor, const ParsedWord *word, Map *locals);
/* Of a call whose argument has an error, the compiler keeps only the function's name. */
bool is_dropped_call(Extractor *extractor, CXCursor name);

/* attribute.c */
void refer_in_attribute(Extractor *extractor, CXCursor attribute);
/* `names` is a list such as "alias ifunc", of which any one will do. */
bool has_attribute(Extractor *extractor, CXCursor declaration, const char *names);
/* To the latest function of that name outside any class. */
void refer_to_function_named(Extractor *extractor, NameSighting sighting, Slice name);

/* alias.c */
/* Whether an attribute or `#pragma weak` makes the declaration another name of something. */
bool is_alias(Extractor *extractor, CXCursor declaration);
void note_alias_attribute(Extractor *extractor, NameSighting attribute, CXCursor declaration);
void note_alias_pragma(Extractor *extractor, NameSighting name, CXCursor declaration);
void refer_to_alias_targets(Extractor *extractor);

/* unseen.c */
void note_blind(Extractor *extractor, CXCursor cursor, Entity *container);
void note_blind_specifiers(Extractor *extractor, CXCursor function, Entity *container);
void refer_in_blind_places(Extractor *extractor);

/* uncovered.c. These come after the walk. */
void refer_to_uncovered_words(Extractor *extractor);
/* `roles` say what is done to it, if it turns out to be a function or a variable. */
void refer_to_word(Extractor *extractor, const ParsedWord *word, uint32_t roles);

/* dependent.c */
void refer_in_instantiated_member(Extractor *extractor, CXCursor member, Entity *entity,
                                  uint32_t part);
/* For the name of a template or of a type. */
void note_written_arguments(Extractor *extractor, const NameSighting *name, CXCursor template);
void refer_through_written_arguments(Extractor *extractor);

/* friend.c. For the definition of a function outside any class. */
void declare_as_friend(Extractor *extractor, CXCursor function, const NameSighting *name,
                       Entity *entity);

/* template_head.c */
void declare_template_head(Extractor *extractor, CXCursor cursor, Entity *container);

/* keywords.c */
/* What a declaration's specifiers say: its type or result, without pointers and arrays. */
CXType written_type(CXCursor cursor);
void link_deduced_type(Extractor *extractor, CXCursor declaration, const NameSighting *name);
void link_override(Extractor *extractor, CXCursor keyword);

/* lookup.c */
/* Appends the members of a class, or else of its bases, as they were written. */
void find_members(Extractor *extractor, CXCursor class, Slice name, Cursors *found);
/* The one that suits an object's constness best, or the null cursor. */
CXCursor find_member(Extractor *extractor, CXCursor class, const char *name, bool wants_const);
void refer_to_dependent_member(Extractor *extractor, const WalkFrame *frame, CXCursor owner);

#endif
