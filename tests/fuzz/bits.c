/* The value of a `bits` field, as TableGen prints it. Its bits lie in the input, the last first,
 * and each is spelled as its kind demands. */
#include "support/fuzz.h"

#include "text/printed_bits.h"

static void run(void *fixture, Slice input)
{
    (void)fixture;
    PrintedBits bits = {0};
    printed_bits_read(input, &bits);
    const char *end = input.data + input.length;
    vector_each (bit, &bits) {
        assert(bit->text.length && bit->text.data > input.data);
        assert(bit->text.data + bit->text.length < end);
        end = bit->text.data;
        assert(bit->kind != BIT_UNSET || slice_is(bit->text, "?"));
        assert(bit->kind != BIT_CONSTANT || slice_is(bit->text, "0") || slice_is(bit->text, "1"));
        assert(bit->kind > BIT_CONSTANT || bit->index == NONE);
    }
    vector_release(&bits);
}

const FuzzTarget fuzz_target = {.run = run};
