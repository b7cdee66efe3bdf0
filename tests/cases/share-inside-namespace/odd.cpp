namespace wrapped {
#include "api.h"
int odd() { return api(); }
}
