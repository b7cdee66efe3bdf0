#include "pch.h"
#if defined THROUGH && defined __clang__ && defined _CPPUNWIND && !defined _WIN64
template <class T> int never_instantiated(T) { return shared(1); }
#endif
