/* A *spare* is a copy of a marked loop's runner, which the second pass makes into an inspector or a deferring runner.  It has
   its calls inlined like the iteration, but none of what the iteration has had done for a device.  */
#ifndef SPAR_LOOP_LOWER_SPARES_H
#define SPAR_LOOP_LOWER_SPARES_H

#include "effects/accesses.h"
#include "loop/plan/plan.h"

/* Names one access in the source, by its place and those of the calls that lead to it, in the iteration and its spares alike.  */
typedef uint64_t access_key;
typedef int_hash<access_key, 0, 1> access_key_hash;
access_key key_of(const memory_access &access);
access_key key_of(const gimple *statement, const statement_access &access);

/* Makes a spare the current function, with its calls inlined, for as long as it lives.  */
struct open_spare {
    bool is_flat;

    explicit open_spare(tree spare, bool keeps_handlers = false);
    ~open_spare();

    /* The value of the runner's last parameter.  */
    tree record() const;

    /* For a record that starts with a pointer to the loop's own: the code now finds that there.  */
    void wrap_record();

  private:
    int tracked_before, tracks;
    int inlined_atomics;
};

void discard_spare(tree spare);

struct update_store {
    gassign *statement;
    update_kind kind;
};

/* Finds the stores of the loop's updates in the open spare.  False if it does not show them all.  */
bool find_update_stores(const loop_plan *loop, bool with_ordered, vec<update_store> *stores);

/* The accesses of a statement, with those that a callee makes through its arguments.  */
struct described_accesses {
    std::unique_ptr<call_description> callee;
    auto_vec<statement_access, 8> all;

    explicit described_accesses(gimple *statement);
};

/* Computes before STATEMENT the first byte of a reference, as a pointer.  */
tree address_before(gimple *statement, tree reference);

/* inspector.cc.  The result's `grain` is 0 if the places cannot be known before the loop runs.  */
struct built_inspector {
    HOST_WIDE_INT grain;
    uint64_t inputs;
    bool has_sweeps;
    location_t obstacle; /* what they depend on then, if that is known */
};
built_inspector build_inspector(loop_plan *loop);

/* slice.cc: removes from the current function all that the operands of its notes do not need, and whatever would show
   outside it.  Returns a statement that they need and that cannot run early, or null.  */
gimple *slice_to_notes(const vec<gcall *> &notes, hash_set<tree> *spoiled);
bool is_own_place(tree pointer_or_reference, bool is_reference, vec<tree> *objects);
void remove_dead_code();

/* sweeps.cc: moves calls of spar_inspect_places out of the inner loops in which their places advance by a fixed step.
   Returns whether any did advance.  */
bool hoist_sweeps();

/* deferrer.cc: appends a spar_update for each window.  False if the spare does not show the updates as the iteration does.  */
bool build_deferrer(loop_plan *loop, vec<tree> *updates);

/* logger.cc: makes the same spare into the logging runner.  False if the updates are not all sums, or are most of the work.  */
bool build_logger(loop_plan *loop);

#endif
