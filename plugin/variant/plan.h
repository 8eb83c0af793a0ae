/* A function of this file that has variants. */
#ifndef SPAR_VARIANT_PLAN_H
#define SPAR_VARIANT_PLAN_H

#include "syntax/variants.h"

struct variant_plan {
    tree fallback;
    auto_vec<declared_variant> variants;
    tree choice = NULL_TREE; /* the fallback's variable that picks one */
};

/* checks.cc: false after an error, and if another file defines the fallback. */
bool check_variants(const variant_plan *plan);

/* descriptor.cc: the address of a struct spar_variants. */
tree describe_variants(const variant_plan *plan, tree stored_choice);

#endif
