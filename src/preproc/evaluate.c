/* The value of a #if. With a guide only the names that it meets matter; a scan believes the value.
 * The compiler's own tests, such as __has_builtin, are guessed. */
#include "preproc/state.h"

enum { DEEPEST_EXPRESSION = 512, CONDITIONAL_LEVEL = 1, UNARY_LEVEL = 12 };

typedef struct {
    Preprocessor *pp;
    PpToken token; /* the next one */
    uint32_t ignored;
    unsigned depth;
} Parser;

static int64_t parse(Parser *parser, int level);

static void advance(Parser *parser)
{
    parser->token = pp_next_expanded(parser->pp);
}

static bool is_compiler_test(const PpToken *token)
{
    Slice text = {token->text, token->length};
    return slice_starts_with(text, "__has_") || slice_starts_with(text, "__is_") ||
           slice_is(text, "__building_module");
}

static int64_t parse_defined(Parser *parser)
{
    Preprocessor *pp = parser->pp;
    PpToken word = pp_next_raw(pp);
    if (pp_is_byte(&word, '(')) {
        word = pp_next_raw(pp);
        pp_next_raw(pp);
    }
    if (word.name == NONE)
        return 0;
    if (word.owner == NONE && word.offset == parser->ignored)
        return pp->trace->defined.items[word.name] != NONE;
    uint32_t macro = pp_use(pp, word.name, USE_FULL);
    if (macro != NONE)
        pp_harvest_use(pp, &word, macro);
    return macro != NONE;
}

static int64_t parse_compiler_test(Parser *parser)
{
    static const char *const usually_true[] = {"__has_builtin", "__has_attribute",
                                               "__has_cpp_attribute", "__has_warning"};
    Slice name = {parser->token.text, parser->token.length};
    if (slice_starts_with(name, "__has_include"))
        return pp_has_include(parser->pp, slice_ends_with(name, "_next"));
    bool is_language_feature = false;
    size_t depth = 0;
    do {
        PpToken token = pp_next_raw(parser->pp);
        Slice text = {token.text, token.length};
        if (token.kind == TOKEN_END)
            break;
        depth += pp_is_byte(&token, '(');
        depth -= depth && pp_is_byte(&token, ')');
        is_language_feature |= slice_starts_with(text, "cxx_") || slice_starts_with(text, "c_");
    } while (depth);
    return is_language_feature || slice_is_one_of(name, usually_true, COUNT_OF(usually_true));
}

static int64_t number_value(const PpToken *token)
{
    char digits[72] = "";
    size_t count = 0;
    for (size_t i = 0; i < token->length && count + 1 < sizeof digits; i++)
        if (token->text[i] != '\'')
            digits[count++] = token->text[i];
    bool is_binary = digits[0] == '0' && (digits[1] | 0x20) == 'b';
    uint64_t value = is_binary ? strtoull(digits + 2, NULL, 2) : strtoull(digits, NULL, 0);
    return (int64_t)MIN(value, (uint64_t)INT64_MAX);
}

static int64_t parse_operand(Parser *parser)
{
    PpToken token = parser->token;
    int64_t value = 0;
    if (token.kind == TOKEN_PUNCTUATION || pp_is(&token, "not")) {
        advance(parser);
        value = parse(parser, pp_is_byte(&token, '(') ? 0 : UNARY_LEVEL);
        if (pp_is_byte(&token, '-'))
            return (int64_t)(0 - (uint64_t)value);
        if (!pp_is_byte(&token, '('))
            return pp_is_byte(&token, '+') ? value : pp_is_byte(&token, '~') ? ~value : !value;
    } else if (token.kind == TOKEN_NUMBER) {
        value = number_value(&token);
    } else if (token.kind == TOKEN_CHARACTER) {
        value = token.length == 3 ? (unsigned char)token.text[1] : 0;
    } else if (pp_is(&token, "defined")) {
        value = parse_defined(parser);
    } else if (is_compiler_test(&token)) {
        value = parse_compiler_test(parser);
    } else {
        value = pp_is(&token, "true");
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

static int64_t apply(char code, int64_t left, int64_t right)
{
    uint64_t a = (uint64_t)left;
    uint64_t b = (uint64_t)right;
    bool divides = right != 0 && (right != -1 || left != INT64_MIN);
    /* clang-format off */
    switch (code) {
    case 'a': return left && right;
    case 'o': return left || right;
    case '=': return left == right;
    case '!': return left != right;
    case '<': return left < right;
    case '>': return left > right;
    case '[': return left <= right;
    case ']': return left >= right;
    case '|': return (int64_t)(a | b);
    case '^': return (int64_t)(a ^ b);
    case '&': return (int64_t)(a & b);
    case 'l': return (int64_t)(a << (b & 63));
    case 'r': return (int64_t)(a >> (b & 63));
    case '+': return (int64_t)(a + b);
    case '-': return (int64_t)(a - b);
    case '*': return (int64_t)(a * b);
    case '/': return divides ? left / right : 0;
    default:  return divides ? left % right : 0;
    }
    /* clang-format on */
}

/* Parses operators of `level` or tighter. */
static int64_t parse(Parser *parser, int level)
{
    if (parser->depth == DEEPEST_EXPRESSION)
        return 0;
    parser->depth++;
    int64_t value = parse_operand(parser);
    for (const Operator *op; (op = binary_operator(&parser->token)) && op->level >= level;) {
        advance(parser);
        if (op->code != '?') {
            value = apply(op->code, value, parse(parser, op->level + 1));
            continue;
        }
        int64_t if_true = parse(parser, 0);
        advance(parser);
        int64_t if_false = parse(parser, CONDITIONAL_LEVEL);
        value = value ? if_true : if_false;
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
    bool value = parse(&parser, 0) != 0;
    while (parser.token.kind != TOKEN_END)
        parse_operand(&parser);
    pp_end_tokens(pp);
    pp->reads_strings = false;
    return value;
}
