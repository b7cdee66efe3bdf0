#ifndef LOG_H
#define LOG_H
inline void note(int) {}
#endif
