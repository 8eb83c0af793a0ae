/* In a heat, each form runs one of two adjacent slices at the end of a chunk.  */
#include "loop/heats.h"

#include <stdatomic.h>

#include "core/settings.h"
#include "core/sizes.h"
#include "core/wait.h"
#include "loop/on-pool.h"

enum {
    SLICES = 32,                 /* in a chunk */
    LEAST_NANOSECONDS = 3000000, /* for a chunk to hold a heat */
    MOST_HEATS = 7,
    WINNING_LEAD = 3
};
#define CLEAR_LOSS 1.5
#define LEAST_GAIN 1.03

struct contest {
    struct span_runner base;
    const struct spar_loop *loop;
    spar_runner *favourite, *rival;
    uint64_t grain;
    atomic_int heats, lead; /* the rival's wins, less its losses */
    atomic_bool has_rival_won;
};

static int64_t time_span(const struct contest *contest, spar_runner *run, void *context, uint64_t first, uint64_t end,
                         void *record) {
    int64_t start = now_nanoseconds();
    run_boxes(run, contest->loop, context, first, end, record);
    return now_nanoseconds() - start;
}

/* The forms take turns to go first, in case the iterations grow or shrink.  */
static void hold_heat(struct contest *contest, void *context, uint64_t first, uint64_t slice, void *record) {
    bool rival_leads = contest->heats++ % 2;
    double times[2];
    for (int turn = 0; turn < 2; turn++, first += slice) {
        bool is_rival = rival_leads == (turn == 0);
        times[is_rival] = (double)time_span(contest, is_rival ? contest->rival : contest->favourite, context, first,
                                            first + slice, record);
    }
    if (times[true] > CLEAR_LOSS * times[false])
        contest->heats = MOST_HEATS;
    if ((contest->lead += times[true] * LEAST_GAIN < times[false] ? 1 : -1) >= WINNING_LEAD)
        contest->has_rival_won = true;
}

static void run_span(struct span_runner *self, unsigned worker, void *context, uint64_t first, uint64_t end,
                     void *record) {
    (void)worker;
    struct contest *contest = (struct contest *)self;
    uint64_t grains = (end - first) / contest->grain, slice = grains / SLICES * contest->grain;
    if (contest->has_rival_won || contest->heats >= MOST_HEATS || slice == 0) {
        run_boxes(contest->has_rival_won ? contest->rival : contest->favourite, contest->loop, context, first, end,
                  record);
        return;
    }
    uint64_t heat = first + grains * contest->grain - 2 * slice;
    if (time_span(contest, contest->favourite, context, first, heat, record) >= LEAST_NANOSECONDS) {
        hold_heat(contest, context, heat, slice, record);
        heat += 2 * slice;
    }
    run_boxes(contest->favourite, contest->loop, context, heat, end, record);
}

static uint64_t grain_of(const struct spar_form *form, const void *context) {
    return form ? larger(iterations_in_grain(form, context), 1) : 1;
}

bool run_with_heats(const struct spar_loop *loop, const struct form_choice *choice, void *context,
                    uint64_t iterations) {
    struct contest contest = {.base.run = run_span,
                              .loop = loop,
                              .favourite = choice->form ? choice->form->run : loop->run,
                              .rival = choice->rival ? choice->rival->run : loop->run,
                              .grain = larger(grain_of(choice->form, context), grain_of(choice->rival, context))};
    run_job(&contest.base, choice->form, loop, context, iterations, default_workers());
    return contest.has_rival_won;
}
