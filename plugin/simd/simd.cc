#include "gcc-compat.h"

#include "emit/abi.h"
#include "emit/tuning.h"
#include "loop/lower/lower.h"
#include "loop/lower/spares.h"
#include "loop/plan/backends.h"
#include "schedule/borders.h"
#include "simd/emitter.h"
#include "simd/guard.h"
#include "simd/simd.h"
#include "stream/lower/spares.h"

/* From this gain up, the model is trusted, and nothing is timed.  */
static const double CLEAR_GAIN = 2.5, CLEAR_GAIN_OF_TILE = 1.5;

static tree describe_form(tree function, const instruction_set *set, lane_region *lanes) {
    tile_shape shape = {1, 1, 1};
    unsigned level = 0, grain = 0;
    bool shares_rows = false;
    if (lanes) {
        shape = shape_for(*lanes, *set);
        shares_rows = lanes->rows && lanes->rows->is_marked;
        if (shares_rows || lanes->lanes->is_marked) {
            level = (shares_rows ? lanes->rows : lanes->lanes)->depth - 1;
            grain = shares_rows ? shape.rows : shape.lanes * shape.parts;
        }
    }
    return abi_constant<spar_form>({
        {&spar_form::run, pointer_to_function(function)},
        {&spar_form::instructions, abi_number(set ? set->level : SPAR_BASELINE)},
        {&spar_form::is_rearranged, abi_number(lanes != NULL)},
        {&spar_form::level, abi_number(level)},
        {&spar_form::grain, abi_number(grain)},
        {&spar_form::lanes, abi_number(shape.lanes)},
        {&spar_form::likes_long_runs, abi_number(shares_rows)},
    });
}

static tree write_form(const schedule &plan, tree model, const instruction_set &set) {
    function *source = cfun;
    tree made = begin_function(model, ACONCAT((set.name, "_lanes", NULL)), &set, 4);
    emitter out(plan.nest, source, &set);
    out.location = DECL_SOURCE_LOCATION(model);
    out.emit_invariants();
    out.emit_nodes(plan.root);
    finish_function(out.code);
    return made;
}

/* GCC's own vectors hold more bytes or halves than lanes do, and it does better to unroll a loop of a few trips.
   Where lanes gather for the sake of a border, the loop as it is written has an interior that need not.  */
static bool is_clearly_best(const schedule &plan, const lane_region &dearest) {
    double gain = plan.cost_as_written / plan.cost;
    const double FEW_TRIPS = 8;
    bool is_plain = true, is_wide = true, is_short = true;
    for (lane_region *lanes : plan.regions) {
        if (lanes->is_scattered && may_test_border(lanes->lanes->original))
            return false;
        is_plain &= lanes->is_plain;
        is_short &= trips_of(lanes->lanes) < FEW_TRIPS;
        for_each_place(plan.nest, lanes->head,
                       [&](const memory_use *access) { is_wide &= access->size >= 4 || lanes->has_inner_loops; });
    }
    return is_wide && ((is_plain && !is_short) || gain >= (dearest.rows ? CLEAR_GAIN_OF_TILE : CLEAR_GAIN));
}

/* Whether a wider set could help the loop as it is written.  */
static bool may_gain_from_width(const loop_tree &nest) {
    for (const nest_loop *loop : nest.loops) {
        bool is_free = loop->is_regular();
        for (gphi *carried : loop->carried)
            is_free &= !SCALAR_FLOAT_TYPE_P(TREE_TYPE(gimple_phi_result(carried)));
        if (is_free && (!loop->original->inner || loop->original->inner->inner == NULL))
            return true;
    }
    return nest.loops.is_empty();
}

/* The answer depends on more than whether two arrays overlap.  */
static bool has_doubtful_question(const schedule &plan) {
    for (const question &asked : plan.questions)
        if (asked.first->base == asked.second->base)
            return true;
    return false;
}

namespace {

struct built_forms {
    auto_vec<tree> forms;
    written_guard guard;
    hindrance why_not;
    double gain = 0;
    bool is_clear = false, wants_clone = true, has_bytes = false;
};

} // namespace

/* `vet` may refuse a nest.  */
template <typename vetter>
static void rearrange(tree spare_function, tree model, const vec<HOST_WIDE_INT> &copy_offsets,
                      const vec<const instruction_set *> &sets, built_forms *built, vetter vet) {
    open_spare spare(spare_function);
    loop_tree nest;
    schedule plan;
    if (spare.is_flat)
        prepare_nest(true);
    bool is_found = (spare.is_flat || nest.why_not.note("its calls are too many to inline")) &&
                    read_nest(&nest, copy_offsets) && vet(&nest) && find_schedule(&nest, &plan);
    if (dump_file && !plan.root.is_empty())
        dump_schedule(dump_file, plan);
    built->wants_clone = may_gain_from_width(nest);
    for (const memory_use *access : nest.places)
        built->has_bytes |= access->loop && access->size < 4;
    built->why_not = nest.why_not;
    if (is_found) {
        lane_region *dearest = plan.regions[0];
        for (lane_region *lanes : plan.regions)
            dearest = lanes->cost > dearest->cost ? lanes : dearest;
        for (const instruction_set *set : sets)
            built->forms.safe_push(describe_form(write_form(plan, model, *set), set, dearest));
        write_guard(plan, model, &built->guard);
        built->gain = plan.cost_as_written / plan.cost;
        built->is_clear = is_clearly_best(plan, *dearest);
        built->wants_clone &= !built->is_clear || has_doubtful_question(plan);
        if (options.report)
            report_schedule(plan);
    }
    if (spare.is_flat)
        loop_optimizer_finalize();
}

static tree describe_forms(built_forms *built, tree model) {
    built->forms.safe_push(describe_form(NULL_TREE, NULL, NULL));
    return define_constant(
        "spar_forms",
        abi_constant<spar_forms>({
            {&spar_forms::forms, pointer_to_structs("spar_form", built->forms)},
            {&spar_forms::gain, abi_number(100 * (built->is_clear ? MAX(built->gain, CLEAR_GAIN) : built->gain))},
            {&spar_forms::may_be_timed, abi_number(!built->is_clear && !may_round_otherwise(model))},
            {&spar_forms::describe, pointer_to_function(built->guard.describe)},
            {&spar_forms::rows, pointer_to_structs("spar_rows", built->guard.rows)},
            {&spar_forms::questions, pointer_to_structs("spar_questions", built->guard.questions)},
            {&spar_forms::row_count, abi_number(built->guard.rows.length())},
            {&spar_forms::question_count, abi_number(built->guard.questions.length())},
            {&spar_forms::state, pointer_to_variable(define_null_pointer("spar_state"))},
        }));
}

static void add_forms(loop_plan *loop) {
    tree runner = loop->tuning.runner, spare = loop->tuning.spare;
    auto_vec<const instruction_set *> sets;
    list_instruction_sets(runner, &sets);
    if (sets.is_empty())
        return;
    built_forms built;
    if (spare && loop->updates.groups.is_empty()) {
        DECL_NAME(spare) = get_identifier(loop->kernel.function_name); /* for "In function ..." */
        rearrange(spare, runner, loop->tuning.copy_offsets, sets, &built, [](loop_tree *) { return true; });
    } else {
        built.why_not.note(spare ? "its iterations may update one place" : "it uses errno");
    }
    if (options.report && built.forms.is_empty())
        report_hindrance(loop->kernel.location, "the marked loop stays as written", built.why_not);
    bool clones = built.wants_clone && !is_built_for(*sets[0]) && !may_round_otherwise(runner);
    for (const instruction_set *set : {sets[0], built.has_bytes ? set_for_bytes() : NULL})
        if (tree clone = clones && set ? clone_for(runner, *set) : NULL_TREE) {
            if (!options.gpu)
                widen_callees(clone, runner, *set, loop->is_flat);
            built.forms.safe_push(describe_form(clone, set, NULL));
        }
    if (!built.forms.is_empty())
        attach_forms(loop, describe_forms(&built, runner));
}

static bool is_in_frames(loop_tree *nest, const memory_use *access) {
    tree items = get_or_create_ssa_default_def(cfun, DECL_ARGUMENTS(current_function_decl));
    const memory_use *source =
        access->base && TREE_CODE(access->base) == SSA_NAME ? nest->load_of(SSA_NAME_DEF_STMT(access->base)) : NULL;
    return source && source->address == polynomial::of_atom(items) + offsetof(spar_items, frames);
}

/* The runtime can then put a group of items back as it was, and do them one by one.  */
static bool can_start_again(loop_tree *nest) {
    if (nest->has_unknown_calls || !bitmap_empty_p(nest->fatal_blocks))
        return nest->why_not.note("it calls a function that has effects, or may end the process");
    for (const memory_use *access : nest->places)
        if (access->writes && !access->local && !is_in_frames(nest, access))
            return nest->why_not.note("writes memory that is not among the item's variables", access->statement);
    return true;
}

/* What an item costs beside its stage weighs much, and the model does not see it.  So its forms are always timed.  */
static void add_forms(const part_spare &each) {
    auto_vec<const instruction_set *> sets;
    list_instruction_sets(each.part, &sets);
    varpool_node *slot = varpool_node::get(each.slot);
    if (sets.is_empty() || !slot || !slot->definition)
        return;
    built_forms built;
    DECL_NAME(each.spare) = get_identifier(each.function_name);
    rearrange(each.spare, each.part, vNULL, sets, &built, can_start_again);
    if (built.forms.is_empty()) {
        if (options.report)
            report_hindrance(each.location, "the stage takes its items one by one", built.why_not);
        return;
    }
    built.is_clear = false;
    tree forms = describe_forms(&built, each.part);
    DECL_INITIAL(each.slot) = pointer_to_variable(forms);
    slot->create_reference(varpool_node::get(forms), IPA_REF_ADDR);
}

void add_forms_of_stages(bool needs_guards) {
    for (const part_spare &each : part_spares()) {
        if (!needs_guards)
            add_forms(each);
        discard_spare(each.spare);
    }
}

void register_simd() {
    static const loop_tuner table = {.add_forms = add_forms};
    tuner = &table;
}
