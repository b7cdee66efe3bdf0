/* The names that each scope declares, for looking up a word that has no cursor.
 *
 * libclang cannot be asked for a name, and does not show a prelude's declarations again. So the
 * walk notes each declaration here, and a prelude saves its own as the record's `names`. What else
 * a scope can see, such as a base or the namespace of a using-directive, is a row too, under a
 * name that no word can have. A template's parameter counts as a scope that sees its default, and
 * the arguments that its own file gives it.
 *
 * As a rule, a row counts only for text that includes its file by itself, since what else the unit
 * has read differs with the prelude. */
#include "index/front/clang/walk/scopes.h"
#include "index/front/clang/walk/sharing.h"

#include "base/hash.h"
#include "base/sort.h"

enum { DEEPEST_LINK = 64 };

#define SEES_ALSO "+"
#define SPECIALIZED_BY "<"

uint64_t scope_key(const Entity *scope)
{
    /* An anonymous struct or union has the id of the class around it. */
    while (scope && scope->scope && scope->symbol.id == scope->scope->symbol.id)
        scope = scope->scope;
    return !scope || scope->symbol.kind == KIND_NAMESPACE ? namespace_key(scope) : scope->open;
}

static void add(Extractor *extractor, uint64_t scope, const char *name, ScopeEntry declared)
{
    declared.key = hash_add_string(scope, name);
    vector_push(&extractor->scope_entries, declared);
}

/* A local is known by its file, since its scope may have no name. */
void scopes_add_local(Extractor *extractor, ScopeEntry local)
{
    local.is_local = true;
    add(extractor, local.place.file, local.entity->symbol.name, local);
}

static CXCursor scope_of_local(Extractor *extractor)
{
    size_t up = 1;
    for (enum CXCursorKind kind;
         (kind = extractor_frame(extractor, up)->cursor.kind) == CXCursor_DeclStmt ||
         kind == CXCursor_UnexposedDecl || kind == CXCursor_EnumDecl;)
        up++;
    return extractor_frame(extractor, up)->cursor;
}

void scopes_add(Extractor *extractor, CXCursor cursor, const NameSighting *name, Entity *entity)
{
    ScopeEntry declared = {.cursor = cursor, .entity = entity, .place = name->location.site};
    const Entity *scope = entity->scope;
    SymbolKind kind = entity->symbol.kind;
    if (entity->is_nameless || declared.place.file == NONE || kind == KIND_CONSTRUCTOR ||
        kind == KIND_DESTRUCTOR || kind == KIND_LABEL)
        return;
    if (entity->symbol.flags & SYMBOL_LOCAL) {
        if (!entity->in_tree)
            return;
        declared.around = scope_of_local(extractor);
        declared.spelling = name->location.spelling;
        scopes_add_local(extractor, declared);
        if (!scope || !kind_is_tag(scope->symbol.kind))
            return;
    }
    if (entity->is_specialization) {
        const Entity *primary = entity_of(extractor, clang_getSpecializedCursorTemplate(cursor));
        if (primary && kind_is_tag(kind))
            add(extractor, scope_key(primary), SPECIALIZED_BY, declared);
        return;
    }
    /* The tree does not name the insides of a system's library. */
    if (!entity->in_tree && kind != KIND_NAMESPACE && *entity->symbol.name == '_' &&
        extractor->language == LANGUAGE_CXX)
        return;
    add(extractor, scope_key(scope), entity->symbol.name, declared);
    /* A class is its own member, as `Base` is in `Derived::Base::size`. */
    if (entity->in_tree && entity->is_templated && kind_is_tag(kind) && kind != KIND_ENUM)
        add(extractor, scope_key(entity), entity->symbol.name, declared);
    if (scope && scope->is_transparent)
        add(extractor, scope_key(scope->scope), entity->symbol.name, declared);
}

/* The function, class or namespace that the cursor `up` frames above stands in. */
static const Entity *scope_around(Extractor *extractor, size_t up)
{
    const WalkFrame *parent = extractor_frame(extractor, up + 1);
    return parent->container ? parent->container : scope_of(extractor, parent->cursor);
}

void scopes_add_using(Extractor *extractor, const NameSighting *sighting, CXCursor target)
{
    ScopeEntry declared = {
        .cursor = target, .entity = entity_of(extractor, target), .place = sighting->location.site};
    if (declared.entity && declared.place.file != NONE && !is_instantiating(extractor))
        add(extractor, scope_key(scope_around(extractor, 1)),
            extractor_frame(extractor, 1)->cursor.kind == CXCursor_UsingDirective
                ? SEES_ALSO
                : declared.entity->symbol.name,
            declared);
}

void scopes_add_link(Extractor *extractor, const Entity *scope, Entity *seen, uint32_t file)
{
    if (scope && seen && file != NONE && !is_instantiating(extractor))
        add(extractor, scope_key(scope), SEES_ALSO,
            (ScopeEntry){.entity = seen, .place.file = file});
}

void scopes_add_base(Extractor *extractor, const Entity *derived, CXCursor specifier)
{
    if (!derived || is_instantiating(extractor))
        return;
    ScopeEntry link = {.cursor = specifier,
                       .entity = scope_of_type(
                           extractor, (WrittenType){clang_getCursorType(specifier), specifier}),
                       .place.file = file_of(extractor, specifier)};
    if (link.entity && link.place.file != NONE)
        add(extractor, scope_key(derived), SEES_ALSO, link);
}

/* ---- Rows ---- */

static unsigned arity_of(CXCursor function)
{
    CXType type = clang_getCursorType(function);
    int count = clang_getNumArgTypes(type);
    if (count <= 0)
        return count ? ANY_ARITY : 0;
    CXString last = clang_getTypeSpelling(clang_getArgType(type, (unsigned)count - 1));
    bool is_pack = slice_ends_with(slice_of(clang_getCString(last)), "...");
    clang_disposeString(last);
    return is_pack ? ANY_ARITY : (unsigned)MIN(count, ANY_ARITY);
}

static ScopedName row_of(Extractor *extractor, const ScopeEntry *declared)
{
    const Entity *entity = declared->entity;
    ParseRecord *record = extractor->record;
    ScopedName row = {.key = declared->key,
                      .id = entity->symbol.id,
                      .open = entity->open,
                      .value = scope_value_of(extractor, declared->cursor, entity),
                      .qualified = (uint32_t)record->name_texts.count,
                      .flags = entity->symbol.flags & (SYMBOL_LOCAL | SYMBOL_INTERNAL),
                      .home = entity->home,
                      .file = declared->place.file,
                      .offset = declared->place.offset,
                      .kind = (uint8_t)entity->symbol.kind,
                      .arity = ANY_ARITY,
                      .is_template = declared->cursor.kind == CXCursor_FunctionTemplate};
    if (entity->in_tree && entity->is_templated && kind_is_function(entity->symbol.kind))
        row.arity = arity_of(declared->cursor) & ANY_ARITY;
    Slice qualified = {entity->symbol.qualified, strlen(entity->symbol.qualified) + 1};
    table_add(&record->name_texts, qualified);
    return row;
}

static int compare_keys(const void *left, const void *right)
{
    return COMPARE(((const ScopedName *)left)->key, ((const ScopedName *)right)->key);
}

void scopes_save(Extractor *extractor)
{
    ScopedNames rows = {0};
    vector_each (declared, &extractor->scope_entries)
        if (!declared->is_local) {
            ScopedName row = row_of(extractor, declared);
            vector_push(&rows, row);
        }
    vector_sort(&rows, compare_keys);
    vector_each (row, &rows)
        vector_push(&extractor->record->names, *row);
    vector_release(&rows);
}

Entity scopes_entity(Extractor *extractor, const ScopedName *row, Slice name)
{
    Arena *arena = &extractor->harvest->arena;
    const char *qualified =
        arena_string(arena, extractor->record->name_texts.items + row->qualified);
    return (Entity){.symbol = {row->id, row->kind, row->flags, arena_slice(arena, name), qualified},
                    .open = row->open,
                    .home = row->home};
}

/* ---- Lookup ---- */

static const Chains *entries_by_key(Extractor *extractor)
{
    Chains *chains = &extractor->entries_by_key;
    while (chains->next.count < extractor->scope_entries.count)
        chains_add(chains, extractor->scope_entries.items[chains->next.count].key);
    return chains;
}

static bool is_in_sight(const NameLookup *lookup, uint32_t file)
{
    return lookup->ignores_sight || part_sees(lookup->extractor, lookup->part, file);
}

static void find_rows(const NameLookup *lookup, uint64_t key, ScopedNames *found)
{
    Extractor *extractor = lookup->extractor;
    const ParseRecord *record = extractor->record;
    chains_each (at, entries_by_key(extractor), key) {
        const ScopeEntry *declared = &extractor->scope_entries.items[at];
        if (!declared->is_local && is_in_sight(lookup, declared->place.file)) {
            ScopedName row = row_of(extractor, declared);
            vector_push(found, row);
        }
    }
    for (size_t layer = 0; layer < record->ends.count; layer++) {
        size_t at = record_layer_start(record, layer).names;
        size_t end = record->ends.items[layer].names;
        if (at < end)
            at += array_lower_bound(record->names.items + at, end - at, sizeof(ScopedName),
                                    &(ScopedName){.key = key}, compare_keys);
        for (; at < end && record->names.items[at].key == key; at++)
            if (is_in_sight(lookup, record->names.items[at].file))
                vector_push(found, record->names.items[at]);
    }
}

static bool is_wanted(const NameLookup *lookup, SymbolKind kind)
{
    switch (lookup->wants) {
    case WANTS_TAG:
        return kind_is_tag(kind);
    case WANTS_NO_TAG:
        return !kind_is_tag(kind);
    case WANTS_SCOPE:
        return kind_is_type(kind) || kind == KIND_NAMESPACE;
    default:
        return true;
    }
}

static void search(const NameLookup *lookup, ScopeValue owner, Map *seen, unsigned depth,
                   ScopedNames *found)
{
    static const char *const links[] = {SEES_ALSO, SPECIALIZED_BY};
    uint64_t scope = owner.scope;
    if (!scope || depth == DEEPEST_LINK || !map_add(seen, scope))
        return;
    size_t before = found->count;
    find_rows(lookup, hash_add_slice(scope, lookup->name), found);
    vector_keep_if(row, found, is_wanted(lookup, (SymbolKind)row->kind));
    for (size_t i = before; i < found->count; i++)
        found->items[i].value = scope_value_in(lookup->extractor, found->items[i].value, owner);
    for (size_t i = 0; i < COUNT_OF(links) && found->count == before; i++) {
        ScopedNames linked = {0};
        find_rows(lookup, hash_add_string(scope, links[i]), &linked);
        vector_each (row, &linked)
            search(lookup, scope_value_in(lookup->extractor, row->value, owner), seen, depth + 1,
                   found);
        vector_release(&linked);
    }
}

void scopes_find_in(const NameLookup *lookup, ScopeValue owner, ScopedNames *found)
{
    Map seen = {0};
    search(lookup, owner, &seen, 0, found);
    map_release(&seen);
}

bool scopes_is_specialized(Extractor *extractor, const Entity *template, uint32_t part)
{
    ScopedNames found = {0};
    find_rows(&(NameLookup){.extractor = extractor, .part = part},
              hash_add_string(scope_key(template), SPECIALIZED_BY), &found);
    bool is_specialized = found.count;
    vector_release(&found);
    return is_specialized;
}

/* A prototype's attributes, which may name its parameters, stand after its extent. */
static Range range_of_local(Extractor *extractor, const ScopeEntry *local)
{
    CXSourceRange extent = clang_getCursorExtent(local->around);
    FileOffset start = locator_site(extractor->locator, clang_getRangeStart(extent));
    FileOffset end = locator_site(extractor->locator, clang_getRangeEnd(extent));
    SymbolKind kind = local->entity->symbol.kind;
    bool is_parameter = kind == KIND_PARAMETER || kind == KIND_TEMPLATE_PARAMETER;
    Range range = {is_parameter && start.file == local->place.file ? start.offset
                                                                   : local->place.offset,
                   end.file == local->place.file ? end.offset : UINT32_MAX};
    if (!is_parameter || end.file != local->place.file ||
        slice_is(text_before(extractor, end), "}"))
        return range;
    Lexer lexer = lexer_at(extractor, end);
    for (size_t depth = 0;;) {
        Slice word = lexer_take(&lexer);
        if (!word.length || strchr(depth ? ";{}" : ";{}),", *word.data))
            return (Range){range.start, lexer.at};
        depth += *word.data == '(';
        depth -= *word.data == ')';
    }
}

/* Of the locals in reach, the innermost is the one whose scope starts last. */
static bool find_local(const NameLookup *lookup, FileOffset site, ScopedNames *found)
{
    Extractor *extractor = lookup->extractor;
    const ScopeEntry *best = NULL;
    chains_each (at, entries_by_key(extractor), hash_add_slice(site.file, lookup->name)) {
        ScopeEntry *local = &extractor->scope_entries.items[at];
        if (!local->is_local || !is_wanted(lookup, local->entity->symbol.kind))
            continue;
        if (!local->reach.end)
            local->reach = range_of_local(extractor, local);
        /* Within one expansion all places are the same, so a macro's own local is told by its body.
         */
        if (site.offset < local->reach.start || site.offset > local->reach.end ||
            (local->entity->is_temporary && local->entity->symbol.kind == KIND_VARIABLE &&
             preprocessor_macro_at(extractor->pp, local->spelling.file, local->spelling.offset) !=
                 lookup->macro))
            continue;
        if (!best || local->reach.start > best->reach.start)
            best = local;
    }
    if (best) {
        ScopedName row = row_of(extractor, best);
        vector_push(found, row);
    }
    return best != NULL;
}

const Entity *scopes_innermost(Extractor *extractor, FileOffset site)
{
    const Extent *extent = extents_find(&extractor->containers, site);
    if (!extent)
        extent = extents_find(&extractor->namespaces, site);
    return extent ? extent->entity : NULL;
}

void scopes_find_at(const NameLookup *lookup, FileOffset site, ScopedNames *found)
{
    if (find_local(lookup, site, found))
        return;
    for (const Entity *scope = scopes_innermost(lookup->extractor, site);; scope = scope->scope) {
        scopes_find_in(lookup, (ScopeValue){.scope = scope_key(scope)}, found);
        /* Outside a class, a name is declared before it is used. */
        if (!scope || !kind_is_tag(scope->symbol.kind))
            vector_keep_if(row, found, row->file != site.file || row->offset <= site.offset);
        if (found->count || !scope)
            return;
    }
}
