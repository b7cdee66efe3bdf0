/* Finds the literal runs that every match of a regular expression contains. It knows a plain
 * subset of PCRE2's syntax, and anything else anywhere makes the whole expression need nothing. */
#include "query/search/pattern.h"

#include <ctype.h>

typedef struct {
    const char *at;
    Arena *arena;
    bool is_lost;
} Parser;

/* One item of a sequence. With neither field set, nothing is known of what it matches. */
typedef struct {
    char byte;
    TextNeed *group;
} Atom;

typedef enum { ONCE, AT_LEAST_ONCE, PERHAPS_NEVER } Repeat;

static bool take(Parser *parser, const char *text)
{
    bool is_there = string_starts_with(parser->at, text);
    parser->at += is_there ? strlen(text) : 0;
    return is_there;
}

static Atom give_up(Parser *parser)
{
    parser->is_lost = true;
    parser->at = "";
    return (Atom){0};
}

static Atom take_escape(Parser *parser)
{
    unsigned char letter = (unsigned char)*parser->at;
    if (!letter)
        return give_up(parser);
    parser->at++;
    if (!isalnum(letter))
        return (Atom){.byte = (char)letter};
    if (letter == 't')
        return (Atom){.byte = '\t'};
    if (letter == 'x' && strspn(parser->at, "0123456789abcdefABCDEF") >= 2) {
        char digits[] = {parser->at[0], parser->at[1], '\0'};
        parser->at += 2;
        return (Atom){.byte = (char)strtoul(digits, NULL, 16)};
    }
    return strchr("bBdDsSwWhHvVAzZRnrfea", letter) ? (Atom){0} : give_up(parser);
}

static Atom take_class(Parser *parser)
{
    take(parser, "^");
    take(parser, "]");
    while (!take(parser, "]")) {
        if (!*parser->at)
            return give_up(parser);
        if (take(parser, "\\")) {
            take_escape(parser);
        } else if (take(parser, "[:")) {
            parser->at += strspn(parser->at, "^abcdefghijklmnopqrstuvwxyz");
            if (!take(parser, ":]"))
                return give_up(parser);
        } else {
            parser->at++;
        }
    }
    return (Atom){0};
}

static TextNeed *take_choice(Parser *parser);

static Atom take_group(Parser *parser)
{
    if (take(parser, "?i)") || take(parser, "?-i)"))
        return (Atom){0};
    bool looks_around =
        take(parser, "?=") || take(parser, "?!") || take(parser, "?<=") || take(parser, "?<!");
    bool is_plain = looks_around || take(parser, "?:") || take(parser, "?i:") ||
                    take(parser, "?-i:") || take(parser, "?>") || !strchr("?*", *parser->at);
    if (!is_plain)
        return give_up(parser);
    TextNeed *inside = take_choice(parser);
    if (!take(parser, ")"))
        return give_up(parser);
    return (Atom){.group = looks_around ? NULL : inside};
}

static Atom take_atom(Parser *parser)
{
    char byte = *parser->at++;
    switch (byte) {
    case '\\':
        return take_escape(parser);
    case '[':
        return take_class(parser);
    case '(':
        return take_group(parser);
    case '.':
    case '^':
    case '$':
        return (Atom){0};
    case '*':
    case '+':
    case '?':
        return give_up(parser);
    case '{': /* Versions of PCRE2 differ on which of these are quantifiers. */
        return strspn(parser->at, "0123456789, \t") ? give_up(parser) : (Atom){.byte = byte};
    default:
        return (Atom){.byte = byte};
    }
}

/* {2}, {2,} or {2,5} */
static Repeat take_bounds(Parser *parser)
{
    const char *least = parser->at + 1;
    size_t digits = strspn(least, "0123456789");
    const char *end = least + digits;
    if (*end == ',')
        end += 1 + strspn(end + 1, "0123456789");
    if (!digits || *end != '}')
        return ONCE;
    parser->at = end + 1;
    return strspn(least, "0") == digits ? PERHAPS_NEVER : AT_LEAST_ONCE;
}

static Repeat take_repeat(Parser *parser)
{
    Repeat repeat = ONCE;
    if (take(parser, "*") || take(parser, "?"))
        repeat = PERHAPS_NEVER;
    else if (take(parser, "+"))
        repeat = AT_LEAST_ONCE;
    else if (*parser->at == '{')
        repeat = take_bounds(parser);
    if (repeat != ONCE && !take(parser, "?"))
        take(parser, "+");
    return repeat;
}

static TextNeed *new_need(Parser *parser)
{
    return arena_allocate(parser->arena, 1, sizeof(TextNeed));
}

static void add_part(TextNeed *whole, TextNeed *part)
{
    part->next = whole->parts;
    whole->parts = part;
}

static void end_run(Parser *parser, Buffer *run, TextNeed *sequence)
{
    if (run->length) {
        TextNeed *part = new_need(parser);
        part->text = slice_of(arena_slice(parser->arena, buffer_slice(run)));
        add_part(sequence, part);
    }
    buffer_set_length(run, 0);
}

static TextNeed *take_sequence(Parser *parser)
{
    TextNeed *sequence = new_need(parser);
    Buffer run = {0};
    while (*parser->at && *parser->at != '|' && *parser->at != ')') {
        Atom atom = take_atom(parser);
        Repeat repeat = take_repeat(parser);
        if (atom.byte && repeat != PERHAPS_NEVER)
            buffer_add_byte(&run, atom.byte);
        if (!atom.byte || repeat != ONCE)
            end_run(parser, &run, sequence);
        if (atom.group && repeat != PERHAPS_NEVER)
            add_part(sequence, atom.group);
    }
    end_run(parser, &run, sequence);
    buffer_release(&run);
    return sequence;
}

static TextNeed *take_choice(Parser *parser)
{
    TextNeed *choice = new_need(parser);
    choice->is_choice = true;
    do
        add_part(choice, take_sequence(parser));
    while (take(parser, "|"));
    return choice;
}

const TextNeed *regex_need(const char *regex, Arena *arena)
{
    Parser parser = {.at = regex, .arena = arena};
    const TextNeed *need = take_choice(&parser);
    return parser.is_lost || *parser.at ? new_need(&parser) : need;
}
