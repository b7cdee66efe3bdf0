/* The lists in a record. It holds the first page of each, and each later page is a file of its own.
 */
#include "faces/export/site.h"

#include "faces/export/script.h"
#include "pages/parts/listing.h"
#include "query/symbols/lists.h"

#include <inttypes.h>

enum {
    PAGES_PER_QUESTION = 20,
    /* Each of a thousand fields called `next` has the same uses by name. A longer list stands only
     * on the page of the name. */
    MOST_USES_BY_NAME = 50,
    /* Each symbol of a line repeats its text, so a table on one line would cost its square. */
    LONGEST_LINE = 2000,
    EXCERPT_MARGIN = 100,
};

typedef struct {
    const char *name, *title;
    Note note;
    ListKind kind; /* LIST_COUNT for the one list of a token */
} List;

typedef struct {
    StaticSite *site;
    Buffer *json;
    uint64_t id;
    SymbolList symbols;
} PageData;

void record_add_link(StaticSite *site, Buffer *json, const Symbol *symbol)
{
    site_note_symbol(site, symbol->id);
    script_add_comma(json);
    buffer_format(json, "[\"%s\",", symbol_id_text(symbol->id).text);
    script_add_string(json, slice_of(symbol->qualified));
    buffer_add_byte(json, ']');
}

static void add_piece(Buffer *json, Slice line, size_t start, size_t end)
{
    script_add_comma(json);
    script_add_string(json, slice_range(line, start, end));
}

/* The line in pieces, of which every second one is bold. */
static void add_pieces(Buffer *json, const Result *results, size_t count)
{
    Slice line = results->text;
    bool is_cut = line.length > LONGEST_LINE;
    size_t first = results->place.column - 1;
    size_t at = is_cut && first > EXCERPT_MARGIN ? first - EXCERPT_MARGIN : 0;
    size_t stop = is_cut ? (size_t)results->end_column - 1 + EXCERPT_MARGIN : line.length;
    buffer_add_string(json, at > 0 ? "[\"…\",\"\"" : "[");
    for (const Result *result = results; result < results + count; result++) {
        size_t start = MAX(at, (size_t)result->place.column - 1);
        size_t end = (size_t)result->end_column - 1;
        if (start >= end || end > stop)
            continue;
        add_piece(json, line, at, start);
        add_piece(json, line, start, end);
        at = end;
    }
    add_piece(json, line, at, stop);
    buffer_add_string(json, stop < line.length ? ",\"\",\"…\"]" : "]");
}

/* The remark on the basis comes first, if there is one. */
static void add_roles(Buffer *json, const Result *results, size_t count, const char *remark)
{
    uint32_t roles = 0;
    for (size_t i = 0; i < count; i++)
        roles |= results[i].roles;
    buffer_add_string(json, ",[");
    if (remark)
        script_add_string(json, slice_of(remark));
    for (const RoleName *role = role_names; role < role_names + ROLE_NAME_COUNT; role++) {
        if (roles & role->role) {
            script_add_comma(json);
            script_add_string(json, slice_of(role->name));
        }
    }
    buffer_add_byte(json, ']');
}

/* [line, pieces, roles, links...] */
static void add_row(StaticSite *site, Buffer *json, const Result *results, size_t count,
                    const List *list)
{
    Note note = list->note;
    bool is_told = list->kind == LIST_USES_BY_NAME || list->kind == LIST_OTHER_DECLARATIONS;
    script_add_comma(json);
    buffer_format(json, "[%" PRIu32 ",", results->place.line);
    add_pieces(json, results, count);
    add_roles(json, results, note == NOTE_CONTAINER ? count : 0,
              is_told ? NULL : basis_remark(results->basis));
    Map added = {0};
    for (size_t i = 0; note != NOTE_NOTHING && i < count; i++) {
        const Symbol *symbol = note == NOTE_SYMBOL ? results[i].symbol : results[i].container;
        if (symbol && map_add(&added, symbol->id))
            record_add_link(site, json, symbol);
    }
    map_release(&added);
    buffer_add_byte(json, ']');
}

/* [[path, page, generated, rows...]...], with a group for each window of each file. */
static bool add_groups(StaticSite *site, Buffer *json, const Result *results, size_t count,
                       const List *list)
{
    Buffer page = {0};
    Buffer open_page = {0};
    bool is_added = true;
    buffer_add_byte(json, '[');
    for (size_t done = 0; is_added && done < count;) {
        Position place = results[done].place;
        buffer_set_length(&page, 0);
        is_added = site_name_source(site, place.path, place.line, &page);
        if (!slice_equal(buffer_slice(&page), buffer_slice(&open_page))) {
            buffer_add_string(json, done > 0 ? "],[" : "[");
            script_add_string(json, slice_of(place.path));
            buffer_format(json, ",\"%s\",%d", buffer_string(&page),
                          query_is_generated(site->query, place.path));
            buffer_set_length(&open_page, 0);
            buffer_add_slice(&open_page, buffer_slice(&page));
        }
        size_t length = listing_count_on_line(results + done, count - done);
        add_row(site, json, results + done, length, list);
        done += length;
    }
    buffer_add_string(json, "]]");
    buffer_release(&page);
    buffer_release(&open_page);
    return is_added;
}

/* Leaves it open for its groups. */
static void open_list(const PageData *record, const List *list, const Results *results)
{
    const ListRow *row = list->kind < LIST_COUNT ? &symbol_lists[list->kind] : NULL;
    buffer_format(record->json, ",\"%s\":{\"total\":%zu", list->name, results->total);
    if (row && row->reach == REACH_ELSEWHERE)
        buffer_format(record->json, ",\"files\":%zu", results->files);
    if (row && !string_equal(list->title, row->title))
        script_add_member(record->json, "title", list->title);
    buffer_add_string(record->json, ",\"groups\":");
}

/* The page that starts at `offset` in the whole list, and at `start` in `results`. */
static bool add_page(const PageData *record, const List *list, const Results *results, size_t start,
                     size_t offset)
{
    const Result *first = results->items + start;
    size_t count = MIN(results->count - start, LISTED_PER_PAGE);
    if (offset == 0) {
        open_list(record, list, results);
        bool is_added = add_groups(record->site, record->json, first, count, list);
        buffer_add_byte(record->json, '}');
        return is_added;
    }
    Arena arena = {0};
    Buffer json = {0};
    const char *name = arena_format(&arena, "pages/%s-%s-%zu", symbol_id_text(record->id).text,
                                    list->name, (offset / LISTED_PER_PAGE) + 1);
    bool is_written = add_groups(record->site, &json, first, count, list) &&
                      site_write_script(record->site, name, buffer_slice(&json));
    buffer_release(&json);
    arena_release(&arena);
    return is_written;
}

/* An empty list is left out. */
static bool add_list(const PageData *record, const List *list)
{
    Query *query = record->site->query;
    Error *error = record->site->error;
    Question question = {.kind = ASK_DEFINITIONS,
                         .reach = record->symbols.is_by_name ? REACH_EVERYWHERE : REACH_USUAL,
                         .symbols = record->symbols,
                         .paging.limit = (size_t)LISTED_PER_PAGE * PAGES_PER_QUESTION};
    Results results = {0};
    do {
        if (!(list->kind == LIST_COUNT ? query_ask(query, &question, &results, error)
                                       : query_list(query, record->symbols.items[0], list->kind,
                                                    question, &results, error)))
            return false;
        for (size_t start = 0; start < results.count; start += LISTED_PER_PAGE)
            if (!add_page(record, list, &results, start, question.paging.offset + start))
                return false;
        question.paging.offset += question.paging.limit;
    } while (results.truncated);
    return true;
}

static bool add_uses_by_name(const PageData *record, const List *list)
{
    StaticSite *site = record->site;
    const Symbol *symbol = record->symbols.items[0];
    Results totals;
    if (!query_list_totals(site->query, symbol, list->kind, &totals, site->error))
        return false;
    bool is_long =
        totals.total > MOST_USES_BY_NAME && !(symbol->flags & SYMBOL_INTERNAL && totals.files == 1);
    const Symbol *name = is_long ? query_whole_name(site->query, symbol) : symbol;
    if (name == symbol)
        return !totals.total || add_list(record, list);
    site_note_symbol(site, name->id);
    open_list(record, list, &totals);
    buffer_format(record->json, "[],\"whole\":\"%s\"}", symbol_id_text(name->id).text);
    return true;
}

/* Whether the summary leaves it possible that a list has something. */
static bool is_worth_asking(const SymbolSummary *summary, const ListRow *row)
{
    if (row->reach == REACH_ELSEWHERE || (summary->symbol->flags & SYMBOL_BY_NAME))
        return true;
    switch (row->question) {
    case ASK_DECLARATIONS:
        return summary->declarations > 0;
    case ASK_REFERENCES:
        return summary->uses > 0;
    case ASK_DERIVED:
        return summary->derived > 0;
    case ASK_OVERRIDES:
        return summary->overrides > 0;
    case ASK_OVERRIDERS:
        return summary->overriders > 0;
    default:
        return true;
    }
}

bool record_add_lists(StaticSite *site, const SymbolSummary *summary, Buffer *json)
{
    const Symbol *symbol = summary->symbol;
    PageData record = {site, json, symbol->id, {.items = &symbol, .count = 1}};
    for (ListKind kind = 0; kind < LIST_COUNT; kind++) {
        const ListRow *row = &symbol_lists[kind];
        List list = {row->name, list_title(kind, symbol), listing_note_of(row->question), kind};
        if (is_worth_asking(summary, row) &&
            !(kind == LIST_USES_BY_NAME ? add_uses_by_name : add_list)(&record, &list))
            return false;
    }
    return true;
}

bool record_add_definitions(StaticSite *site, uint64_t key, SymbolList symbols, Buffer *json)
{
    return add_list(&(PageData){site, json, key, symbols},
                    &(List){.name = "definitions", .note = NOTE_SYMBOL, .kind = LIST_COUNT});
}
