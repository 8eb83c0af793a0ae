#include "interpose/hooks.h"

#include "core/exit-hook.h"
#include "core/fatal.h"
#include "marshal/allocator.h"
#include "memory/driver-state.h"
#include "ranks/session.h"

const struct spar_hooks spar_hooks = {
    .interposers = &interposers,
    .fatal = fatal,
    .exit_is_caught = exit_is_caught,
    .exit_resume = exit_resume,
    .run_exit_hook = run_exit_hook,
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
    .end_launch = end_launch,
};
