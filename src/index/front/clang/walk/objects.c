/* Where objects are allocated and where they end. The call of a destructor is put where its object
 * is made, since a scope may be left in many places: at a variable's name, or at the start of the
 * expression that gives a temporary. */
#include "index/front/clang/walk/hidden.h"
#include "index/front/clang/walk/sharing.h"

void destroy_object(Extractor *extractor, CXCursor object)
{
    refer_to_destructor(extractor, clang_getCursorLocation(object),
                        class_of_object(canonical_type(object)), IMPLICIT_CALL | ROLE_UNLINKED);
}

void refer_in_object(Extractor *extractor, CXCursor object, const NameSighting *name,
                     SymbolKind kind)
{
    if (extractor->language != LANGUAGE_CXX ||
        (kind != KIND_VARIABLE && kind != KIND_PARAMETER && kind != KIND_FIELD))
        return;
    const WalkFrame *parent = extractor_frame(extractor, 1);
    if (object.kind == CXCursor_UnexposedDecl && parent->cursor.kind == CXCursor_UnexposedDecl) {
        refer_in_binding(extractor, parent, object);
        return;
    }
    if (!(name->roles & ROLE_DEFINITION) || !is_of_interest(extractor) ||
        parent->cursor.kind == CXCursor_RequiresExpr ||
        (object.kind == CXCursor_ParmDecl && clang_CXXMethod_isDeleted(parent->cursor)))
        return;
    note_complete_class(extractor, name, class_of_object(canonical_type(object)));
    if (object.kind != CXCursor_FieldDecl)
        destroy_object(extractor, object);
}

/* The callee in `(object.*method)()` has no type of its own, so that of `method` is taken. */
static enum CXChildVisitResult take_type(CXCursor cursor, CXCursor parent, CXClientData type)
{
    *(CXType *)type = clang_getCursorType(cursor);
    if (parent.kind == CXCursor_BinaryOperator)
        return CXChildVisit_Continue;
    if (cursor.kind == CXCursor_ParenExpr || cursor.kind == CXCursor_BinaryOperator)
        clang_visitChildren(cursor, take_type, type);
    return CXChildVisit_Break;
}

/* An expression's own type is never a reference. */
static bool returns_reference(const WalkFrame *call)
{
    CXType callee = clang_getCursorType(call->called);
    if (clang_Cursor_isNull(call->called))
        clang_visitChildren(call->cursor, take_type, &callee);
    return is_reference_type(clang_getCanonicalType(clang_getResultType(innermost_type(callee))));
}

/* Whether an expression of the same class is the very object of its operand. */
static bool may_hand_on(enum CXCursorKind kind)
{
    return kind == CXCursor_UnexposedExpr || kind == CXCursor_ParenExpr ||
           kind == CXCursor_ConditionalOperator || kind == CXCursor_CXXFunctionalCastExpr ||
           kind == CXCursor_CStyleCastExpr || kind == CXCursor_CXXStaticCastExpr;
}

/* Whether an object of the type is of the class, or has a part that is. In a list in braces for any
 * other type, a value of the class is converted or bound to a reference. */
static bool has_room_for(Extractor *extractor, CXType type, CXCursor class, Map *seen)
{
    CXCursor whole = class_of_object(type);
    if (clang_Cursor_isNull(whole) || !map_add(seen, (uintptr_t)whole.data[0]))
        return false;
    if (whole.data[0] == class.data[0])
        return true;
    Cursors parts = {0};
    list_fields(whole, &parts);
    list_bases(extractor, whole, &parts);
    bool has_room = false;
    for (size_t i = 0; !has_room && i < parts.count; i++)
        has_room = has_room_for(extractor, canonical_type(parts.items[i]), class, seen);
    vector_release(&parts);
    return has_room;
}

static bool list_takes_object(Extractor *extractor, CXCursor list, CXCursor class)
{
    CXType type = canonical_type(list);
    Map seen = {0};
    /* A list has no type in a template's text, nor where its braces only group values. */
    bool takes = type.kind == CXType_Void || has_room_for(extractor, type, class, &seen);
    map_release(&seen);
    return takes;
}

/* In `Door d = make();` and `return make();` the result is no temporary, but the variable or the
 * caller's object. So it is in a list, after `new`, and before a copy that is elided. */
static bool becomes_another_object(Extractor *extractor, CXCursor class)
{
    size_t up = 1;
    const WalkFrame *user = extractor_frame(extractor, up);
    while (may_hand_on(user->cursor.kind) &&
           class_of_object(canonical_type(user->cursor)).data[0] == class.data[0])
        user = extractor_frame(extractor, ++up);
    switch (user->cursor.kind) {
    case CXCursor_ReturnStmt:
    case CXCursor_CXXNewExpr:
    case CXCursor_LambdaExpr:
    case CXCursor_VariableRef:
        return true;
    case CXCursor_InitListExpr:
    case CXCursor_CXXParenListInitExpr:
        return list_takes_object(extractor, user->cursor, class);
    case CXCursor_CallExpr:
        return clang_Cursor_isNull(user->called) &&
               class_of_object(canonical_type(user->cursor)).data[0] == class.data[0] &&
               clang_Cursor_getNumArguments(user->cursor) == 1;
    default:
        return user->is_designated || (clang_isDeclaration(user->cursor.kind) &&
                                       !is_reference_type(canonical_type(user->cursor)));
    }
}

void refer_in_temporary(Extractor *extractor, const WalkFrame *frame)
{
    if (frame->is_unevaluated || !is_of_interest(extractor))
        return;
    CXCursor class = class_of_object(canonical_type(frame->cursor));
    /* In a decltype, the class need not even be complete. */
    if (clang_Cursor_isNull(class) || becomes_another_object(extractor, class) ||
        (frame->cursor.kind == CXCursor_CallExpr && returns_reference(frame)) ||
        follows_decltype(extractor, frame->cursor))
        return;
    destroy_object(extractor, frame->cursor);
}

/* The compiler declares the usual global forms by itself, so a use of one needs no header. */
static bool is_predeclared(CXCursor function)
{
    return !clang_getCursorLocation(clang_getCanonicalCursor(function)).int_data;
}

/* The library's sized `operator delete` only calls the plain one, which the tree may replace. */
static void refer_to_predeclared(Extractor *extractor, const NameSighting *sighting,
                                 CXCursor function)
{
    Entity chosen = *entity_of(extractor, clang_getCanonicalCursor(function));
    CXType type = canonical_type(function);
    bool is_sized =
        clang_getNumArgTypes(type) == 2 && clang_getArgType(type, 1).kind != CXType_Enum;
    SymbolId plain = is_sized && !entity_of(extractor, function)->in_tree
                         ? find_plain_deallocator(extractor, chosen.symbol.name, sighting->part)
                         : 0;
    if (plain)
        chosen.symbol.id = chosen.open = plain;
    chosen.is_harvested = false;
    emit(extractor, sighting, &chosen);
}

static void refer_to_operator(Extractor *extractor, CXCursor expression, CXCursor function,
                              uint32_t roles)
{
    if (clang_Cursor_isNull(function))
        return;
    NameSighting sighting = sighting_here(extractor, clang_getCursorLocation(expression), roles);
    Lexer lexer = lexer_at(extractor, sighting.location.spelling);
    if (slice_is(lexer_take(&lexer), "::")) {
        uint32_t step = lexer_next_code(&lexer).offset - sighting.location.spelling.offset;
        sighting.location.spelling.offset += step;
        sighting.location.site.offset += sighting.location.how == SPELLED_HERE ? step : 0;
    }
    if (!is_predeclared(function))
        refer_to(extractor, sighting, function);
    else if (lies_in_tree(extractor, &sighting))
        refer_to_predeclared(extractor, &sighting, function);
}

/* Whether it takes more than the size and the alignment. */
static bool is_placement_form(Extractor *extractor, CXCursor allocator)
{
    const Entity *second =
        entity_of_type(extractor, clang_getArgType(clang_getCursorType(allocator), 1));
    bool is_aligned = second && string_equal(second->symbol.qualified, "std::align_val_t");
    return clang_Cursor_getNumArguments(allocator) > 1 + is_aligned;
}

void refer_in_new(Extractor *extractor, CXCursor expression)
{
    CXCursor allocator = allocator_of(expression);
    refer_to_operator(extractor, expression, allocator, IMPLICIT_CALL);
    /* If the constructor throws, the matching `operator delete` runs. That is the only use of a
     * placement form. The usual one is left to the `delete` that users look for. */
    if (is_placement_form(extractor, allocator))
        refer_to_operator(extractor, expression, deallocator_of(expression),
                          IMPLICIT_CALL | ROLE_UNLINKED);
}

void refer_in_delete(Extractor *extractor, CXCursor expression, CXCursor pointer)
{
    CXCursor deallocator = deallocator_of(expression);
    if (clang_Cursor_isNull(deallocator) || !is_of_interest(extractor))
        return;
    CXCursor class = class_of_object(clang_getPointeeType(canonical_type(pointer)));
    const Entity *entity = entity_of(extractor, class);
    CXSourceLocation location = clang_getCursorLocation(expression);
    /* The class may be incomplete here, and complete only on a prelude. */
    if (entity && !part_sees(extractor, sighting_here(extractor, location, 0).part, entity->home))
        return;
    bool is_array = strchr(entity_of(extractor, deallocator)->symbol.name, '[');
    bool has_destructor = refer_to_destructor(extractor, location, class,
                                              IMPLICIT_CALL | (is_array ? 0 : ROLE_VIRTUAL));
    bool gives_way = has_destructor && is_predeclared(deallocator);
    refer_to_operator(extractor, expression, deallocator,
                      IMPLICIT_CALL | (gives_way ? ROLE_UNLINKED : 0));
}
