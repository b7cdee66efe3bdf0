/* Turns a question into the occurrences that it wants, and those into results. */
#include "query/core/internal.h"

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

/* Results on one line share its text with `previous`, which may be NULL. */
static Result result_of(Query *query, const Hit *hit, const Result *previous)
{
    SymbolEntry *container = entry_find(query, hit->container);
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
        .indirect = hit->indirect,
        .generated = hit->file->generated,
        .depth = hit->depth,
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

static uint32_t class_to_list(QuestionKind kind, const SymbolEntry *entry)
{
    if (kind == ASK_REFERENCES)
        return ROLE_USE;
    return kind == ASK_DECLARATIONS ? ROLE_DECLARATION : entry_home_class(entry);
}

static size_t find_occurrences(Query *query, const Question *question, Hits *page)
{
    Entries subjects = {0};
    for (size_t i = 0; i < question->symbols.count; i++)
        add_answering(query, entry_of(question->symbols.items[i]), question->kind, &subjects);
    entries_sort(&subjects);
    Wanted *wanted = arena_allocate(&query->answers, subjects.count, sizeof *wanted);
    for (size_t i = 0; i < subjects.count; i++)
        wanted[i] = (Wanted){subjects.items[i], class_to_list(question->kind, subjects.items[i])};
    HitFilter filter = {0};
    if (question->kind == ASK_REFERENCES)
        filter = (HitFilter){question->roles, question->files};
    size_t total = hits_filter(query, wanted, subjects.count, filter, question->paging, page);
    vector_release(&subjects);
    return total;
}

static void find_members(Query *query, SymbolList types, Hits *hits)
{
    for (size_t i = 0; i < types.count; i++) {
        Body body = body_read(query, entry_of(types.items[i]));
        vector_each (member, &body.members)
            vector_push(hits, member->hit);
        vector_release(&body.members);
    }
}

/* Leaves one page of the hits, and gives their total. */
static size_t keep_page(Hits *hits, Paging paging)
{
    size_t total = hits->count;
    hits->count = 0;
    for (size_t i = 0; i < total; i++)
        if (paging_holds(paging, i))
            hits->items[hits->count++] = hits->items[i];
    return total;
}

static size_t find_page(Query *query, const Question *question, Hits *page)
{
    if (question->kind == ASK_CALLERS || question->kind == ASK_CALLEES)
        calls_find(query, question, page);
    else if (question->kind == ASK_MEMBERS)
        find_members(query, question->symbols, page);
    else
        return find_occurrences(query, question, page);
    return keep_page(page, question->paging);
}

bool query_ask(Query *query, const Question *question, Results *results, Error *error)
{
    Hits page = {0};
    size_t total = find_page(query, question, &page);
    results_fill(query, &page, total, question->paging, results);
    vector_release(&page);
    return query_check(query, error);
}
