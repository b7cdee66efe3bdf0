#include "team.h"
void copy(float *from, int count)
{
#pragma acc parallel loop copyin(readonly : from[0 : count]) num_gangs(LIMIT)
    for (int i = 0; i < 4; i++)
        mode = i;
}
#if 0
#pragma omp threadprivate(mode)
#endif
