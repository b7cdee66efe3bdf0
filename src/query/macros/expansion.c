/* Finds the stored calls at a place, has each expanded, and keeps those that differ. A place has
 * one call for each set of definitions that some unit reached there. */
#include "query/macros/internal.h"

#include "base/hash.h"
#include "query/browse/regions.h"
#include "query/core/text.h"

/* How far before a name the call around it may start. */
enum { LONGEST_CALL = 4 << 20 };
/* Of all the texts in one answer. */
enum { MOST_ANSWER_BYTES = 16 << 20 };

typedef VECTOR(Replayed) ReplayedList;

typedef struct {
    Query *query;
    const StoredFile *file;
    ExpansionQuestion question;
    Line line;       /* its text is not to be read */
    uint32_t offset; /* of the place, if it has a column */
    Arena arena;
    MacroCallRows calls; /* their bindings are in the arena */
} Finder;

static void keep_call(Finder *finder, MacroCall call)
{
    call.bindings.data = arena_slice(&finder->arena, call.bindings);
    vector_push(&finder->calls, call);
}

static void find_calls_on_line(Finder *finder)
{
    uint32_t chunk = stored_chunk_of_offset(finder->file, finder->line.start);
    const ChunkFacts *facts = chunk_facts(finder->query, finder->file, chunk);
    vector_each (call, &facts->macro_calls)
        if (call->offset - finder->line.start < finder->line.text.length)
            keep_call(finder, *call);
}

/* A call is filed where it starts, which for long arguments is in an earlier chunk. */
static void find_calls_around(Finder *finder)
{
    const StoredFile *file = finder->file;
    uint32_t earliest =
        stored_chunk_of_offset(file, finder->offset - MIN(finder->offset, LONGEST_CALL));
    for (uint32_t after = stored_chunk_of_offset(file, finder->offset) + 1;
         after > earliest && !finder->calls.count; after--) {
        const ChunkFacts *facts = chunk_facts(finder->query, file, after - 1);
        vector_each (call, &facts->macro_calls)
            if (call->offset <= finder->offset && finder->offset - call->offset < call->length)
                keep_call(finder, *call);
    }
}

/* The first occurrence of a macro at the place, or zeroes. */
static Occurrence macro_at_place(const Finder *finder)
{
    Query *query = finder->query;
    const ChunkFacts *facts = facts_at_offset(query, finder->file, finder->offset);
    OccurrenceList before = occurrences_between(facts, finder->line.start, finder->offset + 1);
    for (size_t i = 0; i < before.count; i++) {
        Occurrence occurrence = before.items[i];
        if (finder->offset - occurrence.offset >= occurrence.length)
            continue;
        const SymbolEntry *entry = entry_find(query, occurrence.symbol);
        if (entry && entry->symbol.kind == KIND_MACRO)
            return occurrence;
    }
    return (Occurrence){0};
}

/* The macro whose definition has the occurrence, or NULL. */
static const SymbolEntry *defined_macro(Query *query, const Occurrence *occurrence)
{
    const SymbolEntry *entry = entry_find(
        query, occurrence->roles & ROLE_DEFINITION ? occurrence->symbol : occurrence->container);
    return entry && entry->symbol.kind == KIND_MACRO ? entry : NULL;
}

static const char *explain_lack(const Finder *finder, const Occurrence *occurrence)
{
    Query *query = finder->query;
    const StoredFile *file = finder->file;
    Arena *answers = &query->answers;
    if (!store_meta(query->store)->has_macro_calls)
        return "this index is of an older format, which has no expansions; run `refscope index` "
               "to build it again";
    if (file->withheld)
        return arena_format(answers, "the text of %s is withheld, because %s", file->path,
                            withheld_reason(file->withheld));
    if (!stored_has_facts(file))
        return arena_format(answers, "no unit that gave facts has read %s", file->path);
    const ConditionalRegion *region = NULL;
    Error ignored; /* The query remembers it. */
    query_region_of_line(query, file->path, finder->line.number, &region, &ignored);
    if (region && region->skip_reason)
        return arena_format(answers, "the build skips that line, because %s", region->skip_reason);
    const SymbolEntry *defined = defined_macro(query, occurrence);
    if (defined)
        return arena_format(answers,
                            "that is in the definition of %s, which is expanded only where it is "
                            "used; `refs` lists those places",
                            defined->symbol.name);
    if (!finder->calls.count)
        return "no macro is expanded there";
    Position call = position_at(query, file, finder->calls.items->offset);
    return arena_format(answers,
                        "no macro is expanded there, but it is part of the call at line %u, "
                        "column %u",
                        call.line, call.column);
}

static int compare_places(const Position *left, const Position *right)
{
    int order = COMPARE(left->line, right->line);
    return order ? order : COMPARE(left->column, right->column);
}

static int compare_replayed(const void *left, const void *right)
{
    const Expansion *a = &((const Replayed *)left)->expansion;
    const Expansion *b = &((const Replayed *)right)->expansion;
    int order = compare_places(&a->place, &b->place);
    if (!order)
        order = memcmp(a->text.data, b->text.data, MIN(a->text.length, b->text.length));
    return order ? order : COMPARE(a->text.length, b->text.length);
}

/* Two expansions are alike if their tokens are, whatever spaces they have. */
static uint64_t identity(const Expansion *expansion)
{
    return hash_add_number(definition_hash(expansion->text),
                           map_pair(expansion->place.line, expansion->place.column));
}

static size_t answer_bytes(const Expansion *expansion)
{
    size_t bytes = expansion->text.length;
    vector_each (step, &expansion->steps)
        bytes += sizeof *step + step->call.length + step->replacement.length;
    return bytes;
}

/* Gives whether there may be more. An expansion that is dropped counts only if all are: in a file
 * that is read in many ways, most readings may not want the argument. */
static bool replay_calls(const Finder *finder, ReplayedList *distinct)
{
    const ExpansionQuestion *question = &finder->question;
    Replayer *replayer = replayer_create(finder->query, finder->file, question->wants_steps);
    size_t most = question->most ? question->most : SIZE_MAX;
    ReplayedList dropped = {0};
    Map seen = {0};
    size_t bytes = 0;
    size_t next = 0;
    for (; next < finder->calls.count && distinct->count <= most && bytes <= MOST_ANSWER_BYTES &&
           !replayer_is_spent(replayer) && query_goes_on(finder->query);
         next++) {
        const MacroCall *call = &finder->calls.items[next];
        Replayed replayed;
        if (!replayer_run(replayer, call, question->place.column ? finder->offset : call->offset,
                          &replayed))
            continue;
        bytes += answer_bytes(&replayed.expansion);
        ReplayedList *list = replayed.is_dropped ? &dropped : distinct;
        if (map_add(&seen, identity(&replayed.expansion) + replayed.is_dropped))
            vector_push(list, replayed);
    }
    if (distinct->count)
        vector_release(&dropped);
    else
        *distinct = dropped;
    bool has_more = next < finder->calls.count || distinct->count > most ||
                    (!distinct->count && replayer_is_spent(replayer));
    distinct->count = MIN(distinct->count, most);
    map_release(&seen);
    replayer_destroy(replayer);
    vector_sort(distinct, compare_replayed);
    return has_more;
}

/* For all the expansions of one place. A macro that only one of them reached at all follows from
 * the others, so it is named only if nothing else tells that one apart. */
static void tell_apart(Query *query, Replayed *items, size_t count)
{
    Map users = {0}; /* by definition, and by name */
    for (const Replayed *item = items; item < items + count; item++)
        for (size_t i = 0; i < item->macro_count; i++) {
            const uint64_t keys[] = {hash_add_slice(1, item->macros[i]->text),
                                     hash_string(item->macros[i]->name)};
            for (size_t k = 0; k < COUNT_OF(keys); k++)
                map_put(&users, keys[k], map_intern(&users, keys[k], 0) + 1);
        }
    VECTOR(const UsedMacro *) own = {0};
    for (Replayed *item = items; item < items + count; item++) {
        own.count = 0;
        for (int takes_any = 0; takes_any < 2 && !own.count; takes_any++)
            for (size_t i = 0; i < item->macro_count; i++) {
                const UsedMacro *macro = item->macros[i];
                uint32_t alike = map_get(&users, hash_add_slice(1, macro->text));
                if (alike < (takes_any ? count : map_get(&users, hash_string(macro->name))))
                    vector_push(&own, macro);
            }
        item->expansion.own_macros.items = answer_copy(query, &own);
        item->expansion.own_macros.count = own.count;
    }
    vector_release(&own);
    map_release(&users);
}

static void expand_calls(const Finder *finder, Expansions *expansions)
{
    ReplayedList distinct = {0};
    expansions->has_more = replay_calls(finder, &distinct);
    Expansion *items = arena_allocate(&finder->query->answers, distinct.count, sizeof *items);
    for (size_t first = 0, end = 0; first < distinct.count; first = end) {
        while (end < distinct.count && !compare_places(&distinct.items[first].expansion.place,
                                                       &distinct.items[end].expansion.place))
            end++;
        tell_apart(finder->query, &distinct.items[first], end - first);
    }
    for (size_t i = 0; i < distinct.count; i++)
        items[i] = distinct.items[i].expansion;
    expansions->items = items;
    expansions->count = distinct.count;
    vector_release(&distinct);
}

bool symbols_have_macro(SymbolList symbols)
{
    vector_each (symbol, &symbols)
        if ((*symbol)->kind == KIND_MACRO)
            return !symbols.is_by_name;
    return false;
}

bool expansions_repeat_definition(const Expansions *expansions)
{
    const Expansion *only = expansions->items;
    return expansions->count == 1 && only->is_stored_body;
}

bool query_expand(Query *query, ExpansionQuestion question, Expansions *expansions, Error *error)
{
    Position place = question.place;
    Finder finder = {.query = query, .file = query_file(query, place.path), .question = question};
    *expansions = (Expansions){.why_none = "the index has no such place"};
    if (!finder.file || place.line < 1 || place.line > finder.file->lines)
        return query_check(query, error);
    query_cite(query, place.path);
    finder.line = line_of_number(query, finder.file, place.line);
    Occurrence occurrence = {0};
    if (!place.column) {
        find_calls_on_line(&finder);
    } else if (place.column <= finder.line.text.length) {
        finder.offset = finder.line.start + place.column - 1;
        occurrence = macro_at_place(&finder);
        if (!defined_macro(query, &occurrence))
            find_calls_around(&finder);
    }
    expand_calls(&finder, expansions);
    expansions->why_none = NULL;
    if (!expansions->count)
        expansions->why_none = expansions->has_more
                                   ? "the call around that place takes too much work to expand"
                                   : explain_lack(&finder, &occurrence);
    vector_release(&finder.calls);
    arena_release(&finder.arena);
    return query_check(query, error);
}
