#include "interpose/rebind.h"

#include <assert.h>
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "interpose/got.h"
#include "interpose/hooks.h"

enum { MOST_BINDINGS = 256 };

static struct binding bindings[MOST_BINDINGS];
static size_t binding_count;

static const struct link_map *object_at(const void *address) {
    Dl_info symbol;
    void *object = NULL;
    return dladdr1(address, &symbol, &object, RTLD_DL_LINKMAP) ? object : NULL;
}

static bool follows_libc(void) {
    const struct link_map *libc = object_at(libc_definition("exit"));
    for (const struct link_map *object = object_at(__func__); object; object = object->l_prev)
        if (object == libc)
            return true;
    return false;
}

bool is_loaded_after_libc(void) {
    static enum { UNKNOWN, BEFORE, AFTER } place;
    if (place == UNKNOWN)
        place = follows_libc() ? AFTER : BEFORE;
    return place == AFTER;
}

/* A program's own `error` or `err` is some other function, and keeps its callers. */
void add_binding(const char *name, void *own) {
    assert(binding_count < MOST_BINDINGS);
    void *found = dlsym(RTLD_DEFAULT, name);
    if (found == libc_definition(name) || own == exit)
        bindings[binding_count++] = (struct binding){.name = name, .found = found, .own = own};
}

/* Quick if nothing was loaded since the last call. */
static void rebind_callers(void) {
    static atomic_ullong rebound_loads;
    int saved_errno = errno;
    if (count_loads() != rebound_loads)
        rebound_loads = rebind_slots(&(struct rebinding){.bindings = bindings, .count = binding_count});
    errno = saved_errno;
}

__attribute__((constructor)) static void start_rebinding(void) {
    if (!binding_count)
        return;
    rebind_callers();
    spar_hooks.interposers->rebind_exit = rebind_callers;
}
