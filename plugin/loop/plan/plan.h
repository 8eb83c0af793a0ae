/* The plan of a marked loop's iteration, made in SSA form, and the steps that fill it in.  Each step works on cfun, which
   is the iteration.  None reports an error: what stands in the way is noted here, for loop/check/.  */
#ifndef SPAR_LOOP_PLAN_PLAN_H
#define SPAR_LOOP_PLAN_PLAN_H

#include "effects/inlined.h"
#include "effects/points-to/shared-calls.h"
#include "effects/ranges/ranges.h"
#include "loop/plan/kernel.h"
#include "loop/plan/nest.h"
#include "loop/plan/touches.h"
#include "loop/plan/updates.h"
#include "options.h"

/* Inlining can grow a body exponentially.  */
const int MOST_INLINED_STATEMENTS = 50000;

/* A spar_access.  */
struct described_access {
    int argument, flags;
    formula condition, address, size;
};

/* A spar_rows.  */
struct described_rows {
    int argument, places;
    tree root;   /* the parameter through which the pointers are loaded */
    tree member; /* the pointers' FIELD_DECL, if they have a spar_len */
    HOST_WIDE_INT stride;
    formula size;
    tree size_function;
    tree target; /* the type that they point at */
    int parent;
    HOST_WIDE_INT offset;
    bool is_enclosing;
};

/* The operands of __assert_fail; all null for abort.  */
struct described_assertion {
    tree text, file, line, function;
};

/* Something in the iteration that planning could not deal with.  */
struct obstacle {
    location_t location;
    tree decl;
};

/* What the iteration touches.  It keeps GCC's loop analyses alive, so the iteration must not change while it exists.  */
struct iteration_accesses {
    value_reader reader;
    auto_vec<memory_access> all;
    auto_vec<const memory_access *> unbounded; /* where a range is needed, and none is known */

    iteration_accesses(formula_table &formulas, hash_map<tree, formula> &parameters) : reader(formulas, parameters) {
        find_accesses(reader, &all);
    }
};

/* What the pool's other forms are made from.  */
struct tuning_plan {
    tree runner = NULL_TREE; /* null if there are to be none */
    tree spare = NULL_TREE;  /* whose loops test before their first trip; null if the order of its work must stay */
    auto_vec<HOST_WIDE_INT> copy_offsets; /* of the context's pointers to the copies of clauses */
};

struct loop_plan {
    const loop_nest *nest;
    bool is_inner; /* it stands in another marked loop, and gets no kernel of its own */
    kernel_plan kernel;
    tree descriptor; /* null if the loop stays as written */
    bool is_flat;    /* its calls are not too many to inline */
    bool has_results, record_per_iteration;
    auto_vec<tree> private_globals;
    shared_calls *vouched;

    tree member;                 /* see outline_member; null if no marked loop can call this one */
    const char *member_obstacle; /* the variable that keeps a work-group from sharing the loop out, or null */

    formula_table formulas;
    hash_map<tree, formula> parameters;
    auto_vec<described_access> accesses;
    auto_vec<described_rows> rows;
    auto_vec<described_assertion> assertions;
    int count_arguments[SPAR_LOOP_DIMENSIONS]; /* of the inner levels, if there are several assertions */

    bool has_ranges;           /* `accesses` covers all that the iteration touches */
    iteration_accesses *found; /* from planning to lowering; null if planning stopped early */

    dependence_plan dependences;

    update_plan updates;
    tuning_plan tuning;

    auto_vec<obstacle> thread_locals;   /* globals that belong to one thread */
    auto_vec<obstacle> hidden_privates; /* private globals that a callee names */
    auto_vec<obstacle> changed_rows;    /* stores to pointers that the loop follows */
    auto_vec<obstacle> varying_arrays;  /* whose length differs from one iteration to the next */

    const written_step *step;         /* null until the loop has a kernel */
    bool is_mapped;                   /* it has others, which share out its inner loops */
    auto_vec<alias_set_type> written; /* the alias sets of what it stores through its arguments */

    ~loop_plan() {
        delete vouched;
    }
    bool needs_ranges() const {
        return ::needs_ranges(nest->mark) && !is_inner;
    }
    /* Only then may its ranges be left to each run, and may the pool run it again.  */
    bool is_for_one_device() const {
        return needs_kernel() && !is_distributed(nest->mark);
    }
    bool needs_kernel() const {
        return options.gpu && !is_inner;
    }
    kernel_argument &argument_for(const_tree parameter);
    int index_of(const kernel_argument &argument) const {
        return int(&argument - &kernel.arguments[0]);
    }
    tree value_of_argument(int index) const {
        return get_or_create_ssa_default_def(cfun, kernel.arguments[index].parameter);
    }
    location_t location_of(const gimple *statement) const {
        return gimple_has_location(statement) ? user_location(statement) : kernel.location;
    }
};

/* Whether a pointer leads to the program's own memory, not to the runtime's.  */
inline bool is_programs_memory(const kernel_argument &argument) {
    return argument.source < SPAR_FROM_RESULTS || argument.source == SPAR_FROM_ROWS;
}

/* plan.cc: takes the steps below.  */
void plan_iteration(loop_plan *loop);

/* flatten.cc: sets `is_flat`.  */
void inline_all_calls(loop_plan *loop);
/* For a function that is to run on the host.  A marked loop that it calls runs in order within it.  Returns false
   if some calls did not fit, and the function is then of no use.  So is one with handlers, unless it `keeps_handlers`.  */
bool inline_calls_for_host(bool keeps_handlers = false);
void simplify_iteration();
void run_pass(gimple_opt_pass *pass);

/* instrumentation.cc.  A kernel has no handlers: it leaves the run to the pool where it would throw.  */
void remove_instrumentation(bool keeps_handlers = false);

/* wide-moves.cc */
void split_wide_moves();
void split_complex_values();

/* Whether the argument is a static variable that any iteration may be the first to set, to one value.  */
bool is_set_lazily(const loop_plan *loop, const kernel_argument &argument);

/* unused-loads.cc */
void keep_unused_loads();
bool is_through_pointer(tree reference);

/* unroll.cc: returns whether it has changed anything.  */
bool unroll_short_loops();

/* targets.cc.  Each returns whether it has changed anything.  */
bool spread_pointer_tables();
bool call_known_targets(loop_plan *loop);

/* work-groups.cc.  The first returns whether there were any.  */
bool call_members_of_inner_loops(loop_plan *loop);
void share_out_inner_loops(loop_plan *loop);

/* host-needs.cc: replaces what only a host can do.  */
void replace_host_calls(loop_plan *loop);
void replace_variable_length_arrays(loop_plan *loop);
void size_variable_length_arrays(loop_plan *loop, value_reader &reader);

/* arguments.cc */
tree append_parameter(tree type, const char *name);
/* Appends to the kernel's arguments, and returns the index.  */
int add_argument(loop_plan *loop, tree type, const char *name, spar_source source);
void pass_globals_as_arguments(loop_plan *loop);

/* fetches.cc */
void pass_invariant_loads_as_arguments(loop_plan *loop);

/* rows.cc */
void pass_rows_as_arguments(loop_plan *loop);

/* extents.cc */
void note_stated_lengths();
bool is_about(const gimple *note, tree root);
/* The NOTE_EXTENT that gives rows to the pointers behind ROOT, or null.  */
gcall *find_row_extent(tree root);
/* Fills in loop->accesses, and loop->found->unbounded.  */
void describe_accesses(loop_plan *loop);

/* common-objects.cc: what the function that makes CALL has just stored in a field of the context, or null.  */
tree value_in_context(const gimple *call, tree field);
/* The same if this file shows a run in which the two pointers may derive from one, as in `f(buffer, buffer + n)`.  */
spar_objects compare_objects(const loop_plan *loop, const kernel_argument &first, const kernel_argument &second);

/* plan.cc: whether a call's accesses say all that it does.  */
bool touches_only_arguments(gcall *call);

/* dump.cc */
void dump_iteration_plan(FILE *file, const loop_plan *loop);

/* registry.cc: the file's loops, from the first pass to the end of the second.  add_loop takes LOOP over.  */
void add_loop(loop_plan *loop);
const vec<loop_plan *> &all_loops();
void forget_loops();
/* The loop that a statement runs, or null.  */
loop_plan *loop_run_by(const gimple *statement);

#endif
