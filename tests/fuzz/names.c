/* The scanners of words, fills and colours, and what stands before and after ctags. The input is
 * read in every syntax. What follows its first form feed also stands for what ctags said of the
 * rest. */
#include "support/fuzz.h"

#include "index/front/names/tags.h"
#include "pages/parts/other_languages.h"
#include "text/fills.h"
#include "text/words.h"

/* Words come in order, lie within the text, and never overlap. */
static void check_words(Syntax syntax, Slice text)
{
    Arena arena = {0};
    WordList words = {0};
    words_scan(syntax, text, &arena, &words);
    size_t end = 0;
    vector_each (word, &words) {
        assert(word->offset >= end && word->length && word->name.length);
        end = (size_t)word->offset + word->length;
        assert(end <= text.length);
        assert(!word->defines || (word->end >= end && word->end <= text.length));
    }
    vector_release(&words);
    arena_release(&arena);
}

/* So do the tokens that have a colour. */
static void check_colours(Syntax syntax, Slice text)
{
    Lexer lexer = lexer_start(text, 0);
    size_t end = 0;
    for (Token token; (token = other_language_next(syntax, &lexer)).kind != TOKEN_END;) {
        assert(token.offset >= end && token.length);
        end = (size_t)token.offset + token.length;
        assert(end <= text.length);
    }
}

static void check_declared_and_filled(Slice text)
{
    WordList words = {0};
    words_scan_declared(text, &words);
    vector_each (word, &words)
        assert(word->length && (size_t)word->offset + word->length <= text.length);
    vector_release(&words);
    Fills fills = {0};
    fills_scan(text, &fills);
    vector_each (fill, &fills)
        assert(fill->offset < text.length &&
               (!fill->name.length ||
                (fill->name.data >= text.data &&
                 fill->name.data + fill->name.length <= text.data + text.length)));
    vector_release(&fills);
}

static void check_tags(const char *path, Slice text, Slice output)
{
    CtagsMapping python = {"Python", "*.py"};
    TaggedFile file = {.path = path, .text = text};
    tags_begin(&file, &(Ctags){.path = "ctags", .mappings = {&python, 1, 1}});
    if (file.input.language)
        buffer_add_slice(&file.input.output, output);
    tags_finish(&file);
    vector_each (tag, &file.facts.tags)
        assert(tag->length && tag->start <= tag->offset && tag->offset + tag->length <= tag->end &&
               tag->end <= text.length);
    facts_normalize(&file.facts);
    fuzz_check_facts(&file.facts, text.length);
    facts_release(&file.facts);
}

static void run(void *fixture, Slice input)
{
    static const char *const paths[] = {"a.c", "a.hpp", "a.S", "a.py", "Kconfig"};
    (void)fixture;
    for (Syntax syntax = SYNTAX_NONE; syntax <= SYNTAX_OTHER; syntax++) {
        check_words(syntax, input);
        check_colours(syntax, input);
    }
    check_declared_and_filled(input);
    Slice text = fuzz_take_until(&input, '\f');
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        check_tags(paths[i], text, input);
}

const FuzzTarget fuzz_target = {.run = run};
