/* What the files of the search for symbols share. symbols.c is the way in. */
#ifndef REFSCOPE_QUERY_SEARCH_FINDER_H
#define REFSCOPE_QUERY_SEARCH_FINDER_H

#include "query/search/searching.h"
#include "text/name_match.h"

/* ---- wanted.c: the text as a name ---- */

typedef struct {
    const char *name;   /* without scopes, a keyword such as `struct`, and parentheses */
    const char *scopes; /* as typed, such as "::llvm::Map::"; "" if there are none */
    uint32_t kinds;     /* a bit for each SymbolKind that may match */
    bool has_keyword;
    bool is_whole; /* it reads like code and the name exists, so no other name is wanted */
    bool exists;   /* some symbol has the name, so no typo is forgiven */
    NameMatcher matcher;

    /* If a class or a namespace has the innermost scope's name, no other name is guessed for it. */
    bool has_known_scope;
    NameMatcher scope_matcher;
    /* The ancestors of the classes of that name, by hashes of their qualified and plain names. */
    Map bases, base_names;
} WantedName;

/* Unless it `takes_keyword`, the `class` of "class device add" is the first word of the name. */
void wanted_name_read(WantedName *wanted, Query *query, const Terms *terms, bool takes_keyword);
/* Forgives typos after all, if the name exists but may be in other scopes only. False if not. */
bool wanted_name_loosen(WantedName *wanted, const Terms *terms);
void wanted_name_release(WantedName *wanted);

/* From the best down. All but the last are for the very name. */
typedef enum {
    TIER_EXACT,
    TIER_END_OF_QUALIFIED,
    TIER_INHERITED,
    TIER_SAME_LETTERS, /* get_frame for getFrame */
    TIER_SCORED,
} Tier;

typedef struct {
    Tier tier;
    NameFit fit;
} ScopeFit;

/* A quick test of the innermost scope, which passes all that wanted_scope_fit does. */
bool wanted_scope_may_fit(const WantedName *wanted, Slice inner);
ScopeFit wanted_scope_fit(const WantedName *wanted, const Symbol *symbol);

/* ---- ranking.c: the matches, best first ---- */

typedef struct {
    SymbolId id;
    Slice name, scope;
    uint32_t uses;
    Tier tier;
    int score;     /* lower is better */
    bool is_guess; /* its name does not contain the text, and has other letters */
    bool needs_typo, is_by_name;
} Match;

/* Set the first two, and zero the rest. */
typedef struct {
    size_t kept;         /* how many of the best are wanted; 0 for all */
    size_t most_guesses; /* 0 for any number */
    VECTOR(Match) matches;
    bool has_dropped; /* some that were not among those; the last of the best is then at kept - 1 */
    Arena arena;
} Ranking;

int ranking_score(int cost, uint32_t uses);
/* False if it cannot be among the best. */
bool ranking_admits(const Ranking *ranking, const Match *match);
/* It copies the names. */
void ranking_add(Ranking *ranking, Match match);
void ranking_sort(Ranking *ranking);
/* After the last sort. Unless it is the very name, a name's third symbol yields to other names. */
void ranking_vary(Ranking *ranking);
void ranking_release(Ranking *ranking);

/* ---- symbols.c ---- */

typedef struct {
    Search *search;
    WantedName wanted;
    Pattern *pattern; /* that a name contains */
    Ranking ranking;
    int least_cost; /* so far */
    Map tags_seen;  /* by the ids of their entries */
} SymbolFinder;

/* Ranks a definition by name, if it matches. */
void finder_add_by_name(SymbolFinder *finder, const Symbol *symbol);

/* ---- tags.c: definitions by name, which are in no list of names ---- */

bool tags_have_name(Query *query, const char *name, uint32_t kinds);
/* It goes by what the finder has so far, so it comes last. */
void find_tags(SymbolFinder *finder);

#endif
