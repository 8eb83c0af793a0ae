/* Tells the link which of a marked loop's memory is the iteration's own. */
#include "gcc-compat.h"

#include "effects/summaries/summaries.h"
#include "loop/check/check.h"

tree record_assumptions(const loop_body &body) {
    region_outline outline;
    outline.mark = body.nest->mark;
    outline.parts.safe_push({.name = "the loop", .is_serial = false});
    for (basic_block block : body.blocks.blocks)
        outline.parts_by_block.put(block, 1);
    for (tree local : *outline.mark->locals)
        if (!is_global_var(local))
            add_own_variable(&outline, local, false);
    for (gimple *statement : statements_of(cfun)) {
        tree target = outline.parts_by_block.get(gimple_bb(statement)) ? gimple_get_lhs(statement) : NULL_TREE;
        tree base = target ? get_base_address(target) : NULL_TREE;
        if (base && auto_var_p(base) && DECL_ARTIFICIAL(base))
            add_own_variable(&outline, base, false);
    }
    for (tree variable : body.privates)
        add_own_variable(&outline, variable, false);
    for (const copied_variable &copied : body.copies)
        add_own_variable(&outline, copied.variable, copied.kind == copied_variable::BY_POINTER);
    for (unsigned level = 0; level < body.nest->depth; level++)
        outline.counters.put(body.nest->levels[level].index, int_cst_value(body.nest->levels[level].step));
    return summarize_region(outline);
}
