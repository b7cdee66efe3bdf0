/* The driver without libFuzzer: it runs the target on each file that it is given. */
#include "support/fuzz.h"

#include "base/file.h"

#include <stdio.h>

int main(int count, char **arguments)
{
    /* They are read first, since the sandbox hides them. */
    VECTOR(Slice) inputs = {0};
    bool is_read = count > 1;
    Error error = {"give the inputs as arguments"};
    Buffer bytes = {0};
    for (int i = 1; is_read && i < count; i++) {
        is_read = file_read(arguments[i], FILE_SIZE_LIMIT, &bytes, &error);
        char *exact = memcpy(memory_allocate(bytes.length, 1), buffer_string(&bytes), bytes.length);
        vector_push(&inputs, (Slice){exact, bytes.length});
    }
    buffer_release(&bytes);

    fuzz_begin();
    for (size_t i = 0; i < inputs.count; i++) {
        fprintf(stderr, "%s\n", arguments[i + 1]);
        fuzz_run(inputs.items[i]);
        free((void *)inputs.items[i].data);
    }
    fuzz_end();
    vector_release(&inputs);
    if (!is_read)
        fprintf(stderr, "%s\n", error.message);
    return is_read ? EXIT_SUCCESS : EXIT_FAILURE;
}
