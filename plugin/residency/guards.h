/* A guard is a call of spar/abi-host.h that must come before a host statement while data may be on the device.  */
#ifndef SPAR_RESIDENCY_GUARDS_H
#define SPAR_RESIDENCY_GUARDS_H

#include <spar/abi.h>

#include "emit/code.h"

struct guard {
    runtime_call call;
    spar_host_use use;
    tree address, size; /* GENERIC, where the call takes them */
    gimple *statement;  /* that needs it */
    tree operand;       /* the byte of a fill, or the source of a copy */
    const char *cause;  /* of a guard on everything, for the report; null for a call */
    bool ends_lifetime;
};

inline bool empties_device(const guard &g) {
    return g.call == RUNTIME_HOST_ACCESS_ALL && g.use == SPAR_HOST_WRITES;
}

inline bool is_bulk(const guard &g) {
    return g.call == RUNTIME_HOST_FILLS || g.call == RUNTIME_HOST_COPIES;
}

/* guards.cc.  A function's own variables matter only if it may start a loop itself.  */
guard guard_on_everything(gimple *statement, spar_host_use use, const char *cause = NULL);
guard guard_on_range(gimple *statement, spar_host_use use, tree address, tree size);
void add_operand_guards(gimple *statement, bool own_variables_too, vec<guard> *guards);
/* For the variables whose lifetime ends at a return, or at the end of a scope with variable-length arrays.  */
void add_lifetime_guards(gimple *statement, vec<guard> *guards);

/* library.cc: for a call whose body is not to be looked into.  */
bool is_library_call(const gcall *call);
void add_call_guards(gcall *call, vec<guard> *guards);

/* bulk.cc.  The first makes calls of the current function's large assignments.  The second returns false for a call that
   is no memset, memcpy or memmove that a device might do.  */
void call_for_large_moves();
bool add_bulk_guard(gcall *call, vec<guard> *guards);

/* hoist.cc: widens G to all the trips of LOOP, which must hold its statement, for use before that loop.  Needs scalar
   evolution.  Returns whether it could.  *IS_SPARSE says that the loop touches only a few places, far apart.  */
bool widen_to_loop(guard *g, class loop *loop, bool *is_sparse);

/* versions.cc: gives an innermost loop that is about to get guards a copy without.  The copy takes over
   when one of the new TESTS, whose conditions the caller sets, is false.  */
void add_unguarded_version(class loop *loop, vec<gcond *> *tests);

/* report.cc */
void report_guard(const guard &g);

#endif
