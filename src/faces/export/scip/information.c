/* What SCIP says about a symbol: its kind, its documentation, and what it derives from or
 * overrides.
 *
 * Each document that declares a symbol describes it, but a relationship may be stated only once, so
 * that is left to its home. A symbol that no document declares is described once, as external. */
#include "faces/export/scip/scip.h"

#include "text/markdown.h"

static void relate(Scip *scip, const Symbol *symbol, QuestionKind kind,
                   Scip__SymbolInformation *information)
{
    Results related = {0};
    Error ignored;
    query_ask(scip->query, &(Question){.kind = kind, .symbols = {.items = &symbol, .count = 1}},
              &related, &ignored);
    Map seen = {0};
    information->relationships = (Scip__Relationship **)arena_allocate(
        &scip->arena, related.count, sizeof(Scip__Relationship *));
    for (size_t i = 0; i < related.count; i++) {
        const Symbol *other = related.items[i].symbol;
        /* A template derives from each class that it is given, even from a function's own. */
        if (!map_add(&seen, other->id) || scip_is_local(scip, other))
            continue;
        vector_push(&scip->related, other->id);
        Scip__Relationship *relationship = arena_allocate(&scip->arena, 1, sizeof *relationship);
        scip__relationship__init(relationship);
        relationship->symbol = scip_spell(scip, other);
        relationship->is_implementation = true;
        relationship->is_reference = kind == ASK_OVERRIDES;
        information->relationships[information->n_relationships++] = relationship;
    }
    map_release(&seen);
}

static void add_documentation(Scip *scip, const SymbolSummary *summary,
                              Scip__SymbolInformation *information)
{
    Buffer texts[2] = {0};
    if (*summary->signature)
        markdown_add_code(&texts[0], "cpp", summary->signature);
    markdown_add_prose(&texts[1], summary->doc_comment);
    information->documentation =
        (char **)arena_allocate(&scip->arena, COUNT_OF(texts), sizeof(char *));
    for (Buffer *text = texts; text < texts + COUNT_OF(texts); text++) {
        if (text->length)
            information->documentation[information->n_documentation++] =
                scip_text(&scip->arena, buffer_slice(text));
        buffer_release(text);
    }
}

void scip_describe(Scip *scip, const Symbol *symbol)
{
    static const uint8_t kinds[KIND_COUNT] = {
        [KIND_NAMESPACE] = 30,  [KIND_CLASS] = 7,
        [KIND_STRUCT] = 49,     [KIND_UNION] = 59,
        [KIND_ENUM] = 11,       [KIND_ENUMERATOR] = 12,
        [KIND_TYPEDEF] = 55,    [KIND_FUNCTION] = 17,
        [KIND_METHOD] = 26,     [KIND_CONSTRUCTOR] = 9,
        [KIND_DESTRUCTOR] = 26, [KIND_FIELD] = 15,
        [KIND_VARIABLE] = 61,   [KIND_PARAMETER] = 37,
        [KIND_MACRO] = 25,      [KIND_TEMPLATE_PARAMETER] = 58,
        [KIND_CONCEPT] = 86,    [KIND_MODULE] = 29,
    };
    ScipSymbol *known = scip_symbol(scip, symbol);
    if (known->home ? known->described_in == scip->document : known->described_in != 0)
        return;
    known->described_in = scip->document;
    Scip__SymbolInformation *information = arena_allocate(&scip->arena, 1, sizeof *information);
    scip__symbol_information__init(information);
    information->symbol = scip_spell(scip, symbol);
    information->kind = kinds[symbol->kind];
    information->display_name = scip_text(&scip->arena, slice_of(symbol->name));
    ScipInformations *list = known->home ? &scip->described : &scip->external;
    vector_push(list, information);
    SymbolSummary summary;
    Error ignored;
    if ((symbol->flags & SYMBOL_LOCAL) ||
        !query_description(scip->query, symbol, &summary, &ignored))
        return;
    add_documentation(scip, &summary, information);
    if (known->home == scip->document)
        relate(scip, symbol, summary.overrides ? ASK_OVERRIDES : ASK_BASES, information);
}
