/* The questions that each run must answer before a schedule may be used; see spar/abi-forms.h.  */
#ifndef SPAR_SIMD_GUARD_H
#define SPAR_SIMD_GUARD_H

#include "schedule/schedule.h"

struct written_guard {
    tree describe = NULL_TREE;
    auto_vec<tree> rows, questions;
};

/* The current function is the nest's.  `model` gives the new one its name and flags.  */
void write_guard(const schedule &plan, tree model, written_guard *result);

#endif
