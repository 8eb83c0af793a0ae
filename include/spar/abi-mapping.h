/* Other kernels for a marked loop, which also share out the loops inside it.  All give the same bits.  Included by
   spar/abi.h.

   The loop's work is cut into *phases*, which are launched one after another, with the arguments of the loop's own kernel.
   As with spar/abi-forms.h, they are right only if the answers to some questions are yes.  */
#ifndef SPAR_ABI_MAPPING_H
#define SPAR_ABI_MAPPING_H

#include "abi-forms.h"

enum { SPAR_MOST_PHASES = 8 };

/* One way to run a phase.  */
struct spar_phase_kernel {
    const struct spar_kernel *kernel; /* only its name, source, needs and state are set */
    int64_t rank;
    const int64_t *sides; /* the row of each dimension of its grid, the fastest first */

    /* For tiles and work-groups.  */
    int64_t longest;          /* the row of the longest loop whose loads are shared */
    int64_t largest_size;     /* of SPAR_SIZE */
    int64_t trips_per_member; /* of that loop, that an item takes at once */
    int64_t suits_long_grids; /* it gains even if there are points enough to fill the device */
};

struct spar_phase {
    const struct spar_phase_kernel *by_items;
    const struct spar_phase_kernel *shared; /* null, or by tiles or by work-groups */
};

/* The rows' number at `place` is the value of a formula.  The others are 0.  */
struct spar_number {
    int64_t place, formula;
};

struct spar_mapping {
    const struct spar_phase *phases;
    const struct spar_formula *formulas; /* whose arguments are the kernel's, and then the count of each level */
    const struct spar_number *numbers;
    const struct spar_row *rows;
    const struct spar_question *questions;
    int64_t phase_count, formula_count, number_count, row_count, question_count;
    int64_t needs_arguments_apart; /* no argument may reach what another writes */
};

#endif
