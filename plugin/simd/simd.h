/* Gives marked loops and stages their other forms for the pool.  */
#ifndef SPAR_SIMD_SIMD_H
#define SPAR_SIMD_SIMD_H

void add_wide_stages();

/* Makes the copy of a runner call copies of its callees, if they cannot all be inlined, and their loops may gain.  */
void widen_callees(tree wide, tree runner, const struct instruction_set &set, bool is_flat);

void register_simd();

/* In the second pass.  There are none if host code `needs_guards` against data that is on a device or on other ranks.  */
void add_forms_of_stages(bool needs_guards);

#endif
