#include "macros.h"
int size_show(void) { return 0; }
int mode_show(void) { return 0; }
void disk_open(void) {}
void open_disk(void) {}
void hook_early(void) {}
void hook_late(void) {}
void hook_never(void) {}
void read16(void) {}
void read32(void) {}
void step_first(void) {}
void step_third(void) {}
void handle_fault_entry(void) {}
void handle_reset_entry(void) {}
void arm_flush(void) {}
void arm_clean(void) {}
static void hook_private(void) {}
void parse_int(void) {}
void hook_later(void) {}
#define LATER() HOOK(later)()
#define GETTER(name) int get_##name(void) { return 0; }
GETTER(built)
#ifdef MORE
GETTER(skipped)
#endif
int main(void) { return 0; }
void hook_lost(void) {}
