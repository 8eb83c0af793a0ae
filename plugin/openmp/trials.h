/* The checks of a marked loop come long after GCC has lowered the regions that it keeps.  So at a file's first region the compiler forks,
   and the child compiles on with every region taken, only to say which of them the checks refuse.  That is repeated without
   those until none is. */
#ifndef SPAR_OPENMP_TRIALS_H
#define SPAR_OPENMP_TRIALS_H

struct annotation;

/* Regions are numbered in the order that the front end finishes them.  Returns why this one stays with libgomp, or null. */
const char *verdict_on_region(unsigned number);

bool is_trial();

/* In a trial, what is diagnosed while one of these lives is held against the region of the loop, and then forgotten. */
class trial_step {
  public:
    explicit trial_step(const annotation *mark);
    ~trial_step();

  private:
    const annotation *mark;
    int errors = 0;
    off_t text_start = 0;
};

/* The next error is a race, unless each thread has its own `variable` (which may be null).  Such an error is the user's to see. */
void note_race(const annotation *mark, tree variable);

/* A trial ends here, after the last check. */
void end_trial();

void register_trials(const char *plugin);

#endif
