#ifndef RUN_H
#define RUN_H
namespace app { struct Task {}; }
template <class T> void start(T) {}
template <class T> void run(T task) { start(task); }
inline void go() { run(app::Task()); }
#endif
