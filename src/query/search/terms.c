/* Takes a typed query apart. Filters stand before and after the text, and whatever lies between
 * them is looked for as it is. */
#include "query/search/searching.h"

#include "query/core/path_filter.h"

#include <ctype.h>

#define BLANKS " \t\r\n"
#define TEXT_MARK "text:"

typedef enum { FILTER_PATH, FILTER_EXCLUDED_PATH, FILTER_KIND, FILTER_CASE, FILTER_COUNT } Filter;

typedef struct {
    Filter filter;
    Slice value;
    const char *next; /* the word after it */
} FilterWord;

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, BLANKS);
}

/* `path::join` and a bare `case:` are code, and `path:a"` ends a string. */
static bool read_value(const char *at, FilterWord *word)
{
    bool is_quoted = *at == '"';
    word->value = (Slice){at + is_quoted, strcspn(at + is_quoted, is_quoted ? "\"" : BLANKS "\"")};
    const char *end = word->value.data + word->value.length;
    if (*at == ':' || !word->value.length || (*end == '"') != is_quoted)
        return false;
    end += is_quoted;
    word->next = skip_blanks(end);
    return !*end || word->next != end;
}

static bool read_filter(const char *at, FilterWord *word)
{
    static const char *const names[FILTER_COUNT] = {"path:", "-path:", "kind:", "case:"};
    for (word->filter = 0; word->filter < FILTER_COUNT; word->filter++)
        if (string_starts_with(at, names[word->filter]))
            return read_value(at + strlen(names[word->filter]), word);
    return false;
}

static uint32_t kinds_named(Slice name)
{
    static const struct {
        const char *name;
        uint32_t kinds;
    } groups[] = {
        {"symbol", WANTS_SYMBOLS},
        {"file", WANTS_FILES},
        {"text", WANTS_LINES},
        {"type",
         1 << KIND_CLASS | 1 << KIND_STRUCT | 1 << KIND_UNION | 1 << KIND_ENUM | 1 << KIND_TYPEDEF},
    };
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (slice_is(name, groups[i].name))
            return groups[i].kinds;
    for (SymbolKind kind = 0; kind < KIND_COUNT; kind++)
        if (slice_is(name, symbol_kind_name(kind)))
            return 1U << kind;
    return 0;
}

static bool apply_kinds(Terms *terms, const char *list, Error *error)
{
    while (*list) {
        Slice name = {list, strcspn(list, ",")};
        if (!kinds_named(name))
            return error_set(
                error,
                "kind: takes symbol, file, text, type, namespace, class, struct, union,"
                " enum, enumerator, typedef, concept, function, method, constructor,"
                " destructor, field, variable, macro, multiclass, record or defm, not '%.*s'",
                SLICE_ARGUMENTS(name));
        terms->kinds |= kinds_named(name);
        list += name.length + (list[name.length] == ',');
    }
    return true;
}

static bool apply_case(Terms *terms, const char *value, Error *error)
{
    static const char *const names[] = {
        [CASE_SMART] = "auto", [CASE_MATTERS] = "yes", [CASE_IGNORED] = "no"};
    for (terms->case_rule = 0; terms->case_rule < COUNT_OF(names); terms->case_rule++)
        if (string_equal(value, names[terms->case_rule]))
            return true;
    return error_set(error, "case: takes yes, no or auto, not '%s'", value);
}

/* Applies filters for as long as they come, and gives what follows them, or NULL for a fault. */
static const char *apply_filters(Terms *terms, const char *typed, const char *at, Arena *arena,
                                 Error *error)
{
    for (FilterWord word; read_filter(at, &word); at = word.next) {
        const char *value = arena_slice(arena, word.value);
        terms->offset = (size_t)(word.value.data - typed);
        bool is_turned = word.filter == FILTER_PATH && path_filter_is_turned(value);
        if (word.filter == FILTER_EXCLUDED_PATH || is_turned)
            vector_push(&terms->excluded_paths, value + is_turned);
        else if (word.filter == FILTER_PATH)
            vector_push(&terms->paths, value);
        else if (!(word.filter == FILTER_KIND ? apply_kinds : apply_case)(terms, value, error))
            return NULL;
    }
    return at;
}

/* The first word from which there are only filters. */
static const char *find_last_filters(const char *at)
{
    for (;; at = skip_blanks(at + strcspn(at, BLANKS))) {
        const char *rest = at;
        for (FilterWord word; read_filter(rest, &word);)
            rest = word.next;
        if (!*rest)
            return at;
    }
}

static Slice trimmed(const char *start, const char *end)
{
    return slice_trim_end((Slice){start, (size_t)(end - start)}, BLANKS);
}

/* A comment of either kind is literal text. */
static bool has_first_slash(Slice text)
{
    return text.length > 1 && text.data[0] == '/' && text.data[1] != '/' && text.data[1] != '*';
}

/* The length of the "/" or "/i" that ends a regular expression, or 0 if it is none. */
static size_t closing_length(Slice text)
{
    size_t length = slice_ends_with(text, "/i") ? 2 : slice_ends_with(text, "/");
    return has_first_slash(text) && text.length > length + 1 ? length : 0;
}

bool terms_lack_last_slash(const Terms *terms)
{
    return !terms->is_regex && !terms->is_verbatim && has_first_slash(slice_of(terms->text));
}

/* Splits `rest` into the text and the filters after it. */
static Slice find_text(Terms *terms, const char *rest, const char **filters)
{
    const char *end = rest + strlen(rest);
    *filters = end;
    if (!terms->is_regex && string_starts_with(rest, TEXT_MARK) &&
        !strchr(":", rest[strlen(TEXT_MARK)])) {
        terms->kinds |= WANTS_LINES;
        terms->is_verbatim = true;
        return slice_of(rest + strlen(TEXT_MARK));
    }
    *filters = find_last_filters(rest);
    Slice text = trimmed(rest, *filters);
    if (terms->is_regex)
        return *filters == end ? slice_of(rest) : text;
    /* What looks like a filter may be the end of a regular expression. */
    for (FilterWord word = {.next = *filters};
         !closing_length(text) && read_filter(word.next, &word);) {
        if (closing_length(trimmed(rest, word.next))) {
            *filters = word.next;
            text = trimmed(rest, word.next);
        }
    }
    size_t closing = closing_length(text);
    terms->is_regex = closing > 0;
    if (closing == 2)
        terms->case_rule = CASE_IGNORED;
    return terms->is_regex ? slice_range(text, 1, text.length - closing) : text;
}

bool terms_parse(Terms *terms, const char *typed, bool is_regex, Arena *arena, Error *error)
{
    *terms = (Terms){.text = "", .is_regex = is_regex};
    if (strlen(typed) > SEARCH_MOST_BYTES) {
        terms->offset = SEARCH_MOST_BYTES;
        return error_set(error, "the query has %zu bytes, and the most is %d", strlen(typed),
                         SEARCH_MOST_BYTES);
    }
    const char *first = skip_blanks(typed);
    const char *rest = apply_filters(terms, typed, first, arena, error);
    if (!rest)
        return false;
    const char *filters = NULL;
    Slice text = find_text(terms, is_regex && rest == first ? typed : rest, &filters);
    if (!apply_filters(terms, typed, filters, arena, error))
        return false;
    terms->text = arena_slice(arena, text);
    terms->offset = (size_t)(text.data - typed);
    if (strpbrk(terms->text, "\r\n")) {
        terms->offset += strcspn(terms->text, "\r\n");
        return error_set(error, "a search looks within one line, and the query has several");
    }
    return *terms->text || terms->kinds || terms->paths.count ||
           error_set(error, "there is nothing to search for");
}

void terms_release(Terms *terms)
{
    vector_release(&terms->paths);
    vector_release(&terms->excluded_paths);
}

/* Whether an expression tells capitals from small letters here, without spelling a capital. */
static bool asks_for_a_case(const char *at)
{
    static const char *const openings[] = {"[:upper:]", "[:lower:]", "[:^upper:]", "[:^lower:]",
                                           "\\x",       "\\o",       "\\0"};
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (string_starts_with(at, openings[i]))
            return true;
    return false;
}

bool terms_ignore_case_of_lines(const Terms *terms)
{
    if (terms->case_rule != CASE_SMART)
        return terms->case_rule == CASE_IGNORED;
    for (const char *at = terms->text; *at; at++) {
        if (terms->is_regex && asks_for_a_case(at))
            return false;
        if (terms->is_regex && at[0] == '\\' && at[1])
            at++;
        else if (isupper((unsigned char)*at))
            return false;
    }
    return true;
}

static bool fits_any(const char *path, const Strings *filters)
{
    vector_each (filter, filters)
        if (path_filter_fits(*filter, path))
            return true;
    return false;
}

bool terms_allow_path(const Terms *terms, const char *path)
{
    return (!terms->paths.count || fits_any(path, &terms->paths)) &&
           !fits_any(path, &terms->excluded_paths);
}

bool terms_allow_file(const Terms *terms, const char *path)
{
    bool is_wanted = tree_holds(path);
    vector_each (filter, &terms->paths)
        is_wanted = is_wanted || path_filter_reaches_outside(*filter, path);
    return is_wanted && terms_allow_path(terms, path);
}
