/* A thread-local variable is each worker's own.  That is fine for working space and caches, but no value may pass
   through one between the workers and the code around them. */
#include "gcc-compat.h"

#include "effects/calls.h"
#include "effects/points-to/pointers.h"
#include "stream/check/check.h"
#include "stream/check/reuse.h"
#include "stream/plan/offload.h"

static bool is_written_by(const stream_plan *plan, const object *root, unsigned part) {
    for (const use &made : plan->uses)
        if (is_write(made) && root_of(made.base) == root && made.where->part == part)
            return true;
    return false;
}

static bool is_written_by_workers(const stream_plan *plan, const object *root) {
    for (unsigned part = 0; part < plan->parts.length(); part++)
        if (!plan->parts[part]->is_serial && is_written_by(plan, root, part))
            return true;
    return false;
}

namespace {

/* The accesses of one thread-local that the workers write. */
struct thread_local_uses {
    stream_plan *plan;
    object *variable;
    reuse uses;
    auto_vec<location_t> by_workers;
    auto_vec<cgraph_edge *> calls; /* that lead to the stream's function */

    thread_local_uses(stream_plan *plan, object *variable, hash_set<object *> *memory);
    void find_calls(cgraph_node *callee);
    location_t find_read(const vec<access_path *> &paths, const flow_range &range);
    location_t find_read_after(cgraph_edge *call);
    location_t find_read_by_caller();
    location_t find_write_by_caller();
};

} // namespace

static bool is_on_worker(const stream_plan *plan, const effect &made) {
    return !plan->parts[static_cast<const use &>(made).where->part]->is_serial;
}

thread_local_uses::thread_local_uses(stream_plan *plan, object *variable, hash_set<object *> *memory)
    : plan(plan), variable(variable), uses(plan, memory) {
    for (const access_path *path : uses.inside)
        if (is_on_worker(plan, path->made))
            by_workers.safe_push(path->made.location);
    find_calls(cgraph_node::get(current_function_decl));
}

void thread_local_uses::find_calls(cgraph_node *callee) {
    for (cgraph_edge *call = callee->callers; call; call = call->next_caller) {
        if (calls.contains(call) || !summary_of(call->caller->decl))
            continue;
        calls.safe_push(call);
        find_calls(call->caller);
    }
}

static bool frees(gimple *statement) {
    gcall *call = dyn_cast<gcall *>(statement);
    if (!call)
        return false;
    call_description description(call);
    for (const argument_use &argument : description.arguments)
        if (argument.frees)
            return true;
    return false;
}

/* As in `if (cache) free(cache)`: such code only releases the copy that its thread has. */
static bool tidies_up(const access_path &read) {
    if (!read.reference || !POINTER_TYPE_P(TREE_TYPE(read.reference)))
        return false;
    gimple_stmt_iterator at = gsi_for_stmt(read.innermost());
    gsi_next_nondebug(&at);
    return !gsi_end_p(at) && (is_a<gcond *>(gsi_stmt(at)) || frees(gsi_stmt(at)));
}

/* Code that the workers run too uses the calling thread's copy as it does theirs. */
location_t thread_local_uses::find_read(const vec<access_path *> &paths, const flow_range &range) {
    auto_vec<access_path *> others;
    for (access_path *path : paths)
        if (is_write(path->made) || !(by_workers.contains(path->made.location) || tidies_up(*path)))
            others.safe_push(path);
    const access_path *read = uses.find_later_read(others, range);
    return read ? read->made.location : UNKNOWN_LOCATION;
}

location_t thread_local_uses::find_read_after(cgraph_edge *call) {
    auto_delete_vec<access_path> paths;
    for (const effect &made : summary_of(call->caller->decl)->visible.accesses)
        if (whole_of(made.base) == variable && made.statement != call->call_stmt)
            paths.safe_push(new access_path(made));
    flow_range after;
    after.starts.safe_push(gsi_for_stmt(call->call_stmt));
    return find_read(paths, after);
}

location_t thread_local_uses::find_read_by_caller() {
    auto_vec<access_path *> in_order;
    for (access_path *path : uses.inside)
        if (!is_on_worker(plan, path->made))
            in_order.safe_push(path);
    flow_range item;
    item.starts.safe_push(gsi_start_bb(plan->begin));
    location_t read = find_read(in_order, item);
    if (read == UNKNOWN_LOCATION) {
        flow_range after;
        uses.start_after_loop(&after);
        read = find_read(uses.outside, after);
    }
    for (unsigned i = 0; read == UNKNOWN_LOCATION && i < calls.length(); i++)
        read = find_read_after(calls[i]);
    return read;
}

location_t thread_local_uses::find_write_by_caller() {
    if (!uses.is_carried())
        return UNKNOWN_LOCATION;
    auto gives_value = [&](const access_path &path, const gimple *before) {
        return path.made.kind == ACCESS_WRITE && !by_workers.contains(path.made.location) && !stores_zeros(path) &&
               may_precede(path.made.statement, before);
    };
    for (const access_path *path : uses.outside)
        if (gives_value(*path, marker_in(plan->begin)))
            return path->made.location;
    for (cgraph_edge *call : calls)
        for (const effect &made : summary_of(call->caller->decl)->visible.accesses)
            if (whole_of(made.base) == variable && made.statement != call->call_stmt &&
                gives_value(access_path(made), call->call_stmt))
                return made.location;
    return UNKNOWN_LOCATION;
}

static bool check_written_by_workers(stream_plan *plan, const use &write) {
    object *variable = root_of(write.base);
    hash_set<object *> memory;
    memory.add(variable);
    thread_local_uses found(plan, variable, &memory);
    location_t read = found.find_read_by_caller();
    location_t first_write = found.find_write_by_caller();
    if (read == UNKNOWN_LOCATION && first_write == UNKNOWN_LOCATION)
        return true;
    if (!reports_fault(plan, variable->decl))
        return false;
    auto_diagnostic_group group;
    error_at(write.location, "the thread-local %qD is changed by %s, whose workers each have their own", variable->decl,
             describe_part(plan, write.where->part));
    if (read != UNKNOWN_LOCATION)
        inform(read, "this reads the copy of the calling thread, which lacks those changes");
    else
        inform(first_write, "this sets the copy of the calling thread, and the workers start without that value");
    inform(statement_location(plan, write),
           "return the value from the stage, and keep %qD in the loop%'s body as an ordinary variable", variable->decl);
    return false;
}

/* While a thread runs a part, its own copy of one that the stream only reads has the caller's value. */
static bool lend_to_workers(stream_plan *plan, const use &read) {
    const HOST_WIDE_INT LARGEST_LENT = 4096;
    const object *root = root_of(read.base);
    for (unsigned part = 0; part < epilogue_of(plan); part++)
        if (is_written_by(plan, root, part))
            return false;
    if (!IN_RANGE(int_size_in_bytes(TREE_TYPE(root->decl)), 1, LARGEST_LENT))
        return false;
    for (lent_variable &known : plan->lent)
        if (known.decl == root->decl && known.part == read.where->part)
            return true;
    plan->lent.safe_push({.decl = root->decl, .part = read.where->part, .field = NULL_TREE});
    stream_part *part = plan->parts[read.where->part];
    if (remote_parts && may_travel(part) && !plan->trial_faults)
        warning_at(read.location, 0,
                   "%s stays on rank 0, since it reads the thread-local %qD; pass the value as an argument, or make it "
                   "%<local%>",
                   describe_part(plan, read.where->part), root->decl);
    part->is_local |= remote_parts != NULL;
    return true;
}

static bool check_thread_local(stream_plan *plan, const use &made) {
    unsigned part = made.where->part;
    tree variable = root_of(made.base)->decl;
    if (!plan->parts[part]->is_serial && is_written_by_workers(plan, root_of(made.base)))
        return true;
    if (lend_to_workers(plan, made))
        return true;
    if (!reports_fault(plan, variable))
        return false;
    auto_diagnostic_group group;
    if (plan->parts[part]->is_serial)
        error_at(made.location, "the thread-local %qD is used by %s, which may run on any thread", variable,
                 describe_part(plan, part));
    else
        error_at(made.location, "the thread-local %qD is only read by %s, whose workers each have their own", variable,
                 describe_part(plan, part));
    inform(statement_location(plan, made), "use an ordinary variable here, and copy it before and after the loop");
    return false;
}

bool check_thread_locals(stream_plan *plan) {
    hash_set<object *> refused, followed;
    for (const use &made : plan->uses) {
        unsigned part = made.where->part;
        object *root = root_of(made.base);
        if (!is_thread_local(made) || made.is_exempt || part == SOURCE || part == epilogue_of(plan) ||
            refused.contains(root))
            continue;
        bool is_workers_write = is_write(made) && !plan->parts[part]->is_serial && variable_used(made);
        if (!check_thread_local(plan, made) ||
            (is_workers_write && !followed.add(root) && !check_written_by_workers(plan, made)))
            refused.add(root);
    }
    return refused.is_empty();
}
