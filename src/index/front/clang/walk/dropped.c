/* Judges the words of statements that the compiler dropped because of an error.
 *
 * Code for Apple's systems, for Windows or for a GPU is often indexed where the platform's headers
 * are missing. The compiler then drops all of `NSView *view = make_view(size);` for the unknown
 * type, and with it the uses of the tree's own names. So in such code uncovered.c looks up words
 * even beside an error, and this file tells it what the dropped text would have: which words mean a
 * dropped local, and what is done with the others. */
#include "index/front/clang/walk/hidden.h"

/* As in `NSView *view =` or `HANDLE file;`. In `f(scale * size)` the name on the left is no type,
 * which shows in that it starts no statement. */
static bool declares(Extractor *extractor, const ParsedWord *word, Slice next)
{

    if (word->lead != LEAD_NAME)
        return false;
    FileOffset place = {word->file, word->offset};
    Slice before = step_back(extractor, &place);
    if (slice_is(before, "in") || slice_is(next, "=") || slice_is(next, "in"))
        return !slice_is(before, "in");
    bool may_end = list_has("; , [ ( { )", next);
    if (!may_end || (before.length && is_word_byte(*before.data)))
        return may_end;
    step_back(extractor, &place);
    return list_has("; { } const static", step_back(extractor, &place));
}

static uint32_t end_of_block(Lexer lexer)
{
    for (size_t depth = 1; depth;) {
        Slice token = lexer_take(&lexer);
        depth += slice_is(token, "{");
        depth = token.length ? depth - slice_is(token, "}") : 0;
    }
    return lexer.at;
}

/* `after` stands just after `next`. CUDA's `<<<` is two tokens here. */
static uint32_t roles_before(Slice next, Lexer after)
{

    if (slice_is(next, "(") || (slice_is(next, "<<") && slice_is(lexer_take(&after), "<")))
        return ROLE_CALL;
    if (slice_is(next, "="))
        return ROLE_WRITE;
    return ROLE_READ | (changes_operand(next) ? ROLE_WRITE : 0);
}

void refer_to_dropped_word(Extractor *extractor, const ParsedWord *word, Map *locals)
{
    Lexer lexer = lexer_after(extractor, (FileOffset){word->file, word->offset});
    Lexer ahead = lexer;
    Slice next = lexer_take(&ahead);
    const ParsedWords *words = preprocessor_words(extractor->pp);
    const ParsedWord *first = word; /* of `view.frame.size` */
    while (first->lead != LEAD_NAME && first->lead != LEAD_NONE && first->owner < words->count)
        first = &words->items[first->owner];
    uint64_t key = map_pair(first->file, first->name);
    uint32_t reach = map_get(locals, key);
    if (reach != NONE && first->offset < reach && first->lead != LEAD_COLONS)
        return;
    if (declares(extractor, word, next))
        map_put(locals, key, end_of_block(lexer));
    else
        refer_to_word(extractor, word, roles_before(next, ahead));
}

bool is_dropped_call(Extractor *extractor, CXCursor name)
{
    if (!extractor->is_foreign)
        return false;
    Lexer lexer = lexer_after(extractor, spelling_of(extractor, clang_getCursorLocation(name)));
    Slice next = lexer_take(&lexer);
    return roles_before(next, lexer) == ROLE_CALL;
}
