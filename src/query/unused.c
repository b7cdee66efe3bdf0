/* The "unreferenced" mark, and the list of what bears it. The mark is a promise, so any reason to
 * think that a symbol without uses is needed withholds it. */
#include "query/internal.h"

#include "base/hash.h"
#include "base/path.h"

static const struct {
    const char *name, *phrase;
    uint32_t flag; /* the symbol flag that raises it, if one does */
} doubts[DOUBT_COUNT] = {
    [DOUBT_NONE] = {"none", "no doubt", 0},
    [DOUBT_OVERRIDE] = {"override", "an override, or overridden", SYMBOL_OVERRIDE},
    [DOUBT_ENTRY_POINT] = {"entry-point", "an entry point", SYMBOL_ENTRY_POINT},
    [DOUBT_CALLED_IMPLICITLY] = {"called-implicitly", "may be used without being named",
                                 SYMBOL_CALLED_IMPLICITLY},
    [DOUBT_KEPT_BY_ATTRIBUTE] = {"attribute", "kept by an attribute", SYMBOL_KEPT_BY_ATTRIBUTE},
    [DOUBT_INACTIVE_CODE] = {"inactive-code", "named in inactive code", 0},
    [DOUBT_MACRO_BODY] = {"macro-body", "named in a macro that is never expanded", 0},
    [DOUBT_FAILED_UNIT] = {"failed-unit", "named in a unit that failed", 0},
    [DOUBT_UNRESOLVED_CODE] = {"unresolved-code", "named in code that was not resolved", 0},
    [DOUBT_READ_BY_GENERATOR] = {"generator", "may be read by a TableGen back end",
                                 SYMBOL_READ_BY_GENERATOR},
};

const char *doubt_name(DoubtKind kind)
{
    return doubts[kind].name;
}

const char *doubt_phrase(DoubtKind kind)
{
    return doubts[kind].phrase;
}

DoubtKind doubt_of_mention(MentionReason reason)
{
    static const DoubtKind kinds[MENTION_COUNT] = {
        [MENTION_INACTIVE] = DOUBT_INACTIVE_CODE,
        [MENTION_MACRO_BODY] = DOUBT_MACRO_BODY,
        [MENTION_FAILED_UNIT] = DOUBT_FAILED_UNIT,
        [MENTION_UNRESOLVED] = DOUBT_UNRESOLVED_CODE,
    };
    return kinds[reason];
}

/* Whether a file is the main file of some unit. */
static bool is_source(Query *query, const StoredFile *file)
{
    if (!query->sources.count) {
        Arena arena = {0};
        StoredUnits units = {0};
        STORE_READ(query, store_units, &arena, &units);
        vector_each (unit, &units)
            map_add(&query->sources, hash_string(unit->path));
        vector_release(&units);
        arena_release(&arena);
    }
    return map_has(&query->sources, hash_string(file->path));
}

/* Whether the word could mean a symbol that is defined in `home`. */
static bool could_mean(Query *query, const Mention *mention, const Symbol *symbol,
                       const StoredFile *home)
{
    bool is_macro = symbol->kind == KIND_MACRO;
    if (is_macro && mention->reason == MENTION_MACRO_BODY)
        return false; /* the link has made such words uses */
    if (mention->file == home)
        return true;
    if ((symbol->flags & SYMBOL_LOCAL) ||
        tree_is_description(mention->file->path) != tree_is_description(home->path))
        return false;
    bool is_function = symbol->kind >= KIND_FUNCTION && symbol->kind <= KIND_DESTRUCTOR;
    /* A library's calls show in its instantiations, but not the types and constants it looks up. */
    if (!tree_holds(mention->file->path))
        return !is_function && !is_macro && symbol->kind != KIND_FIELD &&
               !string_equal(symbol->name, symbol->qualified);
    bool links =
        (is_function || symbol->kind == KIND_VARIABLE) && !(symbol->flags & SYMBOL_INTERNAL);
    bool is_private = !links && is_source(query, home);
    return !is_private || !is_source(query, mention->file);
}

/* Only words in files of that `origin` count. */
static Doubt find_doubt(Query *query, Entry *entry, const StoredFile *home, Origin origin)
{
    const Symbol *symbol = &entry->symbol;
    for (DoubtKind kind = 0; kind < DOUBT_COUNT; kind++)
        if (symbol->flags & doubts[kind].flag)
            return (Doubt){.kind = kind};
    /* Its overriders need it, even if nothing calls it. */
    if ((symbol->flags & SYMBOL_VIRTUAL) &&
        count_related(query, entry, RELATION_OVERRIDES, BACKWARD))
        return (Doubt){.kind = DOUBT_OVERRIDE};

    Doubt doubt = {.kind = DOUBT_NONE};
    Mentions mentions = {0};
    STORE_READ(query, store_mentions, symbol->name, &mentions);
    vector_each (mention, &mentions) {
        if (file_passes(mention->file, (FileFilter){.origin = origin}) &&
            could_mean(query, mention, symbol, home)) {
            doubt = (Doubt){doubt_of_mention(mention->reason),
                            {.path = mention->file->path, .line = mention->line}};
            break;
        }
    }
    vector_release(&mentions);
    return doubt;
}

/* The first file of the tree among the places, or NULL. */
static const StoredFile *home_in_tree(const Places *definitions)
{
    vector_each (place, definitions)
        if (tree_holds(place->file->path))
            return place->file;
    return NULL;
}

static Verdict judge(Query *query, Entry *entry, const StoredFile *home)
{
    Doubt doubt = find_doubt(query, entry, home, ORIGIN_ANY);
    return (Verdict){.unreferenced = doubt.kind == DOUBT_NONE, .doubt = doubt};
}

Verdict entry_verdict(Query *query, Entry *entry)
{
    if (!entry->knows_verdict && entry->definitions && !entry_has(query, entry, ROLE_USE)) {
        Arena arena = {0};
        Places places = {0};
        STORE_READ(query, store_places, entry->symbol.id, HOLDS_DEFINITION, &arena, &places);
        const StoredFile *home = home_in_tree(&places);
        if (home)
            entry->verdict = judge(query, entry, home);
        vector_release(&places);
        arena_release(&arena);
    }
    entry->knows_verdict = true;
    return entry->verdict;
}

Verdict verdict_among(Query *query, const StoredSymbol *stored, const Places *definitions)
{
    const StoredFile *home = home_in_tree(definitions);
    if (!home)
        return (Verdict){0};
    Entry *entry = entry_adopt(query, stored);
    return entry_has(query, entry, ROLE_USE) ? (Verdict){0} : judge(query, entry, home);
}

bool is_worth_listing(const Symbol *symbol)
{
    return !(symbol->flags & SYMBOL_LOCAL) && symbol->kind != KIND_PARAMETER &&
           symbol->kind != KIND_TEMPLATE_PARAMETER && symbol->kind != KIND_LABEL &&
           symbol->kind != KIND_NAMESPACE;
}

/* The symbol's entry if the question lists it. Most are used, and are not worth an entry. */
static Entry *listed_entry(Query *query, SymbolId id, bool doubtful, Arena *scratch)
{
    if (tallies_rule_out(query, id, doubtful))
        return NULL;
    StoredSymbol stored = {0};
    STORE_READ(query, store_symbol, id, scratch, &stored);
    if (query->failed || !stored.symbol.id || stored.uses || !is_worth_listing(&stored.symbol))
        return NULL;
    Entry *entry = entry_adopt(query, &stored);
    Verdict verdict = entry_verdict(query, entry);
    bool is_listed = doubtful ? verdict.doubt.kind != DOUBT_NONE : verdict.unreferenced;
    return is_listed ? entry : NULL;
}

typedef struct {
    Query *query;
    const UnusedQuestion *question;
    size_t total; /* so far */
    Hits page;
    bool has_candidates;
    Map candidates; /* for `only_generated`: the symbols that generated files use */

    /* Room that is used again for each chunk. */
    ChunkFacts facts;
    Hits found;
} Finding;

static bool has_only_generated_uses(Query *query, Entry *entry)
{
    Places places = {0};
    hits_count_by_file(query, entry, &places);
    bool has_only = places.count > 0;
    vector_each (place, &places)
        has_only = has_only && place->file->generated;
    vector_release(&places);
    return has_only;
}

/* What listed_entry is to a question with `only_generated`. */
static Entry *entry_kept_by_generated(Finding *finding, const StoredFile *home, SymbolId id)
{
    Query *query = finding->query;
    if (finding->has_candidates && !map_has(&finding->candidates, id))
        return NULL;
    Entry *entry = entry_find(query, id);
    if (!entry || !is_worth_listing(&entry->symbol) || !has_only_generated_uses(query, entry))
        return NULL;
    bool is_doubtful = find_doubt(query, entry, home, ORIGIN_WRITTEN).kind != DOUBT_NONE;
    return is_doubtful == finding->question->doubtful ? entry : NULL;
}

static void add_candidates(Finding *finding, const StoredFile *file)
{
    for (uint32_t chunk = 0; chunk < file->chunk_count; chunk++) {
        chunk_read_facts(finding->query, file, chunk, &finding->facts);
        vector_each (occurrence, &finding->facts.occurrences) {
            if (!(occurrence->roles & ROLE_USE) ||
                !map_add(&finding->candidates, occurrence->symbol))
                continue;
            EntryList meanings = meanings_of(finding->query, occurrence->symbol);
            for (size_t i = 0; i < meanings.count; i++)
                map_add(&finding->candidates, meanings.items[i]->symbol.id);
        }
    }
}

/* Where there is less generated code than code to look through, reading it first spares the look
 * at the uses of nearly every symbol. */
static void find_candidates(Finding *finding, const StoredFiles *searched)
{
    StoredFiles files = {0};
    STORE_READ(finding->query, store_files_by_prefix, "", &files);
    size_t searched_chunks = 0;
    size_t generated_chunks = 0;
    vector_each (file, searched)
        searched_chunks += (*file)->chunk_count;
    vector_each (file, &files)
        generated_chunks += (*file)->generated ? (*file)->chunk_count : 0;
    finding->has_candidates = generated_chunks < searched_chunks;
    for (size_t i = 0; finding->has_candidates && i < files.count; i++)
        if (files.items[i]->generated)
            add_candidates(finding, files.items[i]);
    vector_release(&files);
}

static void find_in_chunk(Finding *finding, const StoredFile *file, uint32_t chunk)
{
    Arena scratch = {0};
    finding->found.count = 0;
    chunk_read_facts(finding->query, file, chunk, &finding->facts);
    vector_each (occurrence, &finding->facts.occurrences) {
        if (!(occurrence->roles & ROLE_DEFINITION))
            continue;
        Entry *entry = finding->question->only_generated
                           ? entry_kept_by_generated(finding, file, occurrence->symbol)
                           : listed_entry(finding->query, occurrence->symbol,
                                          finding->question->doubtful, &scratch);
        if (entry)
            vector_push(&finding->found, hit_of(file, occurrence, entry));
    }
    arena_release(&scratch);
    hits_merge(&finding->found);
    vector_each (hit, &finding->found)
        if (paging_holds(finding->question->paging, finding->total++))
            vector_push(&finding->page, *hit);
}

/* A file that has been tallied is read only as far as the page needs it. */
static void find_in_file(Finding *finding, const StoredFile *file)
{
    const UnusedQuestion *question = finding->question;
    UnusedCounts counts = {0};
    bool is_tallied = !question->only_generated && tally_of_file(finding->query, file, &counts);
    size_t end = finding->total + (question->doubtful ? counts.doubtful : counts.unreferenced);
    for (uint32_t chunk = 0; chunk < file->chunk_count; chunk++) {
        size_t first = MAX(finding->total, question->paging.offset);
        if (is_tallied && (first >= end || !paging_holds(question->paging, first)))
            break;
        find_in_chunk(finding, file, chunk);
    }
    finding->total = MAX(finding->total, end);
}

bool query_unused(Query *query, const UnusedQuestion *question, Results *results, Error *error)
{
    StoredFiles files = {0};
    STORE_READ(query, store_files_by_prefix, question->path, &files);
    Finding finding = {.query = query, .question = question};
    size_t kept = 0;
    for (size_t i = 0; i < files.count; i++) {
        const StoredFile *file = files.items[i];
        if (file->role == FILE_COMPILED && tree_holds(file->path) &&
            file_passes(file, (FileFilter){.origin = question->origin}) &&
            (!*question->path || path_under(question->path, file->path)))
            files.items[kept++] = file;
    }
    files.count = kept;
    if (question->only_generated)
        find_candidates(&finding, &files);
    vector_each (file, &files)
        find_in_file(&finding, *file);
    Result *items = results_fill(query, &finding.page, finding.total, question->paging, results);
    for (size_t i = 0; i < finding.page.count; i++) {
        const Hit *hit = &finding.page.items[i];
        items[i].doubt = question->only_generated
                             ? find_doubt(query, hit->entry, hit->file, ORIGIN_WRITTEN)
                             : entry_verdict(query, hit->entry).doubt;
    }
    map_release(&finding.candidates);
    chunk_facts_release(&finding.facts);
    vector_release(&finding.found);
    vector_release(&finding.page);
    vector_release(&files);
    return query_check(query, error);
}
