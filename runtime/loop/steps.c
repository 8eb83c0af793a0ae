#include "loop/steps.h"

#include "core/settings.h"
#include "loop/on-pool.h"

/* A reduction's blocks follow from the whole count, and the others have runners of their own.  */
bool can_run_in_steps(const struct spar_loop *loop) {
    return loop->dimensions == 1 && !has_reductions(loop) && !loop->errno_use &&
           (!loop->updates || (loop->updates->flags & SPAR_IS_FOR_DOUBTS));
}

/* A pivot usually moves on by one from run to run.  Returns whether that gives good STEPS.  */
static bool move_on(struct steps *steps, uint64_t iterations, independence_test *are_independent, void *data) {
    uint64_t first = 0;
    for (int i = 0; i < steps->count; first = steps->ends[i++]) {
        uint64_t end = steps->ends[i] = i == steps->count - 1 ? iterations : steps->ends[i] + 1;
        if (end <= first || end > iterations || (end > first + 1 && !are_independent(data, first, end)))
            return false;
    }
    return steps->count > 0;
}

struct steps find_steps(uint64_t iterations, struct steps latest, independence_test *are_independent, void *data) {
    if (move_on(&latest, iterations, are_independent, data))
        return latest;
    struct steps steps = {.count = 0};
    for (uint64_t first = 0; steps.count < MOST_STEPS; first = steps.ends[steps.count++]) {
        if (first > 0 && are_independent(data, first, iterations)) {
            steps.ends[steps.count++] = iterations;
            return steps;
        }
        uint64_t good = first + 1, bad = iterations;
        for (uint64_t end = first + 2; good + 1 < bad; end = good + (bad - good) / 2)
            *(are_independent(data, first, end) ? &good : &bad) = end;
        steps.ends[steps.count] = good;
    }
    return (struct steps){.count = 0};
}

struct step_runner {
    struct span_runner runner;
    const struct spar_loop *loop;
    uint64_t first;
};

static void run_span_of_step(struct span_runner *runner, unsigned worker, void *context, uint64_t first, uint64_t end,
                             void *record) {
    (void)worker;
    const struct step_runner *step = (const struct step_runner *)runner;
    run_boxes(step->loop->run, step->loop, context, step->first + first, step->first + end, record);
}

void run_in_steps(const struct spar_loop *loop, void *context, const struct steps *steps) {
    struct step_runner step = {.runner = {.run = run_span_of_step}, .loop = loop, .first = 0};
    spar_host_access_all(SPAR_HOST_WRITES);
    for (int i = 0; i < steps->count; step.first = steps->ends[i++])
        run_job(&step.runner, NULL, loop, context, steps->ends[i] - step.first, default_workers());
}
