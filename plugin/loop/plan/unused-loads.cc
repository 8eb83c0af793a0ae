/* Another rank runs the pool's copy of a distributed loop, which may make a load that simplification drops from the
   iteration.  Such a load still needs a range, so a note keeps it.  At -O0 the pool loads `b[i]` here:

       int unused = b[i];
       out[i] = a[i]; */
#include "gcc-compat.h"

#include "effects/ranges/notes.h"
#include "emit/ssa.h"
#include "loop/plan/plan.h"

bool is_through_pointer(tree reference) {
    tree base = reference && REFERENCE_CLASS_P(reference) ? get_base_address(reference) : NULL_TREE;
    return base && TREE_CODE(base) == MEM_REF && TREE_CODE(TREE_OPERAND(base, 0)) == SSA_NAME;
}

void keep_unused_loads() {
    for (gimple *statement : statements_of(cfun)) {
        if (is_note(statement, NOTE_LOADED)) {
            tree kept = note_operand(statement, 0);
            if (TREE_CODE(kept) != SSA_NAME && !is_through_pointer(kept))
                remove_statement(statement);
        } else if (gimple_assign_load_p(statement) && is_through_pointer(gimple_assign_rhs1(statement)) &&
                   !stmt_ends_bb_p(statement)) {
            tree target = gimple_assign_lhs(statement);
            if (is_through_pointer(target) || (statement->next && is_note(statement->next, NOTE_LOADED)))
                continue;
            tree kept = TREE_CODE(target) == SSA_NAME ? target : gimple_assign_rhs1(statement);
            insert_after(statement, build_note_statement(NOTE_LOADED, {kept}));
        }
    }
    repair_ssa();
}
