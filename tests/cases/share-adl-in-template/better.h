#ifndef BETTER_H
#define BETTER_H
namespace app { inline void start(Task) {} }
#endif
