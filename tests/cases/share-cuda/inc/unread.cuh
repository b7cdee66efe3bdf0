#include "math.cuh"
__device__ inline int next_lane() { return lane() + 1; }
