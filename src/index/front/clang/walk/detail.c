/* What pages show about a declaration: its extent, value, size and offset. Signatures and doc
 * comments are read from the text when they are asked for, so only what the text lacks is printed
 * here. */
#include "index/front/clang/walk/extractor.h"

enum { LONGEST_SIGNATURE = 400, MOST_NESTED_FIELDS = 1 << 20, MOST_LAYOUT_STEPS = 1 << 26 };

const char *printed_declaration(Extractor *extractor, CXCursor cursor)
{
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(cursor);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers, 1);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_AnonymousTagLocations, 0);
    const char *text =
        take_string(&extractor->harvest->arena, clang_getCursorPrettyPrinted(cursor, policy));
    clang_PrintingPolicy_dispose(policy);
    return text;
}

/* Just after the parenthesis that closes the one at `at`. */
static const char *after_parentheses(const char *at)
{
    size_t depth = 0;
    do {
        depth += *at == '(';
        depth -= *at == ')';
    } while (*++at && depth);
    return at;
}

/* Where a name belongs in the spelling of a type: `int (*HERE[3])(char)`. */
static size_t place_of_name(const char *type)
{
    const char *at = type;
    for (size_t angles = 0; *at && (angles || !strchr("[)", *at));) {
        Slice before = {type, (size_t)(at - type)};
        if (*at != '(') {
            angles += *at == '<';
            angles -= angles && *at == '>' && !slice_ends_with(before, "-");
            at++;
            continue;
        }
        const char *after = after_parentheses(at);
        bool is_part_of_name = angles || (at > type && is_word_byte(at[-1])) ||
                               slice_ends_with(before, "typeof ") ||
                               slice_ends_with(before, "typeof_unqual ") || *after == ':';
        bool groups = at[1] == '*' || at[1] == '&' || *after == '(' || *after == '[';
        if (!is_part_of_name && !groups)
            break;
        at = is_part_of_name ? after : at + 1;
    }
    return (size_t)(at - type);
}

/* The type and the name alone: attributes are inherited from earlier declarations, and so would
 * depend on the order of headers. */
static const char *typed_name(Extractor *extractor, CXType type, const char *name)
{
    CXString spelling = clang_getTypeSpelling(type);
    const char *text = clang_getCString(spelling);
    const char *typed = "";
    if (*text && strlen(text) < LONGEST_SIGNATURE && !strstr(text, " at /")) {
        size_t head = place_of_name(text);
        const char *space = head && !strchr(" *&(", text[head - 1]) ? " " : "";
        typed = arena_format(&extractor->harvest->arena, "%.*s%s%s%s", (int)head, text, space, name,
                             text + head);
    }
    clang_disposeString(spelling);
    return typed;
}

static bool is_deduced(CXType type)
{
    while (type.kind == CXType_Pointer || is_reference_type(type))
        type = clang_getPointeeType(type);
    return type.kind == CXType_Auto;
}

static void add_size(Detail *detail, CXType type)
{
    long long size = clang_Type_getSizeOf(type);
    if (size < 0)
        return;
    detail->known |= DETAIL_SIZE;
    detail->size_bits = (uint64_t)size * 8;
}

typedef struct {
    CXCursor record;
    long long offset;
} Placement;

static enum CXVisitorResult find_holder(CXCursor field, CXClientData data)
{
    Placement *placement = data;
    CXCursor type = clang_getTypeDeclaration(canonical_type(field));
    if (type.data[0] != placement->record.data[0])
        return CXVisit_Continue;
    placement->offset = clang_Cursor_getOffsetOfField(field);
    return CXVisit_Break;
}

typedef struct {
    Extractor *extractor;
    uint64_t fields;
    uint64_t nested; /* those, and the fields of their types at any depth; it saturates */
} Weight;

static const Weight *weight_of(Extractor *extractor, CXCursor record);

static enum CXVisitorResult weigh_field(CXCursor field, CXClientData data)
{
    Weight *weight = data;
    CXType type = canonical_type(field);
    uint64_t inner = type.kind == CXType_Record
                         ? weight_of(weight->extractor, clang_getTypeDeclaration(type))->nested
                         : 0;
    weight->fields++;
    weight->nested = MIN(weight->nested + 1 + inner, UINT32_MAX);
    return CXVisit_Continue;
}

static const Weight *weight_of(Extractor *extractor, CXCursor record)
{
    Weight *weight = extractor_recall(extractor, &extractor->weights, record);
    if (!weight) {
        weight = extractor_remember(extractor, &extractor->weights, record, sizeof *weight);
        weight->extractor = extractor;
        clang_Type_visitFields(clang_getCursorType(record), weigh_field, weight);
    }
    return weight;
}

/* For each offset, libclang goes through all of the record's nested fields. */
bool is_too_heavy(Extractor *extractor, CXCursor record)
{
    const Weight *weight = weight_of(extractor, record);
    return weight->nested > MOST_NESTED_FIELDS ||
           weight->fields * weight->nested > MOST_LAYOUT_STEPS;
}

/* From the start of the nearest record that has a name, or -1. */
static long long field_offset(Extractor *extractor, CXCursor field)
{
    CXCursor record = clang_getCursorSemanticParent(field);
    long long offset = is_too_heavy(extractor, record) ? -1 : clang_Cursor_getOffsetOfField(field);
    for (const Entity *entity;
         offset >= 0 && (entity = entity_of(extractor, record)) && entity->is_nameless;) {
        Placement placement = {record, -1};
        record = clang_getCursorLexicalParent(record);
        if (record.kind < CXCursor_StructDecl || record.kind > CXCursor_ClassDecl)
            break;
        if (!is_too_heavy(extractor, record))
            clang_Type_visitFields(clang_getCursorType(record), find_holder, &placement);
        offset = placement.offset < 0 ? -1 : offset + placement.offset;
    }
    return offset;
}

static void add_layout(Extractor *extractor, Detail *detail, CXCursor field)
{
    long long offset = field_offset(extractor, field);
    if (offset < 0)
        return;
    detail->known |= DETAIL_OFFSET;
    detail->offset_bits = (uint64_t)offset;
    if (clang_Cursor_isBitField(field)) {
        detail->known |= DETAIL_SIZE | DETAIL_BIT_FIELD;
        detail->size_bits = (uint64_t)clang_getFieldDeclBitWidth(field);
    } else if (is_reference_type(canonical_type(field))) {
        CXTargetInfo target = clang_getTranslationUnitTargetInfo(extractor->locator->unit);
        detail->known |= DETAIL_SIZE;
        detail->size_bits = (uint64_t)clang_TargetInfo_getPointerWidth(target);
        clang_TargetInfo_dispose(target);
    } else {
        add_size(detail, clang_getCursorType(field));
    }
}

void place_unnamed_bits(Extractor *extractor, CXCursor field, const NameSighting *sighting)
{
    int width = clang_Cursor_isBitField(field) ? clang_getFieldDeclBitWidth(field) : 0;
    if (width <= 0)
        return;
    int64_t depth = 0;
    CXCursor record = clang_getCursorSemanticParent(field);
    Entity *owner = entity_of(extractor, record);
    for (; owner && owner->is_nameless; owner = entity_of(extractor, record)) {
        depth += !clang_Cursor_isAnonymousRecordDecl(record);
        record = clang_getCursorLexicalParent(record);
    }
    if (!owner || !is_tag_cursor(record.kind) || !owner->in_tree || owner->is_templated ||
        (owner->symbol.flags & SYMBOL_LOCAL) || !lies_in_tree(extractor, sighting))
        return;
    long long offset = field_offset(extractor, field);
    if (offset < 0)
        return;
    FileOffset site = sighting->location.site;
    const char *colon = arena_format(&extractor->arena, ": %d", width);
    Detail detail = {.offset = site.offset,
                     .start = site.offset,
                     .end = site.offset,
                     .known = DETAIL_UNNAMED_BITS,
                     .part = sighting->part,
                     .symbol = harvest_entity(extractor, owner),
                     .value = depth,
                     .size_bits = (uint64_t)width,
                     .offset_bits = (uint64_t)offset,
                     .signature = typed_name(extractor, clang_getCursorType(field), colon)};
    vector_push(&harvest_file(extractor->harvest, site.file)->details, detail);
}

/* A unit may see the typedef without the type's definition, so only the type is noted, and not its
 * size. */
static void add_alias(Extractor *extractor, Detail *detail, Entity *type)
{
    if (!type || type->is_nameless || type->is_templated)
        return;
    bool is_known = type->open == type->symbol.id || part_sees(extractor, detail->part, type->home);
    detail->known |= DETAIL_ALIAS;
    detail->value = (int64_t)(is_known ? type->symbol.id : type->open);
}

static bool is_unsigned(CXType type)
{
    type = clang_getCanonicalType(type);
    return type.kind >= CXType_Bool && type.kind <= CXType_UInt128;
}

static void add_enumerator_value(Detail *detail, CXCursor cursor)
{
    detail->known |= DETAIL_VALUE;
    detail->value = clang_getEnumConstantDeclValue(cursor);
    if (is_unsigned(clang_getEnumDeclIntegerType(clang_getCursorSemanticParent(cursor)))) {
        detail->value = (int64_t)clang_getEnumConstantDeclUnsignedValue(cursor);
        detail->known |= detail->value < 0 ? DETAIL_UNSIGNED : 0;
    }
}

static void add_constant_value(Detail *detail, CXCursor cursor)
{
    CXType type = canonical_type(cursor);
    bool is_integer =
        type.kind >= CXType_Bool && type.kind <= CXType_LongLong && type.kind != CXType_UInt128;
    if (!clang_isConstQualifiedType(type) || (!is_integer && type.kind != CXType_Enum))
        return;
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    if (result && clang_EvalResult_getKind(result) == CXEval_Int) {
        detail->value = clang_EvalResult_getAsLongLong(result);
        detail->known |= DETAIL_VALUE;
        if (detail->value < 0 && clang_EvalResult_isUnsignedInt(result))
            detail->known |= DETAIL_UNSIGNED;
    }
    if (result)
        clang_EvalResult_dispose(result);
}

static void add_figures(Extractor *extractor, Detail *detail, CXCursor cursor, const Entity *entity)
{
    bool is_typedef = cursor.kind == CXCursor_TypedefDecl || cursor.kind == CXCursor_TypeAliasDecl;
    CXCursor named = is_typedef ? clang_getTypeDeclaration(canonical_type(cursor)) : cursor;
    if (cursor.kind == CXCursor_EnumConstantDecl)
        add_enumerator_value(detail, cursor);
    else if (!entity->in_tree)
        return;
    else if (cursor.kind == CXCursor_FieldDecl)
        add_layout(extractor, detail, cursor);
    else if (cursor.kind == CXCursor_VarDecl && !(entity->symbol.flags & SYMBOL_LOCAL))
        add_constant_value(detail, cursor);
    else if (is_tag_cursor(named.kind) &&
             entity_of(extractor, named)->symbol.id == entity->symbol.id)
        add_size(detail, clang_getCursorType(named));
    else if (is_tag_cursor(named.kind) && !(entity->symbol.flags & SYMBOL_LOCAL))
        add_alias(extractor, detail, entity_of(extractor, named));
}

void add_detail(Extractor *extractor, CXCursor cursor, const NameSighting *sighting, Entity *entity)
{
    const Location *name = &sighting->location;
    bool is_local = entity->symbol.flags & SYMBOL_LOCAL;
    if (is_local && (name->how != SPELLED_HERE || !entity->in_tree))
        return;
    CXSourceRange extent = clang_getCursorExtent(cursor);
    Location start = locator_locate(extractor->locator, clang_getRangeStart(extent));
    FileOffset end = locator_site(extractor->locator, clang_getRangeEnd(extent));
    uint32_t offset = name->site.offset;
    Detail detail = {.offset = offset,
                     .start = start.site.file == name->site.file ? MIN(start.site.offset, offset)
                                                                 : offset,
                     .end = end.file == name->site.file ? MAX(end.offset, offset) : offset,
                     .part = sighting->part,
                     .symbol = entity->symbol.id,
                     .signature = ""};
    if (cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LabelStmt)
        detail.end = offset + (uint32_t)strlen(entity->symbol.name);
    SymbolKind kind = entity->symbol.kind;
    if (entity->in_tree && (kind == KIND_FUNCTION || kind == KIND_METHOD || kind == KIND_FIELD ||
                            kind == KIND_VARIABLE)) {
        CXType type = clang_getCursorType(cursor);
        /* In a function, libclang starts the b of `int a, *b;` at its name. */
        bool lacks_type = is_local && cursor.kind == CXCursor_VarDecl && detail.start == offset;
        if (name->is_expanded || lacks_type || is_deduced(type))
            detail.signature = typed_name(extractor, type, entity->symbol.name);
    }
    if (!entity->is_templated && (sighting->roles & ROLE_DEFINITION))
        add_figures(extractor, &detail, cursor, entity);
    vector_push(&harvest_file(extractor->harvest, name->site.file)->details, detail);
}
