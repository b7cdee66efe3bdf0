/* What a symbol's or a token's page shows, as JSON. assets/export-data.js has the types. A record
 * holds the first page of each list, and each later page is a file of its own. */
#include "faces/export/site.h"

#include "faces/export/script.h"
#include "query/macros/expansion.h"
#include "query/symbols/lists.h"

#include <inttypes.h>

enum {
    RESULTS_PER_PAGE = 500,
    PAGES_PER_QUESTION = 20,
    /* Each of a thousand fields called `next` has the same uses by name. A longer list stands only
     * on the page of the name. */
    MOST_USES_BY_NAME = 50,
    /* Each symbol of a line repeats its text, so a table on one line would cost its square. */
    LONGEST_LINE = 2000,
    EXCERPT_MARGIN = 100,
};

/* The symbol that stands beside a line. */
typedef enum { BESIDE_NOTHING, BESIDE_SYMBOL, BESIDE_CONTAINER } Beside;

typedef struct {
    const char *name, *title;
    Beside beside;
    ListKind kind; /* LIST_COUNT for the one list of a token */
} List;

typedef struct {
    StaticSite *site;
    Buffer *json;
    uint64_t id;
    SymbolList symbols;
} PageData;

/* An empty text is left out. */
static void add_text(Buffer *json, const char *key, const char *text)
{
    if (!text || !*text)
        return;
    script_add_comma(json);
    buffer_format(json, "\"%s\":", key);
    script_add_string(json, slice_of(text));
}

/* [id, qualified name] */
static void add_link(StaticSite *site, Buffer *json, const Symbol *symbol)
{
    site_note_symbol(site, symbol->id);
    script_add_comma(json);
    buffer_format(json, "[\"%s\",", symbol_id_text(symbol->id).text);
    script_add_string(json, slice_of(symbol->qualified));
    buffer_add_byte(json, ']');
}

/* ---- Lists ---- */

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
    Beside beside = list->beside;
    bool is_told = list->kind == LIST_USES_BY_NAME || list->kind == LIST_OTHER_DECLARATIONS;
    script_add_comma(json);
    buffer_format(json, "[%" PRIu32 ",", results->place.line);
    add_pieces(json, results, count);
    add_roles(json, results, beside == BESIDE_CONTAINER ? count : 0,
              is_told ? NULL : basis_remark(results->basis));
    Map added = {0};
    for (size_t i = 0; beside != BESIDE_NOTHING && i < count; i++) {
        const Symbol *symbol = beside == BESIDE_SYMBOL ? results[i].symbol : results[i].container;
        if (symbol && map_add(&added, symbol->id))
            add_link(site, json, symbol);
    }
    map_release(&added);
    buffer_add_byte(json, ']');
}

static size_t count_on_line(const Result *results, size_t count)
{
    size_t length = 1;
    while (length < count && results[length].place.line == results->place.line &&
           string_equal(results[length].place.path, results->place.path))
        length++;
    return length;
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
        size_t length = count_on_line(results + done, count - done);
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
        add_text(record->json, "title", list->title);
    buffer_add_string(record->json, ",\"groups\":");
}

/* The page that starts at `offset` in the whole list, and at `start` in `results`. */
static bool add_page(const PageData *record, const List *list, const Results *results, size_t start,
                     size_t offset)
{
    const Result *first = results->items + start;
    size_t count = MIN(results->count - start, RESULTS_PER_PAGE);
    if (offset == 0) {
        open_list(record, list, results);
        bool is_added = add_groups(record->site, record->json, first, count, list);
        buffer_add_byte(record->json, '}');
        return is_added;
    }
    Arena arena = {0};
    Buffer json = {0};
    const char *name = arena_format(&arena, "pages/%s-%s-%zu", symbol_id_text(record->id).text,
                                    list->name, (offset / RESULTS_PER_PAGE) + 1);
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
                         .paging.limit = (size_t)RESULTS_PER_PAGE * PAGES_PER_QUESTION};
    Results results = {0};
    do {
        if (!(list->kind == LIST_COUNT ? query_ask(query, &question, &results, error)
                                       : query_list(query, record->symbols.items[0], list->kind,
                                                    question, &results, error)))
            return false;
        for (size_t start = 0; start < results.count; start += RESULTS_PER_PAGE)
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

/* ---- Symbols and tokens ---- */

static void add_measure(Buffer *json, const char *key, uint64_t bits, bool as_bits)
{
    buffer_format(json, ",\"%s\":[%" PRIu64 ",\"%s\"]", key, as_bits ? bits : bits / 8,
                  as_bits ? "bit" : "byte");
}

static bool add_doubt(const StaticSite *site, Buffer *json, Doubt doubt)
{
    add_text(json, "doubt", doubt_phrase(doubt.kind));
    if (!doubt.place.path)
        return true;
    buffer_add_string(json, ",\"doubtPlace\":[");
    script_add_string(json, slice_of(doubt.place.path));
    buffer_add_string(json, ",\"");
    bool is_named = site_name_source(site, doubt.place.path, doubt.place.line, json);
    buffer_format(json, "\",%" PRIu32 "]", doubt.place.line);
    return is_named;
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

static Beside beside_of(QuestionKind question)
{
    if (question == ASK_REFERENCES)
        return BESIDE_CONTAINER;
    return question == ASK_DEFINITIONS || question == ASK_DECLARATIONS ? BESIDE_NOTHING
                                                                       : BESIDE_SYMBOL;
}

bool record_symbol(StaticSite *site, const SymbolSummary *summary, Buffer *json)
{
    const Symbol *symbol = summary->symbol;
    Slice definition;
    if (!query_macro_definition(site->query, symbol, &definition, site->error))
        return false;
    buffer_add_byte(json, '{');
    add_text(json, "kind", symbol_kind_name(symbol->kind));
    add_text(json, "name", symbol->qualified);
    add_text(json, "basis", basis_remark(symbol_basis(summary)));
    add_text(json, "signature", definition.length ? definition.data : summary->signature);
    add_text(json, "doc", summary->doc_comment);
    add_text(json, "value", summary->value);
    if (summary->has_size)
        add_measure(json, "size", summary->size_bits, summary->is_bit_field);
    if (summary->has_offset)
        add_measure(json, "offset", summary->offset_bits, summary->is_bit_field);
    if (summary->unreferenced)
        buffer_add_string(json, ",\"unreferenced\":true");
    if (summary->doubt.kind != DOUBT_NONE && !add_doubt(site, json, summary->doubt))
        return false;

    PageData record = {site, json, symbol->id, {.items = &symbol, .count = 1}};
    for (ListKind kind = 0; kind < LIST_COUNT; kind++) {
        const ListRow *row = &symbol_lists[kind];
        List list = {row->name, list_title(kind, symbol), beside_of(row->question), kind};
        if (is_worth_asking(summary, row) &&
            !(kind == LIST_USES_BY_NAME ? add_uses_by_name : add_list)(&record, &list))
            return false;
    }
    buffer_add_byte(json, '}');
    return true;
}

static void add_token_heading(Buffer *json, SymbolList symbols)
{
    const char *name = symbols.count ? symbols.items[0]->name : NULL;
    for (size_t i = 1; name && i < symbols.count; i++)
        if (!string_equal(symbols.items[i]->name, name))
            name = NULL;
    buffer_format(json, "{\"count\":%zu", symbols.count);
    add_text(json, "name", name);
    add_text(json, "basis", basis_remark(symbols.is_by_name ? BASIS_NAME : BASIS_BUILT));
}

bool record_token(StaticSite *site, const TokenSymbols *token, Buffer *json)
{
    VECTOR(const Symbol *) symbols = {0};
    bool is_added = true;
    for (size_t i = 0; is_added && i < token->count; i++) {
        const Symbol *symbol = NULL;
        is_added = query_symbol(site->query, token->symbols[i], &symbol, site->error);
        if (symbol)
            vector_push(&symbols, symbol);
    }
    PageData record = {
        site,
        json,
        token->key,
        {.items = symbols.items, .count = symbols.count, .is_by_name = token->is_by_name}};
    add_token_heading(json, record.symbols);
    size_t without_list = json->length;
    is_added =
        is_added &&
        add_list(&record,
                 &(List){.name = "definitions", .beside = BESIDE_SYMBOL, .kind = LIST_COUNT});
    /* Those that the compiler itself provides stand in no file. */
    if (json->length == without_list) {
        buffer_add_string(json, ",\"homeless\":[");
        vector_each (symbol, &symbols)
            add_link(site, json, *symbol);
        buffer_add_byte(json, ']');
    }
    buffer_add_byte(json, '}');
    vector_release(&symbols);
    return is_added;
}
