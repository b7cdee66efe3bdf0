#include <cublas_v2.h>
#include "core.h"
void gemm() { cublasStatus_t status = cublasSgemm(CUBLAS_OP_N, measure(3)); }
__global__ void fill(int n) {}
void launch(cublasHandle_t handle) { fill<<<1, cublasSize(handle)>>>(1); }
