/* Guesses which name was meant. One fault leaves half of a name whole, and search finds that half.
 */
#include "query/core/internal.h"
#include "query/search/search.h"
#include "store/words.h"
#include "text/nearest.h"

enum { CANDIDATES = 300, SHORTEST_PIECE = 3 };

const char *query_suggest_name(Query *query, const char *target)
{
    /* Kconfig itself spells an option without its prefix. */
    const char *option = arena_format(&query->answers, "CONFIG_%s", target);
    WordFiles files = {0};
    STORE_READ(query, store_word_files, word_key(slice_of(option)), WORD_IS_DEFINED, &files);
    bool is_option = files.count > 0;
    vector_release(&files);
    if (is_option)
        return option;
    const char *colon = strrchr(target, ':');
    Nearest nearest = {.typed = slice_of(colon ? colon + 1 : target)};
    size_t length = nearest.typed.length;
    size_t half = MAX(length / 2, SHORTEST_PIECE);
    if (length < SHORTEST_PIECE || length > SEARCH_MOST_BYTES)
        return NULL;
    const Slice pieces[] = {nearest.typed, slice_range(nearest.typed, 0, half),
                            slice_range(nearest.typed, length - half, length),
                            slice_range(nearest.typed, 0, SHORTEST_PIECE)};
    const char *qualified = NULL;
    for (size_t i = 0; i < COUNT_OF(pieces) && !nearest.best; i++) {
        Results found = {0};
        Error ignored; /* Then there is no suggestion. */
        if (!query_search(query, arena_slice(&query->answers, pieces[i]),
                          (Paging){.limit = CANDIDATES}, &found, &ignored))
            return NULL;
        for (size_t j = 0; j < found.count; j++) {
            const char *before = nearest.best;
            nearest_offer(&nearest, found.items[j].symbol->name);
            if (nearest.best != before)
                qualified = found.items[j].symbol->qualified;
        }
    }
    return qualified;
}
