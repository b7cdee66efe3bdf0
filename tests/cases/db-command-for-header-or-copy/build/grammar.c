#ifdef MADE
int copied(void);
int parse(void) { return copied(); }
#endif
