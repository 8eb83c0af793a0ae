#ifndef SPAR_OPENCL_MAPPED_MAPPED_H
#define SPAR_OPENCL_MAPPED_MAPPED_H

#include "loop/plan/plan.h"

/* The kernel_writer's.  */
void add_mapping(loop_plan *loop);

#endif
