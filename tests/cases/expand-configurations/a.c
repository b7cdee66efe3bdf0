#include "area.h"
#define OP(name) name##_code,
enum {
#include "ops.def"
};
#undef OP
#define OP(name) #name,
#define WITH_EXTRA
const char *names[] = {
#include "ops.def"
};
