/* The value of a #if. With a guide only the names that it meets matter; a scan believes the value.
 * The compiler's own tests, such as __has_builtin, are guessed. */
#include "index/preproc/state.h"

enum { DEEPEST_EXPRESSION = 512, CONDITIONAL_LEVEL = 1, UNARY_LEVEL = 12 };

typedef struct {
    Preprocessor *pp;
    PpToken token; /* the next one */
    uint32_t ignored;
    unsigned depth;
} Parser;

typedef struct {
    uint64_t bits;
    bool is_unsigned;
} Value;

static Value parse(Parser *parser, int level);

static Value truth(bool holds)
{
    return (Value){holds, false};
}

static void advance(Parser *parser)
{
    parser->token = pp_next_expanded(parser->pp);
}

static bool is_compiler_test(const PpToken *token)
{
    Slice text = pp_spelling(token);
    return slice_starts_with(text, "__has_") || slice_starts_with(text, "__is_") ||
           slice_is(text, "__building_module");
}

static bool parse_defined(Parser *parser)
{
    Preprocessor *pp = parser->pp;
    PpToken word = expander_next(&pp->expander);
    if (pp_is_byte(&word, '(')) {
        word = expander_next(&pp->expander);
        expander_next(&pp->expander);
    }
    if (word.name == NONE)
        return false;
    if (word.owner == NONE && word.offset == parser->ignored)
        return pp->trace->defined.items[word.name] != NONE;
    return pp_test_defined(pp, &word);
}

static bool parse_compiler_test(Parser *parser)
{
    static const char *const usually_true[] = {"__has_builtin", "__has_attribute",
                                               "__has_cpp_attribute", "__has_warning"};
    Slice name = pp_spelling(&parser->token);
    if (slice_starts_with(name, "__has_include"))
        return pp_has_include(parser->pp, slice_ends_with(name, "_next"));
    if (slice_is(name, "__has_embed")) {
        pp_has_embed(parser->pp);
        return false;
    }
    bool is_language_feature = false;
    size_t depth = 0;
    do {
        PpToken token = expander_next(&parser->pp->expander);
        Slice text = pp_spelling(&token);
        if (token.kind == TOKEN_END)
            break;
        depth += pp_is_byte(&token, '(');
        depth -= depth && pp_is_byte(&token, ')');
        is_language_feature |= slice_starts_with(text, "cxx_") || slice_starts_with(text, "c_");
    } while (depth);
    return is_language_feature || slice_is_one_of(name, usually_true, COUNT_OF(usually_true));
}

static Value number_value(const PpToken *token)
{
    char digits[72] = "";
    size_t count = 0;
    for (size_t i = 0; i < token->length && count + 1 < sizeof digits; i++)
        if (token->text[i] != '\'')
            digits[count++] = token->text[i];
    bool is_binary = digits[0] == '0' && (digits[1] | 0x20) == 'b';
    uint64_t bits = is_binary ? strtoull(digits + 2, NULL, 2) : strtoull(digits, NULL, 0);
    return (Value){bits, bits > INT64_MAX || strpbrk(digits, "uU")};
}

static uint64_t character_code(const PpToken *token)
{
    static const char letters[] = "abtnvfr"; /* in the order of their codes */
    char text[16] = "";
    memcpy(text, token->text, MIN(token->length, sizeof text - 3));
    const char *at = text + strcspn(text, "'") + 1;
    if (*at != '\\')
        return (unsigned char)*at;
    at++;
    if (*at == 'x')
        return strtoull(at + 1, NULL, 16);
    if (*at >= '0' && *at <= '7')
        return strtoull(at, NULL, 8);
    const char *letter = *at ? strchr(letters, *at) : NULL;
    return letter ? (uint64_t)('\a' + (letter - letters)) : (unsigned char)*at;
}

static Value apply_unary(const PpToken *operation, Value value)
{
    if (pp_is_byte(operation, '-'))
        return (Value){0 - value.bits, value.is_unsigned};
    if (pp_is_byte(operation, '~'))
        return (Value){~value.bits, value.is_unsigned};
    return pp_is_byte(operation, '+') ? value : truth(!value.bits);
}

static Value parse_operand(Parser *parser)
{
    PpToken token = parser->token;
    Value value = {0};
    if (pp_is_byte(&token, '(')) {
        advance(parser);
        value = parse(parser, 0);
    } else if (token.kind == TOKEN_PUNCTUATION || pp_is(&token, "not")) {
        advance(parser);
        return apply_unary(&token, parse(parser, UNARY_LEVEL));
    } else if (token.kind == TOKEN_NUMBER) {
        value = number_value(&token);
    } else if (token.kind == TOKEN_CHARACTER) {
        value.bits = character_code(&token);
    } else if (pp_is(&token, "defined")) {
        value = truth(parse_defined(parser));
    } else if (is_compiler_test(&token)) {
        value = truth(parse_compiler_test(parser));
    } else {
        value = truth(pp_is(&token, "true"));
    }
    advance(parser);
    return value;
}

typedef struct {
    const char *text;
    int level;
    char code;
} Operator;

static const Operator *binary_operator(const PpToken *token)
{
    static const Operator operators[] = {
        {"&&", 3, 'a'}, {"||", 2, 'o'}, {"?", 1, '?'},  {"==", 7, '='}, {"!=", 7, '!'},
        {"<", 8, '<'},  {">", 8, '>'},  {"<=", 8, '['}, {">=", 8, ']'}, {"|", 4, '|'},
        {"^", 5, '^'},  {"&", 6, '&'},  {"<<", 9, 'l'}, {">>", 9, 'r'}, {"+", 10, '+'},
        {"-", 10, '-'}, {"*", 11, '*'}, {"/", 11, '/'}, {"%", 11, '%'}, {"and", 3, 'a'},
        {"or", 2, 'o'},
    };
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (pp_is(token, operators[i].text))
            return &operators[i];
    return NULL;
}

static uint64_t divide(bool wants_remainder, uint64_t left, uint64_t right, bool is_unsigned)
{
    if (!right)
        return 0;
    if (is_unsigned)
        return wants_remainder ? left % right : left / right;
    if ((int64_t)right == -1) /* It could overflow. */
        return wants_remainder ? 0 : 0 - left;
    return (uint64_t)(wants_remainder ? (int64_t)left % (int64_t)right
                                      : (int64_t)left / (int64_t)right);
}

static Value shift_right(Value value, uint64_t count)
{
    bool is_negative = !value.is_unsigned && value.bits > INT64_MAX;
    return (Value){is_negative ? ~(~value.bits >> count) : value.bits >> count, value.is_unsigned};
}

static Value apply(char code, Value left, Value right)
{
    uint64_t a = left.bits;
    uint64_t b = right.bits;
    bool is_unsigned = left.is_unsigned || right.is_unsigned;
    int order = is_unsigned ? COMPARE(a, b) : COMPARE((int64_t)a, (int64_t)b);
    /* clang-format off */
    switch (code) {
    case 'a': return truth(a && b);
    case 'o': return truth(a || b);
    case '=': return truth(order == 0);
    case '!': return truth(order != 0);
    case '<': return truth(order < 0);
    case '>': return truth(order > 0);
    case '[': return truth(order <= 0);
    case ']': return truth(order >= 0);
    case '|': return (Value){a | b, is_unsigned};
    case '^': return (Value){a ^ b, is_unsigned};
    case '&': return (Value){a & b, is_unsigned};
    case 'l': return (Value){a << (b & 63), left.is_unsigned};
    case 'r': return shift_right(left, b & 63);
    case '+': return (Value){a + b, is_unsigned};
    case '-': return (Value){a - b, is_unsigned};
    case '*': return (Value){a * b, is_unsigned};
    default:  return (Value){divide(code == '%', a, b, is_unsigned), is_unsigned};
    }
    /* clang-format on */
}

/* Parses operators of `level` or tighter. */
static Value parse(Parser *parser, int level)
{
    if (parser->depth == DEEPEST_EXPRESSION) {
        if (!parser->pp->guide) /* With one, pp_evaluate goes on to meet the other names. */
            pp_refuse(parser->pp, "a condition nests more than 512 deep");
        return truth(false);
    }
    parser->depth++;
    Value value = parse_operand(parser);
    for (const Operator *op; (op = binary_operator(&parser->token)) && op->level >= level;) {
        advance(parser);
        if (op->code != '?') {
            value = apply(op->code, value, parse(parser, op->level + 1));
            continue;
        }
        Value if_true = parse(parser, 0);
        advance(parser);
        Value if_false = parse(parser, CONDITIONAL_LEVEL);
        value = (Value){value.bits ? if_true.bits : if_false.bits,
                        if_true.is_unsigned || if_false.is_unsigned};
    }
    parser->depth--;
    return value;
}

bool pp_evaluate(Preprocessor *pp, const Directive *directive, uint32_t ignored)
{
    Parser parser = {.pp = pp, .ignored = ignored};
    pp->reads_strings = true;
    pp_begin_operand(pp, &vector_last(&pp->frames), directive);
    advance(&parser);
    bool value = parse(&parser, 0).bits != 0;
    while (parser.token.kind != TOKEN_END)
        parse_operand(&parser);
    pp_end_operand(pp);
    pp->reads_strings = false;
    return value;
}
