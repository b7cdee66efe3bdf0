/* The bytes of the records that can grow, and what readers make of parts that they do not know. */
#include "facts/fragment.h"
#include "store/chunk.h"
#include "store/place.h"
#include "store/traits.h"
#include "store/word_bucket.h"
#include "support/test.h"

#define BYTES(literal) ((Slice){literal, sizeof(literal) - 1})

static const ChunkStart starts[] = {{0, 1}, {100, 10}, {120, 12}};
static const StoredFile file = {.size = 120, .lines = 11, .chunk_count = 2, .chunks = starts};

/* Each is a tag, a length and the bytes. */
#define OCCURRENCES "\x03\x0d\x00\x02\x04\x01\x01\x00\x01\x06\x01\x04\x01\x02\x01"
#define DETAILS "\x04\x0e\x02\x01\x04\x02\x08\x09\x05\x01\x20\x08\x03\x66\x67\x00"
#define INCLUDES "\x05\x09\x02\x01\x14\x05\x04\x61\x2e\x68\x00"
#define INACTIVE "\x02\x03\x01\x1e\x05"
#define IDS "\x01\x10\x07\0\0\0\0\0\0\0\x09\0\0\0\0\0\0\0"
#define TAGS "\x09\x0e\x02\x01\x1a\x02\x01\x01\x16\x01\x02n\0\x02s\0"
#define CALLS "\x0c\x0a\x02\x01\x0a\x03\x05\x01keys"
#define UNKNOWN "\x1f\x02\xff\xff\x80\x01\x01\xff"

static Facts one_of_each(void)
{
    Facts facts = {0};
    vector_push(&facts.symbols, (Symbol){7, KIND_FUNCTION, 0, "f", "f"});
    vector_push(&facts.symbols, (Symbol){9, KIND_VARIABLE, 0, "v", "n::v"});
    vector_push(&facts.occurrences, (Occurrence){4, 1, ROLE_DEFINITION, 0, 7, 0});
    vector_push(&facts.occurrences, (Occurrence){10, 1, ROLE_USE, 0, 9, 7});
    vector_push(&facts.details,
                (Detail){4, 0, 9, DETAIL_VALUE | DETAIL_SIZE, 0, 7, -1, 32, 8, "fg"});
    vector_push(&facts.includes, (Include){20, 5, 0, "a.h"});
    vector_push(&facts.tags, (NameTag){26, 2, 25, 29, 0, KIND_OPTION, TAG_PRIVATE, "n", "s"});
    vector_push(&facts.macro_calls, (MacroCall){10, 3, 0, slice_of("\x01keys")});
    vector_push(&facts.relations, (Relation){RELATION_STORED_IN, 0, 7, .to = 9});
    vector_push(&facts.active, (Span){0, 30, 0});
    vector_push(&facts.attachments, (Attachment){ATTACHMENT_TABLE, 4, 0, 1, 9, slice_of("xy")});
    return facts;
}

/* If this fails because a row has changed on purpose, raise ROW_REVISION in store/format.c. */
static void stored_bytes_stay_as_they_are(void **state)
{
    (void)state;
    Facts facts = one_of_each();
    Spans inactive = {&(Span){30, 35, 0}, 1, 1};
    ChunkEncoder encoder = {.file = &file, .facts = &facts, .inactive = &inactive};
    assert_true(slice_equal(chunk_encode(&encoder, 0),
                            BYTES(OCCURRENCES DETAILS INCLUDES TAGS CALLS INACTIVE IDS)));
    assert_int_equal(chunk_encode(&encoder, 1).length, 0);
    chunk_encoder_release(&encoder);
    facts_release(&facts);

    Buffer bytes = {0};
    traits_encode(&file, &bytes);
    assert_int_equal(bytes.length, 0);
    traits_encode(&(StoredFile){.generated = true, .withheld = TEXT_PRIVATE}, &bytes);
    place_put_head(&bytes, &(PlaceHead){KIND_CLASS, 1, {.uses = 5}, 6, MENTION_UNRESOLVED});
    place_put_chunk(&bytes, 1, (PlaceChunk){2, HOLDS_USE});
    assert_true(slice_equal(buffer_slice(&bytes), BYTES("\x01\x01\x01\x02\x01\x02"
                                                        "\x02\x01\x84\x03\x05\x06\x03\x24")));

    const WordKey first = (WordKey)7 << 48 | 5 << 20;
    WordEntry entries[] = {{first, 1, WORD_IS_USED | WORD_IS_CALLED, 2, 0, 0},
                           {first, 4, WORD_IS_DEFINED, 0, 1 << KIND_FUNCTION, 3},
                           {first + (2 << 20), 2, WORD_IS_DECLARED | WORD_HAS_MORE_TAGS, 0, 6, 0}};
    buffer_set_length(&bytes, 0);
    word_bucket_encode(&(WordEntries){entries, COUNT_OF(entries), COUNT_OF(entries)}, &bytes);
    assert_true(slice_equal(buffer_slice(&bytes), BYTES("\x05\x07\x00\x11\x02\x04\x01\x09\x03"
                                                        "\x01\x05\x01\x04\x0c\x26\x00")));
    buffer_release(&bytes);
}

static bool decode(Slice bytes, ChunkFacts *facts)
{
    buffer_set_length(&facts->bytes, 0);
    buffer_add_slice(&facts->bytes, bytes);
    return chunk_decode(&file, 0, facts);
}

static void a_chunks_sections_stand_alone(void **state)
{
    (void)state;
    ChunkFacts facts = {0};
    assert_true(decode(BYTES(IDS UNKNOWN INCLUDES OCCURRENCES), &facts));
    assert_int_equal(facts.occurrences.count, 2);
    assert_int_equal(facts.occurrences.items[1].symbol, 9);
    assert_string_equal(facts.includes.items[0].path, "a.h");
    assert_int_equal(facts.details.count + facts.inactive.count, 0);

    /* The skipped section has used the first id, so this occurrence's new symbol is the second. */
    assert_true(decode(BYTES(UNKNOWN "\x03\x07\x01\x01\x04\x01\x01\x00\x01" IDS), &facts));
    assert_int_equal(facts.occurrences.items[0].symbol, 9);
    chunk_facts_release(&facts);
}

static void broken_sections_are_damage(void **state)
{
    (void)state;
    const Slice broken[] = {
        BYTES(INCLUDES "\x1f"),                       /* a tag without a length */
        BYTES(INCLUDES "\x1f\x02\x00"),               /* an unknown section that is cut short */
        BYTES(INACTIVE INACTIVE),                     /* a section twice */
        BYTES("\x02\x04\x01\x1e\x05\x00"),            /* bytes after the rows */
        BYTES("\x02\x03\x02\x1e\x05" INCLUDES),       /* rows that run into the next section */
        BYTES(OCCURRENCES),                           /* symbols without ids */
        BYTES("\x01\x03\x07\x00\x00"),                /* part of an id */
        BYTES("\x03\x07\x02\x01\x04\x01\x01\0\1" IDS) /* a new symbol after the last */
    };
    ChunkFacts facts = {0};
    for (size_t i = 0; i < COUNT_OF(broken); i++)
        if (decode(broken[i], &facts))
            fail_msg("case %zu was accepted", i);
    chunk_facts_release(&facts);

    StoredFile read = {0};
    assert_false(traits_decode(BYTES("\x02\x01\x7f"), &read));
    assert_false(traits_decode(BYTES("\x01\x02\x01\x01"), &read));
}

static void every_kind_passes_through_a_fragment_and_counts_in_the_digest(void **state)
{
    (void)state;
    Facts facts = one_of_each();
    Facts copy = {0};
    Buffer bytes = {0};
    fragment_encode(&copy, &bytes);
    assert_int_equal(bytes.length, 0);
    buffer_add_slice(&bytes, BYTES(UNKNOWN));
    fragment_encode(&facts, &bytes);
    assert_true(fragment_decode(buffer_slice(&bytes), slice_of(""), &copy));
#define CHECK_KIND(tag, Type, kind, name)                                                          \
    assert_true(facts.name.count > 0); /* A new kind needs a fact in one_of_each. */               \
    assert_true(facts_digest(&copy) == facts_digest(&facts));                                      \
    copy.name.count--;                                                                             \
    assert_true(facts_digest(&copy) != facts_digest(&facts));                                      \
    copy.name.count++;
    FACT_KINDS(CHECK_KIND)
    facts_release(&facts);
    facts_release(&copy);
    buffer_release(&bytes);
}

static void unknown_traits_and_figures_are_skipped(void **state)
{
    (void)state;
    StoredFile read = {0};
    assert_true(traits_decode(BYTES(UNKNOWN "\x02\x01\x01"), &read));
    assert_int_equal(read.withheld, TEXT_EXCLUDED);
    assert_false(read.generated);

    /* The mask has the bit of the uses, and bit 20. */
    Reader entry = wire_reader(BYTES("\x02\x00\x84\x80\x40\x05\xff\x01\x24"));
    assert_int_equal(place_take_head(&entry).counts.uses, 5);
    PlaceChunk chunk = {0};
    assert_true(place_take_chunk(&entry, &chunk));
    assert_int_equal(chunk.chunk, 1);
    assert_true(wire_done(&entry));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stored_bytes_stay_as_they_are),
        cmocka_unit_test(a_chunks_sections_stand_alone),
        cmocka_unit_test(broken_sections_are_damage),
        cmocka_unit_test(every_kind_passes_through_a_fragment_and_counts_in_the_digest),
        cmocka_unit_test(unknown_traits_and_figures_are_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
