/* How well a name fits what someone typed.
 *
 * A name is a row of words: getFrameIndex, get_frame_index and GET_FRAME_INDEX all have "get",
 * "frame" and "index". The typed letters are laid along those words, and each liberty that this
 * takes has a cost. `getFraInd` shortens two words, `FrameIndex` skips one at the start, and
 * `getFrameIndx` leaves out a letter. The cheapest way counts. Longer text may cost more, so three
 * letters forgive no typing error, and ten forgive two.
 *
 * src/faces/export/assets/export-match.js does the same in the browser, and must stay in step. */
#ifndef REFSCOPE_TEXT_NAME_MATCH_H
#define REFSCOPE_TEXT_NAME_MATCH_H

#include "base/slice.h"

#include <stdint.h>

enum {
    COST_SHORTENED_WORD = 2,
    COST_INITIALS = 2,    /* however many words they shorten */
    COST_WORDS_AFTER = 3, /* however many there are */
    COST_SPLIT_WORD = 3,  /* the text starts a word where the name does not */
    COST_WORDS_BEFORE = 4,
    COST_SKIPPED_WORD = 6,
    COST_MISSING_LETTER = 7,
    COST_SWAP = 8,
    COST_TYPO = 11,        /* a wrong or an extra letter */
    COST_INSIDE_WORD = 14, /* the most for a name that contains the text, as bigfish does `gfi` */
    COST_NO_MATCH = 1000,
};

/* Longer text fits only the names that contain it. */
enum { NAME_MATCH_MOST_LETTERS = 200 };

typedef struct {
    Slice text;   /* borrowed */
    size_t count; /* of its letters, which are all bytes but underscores and spaces */
    unsigned char letters[NAME_MATCH_MOST_LETTERS];
    bool starts_word[NAME_MATCH_MOST_LETTERS];
    uint64_t places[256]; /* of each byte among the first 64 letters */
    int most_cost;
    bool forgives; /* typos and missing letters */

    /* A name that lacks more of `letter_set` than this does not fit. */
    uint32_t letter_set;
    int most_typos;
} NameMatcher;

typedef struct {
    int cost;        /* 0 if it has the very same letters */
    bool needs_typo; /* it fits only because an error is forgiven */
} NameFit;

/* Text with punctuation is code rather than a name, and is never forgiven. */
void name_matcher_init(NameMatcher *matcher, Slice text, bool forgives);
/* The caller says whether the name contains the text, apart from case. */
NameFit name_fit(const NameMatcher *matcher, Slice name, bool contains_text);
/* From 0 to 3: how much the two differ in their capitals and their leading underscores. */
int name_style_cost(Slice text, Slice name);
/* A bit for each letter that it has, in either case. Digits share the other six. */
uint32_t name_letter_set(Slice name);

typedef struct {
    Slice outer, inner;
} Scopes;

/* "llvm::Map<a::b>::" gives "llvm::" and "Map". */
Scopes scopes_split(Slice scopes);

#endif
