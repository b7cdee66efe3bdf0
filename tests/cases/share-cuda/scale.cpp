#include "math.cuh"
__global__ void scale(float4 *v) { v->x = lane(); }
void run_scale(float4 *v) { scale<<<1, 1>>>(v); }
