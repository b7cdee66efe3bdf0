extern "C" {
#include <forced.h>
}
#if __cplusplus == 199711L && _MSVC_LANG == 202002L && !defined _CPPRTTI && !defined _CPPUNWIND
int standard() { try { return hit(); } catch (...) { return 0; } }
#endif
