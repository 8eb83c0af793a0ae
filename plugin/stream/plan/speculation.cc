/* Which parts may leave the loop behind items that work ahead, and which branches keep their effects on files for later. */
#include "gcc-compat.h"

#include <spar/abi.h>

#include "effects/origins.h"
#include "stream/plan/plan.h"
#include "stream/plan/addresses.h"
#include "emit/interposers.h"
#include "stream/plan/offload.h"

/* A library's longjmp is not seen, but a setjmp in the file is a sign of it. */
static bool file_calls_setjmp() {
    cgraph_node *node;
    FOR_EACH_FUNCTION_WITH_GIMPLE_BODY (node)
        if (node->get_fun()->calls_setjmp)
            return true;
    return false;
}

leaving_parts find_leaving_parts(const stream_plan *plan) {
    leaving_parts last = {};
    bool may_be_jumped_to = file_calls_setjmp();
    for (unsigned number = SOURCE; number < epilogue_of(plan); number++) {
        const stream_part *part = plan->parts[number];
        bool unwinds = part->unwinds || (may_be_jumped_to && (part->flags & EFFECT_EXITS));
        if (part->jumps || unwinds)
            last.jumper = number;
        if (part->leaves || unwinds || (part->flags & EFFECT_SEEN_TO_LEAVE))
            last.leaver = number;
        if (part->throws)
            last.thrower = number;
        if (last.leaver == number || part->jumps || (part->flags & EFFECT_EXITS))
            last.possible_leaver = number;
    }
    return last;
}

/* The sink prints after what the item has deferred, so its calls must be seen too. */
static bool may_defer_output(const stream_plan *plan, const leaving_parts &last) {
    unsigned printers = 0;
    for (const stream_part *part : plan->parts)
        if (part != plan->parts[epilogue_of(plan)] && part->flags & (EFFECT_PRINTS | EFFECT_UNSEEN))
            printers += part->is_serial ? 1 : 2;
    return printers > 1 || last.possible_leaver != SOURCE;
}

void keep_file_calls(const stream_plan *plan, const leaving_parts &last) {
    hash_set<tree> visited;
    for (unsigned part = SOURCE; part < epilogue_of(plan); part++)
        for (basic_block block : plan->parts[part]->blocks)
            if (may_defer_output(plan, last))
                for_each_statement(
                    block, [&](gimple *statement) { keep_stdio_calls(statement, part < last.jumper, &visited); });
}

/* What the path reads must have its sequential value, as after a jump. */
void find_fatal_paths(stream_plan *plan) {
    for (const conflict &found : plan->conflicts)
        for (const use *made : {found.write, found.other}) {
            const use *other = made == found.write ? found.other : found.write;
            stream_part *part = plan->parts[made->where->part];
            bool is_alone = made->where->part == epilogue_of(plan) || other->where->part == epilogue_of(plan) ||
                            (part->is_serial && made->where->part == other->where->part);
            if (!made->fatal.statement || other->fatal.statement || made->is_vouched_for || is_alone)
                continue;
            part->jumps |= !is_write(*made) && made->where->part != SOURCE;
            part->leaves |= part->jumps;
            part->only_throws = false;
            part->is_local |= remote_parts != NULL;
            plan->fatal_paths.safe_push(made->fatal);
        }
}

void find_printing_parts(stream_plan *plan) {
    for (unsigned part = SOURCE; part < epilogue_of(plan); part++)
        plan->printing_parts |= plan->parts[part]->flags & EFFECT_PRINTS ? SPAR_PART_BIT(part) : 0;
    for (const use &made : plan->uses) {
        bool is_own = is_items_own(plan, made.base) || has_element(made.base);
        bool only_asks = !is_write(made) && plan->parts[made.where->part]->is_serial; /* ferror waits by itself */
        if (made.print == CHECKED_PRINT && !only_asks && !made.is_exempt && !is_own && made.where->part < sink_of(plan))
            plan->checking_parts |= SPAR_PART_BIT(made.where->part);
    }
}

static unsigned file_effects_from(stream_plan *plan, basic_block branch) {
    if (is_unordered(plan))
        return 0;
    unsigned flags = 0;
    auto_bitmap visited;
    auto_vec<basic_block> pending;
    for (pending.safe_push(branch); !pending.is_empty();) {
        const block_facts *facts = facts_of(plan, pending.pop());
        if (!facts || !facts->floats || !bitmap_set_bit(visited, facts->block->index))
            continue;
        flags |= facts->flags & (EFFECT_CHANGES_FILES | EFFECT_MAY_CHANGE_FILES);
        for (edge step : successors(facts->block))
            if (is_inside_item(plan, step))
                pending.safe_push(step->dest);
    }
    return flags;
}

unsigned deferred_file_effects(stream_plan *plan, edge step) {
    const block_facts *from = facts_of(plan, step->src), *to = facts_of(plan, step->dest);
    bool skips_stage = is_inside_item(plan, step) && to->segment > from->segment + 1;
    return skips_stage ? file_effects_from(plan, step->dest) : 0;
}
