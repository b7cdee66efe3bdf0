/* The JSON shapes, read back with a parser. */
#include "questions/answer_json.h"
#include "support/asking.h"

#include <json.h>

/* The JSON text of the value at a JSON pointer. */
static const char *field(Asking *asking, const Buffer *text, const char *pointer)
{
    json_object *whole = json_tokener_parse(buffer_string(text));
    json_object *value = NULL;
    assert_non_null(whole);
    assert_int_equal(json_pointer_get(whole, pointer, &value), 0);
    const char *spelled = arena_string(
        &asking->scratch->arena, json_object_to_json_string_ext(value, JSON_C_TO_STRING_PLAIN));
    json_object_put(whole);
    return spelled;
}

static Buffer answer(Asking *asking, QuestionKind kind, const char *target)
{
    SymbolList targets = asking_target(asking, target);
    Results results = asking_results(asking, target, (Question){.kind = kind});
    Buffer text = {0};
    Error error;
    Answer found = {.has_targets = true, .targets = targets, .results = results};
    assert_true(answer_json(&text, asking->query, &found, &error));
    return text;
}

static void an_empty_answer_has_every_list(void **state)
{
    Buffer text = answer(*state, ASK_REFERENCES, "absent");
    assert_string_equal(buffer_string(&text), "{\"symbols\":[],\"related\":[],\"results\":[],"
                                              "\"total\":0,\"truncated\":false,\"elsewhere\":0}");
    buffer_release(&text);
}

static void every_symbol_of_a_result_is_described(void **state)
{
    Asking *asking = *state;
    Symbol base = asking_symbol(asking, KIND_CLASS, "Base", 0);
    Symbol leaf = asking_symbol(asking, KIND_CLASS, "n::Leaf", 0);
    SampleFile *file = asking_file(asking, "a.h", "Base\nLeaf \xE9\x01\xC3\xA9\n");
    mark_definition(file, 1, base);
    mark_definition(file, 2, leaf);
    sample_relate(file, RELATION_DERIVES, leaf, base);

    Buffer text = answer(asking, ASK_DERIVED, "Base");
    assert_string_equal(field(asking, &text, "/symbols/0/name"), "\"Base\"");
    assert_string_equal(field(asking, &text, "/symbols/0/counts/derived"), "1");
    assert_string_equal(field(asking, &text, "/related/0/qualified"), "\"n::Leaf\"");
    assert_string_equal(field(asking, &text, "/related/0/id"),
                        field(asking, &text, "/results/0/symbol"));
    assert_string_equal(field(asking, &text, "/results/0/roles"), "[\"definition\"]");
    assert_string_equal(field(asking, &text, "/results/0/container"), "null");
    assert_string_equal(field(asking, &text, "/results/0/text"),
                        "\"Leaf \xEF\xBF\xBD\\u0001\xC3\xA9\"");
    buffer_release(&text);
}

static void numbers_keep_all_their_bits(void **state)
{
    Asking *asking = *state;
    Symbol mask = asking_symbol(asking, KIND_FIELD, "mask", 0);
    SampleFile *file = asking_file(asking, "a.h", "mask\n");
    mark_definition(file, 1, mask);
    vector_push(&file->facts.details,
                (Detail){.end = 4,
                         .known = DETAIL_VALUE | DETAIL_UNSIGNED | DETAIL_SIZE | DETAIL_OFFSET,
                         .symbol = mask.id,
                         .value = -1,
                         .size_bits = 64,
                         .offset_bits = 128,
                         .signature = "long mask"});

    Buffer text = answer(asking, ASK_DEFINITIONS, "mask");
    assert_string_equal(field(asking, &text, "/symbols/0/value"), "\"18446744073709551615\"");
    assert_string_equal(field(asking, &text, "/symbols/0/size"), "8");
    assert_string_equal(field(asking, &text, "/symbols/0/offset"), "16");
    assert_string_equal(field(asking, &text, "/symbols/0/signature"), "\"long mask\"");
    assert_string_equal(field(asking, &text, "/symbols/0/doc"), "null");
    buffer_release(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        asking_test(an_empty_answer_has_every_list),
        asking_test(every_symbol_of_a_result_is_described),
        asking_test(numbers_keep_all_their_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
