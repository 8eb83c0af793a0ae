/* -fspar-openmp: OpenMP's regions of loops become sequential code with marked loops, where that means the same. */
#ifndef SPAR_OPENMP_OPENMP_H
#define SPAR_OPENMP_OPENMP_H

/* Before the function's pragmas are paired with their loops. */
void take_openmp_regions(tree function);

/* Whether a `target` region has been taken. */
bool takes_target_regions();

/* One of libgomp's, whose parameters and result the caller knows. */
tree libgomp_function(const char *name, tree type);

#endif
