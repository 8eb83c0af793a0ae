/* Each iteration has its own scratch space: named by a clause, of any size, or declared with a variable length.  */
/* { dg-spar-compare gpu threads serial } */
#include <stdio.h>
#include <stdlib.h>

#ifdef SMALL
enum { ROWS = 35, WIDE = 1100 };
#else
enum { ROWS = 700, WIDE = 3000 };
#endif

static int large[WIDE], *global_pointer;
static long out[ROWS];

static long fill_and_fold(int *scratch, int length, int seed) {
    long sum = 0;
    for (int j = 0; j < length; j++) scratch[j] = seed * j % 101;
    for (int j = 0; j < length; j++) sum += (long)j * scratch[(j + seed) % length];
    return sum;
}

static void show(void) {
    for (int i = 0; i < ROWS; i += 33) printf("%ld ", out[i]);
    printf("\n");
}

static void run(int m, int *work) {
    int small[8], varying[m], temporary = 0, last = -1;
    struct {
        int a, b[3];
    } record;
#pragma spar gpu private(work[m], small, record, temporary)
    for (int i = 0; i < ROWS; i++) {
        temporary = i;
        record.a = i;
        out[i] = fill_and_fold(work, m, i) + fill_and_fold(small, 8, i) + fill_and_fold(record.b, 3, record.a);
        if (i % 2) out[i] += temporary, last = i;
    }
    show();
    printf("%d\n", last);
#pragma spar gpu private(large, varying, global_pointer[m])
    for (int i = 0; i < ROWS; i++)
        out[i] =
            fill_and_fold(large, WIDE, i) + fill_and_fold(varying, m, i + 1) + fill_and_fold(global_pointer, m, i + 2);
    show();
#pragma spar gpu collapse(2)
    for (int i = 0; i < ROWS / 7; i++)
        for (int j = 0; j < 7; j++) {
            int own[m + 1][2];
            out[i * 7 + j] = fill_and_fold(&own[0][0], 2 * (m + 1), i + j);
        }
    show();
}

int main(void) {
    int *work = malloc(50 * sizeof *work);
    global_pointer = malloc(50 * sizeof *work);
    run(1, work);
    run(50, work);
    free(work);
    free(global_pointer);
}
