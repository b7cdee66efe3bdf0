extern "C" {
#include "api.h"
}
int api(int) { return 0; }
