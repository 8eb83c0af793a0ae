/* SPar stands in front of some functions of the C library.  Their definitions are in three small libraries, so that a
   program loads only those that it needs:

       libspar-libc-exit.so     streams and graphs    exit.c, jumps.c, actions.c, signals.c, locks.c, rebind.c
       libspar-libc-driver.so   OpenCL devices        driver.c, mappings.c
       libspar-libc-heap.so     MPI, territories      allocator.c, immediate-exit.c, umask.c

   link.c says how a program comes to need one.  This table is all that they see of libspar. */
#ifndef SPAR_INTERPOSE_HOOKS_H
#define SPAR_INTERPOSE_HOOKS_H

#include "core/fault-handlers.h"
#include "core/file-locks.h"
#include "core/interposers.h"
#include "core/signal-mask.h"
#include "marshal/heap.h"
#include "stream/exits.h"
#include "stream/held-locks.h"

struct spar_hooks {
    struct interposers *interposers;
    __attribute__((noreturn, format(printf, 1, 2))) void (*fatal)(const char *format, ...);

    bool (*exit_is_caught)(void);
    __attribute__((noreturn)) void (*exit_resume)(struct exit_call call);
    void (*run_exit_hook)(void);

    void (*catch_jump)(jmp_buf target, int value);
    void (*prepare_thread_exit)(void *result);
    int (*cancel_with_helpers)(pthread_t thread, int (*cancel)(pthread_t));
    void (*order_child)(void);
    void (*before_message)(void);
    void (*hold_item)(void);
    void (*hold_assertion)(const char *text, const char *file, unsigned line, const char *function);
    int (*set_signal_action)(int number, const struct sigaction *action, struct sigaction *old);
    struct action_change (*begin_action_change)(int number);
    void (*end_action_change)(int number, struct action_change change);
    void (*note_lock)(void *object, enum lock_kind kind);
    void (*note_unlock)(const void *object);

    bool (*is_own_thread)(void);
    bool (*change_program_mask)(int how, const sigset_t *signals, sigset_t *old);
    void (*apply_program_mask)(void);
    void (*restore_own_mask)(void);
    pid_t (*thread_for_raise)(int number);
    void (*note_file_lock)(FILE *file);
    bool (*note_file_unlock)(FILE *file);

    bool (*is_in_driver)(void);

    const atomic_bool *heap_is_watched;
    void (*heap_note_new)(void *start, size_t size, unsigned flags);
    void (*heap_note)(void *start, size_t size, unsigned flags);
    bool (*heap_forget)(void *start, bool can_stay);
    bool (*heap_find)(const void *address, struct heap_block *found);
    void (*end_launch_now)(int status);
    void (*note_umask)(unsigned mask);
};

extern const struct spar_hooks spar_hooks;

#endif
