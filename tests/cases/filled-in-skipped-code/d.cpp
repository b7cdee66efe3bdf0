struct Apart { int five; };
Apart apart;
#ifdef OTHER
#define SHOW(x) PRINT_FLAGS(x, {1, "one"})
#endif
