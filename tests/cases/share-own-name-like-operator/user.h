#ifndef USER_H
#define USER_H
const int operators = 1;
namespace app {
static inline int user() { return operators; }
}
#endif
