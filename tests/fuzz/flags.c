/* The body of a macro that may be a flag, beside a few other macros. Joined with 0, it
 * must keep its value. */
#include "support/fuzz.h"

#include "query/tables/internal.h"
#include "support/index.h"

static void *set_up(const char *folder)
{
    static const char *const names[] = {"BIT", "READ", "WRITE", "BOTH", "LOOP"};
    Sample sample = {.tree.root = FUZZ_ROOT};
    SampleFile *file =
        sample_file(&sample, "f.h",
                    "#define BIT(n) (1UL << (n))\n#define READ 1\n#define WRITE BIT(1)\n"
                    "#define BOTH (READ | WRITE)\n#define LOOP LOOP | LOOP\n");
    for (uint32_t i = 0; i < COUNT_OF(names); i++)
        sample_mark(file, i + 1, names[i], ROLE_DEFINITION,
                    sample_symbol(&sample, KIND_MACRO, names[i], 0), NO_CONTAINER);
    return fuzz_index_of(&sample, folder);
}

static Constant evaluate(Query *query, const char *start, Slice body)
{
    return constant_of_body(
        &(FlagEvaluation){.query = query}, query_file(query, "f.h"),
        slice_of(arena_format(&query->answers, " %s%.*s", start, SLICE_ARGUMENTS(body))));
}

static void run(void *fixture, Slice input)
{
    Query *query = ((FuzzIndex *)fixture)->query;
    Error error;
    bool has_begun = query_begin(query, &error);
    assert(has_begun);
    Constant alone = evaluate(query, "", input);
    Constant joined = evaluate(query, "0 | ", input);
    assert(!alone.has_value || !joined.has_value || alone.value == joined.value);
    assert(alone.has_value || !alone.value);
    assert(!query_has_failed(query));
    query_end(query);
}

const FuzzTarget fuzz_target = {set_up, fuzz_index_tear_down, run};
