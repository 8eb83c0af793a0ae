/* Where SPar runs among GCC's passes. */
#include "gcc-compat.h"

#include "emit/checks.h"
#include "emit/clean-ups.h"
#include "emit/interposers.h"
#include "effects/summaries/summaries.h"
#include "emit/tuning.h"
#include "emit/waiting-calls.h"
#include "graph/graph.h"
#include "loop/loop.h"
#include "loop/plan/errno.h"
#include "mpi/symbols.h"
#include "opencl/float-flags.h"
#include "opencl/opencl.h"
#include "options.h"
#include "passes.h"
#include "residency/residency.h"
#include "schedule/interior.h"
#include "simd/simd.h"
#include "stream/stream.h"
#include "syntax/annotation.h"
#include "syntax/codecs.h"
#include "twins/twins.h"
#include "variant/variant.h"
#include "emit/clause-globals.h"
#include "emit/cxx.h"
#include "openmp/trials.h"
#include "profile/profile.h"
#include "loop/plan/as-stream.h"
#include "effects/reporting-main.h"
#include "stream/shape/standard-input.h"

static bool has_work() {
    return any_annotation() || any_codec() || any_variant() || any_graph() || options.mpi;
}

namespace {

class whole_file_pass : public simple_ipa_opt_pass {
  public:
    whole_file_pass(const char *pass_name, void (*work)(), bool (*is_needed)() = has_work)
        : simple_ipa_opt_pass(describe(pass_name), g), work(work), is_needed(is_needed) {}

    bool gate(function *) final override {
        return is_needed() && !seen_error();
    }

    unsigned execute(function *) final override {
        bitmap_obstack_initialize(NULL);
        gimple_register_cfg_hooks();
        work();
        bitmap_obstack_release(NULL);
        return 0;
    }

  private:
    static pass_data describe(const char *pass_name) {
        return {SIMPLE_IPA_PASS, pass_name, OPTGROUP_NONE, TV_PLUGIN_RUN, 0, 0, 0, 0, 0};
    }

    void (*work)();
    bool (*is_needed)();
};

} // namespace

/* Loops go first: a stream then sees a marked loop as a call, and may copy it into any part. */
static void lower_annotations() {
    if (!check_codecs())
        return;
    if (lang_GNU_CXX()) {
        mark_reporting_main();
        prepare_cxx_functions();
    }
    pass_clause_globals();
    if (seen_error())
        return;
    add_variant_calls();
    take_stdin_in_turn();
    note_use_of_float_flags();
    summarize_file();
    announce_errno_watcher();
    if (options.mpi)
        survey_symbols();
    describe_graphs();
    lower_marked_loops();
    if (!seen_error())
        lower_streams();
    end_rehearsal();
    if (options.serial && !seen_error())
        restore_stdin();
    if (lang_GNU_CXX() && !seen_error()) {
        restore_landing_pads();
        watch_iostreams();
    }
    if (!seen_error())
        add_variant_choices(loops_leave_data());
    if (options.mpi && !seen_error())
        emit_symbols();
    if (!seen_error())
        emit_interposer_needs();
    if (!seen_error())
        emit_summaries();
    if (!seen_error())
        mark_iteration_starts();
}

static void only_summarize() {
    end_trial();
    if (lang_GNU_CXX())
        mark_reporting_main();
    note_use_of_float_flags();
    summarize_file();
    announce_errno_watcher();
    emit_summaries();
}

/* Under -flto, a file serves the kernels of others even if it has no annotation. */
static bool serves_kernels() {
    return options.gpu && flag_generate_lto;
}

static void finish_annotations() {
    if (!any_annotation())
        end_trial();
    if (!any_annotation() && !serves_kernels())
        return;
    bool leaves_data = loops_leave_data(), has_ranks = any_loop_is_distributed();
    add_forms_of_stages(leaves_data);
    if (!leaves_data)
        add_wide_stages();
    if (serves_kernels())
        export_device_functions();
    finish_marked_loops();

    if ((leaves_data || serves_kernels()) && !seen_error())
        keep_data_resident(has_ranks);
    if (!seen_error())
        emit_interposer_needs();
}

static void add_pass(const char *plugin, opt_pass *pass, pass_positioning_ops position, const char *reference) {
    register_pass_info info = {pass, reference, 1, position};
    register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, NULL, &info);
}

/* After an error GCC builds no SSA form, yet would still run some passes that need it. */
static void stop_after_errors(void *gate, void *) {
    if (seen_error() && has_work() && current_pass->type == SIMPLE_IPA_PASS)
        *static_cast<bool *>(gate) = false;
}

void register_passes(const char *plugin) {

    add_pass(plugin, new whole_file_pass("*spar_summaries", only_summarize, [] { return !has_work(); }),
             PASS_POS_INSERT_BEFORE, "*free_lang_data");

    register_callback(plugin, PLUGIN_OVERRIDE_GATE, stop_after_errors, NULL);
    register_callback(plugin, PLUGIN_OVERRIDE_GATE, skip_warnings_in_twins, NULL);
    /* Here every body has a CFG and none is in SSA form. */
    add_pass(plugin, new whole_file_pass("spar", lower_annotations), PASS_POS_INSERT_BEFORE, "*free_lang_data");
    /* Here scalar evolution works, even at -O0. */
    add_pass(plugin,
             new whole_file_pass("spar_kernels", finish_annotations, [] { return has_work() || serves_kernels(); }),
             PASS_POS_INSERT_AFTER, "build_ssa_passes");
    add_pass(plugin, new whole_file_pass("spar_twins", add_twins, [] { return !checked_loops().is_empty(); }),
             PASS_POS_INSERT_AFTER, "opt_local_passes");
    add_pass(plugin, new whole_file_pass("spar_profile", profile_loops, [] { return options.suggests; }),
             PASS_POS_INSERT_BEFORE, "opt_local_passes");
    if (options.suggests)
        register_callback(plugin, PLUGIN_PRE_GENERICIZE, label_loops, NULL);
    add_pass(plugin, make_tuning_pass(), PASS_POS_INSERT_BEFORE, "cdce");
    add_pass(plugin, make_taps_pass(), PASS_POS_INSERT_BEFORE, "cunrolli");
    add_pass(plugin, make_interior_pass(), PASS_POS_INSERT_BEFORE, FIRST_THREADING_PASS);
    register_tuning(plugin);
    register_waiting_calls(plugin);
}
