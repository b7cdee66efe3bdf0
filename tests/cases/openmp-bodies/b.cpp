#include "grid.h"
extern int total;
void reset()
{
#pragma omp atomic write
    total = 0;
}
