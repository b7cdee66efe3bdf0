#include "math.cuh"
template <int N> __global__ void sum(float *data) { data[lane()] = twice(N); }
template <int N> void launch(Grid grid) { sum<N><<<blocks_for(N), N>>>(grid.data); }
void run_sum(Grid grid) { launch<32>(grid); }
