/* A marked loop's runner, with its calls inlined and in SSA form, read as a tree of loops and blocks.  The tree can be
   rearranged without touching the function, whose statements it points to.

       for (int k = 0; k < n; k++) {        LOOP k, n trips
           if (k == i) continue;                BLOCK
           sum += a[k];                             IF k == i: COPIES sum; JUMP to the block's end
       }                                            STATEMENT load; STATEMENT add; COPIES sum
                                                COPIES sum

   Integer sums and products have no nodes: whoever needs one works it out on the spot.  */
#ifndef SPAR_SCHEDULE_NEST_NEST_H
#define SPAR_SCHEDULE_NEST_NEST_H

#include "effects/inlined.h"
#include "schedule/nest/polynomials.h"
#include "spar/abi-forms.h"

/* The budget: a larger nest is left as written.  */
const unsigned MOST_NEST_STATEMENTS = 1500, MOST_NEST_LOOPS = 32;

struct nest_loop {
    class loop *original;
    edge entry, back;
    nest_loop *outer;
    unsigned depth; /* from 1 */
    tree counter;   /* an atom that counts the trips from 0 */
    bool is_marked = false;
    bool has_breaks = false;
    bool may_die = false; /* something in it may end the process */

    /* A counted loop runs while `step * counter < distance`.  */
    edge exit = NULL;
    polynomial distance, start;
    int64_t step = 0;
    bool needs_entry_test = false; /* the distance may have wrapped */

    auto_vec<gphi *> carried; /* what passes from trip to trip, other than by a fixed step */

    bool is_counted() const {
        return exit;
    }
    /* Whether each trip runs to its end, and their number is known at the start.  */
    bool is_regular() const {
        return exit && !has_breaks && !may_die;
    }
    bool encloses(const nest_loop *inner) const {
        while (inner && inner != this)
            inner = inner->outer;
        return inner;
    }
};

/* `start + step * counter`, or with a minus.  */
struct induction {
    nest_loop *loop;
    tree start, step;
    bool falls;
    bool is_exact; /* the loop's test keeps it from wrapping */
};

/* A variable of the runner that lives in memory.  */
struct local_array {
    tree decl;
    nest_loop *scope = NULL; /* each trip of this loop has its own; null if it outlives an iteration */
    int element_size = 0;    /* of every access, or -1 */
    bool escapes = false;
};

/* An access to memory.  */
struct memory_use {
    gimple *statement;
    tree reference;
    bool writes;
    int64_t size;
    polynomial address;
    tree base; /* the atom that is the pointer; or null */
    nest_loop *loop;
    local_array *local;
    bool is_in_copy; /* of a `private` or `reduce` clause, which the iterations of a worker take in turn */

    bool is_aggregate() const {
        return AGGREGATE_TYPE_P(TREE_TYPE(reference));
    }
    /* Whether one register could stand for both.  */
    bool is_like(const memory_use *other) const {
        tree type = TREE_TYPE(reference), others = TREE_TYPE(other->reference);
        return address == other->address && size == other->size && TYPE_MODE(type) == TYPE_MODE(others) &&
               TYPE_UNSIGNED(type) == TYPE_UNSIGNED(others) && TREE_CODE(type) == TREE_CODE(others);
    }
};

enum node_kind { NODE_STATEMENT, NODE_COPIES, NODE_IF, NODE_JUMP, NODE_BLOCK, NODE_LOOP };

struct node;
typedef vec<node *> sequence;

struct node {
    node_kind kind;
    gimple *statement = NULL;    /* of an IF, its test */
    bool is_inverted = false;    /* the IF's body runs if the test fails.  That body ends in a jump, or never ends */
    edge path = NULL;            /* along which the COPIES give the PHI nodes their values */
    node *target = NULL;         /* the BLOCK that a JUMP leaves */
    basic_block follower = NULL; /* of a BLOCK */
    nest_loop *loop = NULL;
    auto_vec<node *> body;
    struct lane_region *region = NULL; /* the schedule has put this in a LOOP's memory_use */
};

/* A narrow integer that is taken not to wrap.  */
struct assumed_range {
    polynomial value;
    nest_loop *loop;
    int64_t low, high;
};

/* Why the loop is left as written.  */
struct hindrance {
    location_t location = UNKNOWN_LOCATION;
    const char *reason = NULL;

    /* Keeps the first, and returns false.  */
    bool note(const char *text, const gimple *statement = NULL) {
        if (!reason) {
            reason = text;
            location = statement ? user_location(statement) : UNKNOWN_LOCATION;
        }
        return false;
    }
};

struct loop_tree {
    auto_delete_vec<nest_loop> loops; /* an outer one first */
    auto_delete_vec<memory_use> places;
    auto_delete_vec<local_array> locals;
    auto_delete_vec<node> nodes;
    auto_vec<node *> root;
    nest_loop *innermost_marked = NULL;
    auto_bitmap fatal_blocks; /* from which the function cannot return */
    bool has_unknown_calls = false;
    hindrance why_not;

    /* For a kernel, whose parameters are its arguments.  */
    bool is_kernel = false;       /* a run can then be asked whether all its pointers' ranges are apart */
    auto_vec<tree> copy_pointers; /* to the copies of clauses */

    hash_map<tree, induction> inductions;
    hash_map<tree, nest_loop *> counters;
    hash_map<gimple *, memory_use *> loads, stores;

    auto_vec<gimple *> hoisted; /* loads that are taken to find the same value throughout the run */
    auto_vec<assumed_range> ranges;

    /* values.cc */
    hash_set<gimple *> unhoistable;
    hash_map<tree, bool> invariance;
    struct known_polynomial {
        polynomial value;
        bool is_exact; /* otherwise only its low bits are those of the name */
    };
    hash_map<tree, known_polynomial> polynomials;
    auto_vec<std::pair<polynomial, tree>> hoisted_addresses;

    node *new_node(node_kind kind) {
        nodes.safe_push(new node);
        nodes.last()->kind = kind;
        return nodes.last();
    }
    /* With an empty body.  A JUMP keeps pointing to the first BLOCK, which has the same follower.  */
    node *copy_of(const node *step) {
        node *copy = new_node(step->kind);
        copy->statement = step->statement;
        copy->is_inverted = step->is_inverted;
        copy->follower = step->follower;
        copy->loop = step->loop;
        return copy;
    }
    nest_loop *loop_of(const_basic_block block) const;
    nest_loop *loop_counted_by(tree atom) {
        nest_loop **found = counters.get(atom);
        return found ? *found : NULL;
    }
    bool is_fatal(const gimple *statement) {
        return bitmap_bit_p(fatal_blocks, gimple_bb(statement)->index);
    }
    memory_use *load_of(gimple *statement) {
        memory_use **found = statement ? loads.get(statement) : NULL;
        return found ? *found : NULL;
    }
    memory_use *store_of(gimple *statement) {
        memory_use **found = statement ? stores.get(statement) : NULL;
        return found ? *found : NULL;
    }
};

/* nest.cc: reads the current function, whose marked loops count with variables called LEVEL_NAME.  `copy_offsets` are
   those of the context's pointers to copies.  False if the nest has something that cannot be rearranged.  */
bool read_nest(loop_tree *nest, const vec<HOST_WIDE_INT> &copy_offsets);

/* prepare.cc: comes first.  The caller ends with loop_optimizer_finalize.  */
void prepare_nest(bool is_for_lanes);

/* totals.cc: for a loop, those after it, and those inside them.  */
void separate_totals(class loop *first);

/* statements.cc */
bool is_plain_scalar(tree type);
bool check_statements(loop_tree *nest);
/* By something that may be 0.  */
bool divides_integers(const gimple *statement);
/* A call that has no effect but its result and errno.  */
bool is_function_of_arguments(const gimple *statement);
/* Any other that is on no fatal path, among the nodes or inside them.  */
bool is_unknown_call(loop_tree *nest, const node *step);
bool has_unknown_call(loop_tree *nest, const sequence &nodes);

/* loops.cc */
bool find_loops(loop_tree *nest);
void count_loops(loop_tree *nest);

/* values.cc */
polynomial polynomial_of(loop_tree *nest, tree operand);
polynomial address_polynomial(loop_tree *nest, tree reference);
bool may_wrap(tree type);
/* The same throughout the run, and can be worked out before it.  */
bool is_invariant(loop_tree *nest, tree operand);
/* The same for one run of the loop.  */
bool is_fixed_in(loop_tree *nest, tree atom, const nest_loop *loop, const nest_loop *except = NULL);
bool is_fixed_in(loop_tree *nest, const polynomial &value, const nest_loop *loop, const nest_loop *except = NULL);
/* An invariant, plus an invariant multiple of the counters of loops whose distances are likewise.  */
bool is_affine(loop_tree *nest, const polynomial &value);
/* It has no node.  */
bool is_on_demand(loop_tree *nest, tree name);

/* places.cc */
void find_places(loop_tree *nest, const vec<HOST_WIDE_INT> &copy_offsets);
/* Whether the address is its base plus numbers.  */
bool has_one_pointer(const memory_use *access);

/* structure.cc */
void build_tree(loop_tree *nest);

/* Calls `visit` for each node and those inside it.  */
template <typename visitor> void for_each_node(const sequence &nodes, visitor visit) {
    for (node *each : nodes) {
        visit(each);
        for_each_node(each->body, visit);
    }
}

template <typename visitor> void for_each_place(loop_tree *nest, const sequence &nodes, visitor visit) {
    for_each_node(nodes, [&](node *each) {
        if (each->kind != NODE_STATEMENT || nest->is_fatal(each->statement))
            return;
        for (memory_use *access : {nest->load_of(each->statement), nest->store_of(each->statement)})
            if (access)
                visit(access);
    });
}

/* Calls `visit` with each PHI node that gets a value along the edge, and that value.  */
template <typename visitor> void for_each_copy(loop_tree *nest, edge path, visitor visit) {
    for (gphi_iterator at = gsi_start_phis(path->dest); !gsi_end_p(at); gsi_next(&at)) {
        tree result = gimple_phi_result(at.phi());
        if (!virtual_operand_p(result) && !nest->inductions.get(result))
            visit(result, PHI_ARG_DEF_FROM_EDGE(at.phi(), path));
    }
}

/* The names that a node itself gives values, and that it uses, through those that have no nodes.  */
void names_defined_by(loop_tree *nest, const node *step, vec<tree> *names);
void names_used_by(loop_tree *nest, const node *step, hash_set<tree> *seen, vec<tree> *names);

#endif
