/* Answers a Question: chooses the symbols that it is about, and finds the wanted page of their
 * occurrences, calls or members. results.c makes results of those hits. */
#include "query/names/internal.h"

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
