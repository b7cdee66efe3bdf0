/* What the linker derives from one file: chunks, inactive spans, unbound macro names and mentions.
 */
#include "index/link/cutter.h"
#include "support/sample.h"
#include "support/test.h"
#include "text/lines.h"

typedef struct {
    Sample sample;
    LinkSource source;
    Buffer seen;
} Fixture;

static int set_up(void **state)
{
    *state = memory_allocate(1, sizeof(Fixture));
    return 0;
}

static int tear_down(void **state)
{
    Fixture *fixture = *state;
    source_release(&fixture->source);
    sample_release(&fixture->sample);
    buffer_release(&fixture->seen);
    free(fixture);
    return 0;
}

#define derive_test(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

/* Takes the file's text and facts from it. */
static const LinkSource *derive(Fixture *fixture, SampleFile *file)
{
    if (!file->facts.active.count && file->role == FILE_COMPILED)
        sample_activate(file, 1, UINT32_MAX - 1);
    source_release(&fixture->source);
    fixture->source = (LinkSource){
        .path = file->path, .role = file->role, .text = file->text, .facts = file->facts};
    file->text = (Buffer){0};
    file->facts = (Facts){0};
    source_settle(&fixture->source);
    source_derive(&fixture->source);
    return &fixture->source;
}

static const char *name_of(const LinkSource *source, SymbolId id)
{
    vector_each (symbol, &source->facts.symbols)
        if (symbol->id == id)
            return symbol->flags & SYMBOL_OPEN ? "open" : symbol->qualified;
    return "";
}

/* Each as LINE:WORD=SYMBOL(CONTAINER). */
static const char *uses(Fixture *fixture)
{
    const LinkSource *source = &fixture->source;
    buffer_set_length(&fixture->seen, 0);
    vector_each (use, &source->facts.occurrences)
        if (use->roles == ROLE_USE)
            buffer_format(&fixture->seen, "%u:%.*s=%s(%s) ",
                          lines_index_of(&source->line_starts, use->offset) + 1, (int)use->length,
                          source->text.data + use->offset, name_of(source, use->symbol),
                          name_of(source, use->container));
    return buffer_string(&fixture->seen);
}

static const char *mentions(Fixture *fixture)
{
    static const char *const reasons[MENTION_COUNT] = {"inactive", "body", "failed", "unresolved"};
    buffer_set_length(&fixture->seen, 0);
    vector_each (mention, &fixture->source.mentions)
        buffer_format(&fixture->seen, "%u:%s=%s ", mention->line, mention->name.name,
                      reasons[mention->reason]);
    return buffer_string(&fixture->seen);
}

/* `qualified` tells macros of one name apart. */
static void define(Fixture *fixture, SampleFile *file, uint32_t line, const char *qualified)
{
    Symbol macro = sample_symbol(&fixture->sample, KIND_MACRO, qualified, 0);
    sample_mark(file, line, macro.name, ROLE_DEFINITION, macro, NO_CONTAINER);
}

static void ties_a_tested_name_to_the_nearest_definition(void **state)
{
    Fixture *fixture = *state;
    SampleFile *file = sample_file(&fixture->sample, "a.h",
                                   "#ifndef A\n"
                                   "#define A\n"
                                   "#undef A\n"
                                   "#define A\n"
                                   "# /* A */ if defined(A) || \\\n"
                                   "  B > 1 || __has_include(<x/y.h>) || __has_builtin(z) || C\n"
                                   "#elifdef D\n"
                                   "#pragma A\n"
                                   "A\n");
    define(fixture, file, 2, "first::A");
    define(fixture, file, 4, "second::A");
    derive(fixture, file);
    assert_string_equal(uses(fixture), "1:A=first::A() 3:A=first::A() 5:A=second::A() "
                                       "6:B=open() 6:C=open() 7:D=open() ");
}

static void ties_the_words_of_a_body_but_not_its_parameters(void **state)
{
    Fixture *fixture = *state;
    SampleFile *file = sample_file(&fixture->sample, "/usr/a.h",
                                   "#define F(x, ...) if (x) G(y, __VA_ARGS__, \"z\", known)\n"
                                   "#define G (x) G left ## right\n");
    define(fixture, file, 1, "F");
    define(fixture, file, 2, "G");
    sample_mark(file, 1, "known", ROLE_USE | ROLE_READ,
                sample_symbol(&fixture->sample, KIND_VARIABLE, "known", 0), NO_CONTAINER);
    derive(fixture, file);
    assert_string_equal(uses(fixture), "1:G=G(F) 1:y=open(F) 2:x=open(G) ");
    assert_string_equal(mentions(fixture), "");
}

static void mentions_each_unresolved_name_once_with_its_reason(void **state)
{
    Fixture *fixture = *state;
    SampleFile *file = sample_file(&fixture->sample, "a.c",
                                   "#include <header.h>\n"
                                   "#define M(p) p + body + only /* comment */\n"
                                   "#if 0\n"
                                   "#if SKIPPED\n"
                                   "static int dead, body;\n"
                                   "#error some prose\n"
                                   "#endif\n"
                                   "int known = pasted + \"string\" + 'c' + 1e5;\n");
    Symbol known = sample_symbol(&fixture->sample, KIND_VARIABLE, "known", 0);
    define(fixture, file, 2, "M");
    sample_mark(file, 8, "known", ROLE_DEFINITION, known, NO_CONTAINER);
    sample_mark(file, 8, "pasted", ROLE_USE | ROLE_IMPLICIT, known, NO_CONTAINER);
    sample_activate(file, 1, 3);
    sample_activate(file, 7, 8);
    const LinkSource *source = derive(fixture, file);
    assert_string_equal(
        mentions(fixture),
        "5:body=inactive 2:only=body 4:SKIPPED=inactive 5:dead=inactive 8:pasted=unresolved ");
    assert_string_equal(uses(fixture), "2:body=open(M) 2:only=open(M) ");
    assert_int_equal(source->inactive.count, 1);
    assert_int_equal(source->inactive.items[0].start, source->line_starts.items[3]);
    assert_int_equal(source->inactive.items[0].end, source->line_starts.items[6]);
}

static void mentions_the_names_in_aliases_and_assembly(void **state)
{
    Fixture *fixture = *state;
    derive(fixture, sample_file(&fixture->sample, "a.c",
                                "__attribute__((__alias__(\"aimed\"), (\"other\")));\n"
                                "__asm__ volatile(\"call\\tcalled+4\" : (1) : \"$taken\");\n"
                                "(\"after\"); alias; (\"apart\");\n"));
    assert_string_equal(mentions(fixture),
                        "1:__alias__=unresolved 1:aimed=unresolved 2:call=unresolved "
                        "2:called=unresolved 2:taken=unresolved 3:alias=unresolved ");
}

static void reads_words_by_the_role_of_the_file(void **state)
{
    Fixture *fixture = *state;
    SampleFile *file = sample_file(&fixture->sample, "a.c", "#ifdef A\nint b;\n");
    file->role = FILE_UNPARSED;
    assert_int_equal(derive(fixture, file)->inactive.count, 0);
    assert_string_equal(mentions(fixture), "1:A=failed 2:b=failed ");
    assert_string_equal(uses(fixture), "");

    file = sample_file(&fixture->sample, "a.txt", "#ifdef A\nint b;\n");
    file->role = FILE_TEXT;
    derive(fixture, file);
    assert_string_equal(mentions(fixture), "");
}

static void keeps_facts_within_the_text(void **state)
{
    Fixture *fixture = *state;
    SampleFile *file = sample_file(&fixture->sample, "a.c", "0123");
    vector_push(&file->facts.occurrences, (Occurrence){2, UINT32_MAX, ROLE_USE, 0, 1, 0});
    vector_push(&file->facts.occurrences, (Occurrence){4, 1, ROLE_USE, 0, 1, 0});
    vector_push(&file->facts.details,
                (Detail){.offset = 1, .start = 9, .end = 99, .symbol = 1, .signature = ""});
    vector_push(&file->facts.includes, (Include){.offset = 7, .path = "b.h"});
    vector_push(&file->facts.active, (Span){.start = 1, .end = 99});
    const Facts *facts = &derive(fixture, file)->facts;
    assert_int_equal(facts->occurrences.count, 1);
    assert_int_equal(facts->occurrences.items[0].length, 2);
    assert_true(facts->details.items[0].start == 4 && facts->details.items[0].end == 4);
    assert_int_equal(facts->includes.count, 0);
    assert_int_equal(facts->active.items[0].end, 4);
}

static void repeat(Buffer *text, const char *part, size_t bytes)
{
    for (size_t end = text->length + bytes; text->length < end;)
        buffer_add_string(text, part);
}

static void cuts_only_where_a_lexer_can_start(void **state)
{
    Fixture *fixture = *state;
    SampleFile *file = sample_file(&fixture->sample, "a.txt", "");
    file->role = FILE_TEXT;
    repeat(&file->text,
           "start /* a\n b */ c\r\nstart R\"(\n d\n)\"\rstart // e \\\n f\n#define start \\\n g\n",
           (size_t)CHUNK_BYTES * 40);
    const LinkSource *source = derive(fixture, file);
    assert_true(source->chunks.count > 40);
    for (size_t i = 0; i + 1 < source->chunks.count; i++) {
        const ChunkStart *chunk = &source->chunks.items[i];
        const char *text = source->text.data + chunk->offset;
        assert_true(string_starts_with(text, "start") || string_starts_with(text, "#define"));
        assert_int_equal(chunk->offset, source->line_starts.items[chunk->line - 1]);
        assert_in_range(chunk[1].offset - chunk->offset, 1, CHUNK_BYTES);
    }
}

static void sets_a_giant_line_apart_and_cuts_a_giant_comment(void **state)
{
    Fixture *fixture = *state;
    SampleFile *file = sample_file(&fixture->sample, "a.c", "a;\n");
    repeat(&file->text, "1,", (size_t)CHUNK_BYTES * 2);
    buffer_add_string(&file->text, "\nb;\n/*");
    repeat(&file->text, " text\n", (size_t)UNBROKEN_BYTES * 2);
    buffer_add_string(&file->text, "*/\nc;\n");
    const LinkSource *source = derive(fixture, file);
    const ChunkStart *chunks = source->chunks.items;
    assert_true(chunks[1].line == 2 && chunks[2].line == 3 && chunks[3].line == 4);
    for (size_t i = 2; i + 1 < source->chunks.count; i++)
        assert_in_range(chunks[i + 1].offset - chunks[i].offset, 1, CHUNK_BYTES);
    assert_string_equal(source->text.data + chunks[source->chunks.count - 2].offset, "c;\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        derive_test(ties_a_tested_name_to_the_nearest_definition),
        derive_test(ties_the_words_of_a_body_but_not_its_parameters),
        derive_test(mentions_each_unresolved_name_once_with_its_reason),
        derive_test(mentions_the_names_in_aliases_and_assembly),
        derive_test(reads_words_by_the_role_of_the_file),
        derive_test(keeps_facts_within_the_text),
        derive_test(cuts_only_where_a_lexer_can_start),
        derive_test(sets_a_giant_line_apart_and_cuts_a_giant_comment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
