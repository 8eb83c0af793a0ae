/* A fallback keeps its name and its body, and starts with a switch that may call a variant instead.  Direct calls cost no
   more than one through a pointer, and leave the variants open to every analysis: data can stay on a device across them. */
#include "gcc-compat.h"

#include "emit/code.h"
#include "emit/records.h"
#include "roots.h"
#include "spar/abi-variant.h"
#include "variant/plan.h"
#include "variant/variant.h"

static auto_delete_vec<variant_plan> plans;

bool any_variant() { return !declared_variants().is_empty(); }

bool takes_part_in_choice(tree function) {
    for (const variant_plan *plan : plans)
        if (DECL_ORIGIN(function) == plan->fallback) return true;
    return function == runtime_function(RUNTIME_VARIANT_CHOOSE);
}

static variant_plan *plan_for(tree fallback) {
    for (variant_plan *plan : plans)
        if (plan->fallback == fallback) return plan;
    plans.safe_push(new variant_plan);
    plans.last()->fallback = fallback;
    return plans.last();
}

/* Returns an empty block that runs first, and leads nowhere yet. */
static basic_block new_entrance(basic_block *old_entrance) {
    basic_block block = split_edge(single_succ_edge(ENTRY_BLOCK_PTR_FOR_FN(cfun)));
    *old_entrance = single_succ(block);
    remove_edge(single_succ_edge(block));
    return block;
}

/* The gimplifier would read a parameter that a nested function uses from a frame that is not filled yet. */
static tree value_as_passed(basic_block block, tree parameter) {
    if (!is_gimple_reg_type(TREE_TYPE(parameter))) return parameter;
    tree value = new_variable(TYPE_MAIN_VARIANT(TREE_TYPE(parameter)), NULL);
    gimple_stmt_iterator end = gsi_last_bb(block);
    gsi_insert_after(&end, gimple_build_assign(value, parameter), GSI_NEW_STMT);
    return value;
}

static basic_block emit_call_of(tree variant, tree fallback) {
    basic_block block = new_block();
    auto_vec<tree> arguments;
    for (tree parameter = DECL_ARGUMENTS(fallback); parameter; parameter = DECL_CHAIN(parameter))
        arguments.safe_push(value_as_passed(block, parameter));
    gcall *call = gimple_build_call_vec(variant, arguments);
    tree type = TREE_TYPE(TREE_TYPE(fallback));
    bool returns = !gimple_call_noreturn_p(call) && !TREE_THIS_VOLATILE(fallback);
    bool is_in_memory = returns && aggregate_value_p(DECL_RESULT(fallback), TREE_TYPE(fallback));
    tree result = VOID_TYPE_P(type) || !returns ? NULL_TREE
                  : is_in_memory                ? DECL_RESULT(fallback)
                                                : new_variable(type, NULL);
    gimple_call_set_return_slot_opt(call, is_in_memory);
    gimple_call_set_lhs(call, result);
    gimple_set_location(call, input_location);
    gimple_set_block(call, DECL_INITIAL(fallback));
    gimple_call_set_ctrl_altering(call, gimple_call_noreturn_p(call));
    gimple_stmt_iterator end = gsi_last_bb(block);
    gsi_insert_after(&end, call, GSI_NEW_STMT);
    if (returns) {
        gsi_insert_after(&end, gimple_build_return(result), GSI_NEW_STMT);
        make_single_succ_edge(block, EXIT_BLOCK_PTR_FOR_FN(cfun), 0);
    } else if (!gimple_call_noreturn_p(call)) {
        emit_statement(block, build_call_expr(builtin_decl_explicit(BUILT_IN_TRAP), 0));
    }
    return block;
}

/* By default the switch goes on with the function's body; or, in place of it, calls `own_body`. */
static void add_switch(const variant_plan *plan, tree own_body) {
    basic_block body, entrance = new_entrance(&body);
    auto_vec<switch_case> cases;
    for (const declared_variant &given : plan->variants)
        cases.safe_push(
            {int(SPAR_FIRST_VARIANT + cases.length()), emit_call_of(function_called(given.name), plan->fallback)});
    basic_block own = own_body ? emit_call_of(own_body, plan->fallback) : new_block();
    if (!own_body) emit_goto(own, body);
    emit_switch(entrance, plan->choice, cases, own);
}

static void add_calls(variant_plan *plan) {
    plan->choice = keep(new_variable(integer_type_node, NULL));
    add_switch(plan, NULL_TREE);
}

static void add_attribute(tree function, const char *name, tree value = NULL_TREE) {
    DECL_ATTRIBUTES(function) = tree_cons(get_identifier(name), value, DECL_ATTRIBUTES(function));
}

static void hide_from_thread_sanitizer(tree function) {
    tree given = lookup_attribute("no_sanitize", DECL_ATTRIBUTES(function));
    unsigned hidden = SANITIZE_THREAD | (given ? tree_to_uhwi(TREE_VALUE(given)) : 0);
    add_attribute(function, "no_sanitize", build_int_cst(unsigned_type_node, hidden));
}

static void forbid_inlining(tree function) {
    if (lookup_attribute("always_inline", DECL_ATTRIBUTES(function))) return;
    DECL_UNINLINABLE(function) = true;
    add_attribute(function, "noinline");
}

/* A copy of the current function that starts by setting the choice. */
static tree copy_with_choice(const variant_plan *plan, tree choice, const char *suffix) {
    basic_block rest, block = new_entrance(&rest);
    emit_assign(block, plan->choice, choice);
    emit_goto(block, rest);
    repair_function();
    cgraph_node *copy =
        cgraph_node::get(plan->fallback)->create_version_clone_with_body(vNULL, NULL, NULL, NULL, NULL, suffix);
    forbid_inlining(copy->decl);
    return copy->decl;
}

/* With its own body and the first call moved out, the function has only tail calls, and so needs no frame.

   The load is plain, since an atomic one would count as synchronisation, and bring data back from a device.  A thread that
   reads a stale zero only asks again. */
static void add_choice(variant_plan *plan) {
    tree stored = define_null_pointer("spar_choice"), first_call = NULL_TREE;
    tree asked = fold_convert(
        integer_type_node, build_call_to(runtime_function(RUNTIME_VARIANT_CHOOSE), {describe_variants(plan, stored)}));
    bool gains = opt_for_fn(plan->fallback, optimize) || flag_sanitize & SANITIZE_THREAD;
    if (gains && tree_versionable_function_p(plan->fallback)) {
        for (const declared_variant &given : plan->variants) forbid_inlining(function_called(given.name));
        tree own_body = copy_with_choice(plan, build_int_cst(integer_type_node, SPAR_FALLBACK), "fallback");
        add_switch(plan, own_body);
        first_call = copy_with_choice(plan, asked, "first_call");
        add_switch(plan, own_body);
        add_attribute(first_call, "cold");
    }
    basic_block rest, block = new_entrance(&rest);
    emit_assign(block, plan->choice, fold_convert(integer_type_node, fold_convert(size_type_node, stored)));
    tree is_unchosen = compare(EQ_EXPR, plan->choice, integer_zero_node);
    if (first_call) {
        emit_branch(block, is_unchosen, emit_call_of(first_call, plan->fallback), rest);
    } else {
        emit_assign(emit_if(&block, is_unchosen), plan->choice, asked);
        emit_goto(block, rest);
    }
    if (flag_sanitize & SANITIZE_THREAD) hide_from_thread_sanitizer(plan->fallback);
}

/* A static fallback that nothing calls is gone by now. */
static void in_each_fallback(void (*change)(variant_plan *)) {
    location_t saved = input_location;
    for (variant_plan *plan : plans) {
        cgraph_node *node = cgraph_node::get(plan->fallback);
        if (!node || !node->has_gimple_body_p()) continue;
        push_cfun(DECL_STRUCT_FUNCTION(plan->fallback));
        input_location = DECL_SOURCE_LOCATION(plan->fallback);
        change(plan);
        repair_function();
        pop_cfun();
    }
    input_location = saved;
}

void add_variant_calls() {
    for (const declared_variant &given : declared_variants())
        plan_for(function_called(given.fallback_name))->variants.safe_push(given);
    for (unsigned i = 0; i < plans.length();)
        if (check_variants(plans[i]))
            i++;
        else
            delete plans[i], plans.ordered_remove(i);
    in_each_fallback(add_calls);
}

void add_variant_choices() { in_each_fallback(add_choice); }
