/* Answers the questions of spar/abi-forms.h for one run.  */
#ifndef SPAR_FORMS_QUESTIONS_H
#define SPAR_FORMS_QUESTIONS_H

#include <spar/abi.h>
#include <stdbool.h>

struct described_run {
    const struct spar_forms *forms;
    int64_t (*numbers)[SPAR_ROW_LENGTH];
};

/* Of its busiest loop, at most.  */
double trips_in_all(const struct described_run *run);

/* Of one loop, or of a row that is like a loop's.  */
size_t most_trips(const struct described_run *run, int64_t row);

bool fills_lanes(const struct described_run *run, int64_t lanes);

/* To all the other questions.  */
bool has_good_answers(const struct described_run *run);

#endif
