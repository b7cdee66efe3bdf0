/* The sharing check's rules about symbols, which are rules 2 and 3 of docs/dev/preludes.md, and
 * which instantiations count. The rows that a walk would add to the record are written by hand. */
#include "support/sharing.h"

#define A "#include \"a.h\"\n"
#define B "#include \"b.h\"\n"
#define C "#include \"c.h\"\n"
#define CODE "int code;\n"

enum { SYMBOL = 1, CHOSEN, RIVAL, CLASS, OUTER, INNER };

/* The prelude reads a.h, b.h and c.h, in that order. */
static void begin(Sharing *sharing)
{
    sharing_header(sharing, "a.h", CODE);
    sharing_header(sharing, "b.h", CODE);
    sharing_header(sharing, "c.h", CODE);
    sharing_prelude(sharing, NULL, A B C);
}

static const char *verdict(Sharing *sharing, const char *unit)
{
    sharing_unit(sharing, NULL, unit);
    return sharing_verdict(sharing);
}

static void declare(Sharing *sharing, const char *path, SymbolId symbol)
{
    vector_push(&sharing->record.declared,
                (RecordedDeclaration){symbol, sharing_part(sharing, path)});
}

static void need(Sharing *sharing, uint32_t part)
{
    vector_push(&sharing->record.needs, (Need){SYMBOL, part, NONE});
}

static void a_header_needs_its_declarations_first(void **state)
{
    const char *refusal = "b.h uses a declaration of a.h, which the unit has not read by then";
    const char *const cases[][2] = {
        {A B, "accepted"}, {C, "accepted"}, {B, refusal}, {B A, refusal}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin(*state);
        declare(*state, "a.h", SYMBOL);
        need(*state, sharing_part(*state, "b.h"));
        assert_string_equal(verdict(*state, cases[i][0]), cases[i][1]);
    }
    assert_string_equal(sharing_culprits(*state), "a.h");
}

static void any_one_declaration_meets_the_units_need(void **state)
{
    const char *const cases[][2] = {
        {A CODE, "accepted"}, {B CODE, "accepted"}, {C CODE, "main.c uses a declaration of"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin(*state);
        declare(*state, "a.h", SYMBOL);
        declare(*state, "b.h", SYMBOL);
        sharing_unit(*state, NULL, cases[i][0]);
        need(*state, sharing_part(*state, "main.c"));
        assert_contains(sharing_verdict(*state), cases[i][1]);
    }
}

static void a_built_in_needs_no_declaration(void **state)
{
    begin(*state);
    need(*state, sharing_part(*state, "b.h"));
    assert_string_equal(verdict(*state, B), "accepted");
}

static uint32_t name(Sharing *sharing, const char *text)
{
    return trace_name(&sharing->record.trace, slice_of(text));
}

static void add_overload(Sharing *sharing, const char *path, SymbolId symbol)
{
    Overload overload = {.symbol = symbol,
                         .name = name(sharing, "f"),
                         .scope = name(sharing, "inner"),
                         .part = sharing_part(sharing, path),
                         .condition = NO_CONDITION,
                         .in_tree = true};
    vector_push(&sharing->record.overloads, overload);
    declare(sharing, path, symbol);
}

static void add_call(Sharing *sharing, const char *path)
{
    CallChoice choice = {.key = CHOSEN,
                         .chosen = CHOSEN,
                         .viewpoint = {name(sharing, "inner"), sharing_part(sharing, path), false},
                         .name = name(sharing, "f"),
                         .in_tree = true};
    vector_push(&sharing->record.choices, choice);
}

/* A call in b.h chose an f, and `path` declares another. */
static void begin_with_rival(Sharing *sharing, const char *path)
{
    begin(sharing);
    add_call(sharing, "b.h");
    add_overload(sharing, path, RIVAL);
}

static void a_call_must_not_come_to_see_another_overload(void **state)
{
    begin_with_rival(*state, "c.h");
    assert_string_equal(verdict(*state, C B), "b.h would also see the f of c.h");
    assert_string_equal(sharing_culprits(*state), "b.h");
    begin_with_rival(*state, "c.h");
    assert_string_equal(verdict(*state, B C), "accepted");
    begin_with_rival(*state, "a.h");
    assert_string_equal(verdict(*state, A B), "accepted");
}

static void an_overload_that_cannot_win_is_no_rival(void **state)
{
    Sharing *sharing = *state;
    ParseRecord *record = &sharing->record;
    begin_with_rival(sharing, "c.h");
    record->overloads.items->name = name(sharing, "g");
    assert_string_equal(verdict(sharing, C B), "accepted");

    begin_with_rival(sharing, "c.h");
    sharing_unit(sharing, NULL, C B CODE);
    add_call(sharing, "main.c");
    assert_string_equal(sharing_verdict(sharing), "accepted");

    /* This call may stand before the rival. */
    begin_with_rival(sharing, "c.h");
    add_call(sharing, "c.h");
    assert_contains(verdict(sharing, C B), "would also see");

    for (int both = 0; both < 2; both++) {
        begin_with_rival(sharing, "c.h");
        record->overloads.items->is_generic = true;
        record->choices.items->beats_generic = both;
        assert_contains(verdict(sharing, C B), both ? "accepted" : "would also see");

        begin_with_rival(sharing, "c.h");
        record->overloads.items->in_tree = false;
        record->choices.items->in_tree = !both;
        assert_contains(verdict(sharing, C B), both ? "accepted" : "would also see");
    }
}

static void a_name_must_not_come_to_be_hidden(void **state)
{
    Sharing *sharing = *state;
    const char *const cases[][2] = {{B C, "accepted"}, {C B, "b.h would also see the f of c.h"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin_with_rival(sharing, "c.h");
        sharing->record.choices.items->is_name_only = true;
        sharing->record.overloads.items->is_name_only = true;
        assert_string_equal(verdict(sharing, cases[i][0]), cases[i][1]);
    }
}

static void a_using_must_be_in_sight_in_both_parses_or_neither(void **state)
{
    Sharing *sharing = *state;
    const struct {
        const char *unit;
        bool is_directive, is_qualified, has_inner;
        const char *verdict;
    } cases[] = {
        {A B C, true, false, false, "accepted"},
        {A C B, true, false, false, "b.h would also see the f of a.h"},
        {A C B, true, true, false, "accepted"},
        {A C B, true, false, true, "accepted"},
        {A C B, false, true, false, "b.h would also see the f of a.h"},
        {A C B, false, false, true, "b.h would also see the f of a.h"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin_with_rival(sharing, "a.h");
        Using using = {name(sharing, "other"), cases[i].is_directive ? NONE : name(sharing, "f"),
                       name(sharing, cases[i].is_directive ? "" : "inner"),
                       sharing_part(sharing, "c.h")};
        sharing->record.overloads.items->scope = using.scope;
        sharing->record.choices.items->viewpoint.is_qualified = cases[i].is_qualified;
        vector_push(&sharing->record.usings, using);
        if (cases[i].has_inner)
            add_overload(sharing, "a.h", CHOSEN);
        assert_string_equal(verdict(sharing, cases[i].unit), cases[i].verdict);
    }
}

static uint32_t instantiate(Sharing *sharing, uint64_t key, uint64_t owner)
{
    Trace *trace = &sharing->record.trace;
    uint32_t part = (uint32_t)trace->parts.count;
    vector_push(&trace->parts, (Part){NONE, NONE, (uint32_t)trace->events.count});
    vector_push(&sharing->record.instances, (Instance){key, owner, part});
    return part;
}

typedef struct {
    const char *unit, *verdict;
    bool counts;
} InstanceCase;

/* The instantiation uses what a.h declares. */
static void assert_instance(Sharing *sharing, uint32_t part, InstanceCase expected)
{
    declare(sharing, "a.h", SYMBOL);
    need(sharing, part);
    assert_contains(verdict(sharing, expected.unit), expected.verdict);
    assert_int_equal(sharing->check.time.items[part] != 0, expected.counts);
}

static void an_instantiation_counts_if_counted_text_calls_it(void **state)
{
    Sharing *sharing = *state;
    const InstanceCase cases[] = {{B A, "accepted", true},
                                  {A C, "accepted", false},
                                  {C, "accepted", false},
                                  {B, "an instantiation uses a declaration of a.h", true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin(sharing);
        vector_push(&sharing->record.edges, (CallEdge){OUTER, sharing_part(sharing, "b.h"), false});
        vector_push(&sharing->record.edges,
                    (CallEdge){INNER, instantiate(sharing, OUTER, 0), false});
        assert_instance(sharing, instantiate(sharing, INNER, 0), cases[i]);
    }
}

static void a_destructor_counts_with_its_constructor_and_fails_nothing(void **state)
{
    Sharing *sharing = *state;
    const InstanceCase cases[] = {
        {A B, "accepted", true}, {A C, "accepted", false}, {B, "accepted", false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin(sharing);
        vector_push(&sharing->record.edges, (CallEdge){CLASS, sharing_part(sharing, "b.h"), true});
        assert_instance(sharing, instantiate(sharing, INNER, CLASS), cases[i]);
    }
}

static void what_nothing_calls_counts_if_the_unit_has_all_that_it_uses(void **state)
{
    const InstanceCase cases[] = {{A, "accepted", true}, {B, "accepted", false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        begin(*state);
        assert_instance(*state, instantiate(*state, INNER, 0), cases[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        sharing_test(a_header_needs_its_declarations_first),
        sharing_test(any_one_declaration_meets_the_units_need),
        sharing_test(a_built_in_needs_no_declaration),
        sharing_test(a_call_must_not_come_to_see_another_overload),
        sharing_test(an_overload_that_cannot_win_is_no_rival),
        sharing_test(a_name_must_not_come_to_be_hidden),
        sharing_test(a_using_must_be_in_sight_in_both_parses_or_neither),
        sharing_test(an_instantiation_counts_if_counted_text_calls_it),
        sharing_test(a_destructor_counts_with_its_constructor_and_fails_nothing),
        sharing_test(what_nothing_calls_counts_if_the_unit_has_all_that_it_uses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
