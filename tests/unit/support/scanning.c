#include "support/scanning.h"

int scanning_set_up(void **state)
{
    void *scratch = NULL;
    if (scratch_set_up(&scratch))
        return -1;
    Scanning *scanning = memory_allocate(1, sizeof *scanning);
    scanning->scratch = scratch;
    scanning->tree.root = scanning->scratch->folder;
    scanning_restart(scanning);
    *state = scanning;
    return 0;
}

int scanning_tear_down(void **state)
{
    Scanning *scanning = *state;
    void *scratch = scanning->scratch;
    preprocessor_destroy(scanning->pp);
    trace_release(&scanning->trace);
    free(scanning);
    return scratch_tear_down(&scratch);
}

void scanning_restart(Scanning *scanning)
{
    preprocessor_destroy(scanning->pp);
    trace_release(&scanning->trace);
    scanning->trace = (Trace){0};
    scanning->pp = preprocessor_create(&scanning->trace, &scanning->tree, NULL, NULL);
    preprocessor_trace_uses(scanning->pp);
}

bool scan_text(Scanning *scanning, const char *text)
{
    return preprocessor_scan_main(scanning->pp, scratch_write(scanning->scratch, "main.c", text));
}

bool scan_has_defined(Scanning *scanning, const char *name)
{
    uint32_t index = trace_name(&scanning->trace, slice_of(name));
    return scanning->trace.defined.items[index] != NONE;
}
