#include "gcc-compat.h"

#include "emit/outline.h"
#include "syntax/markers.h"
#include "roots.h"
#include "emit/landing-pads.h"
#include "except.h"
#include "effects/calls/std.h"

struct outline {
    copy_body_data inliner; /* lets GCC remap variable-length types */
    hash_map<tree, tree> decls;
    hash_map<tree, tree> pointers; /* by redirected variable */
    hash_map<tree, tree> scopes;
    auto_vec<tree> copied_scopes;
    hash_map<basic_block, basic_block> blocks;
    hash_map<edge, basic_block> exits;
    auto_vec<basic_block> loop_headers;
    basic_block entry;
    basic_block filling;
    eh_region must_not_throw;
    exception_filter filter;
};

static tree copy_variable(tree variable, copy_body_data *inliner) {
    tree copy;
    if (TREE_CODE(variable) == PARM_DECL || TREE_CODE(variable) == RESULT_DECL) {
        copy = copy_decl_to_var(variable, inliner);
        if (TREE_CODE(variable) == RESULT_DECL)
            DECL_IGNORED_P(copy) = true;
    } else {
        copy = copy_node(variable);
        DECL_CHAIN(copy) = NULL_TREE;
        DECL_CONTEXT(copy) = inliner->dst_fn;
    }
    DECL_ABSTRACT_ORIGIN(copy) = NULL_TREE; /* a variable of its own, not an inlined instance */
    if (!VAR_P(copy))
        return copy;
    TREE_READONLY(copy) = false;
    DECL_SEEN_IN_BIND_EXPR_P(copy) = true;
    if (!DECL_HAS_VALUE_EXPR_P(copy))
        add_local_decl(DECL_STRUCT_FUNCTION(inliner->dst_fn), copy);
    return copy;
}

static tree inherited_attributes(tree host) {
    tree attributes = NULL_TREE;
    for (const char *name : {"target", "optimize", "no_sanitize", "no_stack_protector", "stack_protect"})
        if (tree attribute = lookup_attribute(name, DECL_ATTRIBUTES(host)))
            attributes = tree_cons(TREE_PURPOSE(attribute), TREE_VALUE(attribute), attributes);
    return attributes;
}

static tree declare_function(tree host, const char *suffix, tree result,
                             array_slice<const outline_parameter> parameters) {
    location_t location = LOCATION_LOCUS(input_location);
    auto_vec<tree> types;
    for (const outline_parameter &parameter : parameters)
        types.safe_push(parameter.type);
    tree function = build_decl(location, FUNCTION_DECL, clone_function_name_numbered(host, suffix),
                               build_function_type_array(result, types.length(), types.address()));
    SET_DECL_ASSEMBLER_NAME(function, DECL_NAME(function));
    TREE_STATIC(function) = TREE_USED(function) = TREE_NOTHROW(function) = DECL_ARTIFICIAL(function) = true;
    DECL_ATTRIBUTES(function) = inherited_attributes(host);
    DECL_FUNCTION_SPECIFIC_OPTIMIZATION(function) = DECL_FUNCTION_SPECIFIC_OPTIMIZATION(host);
    DECL_FUNCTION_SPECIFIC_TARGET(function) = DECL_FUNCTION_SPECIFIC_TARGET(host);

    tree returned = DECL_RESULT(function) = build_decl(location, RESULT_DECL, NULL_TREE, result);
    DECL_ARTIFICIAL(returned) = DECL_IGNORED_P(returned) = true;
    DECL_CONTEXT(returned) = function;
    tree *link = &DECL_ARGUMENTS(function);
    for (const outline_parameter &parameter : parameters) {
        tree decl = *link = build_decl(location, PARM_DECL, get_identifier(parameter.name), parameter.type);
        DECL_ARG_TYPE(decl) = parameter.type;
        DECL_CONTEXT(decl) = function;
        DECL_ARTIFICIAL(decl) = TREE_USED(decl) = true;
        link = &DECL_CHAIN(decl);
    }
    return function;
}

outline *begin_outline(tree host, const char *suffix, tree result, array_slice<const outline_parameter> parameters) {
    tree function = declare_function(host, suffix, result, parameters);
    struct function *source = DECL_STRUCT_FUNCTION(host);
    outline *copy = new outline();
    copy->inliner.src_fn = host;
    copy->inliner.dst_fn = function;
    copy->inliner.src_cfun = source;
    copy->inliner.src_node = cgraph_node::get(host);
    copy->inliner.decl_map = &copy->decls;
    copy->inliner.copy_decl = copy_variable;

    if (orders_streams(host))
        order_streams_in(function);
    push_cfun(NULL);
    copy->entry = init_lowered_empty_function(function, false, profile_count::uninitialized());
    remove_edge(single_succ_edge(copy->entry));
    cfun->curr_properties = source->curr_properties & ~PROP_ssa;
    cfun->function_start_locus = cfun->function_end_locus = DECL_SOURCE_LOCATION(function);
    cfun->has_simduid_loops = source->has_simduid_loops;
    cfun->has_force_vectorize_loops = source->has_force_vectorize_loops;
    cfun->has_unroll = source->has_unroll;
    cfun->debug_nonbind_markers = source->debug_nonbind_markers;
    TREE_USED(DECL_INITIAL(function)) = true;
    copy->scopes.put(DECL_INITIAL(host), DECL_INITIAL(function));
    copy->copied_scopes.safe_push(DECL_INITIAL(host));
    return copy;
}

tree outline_argument(const outline *copy, unsigned index) {
    return chain_index(index, DECL_ARGUMENTS(copy->inliner.dst_fn));
}

basic_block outline_entry(const outline *copy) {
    return copy->entry;
}

tree outline_variable(outline *copy, tree variable) {
    return remap_decl(variable, &copy->inliner);
}

void outline_replace(outline *copy, tree variable, tree local) {
    gcc_assert(is_gimple_reg(variable) == is_gimple_reg(local));
    insert_decl_map(&copy->inliner, variable, local);
}

tree outline_redirect(outline *copy, tree variable) {
    gcc_assert(!copy->pointers.get(variable));
    tree type = remap_type(TREE_TYPE(variable), &copy->inliner);
    tree pointer = new_variable(build_pointer_type(type), DECL_NAME(variable) ? name_of(variable) : NULL);
    DECL_IGNORED_P(pointer) = DECL_IGNORED_P(variable); /* keeps it in a stack slot at -O0 */
    copy->pointers.put(variable, pointer);
    return pointer;
}

static tree copy_scope(outline *copy, tree scope) {
    if (!scope || TREE_CODE(scope) != BLOCK)
        return DECL_INITIAL(current_function_decl);
    if (tree *known = copy->scopes.get(scope))
        return *known;
    tree parent = copy_scope(copy, BLOCK_SUPERCONTEXT(scope)), result = make_node(BLOCK);
    TREE_USED(result) = true;
    BLOCK_SUPERCONTEXT(result) = parent;
    BLOCK_CHAIN(result) = BLOCK_SUBBLOCKS(parent);
    BLOCK_SUBBLOCKS(parent) = result;
    copy->scopes.put(scope, result);
    copy->copied_scopes.safe_push(scope);
    return result;
}

static tree remap_operand(tree *slot, int *walk_subtrees, void *data);

/* &x is a constant operand for a variable, but needs a statement of its own once x is behind a pointer. */
static void remap_address(outline *copy, tree *slot) {
    /* is_gimple_min_invariant would say no for a variable of the host, which is not the current function. */
    const_tree base = strip_invariant_refs(TREE_OPERAND(*slot, 0));
    bool was_invariant = base && (TREE_CODE(base) != MEM_REF || TREE_CODE(TREE_OPERAND(base, 0)) == ADDR_EXPR);
    walk_tree(&TREE_OPERAND(*slot, 0), remap_operand, copy, NULL);
    recompute_tree_invariant_for_addr_expr(*slot);
    if (copy->filling && was_invariant && !is_gimple_min_invariant(*slot))
        *slot = emit_value(copy->filling, *slot);
}

static tree remap_operand(tree *slot, int *walk_subtrees, void *data) {
    outline *copy = static_cast<outline *>(data);
    tree node = *slot;
    if (DECL_P(node) || TYPE_P(node)) {
        *walk_subtrees = false;
        if (tree *pointer = copy->pointers.get(node))
            *slot = object_at(*pointer, TREE_TYPE(TREE_TYPE(*pointer)));
        else if (copy->decls.get(node) || auto_var_in_fn_p(node, copy->inliner.src_fn))
            *slot = outline_variable(copy, node);
        return NULL_TREE;
    }
    if (TREE_CODE(node) == TREE_LIST || !TREE_TYPE(node))
        return NULL_TREE;
    tree type = remap_type(TREE_TYPE(node), &copy->inliner);
    if (TREE_CODE(node) == INTEGER_CST && type != TREE_TYPE(node))
        *slot = wide_int_to_tree(type, wi::to_wide(node));
    if (CONSTANT_CLASS_P(node))
        return NULL_TREE;
    *slot = node = copy_node(node); /* unshare_expr leaves invariant addresses shared */
    if (TREE_CODE(node) == CONSTRUCTOR)
        CONSTRUCTOR_ELTS(node) = vec_safe_copy(CONSTRUCTOR_ELTS(node));
    TREE_TYPE(node) = type;
    if (EXPR_P(node) && TREE_BLOCK(node))
        TREE_SET_BLOCK(node, copy_scope(copy, TREE_BLOCK(node)));
    if (TREE_CODE(node) == ADDR_EXPR) {
        remap_address(copy, slot);
        *walk_subtrees = false;
    }
    return NULL_TREE;
}

tree outline_expression(outline *copy, tree expression) {
    walk_tree(&expression, remap_operand, copy, NULL);
    return expression;
}

/* Notes about where a variable's life starts or ends mean nothing once it lives elsewhere. */
static bool is_about_redirected_scope(outline *copy, const gimple *statement) {
    if (gimple_clobber_p(statement))
        return copy->pointers.get(gimple_assign_lhs(statement));
    if (!gimple_call_internal_p(statement, IFN_ASAN_MARK))
        return false;
    tree address = gimple_call_arg(statement, 1);
    return TREE_CODE(address) == ADDR_EXPR && copy->pointers.get(TREE_OPERAND(address, 0));
}

static void copy_statement(outline *copy, gimple *original) {
    if (is_a<glabel *>(original) || is_marker(original) || is_about_redirected_scope(copy, original))
        return;
    gimple *statement = gimple_copy(original);
    unsigned operands = is_a<gswitch *>(statement) ? 1 : gimple_num_ops(statement);
    for (unsigned i = 0; i < operands; i++)
        walk_tree(gimple_op_ptr(statement, i), remap_operand, copy, NULL);
    /* -Wdangling-pointer is misled by ends of scope among rearranged blocks, and ignores a plain clobber. */
    if (gimple_clobber_p(statement))
        gimple_assign_set_rhs1(statement, build_clobber(TREE_TYPE(gimple_assign_lhs(statement))));
    if (is_gimple_assign(statement) && gimple_assign_single_p(statement))
        gimple_assign_set_rhs_code(statement, TREE_CODE(gimple_assign_rhs1(statement)));
    if (gcall *call = dyn_cast<gcall *>(statement)) {
        if (!gimple_call_internal_p(call))
            gimple_call_set_fntype(call, remap_type(gimple_call_fntype(call), &copy->inliner));
        notice_special_calls(call);
    }
    gimple_set_block(statement, copy_scope(copy, gimple_block(original)));
    gimple_stmt_iterator end = gsi_last_bb(copy->filling);
    gsi_insert_after(&end, statement, GSI_NEW_STMT);
    int pad = lookup_stmt_eh_lp_fn(copy->inliner.src_cfun, original);
    if (pad < 0 && !copy->must_not_throw) {
        copy->must_not_throw = gen_eh_region_must_not_throw(NULL);
        copy->must_not_throw->u.must_not_throw =
            get_eh_region_from_lp_number_fn(copy->inliner.src_cfun, pad)->u.must_not_throw;
        DECL_FUNCTION_PERSONALITY(current_function_decl) = lang_hooks.eh_personality();
    }
    if (pad < 0)
        add_stmt_to_eh_lp(statement, -copy->must_not_throw->index);
}

static basic_block far_end(outline *copy, edge original, basic_block cut) {
    basic_block *inside = original->dest == cut ? NULL : copy->blocks.get(original->dest);
    if (inside)
        return *inside;
    bool existed;
    basic_block &exit = copy->exits.get_or_insert(original, &existed);
    return existed ? exit : exit = new_block();
}

void outline_filter(outline *copy, exception_filter filter) {
    copy->filter = filter;
}

static void copy_edges(outline *copy, basic_block original, basic_block cut) {
    basic_block block = outline_copy_of(copy, original);
    edge out;
    edge_iterator iterator;
    FOR_EACH_EDGE (out, iterator, original->succs) {
        if (out->flags & EDGE_EH) {
            add_landing_pad(gsi_stmt(gsi_last_bb(block)), outline_variable(copy, exception_in(copy->inliner.src_fn)),
                            far_end(copy, out, cut), copy->filter);
            continue;
        }
        edge made = make_edge(block, far_end(copy, out, cut), out->flags & ~EDGE_DFS_BACK);
        if (out->goto_locus != UNKNOWN_LOCATION)
            made->goto_locus = set_block(out->goto_locus, copy_scope(copy, LOCATION_BLOCK(out->goto_locus)));
    }
    gswitch *choice = safe_dyn_cast<gswitch *>(gsi_stmt(gsi_last_bb(block)));
    for (unsigned i = 0; choice && i < gimple_switch_num_labels(choice); i++) {
        tree label = gimple_switch_label(choice, i);
        out = find_edge(original, label_to_block(copy->inliner.src_cfun, CASE_LABEL(label)));
        tree target = gimple_block_label(far_end(copy, out, cut));
        gimple_switch_set_label(choice, i, build_case_label(CASE_LOW(label), CASE_HIGH(label), target));
    }
}

void outline_blocks(outline *copy, const vec<basic_block> &blocks, basic_block cut) {
    for (basic_block original : blocks) {
        copy->blocks.put(original, copy->filling = new_block());
        for (gimple_stmt_iterator at = gsi_start_bb(original); !gsi_end_p(at); gsi_next(&at))
            copy_statement(copy, gsi_stmt(at));
        if (original != cut && original->loop_father && original->loop_father->header == original)
            copy->loop_headers.safe_push(original);
    }
    copy->filling = NULL;
    for (basic_block original : blocks)
        copy_edges(copy, original, cut);
}

basic_block outline_copy_of(outline *copy, basic_block original) {
    basic_block *known = copy->blocks.get(original);
    gcc_assert(known);
    return *known;
}

basic_block outline_exit(outline *copy, edge leaving) {
    basic_block *known = copy->exits.get(leaving);
    gcc_assert(known);
    return *known;
}

/* The declaration that lets a debugger show `variable` in the new function, if that uses it. */
static tree visible_copy(outline *copy, tree variable) {
    if (DECL_IGNORED_P(variable) || (!VAR_P(variable) && TREE_CODE(variable) != PARM_DECL))
        return NULL_TREE;
    tree place = variable;
    if (DECL_HAS_VALUE_EXPR_P(variable)) {
        place = DECL_VALUE_EXPR(variable);
        if (TREE_CODE(place) != INDIRECT_REF || !copy->decls.get(TREE_OPERAND(place, 0)))
            return NULL_TREE;
    } else if (!copy->pointers.get(variable)) {
        tree *local = copy->decls.get(variable);
        return local && VAR_P(*local) && DECL_NAME(*local) == DECL_NAME(variable) ? *local : NULL_TREE;
    }
    place = outline_expression(copy, place);
    tree shown = build_decl(DECL_SOURCE_LOCATION(variable), VAR_DECL, DECL_NAME(variable), TREE_TYPE(place));
    DECL_CONTEXT(shown) = current_function_decl;
    TREE_USED(shown) = DECL_SEEN_IN_BIND_EXPR_P(shown) = DECL_HAS_VALUE_EXPR_P(shown) = true;
    SET_DECL_VALUE_EXPR(shown, place);
    return shown;
}

static void show_variables(outline *copy, tree variables, tree scope) {
    for (tree variable = variables; variable; variable = DECL_CHAIN(variable))
        if (tree shown = visible_copy(copy, variable)) {
            DECL_CHAIN(shown) = BLOCK_VARS(scope);
            BLOCK_VARS(scope) = shown;
        }
}

/* `#pragma GCC unroll`, ivdep and `omp simd` are recorded in the loop tree, not in statements. */
static void copy_loop_hints(outline *copy, basic_block header) {
    const class loop *from = header->loop_father;
    basic_block *copied = copy->blocks.get(header);
    class loop *to = (*copied)->loop_father;
    if (!to || to->header != *copied)
        return;
    to->safelen = from->safelen;
    to->simdlen = from->simdlen;
    to->unroll = from->unroll;
    to->force_vectorize = from->force_vectorize;
    to->dont_vectorize = from->dont_vectorize;
    if (from->simduid)
        to->simduid = outline_variable(copy, from->simduid);
}

static void forget_unreachable_headers(outline *copy) {
    find_unreachable_blocks();
    for (unsigned i = copy->loop_headers.length(); i--;)
        if (!(outline_copy_of(copy, copy->loop_headers[i])->flags & BB_REACHABLE))
            copy->loop_headers.unordered_remove(i);
}

/* It is made after the early debug information, which GCC would need to inline, split, clone or merge it. */
static void keep_whole(tree function) {
    for (const char *name : {"noipa", "noinline", "noclone", "no_icf"})
        add_attribute(function, name);
    DECL_UNINLINABLE(function) = true;
}

tree finish_outline(outline *copy) {
    tree function = current_function_decl;
    gcc_assert(function == copy->inliner.dst_fn);
    keep_whole(function);
    show_variables(copy, DECL_ARGUMENTS(copy->inliner.src_fn), DECL_INITIAL(function));
    for (unsigned i = 0; i < copy->copied_scopes.length(); i++)
        show_variables(copy, BLOCK_VARS(copy->copied_scopes[i]), copy_scope(copy, copy->copied_scopes[i]));
    forget_unreachable_headers(copy);
    cgraph_node::add_new_function(function, true);
    repair_function();
    for (basic_block header : copy->loop_headers)
        copy_loop_hints(copy, header);
    if (dump_file)
        dump_function_to_file(function, dump_file, dump_flags);
    pop_cfun();
    delete copy;
    return function;
}

void silence(basic_block block) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        gimple_set_no_warning(gsi_stmt(at), true);
}

tree finish_unused_outline(outline *copy) {
    basic_block block;
    FOR_EACH_BB_FN (block, cfun)
        silence(block);
    tree function = keep(finish_outline(copy));
    DECL_IGNORED_P(function) = true; /* inlining it must not ask for its debug information */
    cgraph_node::get(function)->force_output = true;
    return function;
}
