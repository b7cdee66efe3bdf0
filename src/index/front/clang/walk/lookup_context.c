/* Records the declarations that change what code means without being used by it. They give no
 * facts. But a prelude may have one in sight where a plain parse would not, or the other way
 * round, so the sharing check must know of them. There are four kinds:
 *
 *     a name that hides another    namespace app { int size; } hides ::size within app
 *     a using                      using namespace std; adds overloads to later calls
 *     a class's definition         Derived * converts to Base * only where Derived is complete
 *     a default argument           void f(int = 0); after void f(int); allows f()
 *
 * The first becomes an Overload and the second a Using. The last two become a declaration under
 * a key of its own, and a Need for that key. See prelude/check/overloads.h. */
#include "index/front/clang/walk/sharing.h"

#include "base/hash.h"

uint64_t namespace_key(const Entity *scope)
{
    return hash_string(scope ? scope->prefix : "");
}

uint32_t namespace_of(Extractor *extractor, const Entity *entity)
{
    while (entity && !is_namespace(entity))
        entity = entity->scope;
    return recorded_name(extractor, entity ? entity->prefix : "");
}

const Entity *namespace_behind(Extractor *extractor, CXCursor scope)
{
    while (scope.kind == CXCursor_NamespaceAlias)
        scope = clang_getCursorReferenced(last_child_of(scope));
    return entity_of(extractor, scope);
}

/* The scope in which the name can be found. For an enumerator of an unscoped enum, that is the
 * one around the enum. */
static const Entity *visible_in(const Entity *entity)
{
    return entity->scope && entity->scope->is_transparent ? entity->scope->lends_to : entity->scope;
}

/* A key for one declaration of a function, as opposed to the function. */
static uint64_t redeclaration_key(Extractor *extractor, CXCursor cursor, const Entity *entity)
{
    FileOffset place = locator_site(extractor->locator, clang_getCursorLocation(cursor));
    return hash_add_number(entity->symbol.id, map_pair(place.file, place.offset));
}

static bool is_redeclaration(CXCursor function)
{
    return clang_getCanonicalCursor(function).data[0] != function.data[0];
}

/* The names by which a condition may ask for a member or a base: see Condition. */
static void note_names(Extractor *extractor, CXCursor cursor, const Entity *entity, uint32_t part)
{
    bool defines_class = kind_is_tag(entity->symbol.kind) && clang_isCursorDefinition(cursor);
    if (!defines_class && !is_class_member(entity))
        return;
    uint32_t name = recorded_name(extractor, entity->symbol.name);
    if (defines_class)
        add_declared(extractor, class_key(name), part);
    if (entity->symbol.kind == KIND_ENUMERATOR)
        add_declared(extractor, enumerator_key(taken_class(extractor, entity->scope), name), part);
    if (map_add(&extractor->seen, member_key(name)))
        add_declared(extractor, member_key(name), part);
}

void context_note_declaration(Extractor *extractor, CXCursor cursor, const Entity *entity,
                              uint32_t part)
{
    SymbolKind kind = entity->symbol.kind;
    note_names(extractor, cursor, entity, part);
    if (kind_is_function(kind) && extractor_frame(extractor, 0)->has_body &&
        (entity->in_tree || extractor_frame(extractor, 0)->is_inert))
        add_declared(extractor, definition_key(entity), part);
    if (!entity->in_tree)
        return;
    if (is_namespace(visible_in(entity)) && *entity->symbol.name && kind != KIND_NAMESPACE &&
        !entity->is_specialization) {
        Overload hider = {.symbol = entity->open,
                          .name = recorded_name(extractor, entity->symbol.name),
                          .scope = namespace_of(extractor, visible_in(entity)),
                          .part = part,
                          .in_tree = true,
                          .is_name_only = true};
        vector_push(&extractor->record->overloads, hider);
    }
    if (kind_is_tag(kind) && clang_isCursorDefinition(cursor))
        add_declared(extractor, entity->symbol.id, part);
    if (kind == KIND_FUNCTION && is_redeclaration(cursor))
        add_declared(extractor, redeclaration_key(extractor, cursor, entity), part);
}

const Entity *enclosing_namespace(Extractor *extractor, const Entity *container)
{
    const Entity *scope = container;
    /* From the top down, since the way up may lead through a very long expression. */
    const WalkFrame *frames = extractor->frames.items;
    for (size_t i = 1;
         !container && i < extractor->frames.count && clang_isDeclaration(frames[i].kind); i++) {
        const Entity *declared = entity_of(extractor, frames[i].cursor);
        if (declared && !(declared->symbol.flags & SYMBOL_LOCAL))
            scope = declared;
    }
    while (scope && !is_namespace(scope))
        scope = scope->scope;
    return scope;
}

/* A name that was found in an outer namespace was looked for in each inner one first. Each of
 * those misses is recorded, since a declaration there would have hidden what was found. */
void context_note_lookup(Extractor *extractor, const NameSighting *sighting, const Entity *entity)
{
    const Entity *home = visible_in(entity);
    if (extractor->language != LANGUAGE_CXX || is_instantiating(extractor) ||
        (home && !is_namespace(home)) || !is_word_byte(*entity->symbol.name) ||
        operator_sign(entity->symbol.name))
        return;
    const Entity *inner = enclosing_namespace(extractor, sighting->container);
    const Entity *outer = inner;
    while (outer && !string_equal(outer->prefix, home ? home->prefix : ""))
        outer = outer->scope;
    if (inner == outer || (!outer && home && *home->prefix) ||
        slice_is(text_before(extractor, sighting->location.spelling), ":"))
        return;
    for (; inner && inner != outer; inner = inner->scope) {
        uint64_t key = hash_add_string(namespace_key(inner), entity->symbol.name);
        if (!map_add(&extractor->seen, hash_add_number(key, sighting->part)))
            continue;
        CallChoice miss = {.key = key,
                           .viewpoint = {namespace_of(extractor, inner), sighting->part, false},
                           .name = recorded_name(extractor, entity->symbol.name),
                           .is_name_only = true};
        vector_push(&extractor->record->choices, miss);
    }
}

void context_note_using(Extractor *extractor, const NameSighting *sighting, const Entity *entity)
{
    bool is_local = sighting->container != NULL;
    if (!extractor->is_checked || is_instantiating(extractor) || is_class_member(entity) ||
        !(is_namespace(entity) || entity->symbol.kind == KIND_FUNCTION))
        return;
    bool is_directive = is_namespace(entity);
    if (is_directive)
        entity = namespace_behind(extractor,
                                  clang_getCursorReferenced(extractor_frame(extractor, 0)->cursor));
    uint32_t within = namespace_of(extractor, enclosing_namespace(extractor, NULL));
    Using using = {namespace_of(extractor, entity),
                   is_directive ? NONE : recorded_name(extractor, entity->symbol.name),
                   is_local ? NONE : within, sighting->part};
    uint64_t key =
        hash_add_number(map_pair(using.scope, using.name), map_pair(using.within, using.part));
    if (using.scope != using.within && map_add(&extractor->seen, key))
        vector_push(&extractor->record->usings, using);
}

static CXCursor class_behind(CXCursor expression)
{
    CXType type = canonical_type(expression);
    if (type.kind == CXType_Pointer)
        type = clang_getPointeeType(type);
    return type.kind == CXType_Record ? clang_getTypeDeclaration(type) : clang_getNullCursor();
}

/* An argument converts to its base only where its class is complete. */
void context_note_conversion(Extractor *extractor, CXCursor cast, CXCursor operand)
{
    CXCursor base = class_behind(cast);
    CXCursor derived = clang_Cursor_isNull(base) ? base : class_behind(operand);
    const Entity *entity = derived.data[0] == base.data[0] ? NULL : entity_of(extractor, derived);
    if (entity && entity->in_tree)
        add_need(extractor, entity->symbol.id,
                 sighting_here(extractor, clang_getCursorLocation(operand), 0).part);
}

/* Any declaration may add default arguments, so a call that leaves an argument out needs the
 * very declaration that it saw. */
void context_note_defaults(Extractor *extractor, CXCursor call, CXCursor function)
{
    int count = function.kind == CXCursor_FunctionDecl ? clang_Cursor_getNumArguments(call) : 0;
    if (count < 1 || !is_redeclaration(function) || count_written_arguments(call) == count)
        return;
    add_need(extractor, redeclaration_key(extractor, function, entity_of(extractor, function)),
             sighting_here(extractor, clang_getCursorLocation(call), 0).part);
}
