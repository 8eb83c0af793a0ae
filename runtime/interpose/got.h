/* Points the loaded code's GOT entries for some functions at other definitions. */
#ifndef SPAR_INTERPOSE_GOT_H
#define SPAR_INTERPOSE_GOT_H

#include <stdbool.h>
#include <stddef.h>

struct binding {
    const char *name;
    void *found; /* what the loader binds the name to */
    void *own;
};

struct rebinding {
    const struct binding *bindings;
    size_t count;
    bool (*is_spared)(const char *path); /* or null */
    bool needs_version; /* a name that is imported without one is some other library's, and keeps its meaning */
};

/* How many objects the process has ever loaded. */
__attribute__((visibility("hidden"))) unsigned long long count_loads(void);

/* Returns that count, for the objects that it has seen. */
__attribute__((visibility("hidden"))) unsigned long long rebind_slots(const struct rebinding *rebinding);

#endif
