/* Turns a symbol at a location into occurrences. The token there is compared with the name, which
 * gives the length, and shows whether the use is written or implicit. */
#include "index/front/clang/walk/extractor.h"

#include "base/hash.h"

uint32_t part_at(Extractor *extractor, const Location *location)
{
    if (is_instantiating(extractor))
        return extractor->part;
    uint32_t part = locator_part(extractor->locator, location);
    if (part != NONE)
        extractor->last_part = part;
    return extractor->last_part;
}

SymbolId harvest_entity(Extractor *extractor, Entity *entity)
{
    if (!entity->is_harvested && entity->symbol.id == entity->open && entity->home == NONE &&
        kind_is_tag(entity->symbol.kind))
        entity->symbol.flags |= SYMBOL_OPEN;
    if (!entity->is_harvested)
        harvest_symbol(extractor->harvest, entity->symbol);
    entity->is_harvested = true;
    return entity->symbol.id;
}

SymbolId harvest_open(Extractor *extractor, const Entity *entity)
{
    Symbol open = entity->symbol;
    open.id = entity->open;
    open.flags = SYMBOL_OPEN;
    if (extractor->language == LANGUAGE_C)
        open.qualified = open.name;
    harvest_symbol(extractor->harvest, open);
    return open.id;
}

static bool *find_sight(Extractor *extractor, uint32_t from)
{
    const Trace *trace = &extractor->record->trace;
    bool *seen = arena_allocate(&extractor->arena, extractor->file_count, sizeof *seen);
    Numbers pending = {0};
    vector_push(&pending, from);
    seen[from] = true;
    while (pending.count) {
        chains_each (at, &extractor->lookups, pending.items[--pending.count]) {
            const Lookup *lookup = &trace->lookups.items[at];
            if (lookup->found != NONE && !lookup->only_asks && !seen[lookup->found]) {
                seen[lookup->found] = true;
                vector_push(&pending, lookup->found);
            }
        }
    }
    vector_release(&pending);
    return seen;
}

bool part_sees(Extractor *extractor, uint32_t part, uint32_t file)
{
    uint32_t from = extractor->record->trace.parts.items[part].home;
    if (from == NONE || from == file)
        return file != NONE;
    while (extractor->sights.count <= from)
        vector_push(&extractor->sights, NULL);
    if (!extractor->sights.items[from])
        extractor->sights.items[from] = find_sight(extractor, from);
    return file < extractor->file_count && extractor->sights.items[from][file];
}

static void add(Extractor *extractor, uint32_t file, Occurrence occurrence)
{
    /* Most of what an instantiation says, its template's own text has said. */
    if (extractor->language == LANGUAGE_CXX &&
        (is_instantiating(extractor) || extractor_frame(extractor, 0)->is_inert)) {
        uint64_t key = hash_add_number(occurrence.symbol + occurrence.roles + occurrence.container,
                                       map_pair(file, occurrence.offset));
        if (!is_instantiating(extractor))
            map_add(&extractor->emitted, key);
        else if (map_has(&extractor->emitted, key) ||
                 !map_add(&extractor->emitted, key + (extractor->is_checked ? occurrence.part : 0)))
            return;
    }
    vector_push(&harvest_file(extractor->harvest, file)->occurrences, occurrence);
}

/* What a macro's body calls or defines is also noted where the macro is expanded. */
static void add_at_site(Extractor *extractor, const NameSighting *sighting, Occurrence occurrence,
                        const Symbol *symbol)
{
    Lexer lexer = lexer_at(extractor, sighting->location.site);
    Token call = lexer_next(&lexer);
    /* Through `#define f f`, a use is the user's own. */
    bool belongs_here = occurrence.roles & ROLE_USE
                            ? slice_is(token_text(lexer.text, call), symbol->name)
                            : !(symbol->flags & SYMBOL_LOCAL);
    if (belongs_here)
        occurrence.roles |= ROLE_IMPLICIT;
    else if (occurrence.roles & ROLE_CALL)
        occurrence.roles = (occurrence.roles & (ROLE_CALL | ROLE_VIRTUAL)) | ROLE_EXPANDED;
    else
        return;
    occurrence.offset = call.offset;
    occurrence.length = call.length;
    if (occurrence.length && !(sighting->roles & ROLE_CANDIDATE))
        add(extractor, sighting->location.site.file, occurrence);
}

bool emit_symbol(Extractor *extractor, const NameSighting *sighting, const Symbol *symbol)
{
    const Location *location = &sighting->location;
    Lexer lexer = lexer_at(extractor, location->spelling);
    Token token = lexer_next(&lexer);
    if (token.kind == TOKEN_END || location->site.file == NONE)
        return false;
    uint32_t roles = sighting->roles;
    uint32_t length = roles & ROLE_IMPLICIT ? 0 : written_length(lexer, &token, symbol);
    if (!length) {
        bool is_call = kind_is_function(symbol->kind) && (roles & ROLE_USE);
        if (!is_call && !(roles & ROLE_IMPLICIT) && location->how != SPELLED_NOWHERE)
            return false;
        roles |= ROLE_IMPLICIT;
        length = token.kind == TOKEN_STRING ? 1 : token.length;
    }
    SymbolId container = sighting->container ? harvest_entity(extractor, sighting->container) : 0;
    Occurrence occurrence = {token.offset, length, roles, sighting->part, symbol->id, container};
    if (location->how != SPELLED_IN_BODY) {
        add(extractor, location->spelling.file, occurrence);
        return true;
    }
    add_at_site(extractor, sighting, occurrence, symbol);
    uint64_t key = hash_add_number(symbol->id + map_pair(roles, sighting->part),
                                   map_pair(location->spelling.file, token.offset));
    if (map_add(&extractor->seen, key)) {
        occurrence.container =
            preprocessor_macro_at(extractor->pp, location->spelling.file, token.offset);
        add(extractor, location->spelling.file, occurrence);
    }
    return true;
}

bool emit(Extractor *extractor, const NameSighting *sighting, Entity *entity)
{
    if (entity->is_nameless)
        return false;
    harvest_entity(extractor, entity);
    if (entity->open == entity->symbol.id)
        return emit_symbol(extractor, sighting, &entity->symbol);

    /* A type leads to the homes that the text includes by itself. What else the unit happens to
     * have read must not matter, as it differs with the prelude. */
    Symbol symbol = entity->symbol;
    if (!(sighting->roles & ROLE_DEFINITION) && !part_sees(extractor, sighting->part, entity->home))
        symbol.id = harvest_open(extractor, entity);
    return emit_symbol(extractor, sighting, &symbol);
}

void emit_relation(Extractor *extractor, const NameSighting *sighting, RelationKind kind,
                   SymbolId from, SymbolId to)
{
    if (sighting->location.site.file != NONE && from != to)
        vector_push(&harvest_file(extractor->harvest, sighting->location.site.file)->relations,
                    (Relation){kind, sighting->part, from, .to = to});
}
