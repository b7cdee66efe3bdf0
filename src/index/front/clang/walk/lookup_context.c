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
 * a key of its own, and a Need for that key. See prelude/check/record.h. */
#include "index/front/clang/walk/extractor.h"

#include "base/hash.h"

uint64_t namespace_key(const Entity *scope)
{
    return hash_string(scope ? scope->prefix : "");
}

static bool is_namespace(const Entity *scope)
{
    return scope && scope->symbol.kind == KIND_NAMESPACE;
}

/* A row that stands for the entity's name in one namespace. */
static Overload name_within(Extractor *extractor, const Entity *scope, const Entity *entity,
                            uint32_t part)
{
    uint64_t family = hash_add_string(namespace_key(scope), entity->symbol.name);
    return (Overload){.family = family,
                      .symbol = entity->open,
                      .part = part,
                      .name = trace_name(&extractor->record->trace, slice_of(entity->symbol.name)),
                      .in_tree = entity->in_tree,
                      .is_name_only = true};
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

void context_note_declaration(Extractor *extractor, CXCursor cursor, const Entity *entity,
                              uint32_t part)
{
    ParseRecord *record = extractor->record;
    if (!extractor->is_checked || extractor->language != LANGUAGE_CXX || !entity->in_tree)
        return;
    if (is_namespace(visible_in(entity)) && *entity->symbol.name &&
        entity->symbol.kind != KIND_NAMESPACE && !entity->is_specialization) {
        Overload hider = name_within(extractor, visible_in(entity), entity, part);
        vector_push(&record->overloads, hider);
    }
    if (kind_is_tag(entity->symbol.kind) && clang_isCursorDefinition(cursor))
        vector_push(&record->declared, (RecordedDeclaration){entity->symbol.id, part});
    if (entity->symbol.kind == KIND_FUNCTION && is_redeclaration(cursor))
        vector_push(&record->declared,
                    (RecordedDeclaration){redeclaration_key(extractor, cursor, entity), part});
}

static const Entity *enclosing_namespace(Extractor *extractor, const NameSighting *sighting)
{
    const Entity *scope = sighting->container;
    /* From the top down, since the way up may lead through a very long expression. */
    const WalkFrame *frames = extractor->frames.items;
    for (size_t i = 1;
         !sighting->container && i < extractor->frames.count && clang_isDeclaration(frames[i].kind);
         i++)
        if (frames[i].kind == CXCursor_Namespace)
            scope = entity_of(extractor, frames[i].cursor);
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
    const Entity *inner = enclosing_namespace(extractor, sighting);
    const Entity *outer = inner;
    while (outer && !string_equal(outer->prefix, home ? home->prefix : ""))
        outer = outer->scope;
    if (inner == outer || (!outer && home && *home->prefix) ||
        slice_is(text_before(extractor, sighting->location.spelling), ":"))
        return;
    for (; inner && inner != outer; inner = inner->scope) {
        Overload miss = name_within(extractor, inner, entity, sighting->part);
        miss.symbol = miss.family;
        if (map_add(&extractor->seen, hash_add_number(miss.family, sighting->part)))
            vector_push(&extractor->record->choices, miss);
    }
}

bool is_qualified_by_its_scope(Extractor *extractor, const NameSighting *sighting,
                               const Entity *entity)
{
    if (!is_namespace(entity->scope) || sighting->location.is_expanded)
        return false;
    Slice text = lexer_at(extractor, sighting->location.site).text;
    Slice scope = slice_of(entity->scope->symbol.name);
    size_t end = sighting->location.site.offset;
    if (!scope.length || end < scope.length + 3 || !slice_is(slice_range(text, end - 2, end), "::"))
        return false;
    size_t start = end - 2 - scope.length;
    return slice_equal(slice_range(text, start, end - 2), scope) &&
           !is_word_byte(text.data[start - 1]);
}

void context_note_using(Extractor *extractor, const NameSighting *sighting, const Entity *entity)
{
    if (!extractor->is_checked || sighting->container)
        return;
    /* A library's directive within its own namespace is for its own text. */
    if (is_namespace(entity) && !lies_in_tree(extractor, sighting) &&
        enclosing_namespace(extractor, sighting))
        return;
    uint64_t key = is_namespace(entity)
                       ? namespace_key(entity)
                       : using_key(namespace_key(entity->scope), hash_string(entity->symbol.name));
    vector_push(&extractor->record->usings, (Using){key, sighting->part});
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
