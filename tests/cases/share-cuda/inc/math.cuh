#pragma once
#include <cuda_runtime.h>
#include "grid.h"
__device__ inline int lane() { return threadIdx.x % warpSize; }
template <class T> __device__ T twice(T value) { return value + value; }
