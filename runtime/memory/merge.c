#include "memory/merge.h"

#include <stdint.h>
#include <string.h>

/* Which bytes changed is close to random, so this selects an address where a branch would be mispredicted.  */
static void merge_bytes(unsigned char *host, const unsigned char *before, const unsigned char *after, size_t size) {
    unsigned char unchanged[sizeof(uint64_t)];
    unsigned char *const targets[] = {unchanged, host};
    for (size_t i = 0; i < size; i++)
        targets[before[i] != after[i]][i] = after[i];
}

static void merge_words(unsigned char *host, const unsigned char *before, const unsigned char *after, size_t size) {
    const uint64_t ones = UINT64_MAX / UINT8_MAX;
    size_t i = 0;
    for (; size - i >= sizeof(uint64_t); i += sizeof(uint64_t)) {
        uint64_t old, new;
        memcpy(&old, before + i, sizeof old);
        memcpy(&new, after + i, sizeof new);
        uint64_t changes = old ^ new, zero_bytes = (changes - ones) & ~changes &ones << 7;
        if (!zero_bytes)
            memcpy(host + i, &new, sizeof new);
        else if (changes)
            merge_bytes(host + i, before + i, after + i, sizeof new);
    }
    merge_bytes(host + i, before + i, after + i, size - i);
}

#ifdef __x86_64__
#include <immintrin.h>

/* Returns how many bytes it has dealt with.  */
__attribute__((target("avx512bw"))) static size_t merge_vectors(unsigned char *host, const unsigned char *before,
                                                                const unsigned char *after, size_t size) {
    size_t i = 0;
    for (; size - i >= sizeof(__m512i); i += sizeof(__m512i)) {
        __m512i new = _mm512_loadu_si512(after + i);
        _mm512_mask_storeu_epi8(host + i, _mm512_cmpneq_epi8_mask(_mm512_loadu_si512(before + i), new), new);
    }
    return i;
}
#endif

void merge_changes(unsigned char *host, const unsigned char *before, const unsigned char *after, size_t size) {
    size_t done = 0;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512bw"))
        done = merge_vectors(host, before, after, size);
#endif
    merge_words(host + done, before + done, after + done, size - done);
}
