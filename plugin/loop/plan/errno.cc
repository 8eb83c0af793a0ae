/* Most programs read errno, but only for the reason of a call that has just failed:

       if (!(file = fopen(name, "r"))) perror(name);

   That hides what a loop left there, as `errno = 0` does.  A read that nothing hides *watches* the loop.  */
#include "gcc-compat.h"

#include "effects/origins.h"
#include "effects/summaries/note.h"
#include "emit/records.h"
#include "loop/plan/errno.h"
#include "roots.h"

namespace {

enum errno_action {
    IGNORES,
    READS,
    CLEARS,
    ASSIGNS,
    MAY_FAIL /* a call of libc whose result is used */
};

function *followed_body(tree callee) {
    return callee && !is_in_libc_table(callee) ? body_of(callee) : NULL;
}

bool is_math_that_may_fail(const gcall *call) {
    if (!gimple_call_fndecl(call) || !is_in_libc_table(gimple_call_fndecl(call)) ||
        (gimple_call_flags(call) & (ECF_CONST | ECF_PURE)))
        return false;
    bool takes_real = false;
    for (unsigned i = 0; i < gimple_call_num_args(call); i++) {
        tree type = TREE_TYPE(gimple_call_arg(call, i));
        if (POINTER_TYPE_P(type))
            return false;
        takes_real |= FLOAT_TYPE_P(type);
    }
    return takes_real;
}

/* `errno = 0` is `place = __errno_location (); *place = 0;`.  */
errno_action action_through(gcall *call) {
    tree place = gimple_call_lhs(call);
    for (gimple_stmt_iterator at = gsi_for_stmt(call); place && !gsi_end_p(at); gsi_next(&at)) {
        gimple *statement = gsi_stmt(at);
        if (gimple_assign_load_p(statement) && base_pointer(gimple_assign_rhs1(statement)) == place)
            return READS;
        if (gimple_store_p(statement) && base_pointer(gimple_get_lhs(statement)) == place)
            return is_gimple_assign(statement) && integer_zerop(gimple_assign_rhs1(statement)) ? CLEARS : ASSIGNS;
    }
    return place ? READS : IGNORES;
}

errno_action action_of(gimple *statement) {
    gcall *call = dyn_cast<gcall *>(statement);
    if (!call || !is_in_libc_table(gimple_call_fndecl(call)))
        return IGNORES;
    call_description description(call);
    if (description.result.state && !strcmp(description.result.state, "errno"))
        return action_through(call);
    if (description.flags & CALL_READS_ERRNO)
        return READS;
    return (description.flags & CALL_SETS_ERRNO) && gimple_call_lhs(call) && !is_math_that_may_fail(call) ? MAY_FAIL
                                                                                                          : IGNORES;
}

bool clears_errno(function *body) {
    for (gimple *statement : statements_of(body))
        if (action_of(statement) == CLEARS)
            return true;
    return false;
}

/* Follows a value of errno forwards, into the file's functions too.  */
struct read_search {
    bool failures_hide;
    hash_map<function *, bool> returns; /* by callee: whether the value may last through it */
    hash_set<function *> left;
    bool is_read = false;

    explicit read_search(bool failures_hide) : failures_hide(failures_hide) {}

    bool lasts_past(gimple *statement);
    bool lasts_to_return(gimple_stmt_iterator start, const region *blocks);
    void follow_to_callers(function *body, gimple_stmt_iterator start);
};

bool read_search::lasts_past(gimple *statement) {
    if (function *callee = is_gimple_call(statement) ? followed_body(gimple_call_fndecl(statement)) : NULL) {
        if (!returns.get(callee)) {
            returns.put(callee, true); /* what a recursive call finds */
            bool lasts = lasts_to_return(gsi_start_bb(single_succ(ENTRY_BLOCK_PTR_FOR_FN(callee))), NULL);
            returns.put(callee, lasts);
        }
        return *returns.get(callee);
    }
    errno_action action = action_of(statement);
    is_read |= action == READS;
    return action == IGNORES || (action == MAY_FAIL && !failures_hide);
}

bool read_search::lasts_to_return(gimple_stmt_iterator start, const region *blocks) {
    auto_vec<gimple_stmt_iterator> pending;
    hash_set<basic_block> seen;
    bool lasts = false;
    pending.safe_push(start);
    while (!pending.is_empty() && !is_read) {
        gimple_stmt_iterator at = pending.pop();
        while (!gsi_end_p(at) && lasts_past(gsi_stmt(at)))
            gsi_next(&at);
        if (!gsi_end_p(at))
            continue;
        for (edge out : successors(gsi_bb(at)))
            if (out->dest->index == EXIT_BLOCK)
                lasts = true;
            else if ((!blocks || region_has(blocks, out->dest)) && !seen.add(out->dest))
                pending.safe_push(gsi_start_bb(out->dest));
    }
    return lasts;
}

gimple_stmt_iterator after(gimple *statement) {
    gimple_stmt_iterator at = gsi_for_stmt(statement);
    gsi_next(&at);
    return at;
}

/* A caller that uses the result asks why the function failed, unless it clears errno.  */
void read_search::follow_to_callers(function *body, gimple_stmt_iterator start) {
    if (!lasts_to_return(start, NULL) || left.add(body))
        return;
    for (cgraph_edge *call = cgraph_node::get(body->decl)->callers; call; call = call->next_caller) {
        function *caller = call->caller->get_fun();
        if (call->call_stmt && gimple_bb(call->call_stmt) &&
            (!gimple_call_lhs(call->call_stmt) || clears_errno(caller)))
            follow_to_callers(caller, after(call->call_stmt));
    }
}

void find_math(gimple *statement, hash_set<function *> *seen, errno_plan *plan) {
    gcall *call = dyn_cast<gcall *>(statement);
    if (!call || gimple_call_internal_p(call))
        return;
    tree callee = gimple_call_fndecl(call);
    if (function *body = followed_body(callee)) {
        if (!seen->add(body))
            for (gimple *inner : statements_of(body))
                find_math(inner, seen, plan);
    } else if (is_math_that_may_fail(call)) {
        plan->math_function = called_name(callee);
        plan->has_square_roots |= associated_internal_fn(callee) == IFN_SQRT;
    } else if (!callee && flag_errno_math && !plan->math_function) {
        plan->math_function = "a function that it calls through a pointer";
    } else if (flag_errno_math && !plan->math_function &&
               call_description(as_a<gcall *>(call)).kind == CALL_PROTOTYPE) {
        plan->math_function = called_name(callee);
    }
}

bool may_leave_file(gimple *statement, hash_set<function *> *seen) {
    if (!is_gimple_call(statement) || gimple_call_internal_p(statement) || is_marker(statement))
        return false;
    function *body = followed_body(gimple_call_fndecl(statement));
    if (!body)
        return call_description(as_a<gcall *>(statement)).kind != CALL_KNOWN;
    if (!seen->add(body))
        for (gimple *inner : statements_of(body))
            if (may_leave_file(inner, seen))
                return true;
    return false;
}

/* As in `errno = 0; convert(texts); if (errno) ...`.  */
bool watches_other_files(function *body) {
    if (!clears_errno(body))
        return false;
    for (gimple *statement : statements_of(body)) {
        hash_set<function *> seen;
        if (!may_leave_file(statement, &seen))
            continue;
        read_search search(true);
        search.lasts_to_return(after(statement), NULL);
        if (search.is_read)
            return true;
    }
    return false;
}

bool gives_errno(const cgraph_edge *call) {
    if (!call || !call->call_stmt || !is_in_libc_table(call->callee->decl))
        return false;
    const char *state = call_description(call->call_stmt).result.state;
    return state && !strcmp(state, "errno");
}

const char WATCHER_NAME[] = "spar_errno_is_watched";

tree watcher_symbol() {
    static tree symbol;
    if (symbol)
        return symbol;
    symbol = keep(build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier(WATCHER_NAME), char_type_node));
    SET_DECL_ASSEMBLER_NAME(symbol, DECL_NAME(symbol));
    TREE_PUBLIC(symbol) = DECL_EXTERNAL(symbol) = TREE_READONLY(symbol) = true;
    DECL_ARTIFICIAL(symbol) = DECL_IGNORED_P(symbol) = DECL_VISIBILITY_SPECIFIED(symbol) = true;
    DECL_VISIBILITY(symbol) = VISIBILITY_DEFAULT;
    declare_weak(symbol);
    return symbol;
}

} // namespace

errno_plan plan_errno(function_analysis *analysis, const region &body, basic_block after) {
    errno_plan plan;
    hash_set<function *> seen;
    for (basic_block block : body.blocks)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            unsigned flags = effects_of(analysis, gsi_stmt(at)).flags;
            plan.is_set |= (flags & EFFECT_SETS_ERRNO) != 0;
            plan.is_assigned |= (flags & EFFECT_ASSIGNS_ERRNO) != 0;
            find_math(gsi_stmt(at), &seen, &plan);
        }
    if (!plan.is_set)
        return plan;
    read_search inside(false), outside(true);
    inside.lasts_to_return(gsi_start_bb(body.blocks[0]), &body);
    outside.follow_to_callers(cfun, gsi_start_bb(after));
    plan.is_read_first = inside.is_read;
    plan.is_watched = outside.is_read;
    return plan;
}

tree errno_watcher() {
    return pointer_to_variable(watcher_symbol());
}

void announce_errno_watcher() {
    hash_set<cgraph_node *> tried;
    bool watches = false;
    cgraph_node *node;
    FOR_EACH_FUNCTION (node)
        for (cgraph_edge *call = gives_errno(node->callers) ? node->callers : NULL; call && !watches;
             call = call->next_caller)
            watches = !tried.add(call->caller) && watches_other_files(call->caller->get_fun());
    if (watches)
        define_in_note(WATCHER_NAME);
}
