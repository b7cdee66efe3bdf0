/* Notes how functions are handed on, so that a call through a pointer can be tied to them.
 *
 * A *holder* is a variable, a field or a parameter that can hold a function: a pointer to one, an
 * array of such, or a *container*, which is a class such as std::function<void()> or
 * std::vector<hook_fn> whose template arguments hold one. A container is taken as a whole: what
 * its methods are given goes into it, and what they return comes out of it.
 *
 *     holders.c       which types hold functions, and which holder an expression names
 *     handover.c      follows a value up through the expressions around it, to where it ends
 *     destinations.c  notes that it ends there
 *
 * Each step becomes a relation with a Handover. query/calls/flow.c joins the steps. */
#ifndef REFSCOPE_INDEX_FRONT_CLANG_WALK_HANDOVER_H
#define REFSCOPE_INDEX_FRONT_CLANG_WALK_HANDOVER_H

#include "index/front/clang/walk/extractor.h"

/* One end of a step. */
typedef struct {
    Entity *entity;
    uint32_t slot;
    uint32_t call; /* as in a Handover */
} HandoverEnd;

/* A value on its way up. */
typedef struct {
    Extractor *extractor;
    NameSighting sighting;
    HandoverEnd source;
    CXCursor declaration; /* of the source, if that is a symbol itself */
    Holding holding;      /* as what it passes so far */
    uint64_t shape;
    bool fits_any;     /* so the next cast tells which of the functions are meant */
    bool is_container; /* so far it is one, and not a function that came out of one */
} HandedValue;

/* handover.c */
/* For the current cursor, which names a function or what may hold one. */
void hand_on_named(Extractor *extractor, const NameSighting *name, CXCursor declaration);
/* For the current cursor, which is a call. */
void hand_on_result(Extractor *extractor);

/* destinations.c */
HandoverEnd end_of_symbol(Entity *entity, CXCursor declaration);
HandoverEnd end_of_declaration(Extractor *extractor, CXCursor declaration);
HandoverEnd end_of_parameter(Extractor *extractor, CXCursor parameter);
/* The function or the holder that a call names. */
HandoverEnd end_of_callee(const HandedValue *value, const WalkFrame *call, uint32_t slot);
void hand_to(const HandedValue *value, HandoverEnd target);
/* Where a holder's name stands for what is stored in it. What is stored through a parameter that is
 * a pointer or a reference also goes back to the caller. */
void store_in_named(const HandedValue *value, CXCursor name);
void note_called(const HandedValue *value);
void pass_as_argument(const HandedValue *value, const WalkFrame *call, CXCursor argument,
                      uint32_t index);
/* Whether it is the `operator()` of a container, which calls what that holds. */
bool calls_content(Extractor *extractor, CXCursor function);
/* The arguments of `call` from the one at `first` on also go to the constructor. */
void hand_on_forwarded(Extractor *extractor, const NameSighting *call, uint32_t first,
                       SymbolId constructor);

/* holders.c */
Holding holding_of_type(Extractor *extractor, CXType type);
/* The same for the value of an expression that names `entity`. */
Holding holding_of_use(Extractor *extractor, CXCursor expression, Entity *entity);
/* Of the function that a type leads to; 0 if it leads to none. See facts/shape.h. */
uint64_t shape_of_type(CXType type);
/* Whether pointers of that type are used for functions of any type, as `void (*)(void)` is. */
bool is_catch_all_function(CXType type);
/* Whether a callee that gets a value of that type can store a function through it. */
bool is_writable_holder(CXType type);

static inline bool is_cast(enum CXCursorKind kind)
{
    return kind == CXCursor_CStyleCastExpr ||
           (kind >= CXCursor_CXXStaticCastExpr && kind <= CXCursor_CXXFunctionalCastExpr);
}

/* Whether it is a method or a constructor of a container. */
bool belongs_to_container(Extractor *extractor, CXCursor function);
/* Whether its result is made of its arguments: that of a container's member, or of a library's
 * template such as std::move. */
bool passes_through(Extractor *extractor, CXCursor function);
/* Whether it has the form of `swap`: no result, and two operands of one type that it may change. */
bool is_exchange(CXCursor function);
/* The object on which a call's method is called, or the null cursor. */
CXCursor object_of_call(CXCursor call);
/* The name in an expression of the function or the holder that it stands for, as `hooks` in
 * `(*owner->hooks[i])`; else the null cursor. */
CXCursor find_named(Extractor *extractor, CXCursor expression);

#endif
