#include "run.h"
namespace app { void start(Task) {} }
void odd() { go(); }
