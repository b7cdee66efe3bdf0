#include <cublas_v2.h>
#include "core.h"
void gemm() { cublasStatus_t status = cublasSgemm(CUBLAS_OP_N, measure(3)); }
