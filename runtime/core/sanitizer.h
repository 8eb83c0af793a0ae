/* ThreadSanitizer cannot see the atomics of a libspar that was built without it.  These calls tell it the order that
   they impose, and do nothing in a program that is not sanitized. */
#ifndef SPAR_CORE_SANITIZER_H
#define SPAR_CORE_SANITIZER_H

#include <string.h>

#ifdef __SANITIZE_THREAD__

/* Here it checks the atomics themselves. */
static inline void announce_release(void *address) {
    (void)address;
}
static inline void announce_acquire(void *address) {
    (void)address;
}

#else

__attribute__((weak)) void __tsan_release(void *address);
__attribute__((weak)) void __tsan_acquire(void *address);

/* Call before a store that releases. */
static inline void announce_release(void *address) {
    if (__builtin_expect(__tsan_release != 0, 0))
        __tsan_release(address);
}

/* Call after a load that acquires. */
static inline void announce_acquire(void *address) {
    if (__builtin_expect(__tsan_acquire != 0, 0))
        __tsan_acquire(address);
}

#endif

__attribute__((weak)) void AnnotateIgnoreReadsBegin(const char *file, int line);
__attribute__((weak)) void AnnotateIgnoreReadsEnd(const char *file, int line);

/* A memcpy that may pick up bytes which other threads are changing; the caller makes no use of those. */
static inline void copy_racing_bytes(void *to, const void *from, size_t size) {
    if (AnnotateIgnoreReadsBegin)
        AnnotateIgnoreReadsBegin(__FILE__, __LINE__);
    memcpy(to, from, size);
    if (AnnotateIgnoreReadsEnd)
        AnnotateIgnoreReadsEnd(__FILE__, __LINE__);
}

__attribute__((weak)) void __asan_handle_no_return(void);

/* Before an unwinding that AddressSanitizer does not see, whose frames would stay poisoned. */
static inline void announce_unwinding(void) {
    if (__asan_handle_no_return)
        __asan_handle_no_return();
}

#endif
