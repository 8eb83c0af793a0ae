#include "gcc-compat.h"

#include "cxx/classes.h"
#include "effects/calls.h"
#include "effects/points-to/budget.h"
#include "effects/points-to/definitions.h"
#include "effects/region.h"
#include "effects/summaries/types.h"

bool is_iterator_variable(tree variable) {
    return lang_GNU_CXX() && (VAR_P(variable) || TREE_CODE(variable) == PARM_DECL) && auto_var_p(variable) &&
           !is_gimple_reg(variable) && !TREE_THIS_VOLATILE(variable) && pointer_in_iterator(variable);
}

static void collect_changed_iterators(gimple *statement, vec<tree> *result) {
    tree target = gimple_clobber_p(statement) ? NULL_TREE : gimple_get_lhs(statement);
    if (target && !DECL_P(target) && is_iterator_variable(get_base_address(target)))
        result->safe_push(get_base_address(target));
    gcall *call = dyn_cast<gcall *>(statement);
    for (unsigned i = 0; call && i < gimple_call_num_args(call); i++) {
        tree argument = gimple_call_arg(call, i);
        if (TREE_CODE(argument) == ADDR_EXPR && is_iterator_variable(TREE_OPERAND(argument, 0)) &&
            !points_to_const(declared_type(call, gimple_call_fndecl(call), i)))
            result->safe_push(TREE_OPERAND(argument, 0));
    }
    /* Whatever keeps its address may change it later. */
    tree source = gimple_assign_single_p(statement) ? gimple_assign_rhs1(statement) : NULL_TREE;
    if (source && TREE_CODE(source) == ADDR_EXPR && is_iterator_variable(TREE_OPERAND(source, 0)))
        result->safe_push(TREE_OPERAND(source, 0));
}

static void collect_assigned(gimple *statement, vec<tree> *result) {
    if (lang_GNU_CXX())
        collect_changed_iterators(statement, result);
    if (gasm *assembly = dyn_cast<gasm *>(statement))
        for (unsigned i = 0; i < gimple_asm_noutputs(assembly); i++)
            result->safe_push(TREE_VALUE(gimple_asm_output_op(assembly, i)));
    else if (gimple_get_lhs(statement) && !gimple_clobber_p(statement))
        result->safe_push(gimple_get_lhs(statement));
}

definitions::definitions(function *body) {
    basic_block block;
    FOR_EACH_BB_FN (block, body) {
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            auto_vec<tree, 2> targets;
            collect_assigned(gsi_stmt(at), &targets);
            for (tree target : targets)
                if (is_gimple_reg(target) || is_iterator_variable(target))
                    assignments.get_or_insert(target).safe_push(gsi_stmt(at));
        }
    }
}

definitions::~definitions() {
    for (auto entry : assignments)
        entry.second.release();
}

const annotation *stream_of(definitions *all, const gimple *statement) {
    const annotation **stream = statement ? all->streams.get(gimple_bb(statement)) : NULL;
    return stream ? *stream : NULL;
}

const vec<gimple *> &assignments_of(definitions *all, tree variable) {
    static const vec<gimple *> none = vNULL;
    const vec<gimple *> *found = all->assignments.get(variable);
    return found ? *found : none;
}

static gimple *last_assignment(tree variable, gimple_stmt_iterator at) {
    for (; !gsi_end_p(at); gsi_prev(&at)) {
        auto_vec<tree, 2> targets;
        collect_assigned(gsi_stmt(at), &targets);
        if (targets.contains(variable))
            return gsi_stmt(at);
    }
    return NULL;
}

static void search_predecessors(definitions *all, tree variable, basic_block start, const annotation *stream,
                                vec<definition> *result) {
    struct visit {
        basic_block block;
        bool carried;
    };
    auto_bitmap visited;
    auto_vec<visit> pending;
    pending.safe_push({.block = start, .carried = false});
    bool outlasts_an_item = false;
    while (!pending.is_empty()) {
        visit from = pending.pop();
        bool carried = from.carried || (stream && marker_in(from.block, stream, MARKER_NEXT));
        /* What lies before the loop is found on the first item's path. */
        if (from.carried && marker_in(from.block, stream, MARKER_BEGIN)) {
            outlasts_an_item = true;
            continue;
        }
        edge in;
        edge_iterator iterator;
        FOR_EACH_EDGE (in, iterator, from.block->preds) {
            if (!bitmap_set_bit(visited, 2 * in->src->index + carried))
                continue;
            if (in->src->index == ENTRY_BLOCK)
                result->safe_push({.statement = NULL, .carried = false});
            else if (gimple *found = last_assignment(variable, gsi_last_bb(in->src)))
                result->safe_push({.statement = found, .carried = carried});
            else
                pending.safe_push({.block = in->src, .carried = carried});
        }
    }
    bool is_replaced = false;
    for (const definition &source : *result)
        is_replaced |= source.carried && !outlasts_an_item;
    for (definition &source : *result)
        source.is_first_only = is_replaced && stream_of(all, source.statement) != stream;
}

void reaching_definitions(definitions *all, tree variable, gimple *use, vec<definition> *result) {
    const vec<gimple *> &candidates = assignments_of(all, variable);
    const annotation *stream = stream_of(all, use);
    bool is_parameter = TREE_CODE(variable) == PARM_DECL;
    if (candidates.is_empty()) {
        result->safe_push({.statement = NULL, .carried = false});
    } else if (candidates.length() == 1 && !is_parameter &&
               (!stream || TREE_CODE(variable) == SSA_NAME || DECL_ARTIFICIAL(variable) ||
                stream_of(all, candidates[0]) != stream)) {
        result->safe_push({.statement = candidates[0], .carried = false});
    } else {
        gimple_stmt_iterator before = gsi_for_stmt(use);
        gsi_prev(&before);
        if (gimple *found = last_assignment(variable, before))
            result->safe_push({.statement = found, .carried = false});
        else
            search_predecessors(all, variable, gimple_bb(use), stream, result);
    }
}

gimple *single_definition(definitions *all, tree variable, gimple *use) {
    if (!is_gimple_reg(variable))
        return NULL;
    auto_vec<definition, 4> found;
    reaching_definitions(all, variable, use, &found);
    return found.length() == 1 && !found[0].carried ? found[0].statement : NULL;
}
