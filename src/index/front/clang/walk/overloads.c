/* Records the overloads that each part declares: see Overload in prelude/check/overloads.h. */
#include "index/front/clang/walk/sharing.h"

#include "base/hash.h"

uint32_t taken_class(Extractor *extractor, const Entity *class)
{
    return class ? TAKES_NAME + recorded_name(extractor, class->symbol.name) : TAKES_NO_CLASS;
}

uint32_t taken_type(Extractor *extractor, CXType type)
{
    type = innermost_type(type);
    const Entity *class = entity_of_type(extractor, type);
    return !class && is_dependent_type(type) ? TAKES_ANYTHING : taken_class(extractor, class);
}

bool is_generic_function(Extractor *extractor, CXCursor function, const Entity *entity)
{
    if (!entity->is_templated || entity->is_specialization)
        return false;
    CXType type = canonical_type(pattern_of(extractor, function));
    bool is_generic = true;
    for (int i = 0; is_generic && i < clang_getNumArgTypes(type); i++) {
        CXType parameter = clang_getArgType(type, (unsigned)i);
        if (parameter.kind == CXType_LValueReference &&
            clang_isConstQualifiedType(clang_getPointeeType(parameter)))
            parameter = clang_getUnqualifiedType(clang_getPointeeType(parameter));
        CXString spelling = clang_getTypeSpelling(parameter);
        const char *text = clang_getCString(spelling);
        is_generic = string_starts_with(text, "type-parameter-") && !strpbrk(text, " :<.*&[(");
        clang_disposeString(spelling);
    }
    return is_generic;
}

typedef struct {
    Extractor *extractor;
    Overload *overload;
} ParameterCount;

/* The last child may also be a template argument of the parameter's type. */
static bool has_default(Extractor *extractor, CXCursor parameter)
{
    CXCursor value = last_child_of(parameter);
    if (!clang_isExpression(value.kind))
        return false;
    Location start = locator_locate(extractor->locator, cursor_start(value));
    return start.is_expanded || slice_is(text_before(extractor, start.site), "=");
}

static enum CXChildVisitResult count_parameter(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    const ParameterCount *count = data;
    Overload *overload = count->overload;
    if (cursor.kind != CXCursor_ParmDecl || overload->most == UINT8_MAX)
        return CXChildVisit_Continue;
    CXString type = clang_getTypeSpelling(clang_getCursorType(cursor));
    if (slice_ends_with(slice_of(clang_getCString(type)), "..."))
        overload->most = UINT8_MAX;
    else if (overload->most++ == overload->fewest && !has_default(count->extractor, cursor))
        overload->fewest++;
    clang_disposeString(type);
    return CXChildVisit_Continue;
}

Condition condition_of(Extractor *extractor, CXCursor template)
{
    Slice text = printed_text(extractor, template, PRINT_HEAD);
    bool may_have_one = strstr(text.data, "enable_if") || strstr(text.data, "void_t") ||
                        strstr(text.data, "requires");
    return may_have_one ? condition_read(&extractor->record->trace, text) : NO_CONDITION;
}

/* What only the check needs. */
static void add_parameters(Extractor *extractor, CXCursor function, const Entity *entity,
                           Overload *overload)
{
    CXType type = canonical_type(function);
    int count = clang_getNumArgTypes(type);
    bool takes_only_parameters = count <= COMPARED_PARAMETERS;
    for (int i = 0; i < COMPARED_PARAMETERS; i++) {
        CXType parameter = clang_getArgType(type, (unsigned)i);
        overload->takes[i] = i < count ? taken_type(extractor, parameter) : TAKES_ANYTHING;
        takes_only_parameters &= overload->takes[i] == TAKES_ANYTHING;
        if (overload->takes[i] >= TAKES_NAME && is_dependent_type(referred_type(parameter)) &&
            operator_sign(entity->symbol.name))
            overload->deduced |= (uint8_t)(1U << i);
        if (parameter.kind == CXType_Pointer && overload->takes[i] == TAKES_ANYTHING)
            overload->pointers |= (uint8_t)(1U << i);
    }
    clang_visitChildren(function, count_parameter, &(ParameterCount){extractor, overload});
    if (clang_isFunctionTypeVariadic(type))
        overload->most = UINT8_MAX;
    overload->is_generic = is_generic_function(extractor, function, entity);
    if (overload->is_template)
        overload->condition = condition_of(extractor, function);
    /* The check knows the classes of a call's first arguments, but not those within them. */
    if (!takes_only_parameters)
        overload->condition.trait = NONE;
}

static Overload declared_overload(Extractor *extractor, CXCursor function, const Entity *entity,
                                  uint32_t part)
{
    Overload overload = {.symbol = entity->symbol.id,
                         .name = recorded_name(extractor, entity->symbol.name),
                         .part = part,
                         .condition = NO_CONDITION,
                         .in_tree = entity->in_tree,
                         .is_template = function.kind == CXCursor_FunctionTemplate};
    if (extractor->language != LANGUAGE_CXX)
        return overload;
    overload.scope = namespace_of(extractor, entity->scope);
    overload.signature = hash_string(entity->symbol.name);
    CXType type = canonical_type(function);
    for (int i = 0; i < clang_getNumArgTypes(type); i++) {
        CXType parameter = innermost_type(clang_getArgType(type, (unsigned)i));
        const Entity *class = entity_of_type(extractor, parameter);
        overload.signature = hash_add_number(overload.signature, class ? class->open : 0);
        overload.is_found_by_arguments |= class && namespace_of(extractor, class) == overload.scope;
    }
    return overload;
}

void note_overload(Extractor *extractor, CXCursor function, const Entity *entity, uint32_t part)
{
    Overload overload = declared_overload(extractor, function, entity, part);
    overload.is_friend = is_declared_as_friend(extractor);
    if (checks_cxx(extractor) && !overload.is_friend)
        add_parameters(extractor, function, entity, &overload);
    vector_push(&extractor->record->overloads, overload);
}

/* libclang does not say which template it is. It was declared earlier, perhaps in the prelude, so
 * the record is asked: for one that takes the same classes, or else for the only one of that name.
 */
SymbolId find_befriended_template(Extractor *extractor, CXCursor friend, const Entity *entity)
{
    const ParseRecord *record = extractor->record;
    Overload wanted = declared_overload(extractor, friend, entity, 0);
    SymbolId of_signature = 0;
    SymbolId of_name = 0;
    bool is_overloaded = false;
    vector_each (known, &record->overloads) {
        if (!known->is_template || known->name != wanted.name || known->scope != wanted.scope)
            continue;
        of_signature = known->signature == wanted.signature ? known->symbol : of_signature;
        is_overloaded |= of_name && of_name != known->symbol;
        of_name = known->symbol;
    }
    if (of_signature)
        return of_signature;
    return of_name && !is_overloaded ? of_name : entity->symbol.id;
}

SymbolId find_plain_deallocator(Extractor *extractor, const char *name, uint32_t part)
{
    const ParseRecord *record = extractor->record;
    uint64_t signature = hash_add_number(hash_string(name), 0);
    vector_each (known, &record->overloads)
        if (known->signature == signature && known->in_tree &&
            part_sees(extractor, part, record->trace.parts.items[known->part].home))
            return known->symbol;
    return 0;
}
