struct Bound { int four; };
Bound bound;
#ifdef OTHER
auto &[value] = bound;
#endif
