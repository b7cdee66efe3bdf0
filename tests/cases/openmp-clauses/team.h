#pragma once
#define LIMIT 64
#define PRAGMA(text) _Pragma(#text)
#define IN_TEAM(count) PRAGMA(omp parallel num_threads(count))
#define GUARDED _Pragma("omp critical(lock) hint(mode)")
extern int mode, seed, lock, to, dynamic, stride;
#pragma omp threadprivate(seed)
int max(int, int), cores(void), fast(int);
struct stats { int sum; };
#pragma omp declare reduction(merge : struct stats : omp_out.sum += omp_in.sum)
#pragma omp declare target(cores)
#pragma omp declare simd uniform(stride) \
    linear(at : 1)
#pragma omp declare variant(fast) match(construct = {parallel}, device = {kind(host)})
int load(int at, int stride);
