/* Objective-C's classes, protocols, methods, instance variables and properties. They get the kinds
 * of their likes in C++, so that the C and C++ inside them has a container and can be asked about.
 *
 * A method is named after the first word of its selector, which is the token that stands for it.
 * A category's members belong to its class. What the compiler makes for a property, its accessors
 * and its variable, is that property. */
#include "index/front/clang/walk/scopes.h"

#include "base/hash.h"

static bool is_method(enum CXCursorKind kind)
{
    return kind == CXCursor_ObjCInstanceMethodDecl || kind == CXCursor_ObjCClassMethodDecl;
}

static bool is_category(enum CXCursorKind kind)
{
    return kind == CXCursor_ObjCCategoryDecl || kind == CXCursor_ObjCCategoryImplDecl;
}

static Slice written_at(Extractor *extractor, CXSourceLocation location)
{
    return token_at(extractor, spelling_of(extractor, location));
}

/* The compiler puts what it makes for a property at that property's name. */
static bool is_made_for_property(Extractor *extractor, CXCursor cursor, const char *name)
{
    if (cursor.kind == CXCursor_ObjCIvarDecl)
        return name[0] == '_' &&
               slice_is(written_at(extractor, clang_getCursorLocation(cursor)), name + 1);
    if (!is_method(cursor.kind))
        return false;
    Slice first = written_at(extractor, cursor_start(cursor));
    return !slice_is(first, "-") && !slice_is(first, "+");
}

static enum CXChildVisitResult find_class(CXCursor cursor, CXCursor parent, CXClientData class)
{
    (void)parent;
    if (cursor.kind != CXCursor_ObjCClassRef)
        return CXChildVisit_Continue;
    *(CXCursor *)class = clang_getCursorReferenced(cursor);
    return CXChildVisit_Break;
}

static void describe_member(Extractor *extractor, CXCursor cursor, char *name, Entity *entity)
{
    Arena *arena = &extractor->harvest->arena;
    Symbol *symbol = &entity->symbol;
    entity->scope = entity_of(extractor, clang_getCursorSemanticParent(cursor));
    bool is_made = is_made_for_property(extractor, cursor, name);
    if (is_made)
        name = arena_slice(arena, written_at(extractor, clang_getCursorLocation(cursor)));
    symbol->kind = is_method(cursor.kind) && !is_made ? KIND_METHOD : KIND_FIELD;
    symbol->id = hash_add_string(
        hash_add_number(entity->scope ? entity->scope->symbol.id : 0,
                        symbol->kind == KIND_METHOD ? cursor.kind : CXCursor_ObjCPropertyDecl),
        name);
    name[strcspn(name, ":")] = '\0';
    symbol->name = symbol->qualified = name;
    if (entity->scope)
        symbol->qualified = arena_format(arena, "%s::%s", entity->scope->prefix, name);
}

Entity *objective_c_entity(Extractor *extractor, CXCursor cursor)
{
    if (is_category(cursor.kind)) {
        CXCursor class = clang_getNullCursor();
        clang_visitChildren(cursor, find_class, &class);
        return entity_of(extractor, class);
    }
    Entity *entity = extractor_remember(extractor, &extractor->entities, cursor, sizeof *entity);
    Symbol *symbol = &entity->symbol;
    char *name = take_string(&extractor->harvest->arena, clang_getCursorSpelling(cursor));
    bool is_protocol = cursor.kind == CXCursor_ObjCProtocolDecl;
    if (is_protocol || cursor.kind == CXCursor_ObjCInterfaceDecl ||
        cursor.kind == CXCursor_ObjCImplementationDecl) {
        SymbolId id = hash_add_string(hash_string(is_protocol ? "@protocol" : "@class"), name);
        *symbol = (Symbol){id, KIND_CLASS, 0, name, name};
    } else {
        describe_member(extractor, cursor, name, entity);
    }
    /* The runtime finds all of these by name, also from a string or an interface file. */
    symbol->flags = SYMBOL_CALLED_IMPLICITLY | (symbol->kind == KIND_METHOD ? SYMBOL_VIRTUAL : 0);
    entity->is_objective_c = true;
    entity->is_nameless = !*symbol->name;
    entity->prefix = symbol->qualified;
    entity->open = symbol->id;
    entity->home = entity->first_home = file_of(extractor, cursor);
    entity->in_tree = file_is_in_tree(extractor, entity->home);
    return entity;
}

/* False if the children are to be skipped. */
static bool declare_objective_c(Extractor *extractor, WalkFrame *frame)
{
    CXCursor cursor = frame->cursor;
    Entity *entity = entity_of(extractor, cursor);
    if (!entity)
        return true;
    if (is_made_for_property(extractor, cursor,
                             take_string(&extractor->arena, clang_getCursorSpelling(cursor))))
        return false;
    bool defines = !is_method(cursor.kind) || clang_isCursorDefinition(cursor);
    NameSighting sighting = sighting_here(extractor, clang_getCursorLocation(cursor),
                                          defines ? ROLE_DEFINITION : ROLE_DECLARATION);
    frame->has_body = defines && is_method(cursor.kind);
    if (defines && entity->symbol.kind != KIND_FIELD)
        begin_container(extractor, frame, &sighting, entity);
    if (is_category(cursor.kind))
        return true;
    if (cursor.kind == CXCursor_ObjCIvarDecl || cursor.kind == CXCursor_ObjCInterfaceDecl)
        scopes_add(extractor, cursor, &sighting, entity);
    if (emit(extractor, &sighting, entity))
        add_detail(extractor, cursor, &sighting, entity);
    if (is_method(cursor.kind))
        declare_overrides(extractor, cursor, &sighting, entity);
    return true;
}

static void refer_to_class(Extractor *extractor, CXCursor reference)
{
    CXCursor holder = extractor_frame(extractor, 1)->cursor;
    Entity *class = entity_of(extractor, clang_getCursorReferenced(reference));
    NameSighting sighting = sighting_here(extractor, clang_getCursorLocation(reference), ROLE_USE);
    /* `@class View;` and `@protocol Drawing;` show as references, and a protocol as its own child.
     */
    if (holder.kind == CXCursor_TranslationUnit)
        sighting.roles = ROLE_DECLARATION;
    if (!class ||
        (holder.kind == CXCursor_ObjCProtocolDecl &&
         clang_equalLocations(clang_getCursorLocation(holder), clang_getCursorLocation(reference))))
        return;
    emit(extractor, &sighting, class);
    bool names_base = reference.kind != CXCursor_ObjCClassRef &&
                      (holder.kind == CXCursor_ObjCInterfaceDecl || is_category(holder.kind) ||
                       holder.kind == CXCursor_ObjCProtocolDecl);
    Entity *derived = names_base ? entity_of(extractor, holder) : NULL;
    if (derived)
        emit_relation(extractor, &sighting, RELATION_DERIVES, harvest_entity(extractor, derived),
                      harvest_entity(extractor, class));
}

/* In `@synthesize level;`. The one that the compiler adds by itself has no place. */
static void refer_to_property(Extractor *extractor, CXCursor synthesis)
{
    Entity *property = entity_of(extractor, clang_getCursorReferenced(synthesis));
    NameSighting sighting = sighting_here(extractor, clang_getCursorLocation(synthesis), ROLE_USE);
    if (property)
        emit(extractor, &sighting, property);
}

/* `@synthesize rows = _total;` makes `_total`, unless the class has it already. */
static bool define_synthesized(Extractor *extractor, CXCursor reference)
{
    if (extractor_frame(extractor, 1)->kind != CXCursor_ObjCSynthesizeDecl)
        return false;
    CXCursor variable = clang_getCursorReferenced(reference);
    CXSourceLocation location = clang_getCursorLocation(reference);
    bool is_new = clang_equalLocations(location, clang_getCursorLocation(variable));
    Entity *entity = entity_of(extractor, variable);
    NameSighting sighting = sighting_here(extractor, location, is_new ? ROLE_DEFINITION : ROLE_USE);
    CXCursor property = clang_getCursorReferenced(extractor_frame(extractor, 1)->cursor);
    const Entity *owner = entity_of(extractor, property);
    if (entity && owner && entity->symbol.id != owner->symbol.id)
        emit(extractor, &sighting, entity);
    return true;
}

/* A message, `object.property`, or an instance variable. False for a member of C or C++. */
static bool refer_to_member(Extractor *extractor, const WalkFrame *frame)
{
    CXCursor member = clang_getCursorReferenced(frame->cursor);
    Entity *entity = is_objective_c(member.kind) ? entity_of(extractor, member) : NULL;
    if (!entity)
        return false;
    CXSourceLocation location = clang_getCursorLocation(frame->cursor);
    if (frame->kind == CXCursor_ObjCMessageExpr) /* It is located at its bracket. */
        location = clang_getRangeStart(clang_Cursor_getSpellingNameRange(frame->cursor, 0, 0));
    bool is_spelled = slice_is(written_at(extractor, location), entity->symbol.name);
    if (entity->symbol.kind == KIND_FIELD && is_spelled && frame->kind == CXCursor_MemberRefExpr)
        return false; /* It is used like any field. */
    uint32_t roles = frame->access & (ROLE_READ | ROLE_WRITE | ROLE_ADDRESS);
    if (entity->symbol.kind == KIND_METHOD)
        roles = ROLE_CALL | ROLE_VIRTUAL;
    else if (frame->kind == CXCursor_ObjCMessageExpr)
        roles = clang_Cursor_getNumArguments(member) > 0 ? ROLE_WRITE : ROLE_READ;
    NameSighting sighting =
        sighting_here(extractor, location, ROLE_USE | roles | (is_spelled ? 0 : ROLE_IMPLICIT));
    emit(extractor, &sighting, entity);
    return true;
}

/* A selector's word follows the end of a value, as `title` does in `[view title]`. */
bool is_objective_c_word(Extractor *extractor, const ParsedWord *word)
{
    static const char *const casts[] = {"in", "__bridge", "__bridge_retained", "__bridge_transfer"};
    const Extent *around =
        extents_find(&extractor->containers, (FileOffset){word->site_file, word->site_offset});
    if (around && around->entity->is_objective_c && around->entity->symbol.kind == KIND_CLASS)
        return true;
    FileOffset place = {word->file, word->offset};
    Slice next = token_after(extractor, place);
    Slice before = step_back(extractor, &place);
    if (slice_is(before, "("))
        return slice_is(text_before(extractor, place), "selector");
    if (!before.length || (!slice_is(next, ":") && !slice_is(next, "]")))
        return slice_is(before, "@");
    if (is_word_byte(*before.data))
        return !word_is_keyword(before) && !slice_is_one_of(before, casts, COUNT_OF(casts));
    return strchr(")]}\"'", *before.data) != NULL;
}

bool take_objective_c(Extractor *extractor, WalkFrame *frame, bool *descends)
{
    CXCursor cursor = frame->cursor;
    *descends = true;
    if (is_objective_c(cursor.kind)) {
        *descends = declare_objective_c(extractor, frame);
        return true;
    }
    switch (cursor.kind) {
    case CXCursor_ObjCSuperClassRef:
    case CXCursor_ObjCProtocolRef:
    case CXCursor_ObjCClassRef:
        refer_to_class(extractor, cursor);
        return true;
    case CXCursor_ObjCMessageExpr:
    case CXCursor_MemberRefExpr:
        return refer_to_member(extractor, frame);
    case CXCursor_ObjCSynthesizeDecl:
    case CXCursor_ObjCDynamicDecl:
        refer_to_property(extractor, cursor);
        return true;
    case CXCursor_MemberRef:
        return define_synthesized(extractor, cursor);
    case CXCursor_BlockExpr:
        frame->has_body = true; /* So its parameters are definitions. */
        return true;
    default:
        return false;
    }
}
