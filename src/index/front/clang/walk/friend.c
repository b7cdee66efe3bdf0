/* A friend of a class template that is no template itself stands for one function in each
 * instantiation:
 *
 *     template <class T> class Box { friend void open(Box &); };
 *     void open(Box<int> &) {}
 *
 * libclang shows no friends of an instantiation. So each function's definition looks for its
 * declaration in the templates of its parameters. That becomes an open symbol, which stands for all
 * such definitions as `struct X;` does for those of X. */
#include "index/front/clang/walk/hidden.h"

typedef struct {
    Extractor *extractor;
    CXCursor function;
    const NameSighting *name;
    Entity *entity;
    CXType instance;
} FriendSearch;

/* Whether `written`, in the text of the template, may become `type` in the instantiation. */
static bool may_become(const FriendSearch *search, CXType written, CXType type)
{
    if (clang_equalTypes(written, type))
        return true;
    if (clang_isConstQualifiedType(written) != clang_isConstQualifiedType(type))
        return false;
    if (written.kind == CXType_Pointer || is_reference_type(written))
        return written.kind == type.kind &&
               may_become(search, clang_getPointeeType(written), clang_getPointeeType(type));
    const Entity *class = entity_of_type(search->extractor, written);
    const Entity *other = entity_of_type(search->extractor, type);
    if (class)
        return other && class->symbol.id == other->symbol.id &&
               clang_Type_getSizeOf(written) == CXTypeLayoutError_Dependent;
    type = clang_getUnqualifiedType(type);
    bool is_argument = false;
    for (int i = 0; i < clang_Type_getNumTemplateArguments(search->instance); i++)
        is_argument |= clang_equalTypes(
            type, clang_Type_getTemplateArgumentAsType(search->instance, (unsigned)i));
    return written.kind == CXType_Unexposed && is_argument;
}

static bool declares_function(const FriendSearch *search, CXCursor friend)
{
    const Entity *entity = entity_of(search->extractor, friend);
    CXType written = canonical_type(friend);
    CXType type = canonical_type(search->function);
    bool declares = string_equal(entity->symbol.qualified, search->entity->symbol.qualified) &&
                    entity->symbol.id != search->entity->symbol.id && !entity->is_nameless &&
                    !clang_isCursorDefinition(friend) &&
                    !befriends_specialization(friend, entity) &&
                    clang_getNumArgTypes(written) == clang_getNumArgTypes(type);
    for (int i = 0; declares && i < clang_getNumArgTypes(type); i++)
        declares = may_become(search, clang_getArgType(written, (unsigned)i),
                              clang_getArgType(type, (unsigned)i));
    return declares;
}

static enum CXChildVisitResult consider_friend(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    const FriendSearch *search = data;
    Extractor *extractor = search->extractor;
    if (cursor.kind == CXCursor_FunctionDecl && declares_function(search, cursor))
        emit_relation(extractor, search->name, RELATION_TWIN,
                      harvest_entity(extractor, search->entity),
                      harvest_open(extractor, entity_of(extractor, cursor)));
    return cursor.kind == CXCursor_FriendDecl ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

void declare_as_friend(Extractor *extractor, CXCursor function, const NameSighting *name,
                       Entity *entity)
{
    if (entity->is_templated || entity->is_specialization)
        return;
    CXType type = canonical_type(function);
    for (int i = 0; i < clang_getNumArgTypes(type); i++) {
        CXType instance = innermost_type(clang_getArgType(type, (unsigned)i));
        const Entity *class = entity_of_type(extractor, instance);
        if (class && class->in_tree && class->is_templated &&
            part_sees(extractor, name->part, class->home))
            clang_visitChildren(
                clang_getCursorDefinition(pattern_of(extractor, class_of(instance))),
                consider_friend, &(FriendSearch){extractor, function, name, entity, instance});
    }
}
