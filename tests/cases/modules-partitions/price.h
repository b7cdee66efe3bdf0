#define PRICE 3
inline int tax() { return 1; }
