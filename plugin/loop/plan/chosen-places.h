/* A function such as std::max returns the address of one of its arguments.  In a kernel, locals and reduced variables have an
   address space of their own, so a load through such a pointer becomes a choice between loads.  */
#ifndef SPAR_LOOP_PLAN_CHOSEN_PLACES_H
#define SPAR_LOOP_PLAN_CHOSEN_PLACES_H

struct loop_plan;

/* Returns whether there were any.  */
bool split_loads_of_chosen_places(const loop_plan *loop);

#endif
