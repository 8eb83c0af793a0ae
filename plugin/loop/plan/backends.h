/* What marked loops ask of the back ends.  cfun is the iteration, unless a comment says otherwise. */
#ifndef SPAR_LOOP_PLAN_BACKENDS_H
#define SPAR_LOOP_PLAN_BACKENDS_H

#include "loop/plan/plan.h"

struct kernel_writer {
    /* Reports each call and type that the device cannot do, and returns whether there was none.  It says nothing of
       pointers, since the last promise of loop/plan/kernel.h does not hold until the loop's own checks have passed. */
    bool (*check)(const kernel_plan &plan);
    /* Returns null after an error. */
    const written_step *(*write_step)(const kernel_plan &plan);
    /* In any function.  `first_equal` is as in spar_fusion, and may be empty for one step. */
    written_kernel (*write_kernel)(const vec<const written_step *> &steps, const vec<int> &first_equal);
    /* See spar_storage.  It has no source if only the host can merge. */
    written_kernel (*write_fold)(const written_step *step, unsigned storage);
    /* After the loop's own kernel: those of spar/abi-mapping.h. */
    void (*add_mapping)(loop_plan *loop);
    /* Once, after the last kernel. */
    void (*finish_file)();
};

/* Each check returns false after an error. */
struct loop_distributor {
    /* In the function that holds the loop, before SSA form. */
    bool (*check_clauses)(const annotation *mark);
    bool (*check_statements)(const loop_plan *loop);
    bool (*check_owners)(loop_plan *loop, const vec<memory_access> &accesses);
};

struct loop_tuner {
    void (*add_forms)(loop_plan *loop);
};

/* Each is null unless its back end has registered. */
extern const kernel_writer *kernels;
extern const loop_distributor *distributor;
extern const loop_tuner *tuner;

#endif
