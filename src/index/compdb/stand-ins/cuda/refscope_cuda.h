/* refscope reads this before each CUDA source, where nvcc reads the toolkit's cuda_runtime.h.
 * Without a toolkit, it declares the part of the language and the runtime that most programs use.
 * The declarations only let the code be parsed: their values and layouts are not the toolkit's. */
#ifndef REFSCOPE_CUDA_H
#define REFSCOPE_CUDA_H

#define REFSCOPE_EXTREMES(side, R, A, B) side R min(A, B); side R max(A, B);
#define REFSCOPE_MIXED_EXTREMES(side, R, T)                                                        \
    REFSCOPE_EXTREMES(side, R, R, R) REFSCOPE_EXTREMES(side, T, T, T)                              \
    REFSCOPE_EXTREMES(side, R, R, T) REFSCOPE_EXTREMES(side, R, T, R)
#define REFSCOPE_ALL_EXTREMES(side)                                                                \
    REFSCOPE_MIXED_EXTREMES(side, unsigned, int)                                                   \
    REFSCOPE_MIXED_EXTREMES(side, unsigned long, long)                                             \
    REFSCOPE_MIXED_EXTREMES(side, unsigned long long, long long)                                   \
    REFSCOPE_MIXED_EXTREMES(side, double, float)

/* With this, only a template's first argument decides its type. */
template <class T> struct refscope_same { typedef T type; };

#if __has_include(<crt/host_defines.h>)
/* The toolkit's headers would use what only nvcc has. */
#pragma push_macro("__NVCC__")
#undef __NVCC__
#include <__clang_cuda_runtime_wrapper.h>
#pragma pop_macro("__NVCC__")
#else
#include "refscope_cuda_language.h"
#include "refscope_cuda_runtime.h"
#endif

/* nvcc gives min and max to host code too. */
REFSCOPE_ALL_EXTREMES(__host__)

/* Clang lacks some of these even with a toolkit. Where it has one, that wins over the template. */
template <class T> __device__ T __ldca(const T *);
template <class T> __device__ T __ldcg(const T *);
template <class T> __device__ T __ldcs(const T *);
template <class T> __device__ T __ldlu(const T *);
template <class T> __device__ void __stcg(T *, typename refscope_same<T>::type);
template <class T> __device__ void __stcs(T *, typename refscope_same<T>::type);
template <class T> __device__ void __stwb(T *, typename refscope_same<T>::type);

#ifdef __NVCC__
#define __CUDACC_VER_MAJOR__ (CUDART_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDART_VERSION % 1000 / 10)
#define __CUDACC_VER_BUILD__ 0
#endif

/* Clang makes a call of one of these out of <<<...>>>, depending on the toolkit that it finds. */
extern "C" cudaError_t cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = 0);

#endif
