/* The directives of OpenMP and OpenACC. The compiler is made to pass over them, so their macros are
 * expanded here, and the names in their clauses are listed like the words of code:
 *
 *     #pragma omp parallel for reduction(max : top) schedule(static, chunk) if (size > LIMIT)
 *
 * Here `top`, `chunk` and `size` are names. The other words are the directive's own, and must not
 * lead to a function that happens to be called `max`. */
#include "index/preproc/state.h"

#include "text/words.h"

typedef enum {
    CLAUSE_MODIFIERS_FIRST, /* what stands before a colon is its own: `map(to : a)` */
    CLAUSE_NAMES_FIRST,     /* `aligned(a : 64)` */
    CLAUSE_KIND_FIRST,      /* `schedule(dynamic, chunk)` */
    CLAUSE_OWN_WORDS,       /* `default(none)` */
    CLAUSE_DIRECTIVE,       /* `when(user = {condition(wide)} : parallel num_threads(n))` */
} ClauseKind;

static bool is_listed(const PpToken *word, const char *list)
{
    return list_has(list, pp_spelling(word));
}

static ClauseKind kind_of_clause(const PpToken *name)
{
    if (is_listed(name, "aligned allocate linear num_teams"))
        return CLAUSE_NAMES_FIRST;
    if (is_listed(name, "schedule dist_schedule"))
        return CLAUSE_KIND_FIRST;
    if (is_listed(name, "when otherwise match default apply"))
        return CLAUSE_DIRECTIVE;
    if (is_listed(name,
                  "absent append_args arch at atomic_default_mem_order bind contains critical "
                  "defaultmap device_type dtype extension fail isa kind memscope order "
                  "proc_bind severity update vendor"))
        return CLAUSE_OWN_WORDS;
    return CLAUSE_MODIFIERS_FIRST;
}

static TokenRun run_from(TokenRun run, size_t start)
{
    start = MIN(start, run.count);
    return (TokenRun){run.items + start, run.count - start};
}

/* Where one of the signs first stands outside brackets, or the run's length. */
static size_t find_sign(TokenRun run, const char *signs)
{
    size_t depth = 0;
    for (size_t i = 0; i < run.count; i++) {
        if (run.items[i].length != 1 || !*run.items[i].text)
            continue;
        char sign = *run.items[i].text;
        if (!depth && strchr(signs, sign))
            return i;
        depth += sign == '(' || sign == '[';
        depth -= depth && (sign == ')' || sign == ']');
    }
    return run.count;
}

/* The variables of a `declare reduction` stand for its type, so that `omp_in.sum` finds a field. */
static void list_names(Preprocessor *pp, TokenRun run, const PpToken *type)
{
    static const PpToken separator = {.text = ";",
                                      .length = 1,
                                      .name = NONE,
                                      .file = NONE,
                                      .owner = NONE,
                                      .kind = TOKEN_PUNCTUATION};
    for (size_t i = 0; i < run.count; i++) {
        const PpToken *token = &run.items[i];
        bool is_modifier = i + 1 < run.count && pp_is_byte(token + 1, '(') &&
                           is_listed(token, "align allocator ref step uval val");
        if (type && is_listed(token, "omp_in omp_out omp_orig omp_priv"))
            token = type;
        pp_list_token(pp, is_modifier ? &separator : token);
    }
    pp_list_token(pp, &separator);
}

static TokenRun without_own_words(ClauseKind kind, TokenRun arguments)
{
    if (kind == CLAUSE_OWN_WORDS || (arguments.count == 1 && pp_is(arguments.items, "source")))
        return run_from(arguments, arguments.count);
    size_t colon = find_sign(arguments, ":?");
    if (kind != CLAUSE_NAMES_FIRST && colon < arguments.count &&
        pp_is_byte(&arguments.items[colon], ':'))
        arguments = run_from(arguments, colon + 1);
    return kind == CLAUSE_KIND_FIRST ? run_from(arguments, find_sign(arguments, ",")) : arguments;
}

/* The arguments of a directive within a clause are only more clauses, so those are just read on. */
static void list_clauses(Preprocessor *pp, TokenRun run, bool declares)
{
    const PpToken *type = NULL;
    for (size_t i = 1; i < run.count; i++) {
        const PpToken *name = &run.items[i - 1];
        if (!pp_is_byte(name + 1, '(') || kind_of_clause(name) == CLAUSE_DIRECTIVE)
            continue;
        TokenRun arguments = run_from(run, i + 1);
        arguments.count = find_sign(arguments, ")");
        i += arguments.count + 1;
        arguments = without_own_words(kind_of_clause(name), arguments);
        size_t colon = find_sign(arguments, ":");
        if (declares && pp_is(name, "reduction") && colon &&
            arguments.items[colon - 1].name != NONE)
            type = &arguments.items[colon - 1];
        list_names(pp, arguments, type);
    }
}

/* The code around the directive goes on as if it were not there. */
static void list_directive(Preprocessor *pp, TokenRun run)
{
    WordLister *lister = &pp->lister;
    WordLister outer = *lister;
    lister->brackets = (Brackets){0};
    list_names(pp, (TokenRun){0}, NULL);
    bool declares = run.count > 2 && pp_is(&run.items[1], "declare");
    list_clauses(pp, run, declares);
    bool is_of_function = declares && is_listed(&run.items[2], "simd variant");
    for (size_t i = outer.words.count; i < lister->words.count; i++)
        lister->words.items[i].stand = is_of_function ? STANDS_BEFORE_FUNCTION : STANDS_IN_CLAUSE;
    vector_release(&lister->brackets);
    lister->brackets = outer.brackets;
    lister->operand = outer.operand;
    lister->lead = outer.lead;
}

bool pp_begins_clauses(const Preprocessor *pp, Slice word)
{
    return (slice_is(word, "omp") || slice_is(word, "acc")) && pp->guide && pp->frames.count &&
           vector_last(&pp->frames).in_tree;
}

void pp_read_clauses(Preprocessor *pp)
{
    PpToken outer_call = pp->call;
    PpTokens tokens = expander_take_tokens(&pp->expander);
    pp_all_watched_matter(pp);
    pp->depth++;
    for (PpToken token; (token = pp_next_expanded(pp)).kind != TOKEN_END;)
        vector_push(&tokens, token);
    pp->depth--;
    pp_all_watched_matter(pp);
    pp->call = outer_call;
    list_directive(pp, (TokenRun){tokens.items, tokens.count});
    expander_return_tokens(&pp->expander, &tokens);
    pp_end_operand(pp);
}

void pp_read_quoted_clauses(Preprocessor *pp)
{
    bool was_paused = pp->calls.is_paused;
    pp->calls.is_paused = true;
    pp_read_clauses(pp);
    pp->calls.is_paused = was_paused;
}
