#include "gcc-compat.h"

#include "stream/check/check.h"
#include "stream/check/trial.h"
#include "stream/plan/prepare.h"

/* Each run analyses the whole function.  Past this many, a stream's further errors offer only advice in words. */
static const unsigned MOST_RUNS = 100;

static void copy_cuts(stream_plan *from, stream_plan *to) {
    to->mark = from->mark;
    to->shape = from->shape;
    to->begin = from->begin;
    to->next = from->next;
    to->blocks = from->blocks;
    for (basic_block block : from->blocks->blocks)
        to->facts.put(block, *facts_of(from, block));
    for (const block_facts *stage : from->stages)
        to->stages.safe_push(facts_of(to, stage->block));
}

void stream_trial::find_faults(vec<const void *> *faults) {
    stream_plan again;
    copy_cuts(plan, &again);
    again.trial_faults = faults;
    auto_vec<stream_blocks> streams;
    streams.safe_push({plan->mark, plan->blocks});
    again.analysis = analyze_function(streams);
    hash_map<tree, mention_counts> mentions;
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        count_mentions(again.analysis, block, &mentions);
    list_variables(&again, &mentions);
    collect_uses(&again);
    assign_parts(&again);
    settle_variables(&again);
    check_variables(&again);
    check_races(&again);
    check_rules(&again);
    check_rewinding(&again);
    free_analysis(again.analysis);
    again.blocks = NULL; /* still the plan's */
}

bool stream_trial::may_run() {
    if (runs == 0)
        find_faults(&first_faults);
    return ++runs <= MOST_RUNS;
}

bool stream_trial::is_mended(const void *subject, const_tree named) {
    auto_vec<const void *> faults;
    find_faults(&faults);
    for (const void *fault : faults)
        if (fault == subject || fault == named || !first_faults.contains(fault))
            return false;
    return true;
}

bool stream_trial::accepts_clause(const clause &wanted, const void *subject) {
    if (!may_run())
        return false;
    /* The plan points into the list of clauses, so that list must not move. */
    annotation *mark = annotation_by_id(plan->mark->id);
    vec<clause> written = mark->clauses;
    mark->clauses = written.copy();
    mark->clauses.safe_push(wanted);
    bool was_addressable = TREE_ADDRESSABLE(wanted.variable);
    TREE_ADDRESSABLE(wanted.variable) |= keeps_in_memory(wanted);
    bool is_accepted = is_mended(subject, wanted.variable);
    TREE_ADDRESSABLE(wanted.variable) = was_addressable;
    mark->clauses.release();
    mark->clauses = written;
    return is_accepted;
}

bool stream_trial::accepts_serial(tree stage, const void *subject) {
    if (!may_run())
        return false;
    static const char option[] = "serial";
    tree written = DECL_ATTRIBUTES(stage);
    tree arguments = build_tree_list(NULL_TREE, build_string(sizeof option, option));
    DECL_ATTRIBUTES(stage) =
        tree_cons(get_identifier("spar_stage"), arguments, remove_attribute("spar_stage", copy_list(written)));
    bool is_accepted = is_mended(subject);
    DECL_ATTRIBUTES(stage) = written;
    return is_accepted;
}

bool stream_trial::accepts_thread_local(tree variable, const void *subject) {
    if (!may_run())
        return false;
    set_decl_tls_model(variable, TLS_MODEL_GLOBAL_DYNAMIC);
    bool is_accepted = is_mended(subject);
    set_decl_tls_model(variable, TLS_MODEL_NONE);
    return is_accepted;
}
