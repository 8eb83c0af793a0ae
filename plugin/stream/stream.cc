/* Takes every stream of the file through its steps: cut, plan, check, lower.  A stream may call a function that holds
   another, so all are cut before any is planned, and all are checked before any is lowered. */
#include "gcc-compat.h"

#include "emit/checks.h"
#include "emit/code.h"
#include "emit/normalize.h"
#include "options.h"
#include "stream/check/check.h"
#include "stream/lower/lower.h"
#include "stream/plan/offload.h"
#include "stream/plan/plan.h"
#include "stream/report.h"
#include "stream/stream.h"
#include "stream/shape/shape.h"
#include "emit/exceptions.h"
#include "emit/landing-pads.h"

namespace {

struct host {
    tree function;
    auto_delete_vec<stream_plan> plans;
    auto_delete_vec<stream_shape> shapes;
};

} // namespace

static void cut_streams(host *holder) {
    normalize_function();
    auto_vec<basic_block> beginnings;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        if (marker_in(block) && marker_annotation(marker_in(block), MARKER_BEGIN))
            beginnings.safe_push(block);
    for (basic_block begin : beginnings) {
        stream_plan *plan = new stream_plan;
        plan->mark = marker_annotation(marker_in(begin), MARKER_BEGIN);
        plan->begin = begin;
        plan->shape = *holder->shapes.safe_push(new stream_shape);
        if (lang_GNU_CXX())
            plan->shape->handlers = flatten_exceptions_of_stream(plan->mark);
        if (!cut_stream(plan)) {
            delete plan;
            continue;
        }
        if (remote_parts && !plan->stages.is_empty())
            remote_parts->prepare(plan);
        holder->plans.safe_push(plan);
    }
}

static void check_and_report(stream_plan *plan) {
    bool is_right = check_copies(plan) && check_stream(plan);
    if (dump_file)
        dump_stream_plan(dump_file, plan);
    if (is_right)
        note_worker_memory(plan->analysis, plan->mark, *plan->blocks);
    if (is_right && options.report)
        report_stream(plan);
}

static shape_outcome plan_and_shape(stream_plan *plan, hash_map<tree, mention_counts> *mentions, bool may_move) {
    if (!plan->stages.is_empty()) {
        plan_stream(plan, mentions);
        return plan->shape->is_automatic ? SHAPE_KEPT : mend_stream(plan, may_move);
    }
    list_variables(plan, mentions);
    collect_uses(plan);
    return choose_stages(plan, may_move);
}

static stream_plan *start_again(stream_plan *old) {
    stream_plan *plan = new stream_plan;
    plan->mark = old->mark;
    plan->begin = old->begin;
    plan->shape = old->shape;
    delete old;
    survey(plan);
    return plan;
}

/* One analysis serves all of a function's streams, so they are all planned again if one has changed.  Returns whether they are done. */
static bool try_plans(host *holder, bool may_move) {
    auto_vec<stream_blocks> streams;
    for (const stream_plan *plan : holder->plans)
        streams.safe_push({.mark = plan->mark, .blocks = plan->blocks});
    function_analysis *analysis = analyze_function(streams);
    hash_map<tree, mention_counts> mentions;
    unsigned flags = 0;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun) {
        count_mentions(analysis, block, &mentions);
        for_each_statement(block, [&](gimple *statement) { flags |= effects_of(analysis, statement).flags; });
    }
    bool has_changed = false;
    for (unsigned i = 0; i < holder->plans.length() && !has_changed;) {
        stream_plan *plan = holder->plans[i];
        plan->analysis = analysis;
        plan->host_names_errno = flags & EFFECT_NAMES_ERRNO;
        shape_outcome outcome = plan_and_shape(plan, &mentions, may_move);
        has_changed = outcome == SHAPE_CHANGED;
        if (outcome != SHAPE_REFUSED) {
            i++;
            continue;
        }
        delete plan;
        holder->plans.ordered_remove(i);
    }
    for (stream_plan *plan : holder->plans) {
        if (!has_changed)
            check_and_report(plan);
        plan->analysis = NULL;
    }
    free_analysis(analysis);
    free_dominance_info(CDI_DOMINATORS);
    return !has_changed;
}

static void plan_and_check_streams(host *holder) {
    const unsigned MOST_MOVES = 8;
    for (unsigned attempt = 0; !try_plans(holder, attempt < MOST_MOVES * holder->plans.length()); attempt++) {
        repair_function();
        for (stream_plan *&plan : holder->plans)
            plan = start_again(plan);
    }
}

static void replace_streams(host *holder) {
    if (!options.serial && !seen_error())
        for (stream_plan *plan : holder->plans) {
            lower_stream(plan);
            delete_unreachable_blocks(); /* the next one needs dominators */
        }
    if (options.serial && !seen_error())
        for (stream_plan *plan : holder->plans)
            drop_copies(plan->shape);
    remove_markers(ANNOTATION_STREAM);
    remove_markers(ANNOTATION_STAGE);
    delete_unreachable_blocks();
    finish_landing_pads();
    repair_function();
}

void lower_streams() {
    auto_delete_vec<host> hosts;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
        if (holds_markers(node))
            hosts.safe_push(new host{.function = node->decl, .plans = {}, .shapes = {}});
    hosts.reverse(); /* into the order of the source */
    location_t saved = input_location;
    for (auto phase : {cut_streams, plan_and_check_streams, replace_streams})
        for (host *holder : hosts) {
            push_cfun(DECL_STRUCT_FUNCTION(holder->function));
            phase(holder);
            pop_cfun();
        }
    input_location = saved;
}
