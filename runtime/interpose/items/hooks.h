/* Hooks on the C library's functions, for what a stream's items do outside the process.

   These are part of libspar, and define none of libc's names.  When a stream first needs a group of them, the GOT entries
   of the loaded code are pointed at that group.  So a program pays only for what its streams need, whatever compiled the
   caller, and libspar's own calls go straight to the library. */
#ifndef SPAR_INTERPOSE_ITEMS_HOOKS_H
#define SPAR_INTERPOSE_ITEMS_HOOKS_H

#include "interpose/got.h"
#include "memory/driver-state.h"
#include "stream/abandonment.h"
#include "stream/speculation.h"

struct hook_table {
    const struct binding *bindings;
    size_t count;
};

/* A name that this C library lacks has a null address. */
#define DECLARE_FOUND(name, hook) extern __typeof__(hook) libc_##name __asm__(#name) __attribute__((weak));
#define BIND(name, hook) {#name, (void *)libc_##name, (void *)hook},

/* HOOKS(X) is a list of X(name, hook). */
#define DEFINE_HOOKS(table, HOOKS)                                                                                     \
    HOOKS(DECLARE_FOUND)                                                                                               \
    static const struct binding table##_bindings[] = {HOOKS(BIND)};                                                    \
    const struct hook_table table = {table##_bindings, sizeof table##_bindings / sizeof(struct binding)};

/* Defines hook_NAME, which evaluates `before` and passes the call on.  The function takes up to six integers or pointers,
   here `a` to `f`, and returns one or nothing; every ABI that SPar runs on passes those in registers. */
#define DEFINE_GUARD(name, before)                                                                                     \
    extern long libc_##name(long, long, long, long, long, long) __asm__(#name) __attribute__((weak));                  \
    static long hook_##name(long a, long b, long c, long d, long e, long f) {                                          \
        before;                                                                                                        \
        return libc_##name(a, b, c, d, e, f);                                                                          \
    }
#define BIND_GUARD(name, before) BIND(name, hook_##name)

/* GUARDS(X) is a list of X(name, before). */
#define DEFINE_GUARDS(table, GUARDS)                                                                                   \
    GUARDS(DEFINE_GUARD)                                                                                               \
    static const struct binding table##_bindings[] = {GUARDS(BIND_GUARD)};                                             \
    const struct hook_table table = {table##_bindings, sizeof table##_bindings / sizeof(struct binding)};

/* What a device's driver does is not the item's doing. */
static inline bool is_in_item(void) {
    return current_call && !is_in_driver();
}

extern const struct hook_table allocation_hooks, mapping_hooks, lock_hooks, opening_hooks, descriptor_hooks;
extern const struct hook_table closing_hooks, creating_hooks, removing_hooks, irreversible_guards, process_hooks;
extern const struct hook_table output_hooks, position_guards, look_up_guards, probing_hooks;
extern const struct hook_table file_input_hooks, file_input_guards, descriptor_input_hooks, descriptor_input_guards;
extern const struct hook_table generator_hooks, terminating_guards;

#endif
