/* libclang shows nothing of a function's explicit instantiation, so its name is looked up like any
 * word without a cursor. That gives all overloads. But `template void put(Item, int);` can only
 * mean a template, or a member of one, that has two parameters. */
#include "index/front/clang/walk/scopes.h"

/* Moves past a list of parameters, and counts them. ANY_ARITY if there is no such list. */
static unsigned pass_parameters(Lexer *lexer)
{
    if (!slice_is(lexer_take(lexer), "("))
        return ANY_ARITY;
    Lexer ahead = *lexer;
    Slice word = lexer_take(&ahead);
    if (slice_is(word, "void"))
        word = lexer_take(&ahead);
    unsigned count = !slice_is(word, ")");
    for (size_t depth = 1; depth;) {
        lexer_pass_arguments(lexer);
        word = lexer_take(lexer);
        if (!word.length || slice_is(word, ";"))
            return ANY_ARITY;
        count += depth == 1 && slice_is(word, ",");
        depth = depth + slice_is(word, "(") - slice_is(word, ")");
    }
    return count;
}

/* Outside a definition, no other word without a cursor ends a declaration in that way. */
static bool ends_declaration(Extractor *extractor, const ParsedWord *word, Lexer lexer)
{
    static const char *const ends[] = {";", "const", "noexcept"};
    return slice_is_one_of(lexer_take(&lexer), ends, COUNT_OF(ends)) &&
           !extents_find(&extractor->containers, (FileOffset){word->site_file, word->site_offset});
}

static bool may_be_meant(const ScopedName *row, bool needs_template, unsigned arity)
{
    return (row->is_template || (!needs_template && row->kind != KIND_FUNCTION)) &&
           (row->arity == arity || row->arity == ANY_ARITY || arity == ANY_ARITY);
}

void narrow_overloads(Extractor *extractor, const ParsedWord *word, Lexer lexer, ScopedNames *found)
{
    if (found->count < 2 || !kind_is_function((SymbolKind)found->items[0].kind))
        return;
    bool has_arguments = lexer_pass_arguments(&lexer);
    unsigned arity = pass_parameters(&lexer);
    if (arity == ANY_ARITY || !ends_declaration(extractor, word, lexer)) {
        if (!has_arguments)
            return;
        arity = ANY_ARITY; /* A call may leave out the arguments that have defaults. */
    }
    bool is_any_left = false;
    vector_each (row, found)
        is_any_left |= may_be_meant(row, has_arguments, arity);
    vector_keep_if(row, found, !is_any_left || may_be_meant(row, has_arguments, arity));
}
