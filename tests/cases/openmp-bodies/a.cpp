#include "grid.h"
int total;
int threaded(), serial();
struct Flat { void touch(int) {} };
int run(Flat flat)
{
    auto add = [&](int amount) {
        _Pragma("omp critical")
        total += weight(amount);
    };
#pragma omp parallel
#pragma omp single
    {
        int local = lanes();
        add(local);
        smooth(flat);
    }
#if _OPENMP >= 201511
    return threaded();
#else
    return serial();
#endif
}
