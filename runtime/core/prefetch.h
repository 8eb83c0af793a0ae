#ifndef SPAR_CORE_PREFETCH_H
#define SPAR_CORE_PREFETCH_H

/* Takes the line from the other cores.  For plain x86-64 the built-in only fetches a shared copy. */
static inline void prefetch_for_writing(const void *address) {
#ifdef __x86_64__
    __asm__("prefetchw (%0)" : : "r"(address));
#else
    __builtin_prefetch(address, 1);
#endif
}

#endif
