/* Other ranks see the present value of state and globals, whichever file holds them, in every run of a stream. */
/* { dg-spar-compare mpi mpi-alone } */
/* { dg-additional-sources "parts/tariff.c" } */
#include "parts/tariff.h"

/* tariff.c has a static of the same name, and a stage of the same name. */
static int bonus;
static const char *greeting = "unset";

SPAR_STAGE static long price(int x) {
    observe_remote();
    return duty(x) + bonus + strlen(greeting);
}

static void globals(void) {
    for (int run = 0; run < 6; run++) {
        if (run != 3) revise_tariff(run);
        bonus = run % 2 * 500;
        char *own = numbered("run", run * 999);
        greeting = own;
        unsigned long digest = 0;
#pragma spar stream
        for (int i = 0; i < 40; i++) digest = mix(digest, price(i) + 3 * discounted(i));
        printf("%lx %ld\n", digest, total_price(30));
        greeting = NULL;
        free(own);
    }
    drop_tariff();
}

struct model {
    int size;
    double *weights SPAR_LEN("size");
};

SPAR_STAGE static double predict(const struct model *model, const int shifts[3], int round, int x) {
    observe_remote();
    return model->weights[x * 7919L % model->size] + shifts[x % 3] + round;
}

/* Between runs one element changes, and neither the address nor the size.  Some runs are too short for every rank. */
static void locals(int size, int rounds) {
    struct model model = {size, calloc(size, sizeof(double))};
    int shifts[3] = {0};
    double sum = 0;
    for (int round = 0; round < rounds; round++) {
        model.weights[round % 5 * 7919L % size] += round / 4.0;
        shifts[round % 3]++;
#pragma spar stream
        for (int i = 0; i < round % 9; i++) sum += predict(&model, shifts, round, i);
    }
    printf("%a\n", sum);
    free(model.weights);
}

int main(void) {
    globals();
    locals(5, 200);
    locals(200000, 12);
}
