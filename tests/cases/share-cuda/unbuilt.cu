#include "math.cuh"
__global__ void unbuilt(int *out) { *out = lane(); }
