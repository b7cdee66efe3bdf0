/* Turns hits into results, which have a line, a column and text. Also the words that users see for
 * roles, bases and handovers. */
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
