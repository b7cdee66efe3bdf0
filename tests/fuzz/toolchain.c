/* What a compiler prints when it is asked. A form feed parts its output from its errors. */
#include "support/fuzz.h"

#include "base/path.h"
#include "index/toolchain/ask.h"

static void run(void *fixture, Slice input)
{
    (void)fixture;
    Arena arena = {0};
    const char *output = arena_slice(&arena, fuzz_take_until(&input, '\f'));
    Toolchain toolchain = {0};
    bool is_answer = ask_read_answer(&arena, output, arena_slice(&arena, input), &toolchain);
    assert(is_answer == (toolchain.macros.count > 0));
    vector_each (macro, &toolchain.macros)
        assert(**macro != ' ' && strchr(*macro, ' ') && !strchr(*macro, '\n'));
    vector_each (folder, &toolchain.folders)
        assert(toolchain.has_folders && path_is_absolute(*folder));
    toolchain_release(&toolchain);
    arena_release(&arena);
}

const FuzzTarget fuzz_target = {.run = run};
