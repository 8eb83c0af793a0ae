/* A run whose conflicts all go through a few iterations, as in Floyd and Warshall's

       for (int i = 0; i < n; i++)
           for (int j = 0; j < n; j++) d[i][j] = min(d[i][j], d[i][k] + d[k][j]);

   is cut into steps: here before iteration k, and after it.  The steps run in order, and each of them on the pool.  */
#ifndef SPAR_LOOP_STEPS_H
#define SPAR_LOOP_STEPS_H

#include <spar/abi.h>
#include <stdbool.h>

enum { MOST_STEPS = 4 };

struct steps {
    int count; /* 0 if the run cannot be cut so */
    uint64_t ends[MOST_STEPS];
};

bool can_run_in_steps(const struct spar_loop *loop);

/* Judges the iterations from FIRST up to END.  */
typedef bool independence_test(void *data, uint64_t first, uint64_t end);

/* The test fails for all ITERATIONS together.  LATEST are the steps of an earlier run, if it had any.  */
struct steps find_steps(uint64_t iterations, struct steps latest, independence_test *are_independent, void *data);

void run_in_steps(const struct spar_loop *loop, void *context, const struct steps *steps);

#endif
