/* Each fix for what cannot travel compiles, and gives the sequential output. */
/* { dg-options "-fspar-backend=mpi -Werror" } */
#include <spar.h>
#include <stdio.h>

struct number {
    int *value;
};

struct series {
    int count;
    /* { dg-error "'values' is used as an array.*give it a 'spar_len'" .+2 } */
    /* { dg-spar-rewrite {*values;} {*values SPAR_LEN("count");} } */
    struct number *values;
};

SPAR_STAGE static int last_of(const struct series *series) { return *series->values[series->count - 1].value; }

/* { dg-error "'samples' is used as an array.*give it a 'spar_len'" .+2 } */
/* { dg-spar-rewrite {*samples)} {*samples SPAR_LEN("n"))} } */
SPAR_STAGE static int middle(int n, const struct number *samples) { return *samples[n / 2].value; }

SPAR_STAGE static int call(int (*apply)(int), int n) { return apply(n); }

static int twice(int n) { return 2 * n; }

int main(int argc, char **argv) {
    int (*apply)(int) = twice;
#pragma spar stream
    for (int i = 0; i < 20; i++) {
        int numbers[3] = {i, i * i, 7 - i};
        struct number boxes[3] = {{&numbers[0]}, {&numbers[1]}, {&numbers[2]}}, *start = boxes + argc - 1;
        struct series series = {3, start};
        printf("%d\n", last_of(&series) + middle(3, start));
    }
#pragma spar stream
    for (int i = 0; i < 20; i++) printf("%d\n", call(apply, i));
}
