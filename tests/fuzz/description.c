/* TableGen's source. The input is a.td and then, each after a form feed, b.td and sub/c.td. */
#include "support/fuzz.h"

#include "base/file.h"
#include "base/path.h"
#include "index/front/tablegen/describe.h"

static bool read_text(void *arena, const char *path, Buffer *text)
{
    Error ignored;
    return file_read(path_join(arena, FUZZ_ROOT, path), FILE_SIZE_LIMIT, text, &ignored);
}

/* A use of anything but a record, whose name may be pasted, spells the symbol's name. */
static void check_facts(void *arena, const char *path, Slice text, Facts *facts)
{
    (void)arena;
    (void)path;
    facts_normalize(facts);
    fuzz_check_facts(facts, text.length);
    vector_each (occurrence, &facts->occurrences) {
        const Symbol *symbol = facts_symbol(facts, occurrence->symbol);
        Slice spelled =
            slice_range(text, occurrence->offset, occurrence->offset + occurrence->length);
        assert(symbol->kind == KIND_RECORD || symbol->kind == KIND_DEFM ||
               slice_is(spelled, symbol->name));
    }
    vector_each (detail, &facts->details)
        assert(detail->start <= detail->offset && detail->offset < detail->end);
}

/* A warning starts with a file and a line. The rest may quote anything. */
static void check_warning(void *arena, const char *message)
{
    (void)arena;
    const char *place = strstr(message, ".td:");
    assert(place && strchr(message, ':') == place + strlen(".td"));
    char digit = place[strlen(".td:")];
    assert(digit >= '1' && digit <= '9');
}

static void run(void *fixture, Slice input)
{
    static const char *const names[] = {"a.td", "b.td", "sub/c.td"};
    (void)fixture;
    fuzz_lay_out(input, names, COUNT_OF(names));
    Arena arena = {0};
    DescribeRequest request = {
        .context = &arena, .read = read_text, .accept = check_facts, .warn = check_warning};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        vector_push(&request.files, names[i]);
    DescribeTotals totals = tablegen_describe(&request);
    assert(totals.roots && totals.unresolved_names <= totals.names);
    vector_release(&request.files);
    arena_release(&arena);
}

const FuzzTarget fuzz_target = {.run = run};
