#include "support/index.h"

#include "facts/table.h"
#include "support/fuzz.h"

#define HEADER                                                                                     \
    "\xEF\xBB\xBFstruct Queue { virtual int take(); };\r\n"                                        \
    "/** Ends with ``` and \xFF. */\r\n"                                                           \
    "struct Fifo : Queue { int take(); };\r\n"
#define SOURCE                                                                                     \
    "#include \"q.h\"\n"                                                                           \
    "int Fifo::take() { return 1; }\n"                                                             \
    "int /* \xF0\x9F\x99\x82 \xC3\xA9 */ drain(Fifo f) { return f.take(); }\n"                     \
    "Row rows[] = {\n"                                                                             \
    "  {-1, drain},\n"                                                                             \
    "  {16, \"text\"},\n"                                                                          \
    "};"

static void attach(SampleFile *file, Attachment attachment, Buffer *bytes)
{
    attachment.kind = ATTACHMENT_TABLE;
    attachment.bytes = (Slice){arena_slice(&file->facts.arena, buffer_slice(bytes)), bytes->length};
    vector_push(&file->facts.attachments, attachment);
    buffer_release(bytes);
}

static CodedCell cell_at(const SampleFile *file, uint32_t line, const char *word)
{
    uint32_t start = sample_offset(file, line, word);
    return (CodedCell){
        .flags = CELL_WRITTEN, .start = start, .end = start + (uint32_t)strlen(word)};
}

static void add_table(SampleFile *file, Symbol variable)
{
    enum { TABLE_ID = 1, ROWS = 2 };
    CodedCell cells[ROWS][2] = {{cell_at(file, 5, "-1"), cell_at(file, 5, "drain")},
                                {cell_at(file, 6, "16"), cell_at(file, 6, "\"text\"")}};
    cells[0][0].flags |= CELL_HAS_VALUE | CELL_NEGATIVE;
    cells[0][0].value = UINT64_MAX;
    cells[1][0].flags |= CELL_HAS_VALUE;
    cells[1][0].value = 16;
    const CodedRow rows[ROWS] = {{0, cells[0][0].start, cells[0][1].end, "first", cells[0], 2},
                                 {1, cells[1][0].start, cells[1][1].end, "", cells[1], 2}};
    const CodedColumn columns[] = {{"size", 0}, {"use", 0}};
    Buffer bytes = {0};
    table_put_head(&bytes, &(TableHead){TABLE_ID, 0, "", columns, 2, &(uint32_t){ROWS}, 1});
    attach(file, (Attachment){.offset = sample_offset(file, 4, "{"), .key = variable.id}, &bytes);
    table_put_block_start(&bytes, &(TableBlock){variable.id, TABLE_ID, .row_count = ROWS});
    table_put_row(&bytes, &rows[0], &(CodedRow){0});
    table_put_row(&bytes, &rows[1], &rows[0]);
    attach(file,
           (Attachment){.offset = rows[0].start,
                        .ordinal = rows[1].end,
                        .key = table_block_key(TABLE_ID, 0)},
           &bytes);
}

static void fill(Sample *sample)
{
    Symbol queue = sample_symbol(sample, KIND_STRUCT, "Queue", 0);
    Symbol fifo = sample_symbol(sample, KIND_STRUCT, "Fifo", 0);
    Symbol base_take = sample_symbol(sample, KIND_METHOD, "Queue::take", SYMBOL_VIRTUAL);
    Symbol take = sample_symbol(sample, KIND_METHOD, "Fifo::take", SYMBOL_VIRTUAL);
    Symbol drain = sample_symbol(sample, KIND_FUNCTION, "drain", 0);
    Symbol rows = sample_symbol(sample, KIND_VARIABLE, "rows", 0);

    SampleFile *header = sample_file(sample, "q.h", HEADER);
    sample_mark(header, 1, "Queue", ROLE_DEFINITION, queue, NO_CONTAINER);
    sample_mark(header, 1, "take", ROLE_DECLARATION, base_take, queue);
    sample_mark(header, 3, "Fifo", ROLE_DEFINITION, fifo, NO_CONTAINER);
    sample_mark(header, 3, "Queue", ROLE_USE, queue, fifo);
    sample_mark(header, 3, "take", ROLE_DECLARATION, take, fifo);
    sample_relate(header, RELATION_DERIVES, fifo, queue);
    sample_relate(header, RELATION_OVERRIDES, take, base_take);
    vector_push(&header->facts.details, (Detail){.offset = sample_offset(header, 3, "Fifo"),
                                                 .start = sample_offset(header, 3, "struct"),
                                                 .end = (uint32_t)strlen(HEADER) - 3,
                                                 .symbol = fifo.id,
                                                 .signature = ""});

    SampleFile *source = sample_file(sample, "src/a.cc", SOURCE);
    sample_include(source, 1, "\"q.h\"", "q.h");
    sample_mark(source, 2, "take", ROLE_DEFINITION, take, NO_CONTAINER);
    sample_mark(source, 3, "drain", ROLE_DEFINITION, drain, NO_CONTAINER);
    sample_mark(source, 3, "Fifo", ROLE_USE, fifo, drain);
    sample_mark(source, 3, "take", ROLE_USE | ROLE_CALL, take, drain);
    sample_mark(source, 4, "rows", ROLE_DEFINITION, rows, NO_CONTAINER);
    sample_mark(source, 5, "drain", ROLE_USE | ROLE_ADDRESS, drain, rows);
    add_table(source, rows);
}

void *fuzz_index_set_up(const char *folder)
{
    Sample sample = {.tree.root = FUZZ_ROOT};
    fill(&sample);
    return fuzz_index_of(&sample, folder);
}

FuzzIndex *fuzz_index_of(Sample *sample, const char *folder)
{
    sample_link(sample, folder);
    sample_release(sample);
    Error error;
    FuzzIndex *index = memory_allocate(1, sizeof *index);
    *index = (FuzzIndex){folder, query_open(folder, &error)};
    assert(index->query);
    return index;
}

void fuzz_index_tear_down(void *fixture)
{
    query_close(((FuzzIndex *)fixture)->query);
    free(fixture);
}

void fuzz_index_lay_out(void)
{
    static const char *const names[] = {"q.h", "src/a.cc"};
    fuzz_lay_out(slice_of(HEADER "\f" SOURCE), names, COUNT_OF(names));
}
