/* What is left to do for a marked loop once its function is in SSA form, and the steps that do it.  Each step works on
   cfun, which is the loop's iteration.  */
#ifndef SPAR_LOOP_PLAN_PLAN_H
#define SPAR_LOOP_PLAN_PLAN_H

#include "effects/points-to/shared-calls.h"
#include "effects/ranges/ranges.h"
#include "loop/plan/nest.h"
#include "loop/plan/kernel.h"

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
};

/* The operands of __assert_fail; all null for abort.  */
struct described_assertion {
    tree text, file, line, function;
};

struct lowered_loop {
    const loop_nest *nest;
    bool is_inner; /* it stands in another marked loop, and gets no kernel of its own */
    kernel_plan plan;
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

    const written_step *step;         /* null until the loop has a kernel */
    auto_vec<alias_set_type> written; /* the alias sets of what it stores through its arguments */

    ~lowered_loop() {
        delete vouched;
    }
    kernel_argument &argument_for(const_tree parameter);
    int index_of(const kernel_argument &argument) const {
        return int(&argument - &plan.arguments[0]);
    }
    tree value_of_argument(int index) const {
        return get_or_create_ssa_default_def(cfun, plan.arguments[index].parameter);
    }
    location_t location_of(const gimple *statement) const {
        return gimple_has_location(statement) ? gimple_location(statement) : plan.location;
    }
};

/* Whether a pointer leads to the program's own memory, not to the runtime's.  */
inline bool is_programs_memory(const kernel_argument &argument) {
    return argument.source < SPAR_FROM_RESULTS || argument.source == SPAR_FROM_ROWS;
}

/* arguments.cc */
tree append_parameter(tree type, const char *name);
/* Appends to the plan, and returns the index.  */
int add_argument(lowered_loop *loop, tree type, const char *name, spar_source source);
bool pass_globals_as_arguments(lowered_loop *loop);

/* fetches.cc */
void pass_invariant_loads_as_arguments(lowered_loop *loop);

/* flatten.cc */
bool inline_all_calls(lowered_loop *loop);
void simplify_iteration();
void run_pass(gimple_opt_pass *pass);

/* wide-moves.cc */
void split_wide_moves();

/* unroll.cc: returns whether it has changed anything.  */
bool unroll_short_loops();

/* targets.cc.  Each returns whether it has changed anything.  */
bool spread_pointer_tables();
bool call_known_targets(lowered_loop *loop);

/* host-needs.cc: replaces what only a host can do.  */
void replace_host_calls(lowered_loop *loop);
void replace_variable_length_arrays(lowered_loop *loop);
bool size_variable_length_arrays(lowered_loop *loop, value_reader &reader);

/* dependences.cc */
bool check_dependences(lowered_loop *loop, value_reader &reader, const vec<memory_access> &accesses);
/* Sets `is_own` in each argument: a guess, which tells fusion what is worth trying.  */
void find_shared_arguments(lowered_loop *loop, value_reader &reader, const vec<memory_access> &accesses);

/* reductions.cc */
bool check_reductions(lowered_loop *loop, const vec<memory_access> &accesses);

/* rows.cc */
bool pass_rows_as_arguments(lowered_loop *loop);

/* extents.cc */
void note_stated_lengths();
/* The NOTE_EXTENT that gives rows to the pointers behind ROOT, or null.  */
gcall *find_row_extent(tree root);
/* Fills in loop->accesses.  */
bool describe_accesses(lowered_loop *loop, value_reader &reader, const vec<memory_access> &accesses);

/* distribution.cc.  The first comes before SSA form, and the others in their order here.  */
bool check_distribution_clauses(const annotation *mark, bool is_inner);
void keep_unused_loads();
bool check_distributed_body(const lowered_loop *loop);
bool check_owners(lowered_loop *loop, const vec<memory_access> &accesses);
/* Whether the accesses of a loop that need not have ranges all do.  */
bool has_plain_ranges(const vec<memory_access> &accesses);

/* work-groups.cc.  The first returns whether there were any.  */
bool call_members_of_inner_loops(lowered_loop *loop);
void share_out_inner_loops(lowered_loop *loop);

/* descriptor.cc */
struct loop_body;
tree build_loop_descriptor(const loop_body &body, tree runner);
/* The bytes of the variable that ARGUMENT points at, or 0 if they are not known.  */
HOST_WIDE_INT object_size(const kernel_argument &argument);
spar_element element_of_type(tree type);
void attach_kernel(const lowered_loop *loop, const written_kernel &kernel);
tree build_fusion_descriptor(const vec<lowered_loop *> &loops, const vec<int> &first_equal,
                             const written_kernel &kernel);

/* lower.cc: lays out a record whose variables satisfy is_loop_context.  */
void finish_context_record(tree record);

/* report.cc */
void report_loop(const lowered_loop *loop);

/* fusion.cc: works on every function that runs loops, once all have their kernels.  */
void fuse_adjacent_loops();

/* finish.cc.  finish_later takes LOOP over.  */
void finish_later(lowered_loop *loop);
/* The loop that a statement runs, or null.  */
lowered_loop *loop_run_by(const gimple *statement);

#endif
