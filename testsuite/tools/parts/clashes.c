/* Each comment that starts with "clash" has the message for the loop below it.  A capital stands for the line it marks. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define STAGE __attribute__((spar_stage))
enum { N = 64 };

int unseen(int x);

static int places[N], kept[N];
static struct pair { long low, high; } pairs[N];
static char names[N][16];

static void scatter(int n, const int *where, int *out) {
    /* clash iterations 3 and 40: writes out A, writes out A */
#pragma spar gpu extent(out[n])
    for (int i = 0; i < n; i++) out[where[i]] = i; /* A */
}

static void __attribute__((noinline)) put(double *target, double value) { *target = value; } /* B */

static void through_callee(const int *where, double *values) {
    /* clash iterations 3 and 40: writes values B, writes values B */
#pragma spar gpu extent(values[N])
    for (int i = 0; i < N; i++) put(&values[where[i]], i ? 0.0 * (i - 20) : 1);
}

static void statics(void) {
    /* clash iterations (0, 3) and (5, 0): writes kept C, writes kept C */
#pragma spar gpu collapse(2)
    for (int y = 0; y < 8; y++)
        for (int x = 0; x < 8; x++) kept[places[y * 8 + x]] = unseen(x); /* C */
            /* clash iterations 3 and 40: writes pairs D, writes pairs D */
#pragma spar gpu
    for (int i = 0; i < N; i++) pairs[places[i]] = (struct pair){1, i}; /* D */
}

static void bytes(const int *where, char *text, const char *from, size_t size) {
    /* clash iterations 3 and 40: writes text F, writes text F */
#pragma spar gpu
    for (int i = 0; i < N; i++) memcpy(text + where[i] * size, from + i, size); /* F */
}

static int calls;
static int counted(int x) { return calls++, x; } /* G */

static void vouched(void) {
    /* clash iterations 0 and 1: writes calls G, writes calls G */
#pragma spar gpu shared(counted)
    for (int i = 0; i < N; i++) kept[i] = counted(i);
}

STAGE static void add(long *sum, int x) { *sum += x; /* H */ }

static pthread_mutex_t locks[2] = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER};
static long guarded;

STAGE static void add_under(int lock) {
    pthread_mutex_lock(&locks[lock]);
    guarded++; /* I */
    pthread_mutex_unlock(&locks[lock]);
}

static int limit;
static int read_limit(int x) { return limit + x; } /* K */
static int negate(int x) { return -x; }
static int (*steps[2])(int) = {negate, read_limit};
STAGE static int step(int x) { return steps[x == 6](x); }

STAGE static void label(int i) { snprintf(names[places[i]], sizeof *names, "n %d", i); } /* E */

static long streams(void) {
    long total = 0;
    /* clash items 3 and 40: writes names E, writes names E */
#pragma spar stream shared(names)
    for (int i = 0; i < N; i++) label(i);
        /* clash items 1 and 3: writes total H, writes total H */
#pragma spar stream shared(total)
    for (int i = 0; i < N; i++) {
        if (i % 2 == 0) continue;
        add(&total, i);
    }
    /* clash items 8 and 9: writes guarded I, writes guarded I */
#pragma spar stream shared(add_under)
    for (int i = 0; i < N; i++) add_under(i == 9);
        /* clash items 5 and 6: writes limit J, reads limit K */
#pragma spar stream shared(limit)
    for (int i = 0; i < N; i++) limit = step(i); /* J */
    return total;
}

static int mirrored[N][N];

STAGE static void scatter_row(int row) {
    /* clash iterations 3 and 40: writes mirrored L, writes mirrored L */
#pragma spar gpu
    for (int i = 0; i < N; i++) mirrored[row % 60][places[i]] = i + row; /* L */
}

static void nested(void) {
    /* clash items 0 and 60: writes mirrored L, writes mirrored L */
#pragma spar stream shared(scatter_row) window(61)
    for (int row = 0; row < N; row++) scatter_row(row);
}

int main(void) {
    static int out[N];
    static double values[N];
    char *text = calloc(N, 5), from[N + 5];
    for (int i = 0; i < N + 5; i++) from[i] = i;
    for (int i = 0; i < N; i++) places[i] = i;
    scatter(N, places, out);
    places[40] = 3;
    places[50] = 4;
    scatter(N, places, out);
    scatter(N, places, out);
    through_callee(places, values);
    statics();
    bytes(places, text, from, 5);
    vouched();
    long total = streams();
    nested();
    printf("%d %g %d %ld %s %d %d %ld %ld %d %d\n", out[3], values[3], kept[3], pairs[3].high, names[3], text[15],
           calls, total, guarded, limit, mirrored[0][3]);
    free(text);
}
