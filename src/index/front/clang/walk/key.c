/* Gives each symbol its key. A key is built from the scope's key and the name, plus what tells
 * like-named things apart: the file for what is private to one, the signature for functions, and
 * the place for what is local. So a named symbol that is not local keeps its id through edits. */
#include "index/front/clang/walk/sharing.h"

#include "base/hash.h"
#include "base/path.h"

static uint64_t path_hash(const Extractor *extractor, uint32_t file)
{
    return file == NONE ? 0 : trace_path_hash(&extractor->record->trace, file);
}

uint32_t file_of(Extractor *extractor, CXCursor cursor)
{
    return locator_site(extractor->locator, clang_getCursorLocation(cursor)).file;
}

/* The file of a declaration, and the conditionals that it stands in. */
static uint64_t home_hash(Extractor *extractor, CXCursor cursor)
{
    FileOffset place = locator_site(extractor->locator, clang_getCursorLocation(cursor));
    const Extent *innermost = extents_find(&extractor->branches, place);
    return path_hash(extractor, place.file) + (innermost ? innermost->condition : 0);
}

/* One thing may be declared as a `struct` and as a `class`, so all tags get one key, and so do
 * all kinds of functions. */
static SymbolId named_key(const Entity *scope, SymbolKind kind, const char *name)
{
    SymbolKind class = kind_is_tag(kind) ? KIND_STRUCT : kind;
    if (kind_is_function(kind))
        class = KIND_FUNCTION;
    return hash_add_string(hash_add_number(scope ? scope->symbol.id : 0, class), name);
}

SymbolId key_of_place(const Extractor *extractor, FileOffset place, const char *name)
{
    return hash_add_string(hash_add_number(path_hash(extractor, place.file), place.offset), name);
}

/* What a macro's body declares is one symbol for all expansions, as it is one token. */
static SymbolId placed_key(Extractor *extractor, CXCursor cursor, const char *name)
{
    FileOffset place = spelling_of(extractor, clang_getCursorLocation(cursor));
    return key_of_place(extractor, place, name);
}

static void qualify(Extractor *extractor, Entity *entity, const Entity *scope)
{
    const char *prefix = scope && !(entity->symbol.flags & SYMBOL_LOCAL) ? scope->prefix : "";
    if (*prefix)
        entity->symbol.qualified =
            arena_format(&extractor->harvest->arena, "%s::%s", prefix, entity->symbol.name);
    else
        entity->symbol.qualified = entity->symbol.name;
    entity->prefix = entity->symbol.qualified;
}

typedef struct {
    CXCursor tag, field;
} Holder;

static enum CXVisitorResult find_holder(CXCursor field, CXClientData data)
{
    Holder *holder = data;
    CXCursor type = clang_getTypeDeclaration(innermost_type(clang_getCursorType(field)));
    if (type.data[0] != holder->tag.data[0])
        return CXVisit_Continue;
    holder->field = field;
    return CXVisit_Break;
}

/* The name of the first field of an unnamed type, or "". */
static Slice name_of_holder(Extractor *extractor, CXCursor tag)
{
    Holder holder = {tag, clang_getNullCursor()};
    clang_Type_visitFields(clang_getCursorType(clang_getCursorLexicalParent(tag)), find_holder,
                           &holder);
    const char *name = take_string(&extractor->arena, clang_getCursorSpelling(holder.field));
    return slice_of(strchr(name, '(') ? "" : name);
}

/* The name that follows the body of an unnamed type, or "". If a macro writes the body, the text
 * that follows may be the next declaration, so only a field is known. */
static Slice declarator_after(Extractor *extractor, CXCursor tag)
{
    Location end = locator_locate(extractor->locator, cursor_end(tag));
    if (end.is_expanded)
        return slice_of("");
    if (!slice_is(text_before(extractor, end.site), "}"))
        return name_of_holder(extractor, tag);
    Lexer lexer = lexer_at(extractor, end.site);
    Slice declarator = lexer_take(&lexer);
    while (slice_is(declarator, "*"))
        declarator = lexer_take(&lexer);
    /* In `} JOIN(a, b);` it is a macro's name, which is not that of what is declared. */
    return slice_is(lexer_take(&lexer), "(") ? slice_of("") : declarator;
}

/* `struct { ... } sent;` is known by the name that follows it. */
static void identify_unnamed_tag(Extractor *extractor, CXCursor cursor, Entity *entity,
                                 const Entity *scope)
{
    entity->is_nameless = true;
    entity->symbol.name = entity->symbol.qualified = "(unnamed)";
    entity->prefix = scope ? scope->prefix : "";
    if (scope && clang_Cursor_isAnonymousRecordDecl(cursor)) {
        entity->symbol.id = scope->symbol.id;
        return;
    }
    Slice declarator = declarator_after(extractor, cursor);
    bool is_named =
        declarator.length && is_word_byte(*declarator.data) && !slice_starts_with(declarator, "__");
    if (!is_named || entity->symbol.kind == KIND_ENUM) {
        entity->symbol.id = placed_key(extractor, cursor, "");
        return;
    }
    const char *name = arena_slice(&extractor->harvest->arena, declarator);
    entity->symbol.id =
        hash_add_number(named_key(scope, KIND_UNKNOWN, name), home_hash(extractor, cursor));
    entity->prefix = *entity->prefix
                         ? arena_format(&extractor->harvest->arena, "%s::%s", entity->prefix, name)
                         : name;
}

/* System headers repeat each other's typedefs, so those go by name alone. */
static void identify_typedef(Extractor *extractor, CXCursor cursor, Entity *entity)
{
    SymbolId named = named_key(entity->scope, KIND_TYPEDEF, entity->symbol.name);
    entity->symbol.kind = KIND_TYPEDEF;
    entity->symbol.id = hash_add_number(named, entity->in_tree ? home_hash(extractor, cursor) : 0);
    if (!entity->in_tree || is_class_member(entity))
        return;
    entity->open = named;
}

/* Two programs in one tree may each define a class of one name, so the defining file is in the key.
 */
static void identify_tag(Extractor *extractor, CXCursor cursor, Entity *entity)
{
    CXCursor definition = clang_getCursorDefinition(cursor);
    const Entity *scope = entity->scope;
    entity->home = NONE;
    if (!clang_Cursor_isNull(definition)) {
        entity->home = file_of(extractor, definition);
        /* C lifts a nested struct to the top and C++ does not; the text is the same. */
        if (extractor->language == LANGUAGE_C)
            scope = scope_of(extractor, clang_getCursorLexicalParent(definition));
        qualify(extractor, entity, scope);
    }
    Location location = locator_locate(extractor->locator, clang_getCursorLocation(cursor));
    Slice token = token_at(extractor, location.spelling);
    if (!*entity->symbol.name || strchr(entity->symbol.name, '(')) {
        identify_unnamed_tag(extractor, cursor, entity, scope);
    } else if (!slice_is(token, entity->symbol.name) && word_is_keyword(token)) {
        /* In `typedef struct { ... } name` the two are one. */
        identify_typedef(extractor, cursor, entity);
    } else if (entity->is_specialization) {
        entity->symbol.id = is_class_member(entity) ? placed_key(extractor, cursor, "")
                                                    : specialization_key(extractor, cursor);
        entity->symbol.id = hash_add_number(entity->symbol.id, path_hash(extractor, entity->home));
    } else {
        entity->open = entity->symbol.id =
            named_key(entity->scope, KIND_STRUCT, entity->symbol.name);
        if (entity->home != NONE)
            entity->symbol.id = hash_add_number(named_key(scope, KIND_STRUCT, entity->symbol.name),
                                                home_hash(extractor, definition));
    }
    if (cursor.kind == CXCursor_EnumDecl && !clang_EnumDecl_isScoped(cursor)) {
        entity->prefix = scope ? scope->prefix : "";
        entity->lends_to = scope;
        entity->is_transparent = true;
    }
}

/* C gives `const int limit = 3;` in a header external linkage, and C++ internal. */
static bool is_header_constant(const Extractor *extractor, CXCursor cursor, const Entity *entity)
{
    return extractor->language == LANGUAGE_C && entity->first_home != NONE &&
           clang_Cursor_getStorageClass(clang_getCanonicalCursor(cursor)) == CX_SC_None &&
           clang_isConstQualifiedType(clang_getCursorType(cursor)) &&
           string_equal(
               path_extension(trace_index_path(&extractor->record->trace, entity->first_home)),
               ".h");
}

/* Two partial specializations may differ only in their constraints, which libclang does not print
 * for a variable. So the text counts: `template <...>`, and with `requires` all up to the name. */
static SymbolId add_template_head(Extractor *extractor, CXCursor variable, const Location *name,
                                  SymbolId id)
{
    CXSourceLocation start = cursor_start(variable);
    FileOffset head = spelling_of(extractor, start);
    if (head.file != name->spelling.file)
        return id;
    Lexer lexer = lexer_at(extractor, head);
    SymbolId with_head = id;
    SymbolId with_all = id;
    size_t depth = 0;
    for (Slice word; (word = lexer_take(&lexer)).length && lexer.at <= name->spelling.offset;) {
        with_all = hash_add_slice(with_all, slice_is(word, "typename") ? slice_of("class") : word);
        depth += slice_is(word, "<");
        if (slice_is(word, "requires"))
            depth = SIZE_MAX / 2;
        else if (*word.data == '>' && (depth -= MIN(depth, word.length)) == 0 && with_head == id)
            with_head = with_all;
    }
    return depth ? with_all : with_head;
}

/* libclang does not tell a variable template from its specializations, but the arguments after the
 * name do. An instantiation is located at what it was made from. */
static void identify_variable_specialization(Extractor *extractor, CXCursor cursor, Entity *entity)
{
    Location name = locator_locate(extractor->locator, clang_getCursorLocation(cursor));
    Lexer lexer = lexer_after(extractor, name.spelling);
    Slice word = lexer_take(&lexer);
    if (!slice_is(word, "<"))
        return;
    entity->is_specialization = true;
    entity->primary_id = entity->symbol.id;
    for (; word.length && !slice_is(word, "=") && !slice_is(word, ";"); word = lexer_take(&lexer))
        entity->symbol.id = hash_add_slice(entity->symbol.id, word);
    entity->symbol.id = add_template_head(extractor, cursor, &name, entity->symbol.id);
}

static void identify_value(Extractor *extractor, CXCursor cursor, Entity *entity)
{
    bool is_function = kind_is_function(entity->symbol.kind);
    if (clang_getCursorLinkage(cursor) == CXLinkage_Internal ||
        (!is_function && is_header_constant(extractor, cursor, entity)))
        entity->symbol.flags |= SYMBOL_INTERNAL;
    uint64_t signature = is_function ? signature_key(extractor, cursor, entity) : 1;
    if (!signature)
        qualify(extractor, entity, NULL);
    entity->symbol.id = hash_add_number(
        named_key(signature ? entity->scope : NULL, entity->symbol.kind, entity->symbol.name),
        signature);
    if ((entity->symbol.flags & SYMBOL_INTERNAL) && !is_class_member(entity))
        entity->symbol.id = hash_add_number(entity->symbol.id,
                                            home_hash(extractor, clang_getCanonicalCursor(cursor)));
    if (cursor.kind == CXCursor_UnexposedDecl && !entity->is_nameless)
        identify_variable_specialization(extractor, cursor, entity);
    if (befriends_specialization(cursor, entity))
        entity->symbol.id = find_befriended_template(extractor, cursor, entity);
}

static FileOffset outermost_call(Extractor *extractor, CXCursor cursor)
{
    CXFile handle = NULL;
    unsigned offset = 0;
    clang_getExpansionLocation(clang_getCursorLocation(cursor), &handle, NULL, NULL, &offset);
    return (FileOffset){locator_file(extractor->locator, handle), offset};
}

const char *uncounted_name(Extractor *extractor, CXCursor cursor, const char *name)
{
    if (!strpbrk(name, "0123456789") || !location_is_expanded(clang_getCursorLocation(cursor)))
        return NULL;
    FileOffset call = outermost_call(extractor, cursor);
    return preprocessor_uncounted_name(extractor->pp, &extractor->harvest->arena, name, call.file,
                                       call.offset);
}

/* A function that is only declared has the one id, as Linux has one for each BUILD_BUG_ON. The
 * names of one call are numbered as they come. */
void identify_by_place(Extractor *extractor, CXCursor cursor, const char *counted, Entity *entity)
{
    if (entity->symbol.kind == KIND_FUNCTION &&
        clang_Cursor_isNull(clang_getCursorDefinition(cursor)))
        return;
    uint64_t place =
        key_of_place(extractor, outermost_call(extractor, cursor), entity->symbol.name);
    uint32_t count = map_intern(&extractor->counted, place, 0);
    uint32_t ordinal = map_intern(&extractor->counted, hash_add_string(place, counted), count);
    map_put(&extractor->counted, place, MAX(count, ordinal + 1));
    entity->open = entity->symbol.id = hash_add_number(entity->symbol.id + ordinal, place);
}

void identify(Extractor *extractor, CXCursor cursor, Entity *entity)
{
    qualify(extractor, entity, entity->scope);
    SymbolKind kind = entity->symbol.kind;
    const char *name = entity->symbol.name;
    if (entity->symbol.flags & SYMBOL_LOCAL) {
        entity->symbol.id = placed_key(extractor, cursor, name);
        entity->is_nameless |= kind_is_tag(kind) && strchr(name, '(');
    } else if (kind_is_tag(kind)) {
        identify_tag(extractor, cursor, entity);
    } else if (kind == KIND_TYPEDEF) {
        identify_typedef(extractor, cursor, entity);
    } else if (kind == KIND_VARIABLE || kind_is_function(kind)) {
        identify_value(extractor, cursor, entity);
    } else if (kind == KIND_ENUMERATOR && entity->scope && entity->scope->is_transparent) {
        entity->symbol.id = hash_add_number(named_key(entity->scope->lends_to, kind, name),
                                            home_hash(extractor, cursor));
    } else if (kind == KIND_FIELD || kind == KIND_ENUMERATOR) {
        entity->symbol.id =
            hash_add_number(named_key(entity->scope, kind, name), home_hash(extractor, cursor));
    } else {
        entity->symbol.id = named_key(entity->scope, kind, name);
        if (kind == KIND_NAMESPACE && (!*name || clang_Cursor_isInlineNamespace(cursor)))
            entity->prefix = entity->scope ? entity->scope->prefix : "";
    }
    if (!entity->open)
        entity->open = entity->symbol.id;
}
