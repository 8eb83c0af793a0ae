/* Chooses a function's variant, and says why. */
#include <pthread.h>
#include <spar/abi-variant.h>
#include <stdlib.h>

#include "core/fatal.h"
#include "core/lists.h"
#include "core/settings.h"
#include "core/stale.h"
#include "core/statistics.h"
#include "memory/driver-state.h"
#include "platform/choice.h"
#include "platform/instructions.h"
#include "platform/machine.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_OF(char *) explanations;

static void lock_choices(void) {
    pthread_mutex_lock(&lock);
}
static void unlock_choices(void) {
    pthread_mutex_unlock(&lock);
}

/* Fork takes locks in the reverse order of these calls, and a choice may need the device's. */
static void watch_forks(void) {
    pthread_atfork(lock_choices, unlock_choices, unlock_choices);
}

/* Those on accelerators come last, since they may start OpenCL. */
static const struct assumption *first_failure(const struct assumptions *all) {
    for (int asks_opencl = 0; asks_opencl < 2; asks_opencl++)
        for (const struct assumption *each = all->items; each < all->items + all->count; each++)
            if (is_about_accelerators(each->key.name) == asks_opencl &&
                !holds_for(each, &machine_fact(&each->key)->value))
                return each;
    return NULL;
}

static bool is_set_by_file(const struct assumptions *all) {
    for (int i = 0; i < all->count; i++)
        if (missing_instructions(&all->items[i]) && machine_fact(&all->items[i].key)->line)
            return true;
    return false;
}

/* A variant that a file has asked for by its instructions stays in the running, so that choosing it is an error. */
static void judge(const struct spar_variants *function, const struct spar_variant *variant,
                  struct candidate *candidate) {
    struct complaint complaint;
    char feature[LONGEST_TEXT + 1];
    if (!parse_assumptions(variant->assumptions, &candidate->assumptions, &complaint))
        fatal("%s: %s: %s; it was built for a later libspar", function->where, variant->name, complaint.text);
    candidate->fits = !first_failure(&candidate->assumptions) &&
                      (!missing_target(variant->target, feature) || is_set_by_file(&candidate->assumptions));
}

static void check_instructions(const struct spar_variant *variant, const struct assumptions *all) {
    for (const struct assumption *each = all->items; each < all->items + all->count; each++) {
        const char *missing = missing_instructions(each), *path;
        const struct fact *fact = machine_fact(&each->key);
        platform_file(&path);
        if (missing && fact->line)
            fatal("%s:%d: %s = \"%s\" selects %s, but this processor lacks its instructions (%s); correct or remove "
                  "the line",
                  path, fact->line, each->key.spelling, fact->value.text, variant->name, missing);
    }
}

static void explain_loss(FILE *out, const struct spar_variants *function, const struct candidate *candidate,
                         size_t index) {
    const struct assumption *failed = first_failure(&candidate->assumptions);
    char feature[LONGEST_TEXT + 1];
    fprintf(out, "  %s lost: ", function->variants[index].name);
    if (failed) {
        const struct fact *fact = machine_fact(&failed->key);
        const char *path;
        platform_file(&path);
        fprintf(out, "it assumes %s%s%s, but that is %s", failed->key.spelling, sign_of(failed->relation),
                failed->value.text, fact->value.form ? fact->value.text : "not known");
        if (fact->line)
            fprintf(out, " (%s:%d)", path, fact->line);
    } else if (!candidate->fits) {
        fprintf(out, "its target is %s, which this processor lacks",
                missing_target(function->variants[index].target, feature));
    } else {
        fprintf(out,
                candidate->beaten_by < index ? "it fits, but %s is stricter"
                                             : "it fits, but is no stricter than %s, which is declared later",
                function->variants[candidate->beaten_by].name);
    }
    fputc('\n', out);
}

static void write_explanations(FILE *out) {
    LIST_EACH (text, &explanations)
        fputs(*text, out);
}

static void explain(const struct spar_variants *function, const struct candidate *candidates, size_t chosen) {
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        fatal("out of memory");
    fprintf(out, "variants of %s at %s: %s won\n", function->name, function->where,
            chosen < function->count ? function->variants[chosen].name : "the fallback");
    for (size_t i = 0; i < function->count; i++)
        if (i != chosen)
            explain_loss(out, function, &candidates[i], i);
    if (fclose(out) != 0)
        fatal("out of memory");
    lock_statistics(VARIANT_SECTION, write_explanations);
    LIST_APPEND(&explanations, text);
    unlock_statistics();
}

static size_t choose(const struct spar_variants *function) {
    struct candidate *candidates = calloc(function->count, sizeof *candidates);
    if (!candidates)
        fatal("out of memory");
    cpu_count(); /* reads the settings */
    for (size_t i = 0; i < function->count; i++)
        judge(function, &function->variants[i], &candidates[i]);
    size_t chosen = choose_candidate(candidates, function->count);
    if (chosen < function->count)
        check_instructions(&function->variants[chosen], &candidates[chosen].assumptions);
    if (keeps_statistics)
        explain(function, candidates, chosen);
    free(candidates);
    return chosen < function->count ? SPAR_FIRST_VARIANT + chosen : SPAR_FALLBACK;
}

size_t spar_variant_choose(const struct spar_variants *function) {
    CHECK_VERSION(function);
    static pthread_once_t forks_watched = PTHREAD_ONCE_INIT;
    struct thread_state state;
    int cancellation;
    enter_driver(&state);
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    pthread_once(&forks_watched, watch_forks);
    lock_choices();
    size_t choice = *function->choice;
    if (choice == SPAR_UNCHOSEN)
        __atomic_store_n(function->choice, choice = choose(function), __ATOMIC_RELAXED);
    unlock_choices();
    pthread_setcancelstate(cancellation, &cancellation);
    leave_driver(&state);
    return choice;
}
