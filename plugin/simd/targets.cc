#include "gcc-compat.h"

#include "simd/targets.h"
#include "emit/checks.h"
#include "emit/tuning.h"

#if defined TARGET_AVX512F
static const instruction_set SETS[] = {
    {SPAR_AVX2, "avx2", "avx2,fma,bmi,bmi2", 256, 16, false, true},
    {SPAR_AVX512, "avx512", "avx512f,avx512vl,avx512bw,avx512dq,fma,bmi,bmi2,prefer-vector-width=512", 512, 32, true,
     true},
};

const instruction_set *set_for_bytes() {
    static const instruction_set set = {
        SPAR_AVX512_VBMI,
        "vbmi",
        "avx512f,avx512vl,avx512bw,avx512dq,avx512vbmi,fma,bmi,bmi2,prefer-vector-width=512",
        512,
        32,
        true,
        true};
    return &set;
}

static bool has_vectors() {
    return TARGET_64BIT && TARGET_SSE2 && TARGET_SSE_MATH && !TARGET_X32;
}

bool is_built_for(const instruction_set &set) {
    return set.level == SPAR_AVX2 ? TARGET_AVX2 : TARGET_AVX512F;
}

/* With the user's own -march=native, masks may be in those registers whatever the width.  */
static bool can_use(const instruction_set &set) {
    return set.has_mask_registers || !TARGET_AVX512F;
}
#else
static const instruction_set SETS[] = {{SPAR_BASELINE, "lanes", NULL, 128, 32, false, false}};

const instruction_set *set_for_bytes() {
    return NULL;
}

static bool has_vectors() {
#ifdef AARCH64_FL_SIMD
    return TARGET_SIMD && POINTER_SIZE == 64 && !BYTES_BIG_ENDIAN;
#else
    return false;
#endif
}

bool is_built_for(const instruction_set &) {
    return true;
}

static bool can_use(const instruction_set &) {
    return true;
}
#endif

void list_instruction_sets(tree function, vec<const instruction_set *> *sets) {
    if (!has_vectors() || lookup_attribute("target", DECL_ATTRIBUTES(function)))
        return;
    for (const instruction_set &set : SETS)
        if (can_use(set))
            sets->safe_push(&set);
}

bool may_round_otherwise(tree function) {
    return opt_for_fn(function, flag_associative_math) || opt_for_fn(function, flag_reciprocal_math) ||
           (opt_for_fn(function, flag_fp_contract_mode) == FP_CONTRACT_FAST &&
            direct_internal_fn_supported_p(IFN_FMA, double_type_node, OPTIMIZE_FOR_SPEED));
}

/* A set may have fused instructions that the plain build lacks.  */
template <typename changer>
static void set_flags(tree function, tree model, const instruction_set *set, changer change) {
    gcc_options chosen = global_options, given = global_options_set;
    cl_optimization_restore(&chosen, &given, opts_for_fn(model));
    if (!direct_internal_fn_supported_p(IFN_FMA, double_type_node, OPTIMIZE_FOR_SPEED))
        chosen.x_flag_fp_contract_mode = FP_CONTRACT_OFF;
    change(chosen);
    tree flags = build_optimization_node(&chosen, &given);
    DECL_FUNCTION_SPECIFIC_OPTIMIZATION(function) = flags;
    if (!set || !set->attribute)
        return;
    tree arguments = build_tree_list(NULL_TREE, build_string(strlen(set->attribute) + 1, set->attribute));
    add_attribute(function, "target", arguments);
    bool is_valid = targetm.target_option.valid_attribute_p(function, NULL_TREE, arguments, 0);
    gcc_assert(is_valid);
    DECL_FUNCTION_SPECIFIC_OPTIMIZATION(function) = flags;
}

static cgraph_node *copy_for(tree function, tree model, const instruction_set &set) {
    tree attributes = DECL_ATTRIBUTES(function);
    DECL_ATTRIBUTES(function) = NULL_TREE; /* they forbid GCC's own clones */
    cgraph_node *copy =
        cgraph_node::get(function)->create_version_clone_with_body(vNULL, NULL, NULL, NULL, NULL, set.name);
    DECL_ATTRIBUTES(function) = attributes;
    if (!copy)
        return NULL;
    DECL_ATTRIBUTES(copy->decl) = attributes;
    set_flags(copy->decl, model, &set, [](gcc_options &) {});
    return copy;
}

tree clone_for(tree function, const instruction_set &set) {
    bool was_ignored = DECL_IGNORED_P(function);
    DECL_IGNORED_P(function) = true; /* it came too late to have debug information that a clone could refer to */
    cgraph_node *copy = copy_for(function, function, set);
    DECL_IGNORED_P(function) = was_ignored;
    if (!copy)
        return NULL_TREE;
    DECL_IGNORED_P(copy->decl) = was_ignored;
    DECL_ABSTRACT_ORIGIN(copy->decl) = NULL_TREE;
    BLOCK_ABSTRACT_ORIGIN(DECL_INITIAL(copy->decl)) = NULL_TREE;
    note_copy_of_runner(copy->decl);
    copy->local = false;
    copy->force_output = true;
    return copy->decl;
}

tree clone_callee_for(tree function, tree caller, const instruction_set &set) {
    cgraph_node *copy = copy_for(function, caller, set);
    if (copy && !is_tuned(copy->decl))
        mark_as_tuned(copy->decl);
    return copy ? copy->decl : NULL_TREE;
}

static void spare_effort(gcc_options &flags) {
    flags.x_flag_trapping_math = false;
    flags.x_flag_tree_loop_vectorize = flags.x_flag_tree_slp_vectorize = false;
    flags.x_flag_peel_loops = flags.x_flag_cunroll_grow_size = flags.x_flag_unswitch_loops = flags.x_flag_split_loops =
        false;
    flags.x_flag_tree_pre = flags.x_flag_tree_partial_pre = flags.x_flag_code_hoisting =
        flags.x_flag_predictive_commoning = false;
    flags.x_flag_tree_vrp = flags.x_flag_thread_jumps = flags.x_flag_tree_dom = flags.x_flag_tree_reassoc = false;
    flags.x_flag_version_loops_for_strides = flags.x_flag_tree_loop_distribute_patterns =
        flags.x_flag_tree_loop_distribution = false;
    flags.x_flag_loop_interchange = flags.x_flag_unroll_jam = flags.x_flag_tree_sink = flags.x_flag_tree_loop_ivcanon =
        false;
    flags.x_flag_gcse = flags.x_flag_cse_follow_jumps = flags.x_flag_rerun_cse_after_loop =
        flags.x_flag_tree_tail_merge = false;
    flags.x_flag_schedule_insns_after_reload = flags.x_flag_store_merging = flags.x_flag_tree_bit_ccp = false;
    flags.x_flag_var_tracking_assignments = flags.x_flag_crossjumping = flags.x_flag_ipa_icf_functions = false;
    flags.x_flag_tree_dse = flags.x_flag_dse = flags.x_flag_ipa_modref = flags.x_flag_ipa_sra =
        flags.x_flag_optimize_strlen = false;
}

tree begin_function(tree model, const char *suffix, const instruction_set *set, unsigned parameter_count) {
    auto_vec<tree> types;
    while (types.length() < parameter_count)
        types.safe_push(ptr_type_node);
    location_t location = DECL_SOURCE_LOCATION(model);
    tree function = build_decl(location, FUNCTION_DECL, clone_function_name_numbered(model, suffix),
                               build_function_type_array(void_type_node, parameter_count, types.address()));
    TREE_STATIC(function) = TREE_USED(function) = DECL_ARTIFICIAL(function) = DECL_UNINLINABLE(function) = true;
    DECL_RESULT(function) = build_decl(location, RESULT_DECL, NULL_TREE, void_type_node);
    DECL_CONTEXT(DECL_RESULT(function)) = function;
    DECL_INITIAL(function) = make_node(BLOCK);
    BLOCK_SUPERCONTEXT(DECL_INITIAL(function)) = function;
    DECL_ATTRIBUTES(function) =
        make_attribute("noipa", "", make_attribute("noinline", "", make_attribute("noclone", "", NULL_TREE)));
    for (unsigned i = 0; i < parameter_count; i++) {
        tree parameter = build_decl(location, PARM_DECL, NULL_TREE, ptr_type_node);
        DECL_ARG_TYPE(parameter) = ptr_type_node;
        DECL_CONTEXT(parameter) = function;
        DECL_ARTIFICIAL(parameter) = TREE_USED(parameter) = true;
        DECL_ARGUMENTS(function) = chainon(DECL_ARGUMENTS(function), parameter);
    }
    set_flags(function, model, set, spare_effort);
    push_struct_function(function);
    init_tree_ssa(cfun);
    cfun->debug_nonbind_markers = false; /* or a debugger would find no line to stop at */
    cfun->function_start_locus = cfun->function_end_locus = location;
    return function;
}

void finish_function(gimple_seq code) {
    tree function = current_function_decl;
    gimple_seq_add_stmt(&code, gimple_build_return(NULL_TREE));
    for (gimple_stmt_iterator at = gsi_start(code); !gsi_end_p(at); gsi_next(&at))
        gimple_set_no_warning(gsi_stmt(at), true);
    gimple_set_body(function, gimple_seq_alloc_with_stmt(gimple_build_bind(NULL_TREE, code, DECL_INITIAL(function))));
    cfun->curr_properties |= PROP_gimple_any;
    pop_cfun();
    cgraph_node::add_new_function(function, false);
    cgraph_node::get(function)->force_output = true;
}
