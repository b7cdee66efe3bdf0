#ifdef __aarch64__
int on_arm(void) { return 0; }
#endif
