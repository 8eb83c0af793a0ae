/* What every random loop program starts with.  */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

typedef int8_t i8;
typedef uint8_t u8;
typedef int16_t i16;
typedef uint16_t u16;
typedef int32_t i32;
typedef uint32_t u32;
typedef int64_t i64;
typedef uint64_t u64;
typedef i64 binary(i64, i64);

enum { length = 110 };

struct cell {
    signed char small;
    i64 wide;
    unsigned bits : 11;
    int signed_bits : 7;
    _Bool flag : 1;
    union {
        u32 word;
        u8 bytes[4];
    } both;
    int list[4];
    float single;
    double whole;
    u64 digest;
};

static struct cell inputs[length], outputs[length];
static const short table[8] = {3, -1, 4, -1, 5, -9, 2, 600};
static short changing[8], global;

static i64 mix(i64 a, i64 b) { return ((u64)a ^ (u64)a >> 29) * 0x9e3779b97f4a7c15u + b; }
static i64 larger(i64 a, i64 b) { return a > b ? a : b; }
static binary *const operations[] = {mix, larger};

static inline float tame_float(float x) { return fabsf(x) < 1e9f ? x : 1.5f; }
static inline double tame_double(double x) { return fabs(x) < 1e9 ? x : -0.75; }

static inline void swap(int *a, int *b) {
    int kept = *a;
    *a = *b, *b = kept;
}

static inline struct cell turned(struct cell cell) {
    swap(&cell.list[0], &cell.list[3]);
    cell.bits += cell.small;
    return cell;
}

static u64 bits_of(double x) {
    u64 bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

static u64 digest_of(const struct cell *cell) {
    u64 digest = mix(mix(cell->small, cell->wide), mix(cell->bits, cell->signed_bits * 2 + cell->flag));
    for (int i = 0; i < 4; i++) digest = mix(digest, cell->list[i]);
    return mix(mix(digest, cell->both.word), mix(bits_of(cell->single), bits_of(cell->whole)));
}

static void fill(i64 seed) {
    for (int i = 0; i < 2 * length; i++) {
        seed = mix(seed, i + 1);
        (i % 2 ? inputs : outputs)[i / 2] = (struct cell){seed,
                                                          seed >> i % 64,
                                                          seed >> 8,
                                                          seed >> 20,
                                                          seed & 64,
                                                          {seed >> 30},
                                                          {i, -i, seed, seed >> 40},
                                                          (i16)seed / 7.0f,
                                                          (i16)(seed >> 16) / 3.0};
        global = changing[i % 8] = seed >> 50;
    }
}

static void report(long seed, const struct cell *out, u64 digest) {
    for (int i = 0; i < length; i++) digest = mix(digest, mix(digest_of(&out[i]), out[i].digest));
    printf("seed %ld: %016llx\n", seed, (unsigned long long)digest);
}
