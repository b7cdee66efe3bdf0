#include "macros.h"
void broken(void)
{
    undeclared missing[] = {[HOOK(lost)] HOOK(lost)};
}
