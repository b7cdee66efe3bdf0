/* Turns the names of one file into a SCIP document. */
#include "faces/export/scip/scip.h"

#include "base/hash.h"
#include "base/path.h"
#include "query/browse/outline.h"
#include "text/file_language.h"

enum {
    SCIP_DEFINITION = 0x1,
    SCIP_WRITE = 0x4,
    SCIP_READ = 0x8,
    SCIP_GENERATED = 0x10,
    SCIP_FORWARD_DEFINITION = 0x40,
};

/* The file's definitions, with their extents. */
typedef struct {
    Outline outline;
    Map item_of_name; /* from name_key to an index in the outline */
} Extents;

static const char *language_of(const char *path)
{
    const FileLanguage *language = file_language(path);
    if (language)
        return language->name;
    return string_equal(path_extension(path), ".c") ? "C" : "CPP";
}

static int compare_places(const ScipName *left, const ScipName *right)
{
    int order = COMPARE(map_pair(left->line, left->column), map_pair(right->line, right->column));
    return order ? order : COMPARE(left->length, right->length);
}

/* At each place, macros come first. */
static int compare_names(const void *left_name, const void *right_name)
{
    const ScipName *left = left_name;
    const ScipName *right = right_name;
    int order = compare_places(left, right);
    if (!order)
        order = COMPARE(right->is_macro, left->is_macro);
    return order ? order : COMPARE(left->symbol, right->symbol);
}

/* Leaves one name for each symbol and place, though a macro's body is read once for each call.
 *
 * A use that its token does not spell is kept only at a macro, where pasted names stand. Elsewhere
 * it would make a click on the `x` of `Foo x;` lead to a constructor. */
static void settle_names(Scip *scip)
{
    vector_sort(&scip->names, compare_names);
    size_t count = 0;
    ScipName macro = {0};
    vector_each (name, &scip->names) {
        if (name->is_macro)
            macro = *name;
        if ((name->roles & ROLE_IMPLICIT) && (name->roles & ROLE_USE) &&
            (!roles_are_linked(name->roles) || compare_places(name, &macro) != 0))
            continue;
        if (count && compare_names(name, &scip->names.items[count - 1]) == 0)
            scip->names.items[count - 1].roles |= name->roles;
        else
            scip->names.items[count++] = *name;
    }
    scip->names.count = count;
}

static int32_t roles_of(uint32_t roles)
{
    int32_t declaring = roles & ROLE_DECLARATION ? SCIP_FORWARD_DEFINITION : 0;
    return (roles & ROLE_DEFINITION ? SCIP_DEFINITION : declaring) |
           (roles & ROLE_READ ? SCIP_READ : 0) | (roles & ROLE_WRITE ? SCIP_WRITE : 0);
}

static uint64_t name_key(SymbolId symbol, uint32_t line, uint32_t column)
{
    return hash_add_number(symbol, map_pair(line, column));
}

static Extents find_extents(Scip *scip)
{
    Extents extents = {0};
    Error ignored;
    if (!query_outline(scip->query, scip->path, 1, UINT32_MAX, &extents.outline, &ignored))
        return extents;
    for (uint32_t i = 0; i < extents.outline.count; i++) {
        const OutlineItem *item = &extents.outline.items[i];
        map_put(&extents.item_of_name,
                name_key(item->symbol->id, item->name.line, item->name.column), i);
    }
    return extents;
}

/* A definition's enclosing range is all its text, which must hold the name. */
static void enclose(Scip *scip, const Extents *extents, const ScipName *name,
                    Scip__Occurrence *occurrence)
{
    uint32_t index =
        map_get(&extents->item_of_name, name_key(name->symbol, name->line, name->column));
    if (index == NONE)
        return;
    Position start = extents->outline.items[index].start;
    Position end = extents->outline.items[index].end;
    if (map_pair(start.line, start.column) > map_pair(name->line, name->column) ||
        map_pair(end.line, end.column) < map_pair(name->line, name->column + name->length))
        return;
    const int32_t range[] = {(int32_t)start.line - 1, (int32_t)start.column - 1,
                             (int32_t)end.line - 1, (int32_t)end.column - 1};
    occurrence->enclosing_range = arena_copy(&scip->arena, range, COUNT_OF(range), sizeof *range);
    occurrence->n_enclosing_range = COUNT_OF(range);
}

static Scip__Occurrence *occurrence_of(Scip *scip, const ScipName *name, const Symbol *symbol)
{
    const int32_t range[] = {(int32_t)name->line - 1, (int32_t)name->column - 1,
                             (int32_t)(name->column - 1 + name->length)};
    Scip__Occurrence *occurrence = arena_allocate(&scip->arena, 1, sizeof *occurrence);
    scip__occurrence__init(occurrence);
    occurrence->range = arena_copy(&scip->arena, range, COUNT_OF(range), sizeof *range);
    occurrence->n_range = COUNT_OF(range);
    occurrence->symbol = scip_spell(scip, symbol);
    occurrence->symbol_roles = roles_of(name->roles);
    return occurrence;
}

/* NULL only if the index is damaged. */
static const Symbol *symbol_of(Scip *scip, SymbolId id)
{
    const Symbol *symbol = NULL;
    Error ignored;
    query_symbol(scip->query, id, &symbol, &ignored);
    return symbol;
}

static void add_occurrences(Scip *scip, Scip__Document *document)
{
    Extents extents = find_extents(scip);
    int32_t origin = query_is_generated(scip->query, scip->path) ? SCIP_GENERATED : 0;
    document->occurrences = (Scip__Occurrence **)arena_allocate(&scip->arena, scip->names.count,
                                                                sizeof(Scip__Occurrence *));
    vector_each (name, &scip->names) {
        const Symbol *symbol = symbol_of(scip, name->symbol);
        if (!symbol)
            continue;
        Scip__Occurrence *occurrence = occurrence_of(scip, name, symbol);
        occurrence->symbol_roles |= origin;
        if (name->roles & ROLE_DEFINITION)
            enclose(scip, &extents, name, occurrence);
        document->occurrences[document->n_occurrences++] = occurrence;
        if ((name->roles & (ROLE_DEFINITION | ROLE_DECLARATION)) ||
            !scip_symbol(scip, symbol)->home)
            scip_describe(scip, symbol);
    }
    map_release(&extents.item_of_name);
}

/* `scip lint` reads the documents in a random order, and reports a relationship to a symbol that it
 * has not met yet. So a document also describes the bases and the overridden methods of its own. */
static void describe_related(Scip *scip)
{
    for (size_t i = 0; i < scip->related.count; i++) {
        const Symbol *symbol = symbol_of(scip, scip->related.items[i]);
        if (symbol)
            scip_describe(scip, symbol);
    }
}

Scip__Document *scip_make_document(Scip *scip)
{
    settle_names(scip);
    if (!scip->names.count)
        return NULL;
    Scip__Document *document = arena_allocate(&scip->arena, 1, sizeof *document);
    scip__document__init(document);
    document->relative_path = scip_text(&scip->arena, slice_of(scip->path));
    document->language = arena_string(&scip->arena, language_of(scip->path));
    document->position_encoding = SCIP_UTF8;
    add_occurrences(scip, document);
    describe_related(scip);
    document->symbols = scip->described.items;
    document->n_symbols = scip->described.count;
    return document;
}

void scip_end_document(Scip *scip)
{
    vector_release(&scip->names);
    vector_release(&scip->described);
    vector_release(&scip->external);
    vector_release(&scip->related);
    arena_release(&scip->arena);
    scip->path = NULL;
}
