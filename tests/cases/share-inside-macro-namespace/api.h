#ifndef API_H
#define API_H
inline int api() { return 1; }
#endif
