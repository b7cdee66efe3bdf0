/* Uses that the walk does not show, each found by a way of its own. */
#include "clang/extractor.h"

#include "base/hash.h"

static void add_blind(Extractor *extractor, const Location *start, uint32_t end, Entity *container)
{
    uint32_t file = start->site.file;
    if (file == NONE || is_instantiating(extractor) ||
        !extractor->record->trace.files.items[file].in_tree)
        return;
    Extent extent = {file, start->site.offset, MAX(end, start->site.offset + 1), NONE, container};
    vector_push(&extractor->blind, extent);
}

void note_blind(Extractor *extractor, CXCursor cursor, Entity *container)
{
    CXSourceRange extent = clang_getCursorExtent(cursor);
    Location start = locator_locate(extractor->locator, clang_getRangeStart(extent));
    add_blind(extractor, &start, locator_site(extractor->locator, clang_getRangeEnd(extent)).offset,
              container);
}

/* Finds `noexcept(...)` between a function's name and its body. */
void note_blind_specifiers(Extractor *extractor, CXCursor function, Entity *container)
{
    int specification = clang_getCursorExceptionSpecificationType(function);
    if (specification != CXCursor_ExceptionSpecificationKind_ComputedNoexcept)
        return;
    Location place = locator_locate(extractor->locator, clang_getCursorLocation(function));
    Lexer lexer = lexer_at(extractor, place.site);
    Slice word = lexer_take(&lexer);
    while (word.length && !slice_is(word, "noexcept") && !slice_is(word, ";"))
        word = lexer_take(&lexer);
    if (!slice_is(word, "noexcept") || clang_CXXMethod_isDefaulted(function))
        return;
    place.site.offset = lexer.at;
    size_t depth = 0;
    do {
        word = lexer_take(&lexer);
        depth += slice_is(word, "(");
        depth -= depth && slice_is(word, ")");
    } while (depth && word.length);
    add_blind(extractor, &place, lexer.at, container);
}

static void refer_if_blind(CXClientData data, const CXIdxEntityRefInfo *reference)
{
    Extractor *extractor = data;
    CXSourceLocation location = clang_indexLoc_getCXSourceLocation(reference->loc);
    const Extent *blind =
        extents_find(&extractor->blind, locator_site(extractor->locator, location));
    if (!blind || !reference->referencedEntity)
        return;
    CXCursor declaration = reference->referencedEntity->cursor;
    bool is_call =
        (reference->role & CXSymbolRole_Call) || declaration.kind == CXCursor_Constructor;
    Mention mention = mention_here(extractor, location, ROLE_USE | (is_call ? ROLE_CALL : 0));
    mention.container = blind->entity;
    extractor_frame(extractor, 0)->is_inert = blind->entity && blind->entity->is_templated;
    refer_to(extractor, mention, declaration);
}

/* libclang's indexer sees what its walk does not, but takes as long again, so it runs only if
 * needed. */
void refer_in_blind_places(Extractor *extractor)
{
    if (!extractor->blind.count)
        return;
    extents_sort(&extractor->blind);
    IndexerCallbacks callbacks = {.indexEntityReference = refer_if_blind};
    CXIndexAction action = clang_IndexAction_create(extractor->index);
    clang_indexTranslationUnit(action, extractor, &callbacks, sizeof callbacks,
                               CXIndexOpt_IndexFunctionLocalSymbols, extractor->locator->unit);
    clang_IndexAction_dispose(action);
    extractor_frame(extractor, 0)->is_inert = false;
}

typedef struct {
    Extractor *extractor;
    const char *name;
    bool wants_const;
    CXCursor found;
    unsigned depth;
} MemberSearch;

static void search_class(MemberSearch *search, CXCursor class);

static enum CXChildVisitResult consider_member(CXCursor cursor, CXCursor parent, CXClientData data)
{
    (void)parent;
    MemberSearch *search = data;
    if (cursor.kind == CXCursor_CXXBaseSpecifier)
        search_class(search,
                     clang_getTypeDeclaration(clang_getCanonicalType(clang_getCursorType(cursor))));
    if (cursor.kind != CXCursor_CXXMethod && cursor.kind != CXCursor_FunctionTemplate)
        return CXChildVisit_Continue;
    CXString name = clang_getCursorSpelling(cursor);
    bool is_postfix =
        string_equal(search->name, "operator++") && clang_Cursor_getNumArguments(cursor) > 0;
    if (string_equal(clang_getCString(name), search->name) && !is_postfix &&
        (clang_Cursor_isNull(search->found) ||
         (bool)clang_CXXMethod_isConst(cursor) == search->wants_const))
        search->found = cursor;
    clang_disposeString(name);
    return CXChildVisit_Continue;
}

static void search_class(MemberSearch *search, CXCursor class)
{
    enum { DEEPEST_BASE = 16 }; /* A template may derive from itself. */
    if (!clang_isDeclaration(class.kind) || search->depth == DEEPEST_BASE)
        return;
    search->depth++;
    clang_visitChildren(clang_getCursorDefinition(pattern_of(search->extractor, class)),
                        consider_member, search);
    search->depth--;
}

CXCursor find_member(Extractor *extractor, CXCursor class, const char *name, bool wants_const)
{
    MemberSearch search = {extractor, name, wants_const, clang_getNullCursor(), 0};
    search_class(&search, class);
    return search.found;
}

static enum CXChildVisitResult find_begin(CXCursor cursor, CXCursor parent, CXClientData found)
{
    (void)parent;
    CXCursor called = clang_getCursorReferenced(cursor);
    if (cursor.kind != CXCursor_CallExpr ||
        (called.kind != CXCursor_CXXMethod && called.kind != CXCursor_FunctionDecl))
        return CXChildVisit_Recurse;
    *(CXCursor *)found = called;
    return CXChildVisit_Break;
}

/* A range-for shows only its `*`. `begin` hides in a variable's initializer, and the rest are found
 * by name. */
void refer_in_range_for(Extractor *extractor, const Mention *colon, CXCursor begin_variable)
{
    Mention mention = *colon;
    mention.roles = ROLE_USE | ROLE_CALL | ROLE_IMPLICIT;
    CXCursor begin = clang_getNullCursor();
    clang_visitChildren(begin_variable, find_begin, &begin);
    refer_to(extractor, mention, begin);
    if (begin.kind == CXCursor_CXXMethod)
        refer_to(extractor, mention,
                 find_member(extractor, clang_getCursorSemanticParent(begin), "end",
                             clang_CXXMethod_isConst(begin)));
    CXCursor iterator =
        clang_getTypeDeclaration(clang_getCanonicalType(clang_getCursorType(begin_variable)));
    CXCursor compare = find_member(extractor, iterator, "operator!=", true);
    refer_to(extractor, mention, find_member(extractor, iterator, "operator++", false));
    refer_to(extractor, mention,
             clang_Cursor_isNull(compare) && extractor->has_constraints
                 ? find_member(extractor, iterator, "operator==", true)
                 : compare);
}

/* The latest function of that name outside any class. */
static void refer_to_function_named(Extractor *extractor, Mention mention, Slice name)
{
    Record *record = extractor->record;
    uint32_t wanted = trace_name(&record->trace, name);
    for (size_t i = record->overloads.count; i-- > 0;) {
        if (record->overloads.items[i].name != wanted)
            continue;
        const char *text = arena_slice(&extractor->harvest->arena, name);
        Entity entity = {
            .symbol = {record->overloads.items[i].symbol, KIND_FUNCTION, 0, text, text}};
        entity.open = entity.symbol.id;
        emit(extractor, &mention, &entity);
        note_need(extractor, &mention, &entity);
        return;
    }
}

/* `cleanup(f)`: the name may come out of a macro, so it is read from the printed declaration. */
static void refer_to_cleanup(Extractor *extractor, Mention mention, CXCursor variable)
{
    const char *printed = strstr(printed_declaration(extractor, variable), "cleanup(");
    if (!printed)
        return;
    Lexer reading = lexer_start(slice_of(printed), (uint32_t)strlen("cleanup("));
    Slice name = lexer_take(&reading);
    Place *places[] = {&mention.location.spelling, &mention.location.site};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        Lexer lexer = lexer_at(extractor, *places[i]);
        lexer_take(&lexer);
        lexer_take(&lexer);
        Token argument = lexer_next_code(&lexer);
        if (slice_equal(token_text(lexer.text, argument), name)) {
            places[i]->offset = argument.offset;
            mention.location.how = i ? SPELLED_HERE : mention.location.how;
            mention.location.spelling = *places[i];
            refer_to_function_named(extractor, mention, name);
            return;
        }
    }
    mention.location.how = SPELLED_NOWHERE;
    mention.location.spelling = mention.location.site;
    refer_to_function_named(extractor, mention, name);
}

void refer_in_attribute(Extractor *extractor, CXCursor attribute)
{
    static const char *const keeping[] = {"used",    "constructor", "destructor", "section",
                                          "alias",   "ifunc",       "retain",     "dllexport",
                                          "weakref", "interrupt"};
    CXCursor declaration = extractor_frame(extractor, 1)->cursor;
    Entity *entity = entity_of(extractor, declaration);
    if (!entity || !entity->in_tree || is_instantiating(extractor))
        return;
    Mention mention =
        mention_here(extractor, clang_getCursorLocation(attribute), ROLE_USE | ROLE_CALL);
    Lexer lexer = lexer_at(extractor, mention.location.spelling);
    Slice name = lexer_take(&lexer);
    for (Lexer ahead = lexer; slice_is(lexer_take(&ahead), "::"); lexer = ahead) {
        mention.location.spelling.offset = ahead.at;
        name = lexer_take(&ahead);
    }
    name = attribute_name(name);
    if (slice_is_one_of(name, keeping, COUNT_OF(keeping)))
        flag_entity(extractor, entity, SYMBOL_KEPT_BY_ATTRIBUTE);
    if (slice_is(name, "cleanup")) {
        flag_entity(extractor, entity, SYMBOL_KEPT_BY_ATTRIBUTE);
        refer_to_cleanup(extractor, mention, declaration);
    }
}

SymbolId harvest_concept_twin(Extractor *extractor, const char *name)
{
    SymbolId id = hash_add_string(KIND_CONCEPT, name);
    harvest_symbol(extractor->harvest, (Symbol){id, KIND_CONCEPT, SYMBOL_OPEN, name, name});
    return id;
}

/* Once `Small auto x` is deduced, no cursor names the concept. It is then known by its name alone.
 */
void refer_to_placeholder_concept(Extractor *extractor, CXCursor declaration, const Mention *name)
{
    if (declaration.kind != CXCursor_VarDecl && declaration.kind != CXCursor_FunctionDecl &&
        declaration.kind != CXCursor_CXXMethod)
        return;
    Mention mention =
        mention_here(extractor, clang_getRangeStart(clang_getCursorExtent(declaration)), ROLE_USE);
    if (mention.location.is_expanded || mention.location.site.file != name->location.site.file)
        return;
    Lexer lexer = lexer_at(extractor, mention.location.site);
    Token last = {0};
    size_t depth = 0;
    for (Token token; (token = lexer_next_code(&lexer)).offset < name->location.site.offset;) {
        Slice text = token_text(lexer.text, token);
        Slice word = token_text(lexer.text, last);
        if (slice_is(text, "auto") && last.kind == TOKEN_WORD && !word_is_keyword(word)) {
            Symbol concept = {.kind = KIND_CONCEPT,
                              .name = arena_slice(&extractor->harvest->arena, word)};
            if (!strstr(printed_declaration(extractor, declaration), concept.name))
                return;
            concept.id = harvest_concept_twin(extractor, concept.name);
            mention.location.site.offset = mention.location.spelling.offset = last.offset;
            emit_symbol(extractor, &mention, &concept);
            return;
        }
        if (slice_is(text, "<"))
            depth++;
        else if (*text.data == '>')
            depth -= MIN(depth, text.length);
        else if (!depth)
            last = token;
    }
}
