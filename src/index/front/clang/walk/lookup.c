/* Finds a class's members by name, where libclang does not say which one is meant. */
#include "index/front/clang/walk/hidden.h"

typedef struct {
    Extractor *extractor;
    Slice name;
    Cursors *found;
    unsigned depth;
    Map seen; /* A template may derive from itself, and many times over. */
} MemberSearch;

static enum CXChildVisitResult consider_member(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    MemberSearch *search = data;
    const Entity *entity = entity_of(search->extractor, cursor);
    if (entity && entity->symbol.kind != KIND_TEMPLATE_PARAMETER &&
        slice_is(search->name, entity->symbol.name))
        vector_push(search->found, cursor);
    return CXChildVisit_Continue;
}

static void search_class(MemberSearch *search, CXCursor class);

static enum CXChildVisitResult consider_base(CXCursor cursor, CXCursor parent, CXClientData search)
{
    (void)parent;
    if (cursor.kind == CXCursor_CXXBaseSpecifier)
        search_class(search, class_of(clang_getCursorType(cursor)));
    return CXChildVisit_Continue;
}

static void search_class(MemberSearch *search, CXCursor class)
{
    enum { DEEPEST_BASE = 64 };
    if (!clang_isDeclaration(class.kind) || search->depth == DEEPEST_BASE)
        return;
    class = pattern_of(search->extractor, class);
    CXCursor definition = clang_getCursorDefinition(class);
    if (!map_add(&search->seen, (uintptr_t)definition.data[0]))
        return;
    size_t before = search->found->count;
    clang_visitChildren(definition, consider_member, search);
    search->depth++;
    if (search->found->count == before)
        clang_visitChildren(definition, consider_base, search);
    search->depth--;
}

void find_members(Extractor *extractor, CXCursor class, Slice name, Cursors *found)
{
    MemberSearch search = {extractor, name, .found = found};
    search_class(&search, class);
    map_release(&search.seen);
}

CXCursor find_member(Extractor *extractor, CXCursor class, const char *name, bool wants_const)
{
    Cursors members = {0};
    find_members(extractor, class, slice_of(name), &members);
    CXCursor found = clang_getNullCursor();
    vector_each (member, &members) {
        bool is_postfix =
            string_equal(name, "operator++") && clang_Cursor_getNumArguments(*member) > 0;
        if (!is_postfix &&
            (clang_Cursor_isNull(found) || (bool)clang_CXXMethod_isConst(*member) == wants_const))
            found = *member;
    }
    vector_release(&members);
    return found;
}

/* The class that `owner` stands for in `owner.name`, `owner->name` or `owner<T>::name`. */
static CXCursor class_of_owner(Extractor *extractor, CXCursor owner, FileOffset name)
{
    Slice sign = text_before(extractor, name);
    if (owner.kind == CXCursor_TemplateRef)
        return clang_getCursorReferenced(owner);
    CXType type = canonical_type(owner);
    if (slice_is(sign, ">"))
        type = clang_getPointeeType(type);
    return class_of(type);
}

/* Whether nothing stands between the owner and the `::` before the name. In `this->Base::name` and
 * `Outer::Inner::name` another class does. */
static bool is_last_qualifier(Extractor *extractor, CXCursor owner, FileOffset name)
{
    Lexer lexer = lexer_after(extractor, spelling_of(extractor, clang_getCursorLocation(owner)));
    lexer_pass_arguments(&lexer);
    return slice_is(lexer_take(&lexer), "::") && lexer_next_code(&lexer).offset == name.offset;
}

/* Until an instantiation says better, `this->help` or `box.take` means the primary template's. */
void refer_to_dependent_member(Extractor *extractor, const WalkFrame *frame, CXCursor owner)
{
    NameSighting sighting = sighting_here(extractor, cursor_end(frame->cursor), 0);
    if (!lies_in_tree(extractor, &sighting))
        return;
    Slice name = text_before(extractor, sighting.location.spelling);
    sighting.location.site.offset -= (uint32_t)name.length;
    sighting.location.spelling = sighting.location.site;
    if (sighting.location.how != SPELLED_HERE || !name.length || !is_word_byte(*name.data))
        return;
    uint32_t access = frame->access & ~ACCESS_THROUGH;
    FileOffset place = sighting.location.spelling;
    map_put(&extractor->dependent_roles, map_pair(place.file, place.offset), access);
    if (slice_is(text_before(extractor, place), ":") && !is_last_qualifier(extractor, owner, place))
        return;
    CXCursor class = class_of_owner(extractor, owner, place);
    const Entity *entity = entity_of(extractor, class);
    if (!entity || entity->symbol.kind == KIND_TEMPLATE_PARAMETER ||
        !part_sees(extractor, sighting.part, entity->home))
        return;
    Cursors members = {0};
    find_members(extractor, class, name, &members);
    sighting.roles = ROLE_USE | ROLE_CANDIDATE | access;
    vector_each (member, &members)
        emit(extractor, &sighting, entity_of(extractor, *member));
    vector_release(&members);
}
