/* Reads the text of a search as a symbol's name, as people write one: `getOperand()`,
 * `struct Shape` or `SmallVector::push_back`. It also judges how well a symbol's scopes fit. */
#include "query/search/finder.h"

#include "base/hash.h"

#include <strings.h>

enum {
    RECORD_KINDS = 1 << KIND_CLASS | 1 << KIND_STRUCT,
    ALIAS_KINDS = 1 << KIND_TYPEDEF, /* which is all the name that many a C type has */
    SCOPE_KINDS = RECORD_KINDS | 1 << KIND_UNION | 1 << KIND_ENUM | 1 << KIND_NAMESPACE,
};

const char *search_plain_name(const char *text)
{
    const char *scopes_end = NULL;
    while (!string_starts_with(text, "operator ") && (scopes_end = strstr(text, "::")))
        text = scopes_end + 2;
    return text;
}

/* Gives the text without a keyword in front, which narrows the kinds. */
static const char *skip_keyword(const char *text, uint32_t *kinds)
{
    static const struct {
        const char *text;
        uint32_t kinds;
    } keywords[] = {
        {"struct ", RECORD_KINDS | ALIAS_KINDS},
        {"class ", RECORD_KINDS},
        {"union ", 1 << KIND_UNION | ALIAS_KINDS},
        {"enum class ", 1 << KIND_ENUM},
        {"enum ", 1 << KIND_ENUM | ALIAS_KINDS},
        {"namespace ", 1 << KIND_NAMESPACE},
        {"#define ", 1 << KIND_MACRO},
    };
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (string_starts_with(text, keywords[i].text)) {
            *kinds &= keywords[i].kinds;
            return text + strlen(keywords[i].text);
        }
    }
    return text;
}

static const char *without_parentheses(Arena *arena, const char *text)
{
    Slice rest = slice_of(text);
    size_t parentheses = slice_ends_with(rest, "()") ? 2 : slice_ends_with(rest, "(");
    rest.length -= parentheses;
    if (!parentheses || !rest.length || slice_ends_with(rest, "operator"))
        return text;
    return arena_slice(arena, rest);
}

typedef struct {
    Query *query;
    WantedName *wanted;
    bool minds_case;
} Lookup;

static bool note_namesake(void *context, const StoredSymbol *stored)
{
    Lookup *lookup = context;
    lookup->wanted->exists = lookup->wanted->kinds >> stored->symbol.kind & 1;
    return !lookup->wanted->exists;
}

static bool ends_with_in_any_case(Slice text, Slice end)
{
    return text.length >= end.length &&
           (!end.length ||
            strncasecmp(text.data + text.length - end.length, end.data, end.length) == 0);
}

/* "::llvm::Map::" asks for all of the scopes, and "llvm::Map::" for their end. */
static bool scopes_end_with(Slice scopes, Slice typed)
{
    if (!slice_starts_with(typed, "::"))
        return ends_with_in_any_case(scopes, typed);
    typed = slice_range(typed, 2, typed.length);
    return scopes.length == typed.length && ends_with_in_any_case(scopes, typed);
}

static bool note_scope(void *context, const StoredSymbol *stored)
{
    Lookup *lookup = context;
    WantedName *wanted = lookup->wanted;
    Scopes typed = scopes_split(slice_of(wanted->scopes));
    if (!(SCOPE_KINDS >> stored->symbol.kind & 1) ||
        (lookup->minds_case && !slice_is(typed.inner, stored->symbol.name)) ||
        !scopes_end_with(symbol_scopes(&stored->symbol), typed.outer))
        return true;
    wanted->has_known_scope = true;
    Entries bases = {0};
    add_reachable(lookup->query, entry_adopt(lookup->query, stored), RELATION_DERIVES, FORWARD,
                  &bases);
    vector_each (base, &bases) {
        Slice qualified = slice_of((*base)->symbol.qualified);
        map_add(&wanted->bases, hash_slice(qualified));
        map_add(&wanted->base_names, hash_slice(scopes_split(qualified).inner));
    }
    vector_release(&bases);
    return true;
}

void wanted_name_read(WantedName *wanted, Query *query, const Terms *terms, bool takes_keyword)
{
    *wanted = (WantedName){.kinds = terms->kinds ? terms->kinds : WANTS_SYMBOLS};
    const char *text = wanted->name = terms->text;
    if (!terms->is_regex) {
        text = takes_keyword ? skip_keyword(text, &wanted->kinds) : text;
        wanted->has_keyword = text != terms->text;
        text = without_parentheses(&query->answers, text);
        wanted->name = search_plain_name(text);
    }
    wanted->scopes = arena_slice(&query->answers, (Slice){text, (size_t)(wanted->name - text)});

    Lookup lookup = {query, wanted, terms->case_rule == CASE_MATTERS};
    wanted->exists = tags_have_name(query, wanted->name, wanted->kinds);
    if (!wanted->exists)
        STORE_READ(query, store_each_namesake, wanted->name, note_namesake, &lookup);
    wanted->is_whole = wanted->exists && !string_equal(text, terms->text);
    name_matcher_init(&wanted->matcher, slice_of(terms->is_regex ? "" : wanted->name),
                      terms_are_loose(terms) && !wanted->exists);

    const char *inner = arena_slice(&query->answers, scopes_split(slice_of(wanted->scopes)).inner);
    wanted->has_known_scope =
        !terms_are_loose(terms) || (*inner && tags_have_name(query, inner, SCOPE_KINDS));
    if (*inner)
        STORE_READ(query, store_each_namesake, inner, note_scope, &lookup);
    name_matcher_init(&wanted->scope_matcher, slice_of(inner), true);
}

bool wanted_name_loosen(WantedName *wanted, const Terms *terms)
{
    if (!wanted->exists || !*wanted->scopes || !terms_are_loose(terms))
        return false;
    wanted->exists = wanted->is_whole = false;
    name_matcher_init(&wanted->matcher, slice_of(wanted->name), true);
    return true;
}

void wanted_name_release(WantedName *wanted)
{
    map_release(&wanted->bases);
    map_release(&wanted->base_names);
}

static NameFit fit_of_inner(const WantedName *wanted, Slice inner)
{
    Slice typed = wanted->scope_matcher.text;
    if (!typed.length)
        return (NameFit){.cost = inner.length ? COST_NO_MATCH : 0};
    bool has_end = ends_with_in_any_case(inner, typed);
    if (!inner.length || (!has_end && wanted->has_known_scope))
        return (NameFit){.cost = COST_NO_MATCH};
    return name_fit(&wanted->scope_matcher, inner, has_end);
}

bool wanted_scope_may_fit(const WantedName *wanted, Slice inner)
{
    return !*wanted->scopes || fit_of_inner(wanted, inner).cost < COST_NO_MATCH ||
           (wanted->base_names.count && map_has(&wanted->base_names, hash_slice(inner)));
}

static bool is_inherited(const WantedName *wanted, const Symbol *symbol)
{
    Slice scopes = symbol_scopes(symbol);
    return scopes.length && symbol->kind != KIND_CONSTRUCTOR && symbol->kind != KIND_DESTRUCTOR &&
           map_has(&wanted->bases, hash_slice(slice_range(scopes, 0, scopes.length - 2)));
}

ScopeFit wanted_scope_fit(const WantedName *wanted, const Symbol *symbol)
{
    Slice typed = slice_of(wanted->scopes);
    Slice scopes = symbol_scopes(symbol);
    Scopes parts = scopes_split(scopes);
    NameFit fit = fit_of_inner(wanted, parts.inner);
    if (fit.cost == 0 && scopes_end_with(scopes, typed))
        return (ScopeFit){scopes.length <= typed.length ? TIER_EXACT : TIER_END_OF_QUALIFIED, fit};
    if (is_inherited(wanted, symbol))
        return (ScopeFit){TIER_INHERITED, {.cost = 1}};
    if (!scopes_end_with(parts.outer, scopes_split(typed).outer))
        fit.cost = COST_NO_MATCH;
    /* At no cost, it differs only in a template's arguments or in underscores. */
    return (ScopeFit){fit.cost ? TIER_SCORED : TIER_INHERITED, fit};
}
