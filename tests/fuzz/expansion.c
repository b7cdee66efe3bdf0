/* Expanding a stored call, and reading a file's conditionals, on any text. The input is the file.
 * Each #define in it becomes a macro, and all that follows the last one is a call that is bound to
 * them all. Every other run of lines after a directive is inactive. No input may pass for damage.
 */
#include "support/fuzz.h"

#include "facts/bindings.h"
#include "query/browse/browse.h"
#include "query/browse/regions.h"
#include "query/macros/expansion.h"
#include "support/sample.h"
#include "text/lexer.h"

enum { MOST_PLACES = 4 };

static void *set_up(const char *folder)
{
    return memory_copy_string(folder);
}

static void add_macro(Sample *sample, SampleFile *file, Token name, Span line, Bindings *bindings)
{
    Slice text = buffer_slice(&file->text);
    Symbol macro =
        sample_symbol(sample, KIND_MACRO, arena_slice(&sample->arena, token_text(text, name)), 0);
    vector_push(&file->facts.symbols, macro);
    vector_push(&file->facts.occurrences,
                (Occurrence){name.offset, name.length, ROLE_DEFINITION, .symbol = macro.id});
    vector_push(&file->facts.details,
                (Detail){name.offset, line.start, line.end, .symbol = macro.id, .signature = ""});
    vector_push(&bindings->in_tree, binding_key(macro.id));
}

/* Gives where the last definition ends. */
static uint32_t add_directives(Sample *sample, SampleFile *file, Bindings *bindings)
{
    Lexer lexer = lexer_start(buffer_slice(&file->text), 0);
    uint32_t last_end = 0;
    Span active = {0};
    for (Token token = lexer_next_code(&lexer); token.kind != TOKEN_END;) {
        Token words[3] = {token};
        size_t count = 1;
        Span line = {token.offset, token.offset + token.length, 0};
        for (; (token = lexer_next_code(&lexer)).in_directive && !token.starts_line; count++) {
            if (count < COUNT_OF(words))
                words[count] = token;
            line.end = token.offset + token.length;
        }
        if (words[2].kind == TOKEN_WORD && slice_is(token_text(lexer.text, words[1]), "define")) {
            add_macro(sample, file, words[2], line, bindings);
            last_end = line.end;
        }
        if (!words[0].in_directive)
            continue;
        active = (Span){file->facts.active.count % 2 ? line.start : active.end, line.end + 1, 0};
        vector_push(&file->facts.active, active);
    }
    return last_end;
}

static void link_input(const char *folder, Slice input)
{
    Sample sample = {.tree.root = FUZZ_ROOT};
    SampleFile *file = sample_file(&sample, "a.c", "");
    buffer_add_slice(&file->text, input);
    Bindings bindings = {0};
    Buffer bytes = {0};
    uint32_t start = add_directives(&sample, file, &bindings);
    bindings_encode(&bindings, &bytes);
    vector_push(
        &file->facts.macro_calls,
        (MacroCall){start, (uint32_t)input.length - start,
                    .bindings = {arena_slice(&sample.arena, buffer_slice(&bytes)), bytes.length}});
    sample_link(&sample, folder);
    buffer_release(&bytes);
    bindings_release(&bindings);
    sample_release(&sample);
}

static void expand_last_line(Query *query, uint32_t lines)
{
    for (uint32_t column = 1; column <= MOST_PLACES; column++) {
        Expansions expansions;
        Error error;
        ExpansionQuestion question = {{"a.c", lines, column}, .wants_steps = true};
        bool is_well = query_expand(query, question, &expansions, &error);
        assert(is_well && (expansions.count == 1) == !expansions.why_none);
        vector_each (expansion, &expansions)
            assert(expansion->place.column <= column &&
                   expansion->steps.count == MIN(expansion->steps.total, EXPANSION_MOST_STEPS));
    }
}

static void run(void *folder, Slice input)
{
    link_input(folder, input);
    Error error;
    Query *query = query_open(folder, &error);
    Window window;
    ConditionalRegions regions;
    bool is_well = query && query_begin(query, &error) &&
                   query_window(query, "a.c", 1, 0, &window, &error) &&
                   query_regions(query, "a.c", 1, window.file_lines, &regions, &error);
    assert(is_well);
    vector_each (region, &regions)
        assert(region->skip_reason && region->line <= region->first_line &&
               region->last_line <= window.file_lines);
    expand_last_line(query, window.file_lines);
    query_end(query);
    query_close(query);
}

const FuzzTarget fuzz_target = {set_up, free, run};
