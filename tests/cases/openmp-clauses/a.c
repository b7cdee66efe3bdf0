#include "team.h"
int run(int *cell, int size, int chunk)
{
    int top = 0, i;
    struct stats all;
#pragma omp parallel for reduction(max : top) schedule(dynamic, chunk) if (parallel : size > LIMIT) \
    private(i) num_threads(cores()) default(none)
    for (i = 0; i < 4; i++)
        ;
#pragma omp target map(to : cell[0 : size]) map(all.sum) device(top ? chunk : mode)
    {
        int top = 1;
        _Pragma("omp flush(top)")
    }
    IN_TEAM(chunk)
    GUARDED
    PRAGMA(omp task depend(inout : top))
    return 0;
}
