/* The iteration's arguments, and the objects that must become pointers among them: globals, and whatever shares a pointer
   with memory of another address space.  */
#include "gcc-compat.h"

#include "effects/ranges/notes.h"
#include "emit/code.h"
#include "emit/records.h"
#include "loop/plan/plan.h"
#include "loop/plan/registry.h"
#include "options.h"
#include "roots.h"

enum { MOST_CONSTANT_BYTES = 16 << 10 }; /* OpenCL promises 64 KiB of constants in all */

tree append_parameter(tree type, const char *name) {
    tree parameter = build_decl(DECL_SOURCE_LOCATION(current_function_decl), PARM_DECL, get_identifier(name), type);
    DECL_ARG_TYPE(parameter) = type;
    DECL_CONTEXT(parameter) = current_function_decl;
    DECL_ARTIFICIAL(parameter) = TREE_USED(parameter) = true;
    DECL_ARGUMENTS(current_function_decl) = chainon(DECL_ARGUMENTS(current_function_decl), parameter);
    return parameter;
}

int add_argument(loop_plan *loop, tree type, const char *name, spar_source source) {
    int index = loop->kernel.arguments.length();
    /* GCC calls the pointer to a variable-length array `name.1`.  */
    const char *dot = strrchr(name, '.');
    if (dot && ISDIGIT(dot[1]))
        name = ggc_alloc_string(name, dot - name);
    tree parameter = append_parameter(TYPE_MAIN_VARIANT(type), name);
    loop->kernel.arguments.safe_push({.parameter = parameter, .source = source});
    loop->parameters.put(parameter, loop->formulas.make(SPAR_ARGUMENT, index, !TYPE_UNSIGNED(type)));
    return index;
}

kernel_argument &loop_plan::argument_for(const_tree parameter) {
    kernel_argument *argument = kernel.arguments.begin();
    while (argument != kernel.arguments.end() && argument->parameter != parameter)
        argument++;
    gcc_assert(argument != kernel.arguments.end());
    return *argument;
}

static tree find_address(tree *slot, int *, void *) {
    return TREE_CODE(*slot) == ADDR_EXPR ? *slot : NULL_TREE;
}

bool is_constant_table(tree decl) {
    if (!VAR_P(decl) || !TREE_READONLY(decl) || TREE_THIS_VOLATILE(decl) || !is_global_var(decl))
        return false;
    tree value = ctor_for_folding(decl);
    return value && value != error_mark_node && compare_tree_int(DECL_SIZE_UNIT(decl), MOST_CONSTANT_BYTES) <= 0 &&
           !walk_tree_without_duplicates(&value, find_address, NULL);
}

namespace {

struct object_replacer {
    loop_plan *loop;
    gimple *statement = NULL;
    gimple_seq addresses = NULL; /* for the start of the function */
    hash_set<tree> moved;        /* locals, constant tables and strings */
    hash_map<tree, int> arguments;

    bool needs_argument(tree node) {
        return (VAR_P(node) && is_global_var(node) && !is_constant_table(node)) || moved.contains(node);
    }
    void note_global(tree global);
    int add_pointer(tree object);
    tree pointer_to(tree object);
    void replace_all();
    bool find_misplaced();
};

void object_replacer::note_global(tree global) {
    bool is_for_pool = !loops_leave_data();
    if (DECL_THREAD_LOCAL_P(global) && is_for_pool && loop->vouched->covers(gimple_location(statement)))
        return;
    if (DECL_THREAD_LOCAL_P(global) && DECL_ARTIFICIAL(global) && !strncmp(name_of(global), "_ZGV", strlen("_ZGV")))
        return; /* C++'s guard of a variable that is reported itself */
    obstacle named = {.location = loop->location_of(statement), .decl = global};
    if (DECL_THREAD_LOCAL_P(global) || DECL_HARD_REGISTER(global))
        loop->thread_locals.safe_push(named);
    else if (loop->private_globals.contains(global))
        loop->hidden_privates.safe_push(named);
}

int object_replacer::add_pointer(tree object) {
    if (TREE_CODE(object) == STRING_CST)
        object = define_constant("string", object);
    bool is_local = VAR_P(object) && !is_global_var(object);
    if (VAR_P(object) && !is_local)
        note_global(object);
    int index =
        add_argument(loop, build_pointer_type(TREE_TYPE(object)), DECL_NAME(object) ? name_of(object) : "unnamed",
                     is_local ? SPAR_FROM_STORAGE : SPAR_FROM_ADDRESS);
    HOST_WIDE_INT size = int_size_in_bytes(TREE_TYPE(object));
    if (is_local)
        loop->kernel.storage.safe_push(
            {.argument = index, .size = size, .size_formula = loop->formulas.constant(size)});
    else
        loop->kernel.arguments[index].variable = keep(object);
    return index;
}

tree object_replacer::pointer_to(tree object) {
    if (!arguments.get(object))
        arguments.put(object, add_pointer(object));
    return loop->value_of_argument(*arguments.get(object));
}

tree replace_object(tree *slot, int *walk_subtrees, void *data) {
    object_replacer *replacer = static_cast<object_replacer *>(data);
    if (replacer->needs_argument(*slot)) {
        *slot = object_at(replacer->pointer_to(*slot), TREE_TYPE(*slot));
    } else if (TREE_CODE(*slot) == ADDR_EXPR && TREE_CODE(TREE_OPERAND(*slot, 0)) == FUNCTION_DECL) {
        if (options.gpu)
            *slot = replacer->pointer_to(TREE_OPERAND(*slot, 0));
    } else if (TREE_CODE(*slot) == ADDR_EXPR) {
        bool was_invariant = is_gimple_min_invariant(*slot);
        tree object = unshare_expr(TREE_OPERAND(*slot, 0));
        walk_tree(&object, replace_object, replacer, NULL);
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

void object_replacer::replace_all() {
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at))
            for (unsigned i = 0; i < gimple_phi_num_args(statement = at.phi()); i++) {
                tree value = gimple_phi_arg_def(at.phi(), i);
                walk_tree(&value, replace_object, this, NULL);
                SET_PHI_ARG_DEF(at.phi(), i, value);
            }
    for (gimple *each : statements_of(cfun)) {
        statement = each;
        for (unsigned i = 0; i < gimple_num_ops(statement); i++)
            if (!is_gimple_call(statement) || i != 1) /* the callee */
                walk_tree(gimple_op_ptr(statement, i), replace_object, this, NULL);
        if (gimple_assign_single_p(statement))
            gimple_assign_set_rhs_code(statement, TREE_CODE(gimple_assign_rhs1(statement)));
        update_stmt(statement);
    }
    if (addresses)
        gsi_insert_seq_on_edge_immediate(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)), addresses);
    addresses = NULL;
    simplify_iteration();
}

bool is_constant(tree object) {
    return TREE_CODE(object) == STRING_CST || (VAR_P(object) && is_global_var(object));
}

/* The pointers whose value on the host a statement needs: one that it stores or converts, or two that it compares.  */
void list_exposed(const gimple *statement, vec<tree> *pointers) {
    if (is_a<const gcond *>(statement))
        for (tree side : {gimple_cond_lhs(statement), gimple_cond_rhs(statement)})
            pointers->safe_push(side);
    if (!is_gimple_assign(statement) ||
        (!gimple_store_p(statement) && POINTER_TYPE_P(TREE_TYPE(gimple_assign_lhs(statement)))))
        return;
    for (unsigned i = 1; i < gimple_num_ops(statement); i++)
        if (is_gimple_val(gimple_op(statement, i)))
            pointers->safe_push(gimple_op(statement, i));
}

/* A pointer in OpenCL 1.2 has one address space, and a kernel's own copy of a constant is not where the host has it.
   So `fallback` moves to the memory that `given` is in:

       int fallback[3] = {0};
       const int *p = i < n ? given + 3 * i : fallback;

   A local stays if there are inner loops, since the items of a work-group would share it.  Returns whether it has found any more.  */
bool object_replacer::find_misplaced() {
    size_t before = moved.elements();
    auto_vec<gcall *> inner_loops;
    find_notes(NOTE_SHARE, &inner_loops);
    unsigned version;
    tree name;
    FOR_EACH_SSA_NAME (version, name, cfun) {
        gimple *definition = SSA_NAME_DEF_STMT(name);
        if (!POINTER_TYPE_P(TREE_TYPE(name)) || !definition ||
            !(is_a<gphi *>(definition) ||
              (is_gimple_assign(definition) && gimple_assign_rhs_code(definition) != POINTER_PLUS_EXPR)))
            continue;
        pointer_trace trace(name);
        bool is_mixed = !trace.roots.is_empty();
        for (tree object : trace.objects)
            is_mixed |= is_constant(object) != is_constant(trace.objects[0]);
        for (tree object : trace.objects)
            if (is_mixed && (is_constant(object) || (VAR_P(object) && inner_loops.is_empty())))
                moved.add(object);
    }
    for (gimple *each : statements_of(cfun)) {
        auto_vec<tree> pointers, constants;
        list_exposed(each, &pointers);
        bool meets_host = pointers.length() == 1;
        for (tree pointer : pointers) {
            if (!POINTER_TYPE_P(TREE_TYPE(pointer)))
                continue;
            pointer_trace trace(pointer);
            meets_host |= trace.untraced || !trace.roots.is_empty();
            for (tree object : trace.objects)
                if (is_constant(object))
                    constants.safe_push(object);
        }
        for (tree object : constants)
            if (meets_host)
                moved.add(object);
    }
    return moved.elements() > before;
}

} // namespace

void pass_globals_as_arguments(loop_plan *loop) {
    object_replacer replacer;
    replacer.loop = loop;
    do
        replacer.replace_all();
    while (options.gpu && replacer.find_misplaced());
}
