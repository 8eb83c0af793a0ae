/* Which form of a loop a run takes; see spar/abi-forms.h.  */
#ifndef SPAR_FORMS_CHOICE_H
#define SPAR_FORMS_CHOICE_H

#include <spar/abi.h>
#include <stdbool.h>

struct form_choice {
    const struct spar_form *form;  /* null for the loop's own runner */
    int64_t start;                 /* the time, if the run is to be timed; or 0 */
    double work;                   /* about how many trips its loops make */
    bool is_first;                 /* of the runs that may take either kind */
    const struct spar_form *rival; /* of the other kind, then; or null likewise */
};

/* The run's iterations are independent.  */
struct form_choice choose_form(const struct spar_forms *forms, void *context, uint64_t iterations);
void note_time_of_form(const struct spar_forms *forms, const struct form_choice *choice);

/* The rival has proved faster within the first run.  */
void prefer_rival(const struct spar_forms *forms);

#endif
