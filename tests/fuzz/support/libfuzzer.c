/* The driver under libFuzzer, which chooses the entry points' names. */
#include "support/fuzz.h"

int start(const int *argument_count, char ***arguments) __asm__("LLVMFuzzerInitialize");
int try_input(const uint8_t *data, size_t size) __asm__("LLVMFuzzerTestOneInput");

int start(const int *argument_count, char ***arguments)
{
    (void)argument_count;
    (void)arguments;
    fuzz_begin();
    return atexit(fuzz_end);
}

int try_input(const uint8_t *data, size_t size)
{
    fuzz_run((Slice){(const char *)data, size});
    return 0;
}
