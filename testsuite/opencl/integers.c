/* Integer arithmetic of every width has the host's results.  */
/* { dg-spar-compare gpu } */
/* { dg-spar-kernels 1 } */
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 300, RESULTS = 24 };

static uint32_t rotate32(uint32_t x, unsigned by) { return x << (by & 31) | x >> (-by & 31); }
static uint8_t rotate8(uint8_t x) { return (uint8_t)(x >> 3 | x << 5); }

int main(void) {
    static uint64_t seed[N], out[N][RESULTS];
    for (int i = 0; i < N; i++) seed[i] = (i + 1) * 0x9e3779b97f4a7c15u >> i % 50;
#pragma spar gpu
    for (int i = 0; i < N; i++) {
        uint64_t s = seed[i], *r = out[i];
        signed char c = (signed char)s;
        uint16_t h = (uint16_t)(s >> 3);
        int n = (int)s >> 2;
        bool odd = s & 1;
        r[0] = (signed char)(c * 7 - 100);
        r[1] = (uint16_t)((unsigned)h * h);
        r[2] = n / (i + 1) + n % -7;
        r[3] = s / (i + 3) ^ s % 1000003;
        r[4] = (int64_t)s >> i % 64;
        r[5] = s << i % 64;
        r[6] = rotate32((uint32_t)s, i) + rotate8((uint8_t)s);
        r[7] = abs(n) + labs((long)s >> 1) + abs(c);
        r[8] = !odd + (odd ^ (c < 0)) * 2;
        r[9] = n < c ? n : c;
        r[10] = h > 1000 ? h : 1000;
        r[11] = __builtin_popcount(n) + 100 * __builtin_popcountll(s) + 10000 * __builtin_parityl(s);
        r[12] = __builtin_clz(n | 1) + 100 * __builtin_ctzll(s | 1ull << 40) + 10000 * __builtin_ffs(n & -256);
        r[13] = __builtin_bswap64(s) + __builtin_bswap32(n) + __builtin_bswap16(h);
        r[14] = n > 0 ? INT_MIN : INT_MAX;
        r[15] = odd ? LLONG_MIN : -1;
        r[16] = (uint8_t)~c + (short)-h;
        r[17] = (unsigned)n < 4000000000u;
        r[18] = __builtin_expect(n > 5, 0) ? 3 : 4;
        r[19] = (short)((short)h / (c | 1));
        r[20] = (uint32_t)s * 2654435761u >> 7;
        r[21] = -s;
        r[22] = (char)s >> 1;
        r[23] = (int64_t)n * n - UINT64_MAX / 3;
    }
    for (int i = 0; i < N; i++)
        for (int k = 0; k < RESULTS; k++) printf("%d %d %llx\n", i, k, (unsigned long long)out[i][k]);
}
