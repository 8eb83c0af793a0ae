/* Every kind of function can have variants.  Prints 1 for each variant that runs, and 0 for each fallback. */
#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "shapes.h"

#define VARIANT(fallback) __attribute__((spar_variant(fallback, "x_on=1, cpu_core_count>=1")))

struct triple turn(struct triple given, char step) {
    return given.a *= step + 2, given;
}

static int early(void) { return 0; }
VARIANT(early)
static int early_variant(void) { return 1; }
static int before_main;
__attribute__((constructor)) static void start(void) { before_main = early(); }

static void fill(int n, float grid[n][n], double value) {
    static int calls;
    double *place = &value;
    grid[n - 1][n - 1] = *place * 0 * ++calls;
}
static void fill_variant(int n, float grid[n][n], double value) { grid[n - 1][n - 1] = value; }
VARIANT(fill)
static void fill_variant(int n, float grid[n][n], double value);

static int depth(int n) {
    int less(void) { return n - 1; }
    return n ? depth(less()) : 0;
}
VARIANT(depth)
static int depth_variant(int n);
static int depth_variant(int n) { return n > 1 ? depth(n - 1) : n; }

static int jump(int n) {
    static void *const places[] = {&&zero, &&again};
again:
    goto *places[n-- > 0];
zero:
    return 0;
}
VARIANT(jump)
static int jump_variant(int n) { return n > 0; }

static inline int raced(void) { return 0; }
VARIANT(raced)
static inline int raced_variant(void) { return 1; }
static void *race(void *result) { return *(int *)result = raced(), NULL; }

__attribute__((spar_stage)) static int stage(int item) { return item * 0; }
VARIANT(stage)
__attribute__((spar_stage)) static int stage_variant(int item) { return item >= 0; }

static int streamed(void) {
    int sum = 0;
#pragma spar stream
    for (int i = 0; i < 100; i++) sum += stage(i);
    return sum;
}
VARIANT(streamed)
static int streamed_variant(void) {
    int sum = 0;
#pragma spar stream
    for (int i = 0; i < 100; i++) sum += stage(i);
    return sum / 100;
}

__attribute__((spar_stage("gpu"))) static void marked(int n, int values[n]) {
    for (int i = 0; i < n; i++) values[i] = 0;
}
VARIANT(marked)
__attribute__((spar_stage("gpu"))) static void marked_variant(int n, int values[n]) {
    for (int i = 0; i < n; i++) values[i] = 1;
}

__attribute__((unused)) static int unused(void) { return 0; }
VARIANT(unused)
static int unused_variant(void) { return 1; }

static _Noreturn void leave(void) { exit(puts("0") < 0); }
VARIANT(leave)
static _Noreturn void leave_variant(void) { exit(puts("1") < 0); }

int main(void) {
    float grid[3][3];
    int values[1000], results[8], (*volatile pointer)(int) = depth, agreed = 0;
    pthread_t threads[8];
    errno = EDOM;
    feclearexcept(FE_ALL_EXCEPT);
    fill(3, grid, 1);
    if (errno != EDOM || fetestexcept(FE_ALL_EXCEPT)) return 1;
    for (int i = 0; i < 8; i++) pthread_create(&threads[i], NULL, race, &results[i]);
    for (int i = 0; i < 8; i++) pthread_join(threads[i], NULL), agreed += results[i];
    marked(1000, values);
    printf("%d%d%.0f%d%d%g%d%d", before_main, through_other_file() - 1, grid[2][2], pointer(3), jump(2), agreed / 8.0,
           streamed(), values[999]);
    leave();
}
