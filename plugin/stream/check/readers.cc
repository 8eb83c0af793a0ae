/* After a jump, the runtime takes libc's files and generators back to where the sequential loop left them.  Nothing can do
   that for another library's handle, so the program must not go on with one that was used ahead:

       while (gzgets(in, line, size))
           if (is_last(parse(line))) break;
       gzgets(in, line, size); */
#include "gcc-compat.h"

#include "effects/flows.h"
#include "stream/check/check.h"

static const unsigned MOST_CALLER_DEPTH = 4;

namespace {

/* What a statement does with a handle. */
enum handle_use { IGNORES, GOES_ON, STARTS_ANEW };

struct search_result {
    gimple *user = NULL;
    bool returns = false; /* the function may return with the handle as the loop left it */
};

} // namespace

static bool is_library_function(tree callee) {
    return callee && DECL_IN_SYSTEM_HEADER(callee) && !gimple_has_body_p(callee) && !is_in_libc_table(callee);
}

static bool is_library_record(tree type) {
    if (!type || !RECORD_OR_UNION_TYPE_P(type) || is_file_type(type))
        return false;
    tree name = TYPE_STUB_DECL(TYPE_MAIN_VARIANT(type));
    return name && DECL_IN_SYSTEM_HEADER(name);
}

static bool is_handle(const object *thing) {
    if (thing->kind == OBJECT_VARIABLE)
        return is_library_record(TREE_TYPE(thing->decl));
    return thing->kind == OBJECT_RESULT || (thing->kind == OBJECT_POINTEE && is_library_record(thing->type));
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
        result.returns |= block->index == EXIT_BLOCK;
        for (edge step : successors(block))
            if (found == IGNORES)
                starts->safe_push(step->dest);
    }
    return result;
}

static handle_use use_in_host(stream_plan *plan, gimple *statement, object *handle) {
    if (is_marker(statement))
        return IGNORES;
    if (root_of(handle)->site == statement)
        return STARTS_ANEW;
    handle_use result = IGNORES;
    for (const effect &made : effects_of(plan->analysis, statement).accesses)
        if (made.base == handle && is_library_function(made.callee))
            result = MAX(result, use_by(made.callee));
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

static handle_use use_in_caller(gimple *statement, tree holder, tree reader) {
    gcall *call = dyn_cast<gcall *>(statement);
    tree callee = call ? gimple_call_fndecl(call) : NULL_TREE;
    if (callee == reader && is_global_var(get_base_address(holder)))
        return GOES_ON;
    for (unsigned i = 0; (callee == reader || is_library_function(callee)) && i < gimple_call_num_args(call); i++)
        if (operand_equal_p(holder_of(gimple_call_arg(call, i), call), holder, 0))
            return callee == reader ? GOES_ON : use_by(callee);
    tree target = gimple_get_lhs(statement);
    return target && operand_equal_p(target, holder, 0) ? STARTS_ANEW : IGNORES;
}

static tree holder_in_caller(tree variable, tree function, gcall *call) {
    unsigned index = 0;
    for (tree parameter = DECL_ARGUMENTS(function); parameter; parameter = DECL_CHAIN(parameter), index++)
        if (parameter == variable && index < gimple_call_num_args(call))
            return holder_of(gimple_call_arg(call, index), call);
    return is_global_var(variable) ? variable : NULL_TREE;
}

/* `variable` is a parameter of the function, or a global. */
static gimple *user_among_callers(tree function, tree variable, unsigned depth) {
    for (cgraph_edge *site = cgraph_node::get(function)->callers; site; site = site->next_caller) {
        gcall *call = site->call_stmt;
        tree holder = call && gimple_bb(call) ? holder_in_caller(variable, function, call) : NULL_TREE;
        if (!holder || !DECL_P(get_base_address(holder)))
            continue;
        auto_vec<basic_block> starts;
        starts.safe_push(gimple_bb(call));
        search_result found =
            search_from(&starts, call, [&](gimple *statement) { return use_in_caller(statement, holder, function); });
        if (!found.user && found.returns && DECL_P(holder) && depth < MOST_CALLER_DEPTH)
            found.user = user_among_callers(site->caller->decl, holder, depth + 1);
        if (found.user)
            return found.user;
    }
    return NULL;
}

static gimple *later_user(stream_plan *plan, const use &ahead) {
    auto_vec<basic_block> starts;
    for (basic_block block : plan->blocks->blocks) {
        unsigned part = facts_of(plan, block)->part;
        for (edge step : successors(block)) {
            bool leaves =
                !region_has(plan->blocks, step->dest) || facts_of(plan, step->dest)->part == epilogue_of(plan);
            if (leaves && part > ahead.where->part && part != epilogue_of(plan))
                starts.safe_push(step->dest);
        }
    }
    search_result found =
        search_from(&starts, NULL, [&](gimple *statement) { return use_in_host(plan, statement, ahead.base); });
    object *root = root_of(ahead.base);
    if (found.user || !found.returns || root->kind != OBJECT_VARIABLE)
        return found.user;
    return user_among_callers(current_function_decl, root->decl, 0);
}

static bool works_ahead(const stream_plan *plan) {
    const clause *window = find_clause(plan->mark, CLAUSE_WINDOW);
    return !window || !integer_onep(window->value);
}

static void report(stream_plan *plan, const use &ahead, gimple *user, unsigned jumper) {
    auto_diagnostic_group group;
    const char *name = name_of_memory(plan, ahead);
    error_at(statement_location(plan, ahead),
             "if %s jumps out of the loop, %qD has already used %qs for later items, and that cannot be undone",
             describe_part(plan, jumper), ahead.callee, name);
    inform(gimple_location(user), "the program goes on to use %qs here", name);
    inform(plan->mark->location,
           "decide to leave before the first stage, or add %<window(1)%> to run the items in turn");
}

bool check_readers(stream_plan *plan) {
    unsigned jumper = find_leaving_parts(plan).jumper;
    hash_set<object *> seen;
    bool is_right = true;
    for (const use &made : plan->uses) {
        if (made.where->part >= jumper || made.kind != ACCESS_WRITE || made.is_exempt || !works_ahead(plan) ||
            !is_library_function(made.callee) || !is_handle(made.base) || is_per_item(plan, root_of(made.base)) ||
            seen.add(made.base))
            continue;
        gimple *user = later_user(plan, made);
        if (user && reports_fault(plan, made.statement))
            report(plan, made, user, jumper);
        is_right &= !user;
    }
    return is_right;
}
