#include "forms/choice.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/float-environment.h"
#include "core/settings.h"
#include "core/wait.h"
#include "forms/questions.h"
#include "summaries/format.h"

/* In runs.  A form's fastest run in a trial counts.  */
enum { FIRST_RUNS = 4, TRIAL_RUNS = 12, FIRST_RETRIAL = 128 };
#define CLEAR_RATIO 1.4

/* In percent.  A smaller guess may well be a loss.  */
enum { TRUSTED_GAIN = 160 };

/* A run with fewer trips in all would be over before its questions were.  */
enum { TRIPS_PER_QUESTION = 400 };

extern const void *spar_reads_float_flags __attribute__((weak));

/* Threads that run one loop at once may lose one another's figures.  */
struct form_state {
    _Atomic uint64_t last_proof; /* a digest of the last numbers whose answers were all yes */
    _Atomic uint64_t runs, trial_start;
    atomic_bool prefers_rearranged;
    _Atomic double least_time[2]; /* for a trip, by whether the form is rearranged */
};

static struct form_state *state_of(const struct spar_forms *forms) {
    void *known = __atomic_load_n(forms->state, __ATOMIC_ACQUIRE);
    if (known)
        return known;
    struct form_state *made = calloc(1, sizeof *made);
    if (!made)
        fatal("out of memory");
    if (__atomic_compare_exchange_n(forms->state, &known, made, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return made;
    free(made);
    return known;
}

static const struct spar_form *widest_form(const struct spar_forms *forms, bool is_rearranged) {
    const struct spar_form *best = NULL;
    for (const struct spar_form *form = forms->forms; form->run; form++)
        if (form->is_rearranged == is_rearranged && form->instructions <= widest_instructions())
            best = form;
    return best;
}

static bool suits_run(const struct spar_forms *forms, const struct spar_form *form, void *context, double *work) {
    static const uint64_t origin[SPAR_LOOP_DIMENSIONS];
    int64_t numbers[forms->row_count][SPAR_ROW_LENGTH];
    memset(numbers, 0, sizeof numbers);
    forms->describe(context, origin, context, &numbers[0][0]);
    struct described_run run = {.forms = forms, .numbers = numbers};
    *work = trips_in_all(&run);
    if (wanted_form() == ANY_FORM &&
        (*work < TRIPS_PER_QUESTION * forms->question_count || !fills_lanes(&run, form->lanes)))
        return false;
    uint64_t digest = 1;
    for (int64_t row = 0; row < forms->row_count; row++) {
        for (int column = 0; column < SPAR_ROW_LENGTH; column++)
            digest = mix_key(digest, numbers[row][column]);
        if (forms->rows[row].table != SPAR_NO_ROW)
            return has_good_answers(&run);
    }
    struct form_state *state = state_of(forms);
    if (atomic_load_explicit(&state->last_proof, memory_order_relaxed) == digest)
        return true;
    if (!has_good_answers(&run))
        return false;
    atomic_store_explicit(&state->last_proof, digest, memory_order_relaxed);
    return true;
}

/* A trial starts with the form that is thought best, so that a loop which runs only a few times loses nothing.  The other then
   gets one run, and more if that was close.  */
static bool is_turn_of_rearranged(const struct spar_forms *forms, bool *is_trial) {
    struct form_state *state = state_of(forms);
    uint64_t run = atomic_fetch_add_explicit(&state->runs, 1, memory_order_relaxed), began = state->trial_start;
    if (run == 0 || run >= (began ? 4 * began : FIRST_RETRIAL)) {
        state->prefers_rearranged =
            run ? state->least_time[true] < state->least_time[false] : forms->gain >= TRUSTED_GAIN;
        state->trial_start = began = run;
        state->least_time[false] = state->least_time[true] = 0;
    }
    bool favourite = state->prefers_rearranged;
    double own = state->least_time[favourite], other = state->least_time[!favourite];
    bool is_close = other < CLEAR_RATIO * own && own < CLEAR_RATIO * other;
    *is_trial = run - began <= FIRST_RUNS || (run - began < TRIAL_RUNS && is_close);
    if (*is_trial)
        return favourite != (run - began >= FIRST_RUNS && (run - began - FIRST_RUNS) % 2 == 0);
    return favourite != (other < own);
}

struct form_choice choose_form(const struct spar_forms *forms, void *context, uint64_t iterations) {
    struct form_choice choice = {.form = widest_form(forms, false)};
    /* Lanes that are not in use work out things that the program would not, and raise their flags.  */
    const struct spar_form *rearranged = widest_form(forms, true);
    if (!rearranged || iterations < 2 || wanted_form() == ONLY_PLAIN_FORM || &spar_reads_float_flags ||
        !has_default_rounding() || !suits_run(forms, rearranged, context, &choice.work))
        return choice;
    bool is_trial = false;
    choice.rival = rearranged;
    if (wanted_form() != ANY_FORM ||
        (forms->may_be_timed ? is_turn_of_rearranged(forms, &is_trial) : forms->gain >= TRUSTED_GAIN)) {
        choice.rival = choice.form;
        choice.form = rearranged;
    }
    choice.is_first = is_trial && state_of(forms)->runs == 1 && !rearranged->likes_long_runs;
    choice.start = is_trial ? now_nanoseconds() : 0;
    return choice;
}

void note_time_of_form(const struct spar_forms *forms, const struct form_choice *choice) {
    _Atomic double *least = &state_of(forms)->least_time[choice->form && choice->form->is_rearranged];
    double time = (double)(now_nanoseconds() - choice->start) / choice->work;
    if (*least == 0 || time < *least)
        *least = time;
}

void prefer_rival(const struct spar_forms *forms) {
    struct form_state *state = state_of(forms);
    state->prefers_rearranged = !state->prefers_rearranged;
}
