/* A thread's rounding mode and the like.  fegetenv and fesetenv cost as much as a whole small stream, so on x86-64
   only the two control registers are moved. */
#ifndef SPAR_CORE_FLOAT_ENVIRONMENT_H
#define SPAR_CORE_FLOAT_ENVIRONMENT_H

#include <fenv.h>
#include <float.h>
#include <stdbool.h>

#ifdef __x86_64__

struct float_environment {
    unsigned sse;
    unsigned short x87;
};

static inline void save_float_environment(struct float_environment *saved) {
    __asm__ volatile("stmxcsr %0; fnstcw %1" : "=m"(saved->sse), "=m"(saved->x87));
}

static inline void load_float_environment(const struct float_environment *saved) {
    __asm__ volatile("fnclex; ldmxcsr %0; fldcw %1" : : "m"(saved->sse), "m"(saved->x87));
}

/* Fields of MXCSR, which alone governs float and double.  A program may set it without <fenv.h>. */
enum { SSE_SUBNORMALS_ARE_ZERO = 0x40, SSE_TRAP_MASKS = 0x1f80, SSE_ROUNDING = 0x6000, SSE_FLUSH_TO_ZERO = 0x8000 };

/* Whether the calling thread rounds to nearest, and traps on nothing. */
static inline bool has_default_rounding(void) {
    return (__builtin_ia32_stmxcsr() & (SSE_ROUNDING | SSE_TRAP_MASKS)) == SSE_TRAP_MASKS;
}

static inline bool flushes_subnormals(void) {
    return __builtin_ia32_stmxcsr() & (SSE_FLUSH_TO_ZERO | SSE_SUBNORMALS_ARE_ZERO);
}

#else

struct float_environment {
    fenv_t whole;
};

static inline void save_float_environment(struct float_environment *saved) {
    fegetenv(&saved->whole);
}
static inline void load_float_environment(const struct float_environment *saved) {
    fesetenv(&saved->whole);
}

static inline bool has_default_rounding(void) {
    return fegetround() == FE_TONEAREST && fegetexcept() <= 0;
}

static inline bool flushes_subnormals(void) {
    fenv_t saved;
    feholdexcept(&saved);
    volatile double tiny = DBL_MIN;
    tiny /= 2;
    volatile bool flushes = tiny * 2 != DBL_MIN;
    fesetenv(&saved);
    return flushes;
}

#endif

#endif
