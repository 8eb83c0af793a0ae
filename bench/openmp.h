/* The OpenMP twins run on the host's threads, or with OFFLOAD on a GPU, where GCC needs `simd` to use a warp's lanes. */
#ifndef OPENMP_H
#define OPENMP_H

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define EXPANDED_PRAGMA(...) PRAGMA(__VA_ARGS__)

#ifdef OFFLOAD
#define ON_DEVICE(...) PRAGMA(omp target __VA_ARGS__)
#define KEEP_ON_DEVICE(...) PRAGMA(omp target data __VA_ARGS__)
#define PARALLEL_FOR(...) EXPANDED_PRAGMA(omp teams distribute parallel for __VA_ARGS__)
#define DEVICE_SIMD simd
#define HOST_SIMD
#else
#define ON_DEVICE(...)
#define KEEP_ON_DEVICE(...)
#define PARALLEL_FOR(...) EXPANDED_PRAGMA(omp parallel for __VA_ARGS__)
#define DEVICE_SIMD
#define HOST_SIMD PRAGMA(omp simd)
#endif

#endif
