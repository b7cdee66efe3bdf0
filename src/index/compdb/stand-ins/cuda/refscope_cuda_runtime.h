/* Stands in for the CUDA runtime's most used functions. */
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__
#define CUDART_VERSION 12000
#define CUDART_CB

typedef enum cudaError {
    cudaSuccess,
    cudaErrorInvalidValue,
    cudaErrorMemoryAllocation,
    cudaErrorInvalidDevice,
    cudaErrorNoDevice,
    cudaErrorNotReady,
    cudaErrorNotSupported,
    cudaErrorUnknown
} cudaError_t;

enum cudaMemcpyKind {
    cudaMemcpyHostToHost,
    cudaMemcpyHostToDevice,
    cudaMemcpyDeviceToHost,
    cudaMemcpyDeviceToDevice,
    cudaMemcpyDefault
};

enum cudaDeviceAttr {
    cudaDevAttrMaxThreadsPerBlock,
    cudaDevAttrMaxSharedMemoryPerBlock,
    cudaDevAttrWarpSize,
    cudaDevAttrClockRate,
    cudaDevAttrMultiProcessorCount,
    cudaDevAttrComputeMode,
    cudaDevAttrIntegrated,
    cudaDevAttrComputeCapabilityMajor,
    cudaDevAttrComputeCapabilityMinor
};

enum cudaComputeMode { cudaComputeModeDefault, cudaComputeModeProhibited };
enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize };

enum {
    cudaStreamDefault,
    cudaStreamNonBlocking,
    cudaEventDefault,
    cudaEventBlockingSync,
    cudaEventDisableTiming,
    cudaHostAllocDefault,
    cudaHostAllocMapped,
    cudaHostAllocPortable,
    cudaHostAllocWriteCombined
};

typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;

struct cudaDeviceProp {
    char name[256];
    size_t totalGlobalMem, totalConstMem, sharedMemPerBlock, sharedMemPerMultiprocessor;
    int major, minor, warpSize, regsPerBlock, clockRate, l2CacheSize, memoryBusWidth;
    int multiProcessorCount, maxThreadsPerBlock, maxThreadsPerMultiProcessor;
    int maxThreadsDim[3], maxGridSize[3];
    int canMapHostMemory, computeMode, concurrentKernels, integrated, managedMemory;
};

extern "C" {
unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, void * = 0);
const char *cudaGetErrorName(cudaError_t), *cudaGetErrorString(cudaError_t);
cudaError_t cudaGetLastError(), cudaPeekAtLastError(), cudaProfilerStart(), cudaProfilerStop();
cudaError_t cudaDeviceSynchronize(), cudaDeviceReset(), cudaSetDevice(int), cudaGetDevice(int *),
    cudaGetDeviceCount(int *), cudaGetDeviceProperties(cudaDeviceProp *, int),
    cudaDeviceGetAttribute(int *, cudaDeviceAttr, int), cudaDriverGetVersion(int *),
    cudaRuntimeGetVersion(int *);
cudaError_t cudaFree(void *), cudaFreeHost(void *), cudaFreeAsync(void *, cudaStream_t),
    cudaMemGetInfo(size_t *, size_t *), cudaMemset(void *, int, size_t),
    cudaMemsetAsync(void *, int, size_t, cudaStream_t = 0),
    cudaMemcpy(void *, const void *, size_t, cudaMemcpyKind),
    cudaMemcpyAsync(void *, const void *, size_t, cudaMemcpyKind, cudaStream_t = 0),
    cudaMemcpy2D(void *, size_t, const void *, size_t, size_t, size_t, cudaMemcpyKind);
cudaError_t cudaStreamCreate(cudaStream_t *), cudaStreamCreateWithFlags(cudaStream_t *, unsigned),
    cudaStreamDestroy(cudaStream_t), cudaStreamSynchronize(cudaStream_t),
    cudaStreamQuery(cudaStream_t), cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned = 0);
cudaError_t cudaEventCreate(cudaEvent_t *, unsigned = 0),
    cudaEventCreateWithFlags(cudaEvent_t *, unsigned), cudaEventDestroy(cudaEvent_t),
    cudaEventRecord(cudaEvent_t, cudaStream_t = 0), cudaEventQuery(cudaEvent_t),
    cudaEventSynchronize(cudaEvent_t), cudaEventElapsedTime(float *, cudaEvent_t, cudaEvent_t);
}

template <class T> cudaError_t cudaMalloc(T **, size_t);
template <class T> cudaError_t cudaMallocAsync(T **, size_t, cudaStream_t);
template <class T> cudaError_t cudaMallocHost(T **, size_t, unsigned = 0);
template <class T> cudaError_t cudaMallocManaged(T **, size_t, unsigned = 1);
template <class T> cudaError_t cudaMallocPitch(T **, size_t *, size_t, size_t);
template <class T> cudaError_t cudaHostAlloc(T **, size_t, unsigned);
template <class T>
cudaError_t cudaMemcpyToSymbol(const T &, const void *, size_t, size_t = 0,
                               cudaMemcpyKind = cudaMemcpyHostToDevice);
template <class T>
cudaError_t cudaMemcpyFromSymbol(void *, const T &, size_t, size_t = 0,
                                 cudaMemcpyKind = cudaMemcpyDeviceToHost);
template <class T> cudaError_t cudaFuncSetAttribute(T *, cudaFuncAttribute, int);
template <class T>
cudaError_t cudaLaunchKernel(T *, dim3, dim3, void **, size_t = 0, cudaStream_t = 0);
template <class T>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *, int *, T, size_t = 0, int = 0);
template <class T>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *, T, int, size_t);
