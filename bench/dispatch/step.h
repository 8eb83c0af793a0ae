#ifndef STEP_H
#define STEP_H

/* All three give the same result. */
unsigned step(unsigned sum, unsigned item);
unsigned step_wide(unsigned sum, unsigned item);
extern unsigned (*chosen_step)(unsigned sum, unsigned item);

#endif
