#include "math.cuh"
#if TILE == 8 && FAST && HOSTED && !defined NEVER && defined __NVCC__ && defined __CUDACC__
__constant__ float weights[TILE];
__device__ int on_device(int n) { return __popc(n); }
__host__ __device__ int either(int n)
{
#if __CUDA_ARCH__ == 860
    return on_device(n);
#else
    return on_host(n);
#endif
}
__global__ void __launch_bounds__(256) blur(Grid grid)
{
    __shared__ float tile[TILE];
    tile[lane()] = sqrtf(weights[either(1)]);
    __syncthreads();
    atomicAdd(grid.data, twice(tile[min(0, 1)]));
    printf("%d", grid.cells);
}
__global__ void idle() {}
void run(Grid grid, cudaStream_t stream)
{
    cudaMalloc(&grid.data, grid.cells);
    blur<<<dim3(blocks_for(grid.cells), 2), 256, 0, stream>>>(grid);
}
#endif
