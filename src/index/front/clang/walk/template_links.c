/* Records which names the text of each template leads to: see NameLink in prelude/check/record.h.
 * The text is lexed, as libclang has no cursors for much of it.
 *
 * A *trial* is code that is only tried, as in `decltype(f(x))`, and so is no call of the walk's. */
#include "index/front/clang/walk/extractor.h"

#include "base/hash.h"
#include "text/words.h"

#include <stdio.h>

enum { DEEPEST_MACRO = 4 };

/* The condition of a template's Extent has its name above these bits. */
enum { TEXT_IS_BODY = 1, TEXT_IS_CLASS = 2, TEXT_IS_ALIAS = 4, TEXT_BITS = 3 };

/* How far the lexing of one template has come. */
typedef struct {
    uint32_t from; /* the name that the text at hand belongs to */
    bool in_tree, is_body, is_class, is_alias;
    bool only_measures; /* the trial is a sizeof in an alias, where an error is final too */
    uint32_t alias;     /* its own name, where `from` is that of its resolving */
    bool is_friend;
    bool is_past_head;       /* so an error in a trial is final, and chooses nothing */
    Slice second_last, last; /* tokens */
    size_t depth;            /* of parentheses */
    size_t trial_depth;      /* one more than that around the trial; 0 outside any */
} LinkScan;

bool is_template_name(Extractor *extractor, uint32_t name)
{
    const Numbers *templates = &extractor->record->templates;
    while (extractor->templates_read < templates->count)
        map_add(&extractor->template_names, templates->items[extractor->templates_read++]);
    return map_has(&extractor->template_names, name);
}

void add_link(Extractor *extractor, NameLink link)
{
    if (link.from != link.to &&
        map_add(
            &extractor->seen,
            hash_add_number(map_pair(link.from, link.to),
                            map_pair(link.is_exposed, link.in_tree + (2U * link.is_only_named)))))
        vector_push(&extractor->record->links, link);
}

uint32_t marked_name(Extractor *extractor, const char *class, Slice name, char mark)
{
    Buffer *text = &extractor->scratch;
    buffer_set_length(text, 0);
    if (class)
        buffer_format(text, "%s::", class);
    buffer_add(text, name.data, name.length);
    buffer_add(text, &mark, 1);
    return trace_name(&extractor->record->trace, buffer_slice(text));
}

uint32_t function_name(Extractor *extractor, const Entity *function, char mark)
{
    const char *class = is_class_member(function) ? function->scope->symbol.name : NULL;
    return marked_name(extractor, class, slice_of(function->symbol.name), mark);
}

void note_template_text(Extractor *extractor, CXCursor cursor, uint32_t name)
{
    if (cursor.kind != CXCursor_CompoundStmt && !is_template_name(extractor, name))
        vector_push(&extractor->record->templates, name);
    CXSourceRange extent = clang_getCursorExtent(cursor);
    FileOffset start = locator_site(extractor->locator, clang_getRangeStart(extent));
    FileOffset end = locator_site(extractor->locator, clang_getRangeEnd(extent));
    uint64_t condition = (uint64_t)name << TEXT_BITS;
    if (cursor.kind == CXCursor_CompoundStmt)
        condition |= TEXT_IS_BODY;
    if (cursor.kind == CXCursor_ClassTemplate ||
        cursor.kind == CXCursor_ClassTemplatePartialSpecialization)
        condition |= TEXT_IS_CLASS;
    if (cursor.kind == CXCursor_TypeAliasTemplateDecl)
        condition |= TEXT_IS_ALIAS;
    if (start.file == end.file && start.file != NONE)
        vector_push(&extractor->template_texts,
                    (Extent){start.file, start.offset, MAX(end.offset, start.offset + 1),
                             .condition = condition});
}

/* A body's own calls show in its instantiations, so there only `requires` begins a trial. */
static void follow_trials(const Extractor *extractor, LinkScan *scan, Slice token)
{
    bool is_to_the_end =
        extractor->has_constraints && (slice_is(token, "requires") || slice_is(token, "concept"));
    if (!scan->trial_depth && is_to_the_end)
        scan->trial_depth = SIZE_MAX;
    if (slice_is(token, "(")) {
        scan->depth++;
        if (!scan->trial_depth && !scan->is_body &&
            list_has("decltype noexcept sizeof", scan->last)) {
            scan->trial_depth = scan->depth;
            scan->only_measures = scan->is_alias && slice_is(scan->last, "sizeof");
        }
    } else if (scan->depth && slice_is(token, ")")) {
        if (scan->depth == scan->trial_depth)
            scan->trial_depth = 0;
        scan->depth--;
    } else if (scan->is_class && !scan->depth && slice_is(token, "{")) {
        scan->is_past_head = true;
        scan->trial_depth = 0;
    }
}

static bool follows_std(const LinkScan *scan)
{
    return slice_is(scan->last, "::") && slice_is(scan->second_last, "std");
}

static void link_to(Extractor *extractor, const LinkScan *scan, uint32_t name)
{
    add_link(extractor, (NameLink){scan->from, name, .in_tree = scan->in_tree});
}

static void link_call(Extractor *extractor, const LinkScan *scan, Slice function)
{
    if (!follows_std(scan))
        link_to(extractor, scan, marked_name(extractor, NULL, function, MARK_TRIED));
    link_to(extractor, scan, marked_name(extractor, NULL, function, MARK_SIGNATURE));
    if (scan->is_class) {
        const char *class = trace_name_text(&extractor->record->trace, scan->from);
        link_to(extractor, scan, marked_name(extractor, class, function, MARK_SIGNATURE));
    }
}

/* Some signs are also parts of types, where they do not follow an operand or open an expression. */
static bool is_operator(const LinkScan *scan, Slice sign, char next)
{
    if (!strchr("<>&*", *sign.data))
        return !strchr("(){}[];,.:?", *sign.data) && !slice_is(sign, "->");
    bool is_spaced = sign.data[-1] == ' ' && next == ' ';
    return is_spaced || strchr(*sign.data == '&' ? ")" : "(){", *scan->last.data);
}

static void link_trial(Extractor *extractor, const LinkScan *scan, Slice text, TokenKind kind,
                       char next)
{
    if (kind == TOKEN_PUNCTUATION && is_operator(scan, text, next)) {
        char name[sizeof "operator<=>"];
        snprintf(name, sizeof name, "operator%.*s", (int)text.length, text.data);
        link_call(extractor, scan, slice_of(name));
    }
    if (kind != TOKEN_WORD || word_is_keyword(text) || list_has(". ->", scan->last))
        return;
    if (next == '(' || next == '<')
        link_call(extractor, scan, text);
    else if (scan->in_tree)
        add_link(extractor, (NameLink){scan->from, trace_name(&extractor->record->trace, text),
                                       true, .is_only_named = true});
    if (scan->in_tree && !scan->is_past_head && !scan->only_measures)
        link_to(extractor, scan, recorded_name(extractor, ANY_PROBE));
}

static uint32_t resolving_of(Extractor *extractor, uint32_t alias)
{
    const char *name = trace_name_text(&extractor->record->trace, alias);
    return marked_name(extractor, NULL, slice_of(name), MARK_RESOLVED);
}

/* The lexer stands after the template's name. A trial may look into whatever it names. */
static void link_template(Extractor *extractor, const LinkScan *scan, NameLink link, Lexer lexer)
{
    Slice next = lexer_pass_arguments(&lexer) ? lexer_take(&lexer) : slice_of("<");
    link.is_only_named = scan->is_friend || (!scan->trial_depth && list_has("* & &&", next));
    if (scan->is_alias && (!next.length || slice_is(next, ";"))) {
        add_link(extractor,
                 (NameLink){scan->from, resolving_of(extractor, link.to), .in_tree = link.in_tree});
        link.from = scan->alias;
    }
    add_link(extractor, link);
}

static void scan_token(Extractor *extractor, LinkScan *scan, const Lexer *lexer, Token token,
                       unsigned depth)
{
    Trace *trace = &extractor->record->trace;
    Slice text = token_text(lexer->text, token);
    follow_trials(extractor, scan, text);
    if (scan->trial_depth)
        link_trial(extractor, scan, text, token.kind,
                   lexer->text.data[MIN(lexer->at, lexer->text.length - 1)]);
    bool stays_in_tree = scan->in_tree && !follows_std(scan);
    scan->second_last = scan->last;
    scan->last = text;
    if (slice_is(text, "friend") || slice_is(text, ";") || slice_is(text, "{"))
        scan->is_friend = token.kind == TOKEN_WORD;
    if (token.kind != TOKEN_WORD)
        return;
    uint32_t name = trace_name(trace, text);
    if (is_template_name(extractor, name) && !(scan->is_alias && name == scan->alias))
        link_template(extractor, scan, (NameLink){scan->from, name, .in_tree = stays_in_tree},
                      *lexer);
    uint32_t macro = trace->defined.items[name];
    if (macro == NONE || depth == DEEPEST_MACRO ||
        trace->macros.items[macro].origin != ORIGIN_TREE ||
        !map_add(&extractor->seen, hash_add_number(map_pair(scan->from, macro), 2)))
        return;
    const Macro *known = &trace->macros.items[macro];
    Slice body = {arena_string(&extractor->arena, trace->strings.items + known->text),
                  known->length};
    Lexer inner = lexer_start(body, 0);
    while ((token = lexer_next_code(&inner)).kind != TOKEN_END)
        scan_token(extractor, scan, &inner, token, depth + 1);
}

static LinkScan start_scan(Extractor *extractor, const Extent *text, uint32_t offset)
{
    bool is_class = text->condition & TEXT_IS_CLASS;
    LinkScan scan = {.from = (uint32_t)(text->condition >> TEXT_BITS),
                     .in_tree = extractor->record->trace.files.items[text->file].in_tree,
                     .is_body = text->condition & TEXT_IS_BODY,
                     .is_class = is_class,
                     .is_alias = text->condition & TEXT_IS_ALIAS,
                     .is_past_head = is_class && offset > text->start,
                     .last = slice_of(";")};
    if (scan.is_alias) {
        scan.alias = scan.from;
        scan.from = resolving_of(extractor, scan.alias);
        add_link(extractor, (NameLink){scan.alias, scan.from, .in_tree = scan.in_tree});
    }
    return scan;
}

void link_templates(Extractor *extractor)
{
    Extents *texts = &extractor->template_texts;
    extents_sort(texts);
    vector_each (outermost, texts) {
        if (outermost->outer != NONE)
            continue;
        Lexer lexer = lexer_at(extractor, (FileOffset){outermost->file, outermost->start});
        const Extent *current = NULL;
        LinkScan scan = {0};
        for (Token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END &&
                          token.offset < outermost->end;) {
            const Extent *text = extents_find(texts, (FileOffset){outermost->file, token.offset});
            if (text != current)
                scan = start_scan(extractor, text, token.offset);
            current = text;
            scan_token(extractor, &scan, &lexer, token, 0);
        }
    }
}
