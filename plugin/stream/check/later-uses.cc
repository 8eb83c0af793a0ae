#include "gcc-compat.h"

#include "effects/throws.h"
#include "effects/calls.h"
#include "stream/check/later-uses.h"
#include "effects/flows.h"
#include "stream/check/reuse.h"
#include "effects/calls/std.h"
#include "effects/points-to/pointers.h"
#include "effects/points-to/copies.h"

static const unsigned MOST_CALLER_DEPTH = 4;

namespace {

/* What a statement does with a handle. */
enum handle_use { IGNORES, GOES_ON, STARTS_ANEW };

struct search_result {
    gimple *user = NULL;
    bool returns = false; /* the function may return with the handle as the loop left it */
};

} // namespace

bool is_foreign_function(tree callee) {
    return callee && DECL_IN_SYSTEM_HEADER(callee) && !gimple_has_body_p(callee) && !is_in_libc_table(callee) &&
           !find_std_function(callee);
}

/* Libraries agree on these words as well.  A question about errors is about the loop's other way out. */
static handle_use use_by(tree function) {
    const char *name = name_of(function);
    size_t length = strlen(name);
    bool ends = length > strlen("end") && !strcasecmp(name + length - strlen("end"), "end") &&
                !strcasestr(name, "send") && !strcasestr(name, "append");
    if (ends || is_named_as_release(function) || strcasestr(name, "reset") || strcasestr(name, "rewind") ||
        strcasestr(name, "init"))
        return STARTS_ANEW;
    return strcasestr(name, "err") ? IGNORES : GOES_ON;
}

static bool throws_to_caller(basic_block block) {
    gimple *last = block->index < NUM_FIXED_BLOCKS || EDGE_COUNT(block->succs) ? NULL : gsi_stmt(gsi_last_bb(block));
    return last && lang_GNU_CXX() && (is_a<gresx *>(last) || (is_gimple_call(last) && thrown_by(last) != NEVER_THROWS));
}

/* Follows the control flow from each of `starts`, and in the first of them only from behind `after`. */
template <typename judge> static search_result search_from(vec<basic_block> *starts, gimple *after, judge use_in) {
    search_result result;
    auto_bitmap visited;
    while (!starts->is_empty() && !result.user) {
        basic_block block = starts->pop();
        gimple_stmt_iterator at = after ? gsi_for_stmt(after) : gsi_start_bb(block);
        if (after)
            gsi_next(&at);
        else if (!bitmap_set_bit(visited, block->index))
            continue;
        after = NULL;
        handle_use found = IGNORES;
        for (; !gsi_end_p(at) && (found = use_in(gsi_stmt(at))) == IGNORES; gsi_next(&at)) {}
        result.user = found == GOES_ON ? gsi_stmt(at) : NULL;
        result.returns |= block->index == EXIT_BLOCK || (found == IGNORES && throws_to_caller(block));
        for (edge step : successors(block))
            if (found == IGNORES)
                starts->safe_push(step->dest);
    }
    return result;
}

static handle_use use_by_callee(tree callee, bool is_freed) {
    if (callee && DECL_CXX_DESTRUCTOR_P(callee))
        return STARTS_ANEW;
    if (!callee || is_freed)
        return GOES_ON;
    return is_foreign_function(callee) ? use_by(callee) : is_named_as_release(callee) ? STARTS_ANEW : GOES_ON;
}

static tree direct_callee(gimple *statement) {
    return is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
}

/* As the load in `free(job->text)`. */
static bool feeds_release(gimple *statement) {
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    gsi_next_nondebug(&at);
    tree callee = gsi_end_p(at) || !gimple_assign_load_p(statement) ? NULL_TREE : direct_callee(gsi_stmt(at));
    return callee && is_named_as_release(callee);
}

/* As getline, which reads nothing that its buffer held. */
static bool refills_line(gimple *statement) {
    tree callee = direct_callee(statement);
    return is_in_libc_table(callee) && is_one_of(called_name(callee), "getline getdelim __getdelim");
}

/* The program's destructor may do more than release its members, which the library's own would do. */
static bool is_read_by_destructor(gimple *statement, const effect &made) {
    tree callee = direct_callee(statement);
    return callee && DECL_CXX_DESTRUCTOR_P(callee) && made.kind == ACCESS_READ && !made.is_on_file &&
           !(made.callee && (DECL_CXX_DESTRUCTOR_P(made.callee) || is_foreign_function(made.callee) ||
                             is_named_as_release(made.callee)));
}

static bool is_unseen_destructor(tree callee) {
    return callee && DECL_CXX_DESTRUCTOR_P(callee) && !DECL_IN_SYSTEM_HEADER(callee) && !gimple_has_body_p(callee);
}

static handle_use use_in_host(stream_plan *plan, gimple *statement, const use &ahead, tree *destructor) {
    if (is_marker(statement))
        return IGNORES;
    if (root_of(ahead.base)->site == statement)
        return STARTS_ANEW;
    bool is_freed = ahead.kind == ACCESS_FREE;
    handle_use result = IGNORES;
    for (const effect &made : effects_of(plan->analysis, statement).accesses) {
        bool has_elements = has_element(made.base) || has_element(ahead.base);
        if (!may_be_one_block(made.base, ahead.base) ||
            (!has_elements && !is_freed && !ranges_overlap(made.bytes, ahead.bytes)))
            continue;
        if (refills_line(statement) && !made.is_on_file && !has_element(made.base))
            return STARTS_ANEW;
        if (!is_freed && !is_foreign_function(ahead.callee) && is_read_by_destructor(statement, made))
            return GOES_ON;
        *destructor = is_unseen_destructor(made.callee) ? made.callee : *destructor;
        tree callee = is_foreign_function(made.callee) &&
                              !is_named_as_release(direct_callee(statement) ? direct_callee(statement) : made.callee)
                          ? made.callee
                          : direct_callee(statement);
        handle_use found = made.reference ? (is_write(made) || feeds_release(statement) ? IGNORES : GOES_ON)
                                          : use_by_callee(callee, is_freed);
        result = MAX(result, found == STARTS_ANEW && has_elements ? IGNORES : found);
    }
    return result;
}

/* The variable or member that an argument was loaded from, or whose address it is. */
static tree holder_of(tree argument, gimple *call) {
    if (TREE_CODE(argument) == ADDR_EXPR)
        return TREE_OPERAND(argument, 0);
    if (VAR_P(argument) ? !DECL_ARTIFICIAL(argument) : TREE_CODE(argument) != SSA_NAME)
        return argument;
    for (gimple_stmt_iterator at = gsi_for_stmt(call); !gsi_end_p(at); gsi_prev(&at))
        if (gimple_assign_single_p(gsi_stmt(at)) && gimple_assign_lhs(gsi_stmt(at)) == argument)
            return gimple_assign_rhs1(gsi_stmt(at));
    return argument;
}

static handle_use use_in_caller(gimple *statement, tree holder, tree reader, bool is_freed) {
    tree callee = direct_callee(statement);
    if (callee && is_global_var(get_base_address(holder)) &&
        (callee == reader || (gimple_has_body_p(callee) && callee_names(statement, get_base_address(holder)))))
        return use_by_callee(callee, is_freed);
    for (unsigned i = 0; is_gimple_call(statement) && i < gimple_call_num_args(statement); i++)
        if (operand_equal_p(holder_of(gimple_call_arg(statement, i), statement), holder, 0))
            return use_by_callee(callee, is_freed);
    tree target = gimple_get_lhs(statement);
    if (target && operand_equal_p(target, holder, 0))
        return STARTS_ANEW;
    bool only_passes_it =
        gimple_assign_single_p(statement) && operand_equal_p(gimple_assign_rhs1(statement), holder, 0);
    bool looks_inside =
        !only_passes_it && is_gimple_assign(statement) && !gimple_clobber_p(statement) && !feeds_release(statement);
    return looks_inside && DECL_P(holder) && statement_names(statement, holder) ? GOES_ON : IGNORES;
}

static tree holder_in_caller(tree variable, tree function, gcall *call) {
    unsigned index = 0;
    for (tree parameter = DECL_ARGUMENTS(function); parameter; parameter = DECL_CHAIN(parameter), index++)
        if (parameter == variable && index < gimple_call_num_args(call))
            return holder_of(gimple_call_arg(call, index), call);
    return is_global_var(variable) ? variable : NULL_TREE;
}

/* `variable` is a parameter of the function, or a global.  */
static later_use use_among_callers(tree function, tree variable, bool is_freed, unsigned depth) {
    later_use result;
    cgraph_node *node = cgraph_node::get(function);
    result.escapes = has_unseen_callers(function) || depth == MOST_CALLER_DEPTH;
    for (cgraph_edge *site = node->callers; site && !result.user && depth < MOST_CALLER_DEPTH;
         site = site->next_caller) {
        gcall *call = site->call_stmt;
        tree holder = call && gimple_bb(call) ? holder_in_caller(variable, function, call) : NULL_TREE;
        result.escapes |= !holder || !DECL_P(get_base_address(holder));
        if (!holder || !DECL_P(get_base_address(holder)))
            continue;
        auto_vec<basic_block> starts;
        starts.safe_push(gimple_bb(call));
        search_result found = search_from(&starts, call, [&](gimple *statement) {
            handle_use made = use_in_caller(statement, holder, function, is_freed);
            if (made == STARTS_ANEW && is_unseen_destructor(direct_callee(statement)))
                result.destructor = direct_callee(statement);
            return made;
        });
        result.user = found.user;
        tree base = get_base_address(holder);
        if (found.user || !found.returns || !(is_global_var(base) || TREE_CODE(base) == PARM_DECL))
            continue;
        later_use further = use_among_callers(site->caller->decl, base, is_freed, depth + 1);
        result.user = further.user;
        result.escapes |= further.escapes;
        result.destructor = further.destructor ? further.destructor : result.destructor;
    }
    return result;
}

/* The blocks to which a part after `ahead` may jump; or that one too, if it is replicated. */
static void find_jump_targets(stream_plan *plan, unsigned ahead, ways_out ways, vec<basic_block> *starts) {
    if (ways == BY_FAILURES && plan->shape->handlers.outside == NO_HANDLER)
        return;
    for (basic_block block : plan->blocks->blocks) {
        unsigned part = facts_of(plan, block)->part;
        for (edge step : successors(block)) {
            bool leaves =
                !region_has(plan->blocks, step->dest) || facts_of(plan, step->dest)->part == epilogue_of(plan);
            if (leaves && is_foreseen(plan, step) == (ways == BY_JUMPS) &&
                part + !plan->parts[part]->is_serial > ahead && part != epilogue_of(plan))
                starts->safe_push(step->dest);
        }
    }
}

/* Whether only the function's next call can come to the memory, by a static variable of its own. */
static bool is_behind_own_static(stream_plan *plan, object *memory) {
    const object *root = root_of(memory);
    tree result = TREE_TYPE(TREE_TYPE(current_function_decl));
    if (!VAR_P(root->decl) || DECL_CONTEXT(root->decl) != current_function_decl || DECL_COMDAT(root->decl) ||
        (!VOID_TYPE_P(result) && has_pointers(result)))
        return false;
    for (object *holder : plan->analysis->holders)
        for (const stored_pointer &store : *plan->analysis->stores.get(holder))
            if (root_of(store.value.base) == root && root_of(holder) != root && !is_per_item(plan, root_of(holder)))
                return false;
    return true;
}

/* Whether the function's result may be that object, or lead to it. */
static bool may_be_returned(stream_plan *plan, object *root) {
    if (root->kind == OBJECT_VARIABLE)
        return TREE_CODE(root->decl) == RESULT_DECL;
    hash_set<object *> reachable;
    for (edge step : predecessors(EXIT_BLOCK_PTR_FOR_FN(cfun))) {
        greturn *exit = safe_dyn_cast<greturn *>(gsi_stmt(gsi_last_bb(step->src)));
        if (exit && gimple_return_retval(exit) && DECL_P(gimple_return_retval(exit)))
            collect_reachable(plan->analysis, gimple_return_retval(exit), exit, &reachable);
    }
    return reachable.contains(root);
}

later_use find_later_use(stream_plan *plan, const use &ahead, ways_out ways) {
    auto_vec<basic_block> starts;
    find_jump_targets(plan, ahead.where->part, ways, &starts);
    tree destructor = NULL_TREE;
    auto judge = [&](gimple *statement) { return use_in_host(plan, statement, ahead, &destructor); };
    search_result found = search_from(&starts, NULL, judge);
    later_use result;
    object *root = root_of(ahead.base);
    bool outlives_call = root->kind == OBJECT_VARIABLE &&
                         (is_global_var(root->decl) || (TREE_CODE(root->decl) == PARM_DECL && root != ahead.base));
    if (!found.user && found.returns && outlives_call && is_behind_own_static(plan, ahead.base)) {
        starts.truncate(0);
        starts.safe_push(ENTRY_BLOCK_PTR_FOR_FN(cfun));
        found = search_from(&starts, NULL, judge);
    } else if (!found.user && found.returns && outlives_call)
        result = use_among_callers(current_function_decl, root->decl, ahead.kind == ACCESS_FREE, 0);
    result.user = found.user ? found.user : result.user;
    result.returns = found.returns;
    result.destructor = destructor ? destructor : result.destructor;
    result.escapes |= found.returns && ways == BY_JUMPS && may_be_returned(plan, root);
    return result;
}

bool may_use_other_files_later(stream_plan *plan, unsigned part, ways_out ways) {
    auto_vec<basic_block> starts;
    find_jump_targets(plan, part, ways, &starts);
    search_result found = search_from(&starts, NULL, [&](gimple *statement) {
        for (tree callee : effects_of(plan->analysis, statement).trusted)
            if (!DECL_IN_SYSTEM_HEADER(callee) && !is_named_as_release(callee))
                return GOES_ON;
        for (const effect &made : effects_of(plan->analysis, statement).accesses)
            if (variable_used(made) && DECL_EXTERNAL(variable_used(made)) &&
                !DECL_IN_SYSTEM_HEADER(variable_used(made)))
                return GOES_ON;
        return IGNORES;
    });
    return found.user || (found.returns && !MAIN_NAME_P(DECL_NAME(current_function_decl)));
}

bool is_named_after_throw(stream_plan *plan, unsigned part, tree variable) {
    auto_vec<basic_block> starts;
    for (basic_block block : plan->parts[part]->blocks)
        for (edge step : successors(block))
            if (unwinding_on(plan, step) && part_running(plan, step->dest) == epilogue_of(plan))
                starts.safe_push(step->dest);
    auto names = [&](gimple *statement) { return statement_names(statement, variable) ? GOES_ON : IGNORES; };
    return search_from(&starts, NULL, names).user;
}
