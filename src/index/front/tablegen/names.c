/* Entities, their ids, and TableGen's scopes. A name in a value means, in this order: a variable of
 * the record's body, a field, a template argument or a variable around the record, a global
 * variable, and a record. */
#include "index/front/tablegen/parse.h"

#include "base/hash.h"

/* A field that is found becomes a fact, so it counts for more than a class that is passed. */
enum { STEPS_OF_FINDING = 16 };
enum { MOST_LETS_APPLIED = 256 };

EntityId names_create(Parser *parser, SymbolKind kind, uint32_t flags, Slice name)
{
    const char *copy = arena_slice(&parser->arena, name);
    SymbolId id = hash_add_slice(hash_string("TableGen") + kind, name);
    vector_push(&parser->entities, (TablegenEntity){.symbol = {id, kind, flags, copy, copy}});
    return (EntityId)parser->entities.count - 1;
}

static void note(Parser *parser, uint32_t file, Lexeme place, Occurrence occurrence)
{
    occurrence.offset = place.offset;
    occurrence.length = (uint32_t)place.text.length;
    vector_push(&parser->files.items[file].facts.occurrences, occurrence);
}

/* The key is the file, the container, the kind, the name, and how many such come before. */
void names_define_at(Parser *parser, EntityId id, Lexeme place, uint32_t roles)
{
    Symbol *symbol = &entity_at(parser, id)->symbol;
    const Symbol *outer = &entity_at(parser, parser->container)->symbol;
    uint64_t key = hash_add_string(outer->id + symbol->kind, parser_file(parser)->path);
    key = hash_add_string(hash_add_string(key, "TableGen"), symbol->name);
    uint32_t before = map_intern(&parser->key_counts, key, 0);
    uint32_t ordinal = map_intern(&parser->ordinals, hash_add_number(key, place.offset), before);
    if (ordinal == before)
        map_put(&parser->key_counts, key, before + 1);
    symbol->id = hash_add_number(key, ordinal);
    entity_at(parser, id)->file = parser->cursor.file;
    entity_at(parser, id)->offset = place.offset;
    entity_at(parser, id)->length = (uint32_t)place.text.length;
    if (parser->container)
        symbol->qualified =
            arena_format(&parser->arena, "%.512s::%s", outer->qualified, symbol->name);
    note(parser, parser->cursor.file, place,
         (Occurrence){
             .roles = ROLE_DEFINITION | roles, .symbol = id, .container = parser->container});
}

EntityId names_define(Parser *parser, SymbolKind kind, uint32_t flags, Lexeme name)
{
    EntityId id = names_create(parser, kind, flags, name.text);
    names_define_at(parser, id, name, 0);
    return id;
}

void names_extent(Parser *parser, EntityId id, uint32_t offset, uint32_t start)
{
    vector_push(&parser_file(parser)->facts.details, (Detail){.offset = offset,
                                                              .start = start,
                                                              .end = parser->cursor.previous_end,
                                                              .symbol = id,
                                                              .signature = ""});
}

void names_use(Parser *parser, EntityId id, Lexeme place, uint32_t roles)
{
    if (id)
        note(parser, parser->cursor.file, place,
             (Occurrence){.roles = ROLE_USE | roles, .symbol = id, .container = parser->container});
}

static uint64_t key_of(NameSpace space, EntityId owner, uint64_t name)
{
    return hash_add_number(name, map_pair(owner, space));
}

void names_put(Parser *parser, NameSpace space, EntityId owner, Slice name, EntityId id)
{
    map_put(&parser->named, key_of(space, owner, hash_slice(name)), id);
    if (space == SPACE_FIELD)
        map_add(&parser->field_names, hash_slice(name));
}

EntityId names_get(const Parser *parser, NameSpace space, EntityId owner, Slice name)
{
    uint32_t found = map_get(&parser->named, key_of(space, owner, hash_slice(name)));
    return found == NONE ? 0 : found;
}

EntityId names_refer(Parser *parser, NameSpace space, Lexeme name)
{
    EntityId id = names_get(parser, space, 0, name.text);
    names_use(parser, id, name, 0);
    parser->survey->totals.names++;
    parser->survey->totals.unresolved_names += !id;
    return id;
}

void names_push_local(Parser *parser, Slice name, EntityId id)
{
    uint64_t hash = hash_slice(name);
    vector_push(&parser->locals, (Local){hash, id, map_intern(&parser->local_by_name, hash, 0)});
    map_put(&parser->local_by_name, hash, (uint32_t)parser->locals.count);
}

EntityId names_define_local(Parser *parser, Lexeme name, ValueType type)
{
    EntityId id = names_define(parser, KIND_VARIABLE, SYMBOL_LOCAL, name);
    entity_at(parser, id)->type = type;
    names_push_local(parser, name.text, id);
    return id;
}

void names_pop_locals(Parser *parser, size_t count)
{
    for (; parser->locals.count > count; parser->locals.count--)
        map_put(&parser->local_by_name, vector_last(&parser->locals).name,
                vector_last(&parser->locals).shadowed);
}

void names_connect(Parser *parser, EntityId from, EntityId to)
{
    vector_push(&parser->edges, (TablegenEdge){to, entity_at(parser, from)->first_edge});
    entity_at(parser, from)->first_edge = (uint32_t)parser->edges.count - 1;
}

static void visit(Parser *parser, EntityId id)
{
    if (entity_at(parser, id)->visit != parser->walks)
        vector_push(&parser->walk, id);
    entity_at(parser, id)->visit = parser->walks;
}

/* Gives how many there were. */
static size_t visit_edges(Parser *parser, EntityId id)
{
    size_t count = 0;
    for (uint32_t edge = entity_at(parser, id)->first_edge; edge;
         edge = parser->edges.items[edge].next, count++)
        visit(parser, parser->edges.items[edge].to);
    return count;
}

/* Fills `found`. Unrelated parents may each declare the field. */
static void find_fields(Parser *parser, EntityId owner, uint64_t name)
{
    parser->found.count = parser->walk.count = 0;
    if (!owner || !map_has(&parser->field_names, name))
        return;
    parser->walks++;
    visit(parser, owner);
    size_t steps = 1;
    for (size_t i = 0;
         parser_may_work(parser, WORK_FINDING_FIELDS, steps) && i < parser->walk.count; i++) {
        EntityId at = parser->walk.items[i];
        uint32_t field = map_get(&parser->named, key_of(SPACE_FIELD, at, name));
        if (field != NONE)
            vector_push(&parser->found, field);
        steps = field == NONE ? visit_edges(parser, at) : STEPS_OF_FINDING;
    }
}

EntityId names_use_field(Parser *parser, EntityId owner, Lexeme name, uint32_t roles)
{
    find_fields(parser, owner, hash_slice(name.text));
    vector_each (field, &parser->found)
        names_use(parser, *field, name, roles);
    return parser->found.count ? parser->found.items[0] : 0;
}

EntityId names_refer_to_field(Parser *parser, EntityId owner, Lexeme name, uint32_t roles)
{
    EntityId field = names_use_field(parser, owner, name, roles);
    parser->survey->totals.fields++;
    parser->survey->totals.unresolved_fields += !field;
    return field;
}

void names_apply_lets(Parser *parser, EntityId owner)
{
    vector_each (let, &parser->lets) {
        if (let - parser->lets.items == MOST_LETS_APPLIED) {
            parser_warn(parser, "too many fields are set around a record, so some are not linked");
            break;
        }
        find_fields(parser, owner, hash_slice(let->name.text));
        let->is_resolved |= parser->found.count > 0;
        uint64_t place = map_pair(let->file, let->name.offset);
        vector_each (field, &parser->found)
            if (map_add(&parser->noted_lets, hash_add_number(place, *field)))
                note(parser, let->file, let->name,
                     (Occurrence){.roles = ROLE_USE | let->roles,
                                  .symbol = *field,
                                  .container = let->container});
    }
}

EntityId names_use_near(Parser *parser, Lexeme name)
{
    uint32_t local = map_get(&parser->local_by_name, hash_slice(name.text));
    if (local == NONE)
        local = 0;
    if (local <= parser->record_floor) {
        EntityId field = names_use_field(parser, parser->record, name, ROLE_READ);
        if (field)
            return field;
    }
    EntityId id = local ? parser->locals.items[local - 1].entity : 0;
    names_use(parser, id, name, ROLE_READ);
    return id;
}

bool names_is_record(const Parser *parser, Slice name)
{
    uint64_t hash = hash_slice(name);
    uint32_t local = map_get(&parser->local_by_name, hash);
    return (local == NONE || !local) && !names_get(parser, SPACE_VARIABLE, 0, name) &&
           map_has(&parser->maker_by_name, hash);
}

/* `defm SLL` and `def _ri` make the record SLL_ri, but each makes others too. So that its uses can
 * be told from theirs, it gets a symbol of its own, which both of them define. */
static EntityId define_pasted(Parser *parser, const Maker *maker, Slice name)
{
    EntityId id = names_create(parser, KIND_RECORD, SYMBOL_READ_BY_GENERATOR, name);
    const EntityId makers[] = {maker->def, maker->defm};
    for (size_t i = 0; i < COUNT_OF(makers) && makers[i]; i++) {
        const TablegenEntity *part = entity_at(parser, makers[i]);
        Symbol *symbol = &entity_at(parser, id)->symbol;
        symbol->id = hash_add_number(symbol->id, part->symbol.id);
        vector_push(&parser->files.items[part->file].facts.occurrences,
                    (Occurrence){.offset = part->offset,
                                 .length = part->length,
                                 .roles = ROLE_PASTED_DEFINITION,
                                 .symbol = id});
    }
    return id;
}

/* Gives one of the defs that may make the record, or 0. */
static EntityId use_record(Parser *parser, Lexeme name)
{
    EntityId def = 0;
    for (uint32_t at = map_get(&parser->maker_by_name, hash_slice(name.text)); at != NONE;
         at = parser->makers.items[at].next) {
        Maker *maker = &parser->makers.items[at];
        def = maker->def;
        bool is_pasted = maker->defm || !slice_is(name.text, entity_at(parser, def)->symbol.name);
        if (is_pasted && !maker->pasted)
            maker->pasted = define_pasted(parser, maker, name.text);
        names_use(parser, maker->pasted, name, 0);
        names_use(parser, def, name, is_pasted ? ROLE_IMPLICIT : 0);
        names_use(parser, maker->defm, name, ROLE_IMPLICIT);
    }
    return def;
}

ValueType names_use_value(Parser *parser, Lexeme name)
{
    EntityId id = names_use_near(parser, name);
    if (!id) {
        id = names_get(parser, SPACE_VARIABLE, 0, name.text);
        names_use(parser, id, name, ROLE_READ);
    }
    if (!id)
        id = use_record(parser, name);
    parser->survey->totals.names++;
    parser->survey->totals.unresolved_names += !id && !slice_is(name.text, "NAME");
    return entity_at(parser, id)->type;
}
