/* A search through the index finds what a scan of the text finds, on random trees that change. */
#include "query/search/pattern.h"
#include "query/search/search.h"
#include "store/trigram.h"
#include "support/asking.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum { ROUNDS = 4, FILES = 24, QUERIES = 120 };

typedef struct {
    uint64_t state;
    Asking *asking;
    size_t found;
} Trial;

static size_t below(Trial *trial, size_t limit)
{
    trial->state = trial->state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(trial->state >> 33) % limit;
}

#define PICK(trial, array) ((array)[below(trial, COUNT_OF(array))])

static void write_file(Trial *trial, size_t number)
{
    static const char bytes[] = "abcdefghijkABCDE_ .[{(*\\\t@`\xC3\xA9\xE9\xFF"; /* and NUL */
    static const char *const line_ends[] = {"\n", "\n", "\r\n", "\r", "\n\n"};
    const char *path = arena_format(&trial->asking->scratch->arena, "f%04zu", number);
    SampleFile *file = asking_file(trial->asking, path, "");
    file->role = FILE_TEXT;
    size_t size =
        number < FILES && number % 12 == 0 ? 35000 : below(trial, number < FILES ? 300 : 12);
    while (file->text.length < size) {
        buffer_add_byte(&file->text, PICK(trial, bytes));
        if (!below(trial, 30))
            buffer_add_string(&file->text, PICK(trial, line_ends));
    }
}

static int compare_files(const void *left, const void *right)
{
    return strcmp((*(SampleFile *const *)left)->path, (*(SampleFile *const *)right)->path);
}

static bool ends_piece(char byte)
{
    return !byte || byte == '\n' || byte == '\r';
}

/* Some bytes of one line: often the first or the last of a chunk. */
static Slice pick_piece(Trial *trial)
{
    Sample *sample = &trial->asking->sample;
    for (;;) {
        Slice text = buffer_slice(&sample->files.items[below(trial, FILES - ROUNDS)]->text);
        size_t start = below(trial, text.length + 1);
        if (text.length > 16384 && below(trial, 2))
            start = 16384 - below(trial, 60);
        size_t end = start;
        for (size_t most = 1 + below(trial, 9); end < start + most && !ends_piece(text.data[end]);)
            end++;
        if (end > start)
            return slice_range(text, start, end);
    }
}

static void add_escaped(Buffer *regex, char byte)
{
    if (strchr(".[{(*\\", byte))
        buffer_add_byte(regex, '\\');
    buffer_add_byte(regex, byte);
}

/* A piece of the text, with syntax strewn in that mostly lets it match still. */
static void add_regex(Trial *trial, Buffer *regex, int depth)
{
    static const char *const strewn[] = {"?",
                                         "*",
                                         "+",
                                         "{0,2}",
                                         "{1}",
                                         "{1,}?",
                                         "{0}",
                                         "{,2}",
                                         "z?",
                                         "z*+",
                                         "(zzz)?",
                                         "(zzz|)",
                                         "(?!zzz)",
                                         "(?<!zzz)",
                                         "[)|z]*",
                                         "[]zzz]?",
                                         "(?:zzz)*",
                                         "\\x7a?",
                                         "\\172?",
                                         "\\Q\\E",
                                         "(?i)",
                                         "(?#zzz)",
                                         "(?x) ",
                                         "\\b",
                                         ".?",
                                         "$",
                                         "|zzz",
                                         "[[:digit:]zzz]?",
                                         "\\cz?",
                                         "\\p{Zl}?",
                                         "(*ACCEPT)zzz",
                                         "[\\]zzz]?",
                                         "z{0,1}",
                                         "(zzz){0}",
                                         "\\K",
                                         "z\\E?"};
    Slice piece = pick_piece(trial);
    for (size_t i = 0; i < piece.length; i++) {
        add_escaped(regex, piece.data[i]);
        if (!below(trial, 5))
            buffer_add_string(regex, PICK(trial, strewn));
    }
    if (depth < 2 && !below(trial, 2)) {
        static const char *const joints[][2] = {
            {"|", ""}, {"|(", ")+"}, {".*(?:", ")?"}, {"(|", ")"}};
        const char *const *joint = PICK(trial, joints);
        buffer_add_string(regex, joint[0]);
        add_regex(trial, regex, depth + 1);
        buffer_add_string(regex, joint[1]);
    }
}

static void scan_file(const SampleFile *file, const pcre2_code *code, Buffer *out)
{
    pcre2_match_data *match = pcre2_match_data_create(1, NULL);
    const char *text = buffer_string(&file->text);
    for (size_t start = 0, line = 1; start < file->text.length; line++) {
        size_t end = start;
        while (end < file->text.length && text[end] != '\n' && text[end] != '\r')
            end++;
        if (pcre2_match(code, (PCRE2_SPTR)text + start, end - start, 0, 0, match, NULL) >= 0)
            buffer_format(out, "%s:%zu:%zu ", file->path, line,
                          pcre2_get_ovector_pointer(match)[0] + 1);
        start = end + (string_starts_with(text + end, "\r\n") ? 2 : 1);
    }
    pcre2_match_data_free(match);
}

static void compare(Trial *trial, const char *text, bool is_regex, bool ignores_case)
{
    int failure = 0;
    size_t offset = 0;
    pcre2_code *code =
        pcre2_compile((PCRE2_SPTR)text, strlen(text),
                      (is_regex ? 0 : PCRE2_LITERAL) | (ignores_case ? PCRE2_CASELESS : 0),
                      &failure, &offset, NULL);
    const char *typed = arena_format(&trial->asking->scratch->arena,
                                     is_regex ? "case:%s /(?:)%s/" : "case:%s text:%s",
                                     ignores_case ? "no" : "yes", text);
    SearchAnswer answer;
    Error error;
    assert_int_equal(query_search_all(asking_query(trial->asking),
                                      &(SearchQuestion){.text = typed, .seconds = 250}, &answer,
                                      &error),
                     code != NULL);
    if (!code)
        return;
    Buffer scanned = {0};
    Buffer searched = {0};
    vector_each (file, &trial->asking->sample.files)
        scan_file(*file, code, &scanned);
    for (size_t i = 0; i < answer.lines.count; i++) {
        Position place = answer.lines.items[i].place;
        buffer_format(&searched, "%s:%u:%u ", place.path, place.line, place.column);
    }
    if (!slice_equal(buffer_slice(&scanned), buffer_slice(&searched)))
        fail_msg("%s finds %.200s\ninstead of %.200s", typed, buffer_string(&searched),
                 buffer_string(&scanned));
    trial->found += answer.count > 0;
    buffer_release(&scanned);
    buffer_release(&searched);
    pcre2_code_free(code);
}

static void compare_paths(Trial *trial)
{
    SearchAnswer answer;
    Error error;
    const char *text = arena_format(&trial->asking->scratch->arena, "f00%zu", below(trial, 3));
    assert_true(query_search_all(asking_query(trial->asking), &(SearchQuestion){.text = text},
                                 &answer, &error));
    size_t count = 0;
    vector_each (file, &trial->asking->sample.files)
        count += strstr((*file)->path, text) != NULL;
    assert_int_equal(answer.files.total, count);
}

static void ask_at_random(Trial *trial)
{
    Asking *asking = trial->asking;
    vector_sort(&asking->sample.files, compare_files);
    for (size_t i = 0; i < QUERIES; i++) {
        Buffer text = {0};
        if (i % 3)
            add_regex(trial, &text, 0);
        else
            buffer_add_slice(&text, pick_piece(trial));
        if (buffer_string(&text)[0] != ':')
            compare(trial, buffer_string(&text), i % 3, below(trial, 2));
        buffer_release(&text);
    }
    compare_paths(trial);
    query_end(asking->query);
    query_close(asking->query);
    asking->query = NULL;
}

static void equals_a_scan_through_updates(void **state)
{
    Trial trial = {.state = 1, .asking = *state};
    for (size_t number = 0; number < FILES; number++)
        write_file(&trial, number);
    for (size_t round = 0; round < ROUNDS; round++) {
        ask_at_random(&trial);
        Sample *sample = &trial.asking->sample;
        sample_remove_file(sample, sample->files.items[1 + below(&trial, FILES - ROUNDS)]->path);
        write_file(&trial, 0);
        for (size_t i = 0; i < 6; i++)
            write_file(&trial, below(&trial, FILES + 8));
        /* The index first grows wider, and then into a second group. */
        for (size_t i = 0; i < (round == 1 ? GROUP_SLOTS : 70); i++)
            write_file(&trial, 100 + i);
    }
    assert_true(trial.found > ROUNDS * QUERIES / 2);
}

static void narrows_to_the_chunks_that_may_match(void **state)
{
    Asking *asking = *state;
    asking_file(asking, "a", "alpha beta\n");
    asking_file(asking, "b", "gamma beta\n");
    asking_file(asking, "c", "delta\n");
    static const struct {
        const char *regex;
        size_t chunks;
    } cases[] = {{"ALPHA", 1}, {"\\w+ beta$", 2}, {"(alpha|delta).*bet+a", 1}, {"(alpha)?", 3}};
    Store *store = sample_open(&asking->sample, asking->scratch->folder);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Candidates candidates = {0};
        assert_true(store_candidates(store, regex_need(cases[i].regex, &asking->scratch->arena),
                                     &candidates, &(Error){0}));
        assert_int_equal(candidates.chunks.count, cases[i].chunks);
        candidates_release(&candidates);
    }
    store_close(store);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        asking_test(equals_a_scan_through_updates),
        asking_test(narrows_to_the_chunks_that_may_match),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
