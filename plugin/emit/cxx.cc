#include "gcc-compat.h"

#include "effects/calls/std.h"
#include "emit/accessors.h"
#include "emit/code.h"
#include "emit/cxx.h"
#include "emit/clean-ups.h"
#include "emit/exceptions.h"
#include "emit/normalize.h"
#include "options.h"
#include "syntax/markers.h"

static void add_function(tree function, vec<cgraph_node *> *found, hash_set<cgraph_node *> *seen) {
    cgraph_node *node = cgraph_node::get(function);
    node = node ? node->ultimate_alias_target() : NULL;
    if (node && node->has_gimple_body_p() && node->get_fun()->cfg && !seen->add(node))
        found->safe_push(node);
}

/* Adds all that those functions may call. */
static void add_callees(vec<cgraph_node *> *found, hash_set<cgraph_node *> *seen) {
    for (unsigned next = 0; next < found->length(); next++) {
        cgraph_node *node = (*found)[next];
        auto_vec<tree> targets;
        for (cgraph_edge *call = node->callees; call; call = call->next_callee)
            if (const std_function *model = find_std_function(call->callee->decl))
                targets.safe_splice(model->callbacks);
            else
                targets.safe_push(call->callee->decl);
        for (cgraph_edge *call = node->indirect_calls; call; call = call->next_callee)
            find_overriders(call->call_stmt, &targets);
        ipa_ref *reference;
        for (unsigned i = 0; node->iterate_reference(i, reference); i++)
            if (is_a<cgraph_node *>(reference->referred) && !find_std_function(reference->referred->decl))
                targets.safe_push(reference->referred->decl);
        for (tree target : targets)
            add_function(target, found, seen);
    }
}

/* Those that hold annotated loops, and all that they may call. */
static void find_reached(vec<cgraph_node *> *found) {
    hash_set<cgraph_node *> seen;
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
        if (holds_markers(node))
            add_function(node->decl, found, &seen);
    add_callees(found, &seen);
}

/* Of the current function.  They may become lanes or kernels, which have no clean-ups. */
static void add_callees_of_marked_loops(hash_set<cgraph_node *> *seen) {
    auto_bitmap blocks;
    find_blocks_of_loops(ANNOTATION_LOOP, blocks);
    auto_vec<cgraph_node *> found;
    for (gimple *statement : statements_of(cfun))
        if (is_gimple_call(statement) && gimple_call_fndecl(statement) &&
            bitmap_bit_p(blocks, gimple_bb(statement)->index))
            add_function(gimple_call_fndecl(statement), &found, seen);
    add_callees(&found, seen);
}

static bool can_be_made_local(cgraph_node *node) {
    for (symtab_node *each = node; each; each = each->same_comdat_group == node ? NULL : each->same_comdat_group)
        if (!is_a<cgraph_node *>(each) || !DECL_COMDAT(each->decl) || DECL_EXTERNAL(each->decl) ||
            each->forced_by_abi || each->force_output || each->address_taken || DECL_VIRTUAL_P(each->decl))
            return false;
    return true;
}

/* The linker keeps any one copy of an inline function, and the others lack what is added to this one. */
static void make_local(cgraph_node *node) {
    auto_vec<symtab_node *> group;
    for (symtab_node *each = node; each; each = each->same_comdat_group == node ? NULL : each->same_comdat_group)
        group.safe_push(each);
    node->dissolve_same_comdat_group_list();
    for (symtab_node *each : group) {
        each->make_decl_local();
        each->set_comdat_group(NULL);
        if (each->implicit_section && !each->alias)
            each->set_section(NULL);
        each->externally_visible = false;
        each->resolution = LDPR_PREVAILING_DEF_IRONLY;
    }
}

/* The library's own functions matter only on the way to the program's. */
static void make_callers_local(cgraph_node *node, hash_set<cgraph_node *> *seen) {
    if (seen->add(node))
        return;
    for (cgraph_edge *call = node->callers; call; call = call->next_caller)
        if (is_from_std(call->caller->decl))
            make_callers_local(call->caller, seen);
    if (can_be_made_local(node))
        make_local(node);
}

void prepare_cxx_functions() {
    auto_vec<cgraph_node *> reached;
    find_reached(&reached);
    hash_set<cgraph_node *> in_marked_loops;
    for (cgraph_node *node : reached) {
        inline_accessors(node->decl);
        if (!holds_markers(node))
            continue;
        push_cfun(node->get_fun());
        normalize_function();
        add_callees_of_marked_loops(&in_marked_loops);
        pop_cfun();
    }
    for (cgraph_node *node : reached) {
        push_cfun(node->get_fun());
        drop_needless_landing_pads(!MAIN_NAME_P(DECL_NAME(node->decl)) && !in_marked_loops.contains(node));
        pop_cfun();
    }
    hash_set<cgraph_node *> seen;
    for (cgraph_node *node : reached)
        if (!is_from_std(node->decl) && !holds_markers(node))
            make_callers_local(node, &seen);
    for (cgraph_node *node : reached)
        if (!is_from_std(node->decl) && (!DECL_COMDAT(node->decl) || !TREE_PUBLIC(node->decl) || holds_markers(node)))
            order_streams_in(node->decl);
}
