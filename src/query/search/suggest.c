/* Guesses which name was meant by a target that names nothing. */
#include "query/search/finder.h"

#include "query/core/target.h"

const char *query_suggest_name(Query *query, const char *target)
{
    /* Kconfig itself spells an option without its prefix. */
    const char *option = arena_format(&query->answers, "CONFIG_%s", target);
    if (tags_have_name(query, option, WANTS_SYMBOLS))
        return option;
    const char *last = target_cut_last_field(arena_string(&query->answers, target));
    const char *name = last ? last : target;
    const char *texts[] = {name, search_plain_name(name)};
    for (size_t i = 0; i < 1U + (texts[1] != name); i++) {
        Results found = {0};
        Error ignored; /* Then there is no suggestion. */
        bool is_name =
            texts[i][strspn(texts[i], "0123456789")] && strlen(texts[i]) <= SEARCH_MOST_BYTES;
        if (is_name && query_search(query, texts[i], (Paging){.limit = 1}, &found, &ignored) &&
            found.count)
            return found.items->symbol->qualified;
    }
    return NULL;
}
