/* Stands in for what CUDA gives to device code. */
#define __CUDACC__ 1

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __device__
#define __grid_constant__
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...)

/* Device code may call much of the C library. Clang's header has the overloaded half of <cmath>. */
#include <__clang_cuda_math_forward_declares.h>
#include <limits.h>
#include <stddef.h>
extern "C" {
__device__ float acosf(float), asinf(float), atanf(float), cbrtf(float), ceilf(float), cosf(float),
    coshf(float), erfcf(float), erff(float), exp10f(float), exp2f(float), expf(float),
    expm1f(float), fabsf(float), floorf(float), lgammaf(float), log10f(float), log1pf(float),
    log2f(float), logf(float), nearbyintf(float), rintf(float), roundf(float), sinf(float),
    sinhf(float), sqrtf(float), tanf(float), tanhf(float), tgammaf(float), truncf(float),
    atan2f(float, float), copysignf(float, float), fmaxf(float, float), fminf(float, float),
    fmodf(float, float), hypotf(float, float), powf(float, float), fmaf(float, float, float),
    ldexpf(float, int), frexpf(float, int *), modff(float, float *);
__device__ void sincosf(float, float *, float *), sincos(double, double *, double *), free(void *),
    *malloc(size_t), *memcpy(void *, const void *, size_t), *memset(void *, int, size_t),
    __assert_fail(const char *, const char *, unsigned, const char *);
__device__ int printf(const char *, ...);
__device__ long clock();
}
#if __has_include(<stdlib.h>)
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#endif

#pragma clang force_cuda_host_device begin
#define REFSCOPE_VECTORS(name, T)                                                                  \
    struct name##1 { T x; };                                                                       \
    struct __align__(2 * sizeof(T)) name##2 { T x, y; };                                           \
    struct name##3 { T x, y, z; };                                                                 \
    struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; };                \
    name##1 make_##name##1(T);                                                                     \
    name##2 make_##name##2(T, T);                                                                  \
    name##3 make_##name##3(T, T, T);                                                               \
    name##4 make_##name##4(T, T, T, T);
REFSCOPE_VECTORS(char, signed char)
REFSCOPE_VECTORS(uchar, unsigned char)
REFSCOPE_VECTORS(short, short)
REFSCOPE_VECTORS(ushort, unsigned short)
REFSCOPE_VECTORS(int, int)
REFSCOPE_VECTORS(uint, unsigned)
REFSCOPE_VECTORS(long, long)
REFSCOPE_VECTORS(ulong, unsigned long)
REFSCOPE_VECTORS(longlong, long long)
REFSCOPE_VECTORS(ulonglong, unsigned long long)
REFSCOPE_VECTORS(float, float)
REFSCOPE_VECTORS(double, double)

struct dim3 {
    unsigned x, y, z;
    constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    constexpr operator uint3() const { return uint3{x, y, z}; }
};

unsigned umin(unsigned, unsigned), umax(unsigned, unsigned);
float rsqrtf(float), rcbrtf(float), sinpif(float), cospif(float), normcdff(float), erfinvf(float);
double rsqrt(double), rcbrt(double), sinpi(double), cospi(double), normcdf(double), erfinv(double);
#pragma clang force_cuda_host_device end
REFSCOPE_ALL_EXTREMES(__device__)

extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
constexpr int warpSize = 32;

#define REFSCOPE_ATOMIC(name)                                                                      \
    template <class T> __device__ T name(T *, typename refscope_same<T>::type);                    \
    template <class T> __device__ T name##_block(T *, typename refscope_same<T>::type);            \
    template <class T> __device__ T name##_system(T *, typename refscope_same<T>::type);
REFSCOPE_ATOMIC(atomicAdd)
REFSCOPE_ATOMIC(atomicSub)
REFSCOPE_ATOMIC(atomicExch)
REFSCOPE_ATOMIC(atomicMin)
REFSCOPE_ATOMIC(atomicMax)
REFSCOPE_ATOMIC(atomicInc)
REFSCOPE_ATOMIC(atomicDec)
REFSCOPE_ATOMIC(atomicAnd)
REFSCOPE_ATOMIC(atomicOr)
REFSCOPE_ATOMIC(atomicXor)
template <class T>
__device__ T atomicCAS(T *, typename refscope_same<T>::type, typename refscope_same<T>::type);

template <class T> __device__ T __shfl_sync(unsigned, T, int, int = 32);
template <class T> __device__ T __shfl_up_sync(unsigned, T, unsigned, int = 32);
template <class T> __device__ T __shfl_down_sync(unsigned, T, unsigned, int = 32);
template <class T> __device__ T __shfl_xor_sync(unsigned, T, int, int = 32);
template <class T> __device__ T __ldg(const T *);

/* Clang knows __syncthreads by itself. */
__device__ void __syncwarp(unsigned = ~0U), __threadfence(), __threadfence_block(),
    __threadfence_system(), __trap(), __nanosleep(unsigned);
__device__ int __syncthreads_count(int), __syncthreads_and(int), __syncthreads_or(int),
    __all_sync(unsigned, int), __any_sync(unsigned, int), __popc(unsigned),
    __popcll(unsigned long long), __clz(int), __clzll(long long), __ffs(int), __ffsll(long long),
    __mul24(int, int), __mulhi(int, int), __float_as_int(float), __float2int_rn(float),
    __float2int_rz(float), __float2int_rd(float), __float2int_ru(float);
__device__ unsigned __ballot_sync(unsigned, int), __activemask(), __brev(unsigned),
    __umul24(unsigned, unsigned), __umulhi(unsigned, unsigned), __float_as_uint(float),
    __byte_perm(unsigned, unsigned, unsigned), __usad(unsigned, unsigned, unsigned);
__device__ long long clock64(), __double_as_longlong(double);
__device__ double __longlong_as_double(long long);
__device__ float __int_as_float(int), __uint_as_float(unsigned), __int2float_rn(int),
    __saturatef(float), __fdividef(float, float), __fadd_rn(float, float), __fmul_rn(float, float),
    __fmaf_rn(float, float, float), __frcp_rn(float), __fsqrt_rn(float), __frsqrt_rn(float);
__device__ float __expf(float), __logf(float), __log2f(float), __sinf(float), __cosf(float),
    __tanf(float), __powf(float, float);

typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t;
template <class T> __device__ T tex1Dfetch(cudaTextureObject_t, int);
template <class T> __device__ T tex1D(cudaTextureObject_t, float);
template <class T> __device__ T tex2D(cudaTextureObject_t, float, float);
template <class T> __device__ T tex3D(cudaTextureObject_t, float, float, float);
