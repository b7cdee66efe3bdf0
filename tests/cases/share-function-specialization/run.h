#ifndef RUN_H
#define RUN_H
struct Task { void start() {} };
template <class T> void run(T task) { task.start(); }
#endif
