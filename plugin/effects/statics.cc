#include "gcc-compat.h"

#include "effects/calls.h"
#include "effects/region.h"
#include "effects/statics.h"

/* The ABI names the guard of _Zname as _ZGVname. */
static tree variable_renamed(tree variable, const char *prefix, const char *other_prefix) {
    const char *name = IDENTIFIER_POINTER(DECL_ASSEMBLER_NAME(variable));
    tree other = strncmp(name, prefix, strlen(prefix))
                     ? NULL_TREE
                     : maybe_get_identifier(ACONCAT((other_prefix, name + strlen(prefix), NULL)));
    varpool_node *node = other ? varpool_node::get_for_asmname(other) : NULL;
    return node ? node->decl : NULL_TREE;
}

bool is_set_at_first_use(tree variable) {
    return lang_GNU_CXX() && VAR_P(variable) && TREE_STATIC(variable) && decl_function_context(variable) &&
           variable_renamed(variable, "_Z", "_ZGV");
}

tree variable_guarded_by(tree guard) {
    return lang_GNU_CXX() && VAR_P(guard) && TREE_STATIC(guard) && DECL_ARTIFICIAL(guard)
               ? variable_renamed(guard, "_ZGV", "_Z")
               : NULL_TREE;
}

tree static_guarded_by(const gimple *statement) {
    const unsigned takes_guard = CALL_LOCKS | CALL_RUNS_ONCE;
    if (!is_gimple_call(statement) || (libc_flags(gimple_call_fndecl(statement)) & takes_guard) != takes_guard)
        return NULL_TREE;
    tree guard = gimple_call_arg(statement, 0);
    return TREE_CODE(guard) == ADDR_EXPR ? variable_guarded_by(TREE_OPERAND(guard, 0)) : NULL_TREE;
}

static basic_block entry_before(basic_block block) {
    while (block->prev_bb)
        block = block->prev_bb;
    return block;
}

/* They are the blocks that no path reaches without passing the guard. */
void find_initializer(gimple *guard, bitmap blocks) {
    basic_block entry = entry_before(gimple_bb(guard));
    for (basic_block block = entry->next_bb; block; block = block->next_bb)
        bitmap_set_bit(blocks, block->index);
    auto_vec<basic_block> pending;
    for (pending.safe_push(entry); !pending.is_empty();)
        for (edge step : successors(pending.pop()))
            if (step->dest != gimple_bb(guard) && bitmap_clear_bit(blocks, step->dest->index))
                pending.safe_push(step->dest);
}

bool initializer_uses_locals(gimple *guard) {
    auto_bitmap blocks;
    find_initializer(guard, blocks);
    auto_vec<mention> inner, outer;
    for (basic_block block = entry_before(gimple_bb(guard))->next_bb; block->next_bb; block = block->next_bb)
        for_each_statement(block, [&](gimple *statement) {
            collect_mentions(statement, bitmap_bit_p(blocks, block->index) ? &inner : &outer);
        });
    hash_set<tree> assigned;
    for (const mention &named : outer)
        if (!is_global_var(named.variable) && named.kind != MENTION_READ)
            assigned.add(named.variable);
    for (const mention &named : inner)
        if (TREE_CODE(named.variable) == PARM_DECL || assigned.contains(named.variable))
            return true;
    return false;
}
