#ifndef USER_H
#define USER_H
const int limit = 1;
namespace app {
static inline int user() { return limit; }
}
#endif
