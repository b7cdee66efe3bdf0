/* The decoders of stored facts. The first byte chooses one, counting from '0'. What a decoder
 * accepts, its encoder writes again, and a second round then changes no byte. */
#include "support/fuzz.h"

#include "facts/bindings.h"
#include "facts/fragment.h"
#include "facts/records.h"
#include "facts/table.h"
#include "facts/tree.h"
#include "store/chunk.h"
#include "store/place.h"
#include "store/traits.h"
#include "store/word_bucket.h"

/* False for damage; otherwise it has appended the encoding of what it read. */
typedef bool Recoder(Slice bytes, Arena *arena, Buffer *out);

static bool recode_fragment(Slice bytes, Arena *arena, Buffer *out)
{
    (void)arena;
    Facts facts = {0};
    bool is_sound = fragment_decode(bytes, slice_of("\x55"), &facts);
    if (is_sound) {
        facts_normalize(&facts);
        fuzz_check_facts(&facts, UINT32_MAX);
        fragment_encode(&facts, out);
    }
    facts_release(&facts);
    return is_sound;
}

static bool recode_table_head(Slice bytes, Arena *arena, Buffer *out)
{
    TableHead head;
    Error error;
    if (!table_get_head(bytes, arena, &head, &error))
        return false;
    table_put_head(out, &head);
    return true;
}

static bool recode_table_block(Slice bytes, Arena *arena, Buffer *out)
{
    TableBlock block;
    Error error;
    if (!table_get_block(bytes, arena, &block, &error))
        return false;
    table_put_block_start(out, &block);
    for (size_t i = 0; i < block.row_count; i++) {
        assert(block.rows[i].start <= block.rows[i].end);
        table_put_row(out, &block.rows[i], i ? &block.rows[i - 1] : &(CodedRow){0});
    }
    return true;
}

static bool recode_record_head(Slice bytes, Arena *arena, Buffer *out)
{
    (void)arena;
    RecordHead head = {0};
    bool is_sound = record_head_find(bytes, "X", false, &head);
    if (is_sound && head.name)
        record_head_encode(&head, out);
    vector_release(&head.places);
    return is_sound;
}

/* It makes the second record of a block the second of another, with no field shared. */
static bool recode_record_body(Slice bytes, Arena *arena, Buffer *out)
{
    (void)arena;
    RecordBlock block = {0};
    StoredFields fields = {0};
    Buffer numbers = {0};
    bool is_sound = record_block_decode(bytes, &block) && record_block_fields(&block, 1, &fields);
    wire_put_number(out, fields.count);
    for (size_t i = 0; i < fields.count; i++) {
        record_field_encode(&fields.items[i], out);
        wire_put_number(&numbers, i);
    }
    for (int copy = 0; copy < 2; copy++) {
        wire_put_string(out, is_sound ? block.bodies.items[1].superclasses : "");
        wire_put_slice(out, buffer_slice(&numbers));
    }
    buffer_release(&numbers);
    vector_release(&fields);
    record_block_release(&block);
    return is_sound;
}

static bool recode_tree(Slice bytes, Arena *arena, Buffer *out)
{
    (void)arena;
    Reader reader = wire_reader(bytes);
    Tree tree;
    tree_decode(&tree, &reader);
    tree_encode(&tree, out);
    tree_release(&tree);
    return wire_done(&reader);
}

static bool recode_chunk_table(Slice bytes, Arena *arena, Buffer *out)
{
    StoredFile file = {0};
    if (!chunk_table_decode(bytes, arena, &file))
        return false;
    assert(file.lines <= file.size);
    chunk_table_encode(&file, out);
    return true;
}

static void check_chunk(const ChunkFacts *chunk, const StoredFile *file)
{
    vector_each (occurrence, &chunk->occurrences)
        assert(occurrence->offset < file->chunks[1].offset &&
               occurrence->length <= file->size - occurrence->offset);
    vector_each (detail, &chunk->details)
        assert(detail->start <= detail->end && detail->end <= file->size);
    vector_each (include, &chunk->includes)
        assert(include->length <= file->size - include->offset);
    vector_each (tag, &chunk->tags)
        assert(tag->kind < KIND_COUNT && tag->start <= tag->offset &&
               tag->offset + tag->length <= tag->end && tag->end <= file->size);
    vector_each (span, &chunk->inactive)
        assert(span->start <= span->end && span->end <= file->chunks[1].offset);
}

static const ChunkStart starts[] = {{0, 1}, {300, 10}, {400, 20}};
static const StoredFile two_chunks = {.size = 400, .lines = 19, .chunk_count = 2, .chunks = starts};

static bool recode_chunk(Slice bytes, Arena *arena, Buffer *out)
{
    (void)arena;
    ChunkFacts chunk = {0};
    buffer_add_slice(&chunk.bytes, bytes);
    bool is_sound = chunk_decode(&two_chunks, 0, &chunk);
    if (is_sound) {
        check_chunk(&chunk, &two_chunks);
#define BORROW(tag, Type, kind, name) .name = chunk.name,
        const Facts facts = {CHUNK_FACT_KINDS(BORROW)};
        ChunkEncoder encoder = {.file = &two_chunks, .facts = &facts, .inactive = &chunk.inactive};
        buffer_add_slice(out, chunk_encode(&encoder, 0));
        chunk_encoder_release(&encoder);
    }
    chunk_facts_release(&chunk);
    return is_sound;
}

/* Nothing writes format 1, so this gives the encoding of no facts. */
static bool check_format1_chunk(Slice bytes, Arena *arena, Buffer *out)
{
    (void)arena;
    (void)out;
    ChunkFacts chunk = {0};
    buffer_add_slice(&chunk.bytes, bytes);
    bool is_sound = format1_reader.decode_chunk(&two_chunks, 0, &chunk);
    if (is_sound)
        check_chunk(&chunk, &two_chunks);
    chunk_facts_release(&chunk);
    return is_sound;
}

static bool recode_traits(Slice bytes, Arena *arena, Buffer *out)
{
    (void)arena;
    StoredFile file = {0};
    bool is_sound = traits_decode(bytes, &file);
    assert(file.withheld < WITHHELD_COUNT);
    traits_encode(&file, out);
    return is_sound;
}

static bool recode_place(Slice bytes, Arena *arena, Buffer *out)
{
    (void)arena;
    Reader entry = wire_reader(bytes);
    PlaceHead head = place_take_head(&entry);
    assert(head.kind < KIND_COUNT && head.mention_reason < MENTION_COUNT);
    place_put_head(out, &head);
    uint32_t previous = 0;
    for (PlaceChunk chunk = {0}; place_take_chunk(&entry, &chunk); previous = chunk.chunk)
        place_put_chunk(out, previous, chunk);
    return wire_done(&entry);
}

static bool recode_word_bucket(Slice bytes, Arena *arena, Buffer *out)
{
    (void)arena;
    WordEntries all = {0};
    WordEntries last = {0};
    bool is_sound = word_bucket_decode(bytes, 7, NULL, &all);
    if (is_sound && all.count) {
        vector_each (entry, &all)
            assert(entry->file && word_bucket_of(entry->key) == 7 &&
                   entry->kinds >> KIND_COUNT == 0 &&
                   (entry == all.items || word_entry_compare(entry - 1, entry) < 0));
        bool is_found = word_bucket_decode(bytes, 7, &vector_last(&all).key, &last);
        assert(is_found && last.count &&
               !word_entry_compare(&vector_last(&last), &vector_last(&all)));
        word_bucket_encode(&all, out);
    }
    vector_release(&all);
    vector_release(&last);
    return is_sound;
}

static bool recode_bindings(Slice bytes, Arena *arena, Buffer *out)
{
    enum { CALL_LENGTH = 1000 };
    (void)arena;
    Bindings bindings = {0};
    bool is_sound = bindings_decode(bytes, CALL_LENGTH, &bindings);
    if (is_sound) {
        assert(bindings.gaps.count % 2 == 0);
        vector_each (offset, &bindings.gaps)
            assert(*offset < CALL_LENGTH &&
                   (offset == bindings.gaps.items || offset[-1] <= *offset));
        bindings_encode(&bindings, out);
    }
    bindings_release(&bindings);
    return is_sound;
}

static bool recode_branches(Slice bytes, Arena *arena, Buffer *out)
{
    (void)arena;
    SpanRows branches = {0};
    bool is_sound = branches_decode(bytes, &branches);
    vector_each (branch, &branches)
        assert(branch->start <= branch->end);
    branches_encode(branches.items, branches.count, out);
    vector_release(&branches);
    return is_sound;
}

static void run(void *fixture, Slice input)
{
    static Recoder *const recoders[] = {recode_fragment,    recode_table_head,  recode_table_block,
                                        recode_record_head, recode_record_body, recode_tree,
                                        recode_chunk_table, recode_chunk,       check_format1_chunk,
                                        recode_traits,      recode_place,       recode_word_bucket,
                                        recode_bindings,    recode_branches};
    (void)fixture;
    if (!input.length)
        return;
    Recoder *recode = recoders[(unsigned char)(input.data[0] - '0') % COUNT_OF(recoders)];
    Arena arena = {0};
    Buffer once = {0};
    Buffer twice = {0};
    if (recode(slice_range(input, 1, input.length), &arena, &once)) {
        bool is_sound = recode(buffer_slice(&once), &arena, &twice);
        assert(is_sound && slice_equal(buffer_slice(&once), buffer_slice(&twice)));
    }
    buffer_release(&once);
    buffer_release(&twice);
    arena_release(&arena);
}

const FuzzTarget fuzz_target = {.run = run};
