struct Time { int operator-(Time) const { return 0; } };
Time now();
struct Idle { int operator-(Idle) const { return 0; } };
inline int operator""_s(unsigned long long) { return 0; }
