#ifndef SPECIAL_H
#define SPECIAL_H
template <> inline void run(Task) {}
#endif
