/* Calls whose callee the compiler cannot be sure of: in another file, through a pointer, or one that a library may replace.
   Each gets a test for the functions that keep data on the device, and a direct call of those.

       step(grid);    becomes    if (&step == &step.spar_original) step.spar_resident(grid); else step(grid);

   A file that defines `step`, and has a version of it, defines those two twins.  */
#ifndef SPAR_RESIDENCY_FAR_CALLS_H
#define SPAR_RESIDENCY_FAR_CALLS_H

/* Before the functions are surveyed.  */
void test_far_calls();

/* Whether it is one of those direct calls into another file.  */
bool calls_resident_twin(const gimple *statement);

void export_version(cgraph_node *function, cgraph_node *version);

#endif
