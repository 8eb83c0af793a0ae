/* Whether a planned stream keeps its sequential meaning.  Each function returns false after an error. */
#ifndef SPAR_STREAM_CHECK_CHECK_H
#define SPAR_STREAM_CHECK_CHECK_H

#include "stream/plan/plan.h"

/* All of the following, in their order here. */
bool check_stream(stream_plan *plan);

/* rules.cc */
bool check_variables(stream_plan *plan);

/* races.cc: adds the snapshots that mend conflicts. */
/* Those, and the reads on the way out of the loop that may be too late; changes nothing. */
void list_races(stream_plan *plan, vec<const conflict *> *races);
bool check_races(stream_plan *plan);

/* Whether the parts make the two accesses of a conflict in their sequential order. */
bool keeps_order(const stream_plan *plan, const conflict &found);

/* same-files.cc: adds what only a run can check. */
void find_handles_to_compare(stream_plan *plan);

/* rules.cc */
bool check_rules(stream_plan *plan);

/* thread-locals.cc and copy-clauses.cc: two of those rules. */
bool check_thread_locals(stream_plan *plan);
bool check_copy_clauses(stream_plan *plan);

/* rewind.cc: adds what a jump out of the loop puts back. */
bool check_rewinding(stream_plan *plan);

/* atomic-sums.cc: plans to take back what the parts up to that one add to atomic counters. */
void undo_atomic_sums(stream_plan *plan, unsigned last_part);

/* readers.cc: what it cannot put back. */
bool check_readers(stream_plan *plan);

/* assumptions.cc: what is left for the link to check. */
void record_assumptions(stream_plan *plan);

/* undo.cc: plans to put back what a callee writes.  Returns whether that is all of it. */
bool undo_call(stream_plan *plan, const use &write);

/* Has libspar save what the callee's footprints say that it writes. */

/* Whether a callee in this file writes where only its note can tell, and may be undone there. */
bool has_lost_write(stream_plan *plan, const unseen_call &call);
void undo_unseen_call(stream_plan *plan, unseen_call *call);

#endif
