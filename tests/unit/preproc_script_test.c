/* Scans that play scripts end as those that read all the text. */
#include "index/preproc/script.h"
#include "support/random_tree.h"
#include "support/scanning.h"

enum { HEADERS = 8, MACROS = 6, UNITS = 30 };

static const char *random_lines(Arena *arena, uint64_t *seed, int count)
{
    const char *text = "";
    for (int i = 0; i < count; i++) {
        unsigned macro = random_below(seed, MACROS);
        unsigned other = random_below(seed, MACROS);
        unsigned header = random_below(seed, HEADERS);
        const char *const lines[] = {
            arena_format(arena, "#include \"h%u.h\"", header),
            arena_format(arena, "#ifdef M%u\n#include \"h%u.h\"\n#endif", macro, header),
            arena_format(arena, "#if M%u == 1\n#define M%u 2\n#endif", macro, other),
            arena_format(arena, "#ifndef M%u\n#define M%u 1\n#endif", macro, macro),
            arena_format(arena, "#undef M%u", macro),
            arena_format(arena, "int M%u;", macro),
        };
        text = arena_format(arena, "%s%s\n", text, lines[random_below(seed, COUNT_OF(lines))]);
    }
    return text;
}

/* Which pieces were read, and where each macro was defined in the end. */
static const char *outcome_of(Scanning *scanning, const char *path)
{
    Arena *arena = &scanning->scratch->arena;
    Trace *trace = &scanning->trace;
    TraceMark blank = trace_mark(trace);
    assert_true(preprocessor_scan_main(scanning->pp, path));
    const char *text = "";
    vector_each (piece, &trace->pieces)
        text = arena_format(arena, "%s %s+%u", text, trace_index_path(trace, piece->file),
                            piece->offset);
    for (int i = 0; i < MACROS; i++) {
        uint32_t name = trace_name(trace, slice_of(arena_format(arena, "M%d", i)));
        const Macro *macro = trace_seen_macro(trace, trace->defined.items[name], USE_FULL);
        if (macro->file != NONE)
            text = arena_format(arena, "%s M%d@%s+%u", text, i,
                                trace_index_path(trace, macro->file), macro->offset);
    }
    trace_rewind(trace, &blank);
    return text;
}

static void playing_equals_reading(void **state)
{
    Scanning *scanning = *state;
    Scratch *scratch = scanning->scratch;
    Arena *arena = &scratch->arena;
    for (uint64_t tree = 1; tree <= 20; tree++) {
        uint64_t seed = tree;
        for (int i = 0; i < HEADERS; i++) {
            const char *body = random_lines(arena, &seed, 4);
            scratch_write(
                scratch, arena_format(arena, "h%d.h", i),
                i % 2 ? arena_format(arena, "#pragma once\n%s", body)
                      : arena_format(arena, "#ifndef G%d\n#define G%d\n%s#endif\n", i, i, body));
        }
        const char *paths[UNITS];
        const char *read[UNITS];
        scanning_restart(scanning);
        for (int i = 0; i < UNITS; i++) {
            paths[i] = scratch_write(scratch, arena_format(arena, "u%d.c", i),
                                     random_lines(arena, &seed, 5));
            read[i] = outcome_of(scanning, paths[i]);
        }
        scanning_restart(scanning);
        preprocessor_keep_scripts(scanning->pp);
        for (int i = 0; i < UNITS; i++)
            assert_string_equal(outcome_of(scanning, paths[i]), read[i]);
    }
}

static void a_played_header_is_not_read_again(void **state)
{
    Scanning *scanning = *state;
    scratch_write(scanning->scratch, "a.h", "#pragma once\nint value = LEVEL;\n#define SEEN\n");
    const Scripts *scripts = preprocessor_keep_scripts(scanning->pp);
    TraceMark blank = trace_mark(&scanning->trace);
    assert_true(scan_text(scanning, "#include \"a.h\"\n"));
    size_t events = scanning->trace.events.count;
    trace_rewind(&scanning->trace, &blank);
    assert_true(scan_text(scanning, "#include \"a.h\"\n"));
    assert_true(scan_has_defined(scanning, "SEEN"));
    assert_true(scanning->trace.events.count < events);
    assert_int_equal(scripts->scripts.count, 1);

    trace_rewind(&scanning->trace, &blank);
    preprocessor_apply_flag(scanning->pp, "-DLEVEL=2", false);
    assert_true(scan_text(scanning, "#include \"a.h\"\n"));
    assert_int_equal(scripts->scripts.count, 2);
}

static uint32_t macro_after_trim(Scanning *scanning, const char *header)
{
    Trace *trace = &scanning->trace;
    scratch_write(scanning->scratch, "a.h", header);
    preprocessor_trim(scanning->pp, 0);
    TraceMark blank = trace_mark(trace);
    assert_true(scan_text(scanning, "#include \"a.h\"\n"));
    uint32_t macro = trace->defined.items[trace_name(trace, slice_of("SEEN"))];
    assert_int_not_equal(macro, NONE);
    trace_rewind(trace, &blank);
    return macro;
}

static void a_trimmed_header_defines_the_same_macros(void **state)
{
    uint32_t first = macro_after_trim(*state, "#define SEEN 1\n");
    assert_int_equal(macro_after_trim(*state, "#define SEEN 1\n"), first);
    assert_int_not_equal(macro_after_trim(*state, "#define A\n#define B\n#define SEEN 2\n"), first);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scanning_test(playing_equals_reading),
        scanning_test(a_played_header_is_not_read_again),
        scanning_test(a_trimmed_header_defines_the_same_macros),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
