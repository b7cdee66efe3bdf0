/* Turns a question into the occurrences that it wants, and those into results. */
#include "query/names/internal.h"

#include "text/utf8.h"

const RoleName role_names[ROLE_NAME_COUNT] = {
    {ROLE_DEFINITION, "definition"},
    {ROLE_DECLARATION, "declaration"},
    {ROLE_READ, "read"},
    {ROLE_WRITE, "write"},
    {ROLE_CALL, "call"},
    {ROLE_ADDRESS, "address"},
    {ROLE_IMPLICIT, "implicit"},
};

const char *basis_name(Basis basis)
{
    static const char *const names[] = {
        [BASIS_BUILT] = "built", [BASIS_GUESSED] = "guessed", [BASIS_NAME] = "name"};
    return names[basis];
}

const char *basis_remark(Basis basis)
{
    static const char *const remarks[] = {
        [BASIS_BUILT] = NULL, [BASIS_GUESSED] = "guessed", [BASIS_NAME] = "by name"};
    return remarks[basis];
}

uint32_t role_of_use(const char *name)
{
    for (size_t i = 0; i < ROLE_NAME_COUNT; i++)
        if (string_equal(role_names[i].name, name))
            return role_names[i].role & (ROLE_READ | ROLE_WRITE | ROLE_CALL | ROLE_ADDRESS);
    return 0;
}

/* A very long line is not copied again for each question about it. */
static const char *keep_line(Query *query, const StoredFile *file, Line line)
{
    if (line.text.length <= REPEATED_LINE_LIMIT)
        return arena_slice(&query->answers, line.text);
    uint64_t key = map_pair(file->id, line.start);
    if (!query->long_line || query->long_line_key != key)
        query->long_line = arena_slice(&query->answers, line.text);
    query->long_line_key = key;
    return query->long_line;
}

void handed_describe(const Handed *handed, bool with_name, Buffer *out)
{
    if (handed->how == HANDED_STORED)
        buffer_add_string(out, "stored in ");
    else if (handed->how == HANDED_PASSED)
        buffer_format(out, "passed as argument %u of ", handed->argument);
    else if (handed->argument)
        buffer_format(out, "returned through argument %u of ", handed->argument);
    else
        buffer_add_string(out, "returned by ");
    buffer_add_string(out, with_name ? handed->to->qualified : "");
}

static Via via_of(Query *query, const Hit *hit)
{
    if (!hit->via_count)
        return (Via){0};
    Handed *items = arena_allocate(&query->answers, hit->via_count, sizeof *items);
    size_t count = 0;
    for (const FileRelation *edge = hit->via; edge < hit->via + hit->via_count; edge++) {
        const Handover *handover = &edge->relation.handover;
        uint32_t slot = handover->to_slot;
        EntryList meanings = meanings_of(query, edge->relation.to);
        if (!meanings.count)
            continue;
        Handed handed = {
            {.path = edge->file->path}, HANDED_STORED, .to = &meanings.items[0]->symbol};
        if (handover->place)
            handed.place = position_at(query, edge->file, handover->place - 1);
        if (!slot_is_symbol(slot))
            handed.how = slot_is_argument(slot) ? HANDED_PASSED : HANDED_RETURNED;
        if (slot >= SLOT_ARGUMENTS)
            handed.argument = ((slot - SLOT_ARGUMENTS) / 2) + 1;
        items[count++] = handed;
    }
    return (Via){items, count};
}

/* Results on one line share its text with `previous`, which may be NULL. */
static Result result_of(Query *query, const Hit *hit, const Result *previous)
{
    SymbolEntry *container = entry_find(query, hit->is_by_name && !hit->container
                                                   ? name_container(query, hit->file, hit->offset)
                                                   : hit->container);
    Via via = via_of(query, hit);
    Line line = line_in_passing(query, hit->file, hit->offset);
    bool is_same_line =
        previous && previous->place.path == hit->file->path && previous->place.line == line.number;
    size_t start = MIN(hit->offset - line.start, line.text.length);
    return (Result){
        .place = {hit->file->path, line.number, (uint32_t)start + 1},
        .end_column = (uint32_t)MIN(start + hit->length, line.text.length) + 1,
        .text = {is_same_line ? previous->text.data : keep_line(query, hit->file, line),
                 line.text.length},
        .symbol = hit->entry ? &hit->entry->symbol : NULL,
        .container = container ? &container->symbol : NULL,
        .roles = hit->roles,
        .basis = hit_basis(hit),
        .indirect = hit->indirect,
        .generated = hit->file->generated,
        .depth = hit->depth,
        .is_repeat = hit->is_repeat,
        .via = via,
    };
}

Result *results_fill(Query *query, const Hits *page, size_t total, Paging paging, Results *results)
{
    Result *items = arena_allocate(&query->answers, page->count, sizeof *items);
    for (size_t i = 0; i < page->count; i++)
        items[i] = result_of(query, &page->items[i], i ? &items[i - 1] : NULL);
    *results = (Results){.items = items,
                         .count = page->count,
                         .total = total,
                         .truncated = paging.offset < total && page->count < total - paging.offset};
    return items;
}

static bool is_on_one_line(const Result *left, const Result *right)
{
    return left->place.line == right->place.line &&
           string_equal(left->place.path, right->place.path);
}

Slice results_shown_text(const Results *results, size_t index)
{
    enum { MARGIN = 80 };
    const Result *result = &results->items[index];
    Slice text = result->text;
    bool is_repeated = text.length > REPEATED_LINE_LIMIT &&
                       ((index > 0 && is_on_one_line(result, result - 1)) ||
                        (index + 1 < results->count && is_on_one_line(result, result + 1)));
    if (!is_repeated)
        return text;
    size_t start = MIN(result->place.column - 1, text.length - 1);
    size_t end = MAX(result->end_column - 1, start) + MARGIN;
    return slice_range(text, utf8_character_start(text, start - MIN(start, MARGIN)),
                       utf8_character_start(text, end));
}

void add_answering(Query *query, SymbolEntry *entry, QuestionKind kind, Entries *out)
{
    static const struct {
        bool follows;
        RelationKind kind;
        Direction direction;
    } relations[] = {
        [ASK_DERIVED] = {true, RELATION_DERIVES, BACKWARD},
        [ASK_BASES] = {true, RELATION_DERIVES, FORWARD},
        [ASK_OVERRIDES] = {true, RELATION_OVERRIDES, FORWARD},
        [ASK_OVERRIDERS] = {true, RELATION_OVERRIDES, BACKWARD},
    };
    if (kind < COUNT_OF(relations) && relations[kind].follows)
        add_related(query, entry, relations[kind].kind, relations[kind].direction, out);
    else
        vector_push(out, entry);
}

static uint32_t class_to_list(Query *query, const Question *question, SymbolEntry *entry)
{
    if (question->kind == ASK_REFERENCES)
        return ROLE_USE;
    if (question->kind == ASK_DECLARATIONS)
        return ROLE_DECLARATION;
    return entry_home_class(query, entry, question->reach);
}

/* Those of a built declaration's definitions that a question of REACH_BUILT leaves out. */
static void count_definitions_elsewhere(Query *query, const Wanted *wanted, Map *elsewhere)
{
    Wanted defining = *wanted;
    defining.role_class = ROLE_DEFINITION;
    hits_total(query, defining, (HitFilter){.elsewhere = elsewhere});
}

static size_t find_occurrences(Query *query, const Question *question, Hits *page, Map *elsewhere,
                               size_t *files)
{
    Entries subjects = {0};
    SymbolList symbols = question->symbols;
    for (size_t i = 0; i < symbols.count; i++)
        add_answering(query, entry_of(symbols.items[i]), question->kind, &subjects);
    entries_sort(&subjects);
    bool is_about_targets = question->kind <= ASK_REFERENCES;
    Wanted *wanted = arena_allocate(&query->answers, subjects.count, sizeof *wanted);
    for (size_t i = 0; i < subjects.count; i++) {
        wanted[i] = (Wanted){subjects.items[i], class_to_list(query, question, subjects.items[i]),
                             question->reach, symbols.is_bare_name && is_about_targets};
        if (elsewhere && question->kind == ASK_DEFINITIONS &&
            wanted[i].role_class != ROLE_DEFINITION)
            count_definitions_elsewhere(query, &wanted[i], elsewhere);
    }
    HitFilter filter = {.elsewhere = elsewhere};
    if (question->kind == ASK_REFERENCES)
        filter = (HitFilter){question->roles, question->files, .elsewhere = elsewhere};
    if (question->kind == ASK_DEFINITIONS && symbols.seen_from && question->reach <= REACH_BUILT)
        filter.seen_from = query_file(query, symbols.seen_from);
    filter.file_count = files;
    size_t total = hits_filter(query, wanted, subjects.count, filter, question->paging, page);
    vector_release(&subjects);
    return total;
}

/* Members by name stand in for compiled ones that are missing, as definitions do. */
static void find_members(Query *query, const Question *question, Hits *hits, Map *elsewhere)
{
    SymbolList types = question->symbols;
    Hits named = {0};
    Map listed = {0}; /* A typedef often has the name of its struct. */
    for (size_t i = 0; i < types.count; i++) {
        SymbolEntry *type = type_behind(query, entry_of(types.items[i]));
        if (!map_add(&listed, type->symbol.id))
            continue;
        Body body = body_read(query, type);
        vector_each (member, &body.members)
            vector_push(hits, member->hit);
        vector_release(&body.members);
        name_members(query, type, &named);
    }
    map_release(&listed);
    hits_merge(&named);
    bool is_within_reach =
        question->reach == REACH_EVERYWHERE || (question->reach == REACH_USUAL && !hits->count);
    vector_each (hit, &named) {
        if (is_within_reach)
            vector_push(hits, *hit);
        else if (elsewhere)
            map_add(elsewhere, hit->file->id);
    }
    vector_release(&named);
}

static size_t find_page(Query *query, const Question *question, Hits *page, Map *elsewhere,
                        size_t *files)
{
    if (question->kind == ASK_CALLERS || question->kind == ASK_CALLEES)
        calls_find(query, question, page, elsewhere);
    else if (question->kind == ASK_MEMBERS)
        find_members(query, question, page, elsewhere);
    else
        return find_occurrences(query, question, page, elsewhere, files);
    vector_keep_if(hit, page, question->reach != REACH_BUILT || hit_basis(hit) == BASIS_BUILT);
    size_t total = 0;
    vector_keep_if(hit, page, paging_holds(question->paging, total++));
    return total;
}

static bool is_in_the_build(Query *query, const SymbolEntry *entry)
{
    Arena arena = {0};
    SymbolPlaces places = {0};
    STORE_READ(query, store_places, entry->symbol.id, ROLE_CLASSES, &arena, &places);
    vector_keep_if(place, &places, place->file->role == FILE_COMPILED);
    bool is_built = places.count > 0;
    vector_release(&places);
    arena_release(&arena);
    return is_built;
}

/* A shared name also stands for the compiler's symbols. And where a guess has made a second symbol
 * of a name, it must not repeat the built results. */
static SymbolList symbols_to_ask(Query *query, const Question *question)
{
    Entries entries = {0};
    size_t built = 0;
    /* The shared name has all the words, so its namesakes would add none. */
    bool wants_only_words = question->kind == ASK_REFERENCES && question->reach == REACH_ELSEWHERE;
    for (size_t i = 0; i < question->symbols.count; i++) {
        SymbolEntry *entry = entry_of(question->symbols.items[i]);
        vector_push(&entries, entry);
        if (entry_is_by_name(entry) && !entry->tag_file && !wants_only_words)
            add_compiled_namesakes(query, entry, &entries);
    }
    if (question->reach == REACH_BUILT)
        vector_each (entry, &entries)
            built += is_in_the_build(query, *entry);
    if (built)
        vector_keep_if(entry, &entries, is_in_the_build(query, *entry));
    SymbolList list = question->symbols;
    if (entries.count != list.count) {
        SymbolList sorted = entries_finish(query, &entries);
        list.items = sorted.items;
        list.count = sorted.count;
    }
    vector_release(&entries);
    return list;
}

bool query_ask(Query *query, const Question *question, Results *results, Error *error)
{
    Question asked = *question;
    asked.symbols = symbols_to_ask(query, question);
    Hits page = {0};
    Map elsewhere = {0};
    query->follows_only_built = asked.reach == REACH_BUILT;
    size_t files = 0;
    size_t total =
        find_page(query, &asked, &page, asked.counts_elsewhere ? &elsewhere : NULL, &files);
    query->follows_only_built = false;
    if (asked.reach == REACH_BUILT && asked.counts_elsewhere && asked.kind > ASK_REFERENCES) {
        /* What a guessed relation leads to shows only once it is followed. */
        Question wider = {.kind = asked.kind,
                          .symbols = asked.symbols,
                          .files = asked.files,
                          .depth = asked.depth,
                          .is_direct = asked.is_direct};
        Hits all = {0};
        find_page(query, &wider, &all, &elsewhere, NULL);
        vector_each (hit, &all)
            if (hit_basis(hit) != BASIS_BUILT)
                map_add(&elsewhere, hit->file->id);
        vector_release(&all);
    }
    results_fill(query, &page, total, asked.paging, results);
    results->elsewhere = asked.reach == REACH_ELSEWHERE ? 0 : elsewhere.count;
    results->files = files;
    results->is_tree = asked.as_tree;
    map_release(&elsewhere);
    vector_release(&page);
    return query_check(query, error);
}
