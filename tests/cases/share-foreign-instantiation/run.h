#ifndef RUN_H
#define RUN_H
template <class T> void run(T task) { task.start(); }
#endif
