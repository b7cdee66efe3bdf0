/* Records the outline of each class and template: see prelude/check/outlines.h.
 *
 * libclang has no cursors for much of a template, so its text is scanned. That is the text as the
 * compiler prints it, where macros are expanded and names are pasted. What a member yields is
 * taken from its type. */
#include "index/front/clang/walk/sharing.h"

Slice printed_text(Extractor *extractor, CXCursor declaration, Printing printing)
{
    if (!extractor->printing)
        extractor->printing = clang_getCursorPrintingPolicy(declaration);
    CXPrintingPolicy policy = extractor->printing;
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_AnonymousTagLocations, 0);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_PolishForDeclaration, 1);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, printing != PRINT_BODY);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers,
                                     printing == PRINT_HEAD);
    buffer_set_length(&extractor->printed, 0);
    return slice_of(
        take_into_buffer(&extractor->printed, clang_getCursorPrettyPrinted(declaration, policy)));
}

/* From the start of the cursor to a location; empty if a macro puts them in two files. */
static Slice written_text(Extractor *extractor, CXCursor cursor, CXSourceLocation end)
{
    CXSourceLocation start = cursor_start(cursor);
    FileOffset first = locator_site(extractor->locator, start);
    FileOffset last = locator_site(extractor->locator, end);
    return first.file == last.file && first.offset < last.offset
               ? slice_range(lexer_at(extractor, first).text, first.offset, last.offset)
               : slice_of("");
}

static Slice whole_written_text(Extractor *extractor, CXCursor cursor)
{
    return written_text(extractor, cursor, cursor_end(cursor));
}

uint32_t body_name(Extractor *extractor, const Entity *function)
{
    Buffer *text = &extractor->scratch;
    buffer_set_length(text, 0);
    buffer_add_string(text, function->symbol.name);
    buffer_add_byte(text, '{');
    for (uint64_t rest = function->symbol.id; rest; rest /= 64)
        buffer_add_byte(text, (char)('0' + (rest % 64)));
    return trace_name(&extractor->record->trace, buffer_slice(text));
}

static TemplateOutline *outline_at(Extractor *extractor, uint32_t index)
{
    return &extractor->record->outlines.items[index];
}

static uint32_t begin_outline(Extractor *extractor, CXCursor cursor, const Entity *entity,
                              unsigned way)
{
    bool is_member = is_class_member(entity) && !kind_is_function(entity->scope->symbol.kind);
    TemplateOutline outline = {.name = way == AS_BODY
                                           ? body_name(extractor, entity)
                                           : recorded_name(extractor, entity->symbol.name),
                               .class = NONE,
                               .owner = is_member ? qualified_name(extractor, entity->scope) : NONE,
                               .within = namespace_of(extractor, entity),
                               .part = part_of(extractor, cursor),
                               .guard = NO_GUARD,
                               .way = (uint8_t)way,
                               .in_tree = entity->in_tree,
                               .is_template = true};
    Slice within = slice_of(trace_name_text(&extractor->record->trace, outline.within));
    outline.is_own = way == AS_INSTANCE && entity->in_tree && !is_member && within.length &&
                     !is_standard_name(within);
    vector_push(&extractor->record->outlines, outline);
    return (uint32_t)extractor->record->outlines.count - 1;
}

/* The frame's outlines are stored plus one. */
static uint32_t outer_template(const WalkFrame *frame)
{
    return frame->template_outline - 1;
}

/* Not every libclang prints the `requires` that follows `template <...>`. */
static void scan_head(Extractor *extractor, const WalkFrame *frame, uint32_t outline, TextKind kind,
                      Printing printing)
{
    CXCursor cursor = frame->cursor;
    uint32_t outer = outer_template(frame);
    links_scan(&extractor->scanner, outline, outer, kind,
               printed_text(extractor, cursor, printing));
    if (!extractor->has_constraints)
        return;
    Slice written = written_text(extractor, cursor, clang_getCursorLocation(cursor));
    links_scan(&extractor->scanner, outline, outer, kind, written);
}

/* `link` says who yields the type, and for which name. */
static void yield_type(Extractor *extractor, NameLink link, CXType type)
{
    Presence most = link.name == NONE ? PRESENT_AS_BASE : PRESENT_WHOLE;
    NamedClasses classes = {0};
    list_classes(extractor, type, &classes);
    vector_each (class, &classes) {
        link.word = class->name;
        link.presence = (uint8_t)MIN(most, class->presence);
        link.ways = link.name == NONE && class->presence == PRESENT_WHOLE ? AS_INSTANCE : 0;
        links_add(&extractor->scanner, link);
    }
    vector_release(&classes);
    if (!is_dependent_type(innermost_type(type)))
        return;
    CXString spelling = clang_getTypeSpelling(referred_type(type));
    link.presence = (uint8_t)most;
    link.ways = 0;
    /* A library can name none of the tree's classes, but it can ask one for its members. */
    link.is_member =
        !file_is_in_tree(extractor, file_of(extractor, extractor_frame(extractor, 0)->cursor));
    links_scan_type(&extractor->scanner, link, slice_of(clang_getCString(spelling)));
    clang_disposeString(spelling);
}

/* The link by which the declaration's name yields something. */
static NameLink yield_of(Extractor *extractor, const WalkFrame *frame, const Entity *entity)
{
    NameLink link = {frame->class_outline - 1, recorded_name(extractor, entity->symbol.name), NONE,
                     LINK_YIELDS, .presence = PRESENT_WHOLE};
    if (is_class_member(entity) && frame->class_outline)
        return link;
    /* `struct Key *` declares the class wherever it stands first. And a library's function is no
     * influence, so nothing else would tell that only the prelude has it. */
    bool counts_anywhere = kind_is_tag(entity->symbol.kind) || !entity->in_tree;
    link.kind = LINK_YIELDS_FREELY;
    link.outline = counts_anywhere ? NONE : part_of(extractor, frame->cursor);
    return link;
}

/* A class that is nested in a template adds its links to those of the template. */
static void note_class(Extractor *extractor, WalkFrame *frame, const Entity *entity)
{
    CXCursor cursor = frame->cursor;
    uint32_t class = qualified_name(extractor, entity);
    bool defines = clang_isCursorDefinition(cursor);
    Guard guard = entity->is_specialization ? guard_of_specialization(extractor, cursor) : NO_GUARD;
    uint32_t index = begin_outline(extractor, cursor, entity, AS_INSTANCE);
    TemplateOutline *outline = outline_at(extractor, index);
    outline->class = class;
    outline->guard = guard;
    outline->is_template = is_class_template(cursor);
    NameLink own = yield_of(extractor, frame, entity);
    own.word = class;
    if (own.word != own.name)
        links_add(&extractor->scanner, own);
    frame->class_outline = index + 1;
    outline->is_false = !defines;
    if (is_class_template(cursor) || (entity->is_templated && !frame->template_outline)) {
        scan_head(extractor, frame, index, TEXT_HEAD, PRINT_HEAD);
        outline->is_false |= strstr(buffer_string(&extractor->printed), "::false_type {") &&
                             !strstr(buffer_string(&extractor->printed), ", public ");
        frame->template_outline = index + 1;
    } else if (frame->template_outline) {
        links_scan(&extractor->scanner, outer_template(frame), NONE, TEXT_MEMBER,
                   printed_text(extractor, cursor, PRINT_HEAD));
    }
}

/* A variable's head is not printed with it, nor are the arguments of a specialization. */
static void note_value_template(Extractor *extractor, WalkFrame *frame, const Entity *entity)
{
    uint32_t index = begin_outline(extractor, frame->cursor, entity, AS_INSTANCE);
    links_scan(&extractor->scanner, index, outer_template(frame), TEXT_HEAD,
               whole_written_text(extractor, frame->cursor));
    Slice text = printed_text(extractor, frame->cursor, PRINT_VALUE);
    links_scan(&extractor->scanner, index, outer_template(frame), TEXT_HEAD, text);
    outline_at(extractor, index)->is_false = slice_ends_with(text, " = false");
}

static void note_alias_template(Extractor *extractor, const WalkFrame *frame, const Entity *entity)
{
    static const unsigned ways[] = {AS_ALIAS, AS_INSTANCE};
    Slice text = printed_text(extractor, frame->cursor, PRINT_HEAD);
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        uint32_t index = begin_outline(extractor, frame->cursor, entity, ways[i]);
        links_scan(&extractor->scanner, index, outer_template(frame), TEXT_ALIAS, text);
    }
}

/* The outline of a function is dropped if it leads nowhere, and then no use of it is recorded. */
static bool keep_if_linked(Extractor *extractor, uint32_t index, size_t links_before)
{
    ParseRecord *record = extractor->record;
    TemplateOutline *outline = outline_at(extractor, index);
    bool is_kept = outline->probes || record->links.count > links_before;
    if (!is_kept)
        links_drop_outline(&extractor->scanner);
    return is_kept;
}

static void note_signature(Extractor *extractor, const WalkFrame *frame, const Entity *entity)
{
    size_t links = extractor->record->links.count;
    uint32_t index = begin_outline(extractor, frame->cursor, entity, AS_SIGNATURE);
    scan_head(extractor, frame, index, TEXT_HEAD, PRINT_HEAD);
    if (!keep_if_linked(extractor, index, links))
        return;
    Guard guard = guard_of_signature(extractor, frame->cursor, entity);
    TemplateOutline *outline = outline_at(extractor, index);
    outline->guard = guard;
    outline->is_container =
        !entity->in_tree && is_class_member(entity) && !clang_CXXMethod_isStatic(frame->cursor);
}

/* A constant expression or a result's type may need a body, with no call for the walk to see. */
static void link_to_body(Extractor *extractor, const WalkFrame *function, const Entity *entity,
                         uint32_t body)
{
    const char *text = buffer_string(&extractor->printed);
    const char *constant = strstr(text, "constexpr ");
    const char *brace = strchr(text, '{');
    if (!(constant && constant < brace) && !strstr(text, "consteval ") &&
        innermost_type(clang_getCursorResultType(function->cursor)).kind != CXType_Auto)
        return;
    uint32_t caller = begin_outline(extractor, function->cursor, entity, AS_SIGNATURE);
    links_add(&extractor->scanner, (NameLink){caller, outline_at(extractor, body)->name, NONE,
                                              LINK_USES, AS_BODY, 0, false});
}

static void note_body(Extractor *extractor, const WalkFrame *function, const Entity *entity)
{
    size_t links = extractor->record->links.count;
    uint32_t index = begin_outline(extractor, function->cursor, entity, AS_BODY);
    Slice text = printed_text(extractor, function->cursor, PRINT_BODY);
    links_scan(&extractor->scanner, index, outer_template(function), TEXT_BODY, text);
    outline_at(extractor, index)->is_container = !entity->in_tree;
    if (keep_if_linked(extractor, index, links) && entity->in_tree)
        link_to_body(extractor, function, entity, index);
    if (entity->in_tree &&
        innermost_type(clang_getCursorResultType(function->cursor)).kind == CXType_Auto)
        links_scan_type(&extractor->scanner, yield_of(extractor, function, entity), text);
}

/* Its instantiations count as those of the function around it. */
static void note_generic_lambda(Extractor *extractor, const WalkFrame *lambda)
{
    size_t links = extractor->record->links.count;
    uint32_t index = begin_outline(extractor, lambda->cursor, lambda->container, AS_BODY);
    links_scan(&extractor->scanner, index, NONE, TEXT_BODY,
               whole_written_text(extractor, lambda->cursor));
    keep_if_linked(extractor, index, links);
}

static void note_constructor(Extractor *extractor, const WalkFrame *frame)
{
    CXCursor cursor = frame->cursor;
    CXType source = clang_getArgType(canonical_type(cursor), 0);
    if (!clang_CXXConstructor_isConvertingConstructor(cursor) || source.kind == CXType_Invalid ||
        copies_or_moves(cursor))
        return;
    Presence presence = PRESENT_NOT;
    if (entity_of_type(extractor, innermost_type(source)))
        presence =
            referred_type(source).kind == CXType_Pointer ? PRESENT_BY_POINTER : PRESENT_WHOLE;
    uint32_t class = frame->class_outline - 1;
    bool is_dependent = is_dependent_type(innermost_type(source));
    if (presence == PRESENT_WHOLE || is_dependent)
        add_declared(extractor, conversion_key(TAKES_NAME + outline_at(extractor, class)->name), 0);
    links_add(&extractor->scanner, (NameLink){class, NONE, operand_of_type(extractor, source),
                                              LINK_CONVERTS, 0, (uint8_t)presence,
                                              .is_member = is_dependent && !presence &&
                                                           cursor.kind == CXCursor_Constructor});
}

static void note_conversion_function(Extractor *extractor, const WalkFrame *frame)
{
    NameLink link = {frame->class_outline - 1, NONE, NONE, LINK_YIELDS, 0, PRESENT_AS_BASE, false};
    CXType result = clang_getCursorResultType(frame->cursor);
    yield_type(extractor, link, result);
    add_declared(extractor, conversion_key(taken_type(extractor, result)), 0);
    if (frame->cursor.kind == CXCursor_FunctionTemplate &&
        !entity_of_type(extractor, innermost_type(result))) {
        link.word = recorded_name(extractor, ANY_CLASS);
        links_add(&extractor->scanner, link);
    }
}

/* A function also yields the classes that it takes pointers to, as others may convert to those. */
static void note_function(Extractor *extractor, const WalkFrame *frame, const Entity *entity)
{
    CXCursor cursor = frame->cursor;
    enum CXCursorKind kind = function_kind(cursor);
    if (kind == CXCursor_Constructor) {
        note_constructor(extractor, frame);
    } else if (kind == CXCursor_ConversionFunction) {
        note_conversion_function(extractor, frame);
    } else if (kind != CXCursor_Destructor) {
        NameLink link = yield_of(extractor, frame, entity);
        yield_type(extractor, link, clang_getCursorResultType(cursor));
        CXType first = clang_getArgType(canonical_type(cursor), 0);
        if (first.kind == CXType_Pointer && entity->in_tree)
            yield_type(extractor, link, first);
    }
}

/* `using Base::Base;` brings in the constructors of the base. */
static void note_using(Extractor *extractor, const WalkFrame *frame)
{
    CXString name = clang_getCursorSpelling(frame->cursor);
    uint32_t class = frame->class_outline - 1;
    uint32_t own = outline_at(extractor, class)->name;
    if (recorded_name(extractor, clang_getCString(name)) == own) {
        add_declared(extractor, conversion_key(TAKES_NAME + own), 0);
        links_add(&extractor->scanner, (NameLink){class, NONE, NONE, .kind = LINK_INHERITS});
    }
    clang_disposeString(name);
}

static void scan_member(Extractor *extractor, const WalkFrame *frame, uint32_t outline)
{
    enum CXCursorKind kind = frame->cursor.kind;
    bool has_value = kind == CXCursor_VarDecl || kind == CXCursor_EnumConstantDecl;
    Slice text = printed_text(extractor, frame->cursor, has_value ? PRINT_VALUE : PRINT_HEAD);
    links_scan(&extractor->scanner, outline, NONE, TEXT_MEMBER, text);
    if (slice_ends_with(text, " value = false") && frame->class_outline == frame->template_outline)
        outline_at(extractor, outline)->is_false = true;
}

static void note_member_or_global(Extractor *extractor, const WalkFrame *parent, WalkFrame *frame,
                                  const Entity *entity)
{
    CXCursor cursor = frame->cursor;
    SymbolKind kind = entity->symbol.kind;
    bool is_outside_class = is_class_member(entity) && !frame->class_outline;
    if (cursor.kind == CXCursor_FunctionTemplate && !is_outside_class) {
        note_signature(extractor, frame, entity);
    } else if (is_outside_class && entity->is_templated && kind == KIND_VARIABLE) {
        scan_member(extractor, frame, begin_outline(extractor, cursor, entity->scope, AS_INSTANCE));
    } else if (frame->template_outline && parent->cursor.kind != CXCursor_FriendDecl &&
               parent->cursor.kind != CXCursor_TypeAliasTemplateDecl) {
        scan_member(extractor, frame, outer_template(frame));
    }
    if (is_outside_class)
        return;
    if (frame->template_outline && is_class_member(entity) && kind == KIND_TYPEDEF)
        links_add_member(&extractor->scanner, outer_template(frame),
                         recorded_name(extractor, entity->symbol.name),
                         referred_type(canonical_type(cursor)).kind == CXType_Unexposed &&
                             !entity_of_type(extractor, referred_type(canonical_type(cursor))));
    if (kind_is_function(kind))
        note_function(extractor, frame, entity);
    else if (kind != KIND_ENUMERATOR)
        yield_type(extractor, yield_of(extractor, frame, entity), canonical_type(cursor));
    if (!entity->in_tree && (kind == KIND_FIELD || kind == KIND_CONSTRUCTOR))
        outline_at(extractor, frame->class_outline - 1)->is_container = true;
}

static void note_declared(Extractor *extractor, const WalkFrame *parent, WalkFrame *frame,
                          const Entity *entity)
{
    CXCursor cursor = frame->cursor;
    SymbolKind kind = entity->symbol.kind;
    if (is_tag_cursor(cursor.kind) || is_class_template(cursor)) {
        if (parent->cursor.kind != CXCursor_FriendDecl && !entity->is_nameless &&
            !is_instantiation(extractor, cursor))
            note_class(extractor, frame, entity);
    } else if (entity->is_nameless || kind == KIND_NAMESPACE || kind == KIND_PARAMETER ||
               kind == KIND_TEMPLATE_PARAMETER ||
               ((entity->symbol.flags & SYMBOL_LOCAL) && !frame->class_outline)) {
        return;
    } else if (cursor.kind == CXCursor_TypeAliasTemplateDecl) {
        note_alias_template(extractor, frame, entity);
    } else if (cursor.kind == CXCursor_ConceptDecl ||
               (cursor.kind == CXCursor_UnexposedDecl &&
                (entity->primary_id || canonical_type(cursor).kind == CXType_Invalid))) {
        note_value_template(extractor, frame, entity);
    } else {
        note_member_or_global(extractor, parent, frame, entity);
    }
}

void note_outline(Extractor *extractor, const WalkFrame *parent, WalkFrame *frame)
{
    CXCursor cursor = frame->cursor;
    if (cursor.kind == CXCursor_CompoundStmt || cursor.kind == CXCursor_CXXTryStmt) {
        const Entity *function = parent->is_inert ? entity_of(extractor, parent->cursor) : NULL;
        if (function && !(function->symbol.flags & SYMBOL_LOCAL))
            note_body(extractor, parent, function);
        return;
    }
    if (parent->cursor.kind == CXCursor_LambdaExpr && cursor.kind == CXCursor_ParmDecl &&
        !parent->is_inert && parent->container &&
        is_dependent_type(innermost_type(canonical_type(cursor))))
        note_generic_lambda(extractor, parent);
    frame->class_outline = parent->class_outline;
    frame->template_outline = parent->template_outline;
    if (cursor.kind == CXCursor_CXXBaseSpecifier && frame->class_outline)
        yield_type(extractor, (NameLink){frame->class_outline - 1, NONE, .kind = LINK_YIELDS},
                   canonical_type(cursor));
    else if (cursor.kind == CXCursor_StaticAssert && frame->template_outline)
        scan_member(extractor, frame, outer_template(frame));
    else if (cursor.kind == CXCursor_UsingDeclaration && frame->class_outline)
        note_using(extractor, frame);
    else if (entity_of(extractor, cursor))
        note_declared(extractor, parent, frame, entity_of(extractor, cursor));
}
