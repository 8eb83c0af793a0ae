/* Accesses through a chain of pointers, which no formula follows.  All that is known is the argument where the chain starts.  */
#include "gcc-compat.h"

#include "loop/plan/plan.h"

static bool has_touch(const loop_plan *loop, const memory_access &access) {
    for (const touch &each : loop->dependences.touches)
        if (each.access && each.access->untraced == access.untraced && each.has(SPAR_TOUCH_IN_ROW))
            return true;
    return false;
}

/* As in `node[i].depth = node[i].parent->parent->depth + 2`.  */
static bool reads_stored_member(const vec<memory_access> &all, const vec<tree> &owners, unsigned load) {
    for (unsigned store = 0; store < all.length() && all[load].reference && !all[load].writes; store++)
        if (all[store].writes && all[store].root && may_meet(all[store], owners[store], all[load], owners[load]))
            return true;
    return false;
}

/* Such a read may be anywhere in the argument's array.  Any other access stands at the argument's first byte, so that it meets
   those of an equal argument: `to[z][y][x] = from[z - 1][y][x]` must not be called in place.  */
void add_deep_touches(loop_plan *loop) {
    const vec<memory_access> &all = loop->found->all;
    formula_table &table = loop->formulas;
    auto_vec<tree> owners;
    for (unsigned i = 0; i < all.length(); i++) {
        if (all[i].root || has_touch(loop, all[i]))
            continue;
        if (owners.is_empty())
            find_owners(loop, all, &owners);
        if (!owners[i] || loop->updates.group_of(all[i]))
            continue;
        touch made = new_touch(table);
        made.access = &all[i];
        made.block = gimple_bb(all[i].statement);
        made.argument = loop->index_of(loop->argument_for(owners[i]));
        made.flags = (all[i].reads ? SPAR_TOUCH_READS : 0) | (all[i].writes ? SPAR_TOUCH_WRITES : 0);
        made.condition = made.size = table.constant(1);
        if (reads_stored_member(all, owners, i)) {
            made.flags |= SPAR_TOUCH_BY_DATA;
            made.offset = loop->found->reader.any_value(ptrdiff_type_node);
        } else {
            made.flags |= SPAR_TOUCH_STANDS_IN;
            made.offset = table.constant(0);
        }
        bool is_new = true;
        for (const touch &same : loop->dependences.touches)
            is_new &= same.argument != made.argument || same.flags != made.flags || same.offset != made.offset;
        if (is_new)
            loop->dependences.touches.safe_push(made);
    }
}
