/* The two servers on standard input. After a first byte, the input is LSP's bytes, LSP's messages
 * one on each line, or MCP's. Whatever comes in, only whole JSON-RPC messages in UTF-8 go out. */
#include "support/fuzz.h"

#include "base/process.h"
#include "faces/lsp/lsp.h"
#include "faces/mcp/mcp.h"
#include "questions/json_value.h"
#include "support/index.h"
#include "text/utf8.h"

enum { LSP_BYTES, LSP_LINES, MCP_LINES, MODE_COUNT };

#define LENGTH_HEADER "Content-Length: "

/* The real one would run git. */
__typeof__(process_run) find_no_program __asm__("__wrap_process_run");

bool find_no_program(const Program *program, Watch watch, ProcessResult *result, Error *error)
{
    (void)program;
    (void)watch;
    (void)error;
    *result = (ProcessResult){.status = PROCESS_NOT_FOUND};
    return true;
}

static bool has(json_object *object, const char *key)
{
    return json_object_object_get_ex(object, key, NULL);
}

static void check_message(Slice bytes, Arena *arena)
{
    Buffer repaired = {0};
    utf8_add_repaired(&repaired, bytes);
    assert(slice_equal(buffer_slice(&repaired), bytes));
    buffer_release(&repaired);
    json_object *message = json_tokener_parse(arena_slice(arena, bytes));
    const char *version = value_string(message, "jsonrpc");
    assert(version && string_equal(version, "2.0"));
    assert(has(message, "result") + has(message, "error") + has(message, "method") == 1);
    assert(has(message, "error") || has(message, "id") == has(message, "result"));
    json_object_put(message);
}

static Slice take_frame(Slice *output)
{
    assert(slice_starts_with(*output, LENGTH_HEADER));
    char *end = NULL;
    size_t length = strtoul(output->data + strlen(LENGTH_HEADER), &end, 10);
    assert(string_starts_with(end, "\r\n\r\n"));
    size_t start = (size_t)(end - output->data) + strlen("\r\n\r\n");
    Slice body = slice_range(*output, start, start + length);
    assert(body.length == length);
    *output = slice_range(*output, start + length, output->length);
    return body;
}

static void add_frames(Buffer *stream, Slice lines)
{
    while (lines.length) {
        Slice line = fuzz_take_until(&lines, '\n');
        buffer_format(stream, LENGTH_HEADER "%zu\r\n\r\n", line.length);
        buffer_add_slice(stream, line);
    }
}

static void run(void *fixture, Slice input)
{
    const FuzzIndex *index = fixture;
    if (input.length < 2)
        return;
    int mode = (unsigned char)input.data[0] % MODE_COUNT;
    Buffer stream = {0};
    (mode == LSP_LINES ? add_frames : buffer_add_slice)(&stream, slice_range(input, 1, SIZE_MAX));
    fuzz_index_lay_out();

    char *written = NULL;
    size_t length = 0;
    FILE *in = fmemopen(stream.data, stream.length, "r");
    FILE *out = open_memstream(&written, &length);
    assert(in && out);
    if (mode == MCP_LINES)
        mcp_serve(in, out, index->folder, FUZZ_ROOT);
    else
        lsp_serve(in, out, index->folder, FUZZ_ROOT);
    fclose(in);
    fclose(out);

    Arena arena = {0};
    for (Slice rest = {written, length}; rest.length;)
        check_message(mode == MCP_LINES ? fuzz_take_until(&rest, '\n') : take_frame(&rest), &arena);
    arena_release(&arena);
    free(written);
    buffer_release(&stream);
}

const FuzzTarget fuzz_target = {fuzz_index_set_up, fuzz_index_tear_down, run};
