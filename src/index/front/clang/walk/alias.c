/* An alias, as in `void f(void) __attribute__((alias("g")))` or `#pragma weak f = g`, defines its
 * own name and uses its target. That may be defined further down, so it is found after the walk. */
#include "index/front/clang/walk/hidden.h"

/* The compiler makes a declaration for `#pragma weak f = g`, at f. This gives the token g, or one
 * without length. */
static Token target_of_pragma(Extractor *extractor, CXCursor declaration)
{
    if (!clang_Cursor_hasAttrs(declaration))
        return (Token){0};
    FileOffset name = locator_site(extractor->locator, clang_getCursorLocation(declaration));
    if (!slice_is(text_before(extractor, name), "weak"))
        return (Token){0};
    Lexer lexer = lexer_after(extractor, name);
    return slice_is(lexer_take(&lexer), "=") ? lexer_next_code(&lexer) : (Token){0};
}

bool is_alias(Extractor *extractor, CXCursor declaration)
{

    return (has_attribute(extractor, declaration, "alias ifunc") &&
            !has_attribute(extractor, declaration, "weakref")) ||
           target_of_pragma(extractor, declaration).length;
}

static void note_target(Extractor *extractor, NameSighting sighting, Slice name)
{
    sighting.roles = ROLE_USE | ROLE_ADDRESS;
    vector_push(&extractor->alias_targets,
                (AliasTarget){sighting, .name = arena_slice(&extractor->arena, name)});
}

void note_alias_pragma(Extractor *extractor, NameSighting name, CXCursor declaration)
{
    Token target = target_of_pragma(extractor, declaration);
    if (!target.length)
        return;
    name.location.site.offset = name.location.spelling.offset = target.offset;
    note_target(extractor, name, token_text(lexer_at(extractor, name.location.site).text, target));
}

/* The string may come out of a macro, so it is read from the printed declaration. */
static Slice printed_target(Extractor *extractor, CXCursor declaration)
{
    static const char *const openings[] = {"alias(\"", "ifunc(\"", "weakref(\""};
    const char *printed = printed_declaration(extractor, declaration);
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        const char *name = strstr(printed, openings[i]);
        if (name) {
            name += strlen(openings[i]);
            return (Slice){name, strcspn(name, "\"")};
        }
    }
    return slice_of("");
}

/* Moves to the name in `word("name")`, or in a macro's `WORD(name)`. */
static bool move_to_argument(Extractor *extractor, FileOffset *place, Slice name)
{
    Lexer lexer = lexer_after(extractor, *place);
    if (!slice_is(lexer_take(&lexer), "("))
        return false;
    for (Token token; (token = lexer_next_code(&lexer)).length;) {
        uint32_t quotes = token.kind == TOKEN_STRING;
        Slice text = slice_range(token_text(lexer.text, token), quotes, token.length - quotes);
        if (slice_equal(text, name)) {
            place->offset = token.offset + quotes;
            return true;
        }
        if (slice_is(text, ")"))
            break;
    }
    return false;
}

void note_alias_attribute(Extractor *extractor, NameSighting attribute, CXCursor declaration)
{
    Slice name = printed_target(extractor, declaration);
    Location *location = &attribute.location;
    if (!name.length)
        return;
    if (!move_to_argument(extractor, &location->spelling, name)) {
        bool is_written = move_to_argument(extractor, &location->site, name);
        location->how = is_written ? SPELLED_HERE : SPELLED_NOWHERE;
        location->spelling = location->site;
    }
    note_target(extractor, attribute, name);
}

static bool links_as(CXCursor definition, const Entity *entity, const char *name)
{
    if (!string_starts_with(name, "_Z") || !strstr(name, entity->symbol.name))
        return !is_class_member(entity) && string_equal(name, entity->symbol.name);
    CXString mangled = clang_Cursor_getMangling(definition);
    bool is_equal = string_equal(name, clang_getCString(mangled));
    clang_disposeString(mangled);
    return is_equal;
}

static enum CXChildVisitResult consider_target(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Extractor *extractor = data;
    if (cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec)
        return CXChildVisit_Recurse;
    bool may_be_target = cursor.kind == CXCursor_FunctionDecl || cursor.kind == CXCursor_VarDecl ||
                         cursor.kind == CXCursor_CXXMethod;
    Entity *entity = may_be_target ? entity_of(extractor, cursor) : NULL;
    if (!entity || entity->is_templated)
        return CXChildVisit_Continue;
    vector_each (target, &extractor->alias_targets) {
        if (target->is_found || !links_as(cursor, entity, target->name))
            continue;
        target->is_found = true;
        if (!string_equal(target->name, entity->symbol.name))
            target->sighting.roles |= ROLE_IMPLICIT;
        emit(extractor, &target->sighting, entity);
    }
    return CXChildVisit_Continue;
}

void refer_to_alias_targets(Extractor *extractor)
{
    if (!extractor->alias_targets.count)
        return;
    clang_visitChildren(clang_getTranslationUnitCursor(extractor->locator->unit), consider_target,
                        extractor);
    /* What is left may lie in the prelude, which has no cursors here. */
    vector_each (target, &extractor->alias_targets)
        if (!target->is_found)
            refer_to_function_named(extractor, target->sighting, slice_of(target->name));
}
