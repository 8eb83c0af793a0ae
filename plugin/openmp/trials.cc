#include "gcc-compat.h"

#include "child.h"

#include "openmp/trials.h"
#include "syntax/annotation.h"

static const unsigned MOST_TRIALS = 16;

enum event { STEP_BEGINS, STEP_ENDS, REFUSED, RACES, COMPLETED };

struct record {
    event what;
    unsigned region;
    char reason[248];
};

struct verdict {
    const char *reason; /* null if the region is taken */
    bool races;
};

static vec<verdict> verdicts;
static const char *reason_for_all;
static FILE *records; /* only in a trial */

bool is_trial() {
    return records;
}

/* In the child */

static void tell(event what, unsigned region, const char *reason = "") {
    record made = {.what = what, .region = region, .reason = {}};
    snprintf(made.reason, sizeof made.reason, "%s", reason);
    if (fwrite(&made, sizeof made, 1, records) != 1 || fflush(records))
        _exit(FATAL_EXIT_CODE);
}

static void remove_colours(char *text) {
    char *to = text;
    for (const char *from = text; *from;)
        if (from[0] == '\033' && from[1] == '[')
            from += 2 + strspn(from + 2, "0123456789;") + 1;
        else
            *to++ = *from++;
    *to = '\0';
}

/* The first message since `start`, up to its advice. */
static const char *first_message(off_t start) {
    static char text[4096];
    memset(text, 0, sizeof text);
    if (pread(STDERR_FILENO, text, sizeof text - 8, start) > 0)
        remove_colours(text);
    for (const char *kind : {" error: ", " warning: "})
        if (char *message = strstr(text, kind)) {
            message += strlen(kind);
            message[strcspn(message, ";\n")] = '\0';
            return message;
        }
    return "the checks of a marked loop refuse it";
}

trial_step::trial_step(const annotation *tried) : mark(is_trial() && tried->openmp ? tried : NULL) {
    if (!mark)
        return;
    errors = errorcount;
    text_start = lseek(STDERR_FILENO, 0, SEEK_END);
    tell(STEP_BEGINS, mark->openmp->number);
}

trial_step::~trial_step() {
    if (!mark)
        return;
    if (errorcount > errors)
        tell(REFUSED, mark->openmp->number, first_message(text_start));
    errorcount = errors;
    tell(STEP_ENDS, mark->openmp->number);
}

void note_race(const annotation *mark, tree variable) {
    openmp_region *region = mark->openmp;
    if (is_trial() && region && !region->may_keep_order &&
        !(variable ? region->thread_variables.contains(variable) : region->has_thread_memory))
        tell(RACES, region->number);
}

void end_trial() {
    if (!is_trial())
        return;
    if (!seen_error())
        tell(COMPLETED, 0);
    _exit(SUCCESS_EXIT_CODE);
}

void register_trials(const char *plugin) {
    auto end = [](void *, void *) {
        if (is_trial())
            _exit(FATAL_EXIT_CODE);
    };
    register_callback(plugin, PLUGIN_FINISH_UNIT, end, NULL);
}

/* In the parent */

static verdict *verdict_for(unsigned region) {
    if (verdicts.length() <= region)
        verdicts.safe_grow_cleared(region + 1);
    return &verdicts[region];
}

static void refuse(unsigned region, const char *reason) {
    if (!verdict_for(region)->reason)
        verdict_for(region)->reason = xstrdup(reason);
}

/* Returns whether another trial is needed.  A step that does not end has ended the child. */
static bool read_verdicts(FILE *told) {
    bool has_refused = false, has_completed = false;
    auto_vec<unsigned> open_steps;
    rewind(told);
    for (record next; fread(&next, sizeof next, 1, told) == 1;) {
        if (next.what == STEP_BEGINS)
            open_steps.safe_push(next.region);
        else if (next.what == STEP_ENDS)
            open_steps.pop();
        else if (next.what == RACES)
            verdict_for(next.region)->races |= !verdict_for(next.region)->reason;
        else if (next.what == REFUSED)
            refuse(next.region, next.reason);
        has_refused |= next.what == REFUSED;
        has_completed |= next.what == COMPLETED;
    }
    if (!open_steps.is_empty())
        refuse(open_steps.last(), "the checks of a marked loop did not get through it");
    else if (!has_refused && !has_completed)
        reason_for_all = "the file does not compile to its end with its regions taken";
    return has_refused || !open_steps.is_empty();
}

/* Returns in each child too. */
static void run_trials() {
    for (unsigned count = 0; count < MOST_TRIALS; count++) {
        FILE *told = tmpfile(), *diagnostics = tmpfile();
        bool has_succeeded;
        if (fork_is_child(told ? diagnostics : NULL, &has_succeeded)) {
            records = told;
            return;
        }
        bool needs_more = read_verdicts(told);
        fclose(told);
        fclose(diagnostics);
        if (!needs_more)
            return;
    }
    reason_for_all = "the file is past the limit of 16 trials of its regions";
}

const char *verdict_on_region(unsigned number) {
    if (number == 0)
        run_trials();
    const verdict *found = verdict_for(number);
    if (found->races && !is_trial())
        return NULL;
    return found->reason ? found->reason : reason_for_all;
}
