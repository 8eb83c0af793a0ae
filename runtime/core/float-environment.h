/* A thread's rounding mode and the like.  fegetenv and fesetenv cost as much as a whole small stream, so on x86-64
   only the two control registers are moved. */
#ifndef SPAR_CORE_FLOAT_ENVIRONMENT_H
#define SPAR_CORE_FLOAT_ENVIRONMENT_H

#include <fenv.h>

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

#endif

#endif
