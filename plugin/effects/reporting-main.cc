#include "gcc-compat.h"

#include "effects/reporting-main.h"
#include "effects/calls.h"
#include "effects/calls/std.h"
#include "effects/region.h"
#include "effects/throws.h"
#include "except.h"

/* Their handlers would be main's, once they are inlined. */
static bool has_catching_callee(cgraph_node *caller, hash_set<cgraph_node *> *visited) {
    for (cgraph_edge *call = caller->callees; call; call = call->next_callee) {
        cgraph_node *callee = call->callee->ultimate_alias_target();
        function *body = body_of(callee->decl);
        if (body && !visited->add(callee) &&
            ((!is_from_std(callee->decl) && has_handler(body)) || has_catching_callee(callee, visited)))
            return true;
    }
    return false;
}

static void find_blocks_after_catch(function *body, bitmap found) {
    auto_vec<basic_block> pending;
    eh_region region;
    FOR_ALL_EH_REGION_FN(region, body)
    for (eh_catch handler = region->type == ERT_TRY ? region->u.eh_try.first_catch : NULL; handler;
         handler = handler->next_catch)
        if (handler->label && label_to_block(body, handler->label))
            pending.safe_push(label_to_block(body, handler->label));
    while (!pending.is_empty()) {
        basic_block block = pending.pop();
        if (bitmap_set_bit(found, block->index))
            for (edge step : successors(block))
                pending.safe_push(step->dest);
    }
}

static bool is_library_call(const gcall *call) {
    tree callee = gimple_call_fndecl(call), target = gimple_call_fn(call);
    if (callee)
        return fndecl_built_in_p(callee) || is_in_libc_table(callee) || is_from_std(callee) ||
               !strncmp(name_of(callee), "__cxa_", strlen("__cxa_"));
    return !target || (TREE_CODE(target) == OBJ_TYPE_REF && is_from_std(TYPE_NAME(obj_type_ref_class(target))));
}

static bool is_destruction(const gimple *statement) {
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    return callee && DECL_CXX_DESTRUCTOR_P(callee);
}

static bool may_lead_to_state(tree variable, hash_set<tree> *named_before) {
    if (is_global_var(variable))
        return !DECL_IN_SYSTEM_HEADER(variable) && !DECL_ARTIFICIAL(variable);
    bool is_number = is_gimple_reg(variable) && !POINTER_TYPE_P(TREE_TYPE(variable));
    return VAR_P(variable) && !DECL_ARTIFICIAL(variable) && !is_number && named_before->contains(variable);
}

static bool only_reports(function *body) {
    auto_bitmap after_catch;
    find_blocks_after_catch(body, after_catch);
    auto_vec<mention> before, after;
    for (gimple *statement : statements_of(body)) {
        bool follows_catch = bitmap_bit_p(after_catch, gimple_bb(statement)->index);
        if (is_destruction(statement))
            continue;
        if (follows_catch && is_gimple_call(statement) && !is_library_call(as_a<gcall *>(statement)))
            return false;
        collect_mentions(statement, follows_catch ? &after : &before);
    }
    hash_set<tree> named_before;
    for (const mention &named : before)
        named_before.add(named.variable);
    for (const mention &named : after)
        if (may_lead_to_state(named.variable, &named_before))
            return false;
    return true;
}

void mark_reporting_main() {
    static const char ALIAS[] = ".weak spar_reporting_main\n\t.set spar_reporting_main, main";
    cgraph_node *node = cgraph_node::get_for_asmname(get_identifier("main"));
    function *body = node && flag_exceptions && !flag_generate_lto ? body_of(node->decl) : NULL;
    hash_set<cgraph_node *> visited;
    if (body && has_handler(body) && only_reports(body) && !has_catching_callee(node, &visited))
        symtab->finalize_toplevel_asm(build_string(sizeof ALIAS, ALIAS));
}
