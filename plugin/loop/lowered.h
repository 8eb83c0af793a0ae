/* What is left to do for a marked loop once its function is in SSA form, and the steps that do it.  Each step works on
   cfun, which is the loop's iteration.  */
#ifndef SPAR_LOOP_LOWERED_H
#define SPAR_LOOP_LOWERED_H

#include "analysis/ranges.h"
#include "loop/nest.h"
#include "loop/plan.h"

/* A spar_access.  */
struct described_access {
    int argument, flags;
    formula condition, address, size;
};

struct lowered_loop {
    const loop_nest *nest;
    kernel_plan plan;
    tree descriptor; /* null under the serial back end */
    bool record_per_iteration;
    auto_vec<tree> private_globals;

    formula_table formulas;
    hash_map<tree, formula> parameters;
    auto_vec<described_access> accesses;
};

/* arguments.cc */
tree append_parameter(tree type, const char *name);
/* Appends to the plan, and returns the index.  */
int add_argument(lowered_loop *loop, tree type, const char *name, spar_source source);
int argument_index(const lowered_loop *loop, const_tree parameter);
bool pass_globals_as_arguments(lowered_loop *loop);
void pass_invariant_loads_as_arguments(lowered_loop *loop);

/* flatten.cc */
bool inline_all_calls(const lowered_loop *loop);
void simplify_iteration();

/* dependences.cc */
bool check_dependences(lowered_loop *loop, value_reader &reader, const vec<memory_access> &accesses);

/* extents.cc: fills in loop->accesses.  */
bool describe_accesses(lowered_loop *loop, const vec<memory_access> &accesses);

/* descriptor.cc */
struct loop_body;
tree build_loop_descriptor(const loop_body &body, tree runner);
/* The bytes of the variable that ARGUMENT points at, or 0 if they are not known.  */
HOST_WIDE_INT object_size(const kernel_argument &argument);
void attach_kernel(const lowered_loop *loop, const written_kernel &kernel);

/* finish.cc: takes LOOP over.  */
void finish_later(lowered_loop *loop);

#endif
