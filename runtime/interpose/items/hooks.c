#include "interpose/items/hooks.h"

#include <assert.h>
#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <string.h>

#include "core/interposers.h"
#include "interpose/items/output.h"

enum { MOST_BINDINGS = 512 };

static const struct {
    unsigned groups;
    const struct hook_table *table;
} tables[] = {
    {HOOKS_FOR_ALL, &opening_hooks},
    {HOOKS_FOR_ALL, &descriptor_hooks},
    {HOOKS_FOR_ALL, &lock_hooks},
    {HOOKS_FOR_LEAVING, &closing_hooks},
    {HOOKS_FOR_LEAVING, &creating_hooks},
    {HOOKS_FOR_LEAVING, &removing_hooks},
    {HOOKS_FOR_LEAVING, &irreversible_guards},
    {HOOKS_FOR_LEAVING, &process_hooks},
    {HOOKS_FOR_LEAVING, &terminating_guards},
    {HOOKS_FOR_LEAVING, &output_hooks},
    {HOOKS_FOR_LEAVING, &position_guards},
    {HOOKS_FOR_JUMPS, &file_input_hooks},
    {HOOKS_FOR_JUMPS, &file_input_guards},
    {HOOKS_FOR_JUMPS, &descriptor_input_hooks},
    {HOOKS_FOR_JUMPS, &descriptor_input_guards},
    {HOOKS_FOR_JUMPS, &generator_hooks},
    {HOOKS_FOR_LEAVING, &probing_hooks},
    {HOOKS_FOR_ORDER, &look_up_guards},
    {HOOKS_FOR_MEMORY, &allocation_hooks},
    {HOOKS_FOR_MEMORY | HOOKS_FOR_LEAVING, &mapping_hooks},
};

static struct {
    light_lock lock; /* guards the bindings */
    atomic_uint groups;
    atomic_ullong loads;
    struct binding bindings[MOST_BINDINGS];
    size_t count;
} hooked;

extern void __sanitizer_print_stack_trace(void) __attribute__((weak));

/* SPar's libraries and the sanitizers' must reach the real functions. */
static bool is_spared(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    return strncmp(name, "libspar.", strlen("libspar.")) == 0 || strncmp(name, "libspar-", strlen("libspar-")) == 0 ||
           strstr(name, "san.so");
}

static void add_groups(unsigned groups) {
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        const struct hook_table *table = tables[i].table;
        if (!(tables[i].groups & groups) || tables[i].groups & hooked.groups)
            continue;
        assert(hooked.count + table->count <= MOST_BINDINGS);
        memcpy(hooked.bindings + hooked.count, table->bindings, table->count * sizeof *table->bindings);
        hooked.count += table->count;
        hooked.loads = 0;
    }
}

static void hook_items(unsigned groups) {
    if (!(groups & ~hooked.groups) && hooked.loads == count_loads())
        return;
    int saved_errno = errno;
    lock_acquire(&hooked.lock);
    add_groups(groups);
    /* A sanitizer's definitions have no version. */
    struct rebinding pass = {.bindings = hooked.bindings,
                             .count = hooked.count,
                             .is_spared = is_spared,
                             .needs_version = !__sanitizer_print_stack_trace};
    hooked.loads = rebind_slots(&pass);
    hooked.groups |= groups;
    lock_release(&hooked.lock);
    errno = saved_errno;
}

static void unlock_in_child(void) {
    hooked.lock = 0;
}

__attribute__((constructor)) static void offer_hooks(void) {
    interposers.hook_items = hook_items;
    interposers.defer_output = defer_for_enclosing_item;
    pthread_atfork(NULL, NULL, unlock_in_child);
}
