/* The bases of classes: which they are, and where they lie.
 *
 * The text of `template <class Base> struct Logged : Base` names no base. Each instantiation has
 * one, and as an instantiation has the symbol of its template, Logged derives from all of them. */
#include "index/front/clang/walk/sharing.h"

#include "base/hash.h"

typedef struct {
    Entity *derived, *base;
} Derivation;

typedef VECTOR(Derivation) Derivations;

static enum CXChildVisitResult add_written_base(CXCursor cursor, CXCursor parent,
                                                CXClientData specifiers)
{
    (void)parent;
    if (cursor.kind == CXCursor_CXXBaseSpecifier)
        vector_push((Cursors *)specifiers, cursor);
    return CXChildVisit_Continue;
}

static void add_class(Cursors *classes, CXType type)
{
    CXCursor class = clang_getTypeDeclaration(clang_getCanonicalType(type));
    if (is_tag_cursor(class.kind) || class.kind == CXCursor_ClassTemplate)
        vector_push(classes, class);
}

#if LIBCLANG_MAJOR >= 20

static enum CXVisitorResult add_base(CXCursor specifier, CXClientData bases)
{
    add_class(bases, clang_getCursorType(specifier));
    return CXVisit_Continue;
}

static void list_bases_of_instance(Extractor *extractor, CXCursor class, Cursors *bases)
{
    (void)extractor;
    clang_visitCXXBaseClasses(clang_getCursorType(class), add_base, bases);
}

static long long offset_of_base(CXCursor class, CXCursor specifier)
{
    return clang_getOffsetOfBase(class, specifier);
}

#else

typedef struct {
    CXType instance;
    CXCursor base;
    Cursors *bases;
    int position;
} Substitution;

/* A pack is the last parameter, and takes all the arguments that are left. */
static enum CXChildVisitResult substitute(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Substitution *substitution = data;
    if (!is_template_parameter(cursor.kind))
        return CXChildVisit_Continue;
    int position = substitution->position++;
    if (cursor.kind != CXCursor_TemplateTypeParameter ||
        !clang_equalTypes(canonical_type(cursor), canonical_type(substitution->base)))
        return CXChildVisit_Continue;
    CXString text = clang_getCursorPrettyPrinted(cursor, NULL);
    int end = strstr(clang_getCString(text), " ...")
                  ? clang_Type_getNumTemplateArguments(substitution->instance)
                  : position + 1;
    clang_disposeString(text);
    for (; position < end; position++)
        add_class(substitution->bases,
                  clang_Type_getTemplateArgumentAsType(substitution->instance, (unsigned)position));
    return CXChildVisit_Break;
}

/* libclang 19 shows no bases of an instantiation. Those that are parameters of a primary template
 * are found among the arguments, and `Base<T>` is taken for its template. */
static void list_bases_of_instance(Extractor *extractor, CXCursor class, Cursors *bases)
{
    CXCursor pattern = clang_getCursorDefinition(pattern_of(extractor, class));
    Cursors specifiers = {0};
    clang_visitChildren(pattern, add_written_base, &specifiers);
    vector_each (specifier, &specifiers) {
        add_class(bases, clang_getCursorType(*specifier));
        if (pattern.kind == CXCursor_ClassTemplate)
            clang_visitChildren(pattern, substitute,
                                &(Substitution){canonical_type(class), *specifier, bases, 0});
    }
    vector_release(&specifiers);
}

static long long offset_of_base(CXCursor class, CXCursor specifier)
{
    (void)class;
    (void)specifier;
    return -1;
}

#endif

void list_bases(Extractor *extractor, CXCursor class, Cursors *bases)
{
    if (is_instantiation(extractor, class)) {
        list_bases_of_instance(extractor, class, bases);
        return;
    }
    Cursors specifiers = {0};
    clang_visitChildren(clang_getCursorDefinition(class), add_written_base, &specifiers);
    vector_each (specifier, &specifiers)
        add_class(bases, clang_getCursorType(*specifier));
    vector_release(&specifiers);
}

void list_virtual_bases(Extractor *extractor, CXCursor class, Cursors *bases)
{
    Cursors specifiers = {0};
    clang_visitChildren(clang_getCursorDefinition(pattern_of(extractor, class)), add_written_base,
                        &specifiers);
    vector_each (specifier, &specifiers)
        if (clang_isVirtualBase(*specifier) && canonical_type(*specifier).kind == CXType_Record)
            add_class(bases, clang_getCursorType(*specifier));
    vector_release(&specifiers);
}

static enum CXVisitorResult add_field(CXCursor field, CXClientData fields)
{
    vector_push((Cursors *)fields, field);
    return CXVisit_Continue;
}

static enum CXChildVisitResult add_written_field(CXCursor cursor, CXCursor parent,
                                                 CXClientData fields)
{
    (void)parent;
    if (cursor.kind == CXCursor_FieldDecl)
        add_field(cursor, fields);
    return CXChildVisit_Continue;
}

/* A template has no type to ask, and an instantiation has no children. */
void list_fields(CXCursor class, Cursors *fields)
{
    if (canonical_type(class).kind == CXType_Record)
        clang_Type_visitFields(canonical_type(class), add_field, fields);
    else
        clang_visitChildren(clang_getCursorDefinition(class), add_written_field, fields);
}

/* A base that is a specialization counts for its template too, which this gives. */
static CXCursor more_general(Extractor *extractor, CXCursor class)
{
    return clang_getSpecializedCursorTemplate(pattern_of(extractor, class));
}

static Entity *named_class(Extractor *extractor, CXCursor class)
{
    Entity *entity = entity_of(extractor, class);
    return entity && entity->symbol.kind != KIND_TEMPLATE_PARAMETER && !entity->is_nameless ? entity
                                                                                            : NULL;
}

static void add_derivation(Derivations *list, Derivation added)
{
    vector_each (known, list)
        if (known->derived == added.derived && known->base == added.base)
            return;
    vector_push(list, added);
}

static bool is_among(Extractor *extractor, const Entity *entity, const Cursors *classes)
{
    vector_each (class, classes)
        if (entity_of(extractor, *class)->symbol.id == entity->symbol.id)
            return true;
    return false;
}

/* What an instantiation of the tree's, and those that it is made of, add to their templates' text.
 * NULL for any other class. */
static const Derivations *derivations_of(Extractor *extractor, CXCursor class)
{
    Entity *derived = named_class(extractor, class);
    if (!derived || !derived->in_tree || !derived->is_templated ||
        !is_instantiation(extractor, class))
        return NULL;
    Derivations *kept = extractor_recall(extractor, &extractor->derivations, class);
    if (kept)
        return kept;
    kept = extractor_remember(extractor, &extractor->derivations, class, sizeof *kept);
    Derivations list = {0};
    Cursors written = {0};
    Cursors parts = {0};
    Cursors fields = {0};
    list_bases(extractor, pattern_of(extractor, class), &written);
    list_bases(extractor, class, &parts);
    vector_each (part, &parts) {
        CXCursor cursor = *part;
        for (Entity *base; (base = named_class(extractor, cursor));
             cursor = more_general(extractor, cursor))
            if (!is_among(extractor, base, &written))
                add_derivation(&list, (Derivation){derived, base});
    }
    list_fields(class, &fields);
    vector_each (field, &fields)
        vector_push(&parts, class_of_object(canonical_type(*field)));
    vector_each (part, &parts) {
        const Derivations *inner = derivations_of(extractor, *part);
        for (size_t i = 0; inner && i < inner->count; i++)
            add_derivation(&list, inner->items[i]);
    }
    kept->items = arena_copy(&extractor->arena, list.items, list.count, sizeof *list.items);
    kept->count = list.count;
    vector_release(&list);
    vector_release(&written);
    vector_release(&parts);
    vector_release(&fields);
    return kept;
}

void note_complete_class(Extractor *extractor, const NameSighting *sighting, CXCursor class)
{
    const Derivations *list = derivations_of(extractor, class);
    if (!list || !list->count ||
        !map_add(&extractor->seen,
                 hash_add_number((uintptr_t)list,
                                 map_pair(sighting->part, sighting->location.site.file))))
        return;
    vector_each (derivation, list)
        emit_relation(extractor, sighting, RELATION_DERIVES,
                      harvest_entity(extractor, derivation->derived),
                      harvest_entity(extractor, derivation->base));
}

/* An empty class has the size 1, but takes no room as a base. */
static bool is_empty(Extractor *extractor, CXCursor class)
{
    Cursors parts = {0};
    list_fields(class, &parts);
    bool is = !parts.count && clang_Type_getSizeOf(clang_getCursorType(class)) == 1;
    if (is)
        list_bases(extractor, class, &parts);
    for (size_t i = 0; is && i < parts.count; i++)
        is = is_empty(extractor, parts.items[i]);
    vector_release(&parts);
    return is;
}

static void place_base(Extractor *extractor, CXCursor specifier, const NameSighting *sighting,
                       Entity *derived, SymbolId base)
{
    CXCursor class = extractor_frame(extractor, 1)->cursor;
    if (!derived->in_tree || derived->is_templated || is_instantiating(extractor) ||
        !lies_in_tree(extractor, sighting) || is_too_heavy(extractor, class))
        return;
    CXType type = canonical_type(specifier);
    long long size = clang_Type_getSizeOf(type);
    long long offset = size < 0 ? -1 : offset_of_base(class, specifier);
    if (offset < 0)
        return;
    uint32_t at = sighting->location.site.offset;
    Detail detail = {
        .offset = at,
        .start = at,
        .end = at,
        .known = DETAIL_BASE | (clang_isVirtualBase(specifier) ? (uint32_t)DETAIL_VIRTUAL_BASE : 0),
        .part = sighting->part,
        .symbol = derived->symbol.id,
        .value = (int64_t)base,
        .size_bits = is_empty(extractor, clang_getTypeDeclaration(type)) ? 0 : (uint64_t)size * 8,
        .offset_bits = (uint64_t)offset,
        .signature = ""};
    vector_push(&harvest_file(extractor->harvest, sighting->location.site.file)->details, detail);
}

void declare_base(Extractor *extractor, CXCursor specifier)
{
    Entity *derived = entity_of(extractor, extractor_frame(extractor, 1)->cursor);
    if (!derived || derived->is_nameless)
        return;
    CXCursor class = clang_getTypeDeclaration(canonical_type(specifier));
    NameSighting sighting = sighting_here(extractor, clang_getCursorLocation(specifier), ROLE_USE);
    note_complete_class(extractor, &sighting, class);
    const Entity *direct = named_class(extractor, class);
    for (Entity *base; (base = named_class(extractor, class));
         class = more_general(extractor, class)) {
        bool is_known =
            base->open == base->symbol.id || part_sees(extractor, sighting.part, base->home);
        SymbolId id = is_known ? harvest_entity(extractor, base) : harvest_open(extractor, base);
        emit_relation(extractor, &sighting, RELATION_DERIVES, harvest_entity(extractor, derived),
                      id);
        if (base == direct)
            place_base(extractor, specifier, &sighting, derived, id);
    }
}
