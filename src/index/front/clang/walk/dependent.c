/* Dependent names outside functions, such as `unit` in `using item = typename Policy::unit;`.
 *
 * The walk sees what an instantiation chose only in the bodies of functions. For the rest there are
 * two ways. A member of an instantiated class has the compiler's choices among its children, so
 * those are read where the member is used. And where the text says `Queue<Bytes>`, each
 * `Policy::name` in the template is looked up in `Bytes`, which also serves alias templates and
 * members that nothing uses. */
#include "index/front/clang/walk/hidden.h"
#include "index/front/clang/walk/scopes.h"
#include "index/front/clang/walk/sharing.h"

#include "base/hash.h"

/* ---- The members of instantiations ---- */

typedef struct Choice {
    Location location;
    Entity *chosen, *container;
    uint32_t roles;
    const struct Choices *further; /* those of the chosen member itself */
    struct Choice *next;
} Choice;

typedef struct Choices {
    Choice *first;
} Choices;

typedef struct {
    Extractor *extractor;
    Entity *container;
    Choices *choices;
    unsigned depth;
} ChoiceSearch;

static const Choices *choices_of(Extractor *extractor, CXCursor member, Entity *entity,
                                 unsigned depth);

static enum CXChildVisitResult note_choice(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    ChoiceSearch *search = data;
    Extractor *extractor = search->extractor;
    bool is_value = cursor.kind == CXCursor_DeclRefExpr;
    if (!is_value && cursor.kind != CXCursor_TypeRef && cursor.kind != CXCursor_TemplateRef)
        return CXChildVisit_Recurse;
    CXCursor declaration = clang_getCursorReferenced(cursor);
    Entity *entity = entity_of(extractor, declaration);
    if (!entity || !is_class_member(entity) || kind_is_function(entity->symbol.kind))
        return CXChildVisit_Recurse;
    Choice choice = {locator_locate(extractor->locator, clang_getCursorLocation(cursor)),
                     entity,
                     search->container,
                     ROLE_USE | ROLE_INCOMPLETE |
                         (entity->symbol.kind == KIND_VARIABLE ? ROLE_READ : 0),
                     choices_of(extractor, declaration, entity, search->depth + 1),
                     search->choices->first};
    Slice before = text_before(extractor, choice.location.spelling);
    if (!slice_is(before, ":") && !slice_is(before, "template"))
        choice.chosen = NULL;
    if (choice.chosen || choice.further)
        search->choices->first = arena_copy(&extractor->arena, &choice, 1, sizeof choice);
    return CXChildVisit_Recurse;
}

/* NULL if there are none. */
static const Choices *choices_of(Extractor *extractor, CXCursor member, Entity *entity,
                                 unsigned depth)
{
    enum { DEEPEST = 64 };
    SymbolKind kind = entity->symbol.kind;
    if (!entity->in_tree || !entity->is_templated || !is_class_member(entity) || depth == DEEPEST ||
        (kind != KIND_TYPEDEF && kind != KIND_FIELD && kind != KIND_ENUMERATOR))
        return NULL;
    Choices *choices = extractor_recall(extractor, &extractor->choices, member);
    if (!choices) {
        choices = extractor_remember(extractor, &extractor->choices, member, sizeof *choices);
        CXCursor class = clang_getCursorSemanticParent(member);
        Entity *container = kind == KIND_TYPEDEF ? entity : entity->scope;
        while (container && container->is_nameless)
            container = container->scope;
        if (kind == KIND_ENUMERATOR)
            class = clang_getCursorSemanticParent(class);
        if (pattern_of(extractor, class).data[0] != class.data[0])
            clang_visitChildren(member, note_choice,
                                &(ChoiceSearch){extractor, container, choices, depth});
    }
    return choices->first ? choices : NULL;
}

static void emit_choices(Extractor *extractor, const Choices *choices, uint32_t part)
{
    if (!choices || !map_add(&extractor->seen, hash_add_number((uintptr_t)choices, part)))
        return;
    for (const Choice *choice = choices->first; choice; choice = choice->next) {
        NameSighting sighting = {choice->location, part, choice->roles, choice->container};
        if (choice->chosen)
            emit(extractor, &sighting, choice->chosen);
        emit_choices(extractor, choice->further, part);
    }
}

void refer_in_instantiated_member(Extractor *extractor, CXCursor member, Entity *entity,
                                  uint32_t part)
{
    emit_choices(extractor, choices_of(extractor, member, entity, 0), part);
}

/* ---- Arguments as they are written ---- */

/* A name in a `Parameter::name` or a `Parameter::inner::name` of a template's text. */
typedef struct {
    uint32_t parameter; /* NONE for a member of the name before it */
    Token name;
    bool is_called;
} ParameterMember;

typedef struct {
    const ParameterMember *items;
    size_t count;
    uint32_t file;
} ParameterMembers;

typedef struct {
    Extractor *extractor;
    VECTOR(const Entity *) list;
} Parameters;

static enum CXChildVisitResult note_parameter(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Parameters *parameters = data;
    const Entity *entity = entity_of(parameters->extractor, cursor);
    if (entity && entity->symbol.kind == KIND_TEMPLATE_PARAMETER)
        vector_push(&parameters->list, entity);
    return CXChildVisit_Continue;
}

typedef VECTOR(ParameterMember) ParameterMemberList;

/* The lexer stands after the parameter. */
static void add_members(Lexer lexer, uint32_t parameter, ParameterMemberList *members)
{
    for (Slice next = lexer_take(&lexer); slice_is(next, "::"); parameter = NONE) {
        Token name = lexer_next_code(&lexer);
        if (slice_is(token_text(lexer.text, name), "template")) {
            name = lexer_next_code(&lexer);
            lexer_pass_arguments(&lexer);
        }
        next = lexer_take(&lexer);
        vector_push(members, (ParameterMember){parameter, name, slice_is(next, "(")});
    }
}

typedef struct {
    Extractor *extractor;
    Map positions; /* by name */
    uint32_t count;
} ParameterNames;

/* After `using Policy = P;` or `typedef P Policy;`, that name stands for the parameter too. */
static enum CXChildVisitResult note_parameter_name(CXCursor cursor, CXCursor parent,
                                                   CXClientData data)
{
    (void)parent;
    ParameterNames *names = data;
    const Entity *entity = entity_of(names->extractor, cursor);
    if (!entity)
        return CXChildVisit_Continue;
    uint32_t position = NONE;
    if (entity->symbol.kind == KIND_TEMPLATE_PARAMETER) {
        position = names->count++;
    } else if (entity->symbol.kind == KIND_TYPEDEF) {
        const Entity *type =
            scope_of_type(names->extractor, (WrittenType){clang_getCursorType(cursor), cursor});
        if (type && type->symbol.kind == KIND_TEMPLATE_PARAMETER)
            position = map_get(&names->positions, hash_string(type->symbol.name));
    }
    if (position != NONE)
        map_put(&names->positions, hash_string(entity->symbol.name), position);
    return CXChildVisit_Continue;
}

static void find_parameter_members(Extractor *extractor, CXCursor template, ParameterMembers *found)
{
    CXSourceRange extent = clang_getCursorExtent(template);
    FileOffset start = locator_site(extractor->locator, clang_getRangeStart(extent));
    FileOffset end = locator_site(extractor->locator, clang_getRangeEnd(extent));
    ParameterNames names = {.extractor = extractor};
    clang_visitChildren(template, note_parameter_name, &names);
    ParameterMemberList members = {0};
    Lexer lexer = lexer_at(extractor, start);
    Slice before = slice_of("");
    for (Slice word;
         start.file == end.file && lexer.at < end.offset && (word = lexer_take(&lexer)).length;
         before = word) {
        uint32_t position = map_get(&names.positions, hash_slice(word));
        if (position != NONE && !slice_is(before, "::"))
            add_members(lexer, position, &members);
    }
    *found = (ParameterMembers){
        arena_copy(&extractor->arena, members.items, members.count, sizeof *members.items),
        members.count, start.file};
    vector_release(&members);
    map_release(&names.positions);
}

/* Whether the template's name at a place begins a whole type, unlike in `Outer<int>::Inner`. */
static bool names_whole_type(Extractor *extractor, FileOffset name)
{
    Lexer lexer = lexer_after(extractor, name);
    return lexer_pass_arguments(&lexer) && !slice_is(lexer_take(&lexer), "::");
}

/* As in `class Base = Plain` or `class Map = Table<Key>`. */
static void note_default(Extractor *extractor, const NameSighting *name, CXCursor class,
                         CXCursor parameter)
{
    Lexer lexer = lexer_after(extractor, name->location.spelling);
    if (class.kind == CXCursor_ClassTemplate)
        lexer_pass_arguments(&lexer);
    Slice next = lexer_take(&lexer);
    Entity *entity = entity_of(extractor, class);
    bool is_class = entity && kind_is_tag(entity->symbol.kind);
    if (is_class && next.length && !strchr(":*&([", *next.data))
        scopes_add_link(extractor, entity_of(extractor, parameter), entity,
                        name->location.site.file);
}

/* Lets each parameter of a base's template see its argument. So in `struct Leaf : Node<Leaf>`,
 * the `Derived::name` in Node's text leads to Leaf::name. */
static void link_parameters(Extractor *extractor, CXCursor template, WrittenType base,
                            uint32_t file)
{
    Parameters parameters = {.extractor = extractor};
    clang_visitChildren(clang_getCursorDefinition(template), note_parameter, &parameters);
    for (unsigned i = 0; i < parameters.list.count; i++) {
        WrittenType argument = {clang_Type_getTemplateArgumentAsType(base.type, i), base.holder};
        scopes_add_link(extractor, parameters.list.items[i], scope_of_type(extractor, argument),
                        file);
    }
    vector_release(&parameters.list);
}

void note_written_arguments(Extractor *extractor, const NameSighting *name, CXCursor template)
{
    WalkFrame *parent = extractor_frame(extractor, 1);
    bool is_first = !parent->has_template_name;
    bool is_template = extractor_frame(extractor, 0)->cursor.kind == CXCursor_TemplateRef;
    parent->has_template_name |= is_template;
    if (!is_first || is_instantiating(extractor) || !lies_in_tree(extractor, name))
        return;
    if (parent->cursor.kind == CXCursor_TemplateTypeParameter) {
        note_default(extractor, name, template, parent->cursor);
        return;
    }
    const Entity *entity = is_template ? entity_of(extractor, template) : NULL;
    if (!entity || !entity->in_tree || !names_whole_type(extractor, name->location.spelling))
        return;
    CXType type = written_type(parent->cursor);
    if (clang_Type_getNumTemplateArguments(type) <= 0)
        return;
    vector_push(&extractor->written_instances, (WrittenInstance){template, type, name->part});
    if (parent->cursor.kind == CXCursor_CXXBaseSpecifier &&
        entity->home == name->location.site.file)
        link_parameters(extractor, template, (WrittenType){type, parent->cursor}, entity->home);
}

static void refer_to_members_of_arguments(Extractor *extractor, const WrittenInstance *instance,
                                          const ParameterMembers *members)
{
    ScopeValue owner = {0};
    for (size_t i = 0; i < members->count; i++) {
        const ParameterMember *member = &members->items[i];
        if (member->parameter != NONE) {
            const Entity *argument = entity_of_type(
                extractor, clang_Type_getTemplateArgumentAsType(instance->type, member->parameter));
            owner = (ScopeValue){.scope = argument ? scope_key(argument) : 0};
        }
        if (!owner.scope)
            continue;
        FileOffset place = {members->file, member->name.offset};
        NameLookup lookup = {extractor, token_text(lexer_at(extractor, place).text, member->name),
                             .part = instance->part};
        ScopedNames found = {0};
        scopes_find_in(&lookup, owner, &found);
        owner = found.count && !found.items->value.pointers ? found.items->value : (ScopeValue){0};
        NameSighting sighting = {.location = {SPELLED_HERE, place, .site = place},
                                 .part = instance->part};
        vector_each (row, &found) {
            Entity entity = scopes_entity(extractor, row, lookup.name);
            sighting.roles = ROLE_USE | ROLE_CANDIDATE | ROLE_INCOMPLETE;
            sighting.roles |= member->is_called && kind_is_function(row->kind) ? ROLE_CALL : 0;
            emit(extractor, &sighting, &entity);
        }
        vector_release(&found);
    }
}

void refer_through_written_arguments(Extractor *extractor)
{
    Map known = {0};
    vector_each (instance, &extractor->written_instances) {
        CXCursor template = clang_getCursorDefinition(instance->template);
        if (clang_Cursor_isNull(template))
            continue;
        ParameterMembers *members = extractor_recall(extractor, &known, template);
        if (!members) {
            members = extractor_remember(extractor, &known, template, sizeof *members);
            find_parameter_members(extractor, template, members);
        }
        const Entity *entity = entity_of(extractor, template);
        /* A specialization may have been chosen instead, whose text is another. */
        if (members->count && entity && part_sees(extractor, instance->part, entity->home) &&
            !scopes_is_specialized(extractor, entity, instance->part))
            refer_to_members_of_arguments(extractor, instance, members);
    }
    map_release(&known);
}
