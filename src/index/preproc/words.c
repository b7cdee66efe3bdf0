/* Lists the words that reach the parser: see words.h. It follows just enough grammar to know each
 * word's owner, by matching brackets. A `<` after a name is taken for a bracket until something
 * else closes, so a comparison does no harm. */
#include "index/preproc/state.h"

typedef enum {
    WORD_UNSEEN,
    WORD_NAME,
    WORD_KEYWORD,
    WORD_TRANSPARENT, /* it leaves the lead as it is */
    WORD_TAG,
    WORD_TYPE,
    WORD_THIS,
    WORD_ATTRIBUTE,
    WORD_DECLSPEC,
    WORD_OFFSETOF,
} WordClass;

static WordClass classify(Slice word)
{
    static const struct {
        const char *word;
        WordClass class;
    } known[] = {
        {"template", WORD_TRANSPARENT},
        {"const", WORD_TRANSPARENT},
        {"struct", WORD_TAG},
        {"union", WORD_TAG},
        {"enum", WORD_TAG},
        {"class", WORD_TAG},
        {"auto", WORD_TYPE},
        {"bool", WORD_TYPE},
        {"char", WORD_TYPE},
        {"double", WORD_TYPE},
        {"float", WORD_TYPE},
        {"int", WORD_TYPE},
        {"long", WORD_TYPE},
        {"short", WORD_TYPE},
        {"unsigned", WORD_TYPE},
        {"void", WORD_TYPE},
        {"this", WORD_THIS},
        {"__attribute__", WORD_ATTRIBUTE},
        {"__attribute", WORD_ATTRIBUTE},
        {"__declspec", WORD_DECLSPEC},
        {"__builtin_offsetof", WORD_OFFSETOF},
    };
    if (!word_is_keyword(word) && !slice_starts_with(word, "__builtin_"))
        return WORD_NAME;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (slice_is(word, known[i].word))
            return known[i].class;
    return WORD_KEYWORD;
}

static WordClass class_of_word(WordLister *lister, const PpToken *word)
{
    vector_fill(&lister->classes, (size_t)word->name + 1, WORD_UNSEEN);
    uint8_t *class = &lister->classes.items[word->name];
    if (*class == WORD_UNSEEN)
        *class = (uint8_t)classify(pp_spelling(word));
    return *class;
}

/* Gives its index, or NONE if no file of the tree spells it. */
static uint32_t list_word(Preprocessor *pp, const PpToken *token)
{
    WordLister *lister = &pp->lister;
    const PpToken *site = token->owner == NONE ? token : &pp->call;
    const TraceFile *files = pp->trace->files.items;
    if (token->file == NONE || token->is_pasted || site->file == NONE ||
        !files[token->file].in_tree || !files[site->file].in_tree)
        return NONE;
    uint32_t index = (uint32_t)lister->words.count;
    if (pp->expander.pending.count) {
        if (lister->part != pp->part)
            map_release(&lister->expanded);
        lister->part = pp->part;
        uint32_t first = map_intern(&lister->expanded, map_pair(token->file, token->offset), index);
        if (first != index)
            return first;
    }
    vector_push(&lister->words, (ParsedWord){token->name, token->file, token->offset, site->file,
                                             site->offset, pp->part, lister->operand.owner,
                                             lister->operand.steps, lister->lead, STANDS_IN_CODE});
    return index;
}

static BracketKind bracket_around(const WordLister *lister)
{
    return lister->brackets.count ? vector_last(&lister->brackets).kind : BRACKET_PLAIN;
}

static void set_operand(WordLister *lister, uint32_t owner, WordLead lead)
{
    lister->operand = (Operand){.owner = owner, .is_present = true};
    lister->lead = (uint8_t)lead;
}

/* After an operator, the brackets around hold more than one chain of names. */
static void end_operand(WordLister *lister, WordLead lead)
{
    lister->operand = (Operand){.owner = NONE};
    lister->lead = (uint8_t)lead;
    if (lister->brackets.count)
        vector_last(&lister->brackets).is_mixed = true;
}

/* The arguments of these attributes are no names: `format(printf, 1, 2)`. */
static bool takes_own_words(const PpToken *attribute)
{
    static const char *const names[] = {"format", "mode", "access", "availability"};
    return slice_is_one_of(attribute_name(pp_spelling(attribute)), names, COUNT_OF(names));
}

static void take_word(Preprocessor *pp, const PpToken *token)
{
    WordLister *lister = &pp->lister;
    WordClass class = class_of_word(lister, token);
    BracketKind around = bracket_around(lister);
    lister->next_bracket = BRACKET_PLAIN;
    if (around == BRACKET_ATTRIBUTES || around == BRACKET_OWN_WORDS) {
        lister->next_bracket = takes_own_words(token) ? BRACKET_OWN_WORDS : BRACKET_PLAIN;
        end_operand(lister, LEAD_NONE);
    } else if (class == WORD_NAME) {
        /* A name after brackets is cast by them, and so has another type than its own. */
        bool is_cast = lister->operand.is_present && lister->lead == LEAD_NONE;
        uint32_t index = list_word(pp, token);
        if (is_cast)
            end_operand(lister, LEAD_NONE);
        set_operand(lister, index, LEAD_NAME);
    } else if (class == WORD_THIS) {
        set_operand(lister, OWNER_THIS, LEAD_NONE);
    } else if (class == WORD_TYPE) {
        set_operand(lister, OWNER_BUILT_IN, LEAD_NAME);
    } else if (class != WORD_TRANSPARENT) {
        end_operand(lister, class == WORD_TAG ? LEAD_TAG : LEAD_NONE);
        if (class == WORD_ATTRIBUTE)
            lister->next_bracket = BRACKET_AROUND_ATTRIBUTES;
        else if (class == WORD_DECLSPEC)
            lister->next_bracket = BRACKET_ATTRIBUTES;
        else if (class == WORD_OFFSETOF)
            lister->next_bracket = BRACKET_OFFSETOF;
        /* The brackets of `decltype(x)` or `static_cast<T>(x)` do not merely group. */
        lister->follows_keyword = true;
    }
}

static void open_bracket(WordLister *lister, char sign, bool follows_keyword)
{
    Bracket *outer = lister->brackets.count ? &vector_last(&lister->brackets) : NULL;
    Bracket bracket = {.sign = sign, .kind = lister->next_bracket, .before = lister->operand};
    bracket.before.is_present |= follows_keyword;
    if (outer && (outer->kind == BRACKET_AROUND_ATTRIBUTES || (sign == '[' && lister->last == '[')))
        bracket.kind = BRACKET_ATTRIBUTES;
    vector_push(&lister->brackets, bracket);
    lister->next_bracket = BRACKET_PLAIN;
    lister->operand = (Operand){.owner = NONE};
    lister->lead = LEAD_NONE;
}

static void add_step(Operand *operand, OwnerStep step)
{
    unsigned shift = 0;
    while (operand->steps >> shift)
        shift += STEP_BITS;
    if (shift == 8 * sizeof operand->steps)
        operand->owner = NONE;
    else
        operand->steps |= (uint8_t)((unsigned)step << shift);
}

static void drop_angles(WordLister *lister)
{
    while (lister->brackets.count && vector_last(&lister->brackets).sign == '<') {
        lister->brackets.count--;
        end_operand(lister, LEAD_NONE);
    }
}

static void close_bracket(WordLister *lister, char sign)
{
    if (sign != '<')
        drop_angles(lister);
    if (!lister->brackets.count || vector_last(&lister->brackets).sign != sign) {
        end_operand(lister, LEAD_NONE);
        return;
    }
    Bracket bracket = lister->brackets.items[--lister->brackets.count];
    if (bracket.before.is_present || sign != '(') {
        lister->operand = bracket.before;
        if (sign != '<')
            add_step(&lister->operand, sign == '(' ? STEP_CALL : STEP_INDEX);
    } else if (bracket.is_mixed) {
        lister->operand.owner = NONE;
    } else if (bracket.dereferences) {
        add_step(&lister->operand, STEP_DEREFERENCE);
    }
    lister->operand.is_present = true;
    lister->lead = LEAD_NONE;
}

static void take_access(WordLister *lister, WordLead lead)
{
    if (lead == LEAD_COLONS && !lister->operand.is_present)
        set_operand(lister, OWNER_GLOBAL, lead);
    lister->lead = (uint8_t)lead;
}

static void take_sign(WordLister *lister, const PpToken *token, bool follows_keyword)
{
    char sign = *token->text;
    bool opens_arguments = pp_is(token, "<") && (lister->lead == LEAD_NAME || follows_keyword);
    if (sign == '(' || sign == '[' || opens_arguments) {
        open_bracket(lister, sign, follows_keyword);
    } else if (sign == ')') {
        close_bracket(lister, '(');
    } else if (sign == ']') {
        close_bracket(lister, '[');
    } else if (sign == '>' && token->text[token->length - 1] == '>') {
        for (uint32_t i = 0; i < token->length; i++)
            close_bracket(lister, '<');
    } else if (pp_is(token, ".") || (sign == ',' && bracket_around(lister) == BRACKET_OFFSETOF)) {
        take_access(lister, LEAD_DOT);
    } else if (pp_is(token, "->") || pp_is(token, "::")) {
        /* After a function's parameters an arrow leads to its type, but a member is likelier. */
        take_access(lister, sign == '-' ? LEAD_ARROW : LEAD_COLONS);
    } else if (pp_is(token, "*") && lister->brackets.count && lister->last == '(') {
        vector_last(&lister->brackets).dereferences = true;
    } else if (lister->lead == LEAD_NAME && (sign == '&' || sign == '*')) {
        Operand name = lister->operand;
        end_operand(lister, LEAD_NAME);
        lister->operand.owner = name.owner;
    } else {
        if (sign == ';' || sign == '{' || sign == '}')
            drop_angles(lister);
        end_operand(lister, LEAD_NONE);
    }
}

void pp_list_token(Preprocessor *pp, const PpToken *token)
{
    WordLister *lister = &pp->lister;
    bool follows_keyword = lister->follows_keyword;
    lister->follows_keyword = false;
    if (token->name != NONE)
        take_word(pp, token);
    else if (token->kind == TOKEN_PUNCTUATION)
        take_sign(lister, token, follows_keyword);
    else
        end_operand(lister, LEAD_NONE);
    lister->last = *token->text;
}

void pp_release_words(Preprocessor *pp)
{
    vector_release(&pp->lister.words);
    vector_release(&pp->lister.classes);
    vector_release(&pp->lister.brackets);
    map_release(&pp->lister.expanded);
}

const ParsedWords *preprocessor_words(const Preprocessor *pp)
{
    return &pp->lister.words;
}
