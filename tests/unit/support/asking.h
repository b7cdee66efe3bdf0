/* A sample index with a Query on it, and answers spelled as short strings to compare. */
#ifndef REFSCOPE_TESTS_SUPPORT_ASKING_H
#define REFSCOPE_TESTS_SUPPORT_ASKING_H

#include "query/core/results.h"
#include "support/sample.h"
#include "support/test.h"

typedef struct {
    Scratch *scratch;
    Sample sample;
    Query *query;
} Asking;

/* A test whose `*state` is an Asking with an empty sample. */
#define asking_test(test) cmocka_unit_test_setup_teardown(test, asking_set_up, asking_tear_down)
int asking_set_up(void **state);
int asking_tear_down(void **state);

/* The begun query. The first call links the sample. */
Query *asking_query(Asking *asking);

/* For query_watch. `left` points to a size_t: the number of looks into the index that may follow.
 */
bool allows_some(void *left);

Symbol asking_symbol(Asking *asking, SymbolKind kind, const char *qualified, uint32_t flags);
SampleFile *asking_file(Asking *asking, const char *path, const char *text);
/* Occurrences without a container, at the symbol's own name. */
void mark_definition(SampleFile *file, uint32_t line, Symbol symbol);
void mark_declaration(SampleFile *file, uint32_t line, Symbol symbol);
void mark_use(SampleFile *file, uint32_t line, Symbol symbol);

/* A fault fails the test. */
SymbolList asking_target(Asking *asking, const char *target);
SymbolSummary asking_summary(Asking *asking, const char *target);
Results asking_results(Asking *asking, const char *target, Question question);

/* "Fifo::take Heap::take" */
const char *spell_symbols(Asking *asking, SymbolList symbols);
/* "a.c:3:5 f, a.c:4:5 g indirect depth 2" */
const char *spell_results(Asking *asking, Results results);

#define assert_names(asking, target, expected)                                                     \
    assert_string_equal(spell_symbols(asking, asking_target(asking, target)), expected)
/* The last arguments initialise the Question. */
#define assert_answer(asking, target, expected, ...)                                               \
    assert_string_equal(                                                                           \
        spell_results(asking, asking_results(asking, target, (Question){__VA_ARGS__})), expected)

#endif
