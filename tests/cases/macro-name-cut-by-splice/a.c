#define WIDTH 1
#define TWICE (2 * WID\
TH)
int a = WI\
DTH + TWICE;
#if W\
IDTH
int b = WIDTH\
 + 1;
#endif
