#include "gcc-compat.h"

#include "emit/tuning.h"
#include "options.h"
#include "syntax/stages.h"

namespace {

const char TUNED[] = "spar tuned", IGNORES_ERRNO[] = "spar no errno";

/* Large enough for a body that is one call of a function of a page or so.  */
const int INLINED_INSTRUCTIONS = 400;

/* Enough for a stencil that reads nine planes and writes nine.  */
const int OVERLAP_TESTS = 160;

bool is_on_command_line(size_t option) {
    for (unsigned i = 0; i < save_decoded_options_count; i++)
        if (save_decoded_options[i].opt_index == option)
            return true;
    return false;
}

/* The test for errno keeps a loop with sqrt from being vectorised.  Turning off flag_errno_math instead
   would forbid inlining.  */
bool drop_errno(gimple_stmt_iterator *place) {
    gcall *call = dyn_cast<gcall *>(gsi_stmt(*place));
    if (!call || !gimple_call_lhs(call) || !gimple_call_builtin_p(call, BUILT_IN_NORMAL) || stmt_ends_bb_p(call) ||
        replacement_internal_fn(call) != IFN_SQRT)
        return false;
    gcall *bare = gimple_build_call_internal(IFN_SQRT, 1, gimple_call_arg(call, 0));
    gimple_call_set_lhs(bare, gimple_call_lhs(call));
    gimple_call_set_nothrow(bare, true);
    tree old_memory = gimple_vdef(call);
    unlink_stmt_vdef(call);
    gsi_replace(place, bare, false);
    if (old_memory && TREE_CODE(old_memory) == SSA_NAME)
        release_ssa_name(old_memory);
    return true;
}

/* Unrolled and vectorised code has paths that never run, and these warnings take them for real.  The user's own flags
   would not have made them, and the earlier passes have had their say.  */
struct {
    bool are_muted;
    int bounds, overflow, overread;
} late_warnings;

void mute_late_warnings() {
    late_warnings = {.are_muted = true,
                     .bounds = warn_array_bounds,
                     .overflow = warn_stringop_overflow,
                     .overread = warn_stringop_overread};
    warn_array_bounds = warn_stringop_overflow = warn_stringop_overread = 0;
}

void restore_late_warnings(void *, void *) {
    if (!late_warnings.are_muted)
        return;
    late_warnings.are_muted = false;
    warn_array_bounds = late_warnings.bounds;
    warn_stringop_overflow = late_warnings.overflow;
    warn_stringop_overread = late_warnings.overread;
}

class tuning_pass : public gimple_opt_pass {
  public:
    tuning_pass()
        : gimple_opt_pass({GIMPLE_PASS, "spar_tuning", OPTGROUP_NONE, TV_PLUGIN_RUN, PROP_ssa, 0, 0, 0, 0}, g) {}

    bool gate(function *code) final override {
        return is_tuned(code->decl);
    }

    unsigned execute(function *code) final override {
        mute_late_warnings();
        if (!lookup_attribute(IGNORES_ERRNO, DECL_ATTRIBUTES(code->decl)))
            return 0;
        bool has_changed = false;
        basic_block block;
        FOR_EACH_BB_FN (block, code)
            for (gimple_stmt_iterator place = gsi_start_bb(block); !gsi_end_p(place); gsi_next(&place))
                has_changed |= drop_errno(&place);
        return has_changed ? TODO_update_ssa : 0;
    }
};

/* Where GCC may reorder sums or fuse products, other optimisations would round otherwise than the plain build.  */
bool rounds_freely(tree function) {
    bool may_fuse = opt_for_fn(function, flag_fp_contract_mode) == FP_CONTRACT_FAST &&
                    (direct_internal_fn_supported_p(IFN_FMA, double_type_node, OPTIMIZE_FOR_SPEED) ||
                     lookup_attribute("target", DECL_ATTRIBUTES(function)) ||
                     lookup_attribute("target_clones", DECL_ATTRIBUTES(function)));
    return may_fuse || opt_for_fn(function, flag_associative_math);
}

/* These are the loop optimisations of -O3, unless the user has chosen.  At -O2, GCC vectorises only where no trip is left
   over and no overlap test is needed, and does not unroll a short inner loop over a constant table.  */
void tune(tree function) {
    gcc_options chosen = global_options, given = global_options_set;
    cl_optimization_restore(&chosen, &given, opts_for_fn(function));
    if (!options.tunes || chosen.x_optimize < 2 || chosen.x_optimize_size)
        return;
#define UNLESS_GIVEN(option, value) (chosen.x_##option = given.x_##option ? chosen.x_##option : (value))
    if (!is_on_command_line(OPT_ftree_vectorize))
        UNLESS_GIVEN(flag_tree_loop_vectorize, true);
    UNLESS_GIVEN(flag_vect_cost_model, VECT_COST_MODEL_DYNAMIC);
    UNLESS_GIVEN(flag_peel_loops, true);
    UNLESS_GIVEN(flag_cunroll_grow_size, chosen.x_flag_peel_loops || chosen.x_flag_cunroll_grow_size);
    UNLESS_GIVEN(flag_unswitch_loops, true);
    UNLESS_GIVEN(flag_split_loops, true);
    UNLESS_GIVEN(flag_tree_partial_pre, true);
    UNLESS_GIVEN(flag_predictive_commoning, true);
    UNLESS_GIVEN(flag_version_loops_for_strides, true);
    if (!rounds_freely(function)) {
        UNLESS_GIVEN(param_max_inline_insns_auto, INLINED_INSTRUCTIONS);
        UNLESS_GIVEN(param_max_inline_insns_single, INLINED_INSTRUCTIONS);
    }
    UNLESS_GIVEN(param_vect_max_version_for_alias_checks, OVERLAP_TESTS);
#undef UNLESS_GIVEN
    DECL_FUNCTION_SPECIFIC_OPTIMIZATION(function) = build_optimization_node(&chosen, &given);
    add_attribute(function, TUNED);
}

} // namespace

bool is_tuned(tree function) {
    return lookup_attribute(TUNED, DECL_ATTRIBUTES(function));
}

void mark_as_tuned(tree function) {
    add_attribute(function, TUNED);
}

bool is_tunable(tree function) {
    bool is_instrumented = flag_sanitize || flag_sanitize_coverage || profile_arc_flag || flag_test_coverage ||
                           profile_flag || flag_instrument_function_entry_exit;
    return is_tuned(function) && !is_instrumented && opt_for_fn(function, flag_tree_loop_vectorize) &&
           !opt_for_fn(function, flag_trapv) && !opt_for_fn(function, flag_non_call_exceptions) &&
           !opt_for_fn(function, flag_rounding_math) && !opt_for_fn(function, flag_signaling_nans);
}

void tune_runner(tree function, bool keeps_errno) {
    tune(function);
    if (!keeps_errno)
        add_attribute(function, IGNORES_ERRNO);
}

void tune_stage(tree function) {
    if (!rounds_freely(function) && !lookup_attribute("optimize", DECL_ATTRIBUTES(function)))
        tune(function);
}

static void tune_defined_stages(void *, void *) {
    if (options.serial || seen_error())
        return;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
        if (is_stage(node->decl))
            tune_stage(node->decl);
}

/* Arithmetic that has sunk into a branch might trap, so GCC would not take it out again to vectorise.  */
static void put_off_sinking(void *gate, void *) {
    if (cfun && current_pass->name && strcmp(current_pass->name, "sink") == 0 && is_tuned(cfun->decl) &&
        !(cfun->curr_properties & PROP_loop_opts_done))
        *static_cast<bool *>(gate) = false;
}

opt_pass *make_tuning_pass() {
    return new tuning_pass;
}

void register_tuning(const char *plugin) {
    register_callback(plugin, PLUGIN_ALL_IPA_PASSES_START, tune_defined_stages, NULL);
    register_callback(plugin, PLUGIN_OVERRIDE_GATE, put_off_sinking, NULL);
    register_callback(plugin, PLUGIN_ALL_PASSES_END, restore_late_warnings, NULL);
}
