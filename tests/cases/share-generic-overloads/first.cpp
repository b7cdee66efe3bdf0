#include "user.h"
#include "large.h"
int first() { return user() + mix(1L); }
