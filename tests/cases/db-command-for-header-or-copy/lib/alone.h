#ifdef ALONE
int alone();
inline int twice() { return 2 * alone(); }
#endif
