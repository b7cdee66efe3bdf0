/* What the table of words says of a file, and which tags the linker keeps. */
#include "store/verify.h"
#include "store/words.h"
#include "support/sample.h"
#include "support/test.h"

static SampleFile *text_file(Sample *sample, const char *path, const char *text)
{
    SampleFile *file = sample_file(sample, path, text);
    file->role = FILE_TEXT;
    return file;
}

static Store *open_checked(Sample *sample, const Scratch *scratch)
{
    Error error;
    Store *store = sample_open(sample, scratch->folder);
    if (!store_verify(store, &error))
        fail_msg("%s", error.message);
    return store;
}

/* Each file that holds any of `holds`, with its count of uses. */
static const char *files_with(Scratch *scratch, Store *store, const char *name, uint32_t holds)
{
    Error error;
    WordFiles files = {0};
    const char *list = "";
    assert_true(store_word_files(store, word_key(slice_of(name)), holds, &files, &error));
    vector_each (word, &files)
        list = arena_format(&scratch->arena, "%s%s:%u ", list, word->file->path, word->uses);
    vector_release(&files);
    return list;
}

static WordFile only_file_with(Store *store, const char *name)
{
    Error error;
    WordFiles files = {0};
    assert_true(store_word_files(store, word_key(slice_of(name)), UINT32_MAX, &files, &error));
    assert_int_equal(files.count, 1);
    WordFile word = files.items[0];
    vector_release(&files);
    return word;
}

static void counts_what_no_compiler_explained(void **state)
{
    Scratch *scratch = *state;
    Sample sample = {.has_names = true};
    Symbol take = sample_symbol(&sample, KIND_FUNCTION, "take", 0);
    Symbol own = sample_symbol(&sample, KIND_MACRO, "OWN", 0);
    SampleFile *built = sample_file(&sample, "built.c",
                                    "void take();\ntake;\ntake; /* take */\n"
                                    "#define OWN\n#if OWN || OPEN\n#endif\n");
    sample_mark(built, 1, "take", ROLE_DECLARATION, take, NO_CONTAINER);
    sample_mark(built, 2, "take", ROLE_USE | ROLE_IMPLICIT, take, NO_CONTAINER);
    sample_mark(built, 4, "OWN", ROLE_DEFINITION, own, NO_CONTAINER);
    sample_tag(built, 1, "take", KIND_FUNCTION, TAG_DECLARATION);
    text_file(&sample, "a.c",
              "#include \"sub/b.h\"\n#define M(x) op_##x\nint i = take(RUN(it));\n");
    text_file(&sample, "notes.md", "take\n");
    Store *store = open_checked(&sample, scratch);
    assert_string_equal(files_with(scratch, store, "take", WORD_IS_USED), "a.c:1 built.c:2 ");
    assert_string_equal(files_with(scratch, store, "take", WORD_IS_CALLED), "a.c:1 ");
    assert_string_equal(files_with(scratch, store, "take", WORD_HAS_TAGS), "");
    assert_string_equal(files_with(scratch, store, "it", WORD_IS_ARGUMENT), "a.c:1 ");
    assert_string_equal(files_with(scratch, store, "OWN", UINT32_MAX), "");
    assert_string_equal(files_with(scratch, store, "OPEN", UINT32_MAX), "built.c:1 ");
    assert_int_equal(only_file_with(store, "b.h").holds, WORD_IS_FILE_NAME);
    assert_string_equal(files_with(scratch, store, "op_", UINT32_MAX), "");
    store_close(store);
    sample_release(&sample);
}

static void sums_up_a_words_tags(void **state)
{
    Scratch *scratch = *state;
    Sample sample = {.has_names = true};
    SampleFile *file = text_file(&sample, "a.c", "static int first;\n");
    buffer_format(&file->text, "%20000s;\nstruct both;\nint both() { both(); }\nint X;\n", "");
    sample_tag(file, 1, "first", KIND_VARIABLE, TAG_PRIVATE);
    sample_tag(file, 3, "both", KIND_STRUCT, TAG_DECLARATION);
    sample_tag(file, 4, "both", KIND_FUNCTION, 0);
    sample_tag(file, 5, "X", KIND_OPTION, 0);
    vector_last(&file->facts.tags).name = "CONFIG_X";
    Store *store = open_checked(&sample, scratch);
    assert_int_equal(only_file_with(store, "first").holds, WORD_IS_DEFINED_PRIVATELY);
    assert_int_equal(only_file_with(store, "CONFIG_X").kinds, 1 << KIND_OPTION);
    assert_string_equal(files_with(scratch, store, "X", UINT32_MAX), "");
    WordFile both = only_file_with(store, "both");
    assert_int_equal(both.holds, WORD_IS_USED | WORD_IS_CALLED | WORD_IS_DEFINED |
                                     WORD_IS_DECLARED | WORD_HAS_MORE_TAGS);
    assert_int_equal(both.uses, 1);
    assert_int_equal(both.kinds, 1 << KIND_STRUCT | 1 << KIND_FUNCTION);
    assert_int_equal(both.chunk, 2);
    store_close(store);
    sample_release(&sample);
}

/* Each step is an update, and `check` would object to a tag that stayed. */
static void has_only_the_trees_stored_files(void **state)
{
    Scratch *scratch = *state;
    Sample sample = {.has_names = true};
    sample_tag(text_file(&sample, "/usr/out.h", "int name;\n"), 1, "name", KIND_VARIABLE, 0);
    SampleFile *last = text_file(&sample, "z.c", "int name;\n");
    sample_tag(last, 1, "name", KIND_VARIABLE, 0);
    const char *const expected[] = {"z.c:0 ", "a.c:1 z.c:0 ", "", "a.c:1 z.c:0 ", "a.c:1 "};
    for (size_t step = 0; step < COUNT_OF(expected); step++) {
        if (step == 1)
            text_file(&sample, "a.c", "name;\n");
        sample.has_names = step != 2;
        last->withheld = step == 4 ? TEXT_PRIVATE : TEXT_STORED;
        Store *store = open_checked(&sample, scratch);
        assert_int_equal(store_meta(store)->has_names, sample.has_names);
        assert_string_equal(files_with(scratch, store, "name", UINT32_MAX), expected[step]);
        store_close(store);
    }
    sample_release(&sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(counts_what_no_compiler_explained),
        scratch_test(sums_up_a_words_tags),
        scratch_test(has_only_the_trees_stored_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
