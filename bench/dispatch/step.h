#ifndef STEP_H
#define STEP_H

#include <stdbool.h>

/* All three give the same result. */
unsigned step(unsigned sum, unsigned item);
unsigned step_wide(unsigned sum, unsigned item);
extern unsigned (*chosen_step)(unsigned sum, unsigned item);

/* Each file that uses these gets copies of its own. */
static inline unsigned call_by_name(unsigned calls) {
    unsigned sum = 0;
    for (unsigned i = 0; i < calls; i++) sum = step(sum, i);
    return sum;
}

static inline unsigned call_by_pointer(unsigned calls) {
    unsigned sum = 0;
    for (unsigned i = 0; i < calls; i++) sum = chosen_step(sum, i);
    return sum;
}

unsigned call_in_same_file(bool by_name, unsigned calls);

#endif
