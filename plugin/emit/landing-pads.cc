#include "gcc-compat.h"

#include "effects/region.h"
#include "emit/code.h"
#include "emit/landing-pads.h"
#include "except.h"
#include "roots.h"

namespace {

struct placeholder {
    tree variable;
    int region;
};

} // namespace

static hash_map<tree, placeholder> placeholders;

tree exception_in(tree host) {
    const placeholder *found = placeholders.get(host);
    return found ? found->variable : NULL_TREE;
}

edge normal_edge(basic_block block) {
    for (edge step : successors(block))
        if (!(step->flags & EDGE_EH))
            return step;
    return NULL;
}

edge share_landing_pad(gcall *call, int pad) {
    if (pad)
        add_stmt_to_eh_lp(call, pad);
    if (pad <= 0)
        return NULL;
    if (gsi_stmt(gsi_last_bb(gimple_bb(call))) != call)
        split_block(gimple_bb(call), call);
    return make_edge(gimple_bb(call), block_of_landing_pad(pad), EDGE_EH);
}

basic_block block_of_landing_pad(int pad) {
    eh_landing_pad found = get_eh_landing_pad_from_number(pad);
    return found && found->post_landing_pad ? label_to_block(cfun, found->post_landing_pad) : NULL;
}

static basic_block add_pad(gimple *statement, eh_region region) {
    eh_landing_pad pad = gen_eh_landing_pad(region);
    basic_block block = new_block();
    pad->post_landing_pad = gimple_block_label(block);
    EH_LANDING_PAD_NR(pad->post_landing_pad) = pad->index;
    remove_stmt_from_eh_lp(statement);
    add_stmt_to_eh_lp(statement, pad->index);
    make_edge(gimple_bb(statement), block, EDGE_EH);
    return block;
}

void add_placeholder_pad(gimple *statement, basic_block target) {
    if (!placeholders.get(current_function_decl)) {
        tree variable = keep(new_variable(ptr_type_node, "exception"));
        forbid_warnings(variable); /* an item carries it whether or not it has thrown */
        placeholders.put(keep(current_function_decl),
                         {.variable = variable, .region = gen_eh_region_cleanup(NULL)->index});
    }
    emit_goto(add_pad(statement, get_eh_region_from_number(placeholders.get(current_function_decl)->region)), target);
}

bool has_placeholder_pad(const gimple *statement) {
    const placeholder *found = placeholders.get(current_function_decl);
    int pad = found ? lookup_stmt_eh_lp(statement) : 0;
    return pad > 0 && get_eh_region_from_lp_number(pad)->index == found->region;
}

static basic_block add_handler(eh_region region, basic_block dispatch, tree types) {
    basic_block handler = new_block();
    gen_eh_region_catch(region, types)->label = gimple_block_label(handler);
    make_edge(dispatch, handler, 0);
    return handler;
}

static basic_block add_dispatch(gimple *statement, eh_region region) {
    DECL_FUNCTION_PERSONALITY(current_function_decl) = lang_hooks.eh_personality();
    basic_block block = add_pad(statement, region);
    gimple_stmt_iterator end = gsi_last_bb(block);
    gsi_insert_after(&end, gimple_build_eh_dispatch(region->index), GSI_NEW_STMT);
    return block;
}

/* GCC takes a conversion for a type that is already the address of its std::type_info. */
static tree type_of_filter(exception_filter filter) {
    static tree types[PASSES_ALL + 1];
    if (filter == PASSES_NONE || types[filter])
        return types[filter];
    const char *symbol = filter == PASSES_ALL ? "spar_passes_all" : "spar_passes_if_unhandled";
    tree object = build_decl(BUILTINS_LOCATION, VAR_DECL, get_identifier(symbol), char_type_node);
    TREE_PUBLIC(object) = DECL_EXTERNAL(object) = DECL_ARTIFICIAL(object) = TREE_ADDRESSABLE(object) = true;
    SET_DECL_ASSEMBLER_NAME(object, DECL_NAME(object));
    return types[filter] = keep(build1(NOP_EXPR, ptr_type_node, build_fold_addr_expr(object)));
}

void add_landing_pad(gimple *statement, tree exception, basic_block target, exception_filter filter) {
    eh_region region = gen_eh_region_try(NULL);
    basic_block dispatch = add_dispatch(statement, region);
    basic_block handler = add_handler(region, dispatch, type_of_filter(filter));
    if (filter != PASSES_NONE) {
        basic_block never = new_block();
        make_edge(dispatch, never, EDGE_FALLTHRU);
        emit_statement(never, build_call_to(builtin_decl_explicit(BUILT_IN_UNREACHABLE), {}));
        gimple_call_set_ctrl_altering(gsi_stmt(gsi_last_bb(never)), true);
    }
    emit_assign(
        handler, exception,
        build_call_to(builtin_decl_explicit(BUILT_IN_EH_POINTER), {build_int_cst(integer_type_node, region->index)}));
    emit_statement(handler, build_call_to(runtime_function(RUNTIME_EXCEPTION_CAUGHT), {exception}));
    emit_goto(handler, target);
}

void add_handlers(gimple *statement, tree types, basic_block *matches, basic_block *differs) {
    eh_region region = gen_eh_region_try(NULL);
    basic_block dispatch = add_dispatch(statement, region);
    *matches = add_handler(region, dispatch, types);
    *differs = add_handler(region, dispatch, NULL_TREE);
}

void finish_landing_pads() {
    for (gimple *statement : statements_of(cfun)) {
        if (!has_placeholder_pad(statement))
            continue;
        eh_landing_pad pad = get_eh_landing_pad_from_number(lookup_stmt_eh_lp(statement));
        edge thrown = find_edge(gimple_bb(statement), label_to_block(cfun, pad->post_landing_pad));
        basic_block target = thrown->dest;
        remove_edge(thrown);
        remove_eh_landing_pad(pad);
        add_landing_pad(statement, exception_in(current_function_decl), target);
    }
}
