#include "loop/fused-on-pool.h"

#include <string.h>
#include <sys/param.h>

#include "core/settings.h"
#include "core/wait.h"
#include "forms/choice.h"
#include "loop/dependences.h"
#include "loop/fusion.h"
#include "loop/on-pool.h"
#include "loop/tally.h"

/* All that the loops touch in one strip should stay in the second-level cache.  */
enum { STRIP_BYTES = 128 << 10, STRIP_MULTIPLE = 64 };

/* Loops that could not be fused are not looked at again for so many runs.  */
enum { RUNS_AFTER_FAILURE = 64 };

struct fused_runner {
    struct span_runner base;
    const struct launch *launches;
    const struct form_choice *choices;
    int64_t count;
    uint64_t strip;
};

/* CONTEXT is that of the last loop, which alone may have copies.  */
static void run_strips(struct span_runner *self, unsigned worker, void *context, uint64_t first, uint64_t end,
                       void *record) {
    (void)worker;
    const struct fused_runner *fused = (const struct fused_runner *)self;
    while (first < end) {
        uint64_t stop = first + MIN(fused->strip, end - first);
        for (int64_t n = 0; n < fused->count; n++) {
            const struct launch *launch = &fused->launches[n];
            const struct spar_form *form = fused->choices[n].form;
            run_boxes(form ? form->run : launch->loop->run, launch->loop,
                      n + 1 < fused->count ? launch->context : context, first, stop, record);
        }
        first = stop;
    }
}

static bool takes_strips(const struct spar_loop *loop) {
    return !loop->errno_use && !loop->footprints && !loop->assumptions && !loop->effects &&
           !(loop->forms && loop->forms->forms[0].likes_long_runs);
}

/* Returns how many loops can be fused.  Their launches hold nothing that must be released.  */
static int64_t prepare_launches(const struct spar_loop *const *loops, void *const *contexts, int64_t most,
                                uint64_t iterations, struct launch *launches, struct launch_argument *arguments) {
    for (int64_t n = 0; n < most; n++) {
        launches[n] = (struct launch){
            .loop = loops[n], .context = contexts[n], .arguments = arguments, .earlier = launches, .earlier_count = n};
        arguments += loops[n]->kernel->argument_count;
        if (memcmp(contexts[n], contexts[0], sizeof(uint64_t[SPAR_LOOP_DIMENSIONS])) != 0 || !takes_strips(loops[n]) ||
            launch_prepare(&launches[n], iterations) || !may_follow_at_once(&launches[n]) ||
            !has_independent_iterations(loops[n], contexts[n], NULL))
            return n;
        if (loops[n]->copy_count)
            return n + 1;
    }
    return most;
}

static uint64_t strip_length(const struct launch *launches, int64_t count, uint64_t iterations, uint64_t grain) {
    double bytes = 1;
    for (const struct launch *launch = launches; launch < launches + count; launch++)
        for (int64_t i = 0; i < launch->loop->kernel->argument_count; i++) {
            struct byte_range reach = use_reach(&launch->arguments[i].use);
            bytes += reach.begin < reach.end ? (double)(reach.end - reach.begin) : 0;
        }
    uint64_t length = (uint64_t)MIN((double)iterations * STRIP_BYTES / bytes, (double)iterations) + 1;
    return roundup(length, MAX(grain, length > STRIP_MULTIPLE ? STRIP_MULTIPLE : 1));
}

static void run_launches(const struct launch *launches, int64_t count, uint64_t iterations) {
    struct form_choice choices[count];
    const struct spar_form *coarsest = NULL;
    uint64_t grain = 0;
    for (int64_t n = 0; n < count; n++) {
        const struct spar_forms *forms = launches[n].loop->forms;
        choices[n] = forms ? choose_form(forms, launches[n].context, iterations) : (struct form_choice){0};
        if (choices[n].form && iterations_in_grain(choices[n].form, launches[n].count) > grain) {
            coarsest = choices[n].form;
            grain = iterations_in_grain(coarsest, launches[n].count);
        }
    }
    struct fused_runner runner = {.base.run = run_strips,
                                  .launches = launches,
                                  .choices = choices,
                                  .count = count,
                                  .strip = strip_length(launches, count, iterations, grain)};
    run_job(&runner.base, coarsest, launches[count - 1].loop, launches[count - 1].context, iterations,
            default_workers());
    for (int64_t n = 0; n < count; n++)
        if (choices[n].start)
            note_time_of_form(launches[n].loop->forms, &choices[n]);
}

int64_t run_fused_on_pool(const struct spar_fusion *fusion, void *const *contexts, int64_t first, uint64_t iterations) {
    uintptr_t rest = __atomic_load_n(&fusion->rests[first], __ATOMIC_RELAXED);
    if (rest) {
        __atomic_store_n(&fusion->rests[first], rest - 1, __ATOMIC_RELAXED);
        return 0;
    }
    int64_t most = fusion->loop_count - first, argument_count = 0, start = is_observed ? now_nanoseconds() : 0;
    for (int64_t n = first; n < fusion->loop_count; n++)
        argument_count += fusion->loops[n]->kernel->argument_count;
    struct launch launches[most];
    struct launch_argument arguments[argument_count + 1];
    int64_t count = prepare_launches(fusion->loops + first, contexts + first, most, iterations, launches, arguments);
    if (count < 2) {
        __atomic_store_n(&fusion->rests[first], RUNS_AFTER_FAILURE, __ATOMIC_RELAXED);
        return 0;
    }
    run_launches(launches, count, iterations);
    for (int64_t n = 0; is_observed && n < count; n++)
        tally_loop(launches[n].loop, iterations, n == 0 ? start : now_nanoseconds(), false);
    return count;
}
