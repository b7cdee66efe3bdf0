#include "support/asking.h"

#include "query/core/target.h"

int asking_set_up(void **state)
{
    int outcome = scratch_set_up(state);
    Asking *asking = memory_allocate(1, sizeof *asking);
    asking->scratch = *state;
    *state = asking;
    return outcome;
}

int asking_tear_down(void **state)
{
    Asking *asking = *state;
    if (asking->query)
        query_end(asking->query);
    query_close(asking->query);
    sample_release(&asking->sample);
    *state = asking->scratch;
    free(asking);
    return scratch_tear_down(state);
}

Query *asking_query(Asking *asking)
{
    if (asking->query)
        return asking->query;
    sample_link(&asking->sample, asking->scratch->folder);
    Error error;
    asking->query = query_open(asking->scratch->folder, &error);
    if (!asking->query || !query_begin(asking->query, &error))
        fail_msg("%s", error.message);
    return asking->query;
}

Symbol asking_symbol(Asking *asking, SymbolKind kind, const char *qualified, uint32_t flags)
{
    return sample_symbol(&asking->sample, kind, qualified, flags);
}

SampleFile *asking_file(Asking *asking, const char *path, const char *text)
{
    return sample_file(&asking->sample, path, text);
}

void mark_definition(SampleFile *file, uint32_t line, Symbol symbol)
{
    sample_mark(file, line, symbol.name, ROLE_DEFINITION, symbol, NO_CONTAINER);
}

void mark_declaration(SampleFile *file, uint32_t line, Symbol symbol)
{
    sample_mark(file, line, symbol.name, ROLE_DECLARATION, symbol, NO_CONTAINER);
}

void mark_use(SampleFile *file, uint32_t line, Symbol symbol)
{
    sample_mark(file, line, symbol.name, ROLE_USE, symbol, NO_CONTAINER);
}

SymbolList asking_target(Asking *asking, const char *target)
{
    SymbolList symbols = {0};
    Error error;
    if (!query_target(asking_query(asking), target, asking->scratch->folder, &symbols, &error))
        fail_msg("%s", error.message);
    return symbols;
}

SymbolSummary asking_summary(Asking *asking, const char *target)
{
    SymbolList symbols = asking_target(asking, target);
    SymbolSummary summary = {0};
    Error error;
    if (symbols.count != 1)
        fail_msg("%s names %zu symbols", target, symbols.count);
    else if (!query_summary(asking->query, symbols.items[0], &summary, &error))
        fail_msg("%s", error.message);
    return summary;
}

Results asking_results(Asking *asking, const char *target, Question question)
{
    question.symbols = asking_target(asking, target);
    Results results = {0};
    Error error;
    if (!query_ask(asking->query, &question, &results, &error))
        fail_msg("%s", error.message);
    return results;
}

static const char *keep(Asking *asking, Buffer *text)
{
    const char *copy = arena_slice(&asking->scratch->arena, buffer_slice(text));
    buffer_release(text);
    return copy;
}

const char *spell_symbols(Asking *asking, SymbolList symbols)
{
    Buffer text = {0};
    for (size_t i = 0; i < symbols.count; i++)
        buffer_format(&text, "%s%s", i ? " " : "", symbols.items[i]->qualified);
    return keep(asking, &text);
}

const char *spell_results(Asking *asking, Results results)
{
    Buffer text = {0};
    for (size_t i = 0; i < results.count; i++) {
        const Result *result = &results.items[i];
        buffer_format(&text, "%s%s:%u:%u %s%s", i ? ", " : "", result->place.path,
                      result->place.line, result->place.column, result->symbol->qualified,
                      result->indirect ? " indirect" : "");
        if (result->depth > 1)
            buffer_format(&text, " depth %u", result->depth);
        if (result->doubt.kind != DOUBT_NONE)
            buffer_format(&text, " %s", doubt_name(result->doubt.kind));
        if (result->doubt.place.path)
            buffer_format(&text, " %s:%u", result->doubt.place.path, result->doubt.place.line);
    }
    return keep(asking, &text);
}

bool allows_some(void *left)
{
    size_t *looks = left;
    if (!*looks)
        return false;
    --*looks;
    return true;
}
