/* Turns what is the same in every iteration, yet lies outside the iteration, into arguments: the addresses of globals,
   and loads such as `image->pixels` and `image->width`.  */
#include "gcc-compat.h"

#include "emit/code.h"
#include "loop/lowered.h"
#include "roots.h"

enum {
    MOST_CONSTANT_BYTES = 16 << 10, /* OpenCL promises 64 KiB of constants in all */
    MOST_ARGUMENTS = 48,            /* and 1 KiB of arguments; past this, only pointers are fetched */
    MOST_FETCH_ROUNDS = 64
};

tree append_parameter(tree type, const char *name) {
    tree parameter = build_decl(DECL_SOURCE_LOCATION(current_function_decl), PARM_DECL, get_identifier(name), type);
    DECL_ARG_TYPE(parameter) = type;
    DECL_CONTEXT(parameter) = current_function_decl;
    DECL_ARTIFICIAL(parameter) = TREE_USED(parameter) = true;
    DECL_ARGUMENTS(current_function_decl) = chainon(DECL_ARGUMENTS(current_function_decl), parameter);
    return parameter;
}

int add_argument(lowered_loop *loop, tree type, const char *name, spar_source source) {
    int index = loop->plan.arguments.length();
    /* GCC calls the pointer to a variable-length array `name.1`.  */
    const char *dot = strrchr(name, '.');
    if (dot && ISDIGIT(dot[1])) name = ggc_alloc_string(name, dot - name);
    tree parameter = append_parameter(TYPE_MAIN_VARIANT(type), name);
    loop->plan.arguments.safe_push({parameter, SPAR_PASS_NOTHING, source, NULL_TREE, -1, 0, -1});
    loop->parameters.put(parameter, loop->formulas.make(SPAR_ARGUMENT, index, !TYPE_UNSIGNED(type)));
    return index;
}

int argument_index(const lowered_loop *loop, const_tree parameter) {
    int index = 0;
    while (loop->plan.arguments[index].parameter != parameter) index++;
    return index;
}

static tree value_of_argument(const lowered_loop *loop, int index) {
    return get_or_create_ssa_default_def(cfun, loop->plan.arguments[index].parameter);
}

static tree find_address(tree *slot, int *, void *) { return TREE_CODE(*slot) == ADDR_EXPR ? *slot : NULL_TREE; }

bool is_constant_table(tree decl) {
    if (!VAR_P(decl) || !TREE_READONLY(decl) || TREE_THIS_VOLATILE(decl) || !is_global_var(decl)) return false;
    tree value = ctor_for_folding(decl);
    return value && value != error_mark_node && compare_tree_int(DECL_SIZE_UNIT(decl), MOST_CONSTANT_BYTES) <= 0 &&
           !walk_tree_without_duplicates(&value, find_address, NULL);
}

namespace {

struct global_replacer {
    lowered_loop *loop;
    gimple *statement;
    bool failed;
    gimple_seq addresses; /* for the start of the function */

    tree pointer_to(tree global);
    void replace_in(tree *operand);
};

tree global_replacer::pointer_to(tree global) {
    for (unsigned i = 0; i < loop->plan.arguments.length(); i++)
        if (loop->plan.arguments[i].variable == global) return value_of_argument(loop, i);
    location_t location = gimple_has_location(statement) ? gimple_location(statement) : loop->plan.location;
    if (DECL_THREAD_LOCAL_P(global) || DECL_HARD_REGISTER(global)) {
        error_at(location,
                 "%qD belongs to one thread, and a marked loop runs on many; copy it into a local variable "
                 "before the loop",
                 global);
        failed = true;
    } else if (loop->private_globals.contains(global)) {
        error_at(location,
                 "each iteration of the marked loop has its own %qD, which this function cannot see; pass it "
                 "as an argument",
                 global);
        failed = true;
    }
    int index = add_argument(loop, build_pointer_type(TREE_TYPE(global)), name_of(global), SPAR_FROM_ADDRESS);
    loop->plan.arguments[index].variable = keep(global);
    return value_of_argument(loop, index);
}

bool needs_argument(tree node) { return VAR_P(node) && is_global_var(node) && !is_constant_table(node); }

tree replace_global(tree *slot, int *walk_subtrees, void *data) {
    global_replacer *replacer = static_cast<global_replacer *>(data);
    if (needs_argument(*slot)) {
        *slot = object_at(replacer->pointer_to(*slot), TREE_TYPE(*slot));
    } else if (TREE_CODE(*slot) == ADDR_EXPR) {
        bool was_invariant = is_gimple_min_invariant(*slot);
        tree object = unshare_expr(TREE_OPERAND(*slot, 0));
        walk_tree(&object, replace_global, replacer, NULL);
        *slot = build1(ADDR_EXPR, TREE_TYPE(*slot), object);
        if (was_invariant && !is_gimple_min_invariant(*slot)) {
            gassign *computed = gimple_build_assign(make_ssa_name(TREE_TYPE(*slot)), *slot);
            gimple_seq_add_stmt_without_update(&replacer->addresses, computed);
            *slot = gimple_assign_lhs(computed);
        }
    } else if (!TYPE_P(*slot) && !DECL_P(*slot)) {
        return NULL_TREE;
    }
    *walk_subtrees = false;
    return NULL_TREE;
}

void global_replacer::replace_in(tree *operand) { walk_tree(operand, replace_global, this, NULL); }

} // namespace

bool pass_globals_as_arguments(lowered_loop *loop) {
    global_replacer replacer = {loop, NULL, false, NULL};
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
            for (unsigned i = 0; i < gimple_phi_num_args(replacer.statement = at.phi()); i++) {
                tree value = gimple_phi_arg_def(at.phi(), i);
                replacer.replace_in(&value);
                SET_PHI_ARG_DEF(at.phi(), i, value);
            }
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            gimple *statement = replacer.statement = gsi_stmt(at);
            for (unsigned i = 0; i < gimple_num_ops(statement); i++) replacer.replace_in(gimple_op_ptr(statement, i));
            if (gimple_assign_single_p(statement))
                gimple_assign_set_rhs_code(statement, TREE_CODE(gimple_assign_rhs1(statement)));
            update_stmt(statement);
        }
    }
    if (replacer.addresses)
        gsi_insert_seq_on_edge_immediate(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)), replacer.addresses);
    simplify_iteration();
    return !replacer.failed;
}

static bool has_fixed_offset(const memory_access &load) {
    poly_int64 offset;
    tree base = get_addr_base_and_unit_offset(load.reference, &offset);
    return base && TREE_OPERAND(base, 0) == ssa_default_def(cfun, load.root);
}

/* Formulas need pointers and integers.  A real is worth fetching only where that spares a buffer.  */
static bool is_worth_fetching(const lowered_loop *loop, const memory_access &load) {
    tree type = TREE_TYPE(load.reference);
    if (POINTER_TYPE_P(type)) return true;
    return loop->plan.arguments.length() < MOST_ARGUMENTS && int_size_in_bytes(type) <= 8 &&
           (INTEGRAL_TYPE_P(type) || (SCALAR_FLOAT_TYPE_P(type) && has_fixed_offset(load)));
}

/* Stores through other roots are for the runtime to rule out.  */
static bool can_fetch(const lowered_loop *loop, const memory_access &load, const vec<memory_access> &accesses) {
    if (!load.root || load.writes || !gimple_assign_load_p(load.statement) || gimple_has_volatile_ops(load.statement) ||
        loop->formulas.varies(load.address) || contains_bitfld_component_ref_p(load.reference) ||
        TREE_CODE(load.reference) == BIT_FIELD_REF || reverse_storage_order_for_component_p(load.reference) ||
        !is_worth_fetching(loop, load))
        return false;
    for (const memory_access &other : accesses) {
        if (other.statement == load.statement && &other != &load) return false; /* it has several roots */
        if (other.writes && other.root == load.root &&
            (!other.reference || refs_may_alias_p(load.reference, other.reference, false)))
            return false;
    }
    return true;
}

/* `image->pixels`, `image.pixels` or `width`.  */
static const char *name_of_load(const kernel_argument &base, tree reference) {
    if (TREE_CODE(reference) != COMPONENT_REF) {
        bool is_whole = base.variable && !AGGREGATE_TYPE_P(TREE_TYPE(base.variable));
        return ggc_strdup(ACONCAT((name_of(base.parameter), is_whole ? "" : "[...]", NULL)));
    }
    return ggc_strdup(
        ACONCAT((name_of(base.parameter), base.variable ? "." : "->", name_of(TREE_OPERAND(reference, 1)), NULL)));
}

static int argument_for_load(lowered_loop *loop, const memory_access &load) {
    tree type = TREE_TYPE(load.reference);
    for (const described_access &earlier : loop->accesses)
        if (earlier.address == load.address &&
            useless_type_conversion_p(type, TREE_TYPE(loop->plan.arguments[earlier.argument].parameter)))
            return earlier.argument;
    int base = argument_index(loop, load.root);
    int index = add_argument(loop, type, name_of_load(loop->plan.arguments[base], load.reference), SPAR_FROM_MEMORY);
    loop->plan.arguments[index].base = base;
    return index;
}

static void fetch(lowered_loop *loop, const memory_access &load) {
    int index = argument_for_load(loop, load);
    loop->accesses.safe_push({index, SPAR_FETCH, load.condition, load.address, load.size});
    gimple_stmt_iterator at = gsi_for_stmt(load.statement);
    unlink_stmt_vdef(load.statement);
    gsi_replace(&at, gimple_build_assign(gimple_assign_lhs(load.statement), value_of_argument(loop, index)), false);
}

/* A guard that seems to depend on data may depend on another load that can be fetched, so such loads wait: the host must
   not read what the loop would not.  Returns whether anything was fetched.  */
static bool fetch_some(lowered_loop *loop) {
    auto_vec<memory_access> accesses;
    {
        value_reader reader(loop->formulas, loop->parameters);
        find_accesses(reader, &accesses);
    }
    auto_vec<memory_access> ready, waiting;
    for (const memory_access &access : accesses)
        if (can_fetch(loop, access, accesses))
            (loop->formulas.depends_on_data(access.condition) ? waiting : ready).safe_push(access);
    if (ready.is_empty())
        for (const memory_access &load : waiting)
            if (gimple_bb(load.statement) == gimple_bb(waiting[0].statement)) ready.safe_push(load);
    for (const memory_access &load : ready)
        if (is_worth_fetching(loop, load)) fetch(loop, load);
    return !ready.is_empty();
}

void pass_invariant_loads_as_arguments(lowered_loop *loop) {
    for (int round = 0; round < MOST_FETCH_ROUNDS && fetch_some(loop); round++) simplify_iteration();
}
