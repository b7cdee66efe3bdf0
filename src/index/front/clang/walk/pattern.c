/* Leads from an instantiation back to the declaration that was written, and tells overloads and
 * specializations apart.
 *
 * A USR, libclang's own name for a declaration, does most of the second job. But it leaves out
 * constraints and some types, and it differs between C and C++. A Digest hashes what it lacks. */
#include "index/front/clang/walk/extractor.h"

#include "base/hash.h"

#include <ctype.h>
#include <stdlib.h>

uint64_t usr_hash(CXCursor cursor)
{
    Buffer usr = {0};
    uint64_t hash = hash_string(take_into_buffer(&usr, clang_getCursorUSR(cursor)));
    buffer_release(&usr);
    return hash;
}

bool has_empty_template_head(Extractor *extractor, CXCursor cursor)
{
    CXSourceLocation start = cursor_start(cursor);
    Lexer lexer = lexer_at(extractor, spelling_of(extractor, start));
    return slice_is(lexer_take(&lexer), "template") && slice_is(lexer_take(&lexer), "<") &&
           slice_is(lexer_take(&lexer), ">");
}

/* libclang does not say how a specialization came to be, but a written one begins `template <>`. */
static bool is_written_specialization(Extractor *extractor, CXCursor cursor, CXCursor origin)
{
    CXCursor definition = clang_getCursorDefinition(cursor);
    if (!clang_Cursor_isNull(definition))
        cursor = definition;
    if (is_at_same_place(cursor, origin) ||
        is_at_same_place(cursor, clang_getCursorDefinition(origin)))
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

bool is_instantiation(Extractor *extractor, CXCursor cursor)
{
    return pattern_of(extractor, cursor).data[0] != cursor.data[0];
}

typedef struct {
    uint64_t hash;
    Map own_names;         /* of parameters, which each declaration may choose anew */
    Map positions;         /* by name: of the template's own parameters */
    bool counts_positions; /* as `requires Small<A>` is not `requires Small<B>` */
    unsigned outer_levels; /* see lift_parameters */
    unsigned parameters;   /* of both kinds, so far */
    Extractor *extractor;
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
        if (digest->counts_positions && map_has(&digest->positions, hash_slice(word)))
            digest->hash =
                hash_add_number(digest->hash, map_get(&digest->positions, hash_slice(word)));
        else if (!qualifies && !slice_is_one_of(word, noise, COUNT_OF(noise)) &&
                 !map_has(&digest->own_names, hash_slice(word)))
            digest->hash =
                hash_add_slice(digest->hash, slice_is(word, "_Bool") ? slice_of("bool") : word);
    }
}

/* How many templates a friend's declaration stands in; 0 for any other declaration. */
static unsigned levels_around_friend(CXCursor function)
{
    CXCursor outer = clang_getCursorLexicalParent(function);
    if (outer.data[0] == clang_getCursorSemanticParent(function).data[0])
        return 0;
    unsigned levels = 0;
    for (; clang_isDeclaration(outer.kind); outer = clang_getCursorSemanticParent(outer))
        levels += is_class_template(outer);
    return levels;
}

/* The compiler numbers a template's parameters by depth and position: `t1.0` in a USR, and
 * `type-parameter-1-0` in a type. A friend template lies deeper within its class template than
 * where it is defined, so this takes the levels of the class off each depth. The class's own
 * parameters wrap around, and so stay apart. */
static void lift_parameters(const char *text, unsigned levels, Buffer *lifted)
{
    for (const char *at = text; *at;) {
        char *end = NULL;
        unsigned long depth = levels && isdigit((unsigned char)*at) ? strtoul(at, &end, 10) : 0;
        Slice before = {text, (size_t)(at - text)};
        if (end && slice_ends_with(before, *end == '.' ? "t" : "type-parameter-")) {
            buffer_format(lifted, "%u", (unsigned)depth - levels);
            at = end;
        } else {
            buffer_add_byte(lifted, *at++);
        }
    }
}

/* A type may be spelled "(unnamed struct at /src/a.h:1:9)", but no id depends on where the root is.
 */
static const char *with_index_paths(Extractor *extractor, const char *spelling)
{
    const char *at = strstr(spelling, " at /");
    if (!at)
        return spelling;
    at += strlen(" at ");
    const char *rest = tree_index_path(extractor->locator->tree, &extractor->arena, at);
    return arena_format(&extractor->arena, "%.*s%s", (int)(at - spelling), spelling,
                        with_index_paths(extractor, rest));
}

static void digest_type(Digest *digest, CXType type)
{
    Buffer spelling = {0};
    Buffer lifted = {0};
    const char *text = take_into_buffer(&spelling, clang_getTypeSpelling(type));
    lift_parameters(with_index_paths(digest->extractor, text), digest->outer_levels, &lifted);
    digest_text(digest, buffer_string(&lifted));
    buffer_release(&lifted);
    buffer_release(&spelling);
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
    Digest *digest = data;
    if (cursor.kind == CXCursor_CompoundStmt)
        return CXChildVisit_Break;
    if (clang_isDeclaration(cursor.kind)) {
        CXString name = clang_getCursorSpelling(cursor);
        uint64_t hash = hash_string(clang_getCString(name));
        if (is_template_parameter(cursor.kind))
            map_intern(&digest->positions, hash, (uint32_t)digest->positions.count);
        if (parent.kind != CXCursor_ClassTemplatePartialSpecialization)
            map_add(&digest->own_names, hash);
        clang_disposeString(name);
    }
    return CXChildVisit_Continue;
}

/* In `template <Sized<4> T>` the concept counts with its arguments, and with its parameter. */
static void digest_concept(Digest *digest, CXCursor name)
{
    Extractor *extractor = digest->extractor;
    digest->hash = hash_add_number(digest->hash + digest->parameters,
                                   usr_hash(clang_getCursorReferenced(name)));
    Lexer lexer = lexer_after(extractor, spelling_of(extractor, clang_getCursorLocation(name)));
    size_t start = lexer.at;
    if (!lexer_pass_arguments(&lexer))
        return;
    digest->counts_positions = true;
    digest_text(digest, arena_slice(&extractor->arena, slice_range(lexer.text, start, lexer.at)));
    digest->counts_positions = false;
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
        digest_concept(digest, cursor);
    bool holds_constraint =
        cursor.kind == CXCursor_TemplateTypeParameter || cursor.kind == CXCursor_ParmDecl;
    digest->parameters += holds_constraint;
    return holds_constraint && parent.kind != CXCursor_ParmDecl ? CXChildVisit_Recurse
                                                                : CXChildVisit_Continue;
}

static void digest_requires_clause(Extractor *extractor, Digest *digest, CXCursor function)
{
    if (!extractor->has_constraints)
        return;
    const char *clause = strstr(printed_declaration(extractor, function), "requires ");
    digest->counts_positions = true;
    if (clause)
        digest_text(digest, clause);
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
    digest_requires_clause(extractor, digest, function);
}

static enum CXChildVisitResult find_concept(CXCursor cursor, CXCursor parent, CXClientData found)
{
    (void)parent;
    *(bool *)found |= cursor.kind == CXCursor_TemplateRef &&
                      clang_getCursorReferenced(cursor).kind == CXCursor_ConceptDecl;
    return cursor.kind == CXCursor_TemplateTypeParameter ||
                   cursor.kind == CXCursor_NonTypeTemplateParameter
               ? CXChildVisit_Recurse
               : CXChildVisit_Continue;
}

uint64_t specialization_key(Extractor *extractor, CXCursor class)
{
    Digest digest = {.hash = usr_hash(class), .counts_positions = true};
    if (!extractor->has_constraints || class.kind != CXCursor_ClassTemplatePartialSpecialization)
        return digest.hash;
    if (!clang_Cursor_isNull(clang_getCursorDefinition(class)))
        class = clang_getCursorDefinition(class);
    const char *printed = printed_declaration(extractor, class);
    bool is_constrained = strstr(printed, "requires ");
    clang_visitChildren(class, find_concept, &is_constrained);
    if (is_constrained) {
        clang_visitChildren(class, note_own_name, &digest);
        digest_text(&digest, printed);
    }
    map_release(&digest.positions);
    return digest.hash;
}

bool befriends_specialization(CXCursor function, const Entity *entity)
{
    if (function.kind != CXCursor_FunctionDecl || !levels_around_friend(function))
        return false;
    CXString usr = clang_getCursorUSR(function);
    const char *name = strstr(clang_getCString(usr), "@F@");
    bool has_arguments = name && string_starts_with(name + strlen("@F@"), entity->symbol.name) &&
                         name[strlen("@F@") + strlen(entity->symbol.name)] == '<';
    clang_disposeString(usr);
    return has_arguments;
}

bool befriends_dependent_member(Extractor *extractor, CXCursor function, const Entity *entity)
{
    if (!kind_is_function(entity->symbol.kind) || !entity->in_tree || !entity->scope ||
        !entity->scope->is_templated ||
        clang_getCursorLexicalParent(function).data[0] !=
            clang_getCursorSemanticParent(function).data[0])
        return false;
    FileOffset name = spelling_of(extractor, clang_getCursorLocation(function));
    if (!slice_is(text_before(extractor, name), ":"))
        return false;
    CXSourceLocation start = cursor_start(function);
    FileOffset place = spelling_of(extractor, start);
    Lexer lexer = lexer_at(extractor, place);
    for (Slice word;
         place.file == name.file && lexer.at < name.offset && (word = lexer_take(&lexer)).length;)
        if (slice_is(word, "friend"))
            return true;
    return false;
}

uint64_t signature_key(Extractor *extractor, CXCursor function, const Entity *entity)
{
    function = clang_getCanonicalCursor(function);
    Digest digest = {.hash = 1, .extractor = extractor};
    if (function.kind == CXCursor_FunctionTemplate)
        digest.outer_levels = levels_around_friend(function);
    /* A static function at the top of a header may be read as C and as C++, whose USRs differ. */
    bool may_be_c = !entity->scope && !entity->is_templated && !entity->is_specialization;
    bool is_static = entity->symbol.flags & SYMBOL_INTERNAL;
    if (extractor->language == LANGUAGE_C && !is_static)
        return 0;
    if (!may_be_c || !is_static) {
        Buffer usr = {0};
        bool has_c_linkage = !strchr(take_into_buffer(&usr, clang_getCursorUSR(function)), '#');
        Buffer lifted = {0};
        if (digest.outer_levels)
            lift_parameters(buffer_string(&usr), digest.outer_levels, &lifted);
        digest.hash = hash_string(buffer_string(digest.outer_levels ? &lifted : &usr));
        buffer_release(&lifted);
        buffer_release(&usr);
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
    else if (extractor->has_constraints && levels_around_friend(function))
        digest_requires_clause(extractor, &digest, function);
    map_release(&digest.own_names);
    map_release(&digest.positions);
    return digest.hash;
}
