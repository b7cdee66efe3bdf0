#define WIDTH 1
#define BOTH (WIDTH + 1)
int both = BOTH;
#define UNEXPANDED WIDTH
#undef WIDTH
#define WIDTH 2
#if 0
int width = WIDTH;
#endif
#define KEPT 1
#pragma push_macro("KEPT")
#undef KEPT
#define KEPT 2
#pragma pop_macro("KEPT")
int kept = KEPT;
int real(void) { return 0; }
#define real() (real() + 1)
int call(void) { return real(); }
#define APPLY(f, ...) f(__VA_ARGS__)
#define SQUARE(x) ((x) * (x))
int nine = APPLY(SQUARE, 3);
#define ALIAS SQUARE
int four = ALIAS(2);
#define XSTR(x) STR(x)
#define STR(x) #x
#define VERSION 3
const char *text = XSTR(VERSION);
