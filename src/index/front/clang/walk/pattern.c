/* Sees through instantiations to the declarations that were written, and tells overloads apart. */
#include "index/front/clang/walk/extractor.h"

#include "base/hash.h"

uint64_t usr_hash(CXCursor cursor)
{
    CXString usr = clang_getCursorUSR(cursor);
    uint64_t hash = hash_string(clang_getCString(usr));
    clang_disposeString(usr);
    return hash;
}

static bool is_at(CXCursor left, CXCursor right)
{
    return clang_getCursorLocation(left).int_data == clang_getCursorLocation(right).int_data;
}

bool has_empty_template_head(Extractor *extractor, CXCursor cursor)
{
    CXSourceLocation start = clang_getRangeStart(clang_getCursorExtent(cursor));
    Lexer lexer = lexer_at(extractor, locator_locate(extractor->locator, start).spelling);
    return slice_is(lexer_take(&lexer), "template") && slice_is(lexer_take(&lexer), "<") &&
           slice_is(lexer_take(&lexer), ">");
}

/* libclang does not say how a specialization came to be, but a written one begins `template <>`. */
static bool is_written_specialization(Extractor *extractor, CXCursor cursor, CXCursor origin)
{
    CXCursor definition = clang_getCursorDefinition(cursor);
    if (!clang_Cursor_isNull(definition))
        cursor = definition;
    if (is_at(cursor, origin) || is_at(cursor, clang_getCursorDefinition(origin)))
        return false;
    return has_empty_template_head(extractor, cursor);
}

CXCursor pattern_of(Extractor *extractor, CXCursor cursor)
{
    while (cursor.kind != CXCursor_ClassTemplatePartialSpecialization) {
        CXCursor origin = clang_getSpecializedCursorTemplate(cursor);
        if (clang_Cursor_isNull(origin) || is_written_specialization(extractor, cursor, origin))
            break;
        cursor = origin;
    }
    return cursor;
}

typedef struct {
    uint64_t hash;
    Map own_names; /* of parameters, which each declaration may choose anew */
} Digest;

/* Leaves out what C and C++, or two declarations of one function, may spell differently. */
static void digest_text(Digest *digest, const char *text)
{
    static const char *const noise[] = {"struct", "union", "enum", "class", "typename", "::"};
    Lexer lexer = lexer_start(slice_of(text), 0);
    for (Slice word = lexer_take(&lexer), next; word.length; word = next) {
        next = lexer_take(&lexer);
        bool qualifies =
            digest->own_names.count && slice_is(next, "::") && is_word_byte(*word.data);
        if (!qualifies && !slice_is_one_of(word, noise, COUNT_OF(noise)) &&
            !map_has(&digest->own_names, hash_slice(word)))
            digest->hash =
                hash_add_slice(digest->hash, slice_is(word, "_Bool") ? slice_of("bool") : word);
    }
}

static void digest_type(Digest *digest, CXType type)
{
    CXString spelling = clang_getTypeSpelling(type);
    digest_text(digest, clang_getCString(spelling));
    clang_disposeString(spelling);
}

/* A USR spells all pointers to members alike, and forgets noexcept and _Atomic. */
static bool usr_blurs(CXType type)
{
    while (type.kind == CXType_Pointer || is_reference_type(type))
        type = clang_getPointeeType(type);
    return type.kind == CXType_MemberPointer || type.kind == CXType_FunctionProto ||
           type.kind == CXType_Atomic || type.kind == CXType_Vector ||
           type.kind == CXType_ExtVector;
}

static enum CXChildVisitResult note_own_name(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    Digest *digest = data;
    if (cursor.kind == CXCursor_CompoundStmt)
        return CXChildVisit_Break;
    if (clang_isDeclaration(cursor.kind)) {
        CXString name = clang_getCursorSpelling(cursor);
        map_add(&digest->own_names, hash_string(clang_getCString(name)));
        clang_disposeString(name);
    }
    return CXChildVisit_Continue;
}

static enum CXChildVisitResult digest_head(CXCursor cursor, CXCursor parent, CXClientData data)
{
    Digest *digest = data;
    if (cursor.kind == CXCursor_CompoundStmt)
        return CXChildVisit_Break;
    if (cursor.kind == CXCursor_NonTypeTemplateParameter)
        digest_type(digest, clang_getCursorType(cursor));
    if (cursor.kind == CXCursor_TemplateRef &&
        clang_getCursorReferenced(cursor).kind == CXCursor_ConceptDecl)
        digest->hash = hash_add_number(digest->hash, usr_hash(clang_getCursorReferenced(cursor)));
    bool holds_constraint =
        cursor.kind == CXCursor_TemplateTypeParameter || cursor.kind == CXCursor_ParmDecl;
    return holds_constraint && parent.kind != CXCursor_ParmDecl ? CXChildVisit_Recurse
                                                                : CXChildVisit_Continue;
}

/* Templates also overload on expressions, which a USR leaves out: in the return type, in the types
 * of template parameters, and in constraints. */
static void digest_template(Extractor *extractor, Digest *digest, CXCursor function)
{
    map_add(&digest->own_names, 0);
    clang_visitChildren(function, note_own_name, digest);
    CXType result = clang_getCursorResultType(function);
    if (clang_getCanonicalType(result).kind == CXType_Unexposed)
        digest_type(digest, result);
    clang_visitChildren(function, digest_head, digest);
    if (!extractor->has_constraints)
        return;
    const char *clause = strstr(printed_declaration(extractor, function), "requires ");
    if (clause)
        digest_text(digest, clause);
}

uint64_t signature_key(Extractor *extractor, CXCursor function, const Entity *entity)
{
    function = clang_getCanonicalCursor(function);
    Digest digest = {.hash = 1};
    /* A static function at the top of a header may be read as C and as C++, whose USRs differ. */
    bool may_be_c = !entity->scope && !entity->is_templated && !entity->is_specialization;
    bool is_static = entity->symbol.flags & SYMBOL_INTERNAL;
    if (extractor->language == LANGUAGE_C && !is_static)
        return 0;
    if (!may_be_c || !is_static) {
        CXString usr = clang_getCursorUSR(function);
        bool has_c_linkage = !strchr(clang_getCString(usr), '#');
        digest.hash = hash_string(clang_getCString(usr));
        clang_disposeString(usr);
        if (has_c_linkage && !is_static)
            return 0;
    }
    CXType type = canonical_type(function);
    for (int i = 0; i < clang_getNumArgTypes(type); i++) {
        CXType parameter = clang_getArgType(type, (unsigned)i);
        if ((may_be_c && is_static) || usr_blurs(parameter))
            digest_type(&digest, parameter);
        digest.hash++;
    }
    if (entity->is_templated)
        digest_template(extractor, &digest, function);
    map_release(&digest.own_names);
    return digest.hash;
}
