#include "gcc-compat.h"

#include "effects/calls/std.h"
#include "effects/locks.h"
#include "effects/statics.h"

static unsigned lock_flags(gimple *statement, hash_set<function *> *visited) {
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    if (!callee || is_in_libc_table(callee))
        return libc_flags(callee) & CALL_RUNS_ONCE ? 0 : libc_flags(callee) & (CALL_LOCKS | CALL_UNLOCKS);
    function *body = find_std_function(callee) ? NULL : body_of(callee);
    unsigned flags = 0;
    if (body && !visited->add(body))
        for (gimple *inner : statements_of(body))
            flags |= static_guarded_by(inner) ? CALL_LOCKS | CALL_UNLOCKS : lock_flags(inner, visited);
    return flags;
}

unsigned change_of_held_locks(gimple *statement) {
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;
    if (callee && class_of(callee) && is_from_std(callee) &&
        is_one_of(class_name(class_of(callee)), "lock_guard unique_lock scoped_lock shared_lock"))
        return (DECL_CXX_DESTRUCTOR_P(callee) ? 0 : CALL_LOCKS) | (DECL_CXX_CONSTRUCTOR_P(callee) ? 0 : CALL_UNLOCKS);
    hash_set<function *> visited;
    unsigned flags = lock_flags(statement, &visited);
    return pow2p_hwi(flags) ? flags : 0;
}
