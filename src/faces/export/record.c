/* What a symbol's or a token's page shows, as JSON. assets/export-data.js has the types. A record
 * holds the first page of each list, and each later page is a file of its own. */
#include "faces/export/site.h"

#include "faces/export/script.h"
#include "query/core/results.h"

#include <inttypes.h>

enum {
    RESULTS_PER_PAGE = 500,
    PAGES_PER_QUESTION = 20,
    /* Each symbol of a line repeats its text, so a table on one line would cost its square. */
    LONGEST_LINE = 2000,
    EXCERPT_MARGIN = 100,
};

/* The symbol that stands beside a line. */
typedef enum { BESIDE_NOTHING, BESIDE_SYMBOL, BESIDE_CONTAINER } Beside;

typedef struct {
    const char *name;
    QuestionKind question;
    Beside beside;
} List;

static const List symbol_lists[] = {
    {"definitions", ASK_DEFINITIONS, BESIDE_NOTHING},
    {"bases", ASK_BASES, BESIDE_SYMBOL},
    {"derived", ASK_DERIVED, BESIDE_SYMBOL},
    {"overrides", ASK_OVERRIDES, BESIDE_SYMBOL},
    {"overriders", ASK_OVERRIDERS, BESIDE_SYMBOL},
    {"declarations", ASK_DECLARATIONS, BESIDE_NOTHING},
    {"references", ASK_REFERENCES, BESIDE_CONTAINER},
};

static const List token_list = {"definitions", ASK_DEFINITIONS, BESIDE_SYMBOL};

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
static void add_link(Buffer *json, const Symbol *symbol)
{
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

static void add_roles(Buffer *json, const Result *results, size_t count)
{
    uint32_t roles = 0;
    for (size_t i = 0; i < count; i++)
        roles |= results[i].roles;
    buffer_add_string(json, ",[");
    for (const RoleName *role = role_names; role < role_names + ROLE_NAME_COUNT; role++) {
        if (roles & role->role) {
            script_add_comma(json);
            script_add_string(json, slice_of(role->name));
        }
    }
    buffer_add_byte(json, ']');
}

/* [line, pieces, roles, links...] */
static void add_row(Buffer *json, const Result *results, size_t count, Beside beside)
{
    script_add_comma(json);
    buffer_format(json, "[%" PRIu32 ",", results->place.line);
    add_pieces(json, results, count);
    add_roles(json, results, beside == BESIDE_CONTAINER ? count : 0);
    Map added = {0};
    for (size_t i = 0; beside != BESIDE_NOTHING && i < count; i++) {
        const Symbol *symbol = beside == BESIDE_SYMBOL ? results[i].symbol : results[i].container;
        if (symbol && map_add(&added, symbol->id))
            add_link(json, symbol);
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
static bool add_groups(const StaticSite *site, Buffer *json, const Result *results, size_t count,
                       Beside beside)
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
        add_row(json, results + done, length, beside);
        done += length;
    }
    buffer_add_string(json, "]]");
    buffer_release(&page);
    buffer_release(&open_page);
    return is_added;
}

/* The page that starts at `offset` in the whole list, and at `start` in `results`. */
static bool add_page(const PageData *record, const List *list, const Results *results, size_t start,
                     size_t offset)
{
    const Result *first = results->items + start;
    size_t count = MIN(results->count - start, RESULTS_PER_PAGE);
    if (offset == 0) {
        buffer_format(record->json, ",\"%s\":{\"total\":%zu,\"groups\":", list->name,
                      results->total);
        bool is_added = add_groups(record->site, record->json, first, count, list->beside);
        buffer_add_byte(record->json, '}');
        return is_added;
    }
    Arena arena = {0};
    Buffer json = {0};
    const char *name = arena_format(&arena, "pages/%s-%s-%zu", symbol_id_text(record->id).text,
                                    list->name, (offset / RESULTS_PER_PAGE) + 1);
    bool is_written = add_groups(record->site, &json, first, count, list->beside) &&
                      site_write_script(record->site, name, buffer_slice(&json));
    buffer_release(&json);
    arena_release(&arena);
    return is_written;
}

/* An empty list is left out. */
static bool add_list(const PageData *record, const List *list)
{
    Question question = {.kind = list->question,
                         .symbols = record->symbols,
                         .paging.limit = (size_t)RESULTS_PER_PAGE * PAGES_PER_QUESTION};
    Results results = {0};
    do {
        if (!query_ask(record->site->query, &question, &results, record->site->error))
            return false;
        for (size_t start = 0; start < results.count; start += RESULTS_PER_PAGE)
            if (!add_page(record, list, &results, start, question.paging.offset + start))
                return false;
        question.paging.offset += question.paging.limit;
    } while (results.truncated);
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
static bool is_worth_asking(const SymbolSummary *summary, QuestionKind question)
{
    switch (question) {
    case ASK_DEFINITIONS: /* which would give the declarations if there are none */
        return summary->definitions > 0;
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

bool record_symbol(StaticSite *site, const SymbolSummary *summary, Buffer *json)
{
    const Symbol *symbol = summary->symbol;
    buffer_add_byte(json, '{');
    add_text(json, "kind", symbol_kind_name(symbol->kind));
    add_text(json, "name", symbol->qualified);
    add_text(json, "signature", summary->signature);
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
    for (const List *list = symbol_lists; list < symbol_lists + COUNT_OF(symbol_lists); list++)
        if (is_worth_asking(summary, list->question) && !add_list(&record, list))
            return false;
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
    PageData record = {site, json, token->key, {.items = symbols.items, .count = symbols.count}};
    add_token_heading(json, record.symbols);
    size_t without_list = json->length;
    is_added = is_added && add_list(&record, &token_list);
    /* Those that the compiler itself provides stand in no file. */
    if (json->length == without_list) {
        buffer_add_string(json, ",\"homeless\":[");
        vector_each (symbol, &symbols)
            add_link(json, *symbol);
        buffer_add_byte(json, ']');
    }
    buffer_add_byte(json, '}');
    vector_release(&symbols);
    return is_added;
}
