/* Ranking, filters, paging and faults of a search. */
#include "query/search/search.h"
#include "support/asking.h"

static SearchAnswer ask(Asking *asking, SearchQuestion question)
{
    SearchAnswer answer;
    Error error;
    if (!query_search_all(asking_query(asking), &question, &answer, &error))
        fail_msg("%s: %s", question.text, error.message);
    return answer;
}

/* "take | take.h | a.c:1:5" */
static const char *spell(Asking *asking, SearchAnswer answer)
{
    Buffer out = {0};
    for (size_t i = 0; i < answer.symbols.count; i++)
        buffer_format(&out, "%s ", answer.symbols.items[i].symbol->qualified);
    buffer_add_string(&out, "|");
    for (size_t i = 0; i < answer.files.count; i++)
        buffer_format(&out, " %s", answer.files.items[i].place.path);
    buffer_add_string(&out, " |");
    for (size_t i = 0; i < answer.lines.count; i++) {
        Position place = answer.lines.items[i].place;
        buffer_format(&out, " %s:%u:%u", place.path, place.line, place.column);
    }
    const char *text = arena_string(&asking->scratch->arena, buffer_string(&out));
    buffer_release(&out);
    return text;
}

#define assert_finds(asking, expected, ...)                                                        \
    assert_string_equal(spell(asking, ask(asking, (SearchQuestion){.text = __VA_ARGS__})), expected)

static void lay_out(Asking *asking)
{
    SampleFile *file = asking_file(asking, "lib/take.c", "int take;\nvoid retake();\n");
    mark_definition(file, 1, asking_symbol(asking, KIND_VARIABLE, "take", 0));
    mark_definition(file, 2, asking_symbol(asking, KIND_FUNCTION, "retake", 0));
    file = asking_file(asking, "my tests/a.h", "struct Take;\n");
    mark_definition(file, 1, asking_symbol(asking, KIND_STRUCT, "Take", 0));
    asking_file(asking, "/usr/include/take.h", "// take\n");
}

static void gives_symbols_then_files_then_lines(void **state)
{
    Asking *asking = *state;
    lay_out(asking);
    assert_finds(asking,
                 "take Take retake | lib/take.c | lib/take.c:1:5 lib/take.c:2:8 my tests/a.h:1:8",
                 "take");
    assert_finds(asking, "retake | lib/take.c | lib/take.c:1:5", "take", .paging = {2, 3});
    assert_finds(asking, "take | lib/take.c | lib/take.c:1:5 lib/take.c:2:8", "take",
                 .paging = {0, 2}, .preview = 1);
    assert_finds(asking, "| | my tests/a.h:1:8", "take", .paging = {2, 2}, .preview = 1);
    for (size_t limit = 1; limit <= 8; limit++) {
        SearchAnswer answer = ask(asking, (SearchQuestion){.text = "take", .paging.limit = limit});
        assert_int_equal(answer.total, 7);
        assert_int_equal(answer.count, MIN(limit, 7));
        assert_int_equal(answer.truncated, limit < 7);
    }
}

static void a_search_without_a_total_gives_the_same_page(void **state)
{
    static const char *const texts[] = {"take", "TA", "t", "ake", "Take case:yes", "ta path:lib"};
    Asking *asking = *state;
    lay_out(asking);
    for (size_t i = 0; i < COUNT_OF(texts) * 6; i++) {
        SearchQuestion question = {.text = texts[i / 6], .paging = {i % 2, 1 + (i / 2 % 3)}};
        const char *whole = spell(asking, ask(asking, question));
        question.needs_no_total = true;
        assert_string_equal(spell(asking, ask(asking, question)), whole);
    }
    SearchAnswer answer =
        ask(asking,
            (SearchQuestion){.text = "tak kind:symbol", .paging.limit = 2, .needs_no_total = true});
    assert_int_equal(answer.symbols.total, 2);
    assert_true(answer.has_more);
}

static void keeping_only_the_best_changes_no_page(void **state)
{
    static const char *const words[] = {"get", "Frame", "Index", "_of", "Free", "Info", "2"};
    static const char *const texts[] = {"g", "gf", "frame", "FrameIndx", "get index", "freeinfo"};
    Asking *asking = *state;
    Arena *arena = &asking->scratch->arena;
    SampleFile *file = asking_file(asking, "a.c", "");
    const size_t count = COUNT_OF(words);
    for (size_t i = 0, line = 1; i < count * count * count; i++) {
        const char *name = arena_format(arena, "%s%s%s", words[i % count], words[i / count % count],
                                        words[i / count / count]);
        for (size_t use = 0; use <= i * i % 11; use++) {
            buffer_format(&file->text, "%s\n", name);
            mark_use(file, (uint32_t)line++, asking_symbol(asking, KIND_FUNCTION, name, 0));
        }
    }
    for (size_t i = 0; i < COUNT_OF(texts) * 4; i++) {
        SearchQuestion question = {.text = arena_format(arena, "%s kind:symbol", texts[i / 4]),
                                   .paging = {i % 2, 1 + (i / 2 % 2 * 6)}};
        SearchAnswer whole = ask(asking, question);
        assert_int_equal(whole.count, question.paging.limit);
        question.needs_no_total = true;
        assert_string_equal(spell(asking, ask(asking, question)), spell(asking, whole));
    }
}

static void filters_narrow_all_three(void **state)
{
    Asking *asking = *state;
    lay_out(asking);
    assert_finds(asking, "Take | | my tests/a.h:1:8", "take -path:lib");
    assert_finds(asking, "Take | | my tests/a.h:1:8", "path:\"my tests\" take");
    assert_finds(asking, "Take | | my tests/a.h:1:8", "take path:*.h");
    assert_finds(asking, "| /usr/include/take.h | /usr/include/take.h:1:4", "take path:/usr/");
    assert_finds(asking, "Take retake | |", "take kind:type,function");
    assert_finds(asking, "retake | |", "kind:function");
    assert_finds(asking, "| lib/take.c |", "path:/lib/");
    assert_finds(asking, "Take take retake | lib/take.c | my tests/a.h:1:8", "Take");
    assert_finds(asking, "Take | | my tests/a.h:1:8", "Take case:yes");
    assert_finds(asking, "| | lib/take.c:2:6", "case:no RETAKE kind:text");
    assert_finds(asking, "| | lib/take.c:1:4", "/\\Wtake;/ path:lib/");
    assert_finds(asking, "retake | |", "/^re.*e$/ kind:symbol");
    assert_finds(asking, "| | lib/take.c:1:4", " take; path:lib", .is_regex = true);
}

static void code_is_not_taken_for_syntax(void **state)
{
    static const char *const lines[] = {"default:",    "case:",     "path::join",  "\"a path:b\"",
                                        "/* note */",  "// a/b/",   "x path:y  z", "a[i]->b(*c)",
                                        "std::vector", "text::wrap"};
    Asking *asking = *state;
    SampleFile *file = asking_file(asking, "a.c", "");
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        buffer_format(&file->text, "%s\n", lines[i]);
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        assert_finds(asking, arena_format(&asking->scratch->arena, "| | a.c:%zu:1", i + 1),
                     lines[i]);
    assert_finds(asking, "| | a.c:7:3", "text:path:y");
    assert_finds(asking, "| | a.c:7:1", "/x path:y/");
    assert_finds(asking, "| | a.c:7:1", "/x path:y/ path:a.c");
}

static void initials_rank_above_a_part_of_a_word(void **state)
{
    static const char *const names[] = {"getFrameIndexAt", "get_frame_index", "GetFPIndex",
                                        "bigfish", "getFrame"};
    Asking *asking = *state;
    SampleFile *file =
        asking_file(asking, "a.c", "getFrameIndexAt get_frame_index GetFPIndex bigfish getFrame\n");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        mark_definition(file, 1, asking_symbol(asking, KIND_FUNCTION, names[i], 0));
    assert_finds(asking, "GetFPIndex get_frame_index getFrameIndexAt bigfish | |",
                 "gfi kind:symbol");
}

static void assert_fault(Asking *asking, const char *text, size_t offset, const char *message)
{
    SearchAnswer answer;
    Error error;
    assert_false(
        query_search_all(asking_query(asking), &(SearchQuestion){.text = text}, &answer, &error));
    assert_true(answer.is_malformed);
    assert_contains(error.message, message);
    assert_int_equal(answer.fault_offset, offset);
}

static void faults_are_pointed_at(void **state)
{
    Asking *asking = *state;
    lay_out(asking);
    assert_fault(asking, "path:x /ab)cd/", 10, "at column 11: unmatched closing parenthesis");
    assert_fault(asking, "/ab)cd/", 3, "ab)<-- HERE cd");
    assert_fault(asking, "take kind:verb", 10, "not 'verb'");
    assert_fault(asking, "case:maybe take", 5, "yes, no or auto");
    assert_fault(asking, "a\nb", 1, "within one line");
    assert_fault(asking, "", 0, "nothing to search for");
    assert_fault(asking, arena_format(&asking->scratch->arena, "%01001d", 0), 1000, "most is 1000");
}

static void a_regex_that_would_never_end_is_cut_short(void **state)
{
    Asking *asking = *state;
    SampleFile *file = asking_file(asking, "a.txt", "ab\n");
    buffer_format(&file->text, "%040000d\n", 0);
    SearchAnswer answer =
        ask(asking, (SearchQuestion){.text = "/ab|(?:0|00){1,60}[bc]/", .seconds = 0.2});
    assert_true(answer.cut_short && answer.has_more && answer.truncated);
}

static void no_deadline_drops_the_exact_name(void **state)
{
    Asking *asking = *state;
    asking->sample.has_names = true;
    SampleFile *file = asking_file(asking, "a.c", "");
    for (uint32_t line = 1; line <= 300; line++) {
        const char *name =
            line == 150 ? "take" : arena_format(&asking->scratch->arena, "take%u", line);
        buffer_format(&file->text, "int %s;\n", name);
        mark_definition(file, line, asking_symbol(asking, KIND_VARIABLE, name, 0));
    }
    buffer_add_string(&file->text, "int ns::Take;\n");
    mark_definition(file, 301, asking_symbol(asking, KIND_VARIABLE, "ns::Take", 0));
    file = asking_file(asking, "unbuilt.c", "int tak;\n");
    file->role = FILE_TEXT;
    sample_tag(file, 1, "tak", KIND_VARIABLE, 0);

    const double no_time = 1e-9;
    assert_finds(asking, "take | |", "take", .seconds = no_time);
    assert_finds(asking, "take | |", "take", .seconds = no_time, .paging.limit = 5,
                 .needs_no_total = true);
    assert_finds(asking, "ns::Take | |", "ns::Take", .seconds = no_time);
    assert_finds(asking, "tak | |", "tak", .seconds = no_time);
    assert_true(ask(asking, (SearchQuestion){.text = "take", .seconds = no_time}).cut_short);
    assert_int_equal(ask(asking, (SearchQuestion){.text = "take", .seconds = 250}).symbols.total,
                     301);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        asking_test(gives_symbols_then_files_then_lines),
        asking_test(a_search_without_a_total_gives_the_same_page),
        asking_test(keeping_only_the_best_changes_no_page),
        asking_test(filters_narrow_all_three),
        asking_test(code_is_not_taken_for_syntax),
        asking_test(initials_rank_above_a_part_of_a_word),
        asking_test(no_deadline_drops_the_exact_name),
        asking_test(faults_are_pointed_at),
        asking_test(a_regex_that_would_never_end_is_cut_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
