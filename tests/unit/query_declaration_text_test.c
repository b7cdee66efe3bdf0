/* Signatures and doc comments. In each text, ` marks both ends of the declaration of `name`. */
#include "support/asking.h"

typedef struct {
    SymbolKind kind;
    const char *text, *expected;
} Example;

static void add_declaration(Asking *asking, const char *path, const char *text, Symbol symbol,
                            uint32_t role)
{
    const char *start = strchr(text, '`');
    const char *end = strrchr(text, '`');
    SampleFile *file = asking_file(asking, path, "");
    buffer_format(&file->text, "%.*s%.*s%s", (int)(start - text), text, (int)(end - start - 1),
                  start + 1, end + 1);
    Detail detail = {.offset = (uint32_t)(strstr(start, "name") - text - 1),
                     .start = (uint32_t)(start - text),
                     .end = (uint32_t)(end - text - 1),
                     .symbol = symbol.id,
                     .signature = ""};
    vector_push(&file->facts.symbols, symbol);
    vector_push(&file->facts.details, detail);
    vector_push(
        &file->facts.occurrences,
        (Occurrence){.offset = detail.offset, .length = 4, .roles = role, .symbol = symbol.id});
}

static const char *name_of_example(Asking *asking, size_t index)
{
    return arena_format(&asking->scratch->arena, "example%zu::name", index);
}

static void add_examples(Asking *asking, const Example *examples, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const char *name = name_of_example(asking, i);
        add_declaration(asking, name, examples[i].text,
                        asking_symbol(asking, examples[i].kind, name, 0), ROLE_DEFINITION);
    }
}

static void a_signature_ends_at_the_body_or_initialiser(void **state)
{
    static const Example examples[] = {
        {KIND_FUNCTION,
         "`static int\nname(\n  int a = {}, /* why */\n\tint b) const { return 0; }`",
         "static int name(int a = {}, int b) const"},
        {KIND_CONSTRUCTOR, "`name(int a) : b(a) {}`", "name(int a)"},
        {KIND_CLASS, "`template <class T = int> class name : Base { int x; }`;",
         "template <class T = int> class name : Base"},
        {KIND_VARIABLE, "`const int name[2] = {1, 2}`;", "const int name[2]"},
        {KIND_FIELD, "`unsigned name : 3`;", "unsigned name : 3"},
        {KIND_TYPEDEF, "`using name = int`;", "using name = int"},
        {KIND_TYPEDEF, "`typedef struct { struct { int a; } b; } name`;",
         "typedef struct {...} name"},
        {KIND_MACRO, "#define `name(a, b) (a + b)`", "name(a, b)"},
        {KIND_MACRO, "`#define name (1)`", "#define name"},
    };
    Asking *asking = *state;
    add_examples(asking, examples, COUNT_OF(examples));
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        assert_string_equal(asking_summary(asking, name_of_example(asking, i)).signature,
                            examples[i].expected);
}

static void a_long_signature_is_cut(void **state)
{
    Asking *asking = *state;
    Buffer text = {0};
    buffer_add_string(&text, "`void name(");
    for (int i = 0; i < 5000; i++)
        buffer_add_string(&text, "int a,\n");
    buffer_add_string(&text, "int b)`;");
    add_examples(asking, &(Example){KIND_FUNCTION, buffer_string(&text), NULL}, 1);
    buffer_release(&text);
    Slice signature = slice_of(asking_summary(asking, "name").signature);
    assert_in_range(signature.length, 300, 500);
    assert_true(slice_ends_with(signature, "..."));
}

static void a_doc_comment_touches_its_declaration(void **state)
{
    static const Example examples[] = {
        {KIND_FUNCTION, "// Old.\n\n/// One.\r\n///\r\n///   Two.\r\n`int name()`;",
         "One.\n\n  Two."},
        {KIND_FUNCTION, "/**\n * One.\n * Two.\n */\n`int name() {}`", "One.\nTwo."},
        {KIND_FUNCTION, "/* One. */\nEXPORT `int name()`;", "One."},
        {KIND_MACRO, "/* One. */\n#define `name 1`\n", "One."},
        {KIND_FIELD, "/* Section. */\n`int name`; ///< Own.\nint next; // Other.\n", "Own."},
        {KIND_ENUMERATOR, "`name = 1`, /**< Own. */\n", "Own."},
        {KIND_FUNCTION, "/* Apart. */\n\n`int name()`;", ""},
        {KIND_FIELD, "int before; // Other.\n`int name`;\n// Next.\n", ""},
        {KIND_PARAMETER, "/* Of f. */\nint f(`int name`); // Of f.\n", ""},
        {KIND_NAMESPACE, "`namespace name {\n}` // namespace\n", ""},
        {KIND_FUNCTION, "//===------===//\n/// Under a rule.\n`int name()`;", "Under a rule."},
        {KIND_FUNCTION, "/**/\n`int name()`;", ""},
    };
    Asking *asking = *state;
    add_examples(asking, examples, COUNT_OF(examples));
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        assert_string_equal(asking_summary(asking, name_of_example(asking, i)).doc_comment,
                            examples[i].expected);
}

static void a_declaration_lends_its_comment(void **state)
{
    Asking *asking = *state;
    Symbol symbol = asking_symbol(asking, KIND_FUNCTION, "name", 0);
    add_declaration(asking, "a.c", "`int name(int a) {}`", symbol, ROLE_DEFINITION);
    add_declaration(asking, "b.h", "`int name(int)`;", symbol, ROLE_DECLARATION);
    add_declaration(asking, "c.h", "// Told.\n`int name(int)`;", symbol, ROLE_DECLARATION);
    SymbolSummary summary = asking_summary(asking, "name");
    assert_string_equal(summary.signature, "int name(int a)");
    assert_string_equal(summary.doc_comment, "Told.");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        asking_test(a_signature_ends_at_the_body_or_initialiser),
        asking_test(a_long_signature_is_cut),
        asking_test(a_doc_comment_touches_its_declaration),
        asking_test(a_declaration_lends_its_comment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
