#include "facts/model.h"

#include "base/hash.h"
#include "base/map.h"
#include "base/sort.h"

/* Returns from a comparator at the first field that differs. */
#define ORDER_BY(field)                                                                            \
    if (a->field != b->field)                                                                      \
    return COMPARE(a->field, b->field)

Slice symbol_scopes(const Symbol *symbol)
{
    Slice scopes = slice_of(symbol->qualified);
    scopes.length =
        slice_ends_with(scopes, symbol->name) ? scopes.length - strlen(symbol->name) : 0;
    return scopes;
}

const char *symbol_kind_name(SymbolKind kind)
{
    static const char *const names[KIND_COUNT] = {
        [KIND_UNKNOWN] = "unknown",
        [KIND_NAMESPACE] = "namespace",
        [KIND_CLASS] = "class",
        [KIND_STRUCT] = "struct",
        [KIND_UNION] = "union",
        [KIND_ENUM] = "enum",
        [KIND_ENUMERATOR] = "enumerator",
        [KIND_TYPEDEF] = "typedef",
        [KIND_CONCEPT] = "concept",
        [KIND_FUNCTION] = "function",
        [KIND_METHOD] = "method",
        [KIND_CONSTRUCTOR] = "constructor",
        [KIND_DESTRUCTOR] = "destructor",
        [KIND_FIELD] = "field",
        [KIND_VARIABLE] = "variable",
        [KIND_PARAMETER] = "parameter",
        [KIND_TEMPLATE_PARAMETER] = "template-parameter",
        [KIND_LABEL] = "label",
        [KIND_MACRO] = "macro",
        [KIND_MULTICLASS] = "multiclass",
        [KIND_RECORD] = "record",
        [KIND_DEFM] = "defm",
    };
    return names[kind < KIND_COUNT ? kind : KIND_UNKNOWN];
}

SymbolId symbol_id_of_name(Slice name)
{
    return hash_add_slice(KIND_MACRO, name);
}

const char *withheld_reason(Withheld withheld)
{
    static const char *const reasons[WITHHELD_COUNT] = {
        [TEXT_STORED] = "",
        [TEXT_EXCLUDED] = "it is excluded",
        [TEXT_PRIVATE] = "fewer users may read it than the tree's other sources",
        [TEXT_NAMELESS] = "it is private, lies outside the tree, and is no source code",
    };
    return reasons[withheld];
}

void facts_release(Facts *facts)
{
    arena_release(&facts->arena);
    vector_release(&facts->symbols);
    vector_release(&facts->occurrences);
    vector_release(&facts->details);
    vector_release(&facts->relations);
    vector_release(&facts->includes);
    vector_release(&facts->active);
    vector_release(&facts->attachments);
}

static int compare_symbol_ids(const void *left, const void *right)
{
    return COMPARE(((const Symbol *)left)->id, ((const Symbol *)right)->id);
}

static inline int compare_symbols(const void *left, const void *right)
{
    const Symbol *a = left;
    const Symbol *b = right;
    ORDER_BY(id);
    ORDER_BY(kind);
    return strcmp(a->qualified, b->qualified);
}

static uint32_t occurrence_class(const Occurrence *occurrence)
{
    return occurrence->roles & (ROLE_CLASSES | ROLE_IMPLICIT | ROLE_CANDIDATE);
}

static inline int compare_occurrences(const void *left, const void *right)
{
    const Occurrence *a = left;
    const Occurrence *b = right;
    ORDER_BY(offset);
    ORDER_BY(symbol);
    ORDER_BY(length);
    ORDER_BY(container);
    ORDER_BY(part);
    return COMPARE(occurrence_class(a), occurrence_class(b));
}

static inline int compare_details(const void *left, const void *right)
{
    const Detail *a = left;
    const Detail *b = right;
    ORDER_BY(offset);
    ORDER_BY(symbol);
    ORDER_BY(start);
    ORDER_BY(end);
    ORDER_BY(known);
    ORDER_BY(value);
    ORDER_BY(size_bits);
    ORDER_BY(offset_bits);
    ORDER_BY(part);
    return strcmp(a->signature, b->signature);
}

static int compare_relations(const void *left, const void *right)
{
    const Relation *a = left;
    const Relation *b = right;
    ORDER_BY(kind);
    ORDER_BY(from);
    ORDER_BY(to);
    return COMPARE(a->part, b->part);
}

static int compare_includes(const void *left, const void *right)
{
    const Include *a = left;
    const Include *b = right;
    ORDER_BY(offset);
    ORDER_BY(length);
    ORDER_BY(part);
    return strcmp(a->path, b->path);
}

static int compare_spans(const void *left, const void *right)
{
    const Span *a = left;
    const Span *b = right;
    ORDER_BY(part);
    ORDER_BY(start);
    return COMPARE(a->end, b->end);
}

static int compare_attachments(const void *left, const void *right)
{
    const Attachment *a = left;
    const Attachment *b = right;
    ORDER_BY(offset);
    ORDER_BY(kind);
    ORDER_BY(key);
    ORDER_BY(ordinal);
    ORDER_BY(part);
    ORDER_BY(bytes.length);
    return a->bytes.length ? memcmp(a->bytes.data, b->bytes.data, a->bytes.length) : 0;
}

static void normalize_occurrences(Facts *facts)
{
    vector_merge_sort(&facts->occurrences, compare_occurrences);
    Occurrence *items = facts->occurrences.items;
    size_t kept = 0;
    for (size_t i = 0; i < facts->occurrences.count; i++) {
        if (kept && compare_occurrences(&items[kept - 1], &items[i]) == 0)
            items[kept - 1].roles |= items[i].roles;
        else
            items[kept++] = items[i];
    }
    facts->occurrences.count = kept;
}

static void normalize_spans(Facts *facts)
{
    vector_sort(&facts->active, compare_spans);
    Span *items = facts->active.items;
    size_t kept = 0;
    for (size_t i = 0; i < facts->active.count; i++) {
        if (kept && items[kept - 1].part == items[i].part && items[i].start <= items[kept - 1].end)
            items[kept - 1].end = MAX(items[kept - 1].end, items[i].end);
        else
            items[kept++] = items[i];
    }
    facts->active.count = kept;
}

static void normalize_symbols(Facts *facts)
{
    Map named = {0};
    map_reserve(&named, facts->symbols.count);
    vector_each (occurrence, &facts->occurrences) {
        map_add(&named, occurrence->symbol);
        if (occurrence == facts->occurrences.items ||
            occurrence->container != occurrence[-1].container)
            map_add(&named, occurrence->container);
    }
    vector_each (detail, &facts->details)
        map_add(&named, detail->symbol);
    vector_each (relation, &facts->relations) {
        map_add(&named, relation->from);
        map_add(&named, relation->to);
    }
    vector_merge_sort(&facts->symbols, compare_symbols);
    Symbol *items = facts->symbols.items;
    size_t kept = 0;
    for (size_t i = 0; i < facts->symbols.count; i++) {
        if (kept && items[kept - 1].id == items[i].id)
            items[kept - 1].flags |= items[i].flags;
        else if (map_has(&named, items[i].id))
            items[kept++] = items[i];
    }
    facts->symbols.count = kept;
    map_release(&named);
}

void facts_normalize(Facts *facts)
{
    normalize_occurrences(facts);
    vector_merge_sort(&facts->details, compare_details);
    vector_unique(&facts->details, compare_details);
    vector_sort_unique(&facts->relations, compare_relations);
    vector_sort_unique(&facts->includes, compare_includes);
    vector_sort_unique(&facts->attachments, compare_attachments);
    normalize_spans(facts);
    normalize_symbols(facts);
}

void facts_compact(Facts *facts, size_t *kept)
{
    enum { FEWEST_WORTH_COMPACTING = 1 << 20 };
    if (facts->occurrences.count < MAX(*kept * 2, FEWEST_WORTH_COMPACTING))
        return;
    facts_normalize(facts);
    *kept = facts->occurrences.count;
}

void facts_settle(Facts *facts)
{
    enum { UNDECIDED, DECIDED };
    Map tokens = {0};
    vector_each (occurrence, &facts->occurrences)
        if (occurrence->roles & ROLE_CANDIDATE)
            map_put(&tokens, occurrence->offset, UNDECIDED);
    if (!tokens.count)
        return;
    vector_each (occurrence, &facts->occurrences)
        if (!(occurrence->roles & (ROLE_CANDIDATE | ROLE_IMPLICIT | ROLE_EXPANDED)) &&
            map_has(&tokens, occurrence->offset))
            map_put(&tokens, occurrence->offset, DECIDED);
    size_t kept = 0;
    vector_each (occurrence, &facts->occurrences) {
        if ((occurrence->roles & ROLE_CANDIDATE) && map_get(&tokens, occurrence->offset) == DECIDED)
            continue;
        occurrence->roles &= ~(uint32_t)ROLE_CANDIDATE;
        facts->occurrences.items[kept++] = *occurrence;
    }
    facts->occurrences.count = kept;
    map_release(&tokens);
}

const Symbol *facts_symbol(const Facts *facts, SymbolId id)
{
    const Symbol wanted = {.id = id};
    if (!facts->symbols.count)
        return NULL;
    return bsearch(&wanted, facts->symbols.items, facts->symbols.count, sizeof wanted,
                   compare_symbol_ids);
}
