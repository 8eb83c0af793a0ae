/* Checks of what a marked loop calls, made on the function that holds the loop.  */
#include "gcc-compat.h"

#include "effects/calls.h"
#include "effects/points-to/pointers.h"
#include "effects/points-to/shared-calls.h"
#include "loop/check/check.h"
#include "emit/interposers.h"
#include "options.h"

/* What the bodies call gets the larger budget.  They have not been checked yet, so they may have any shape. */
static void summarize_bodies_callees(const vec<const annotation *> &marks) {
    for (const annotation *mark : marks) {
        region body;
        basic_block block;
        FOR_EACH_BB_FN (block, cfun)
            if (marker_in(block, mark, MARKER_BODY))
                body.blocks.safe_push(block);
        for (unsigned next = 0; next < body.blocks.length(); next++)
            for (edge step : successors(body.blocks[next]))
                if (!marker_in(step->dest, mark, MARKER_NEXT) && bitmap_set_bit(body.members, step->dest->index))
                    body.blocks.safe_push(step->dest);
        summarize_callees_in(&body);
    }
}

function_analysis *analyze_calls(const vec<const annotation *> &marks) {
    summarize_bodies_callees(marks);
    /* Summing up a recursive function in the middle of its own analysis would free its dominators.  */
    for (cgraph_edge *call = cgraph_node::get(current_function_decl)->callees; call; call = call->next_callee)
        summary_of(call->callee->decl);
    function_analysis *analysis = analyze_function(vNULL);
    free_dominance_info(CDI_DOMINATORS);
    return analysis;
}

static tree direct_callee(const gimple *statement) {
    return is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
}

static function *body_called_by(const gimple *statement) {
    tree callee = direct_callee(statement);
    cgraph_node *node = callee && !is_in_libc_table(callee) ? cgraph_node::get(callee) : NULL;
    function *body = node ? DECL_STRUCT_FUNCTION(node->ultimate_alias_target()->decl) : NULL;
    return body && body->cfg ? body : NULL;
}

namespace {

/* Direct calls that lead to a wanted statement.  */
struct call_chain {
    auto_vec<gimple *> calls; /* the innermost first */
    hash_set<function *> visited;

    template <typename test> bool find(gimple *statement, test is_wanted) {
        if (is_wanted(statement))
            return true;
        function *body = body_called_by(statement);
        if (!body || visited.add(body))
            return false;
        basic_block block;
        FOR_EACH_BB_FN (block, body)
            for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
                if (!find(gsi_stmt(at), is_wanted))
                    continue;
                calls.safe_push(statement);
                return true;
            }
        return false;
    }
};

} // namespace

/* The range  */

/* None of these can race, so none has effects; yet it matters how often they run.  A weak body may be replaced.  */
static bool acts_without_effects(const gimple *statement) {
    tree callee = direct_callee(statement);
    if (!callee)
        return is_a<const gasm *>(statement);
    return (DECL_WEAK(callee) || fndecl_built_in_p(callee)) && !(gimple_call_flags(statement) & (ECF_CONST | ECF_PURE));
}

static bool has_side_effects(function_analysis *analysis, gimple *call) {
    const effects &made = effects_of(analysis, call);
    if (made.flags & (EFFECT_SETS_ERRNO | EFFECT_EXITS | EFFECT_UNSEEN | EFFECT_UNWINDS))
        return true;
    for (const effect &access : made.accesses)
        if (access.kind != ACCESS_READ && !access.reference)
            return true;
    return call_chain().find(call, acts_without_effects);
}

bool check_range_calls(function_analysis *analysis, const loop_nest *nest) {
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            tree callee = direct_callee(gsi_stmt(at));
            if (!callee || !nest->range_callees.contains(callee) || !has_side_effects(analysis, gsi_stmt(at)))
                continue;
            error_at(nest->mark->location,
                     "the range of a marked loop is worked out once, but %qD may have side effects; compute the range "
                     "into a variable before the loop",
                     callee);
            return false;
        }
    return true;
}

/* The body  */

static bool is_iterations_own(const loop_body &body, object *thing) {
    const object *root = root_of(thing);
    if (root->kind == OBJECT_VARIABLE)
        return body.nest->mark->locals->contains(root->decl);
    return root->site && gimple_bb(root->site) && region_has(&body.blocks, gimple_bb(root->site));
}

/* Such as signgam.  */
static bool is_library_variable(const object *thing) {
    return thing->kind == OBJECT_VARIABLE && DECL_EXTERNAL(thing->decl) && DECL_IN_SYSTEM_HEADER(thing->decl);
}

static bool depends_on_order(const loop_body &body, const effect &access, bool may_print) {
    if (access.kind != ACCESS_WRITE || !access.callee || (access.print && may_print))
        return false;
    if (access.base->kind == OBJECT_LIBRARY)
        return access.base != library_object("stderr");
    if (is_library_variable(access.base))
        return true;
    return access.is_on_file && !is_iterations_own(body, access.base);
}

static void note_calls(const loop_body &body, const effect &access) {
    call_chain chain;
    if (!chain.find(access.statement, [&](gimple *statement) { return gimple_location(statement) == access.location; }))
        inform(gimple_location(access.statement), "reached through a function pointer, from this call");
    for (gimple *call : chain.calls)
        if (!in_system_header_at(gimple_location(call)))
            inform(gimple_location(call), "in %qs, called here", shown_name(direct_callee(call)));
    inform(body.nest->mark->location, "in this marked loop");
}

static void report_order(const loop_body &body, const effect &access) {
    const char *name = shown_name(access.callee);
    auto_diagnostic_group group;
    if (access.base == library_object("stdout") || access.base == library_object("stdin"))
        error_at(access.location,
                 "the iterations of a marked loop run in no order, but %qs uses %qE; do the I/O before or after the "
                 "loop, or make it a stream",
                 name, access.base->decl);
    else if (is_named_file(access.base))
        error_at(access.location,
                 "the iterations of a marked loop run in no order, but in each of them %qs changes the same file; give "
                 "each iteration a file name of its own",
                 name);
    else if (is_library_variable(access.base))
        error_at(access.location,
                 "the iterations of a marked loop run in no order, but %qs sets %qD, which this file uses; use a "
                 "function that hands the value back instead",
                 name, access.base->decl);
    else if (access.base->kind == OBJECT_LIBRARY)
        error_at(access.location,
                 "the iterations of a marked loop run in no order, but %qs keeps state from call to call; call it "
                 "before the loop, or use a function that is given its state",
                 name);
    else
        error_at(access.location,
                 "the iterations of a marked loop run in no order, but %qs uses a file that was opened outside it; do "
                 "the I/O before or after the loop, or make it a stream",
                 name);
    note_calls(body, access);
}

/* A kernel may, on a path that ends the process.  The kernel writer refuses any other call.  */
static bool may_print_in(function_analysis *analysis, const loop_body &body) {
    bool may_leave = false;
    for (basic_block block : body.blocks.blocks)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
            may_leave |= effects_of(analysis, gsi_stmt(at)).flags & EFFECT_EXITS;
    return !needs_ranges(body.nest->mark) || (may_leave && !is_distributed(body.nest->mark));
}

bool check_body_calls(function_analysis *analysis, const loop_body &body) {
    bool may_print = may_print_in(analysis, body);
    auto_vec<location_t> reported;
    shared_calls vouched(body.nest->mark);
    for (basic_block block : body.blocks.blocks)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            const effects &made = effects_of(analysis, gsi_stmt(at));
            if (made.flags & EFFECT_UNWINDS) {
                reported.safe_push(gimple_location(gsi_stmt(at)));
                error_at(reported.last(), "this call may leave a marked loop by %<longjmp%> or %<pthread_exit%>; set a "
                                          "flag, and test it after the loop");
            }
            for (const effect &access : made.accesses) {
                if (!depends_on_order(body, access, may_print) || vouched.covers(access) ||
                    reported.contains(access.location))
                    continue;
                reported.safe_push(access.location);
                report_order(body, access);
            }
        }
    return reported.is_empty();
}

unsigned find_ordered_effects(function_analysis *analysis, const loop_body &body) {
    unsigned result = 0, flags = 0;
    hash_set<tree> visited;
    for (basic_block block : body.blocks.blocks)
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            const effects &made = effects_of(analysis, gsi_stmt(at));
            result |= (made.flags & EFFECT_SEEN_TO_LEAVE ? SPAR_LOOP_LEAVES : 0) |
                      (made.flags & EFFECT_PRINTS ? SPAR_LOOP_PRINTS : 0);
            flags |= made.flags;
            for (tree callee : made.trusted)
                result |= DECL_IN_SYSTEM_HEADER(callee) ? SPAR_LOOP_LEAVES | SPAR_LOOP_PRINTS : 0;
            for (const effect &access : made.accesses)
                if (access.print == CHECKED_PRINT && access.base != library_object("stderr") &&
                    !is_iterations_own(body, access.base))
                    result |= SPAR_LOOP_CHECKS_OUTPUT;
            keep_stdio_calls(gsi_stmt(at), false, &visited);
        }
    if (options.report && flags & EFFECT_CHANGES_FILES)
        inform(body.nest->mark->location, "it rests on your word that no iteration uses a file that another writes");
    return result;
}
