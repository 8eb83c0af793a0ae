/* libspar's threads block asynchronous signals, so that those reach the program's own.  Each also has the *program's
   mask*: that of the thread for which it works.  The program's code sees and changes that one, and children get it. */
#ifndef SPAR_CORE_SIGNAL_MASK_H
#define SPAR_CORE_SIGNAL_MASK_H

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* The kernel's form of a sigset_t. */
typedef uint64_t signal_bits;
#define SIGNAL_BIT(number) ((signal_bits)1 << ((number)-1))

struct signal_state {
    signal_bits mask;
    pid_t thread; /* the program's */
};

/* sigprocmask, past any interposer.  Returns the mask from before. */
signal_bits change_real_mask(int how, signal_bits signals);

/* What a thread of libspar's must have blocked from its start. */
signal_bits asynchronous_signals(void);

/* Of this thread, or of the one for which it works.  It is read once, and again after change_program_mask. */
struct signal_state program_signal_state(void);

/* On a thread of libspar's: at its start, and for each job. */
void adopt_signal_state(struct signal_state state);
bool is_own_thread(void);

/* Does the work of sigprocmask on a thread of libspar's.  On any other it returns false, and the caller must. */
bool change_program_mask(int how, const sigset_t *signals, sigset_t *old);

/* On a thread of libspar's these put the program's mask into force, and take it out again.  They keep errno. */
void apply_program_mask(void);
void restore_own_mask(void);

/* Whether one of the program's threads has more signals blocked than it asked for, as it has in a handler. */
bool is_in_signal_handler(void);

/* The thread that a signal which this one raises must go to: itself, unless the signal has to stay pending. */
pid_t thread_for_raise(int number);

#endif
