#include "hw.h"
#include "app.h"
namespace app { alignas(line) int one; }
