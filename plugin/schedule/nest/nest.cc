#include "gcc-compat.h"

#include "effects/region.h"
#include "loop/plan/plan.h"
#include "schedule/dependences.h"

nest_loop *loop_tree::loop_of(const_basic_block block) const {
    for (nest_loop *loop : loops)
        if (loop->original == block->loop_father)
            return loop;
    return NULL;
}

static void forget_values(loop_tree *nest) {
    for (memory_use *access : nest->places)
        delete access;
    for (local_array *local : nest->locals)
        delete local;
    nest->places.truncate(0);
    nest->locals.truncate(0);
    nest->loads.empty();
    nest->stores.empty();
    nest->inductions.empty();
    nest->hoisted.truncate(0);
    nest->hoisted_addresses.truncate(0);
    nest->ranges.truncate(0);
    nest->invariance.empty();
    nest->polynomials.empty();
}

/* Returns whether all could stay.  */
static bool drop_doubtful_loads(loop_tree *nest) {
    bool is_sound = true;
    for (unsigned i = 0; i < nest->hoisted.length(); i++)
        if (!ask_if_unchanged(nest, nest->load_of(nest->hoisted[i]), NULL)) {
            nest->unhoistable.add(nest->hoisted[i]);
            is_sound = false;
        }
    return is_sound;
}

bool read_nest(loop_tree *nest, const vec<HOST_WIDE_INT> &copy_offsets) {
    find_fatal_blocks(nest->fatal_blocks);
    if (!check_statements(nest) || !find_loops(nest))
        return false;
    do {
        forget_values(nest);
        count_loops(nest);
        find_places(nest, copy_offsets);
    } while (!drop_doubtful_loads(nest));
    build_tree(nest);
    return true;
}

void names_defined_by(loop_tree *nest, const node *step, vec<tree> *names) {
    tree result = step->kind == NODE_STATEMENT ? gimple_get_lhs(step->statement) : NULL_TREE;
    if (result && TREE_CODE(result) == SSA_NAME)
        names->safe_push(result);
    if (step->kind == NODE_COPIES || step->kind == NODE_LOOP)
        for_each_copy(nest, step->loop ? step->loop->entry : step->path,
                      [&](tree variable, tree) { names->safe_push(variable); });
}

static void add_use(loop_tree *nest, tree name, hash_set<tree> *seen, vec<tree> *names);

static void add_uses(loop_tree *nest, gimple *statement, hash_set<tree> *seen, vec<tree> *names) {
    ssa_op_iter iterator;
    tree operand;
    FOR_EACH_SSA_TREE_OPERAND (operand, statement, iterator, SSA_OP_USE)
        add_use(nest, operand, seen, names);
}

static void add_use(loop_tree *nest, tree name, hash_set<tree> *seen, vec<tree> *names) {
    if (TREE_CODE(name) != SSA_NAME || SSA_NAME_IS_DEFAULT_DEF(name) || seen->add(name) || is_invariant(nest, name))
        return;
    if (const induction *stepping = nest->inductions.get(name)) {
        add_use(nest, stepping->start, seen, names);
        add_use(nest, stepping->step, seen, names);
    } else if (is_on_demand(nest, name)) {
        add_uses(nest, SSA_NAME_DEF_STMT(name), seen, names);
    } else {
        names->safe_push(name);
    }
}

void names_used_by(loop_tree *nest, const node *step, hash_set<tree> *seen, vec<tree> *names) {
    if (step->statement)
        add_uses(nest, step->statement, seen, names);
    if (step->loop && step->loop->exit)
        add_uses(nest, gsi_stmt(gsi_last_bb(step->loop->exit->src)), seen, names);
    if (step->kind == NODE_COPIES || step->kind == NODE_LOOP)
        for_each_copy(nest, step->loop ? step->loop->entry : step->path,
                      [&](tree, tree value) { add_use(nest, value, seen, names); });
}
