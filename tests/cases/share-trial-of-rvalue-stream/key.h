#pragma once
#include <sstream>
struct Key {};
struct Any { template <class T> Any(const T &) {} };
inline void operator<<(std::ostream &&, Any) {}
