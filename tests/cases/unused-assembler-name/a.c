int replacement(void) __asm__("original");
int replacement(void) { return 1; }
int spare(void) { return 2; }
