/* The list of unreferenced definitions, and of those that only generated code uses. */
#include "query/core/internal.h"

#include "base/path.h"

typedef struct {
    Query *query;
    const UnusedQuestion *question;
    const Tallies *tallies; /* or NULL */
    size_t total;           /* so far */
    Hits page;

    /* Room that is used again for each chunk. */
    ChunkFacts facts;
    Hits found;
} Finding;

/* NULL if the question cannot list it. Most symbols are used, and are not worth an entry. */
static SymbolEntry *candidate(const Finding *finding, SymbolId id, Arena *scratch)
{
    Query *query = finding->query;
    bool only_generated = finding->question->only_generated;
    if (finding->tallies)
        return tallies_count_symbol(finding->tallies, id) ? entry_find(query, id) : NULL;
    StoredSymbol stored = {0};
    STORE_READ(query, store_symbol, id, scratch, &stored);
    if (query->failed || !stored.symbol.id || (stored.uses && !only_generated) ||
        !is_worth_listing(&stored.symbol))
        return NULL;
    SymbolEntry *entry = entry_adopt(query, &stored);
    return !only_generated || has_only_generated_uses(query, entry) ? entry : NULL;
}

static Verdict judge(const Finding *finding, SymbolEntry *entry, const StoredFile *file)
{
    return finding->question->only_generated
               ? verdict_without_uses(finding->query, entry, file, ORIGIN_WRITTEN)
               : entry_verdict(finding->query, entry);
}

/* Tallies spare a page the verdicts, which may have to read much of the tree's unbuilt code. */
static bool is_listed(const Finding *finding, SymbolEntry *entry, const StoredFile *file)
{
    const UnusedQuestion *question = finding->question;
    if (question->kinds && !(question->kinds & 1U << entry->symbol.kind))
        return false;
    if (finding->tallies && !question->only_generated)
        return tallies_call_unreferenced(finding->tallies, entry->symbol.id) != question->doubtful;
    Verdict verdict = judge(finding, entry, file);
    return question->doubtful ? verdict.doubt.kind != DOUBT_NONE : verdict.unreferenced;
}

static void find_in_chunk(Finding *finding, const StoredFile *file, uint32_t chunk)
{
    Arena scratch = {0};
    finding->found.count = 0;
    chunk_read_facts(finding->query, file, chunk, &finding->facts);
    vector_each (occurrence, &finding->facts.occurrences) {
        SymbolEntry *entry = occurrence->roles & ROLE_DEFINITION
                                 ? candidate(finding, occurrence->symbol, &scratch)
                                 : NULL;
        if (entry && is_listed(finding, entry, file))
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
    UnusedCounts counts = finding->tallies
                              ? tallies_of_file(finding->tallies, file, question->kinds)
                              : (UnusedCounts){0};
    size_t end = finding->total + (question->doubtful ? counts.doubtful : counts.unreferenced);
    for (uint32_t chunk = 0; chunk < file->chunk_count; chunk++) {
        if (finding->tallies && !paging_touches(question->paging, finding->total, end))
            break;
        find_in_chunk(finding, file, chunk);
    }
    finding->total = MAX(finding->total, end);
}

static bool has_enough(const Finding *finding)
{
    Paging paging = finding->question->paging;
    return finding->question->needs_no_total && paging.limit && finding->total > paging.offset &&
           finding->total - paging.offset > paging.limit;
}

static bool is_judged(const StoredFile *file)
{
    return file->role == FILE_COMPILED && tree_holds(file->path);
}

/* A Query that is alone tallies only what generated code uses, and only if that code is less than
 * what it would look through. With commons more questions will come, so tallies pay unless the
 * question is about a small part of the code. */
static bool tally_would_pay(Query *query, TallyKind kind, const StoredFiles *searched)
{
    enum { SMALL_PART = 8 };
    bool is_shared = query->commons != NULL;
    if (is_shared == (kind == TALLY_ONLY_GENERATED))
        return is_shared;
    StoredFiles files = {0};
    STORE_READ(query, store_files_by_prefix, "", &files);
    size_t searched_chunks = 0;
    size_t tallied_chunks = 0;
    vector_each (file, searched)
        searched_chunks += (*file)->chunk_count;
    vector_each (file, &files)
        if (kind == TALLY_UNUSED ? is_judged(*file) : (*file)->generated)
            tallied_chunks += (*file)->chunk_count;
    vector_release(&files);
    return tallied_chunks < searched_chunks * (is_shared ? SMALL_PART : 1);
}

bool query_unused(Query *query, const UnusedQuestion *question, Results *results, Error *error)
{
    StoredFiles files = {0};
    STORE_READ(query, store_files_by_prefix, question->path, &files);
    vector_keep_if(file, &files,
                   is_judged(*file) &&
                       file_passes(*file, (FileFilter){.origin = question->origin}) &&
                       (!*question->path || path_under(question->path, (*file)->path)));
    TallyKind kind = question->only_generated ? TALLY_ONLY_GENERATED : TALLY_UNUSED;
    Finding finding = {.query = query, .question = question, .tallies = query->tallies[kind]};
    if (!finding.tallies && tally_would_pay(query, kind, &files))
        finding.tallies = tallies_take(query, kind);
    size_t done = 0;
    while (done < files.count && !has_enough(&finding))
        find_in_file(&finding, files.items[done++]);
    Result *items = results_fill(query, &finding.page, finding.total, question->paging, results);
    results->is_uncounted = done < files.count;
    for (size_t i = 0; i < finding.page.count; i++) {
        items[i].exported = items[i].symbol->flags & SYMBOL_EXPORTED;
        if (question->doubtful)
            items[i].doubt = doubt_with_line(
                query, items[i].symbol,
                judge(&finding, finding.page.items[i].entry, finding.page.items[i].file).doubt);
    }
    chunk_facts_release(&finding.facts);
    vector_release(&finding.found);
    vector_release(&finding.page);
    vector_release(&files);
    return query_check(query, error);
}
