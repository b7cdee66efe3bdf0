/* The words of assembler code, for any processor. A statement is labels, then a head, then
 * operands. The head is a directive, an instruction or a macro. Which labels other files can see,
 * and where their definitions end, is settled after the last line, since `.globl` may stand
 * anywhere. */
#include "text/words/scanner.h"

#include "base/hash.h"
#include "base/map.h"

/* Instructions that could be taken for names of C, such as `add` and `prefetch`, are no longer. */
enum { LONGEST_MNEMONIC = 8 };

/* What a statement does to the first name among its operands. */
typedef enum {
    DOES_NOTHING,
    DOES_LABEL,  /* name: */
    DOES_SET,    /* .set name, 1 */
    DOES_MACRO,  /* .macro name */
    DOES_OPEN,   /* ENTRY(name) */
    DOES_PASS,   /* an unknown MACRO(name), which opens it if another closes it */
    DOES_CLOSE,  /* END(name), .size name */
    DOES_EXPORT, /* .globl name */
} Action;

typedef struct {
    Action action;
    uint32_t word;
    uint32_t end;     /* of the statement, or of a macro's body */
    uint32_t earlier; /* the end of the statement before */
    bool is_local;    /* as in SYM_FUNC_START_LOCAL(name) */
} Mention;

typedef struct {
    const WordScanner *scanner;
    uint32_t at;
    uint32_t last_end;   /* of the last statement that was not empty */
    bool comments[0x80]; /* the bytes that have started a comment line */
    Map macros;          /* the hashes of the names that `.macro` defined */
    uint32_t open_macro; /* its mention, or NONE */
    VECTOR(Mention) mentions;
} Reader;

static void mention(Reader *reader, Action action, size_t word, bool is_local)
{
    vector_push(&reader->mentions,
                (Mention){action, (uint32_t)word, reader->at, reader->last_end, is_local});
}

/* ---- What a name's look tells ---- */

static bool has_capital_or_underscore(Slice name)
{
    for (size_t i = 0; i < name.length; i++)
        if (name.data[i] == '_' || byte_is_capital(name.data[i]))
            return true;
    return false;
}

static bool is_register(Slice name)
{
    size_t letters = name.length;
    while (letters && byte_is_digit(name.data[letters - 1]))
        letters--;
    if (letters == name.length)
        return list_has("sp lr pc fp ip ra gp tp xzr wzr lsl lsr asr ror eax ebx ecx edx esi edi "
                        "esp ebp rax rbx rcx rdx rsi rdi rsp rbp rip",
                        name);
    return name.length - letters <= 2 &&
           ((letters == 1 && *name.data >= 'a') ||
            list_has("xmm ymm zmm mm cr fr vr", slice_range(name, 0, letters)));
}

/* Whether one of the parts between a name's underscores is in the list. */
static bool has_part(Slice name, const char *list)
{
    for (size_t start = 0, end = 0; start < name.length; start = ++end) {
        while (end < name.length && name.data[end] != '_')
            end++;
        if (list_has(list, slice_range(name, start, end)))
            return true;
    }
    return false;
}

/* Projects wrap their labels in macros, whose names say so in much the same words everywhere. */
static Action action_of_macro(Slice name)
{
    if (has_part(name, "END ENDPROC ENDFUNC SIZE end endproc endfunc"))
        return DOES_CLOSE;
    if (has_part(name, "CALL JUMP BRANCH LOAD STORE SAVE RESTORE GET SET TABLE"))
        return DOES_NOTHING;
    return has_part(name,
                    "START BEGIN ENTRY LEAF NESTED GLOBAL FUNC FUNCTION PROC LABEL ALIAS DATA "
                    "function func") ||
                   slice_ends_with(name, "EXPORT")
               ? DOES_OPEN
               : DOES_PASS;
}

static Action action_of_directive(Slice name)
{
    if (list_has("globl global weak public GLOBAL PUBLIC export", name))
        return DOES_EXPORT;
    if (list_has("set equ equiv eqv lcomm define assign", name))
        return DOES_SET;
    if (list_has("size end", name))
        return DOES_CLOSE;
    if (slice_is(name, "comm"))
        return DOES_OPEN;
    return slice_is(name, "macro") ? DOES_MACRO : DOES_NOTHING;
}

/* ---- Operands ---- */

/* Each processor has its own comment sign, which is an operator for the others. A sign counts once
 * it has started a line, and some also where they stand alone, as in `ret @ done`. */
static bool starts_comment(const Reader *reader, uint32_t at)
{
    char byte = byte_at(reader->scanner, at);
    if (!byte_is_one_of(byte, ";|!@#"))
        return false;
    char before = byte_at(reader->scanner, at - 1);
    if (byte == ';' || byte == '|')
        return reader->comments[(int)byte];
    return byte_is_blank(before) && byte_at(reader->scanner, at + 1) <= ' ';
}

/* Passes blanks and comments, and tells whether the statement has more. */
static bool find_operand(Reader *reader)
{
    const WordScanner *scanner = reader->scanner;
    for (;;) {
        uint32_t at = skip_blanks(scanner, reader->at);
        char byte = byte_at(scanner, at);
        if (byte == '\\' && byte_ends_line(byte_at(scanner, at + 1)))
            reader->at = skip_line_end(scanner, at + 1);
        else if (starts_comment(reader, at))
            reader->at = skip_line(scanner, at);
        else
            reader->at = skip_c_comment(scanner, at);
        if (reader->at == at)
            return at < text_end(scanner) && !byte_ends_line(byte) && byte != ';';
    }
}

/* Passes a name with a macro's parameters in it, such as `handle_\kind\()_entry`. */
static void skip_paste(Reader *reader)
{
    const WordScanner *scanner = reader->scanner;
    uint32_t start = reader->at;
    for (;;) {
        uint32_t end = skip_name(scanner, reader->at);
        reader->at = end;
        if (text_has_at(scanner, end, "\\()")) {
            reader->at += 3;
        } else if (byte_at(scanner, end) == '\\' && byte_at(scanner, end + 1) > ' ') {
            reader->at = MAX(skip_name(scanner, end + 1), end + 2);
        } else {
            break;
        }
    }
    reader->at = MAX(reader->at, start + 1);
}

static bool is_pasted(const WordScanner *scanner, uint32_t end)
{
    return byte_at(scanner, end) == '\\' && byte_at(scanner, end + 1) > ' ';
}

/* Whether the name is part of the assembler's syntax: %rax, name@PLT, :lo12:name or v0.b. */
static bool is_decoration(const WordScanner *scanner, uint32_t start, uint32_t end)
{
    Slice name = text_between(scanner, start, end);
    switch (byte_at(scanner, start - 1)) {
    case '%':
        return !has_capital_or_underscore(name);
    case '@':
        return true;
    case ':':
        return byte_at(scanner, end) == ':';
    case '[':
        return byte_at(scanner, start - 2) == '%';
    case '.':
        return name.length == 1;
    default:
        return false;
    }
}

static void read_operands(Reader *reader, bool is_call, bool is_macro)
{
    const WordScanner *scanner = reader->scanner;
    while (find_operand(reader)) {
        uint32_t start = reader->at;
        char byte = byte_at(scanner, start);
        bool is_local = text_has_at(scanner, start, ".L");
        uint32_t end = skip_name(scanner, start + is_local);
        if (byte == '"') {
            end = find_closing_quote(scanner, start);
            /* A macro may take code as a string, as in ALTERNATIVE "call a", "call b". */
            if (is_macro)
                add_names_between(scanner, start + 1, end);
            reader->at = end + (byte_at(scanner, end) == '"');
        } else if (byte == '\'') {
            reader->at += byte_ends_line(byte_at(scanner, start + 1)) ? 1 : 2;
            reader->at += byte_at(scanner, reader->at) == '\'';
        } else if (is_pasted(scanner, end)) {
            reader->at += is_local;
            skip_paste(reader);
        } else {
            reader->at = MAX(end, start + 1);
            if ((!is_local && !byte_starts_name(byte)) || is_decoration(scanner, start, end) ||
                is_register(text_between(scanner, start, end)))
                continue;
            Word *word = add_word(scanner, start, end, is_local ? WORD_LABEL : WORD_PLAIN);
            word->is_called = is_call;
            word->is_argument = is_macro;
        }
    }
    reader->at = MIN(reader->at, text_end(scanner));
}

/* ---- Statements ---- */

/* Reads the operands, and notes the action if they start with a name. */
static void read_action(Reader *reader, Action action, Slice macro)
{
    const WordList *words = reader->scanner->words;
    size_t first = words->count;
    uint32_t start = skip_blanks(reader->scanner, reader->at);
    read_operands(reader, false, macro.length > 0);
    if (action == DOES_NOTHING || first == words->count || words->items[first].offset != start ||
        words->items[first].kind >= WORD_PATH)
        return;
    bool is_local = has_part(macro, "LOCAL STATIC local");
    for (size_t i = first + 1; i < words->count; i++)
        if (action == DOES_EXPORT)
            mention(reader, action, i, false);
        else
            is_local |= has_part(words->items[i].name, "LOCAL");
    mention(reader, action, first, is_local);
}

static void read_directive(Reader *reader, Slice name)
{
    const WordScanner *scanner = reader->scanner;
    size_t first = scanner->words->count;
    Action action = action_of_directive(name);
    if (list_has("include incbin", name) && find_operand(reader) &&
        byte_at(scanner, reader->at) == '"')
        reader->at = add_quoted(scanner, reader->at, WORD_PATH);
    if (list_has("endm endmacro", name) && reader->open_macro != NONE) {
        reader->mentions.items[reader->open_macro].end = reader->at;
        reader->open_macro = NONE;
    }
    size_t mentions = reader->mentions.count;
    read_action(reader, action, (Slice){0});
    if (action == DOES_MACRO && reader->mentions.count > mentions) {
        scanner->words->count = first + 1; /* the rest are its parameters */
        reader->open_macro = (uint32_t)mentions;
        map_add(&reader->macros, hash_slice(scanner->words->items[first].name));
    } else if (list_has("section pushsection", name)) {
        /* Only macros and the constants in capitals are names here. */
        size_t kept = first;
        for (size_t i = first; i < scanner->words->count; i++)
            if (byte_at(scanner, scanner->words->items[i].offset - 1) != '.')
                scanner->words->items[kept++] = scanner->words->items[i];
        scanner->words->count = kept;
    }
}

static void read_instruction(Reader *reader, uint32_t start, uint32_t end)
{
    const WordScanner *scanner = reader->scanner;
    Slice head = text_between(scanner, start, end);
    bool is_call = list_has("call callq calll bl blx jal jsr bsr brasl call0 call4 call8", head);
    bool has_parenthesis = byte_at(scanner, end) == '(';
    bool is_macro = has_parenthesis || has_capital_or_underscore(head) ||
                    head.length > LONGEST_MNEMONIC || map_has(&reader->macros, hash_slice(head));
    if (action_of_directive(head) == DOES_EXPORT && !has_parenthesis) {
        read_action(reader, DOES_EXPORT, (Slice){0});
    } else if (is_macro || list_has("function func", head)) {
        add_name(scanner, start, end, WORD_PLAIN);
        uint32_t next = skip_blanks(scanner, end);
        has_parenthesis = byte_at(scanner, next) == '(';
        reader->at = next + has_parenthesis;
        /* Without parentheses, `function name` opens, but `func_return name` does not. */
        Action action = action_of_macro(head);
        bool is_sure = has_parenthesis || action != DOES_OPEN || list_has("function func", head);
        read_action(reader, is_sure ? action : DOES_PASS, head);
    } else {
        reader->at = skip_name_with(scanner, end, "."); /* as in b.eq */
        read_operands(reader, is_call, false);
    }
}

/* Reads a label, or all of a statement that has no more labels. */
static void read_statement(Reader *reader)
{
    const WordScanner *scanner = reader->scanner;
    uint32_t start = reader->at;
    char first = byte_at(scanner, start);
    bool is_directive = first == '.' || first == '%';
    uint32_t end = skip_name(scanner, start + is_directive);
    uint32_t next = skip_blanks(scanner, end);
    Slice second = text_between(scanner, next, skip_name(scanner, next));
    bool is_named = end > start + is_directive && !byte_is_digit(first);
    bool is_set = (byte_at(scanner, next) == '=' && byte_at(scanner, next + 1) != '=') ||
                  list_has("equ EQU", second);
    size_t word = scanner->words->count;
    if (is_pasted(scanner, end)) {
        reader->at += is_directive;
        skip_paste(reader);
        if (byte_at(scanner, reader->at) != ':')
            read_operands(reader, false, true);
    } else if (byte_at(scanner, end) == ':') {
        reader->at = end + 1;
        if (is_named) {
            add_word(scanner, start, end, WORD_LABEL);
            mention(reader, DOES_LABEL, word, false);
        }
    } else if (!is_named) {
        read_operands(reader, false, false);
    } else if (is_set || list_has("PROC ENDP", second)) {
        add_word(scanner, start, end, WORD_PLAIN);
        reader->at = next + (uint32_t)second.length;
        read_operands(reader, false, false);
        Action action = slice_is(second, "PROC") ? DOES_OPEN : DOES_CLOSE;
        mention(reader, is_set ? DOES_SET : action, word, false);
    } else if (is_directive) {
        reader->at = end;
        read_directive(reader, text_between(scanner, start + 1, end));
    } else {
        reader->at = end;
        read_instruction(reader, start, end);
    }
    reader->last_end = reader->at;
}

static void read_line(Reader *reader)
{
    const WordScanner *scanner = reader->scanner;
    uint32_t start = skip_blanks(scanner, reader->at);
    char first = byte_at(scanner, start);
    if (byte_is_one_of(first, "#;|!@")) {
        reader->comments[(int)first] = true;
        reader->at = first == '#' ? scan_directive(scanner, start) : start;
        if (reader->at == start)
            reader->at = skip_line(scanner, start);
    }
    for (;;)
        if (find_operand(reader))
            read_statement(reader);
        else if (byte_at(scanner, reader->at) == ';')
            reader->at++;
        else
            break;
    reader->at = skip_line_end(scanner, reader->at);
}

/* ---- Definitions ---- */

/* All that the file says of one name. */
typedef struct {
    uint32_t actions; /* a bit for each */
    bool is_public;
    uint32_t open; /* the word of its last definition that nothing has closed, or NONE */
} Name;

static bool is_definition(const Mention *mention, const Name *name)
{
    bool has_label = name->actions & (1U << DOES_LABEL | 1U << DOES_SET);
    if (mention->action == DOES_OPEN)
        return !has_label;
    if (mention->action == DOES_PASS)
        return !has_label && (name->actions & 1U << DOES_CLOSE) &&
               !(name->actions & 1U << DOES_OPEN) && name->open == NONE;
    return mention->action <= DOES_MACRO;
}

static void settle_definitions(const Reader *reader)
{
    Word *words = reader->scanner->words->items;
    VECTOR(Name) names = {0};
    vector_reserve(&names, 1);
    Map numbers = {0};
    vector_each (mention, &reader->mentions) {
        uint32_t number =
            map_intern(&numbers, hash_slice(words[mention->word].name), (uint32_t)names.count);
        vector_fill(&names, (size_t)number + 1, (Name){.open = NONE});
        names.items[number].actions |= 1U << mention->action;
        names.items[number].is_public |=
            mention->action == DOES_EXPORT || (mention->action == DOES_OPEN && !mention->is_local);
    }
    Word *running = NULL; /* a public label, which unless closed runs on until the next */
    vector_each (mention, &reader->mentions) {
        Word *word = &words[mention->word];
        Name *name = &names.items[map_get(&numbers, hash_slice(word->name))];
        if (mention->action == DOES_CLOSE && name->open != NONE) {
            word_define(&words[name->open], mention->end);
            running = running == &words[name->open] ? NULL : running;
            /* A macro after the closing one, such as an export, opens nothing. */
            name->actions |= 1U << DOES_OPEN;
            name->open = NONE;
        }
        if (!is_definition(mention, name))
            continue;
        word_define(word, mention->end);
        bool is_label = mention->action != DOES_SET && mention->action != DOES_MACRO;
        word->kind = is_label || name->is_public ? WORD_LABEL : WORD_PLAIN;
        word->is_argument = false;
        word->is_private =
            *word->name.data == '.' ||
            (!name->is_public && (mention->action != DOES_PASS || mention->is_local));
        name->open = mention->word;
        if (is_label && !word->is_private) {
            if (running)
                word_define(running, mention->earlier);
            running = mention->action == DOES_LABEL ? word : NULL;
        }
    }
    if (running)
        word_define(running, reader->last_end);
    map_release(&numbers);
    vector_release(&names);
}

void scan_assembler(const WordScanner *scanner)
{
    Reader reader = {.scanner = scanner, .at = text_start(scanner), .open_macro = NONE};
    while (reader.at < text_end(scanner))
        read_line(&reader);
    settle_definitions(&reader);
    vector_release(&reader.mentions);
    map_release(&reader.macros);
}
