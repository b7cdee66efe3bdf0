/* Reads a target, and finds the symbols that it names. A single colon parts its fields, and a
 * double one belongs to a name. Fields are taken from the right, so a path may hold colons. */
#include "query/core/target.h"

#include "query/browse/outline.h"
#include "query/names/internal.h"
#include "text/lexer.h"

char *target_cut_last_field(char *text)
{
    for (size_t end = strlen(text); end > 0; end--) {
        size_t start = end;
        while (start > 0 && text[start - 1] == ':')
            start--;
        if ((end - start) % 2) {
            text[start] = '\0';
            return text + start + 1;
        }
        if (start < end)
            end = start + 1;
    }
    return NULL;
}

/* A number too large for any file becomes the largest. */
static bool parse_number(const char *text, uint32_t *number)
{
    if (!*text || text[strspn(text, "0123456789")])
        return false;
    unsigned long long value = strtoull(text, NULL, 10);
    *number = (uint32_t)MIN(value, UINT32_MAX);
    return true;
}

/* An enum that is not scoped is no part of its enumerators' names, but may stand before them. */
static bool is_called_through_enum(Query *query, const StoredSymbol *stored, const char *name)
{
    size_t suffix = strlen("::") + strlen(stored->symbol.name);
    if (stored->symbol.kind != KIND_ENUMERATOR || strlen(name) <= suffix)
        return false;
    Hit definition = hits_first(query, entry_adopt(query, stored), ROLE_DEFINITION);
    const SymbolEntry *owner = entry_find(query, definition.container);
    return owner &&
           symbol_is_called(&owner->symbol,
                            arena_slice(&query->answers, (Slice){name, strlen(name) - suffix}));
}

static void add_by_name(Query *query, const char *name, Entries *entries)
{
    /* The plain name may start after any `::`, as in `Text::operator std::string`. */
    StoredSymbols named = {0};
    STORE_READ(query, store_symbols_named, name, &query->answers, &named);
    for (const char *at = strstr(name, "::"); at; at = strstr(at + 2, "::"))
        STORE_READ(query, store_symbols_named, at + 2, &query->answers, &named);
    vector_each (stored, &named)
        if (symbol_is_called(&stored->symbol, name) || is_called_through_enum(query, stored, name))
            vector_push(entries, entry_adopt(query, stored));
    vector_release(&named);
}

/* Appends the symbols called `name` that have an occurrence with one of `roles` in a part of a
 * file, and says whether there were any. */
static bool add_in_range(Query *query, const StoredFile *file, Span range, const char *name,
                         uint32_t roles, Entries *entries)
{
    size_t before = entries->count;
    for (uint32_t chunk = stored_chunk_of_offset(file, range.start);
         chunk < file->chunk_count && file->chunks[chunk].offset < range.end; chunk++) {
        const ChunkFacts *facts = chunk_facts(query, file, chunk);
        vector_each (occurrence, &facts->occurrences) {
            if (occurrence->offset < range.start || occurrence->offset >= range.end ||
                !(occurrence->roles & roles))
                continue;
            EntryList meanings = meanings_of(query, occurrence->symbol);
            for (size_t i = 0; i < meanings.count; i++)
                if (symbol_is_called(&meanings.items[i]->symbol, name))
                    vector_push(entries, meanings.items[i]);
        }
    }
    return entries->count > before;
}

static bool is_defined_in(Query *query, const SymbolEntry *entry, const StoredFile *file)
{
    SymbolPlaces places = {0};
    STORE_READ(query, store_places, entry->symbol.id, HOLDS_DEFINITION, &query->answers, &places);
    bool found = false;
    vector_each (place, &places)
        found = found || place->file == file;
    vector_release(&places);
    return found;
}

/* FILE:NAME. Looking through the file is the last resort: it finds what is only declared there,
 * and local symbols, which cannot be found by name. */
static void add_in_file(Query *query, const StoredFile *file, const char *name, Entries *entries)
{
    Entries named = {0};
    add_by_name(query, name, &named);
    vector_each (entry, &named)
        if (is_defined_in(query, *entry, file))
            vector_push(entries, *entry);
    vector_release(&named);
    Span whole = {.end = file->size};
    if (!entries->count && !add_in_range(query, file, whole, name, ROLE_DEFINITION, entries))
        add_in_range(query, file, whole, name, ROLE_DECLARATION, entries);
    if (!entries->count)
        add_named_by_tags(query, name, file, entries);
}

static void add_at_offset(Query *query, const StoredFile *file, uint32_t offset, Entries *entries)
{
    const ChunkFacts *facts = chunk_facts(query, file, stored_chunk_of_offset(file, offset));
    Hits hits = {0};
    token_hits(query, facts->occurrences.items, facts->occurrences.count, offset, &hits);
    vector_each (hit, &hits)
        vector_push(entries, hit->entry);
    vector_release(&hits);
}

/* Gives whether only the word's name found them. */
static bool add_at_column(Query *query, const StoredFile *file, uint32_t number, uint32_t column,
                          Entries *entries)
{
    Line line = line_of_number(query, file, number);
    if (column < 1 || column > line.text.length)
        return false;
    add_at_offset(query, file, line.start + column - 1, entries);
    if (entries->count)
        return false;
    add_named_at(query, file, line.start + column - 1, entries);
    return entries->count > 0;
}

/* Whether `name` stands at `at`, and is not just part of a longer word. */
static bool stands_at(Slice text, size_t at, Slice name)
{
    size_t end = at + name.length;
    return slice_equal(slice_range(text, at, end), name) &&
           !(at > 0 && is_word_byte(text.data[at - 1]) && is_word_byte(text.data[at])) &&
           !(end < text.length && is_word_byte(text.data[end - 1]) && is_word_byte(text.data[end]));
}

/* Only a word that some occurrence covers is looked up, since that takes a pass over them all. */
static void add_first_word(Query *query, const StoredFile *file, Line line, Slice word,
                           Entries *entries)
{
    const ChunkFacts *facts = chunk_facts(query, file, stored_chunk_of_offset(file, line.start));
    uint32_t at = line.start;
    vector_each (occurrence, &facts->occurrences)
        for (at = MAX(at, occurrence->offset);
             at - occurrence->offset < occurrence->length && !entries->count; at++)
            if (stands_at(line.text, at - line.start, word))
                add_at_offset(query, file, at, entries);
}

/* FILE:LINE:NAME: the first such word that names anything. Failing that, any symbol of that name on
 * the line, which finds qualified names and the symbols that no token spells. */
static void add_on_line(Query *query, const StoredFile *file, uint32_t number, const char *name,
                        Entries *entries)
{
    Line line = line_of_number(query, file, number);
    if (!strstr(name, "::"))
        add_first_word(query, file, line, slice_of(name), entries);
    Span range = {.start = line.start, .end = line.start + (uint32_t)line.text.length};
    if (!entries->count)
        add_in_range(query, file, range, name, ROLE_DEFINITION | ROLE_DECLARATION | ROLE_USE,
                     entries);
    for (size_t at = 0; !entries->count && at < line.text.length; at++) {
        line = line_of_number(query, file, number);
        if (stands_at(line.text, at, slice_of(name)))
            add_named_at(query, file, line.start + (uint32_t)at, entries);
    }
}

/* FILE:LINE: the innermost definitions that hold the line. */
static bool add_around_line(Query *query, const StoredFile *file, uint32_t line, Entries *entries,
                            Error *error)
{
    Outline outline;
    if (!query_outline(query, file->path, line, 1, &outline, error))
        return false;
    vector_each (item, &outline) {
        /* One that is named on the line counts beside its members, as in `struct p { int x; };`. */
        bool has_inner = item + 1 < outline.items + outline.count && item[1].parent == item;
        if (item->symbol->kind != KIND_NAMESPACE && (!has_inner || item->name.line == line))
            vector_push(entries, entry_of(item->symbol));
    }
    return true;
}

static bool add_by_id(Query *query, const char *text, Entries *entries, Error *error)
{
    SymbolId id = 0;
    if (!symbol_id_parse(text, &id))
        return error_set(error, "'%s' is no id: one has 16 hexadecimal digits", text);
    EntryList meanings = meanings_of(query, id);
    for (size_t i = 0; i < meanings.count; i++)
        vector_push(entries, meanings.items[i]);
    return true;
}

/* A target with a file. A line or a column is 0 if it has none, and FILE:LINE has no name. */
typedef struct {
    const char *file, *name;
    uint32_t line, column;
} Fields;

/* `head` is all but the last field. */
static bool parse_fields(const char *target, char *head, const char *last, Fields *fields,
                         Error *error)
{
    *fields = (Fields){.file = head, .name = last};
    char *colon = strrchr(head, ':');
    bool has_line = colon && parse_number(colon + 1, &fields->line);
    if (has_line)
        *colon = '\0';
    bool has_column = has_line && parse_number(last, &fields->column);
    if (!has_line && parse_number(last, &fields->line)) {
        has_line = true;
        fields->name = NULL;
    }
    if (!*head || !*last)
        return error_set(error,
                         "'%s' is no target: give NAME, FILE:NAME, FILE:LINE, FILE:LINE:NAME, "
                         "FILE:LINE:COLUMN or id:ID",
                         target);
    if ((has_line && !fields->line) || (has_column && !fields->column))
        return error_set(error, "'%s' is no target: lines and columns count from 1", target);
    return true;
}

/* NULL with an error, also if it lacks the line. */
static const StoredFile *file_of_fields(Query *query, const Fields *fields,
                                        const char *working_folder, Error *error)
{
    const char *path = NULL;
    if (!query_find_file(query, fields->file, working_folder, &path, error))
        return NULL;
    const StoredFile *file = query_file(query, path);
    if (file && fields->line <= file->lines)
        return file;
    if (query_check(query, error))
        error_format(error, "%s has no line %u: the indexed text ends at line %u", path,
                     fields->line, file ? file->lines : 0);
    return NULL;
}

static bool check_length(const char *target, Error *error)
{
    if (!*target)
        return error_set(error, "the target is empty");
    return strlen(target) <= TARGET_MOST_BYTES ||
           error_set(error, "the target has %zu bytes, and the most is %d", strlen(target),
                     TARGET_MOST_BYTES);
}

static bool add_by_fields(Query *query, const Fields *fields, const char *working_folder,
                          Entries *entries, SymbolList *how, Error *error)
{
    const StoredFile *file = file_of_fields(query, fields, working_folder, error);
    if (!file)
        return false;
    how->seen_from = fields->line ? file->path : NULL;
    if (fields->column)
        add_at_column(query, file, fields->line, fields->column, entries);
    else if (!fields->name)
        return add_around_line(query, file, fields->line, entries, error);
    else if (fields->line)
        add_on_line(query, file, fields->line, fields->name, entries);
    else
        add_in_file(query, file, fields->name, entries);
    return true;
}

static bool add_target(Query *query, const char *target, const char *working_folder,
                       Entries *entries, SymbolList *how, Error *error)
{
    if (!check_length(target, error))
        return false;
    char *head = arena_string(&query->answers, target);
    const char *last = target_cut_last_field(head);
    if (!last) {
        add_by_name(query, target, entries);
        if (!entries->count)
            add_named_by_tags(query, target, NULL, entries);
        how->is_bare_name = !strstr(target, "::");
        return true;
    }
    if (string_equal(head, "id"))
        return add_by_id(query, last, entries, error);
    Fields fields;
    return parse_fields(target, head, last, &fields, error) &&
           add_by_fields(query, &fields, working_folder, entries, how, error);
}

bool query_target(Query *query, const char *target, const char *working_folder, SymbolList *symbols,
                  Error *error)
{
    Entries entries = {0};
    SymbolList how = {0};
    bool ok = add_target(query, target, working_folder, &entries, &how, error);
    *symbols = entries_finish(query, &entries);
    symbols->is_bare_name = how.is_bare_name;
    symbols->seen_from = how.seen_from;
    return query_check(query, error) && ok;
}

bool query_symbol_or_namesake(Query *query, SymbolId id, const char *qualified,
                              const Symbol **symbol, Error *error)
{
    if (!query_symbol(query, id, symbol, error))
        return false;
    SymbolList symbols = {0};
    Error malformed;
    if (!*symbol && qualified)
        query_target(query, qualified, NULL, &symbols, &malformed);
    for (size_t i = 0; i < symbols.count && !*symbol; i++)
        if (string_equal(symbols.items[i]->qualified, qualified))
            *symbol = symbols.items[i];
    return query_check(query, error);
}

Position query_target_place(Query *query, const char *target, const char *working_folder)
{
    char *head = arena_string(&query->answers, target);
    const char *last = target_cut_last_field(head);
    const char *path = NULL;
    Fields fields;
    Error ignored;
    if (!last || !parse_fields(target, head, last, &fields, &ignored) || !fields.column ||
        !query_find_file(query, fields.file, working_folder, &path, &ignored))
        return (Position){0};
    return (Position){path, fields.line, fields.column};
}

/* The column of the first such word that names anything, else of the first at all, else 0. */
static uint32_t column_of_word(Query *query, const StoredFile *file, uint32_t number, Slice word)
{
    Line line = line_of_number(query, file, number);
    OccurrenceList named =
        occurrences_between(chunk_facts(query, file, stored_chunk_of_line(file, number)),
                            line.start, line.start + (uint32_t)line.text.length);
    for (size_t i = 0; i < named.count; i++)
        if (stands_at(line.text, named.items[i].offset - line.start, word))
            return named.items[i].offset - line.start + 1;
    for (uint32_t at = 0; at < line.text.length; at++)
        if (stands_at(line.text, at, word))
            return at + 1;
    return 0;
}

bool query_target_spot(Query *query, const char *target, const char *working_folder,
                       Position *place, Error *error)
{
    if (!check_length(target, error))
        return false;
    char *head = arena_string(&query->answers, target);
    const char *last = target_cut_last_field(head);
    Fields fields = {0};
    if (last && *head && *last && !parse_fields(target, head, last, &fields, error))
        return false;
    if (!fields.line)
        return error_set(
            error, "'%s' is no place: give FILE:LINE:COLUMN, FILE:LINE:NAME or FILE:LINE", target);
    const StoredFile *file = file_of_fields(query, &fields, working_folder, error);
    if (!file)
        return false;
    *place = (Position){file->path, fields.line, fields.column};
    if (fields.column || !fields.name)
        return true;
    place->column = column_of_word(query, file, fields.line, slice_of(fields.name));
    return query_check(query, error) &&
           (place->column || error_set(error, "line %u of %s has no word '%s'", fields.line,
                                       file->path, fields.name));
}

bool query_symbols_at(Query *query, Position place, SymbolList *symbols, Error *error)
{
    Entries entries = {0};
    const StoredFile *file = query_file(query, place.path);
    bool is_by_name = file && place.line >= 1 && place.line <= file->lines &&
                      add_at_column(query, file, place.line, place.column, &entries);
    *symbols = entries_finish(query, &entries);
    symbols->is_by_name = is_by_name;
    symbols->seen_from = file ? file->path : NULL;
    return query_check(query, error);
}
