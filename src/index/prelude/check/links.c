/* Scans the text of a template for its links. It keeps a stack of the open brackets, and each word
 * is supplied to all the templates and functions whose arguments it stands in.
 *
 * A *trial* is code that is only tried, as in `decltype(f(x))`, and so is no call of the walk's. */
#include "index/prelude/check/links.h"

#include "text/lexer.h"
#include "text/words.h"

#include <stdio.h>

typedef struct {
    uint32_t name; /* whose arguments it holds, or NONE */
    char closer;
    bool is_head;  /* it follows `template` */
    bool is_trial; /* it or one around it */
    bool is_in_arguments;
    bool has_whole;         /* a parameter as it is */
    bool is_closed;         /* see has_closed_overloads */
    unsigned instance_ways; /* of the name */
} Bracket;

/* A word is supplied to the innermost brackets only, and beyond those to its own template. */
enum { MOST_RECEIVERS = 8 };
/* Any further one passes for a word that is supplied. */
enum { MOST_PARAMETERS = 64 };

typedef struct {
    LinkScanner *scanner;
    Trace *trace;
    uint32_t outline, outer;
    TextKind kind;
    VECTOR(Bracket) brackets;             /* the first stands for the whole text */
    Slice second_last, last, token, next; /* a missing one is empty */
    TokenKind token_kind, next_kind;
    uint32_t receiver;      /* the name whose arguments the next bracket holds, or NONE */
    bool is_closed;         /* of that name */
    unsigned instance_ways; /* the same */
    bool is_member;         /* the word at hand */
    bool follows_parameter; /* the last word was one */
    bool is_past_equals;    /* at the top, so a value follows */
    bool only_measures;     /* the trial is a sizeof in an alias, where an error is final */
} Scan;

void links_release(LinkScanner *scanner)
{
    map_release(&scanner->seen);
    map_release(&scanner->known);
    map_release(&scanner->standard);
    vector_release(&scanner->parameters);
}

void links_drop_outline(LinkScanner *scanner)
{
    size_t count = --scanner->record->outlines.count;
    scanner->outlines_read = MIN(scanner->outlines_read, count);
}

void links_add(LinkScanner *scanner, NameLink link)
{
    uint32_t rest = link.kind | ((uint32_t)link.ways << 8) | ((uint32_t)link.presence << 16) |
                    ((uint32_t)link.is_member << 24);
    if (map_add(&scanner->seen,
                hash_add_number(map_pair(link.outline, link.name), map_pair(link.word, rest))))
        vector_push(&scanner->record->links, link);
}

static uint64_t own_member_key(uint32_t class, uint32_t name)
{
    return ~map_pair(class, name);
}

void links_add_member(LinkScanner *scanner, uint32_t outline, uint32_t name, bool is_open)
{
    uint64_t key = own_member_key(scanner->record->outlines.items[outline].class, name);
    if (is_open || !map_has(&scanner->seen, key))
        map_put(&scanner->seen, key, is_open);
}

static uint64_t template_key(uint32_t name, unsigned way, uint32_t owner)
{
    return way == AS_SIGNATURE ? ~map_pair(name, owner) : map_pair(name, way);
}

static bool is_standard_text(const ParseRecord *record, const TemplateOutline *outline)
{
    return !outline->in_tree &&
           is_standard_name(slice_of(trace_name_text(&record->trace, outline->within)));
}

static void read_outlines(LinkScanner *scanner, size_t count)
{
    const ParseRecord *record = scanner->record;
    if (!scanner->outlines_read)
        map_reserve(&scanner->known, record->outlines.count / 2);
    for (; scanner->outlines_read < count; scanner->outlines_read++) {
        const TemplateOutline *outline = &record->outlines.items[scanner->outlines_read];
        if (!outline->is_template)
            continue;
        map_add(&scanner->known, template_key(outline->name, outline->way, outline->owner));
        if (outline->way == AS_INSTANCE && is_standard_text(record, outline))
            map_add(&scanner->standard, outline->name);
    }
}

bool links_know(LinkScanner *scanner, uint32_t name, unsigned way, uint32_t owner)
{
    read_outlines(scanner, scanner->record->outlines.count);
    return map_has(&scanner->known, template_key(name, way, owner));
}

static TemplateOutline *own_outline(const Scan *scan)
{
    return &scan->scanner->record->outlines.items[scan->outline];
}

static Bracket *innermost(const Scan *scan)
{
    return &vector_last(&scan->brackets);
}

static void use_with(Scan *scan, uint32_t name, unsigned ways, bool passes_whole)
{
    links_add(scan->scanner, (NameLink){scan->outline, name, NONE, LINK_USES, (uint8_t)ways,
                                        passes_whole ? PRESENT_WHOLE : PRESENT_NOT, false});
}

static void use(Scan *scan, uint32_t name, unsigned ways)
{
    use_with(scan, name, ways, true);
}

static void supply_to(Scan *scan, uint32_t name, uint32_t word, Presence presence)
{
    links_add(scan->scanner, (NameLink){scan->outline, name, word, LINK_SUPPLIES, AS_ANYTHING,
                                        (uint8_t)presence, scan->is_member});
}

/* A default argument also goes wherever the class does. */
static void supply(Scan *scan, uint32_t word, Presence presence)
{
    bool is_for_all = innermost(scan)->is_trial || scan->brackets.count > MOST_RECEIVERS;
    Presence within = presence;
    for (size_t up = 1; up <= MIN(scan->brackets.count, (size_t)MOST_RECEIVERS); up++) {
        const Bracket *bracket = &scan->brackets.items[scan->brackets.count - up];
        if (bracket->is_head && own_outline(scan)->class != NONE)
            links_add(scan->scanner, (NameLink){scan->outline, NONE, word, LINK_YIELDS, 0,
                                                PRESENT_AS_BASE, scan->is_member});
        is_for_all |= bracket->is_head;
        if (bracket->name == NONE || innermost(scan)->is_trial)
            continue;
        supply_to(scan, bracket->name, word, within);
        within = MIN(within, PRESENT_WITHIN);
    }
    if (is_for_all)
        supply_to(scan, own_outline(scan)->name, word, presence);
}

/* Whether the word at hand is a member or in std, so that no header of the tree overloads it. */
static bool has_closed_overloads(const Scan *scan)
{
    return slice_is(scan->last, ".") || slice_is(scan->last, "->") ||
           (slice_is(scan->last, "::") && slice_is(scan->second_last, "std"));
}

/* The ways in which the word at hand is used if it is instantiated. */
static unsigned instance_ways_of_word(const Scan *scan, uint32_t name)
{
    /* A function's outline may yet be dropped, and must not be known then. */
    read_outlines(scan->scanner, scan->outline + (own_outline(scan)->way == AS_INSTANCE));
    bool is_standard =
        map_has(&scan->scanner->standard, name) &&
        is_standard_text(scan->scanner->record, own_outline(scan)) &&
        (!list_has(":: template", scan->last) || is_standard_name(scan->second_last));
    return is_standard ? AS_INSTANCE : AS_INSTANCE | AS_OWN_INSTANCE;
}

/* A call probes, since a pointer converts to one to a base only where its class is complete. */
static void use_function(Scan *scan, uint32_t name, bool is_closed)
{
    use(scan, name, is_closed ? AS_SIGNATURE : AS_SIGNATURE | AS_TRIAL);
    own_outline(scan)->probes |= innermost(scan)->is_trial && !is_closed;
}

static uint32_t operator_name(Scan *scan, Slice sign, const char *mark)
{
    char name[sizeof "operator<=>" UNARY_MARK];
    snprintf(name, sizeof name, "operator%.*s%s", (int)MIN(sign.length, strlen("<=>")), sign.data,
             mark);
    return trace_name(scan->trace, slice_of(name));
}

static void use_operator(Scan *scan, Slice sign)
{
    use(scan, operator_name(scan, sign, ""), AS_SIGNATURE | AS_TRIAL);
}

static bool is_operand_next(const Scan *scan)
{
    return scan->next_kind != TOKEN_PUNCTUATION || list_has("( * & ! - ::", scan->next);
}

static void take_operator(Scan *scan)
{
    Slice sign = scan->token;
    if (!innermost(scan)->is_trial || list_has("; , . ... : :: ?", sign) ||
        (list_has("* & &&", sign) && !is_operand_next(scan)))
        return;
    bool is_prefix = !scan->last.length ||
                     (!is_word_byte(*scan->last.data) && !list_has(") ] >", scan->last)) ||
                     (scan->next.length && scan->next.data[-1] != ' ' && sign.data[-1] == ' ');
    bool may_follow_cast = slice_is(scan->last, ")") && sign.data[-1] != ' ';
    own_outline(scan)->strips |=
        slice_is(sign, "->") || (slice_is(sign, "*") && (is_prefix || may_follow_cast));
    if ((is_prefix || may_follow_cast) && list_has("* & + - ! ~ ++ --", sign)) {
        use(scan, operator_name(scan, sign, ""), AS_SIGNATURE);
        use(scan, operator_name(scan, sign, UNARY_MARK), AS_TRIAL);
        if (is_prefix || list_has("* &", sign))
            return;
    }
    use_operator(scan, sign);
    if (scan->scanner->rewrites_comparisons && list_has("== !=", sign))
        use_operator(scan, slice_of(*sign.data == '=' ? "!=" : "=="));
    if (scan->scanner->rewrites_comparisons && list_has("< > <= >=", sign))
        use_operator(scan, slice_of("<=>"));
}

/* The calls of a body show in its instantiations, so there only `requires` begins a trial. The
 * built-in tests that are left out refuse an incomplete class, or do not look at it. */
static bool begins_trial(const Scan *scan)
{
    return scan->kind != TEXT_BODY && slice_is(scan->token, "(") &&
           list_has("decltype noexcept sizeof __is_convertible __is_nothrow_convertible "
                    "__is_constructible __is_nothrow_constructible __is_assignable "
                    "__is_nothrow_assignable",
                    scan->last);
}

static void open_bracket(Scan *scan, char closer)
{
    Bracket around = *innermost(scan);
    bool is_trial = !around.is_trial && begins_trial(scan);
    if (is_trial)
        scan->only_measures = scan->kind == TEXT_ALIAS && slice_is(scan->last, "sizeof");
    if (around.is_trial && slice_is(scan->last, ")") && closer == ')')
        use_operator(scan, slice_of("()"));
    bool is_head = closer == '>' && slice_is(scan->last, "template");
    vector_push(&scan->brackets,
                (Bracket){scan->receiver, closer, is_head, around.is_trial || is_trial,
                          around.is_in_arguments || closer == '>', false, scan->is_closed,
                          scan->instance_ways});
    scan->receiver = NONE;
}

static bool may_hide_call(const Scan *scan)
{
    const Bracket *bracket = innermost(scan);
    return bracket->is_trial ||
           (scan->kind != TEXT_BODY && (bracket->is_in_arguments || scan->is_past_equals));
}

/* What follows `Box<T>` tells if it is instantiated. A trial may look into whatever it names. */
static void close_bracket(Scan *scan, Slice next)
{
    Bracket bracket = *innermost(scan);
    scan->brackets.count--;
    scan->receiver = NONE;
    innermost(scan)->has_whole |= bracket.has_whole && !slice_is(next, "*");
    if (bracket.closer != '>' || bracket.name == NONE)
        return;
    bool is_result = own_outline(scan)->way == AS_ALIAS && !next.length;
    bool is_only_named = is_result || (!bracket.is_trial && list_has("* & &&", next));
    use_with(scan, bracket.name, is_only_named ? AS_ALIAS : bracket.instance_ways,
             bracket.has_whole);
    if (slice_is(next, "(") && may_hide_call(scan)) {
        scan->receiver = bracket.name;
        scan->is_closed = bracket.is_closed;
        use_function(scan, bracket.name, bracket.is_closed);
    }
}

static bool is_spaced(const Scan *scan)
{
    return scan->last.length && scan->next.length && scan->token.data[-1] == ' ' &&
           scan->token.data[scan->token.length] == ' ';
}

/* False if the sign is an operator. In old C++ two lists end with `> >`. */
static bool close_arguments(Scan *scan)
{
    if (innermost(scan)->closer != '>' || !list_has("> >>", scan->token) ||
        (is_spaced(scan) && !list_has("> >>", scan->last)))
        return false;
    close_bracket(scan, scan->token.length == 1 ? scan->next : slice_of(">"));
    if (scan->token.length == 2 && innermost(scan)->closer == '>')
        close_bracket(scan, scan->next);
    return true;
}

static void take_sign(Scan *scan)
{
    Slice sign = scan->token;
    if (slice_is(scan->last, "operator") && !slice_is(sign, "(") && !slice_is(sign, "["))
        return;
    if (slice_is(sign, "(") || slice_is(sign, "[") || slice_is(sign, "{")) {
        open_bracket(scan, (char)(*sign.data == '(' ? ')' : *sign.data + 2));
    } else if (slice_is(sign, ")") || slice_is(sign, "]") || slice_is(sign, "}")) {
        while (innermost(scan)->closer == '>')
            close_bracket(scan, sign);
        if (scan->brackets.count > 1)
            close_bracket(scan, scan->next);
    } else if (slice_is(sign, "<") && scan->last.length && is_word_byte(*scan->last.data) &&
               !is_spaced(scan)) {
        open_bracket(scan, '>');
    } else if (close_arguments(scan)) {
        return;
    } else {
        scan->is_past_equals |= scan->brackets.count == 1 && slice_is(sign, "=");
        take_operator(scan);
    }
    scan->receiver = NONE;
}

static uint64_t parameter_key(uint32_t outline, uint32_t name)
{
    return map_pair(outline, name);
}

static bool is_parameter(Scan *scan, uint32_t name)
{
    Map *seen = &scan->scanner->seen;
    Numbers *own = &scan->scanner->parameters;
    if (innermost(scan)->is_head && list_has("typename class ...", scan->last) &&
        list_has(", > >> =", scan->next) && own->count < MOST_PARAMETERS) {
        vector_push(own, name);
        if (own_outline(scan)->class != NONE)
            map_add(seen, parameter_key(scan->outline, name));
    }
    if (list_has(":: . ->", scan->last))
        return false;
    vector_each (parameter, own)
        if (*parameter == name)
            return true;
    return map_has(seen,
                   parameter_key(scan->kind == TEXT_MEMBER ? scan->outline : scan->outer, name));
}

/* Whether an error here just rules out a specialization or an overload. */
static bool is_in_pattern(const Scan *scan)
{
    return own_outline(scan)->way == AS_SIGNATURE ||
           (scan->brackets.count > 1 && scan->brackets.items[1].name == own_outline(scan)->name);
}

/* It stands for whatever the template is given, so there is nothing to supply. */
static void take_parameter(Scan *scan)
{
    TemplateOutline *outline = own_outline(scan);
    if (slice_is(scan->next, "<"))
        scan->receiver = outline->name;
    innermost(scan)->has_whole |= !slice_is(scan->next, "*");
    outline->probes |= scan->kind == TEXT_HEAD && slice_is(scan->next, "::") && outline->in_tree &&
                       is_in_pattern(scan);
    outline->strips |= scan->kind == TEXT_HEAD && slice_is(scan->next, "*") &&
                       (outline->way == AS_SIGNATURE ? !innermost(scan)->is_in_arguments
                                                     : innermost(scan)->name == outline->name);
}

static Presence presence_before(Slice next)
{
    if (slice_is(next, "::"))
        return PRESENT_AS_SCOPE;
    return slice_is(next, "*") ? PRESENT_BY_POINTER : PRESENT_WHOLE;
}

static bool is_member_word(const Scan *scan, uint32_t name)
{
    const TemplateOutline *outline = own_outline(scan);
    if (slice_is(scan->last, "::") || slice_is(scan->last, "template"))
        return scan->follows_parameter || list_has("> >> )", scan->second_last) ||
               slice_is(scan->last, "template");
    return slice_is(scan->last, ".") || slice_is(scan->last, "->") ||
           map_has(&scan->scanner->seen,
                   own_member_key(outline->class == NONE ? outline->owner : outline->class, name));
}

static void take_word(Scan *scan)
{
    const Bracket *bracket = innermost(scan);
    bool opens = slice_is(scan->next, "<") || slice_is(scan->next, "(");
    bool constrains = slice_is(scan->next, "auto");
    if (!opens && !constrains && !bracket->is_in_arguments && !bracket->is_trial &&
        bracket->name == NONE && (scan->kind != TEXT_HEAD || !slice_is(scan->next, "::")))
        return;
    uint32_t name = trace_name(scan->trace, scan->token);
    TemplateOutline *outline = own_outline(scan);
    outline->probes |= bracket->is_trial && scan->kind != TEXT_MEMBER && !scan->only_measures;
    scan->is_member = is_member_word(scan, name);
    scan->instance_ways = instance_ways_of_word(scan, name);
    scan->follows_parameter = is_parameter(scan, name);
    if (scan->follows_parameter) {
        take_parameter(scan);
        return;
    }
    uint32_t class = outline->class == NONE ? outline->owner : outline->class;
    innermost(scan)->has_whole |=
        map_get(&scan->scanner->seen, own_member_key(class, name)) == true &&
        !slice_is(scan->next, "*");
    outline->strips |= list_has("remove_pointer remove_pointer_t pointer_traits", scan->token);
    if (!slice_is(scan->token, "std") || !slice_is(scan->next, "::"))
        supply(scan, name, presence_before(scan->next));
    scan->is_closed = has_closed_overloads(scan);
    if (slice_is(scan->next, "<")) {
        scan->receiver = name;
    } else if (opens && may_hide_call(scan)) {
        scan->receiver = name;
        use_function(scan, name, scan->is_closed);
    }
    /* A template without arguments is itself an argument, a constraint, or deduces them. */
    if ((bracket->is_in_arguments || bracket->is_trial || constrains) &&
        !slice_is(scan->next, "<") && links_know(scan->scanner, name, AS_INSTANCE, NONE))
        use(scan, name, scan->instance_ways);
}

/* It matters only to the overloads of the very function or operator that gets it. */
static void take_null(Scan *scan)
{
    const Bracket *bracket = innermost(scan);
    if (bracket->closer == '>' || !may_hide_call(scan))
        return;
    uint32_t null = trace_name(scan->trace, slice_of(NULL_POINTER));
    scan->is_member = false;
    if (bracket->name == NONE)
        supply(scan, null, PRESENT_WITHIN);
    else
        links_add(scan->scanner, (NameLink){scan->outline, bracket->name, null, LINK_SUPPLIES,
                                            AS_TRIAL, PRESENT_WITHIN, false});
}

static void take_token(Scan *scan)
{
    Slice token = scan->token;
    if (scan->token_kind == TOKEN_PUNCTUATION)
        take_sign(scan);
    else if (list_has("0 nullptr __null", token))
        take_null(scan);
    else if (slice_is(token, "requires") || slice_is(token, "concept"))
        innermost(scan)->is_trial = true;
    else if (scan->token_kind == TOKEN_WORD && !word_is_keyword(token))
        take_word(scan);
}

void links_scan(LinkScanner *scanner, uint32_t outline, uint32_t outer, TextKind kind, Slice text)
{
    Lexer lexer = lexer_start(text, 0);
    Scan scan = {.scanner = scanner,
                 .trace = &scanner->record->trace,
                 .outline = outline,
                 .outer = outer,
                 .kind = kind,
                 .receiver = NONE};
    scanner->parameters.count = 0;
    scan.last = scan.token = scan.next = slice_of("");
    vector_push(&scan.brackets, (Bracket){.name = NONE});
    do {
        Token next = lexer_next_code(&lexer);
        scan.second_last = scan.last;
        scan.last = scan.token;
        scan.token = scan.next;
        scan.token_kind = scan.next_kind;
        scan.next = token_text(text, next);
        scan.next_kind = next.kind;
        if (scan.token.length)
            take_token(&scan);
    } while (scan.next.length);
    while (scan.brackets.count > 1)
        close_bracket(&scan, slice_of(";"));
    vector_release(&scan.brackets);
}

/* The compiler spells a template's parameter as `type-parameter-0-1`. */
void links_scan_type(LinkScanner *scanner, NameLink link, Slice spelling)
{
    Lexer lexer = lexer_start(spelling, 0);
    bool is_pointer = slice_ends_with(spelling, "*");
    Presence most = is_pointer ? MIN(link.presence, PRESENT_BY_POINTER) : link.presence;
    size_t depth = 0;
    bool wants_members = link.is_member;
    Slice last = slice_of("");
    bool follows_type = false;
    Token token = lexer_next_code(&lexer);
    for (Token next; token.kind != TOKEN_END; token = next) {
        next = lexer_next_code(&lexer);
        Slice word = token_text(spelling, token);
        Slice after = token_text(spelling, next);
        depth += slice_is(word, "<");
        depth -= *word.data == '>' ? MIN(depth, word.length) : 0;
        if (slice_is(word, "::"))
            follows_type = last.length && (!is_word_byte(*last.data) || *last.data <= '9');
        link.is_member = list_has(". ->", last) || (follows_type && list_has(":: template", last));
        last = word;
        if (token.kind != TOKEN_WORD || (wants_members && !link.is_member) ||
            slice_is(after, "-") || slice_is(word, "std") || word_is_keyword(word))
            continue;
        link.word = trace_name(&scanner->record->trace, word);
        link.presence =
            (uint8_t)MIN(presence_before(after), depth ? MIN(most, PRESENT_WITHIN) : most);
        links_add(scanner, link);
    }
}
