/* For the analyses, a fallback keeps its name and its body, and starts with a switch that may call a variant instead.
   Afterwards it gets the code that chooses. */
#include "gcc-compat.h"

#include "emit/code.h"
#include "emit/records.h"
#include "roots.h"
#include "spar/abi-variant.h"
#include "variant/calls.h"
#include "variant/variant.h"

static auto_delete_vec<variant_plan> plans;

bool any_variant() {
    return !declared_variants().is_empty();
}

static variant_plan *plan_for(tree fallback) {
    for (variant_plan *plan : plans)
        if (plan->fallback == fallback)
            return plan;
    plans.safe_push(new variant_plan);
    plans.last()->fallback = fallback;
    return plans.last();
}

static void add_calls(variant_plan *plan) {
    plan->choice = keep(new_variable(integer_type_node, NULL));
    add_switch(plan, NULL_TREE);
}

static void hide_from_thread_sanitizer(tree function) {
    if (!(flag_sanitize & SANITIZE_THREAD))
        return;
    tree given = lookup_attribute("no_sanitize", DECL_ATTRIBUTES(function));
    unsigned hidden = SANITIZE_THREAD | (given ? tree_to_uhwi(TREE_VALUE(given)) : 0);
    add_attribute(function, "no_sanitize", build_int_cst(unsigned_type_node, hidden));
}

static void start_with(tree variable, tree value) {
    basic_block rest, block = new_entrance(&rest);
    emit_assign(block, variable, fold_convert(TREE_TYPE(variable), value));
    emit_goto(block, rest);
}

static void replace_body_with_call(tree callee) {
    basic_block unused, block = new_entrance(&unused);
    emit_goto(block, emit_call_of(callee));
}

static tree copy_current_function(const char *suffix) {
    repair_function();
    cgraph_node *original = cgraph_node::get(current_function_decl);
    cgraph_node *copy = original->create_version_clone_with_body(vNULL, NULL, NULL, NULL, NULL, suffix);
    copy->local = false; /* it is called through a pointer */
    return copy->decl;
}

/* The load is plain, since an atomic one would count as synchronisation, and bring data back from a device.  A thread that
   reads a stale zero only asks again. */
static void choose_by_switch(const variant_plan *plan, tree stored, tree asked) {
    basic_block rest, block = new_entrance(&rest);
    hide_from_thread_sanitizer(plan->fallback);
    emit_assign(block, plan->choice, fold_convert(integer_type_node, fold_convert(size_type_node, stored)));
    tree is_unchosen = compare(EQ_EXPR, plan->choice, integer_zero_node);
    emit_assign(emit_if(&block, is_unchosen), plan->choice, fold_convert(integer_type_node, asked));
    emit_goto(block, rest);
}

/* The function becomes one jump through a pointer, which callers in this file make themselves.  The pointer starts at a
   function that sets it. */
static void choose_by_pointer(const variant_plan *plan, tree asked) {
    start_with(plan->choice, build_int_cst(integer_type_node, SPAR_FALLBACK));
    auto_vec<tree> table;
    table.safe_push(null_pointer_node);
    table.safe_push(pointer_to_function(copy_current_function("fallback")));
    for (const declared_variant &given : plan->variants)
        table.safe_push(pointer_to_function(function_called(given.name)));
    tree chosen = declare_pointer("spar_chosen"),
         offset = build2(MULT_EXPR, sizetype, fold_convert(sizetype, asked), TYPE_SIZE_UNIT(ptr_type_node));
    hide_from_thread_sanitizer(plan->fallback);
    replace_body_with_call(chosen);
    start_with(chosen,
               object_at(fold_build_pointer_plus(pointer_to_words("spar_choices", table), offset), ptr_type_node));
    define_pointer(chosen, pointer_to_function(copy_current_function("first_call")));
    replace_body_with_call(chosen);
}

/* Data stays on a device only across direct calls.  A kernel, too, must meet those, to be told why it cannot make them. */
static void add_choice(variant_plan *plan, bool loops_leave_data) {
    tree stored = define_null_pointer("spar_choice");
    tree asked = build_call_to(runtime_function(RUNTIME_VARIANT_CHOOSE), {describe_variants(plan, stored)});
    if (loops_leave_data || !tree_versionable_function_p(plan->fallback))
        choose_by_switch(plan, stored, asked);
    else
        choose_by_pointer(plan, asked);
}

/* A static fallback that nothing calls is gone by now. */
template <typename visitor> static void in_each_fallback(visitor change) {
    location_t saved = input_location;
    for (variant_plan *plan : plans) {
        cgraph_node *node = cgraph_node::get(plan->fallback);
        if (!node || !node->has_gimple_body_p())
            continue;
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
        else {
            delete plans[i];
            plans.ordered_remove(i);
        }
    in_each_fallback(add_calls);
}

void add_variant_choices(bool loops_leave_data) {
    in_each_fallback([&](variant_plan *plan) { add_choice(plan, loops_leave_data); });
}
