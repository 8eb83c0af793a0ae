/* An item that faults, aborts or fails an assertion is held until its turn.  If that never comes, nor did the fault. */
#ifndef SPAR_STREAM_FAULTS_H
#define SPAR_STREAM_FAULTS_H

#include "core/signal-mask.h"
#include "stream/exits.h"

/* Before this thread runs items.  Only its first call makes a system call. */
void prepare_to_hold_faults(void);

/* A fault whose signal is blocked ends the process at once.  Returns the signals to block again after the run. */
signal_bits unblock_faults(void);

/* Returns once the turn of this thread's item has come, if it has one.  Meanwhile others can take its locks. */
void hold_item(void);

/* The same before libc reports a failed assertion. */
void hold_assertion(const char *text, const char *file, unsigned line, const char *function);

/* On a rank that runs items for another, whose turn only that one knows.  If this thread is in such an item, the table's
   function hands the fault over by exit_resume. */
struct remote_faults {
    bool (*is_in_item)(void);
    char *(*describe)(int number); /* from malloc */
};

extern const struct remote_faults *_Atomic remote_faults;

#endif
