/* A stencil tests for the border at every element, and passes nearly every time.  So such a loop runs in stretches, and
   those in the interior go to a copy without the tests, which GCC can then vectorise.  */
#ifndef SPAR_SCHEDULE_INTERIOR_H
#define SPAR_SCHEDULE_INTERIOR_H

/* Of one iteration, with its inner loops unrolled.  */
const unsigned MOST_INSTRUCTIONS = 2000;

/* Such a statement would stop the vectoriser, and outweigh the tests.  */
inline bool has_effects(gimple *statement) {
    return gimple_has_side_effects(statement) && !gimple_clobber_p(statement);
}

/* The first pass goes before inner loops are unrolled; the second after, and before jump threading tangles the tests.  */
opt_pass *make_taps_pass();
opt_pass *make_interior_pass();

#endif
