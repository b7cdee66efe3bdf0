#ifndef TASK_H
#define TASK_H
struct Task { void start() {} };
inline void go() { run(Task()); }
#endif
