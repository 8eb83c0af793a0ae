#include "interpose/hooks.h"

#include "core/exit-hook.h"
#include "core/fatal.h"
#include "marshal/allocator.h"
#include "memory/driver-state.h"
#include "ranks/session.h"
#include "ranks/surroundings.h"
#include "stream/cancellation.h"
#include "stream/faults.h"
#include "stream/forks.h"
#include "interpose/items/output.h"

/* glibc's other name for sigaction needs no look-up, which a sanitizer's start could not bear. */
int __sigaction(int number, const struct sigaction *action, struct sigaction *old);

/* Two libraries define sigaction, and either may come first.  A driver's handlers are dropped. */
__attribute__((no_sanitize("address", "thread"))) static int
set_signal_action(int number, const struct sigaction *action, struct sigaction *old) {
    struct action_change change = begin_action_change(number);
    int result = __sigaction(number, is_in_driver() ? NULL : action, old);
    end_action_change(number, change);
    return result;
}

const struct spar_hooks spar_hooks = {
    .interposers = &interposers,
    .fatal = fatal,
    .exit_is_caught = exit_is_caught,
    .exit_resume = exit_resume,
    .run_exit_hook = run_exit_hook,
    .catch_jump = catch_jump,
    .prepare_thread_exit = prepare_thread_exit,
    .cancel_with_helpers = cancel_with_helpers,
    .order_child = order_child,
    .before_message = before_message,
    .hold_item = hold_item,
    .hold_assertion = hold_assertion,
    .set_signal_action = set_signal_action,
    .begin_action_change = begin_action_change,
    .end_action_change = end_action_change,
    .note_lock = note_lock,
    .note_unlock = note_unlock,
    .is_own_thread = is_own_thread,
    .change_program_mask = change_program_mask,
    .apply_program_mask = apply_program_mask,
    .restore_own_mask = restore_own_mask,
    .thread_for_raise = thread_for_raise,
    .note_file_lock = note_file_lock,
    .note_file_unlock = note_file_unlock,
    .is_in_driver = is_in_driver,
    .heap_is_watched = &heap_is_watched,
    .heap_note_new = heap_note_new,
    .heap_note = heap_note,
    .heap_forget = heap_forget,
    .heap_find = heap_find,
    .end_launch_now = end_launch_now,
    .note_umask = note_umask,
};
