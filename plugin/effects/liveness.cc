/* Which variables statements name, and where those are live. */
#include "gcc-compat.h"

#include "effects/region.h"

static bool is_variable(const_tree node) {
    return VAR_P(node) || TREE_CODE(node) == PARM_DECL || TREE_CODE(node) == RESULT_DECL;
}

static void mention_operand(tree operand, mention_kind kind, vec<mention> *result);

static tree mention_inner(tree *slot, int *walk_subtrees, void *data) {
    if (is_variable(*slot) || TREE_CODE(*slot) == ADDR_EXPR || TREE_CODE(*slot) == MEM_REF) {
        mention_operand(*slot, MENTION_READ, static_cast<vec<mention> *>(data));
        *walk_subtrees = false;
    }
    return NULL_TREE;
}

/* `kind` says what happens to the object that `operand` designates; its subscripts and pointers are only read. */
static void mention_operand(tree operand, mention_kind kind, vec<mention> *result) {
    mention_kind kind_for_part = kind == MENTION_ASSIGN ? MENTION_UPDATE : kind;
    if (!operand)
        return;
    if (is_variable(operand)) {
        result->safe_push({.variable = operand, .kind = kind});
    } else if (TREE_CODE(operand) == ADDR_EXPR) {
        mention_operand(TREE_OPERAND(operand, 0), MENTION_ADDRESS, result);
    } else if (TREE_CODE(operand) == MEM_REF) {
        tree pointer = TREE_OPERAND(operand, 0);
        if (TREE_CODE(pointer) == ADDR_EXPR)
            mention_operand(TREE_OPERAND(pointer, 0), kind_for_part, result);
        else
            mention_operand(pointer, MENTION_READ, result);
    } else if (handled_component_p(operand) || TREE_CODE(operand) == WITH_SIZE_EXPR) {
        for (int i = 1; i < TREE_OPERAND_LENGTH(operand); i++)
            mention_operand(TREE_OPERAND(operand, i), MENTION_READ, result);
        mention_operand(TREE_OPERAND(operand, 0), kind_for_part, result);
    } else {
        walk_tree(&operand, mention_inner, result, NULL);
    }
}

void collect_mentions(gimple *statement, vec<mention> *result) {
    if (is_gimple_debug(statement) || gimple_clobber_p(statement) || gimple_call_internal_p(statement, IFN_ASAN_MARK))
        return;
    if (gasm *assembly = dyn_cast<gasm *>(statement)) {
        for (unsigned i = 0; i < gimple_asm_ninputs(assembly); i++)
            mention_operand(TREE_VALUE(gimple_asm_input_op(assembly, i)), MENTION_READ, result);
        for (unsigned i = 0; i < gimple_asm_noutputs(assembly); i++) {
            tree output = TREE_VALUE(gimple_asm_output_op(assembly, i));
            mention_operand(output, is_gimple_reg(output) ? MENTION_ASSIGN : MENTION_UPDATE, result);
        }
        return;
    }
    bool assigns = is_gimple_assign(statement) || is_gimple_call(statement);
    for (unsigned i = assigns; i < gimple_num_ops(statement); i++)
        mention_operand(gimple_op(statement, i), MENTION_READ, result);
    if (assigns)
        mention_operand(gimple_get_lhs(statement), MENTION_ASSIGN, result);
}

bool statement_names(gimple *statement, tree decl) {
    auto_vec<mention> names;
    collect_mentions(statement, &names);
    for (const mention &named : names)
        if (named.variable == decl)
            return true;
    return false;
}

static unsigned number_of(liveness *result, tree variable) {
    bool existed;
    unsigned &number = result->numbers.get_or_insert(variable, &existed);
    if (existed)
        return number;
    number = result->variables.length();
    result->variables.safe_push(variable);
    return number;
}

static void scan_block(liveness *result, basic_block block, bitmap exposed, bitmap assigned) {
    auto_vec<mention> mentions;
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        collect_mentions(gsi_stmt(at), &mentions);
    for (const mention &named : mentions) {
        unsigned number = number_of(result, named.variable);
        if (named.kind == MENTION_ASSIGN)
            bitmap_set_bit(assigned, number);
        else if (!bitmap_bit_p(assigned, number))
            bitmap_set_bit(exposed, number);
    }
}

liveness::liveness(const region *blocks, basic_block cut) {
    bitmap_obstack_initialize(&storage);
    auto_vec<bitmap> assigned;
    for (basic_block block : blocks->blocks) {
        live.put(block, BITMAP_ALLOC(&storage));
        assigned.safe_push(BITMAP_ALLOC(&storage));
        scan_block(this, block, *live.get(block), assigned.last());
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned i = blocks->blocks.length(); i--;) {
            basic_block block = blocks->blocks[i];
            edge out;
            edge_iterator iterator;
            FOR_EACH_EDGE (out, iterator, block->succs) {
                if (out->dest != cut && out->dest != block && region_has(blocks, out->dest))
                    changed |= bitmap_ior_and_compl_into(*live.get(block), *live.get(out->dest), assigned[i]);
            }
        }
    }
}

bool is_live_at(liveness *result, tree variable, basic_block block) {
    const unsigned *number = result->numbers.get(variable);
    bitmap *live = result->live.get(block);
    return number && live && bitmap_bit_p(*live, *number);
}

/* How the block first names the variable.  An assignment that may throw instead does not count. */
static bool find_first_mention(basic_block block, tree variable, mention_kind *kind) {
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
        auto_vec<mention> names;
        collect_mentions(gsi_stmt(at), &names);
        for (const mention &named : names)
            if (named.variable == variable && (named.kind != MENTION_ASSIGN || !stmt_ends_bb_p(gsi_stmt(at)))) {
                *kind = named.kind;
                return true;
            }
    }
    return false;
}

bool is_live_after(const region *blocks, tree variable) {
    if (!is_gimple_reg(variable) || TREE_CODE(variable) == RESULT_DECL || cfun->calls_setjmp ||
        cfun->has_nonlocal_label)
        return true;
    auto_vec<basic_block> pending;
    auto_bitmap seen;
    for (basic_block block : blocks->blocks)
        for (edge step : successors(block))
            if (!region_has(blocks, step->dest))
                pending.safe_push(step->dest);
    while (!pending.is_empty()) {
        basic_block block = pending.pop();
        mention_kind kind;
        if (block == EXIT_BLOCK_PTR_FOR_FN(cfun) || !bitmap_set_bit(seen, block->index))
            continue;
        if (!find_first_mention(block, variable, &kind))
            for (edge step : successors(block))
                pending.safe_push(step->dest);
        else if (kind != MENTION_ASSIGN)
            return true;
    }
    return false;
}
