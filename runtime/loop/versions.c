#include "loop/versions.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"

/* Version 1 has no room for the runtime's state.  The text is part of the key: after a dlclose, another library's
   descriptor may have the same address.  */
struct lent_state {
    struct lent_state *next;
    const struct spar_kernel *descriptor;
    void *state;
    char source[];
};

/* Two threads may each add one for the same kernel, which is then built twice.  */
static void **lend_state(const struct spar_kernel *kernel) {
    static struct lent_state *_Atomic lent;
    for (struct lent_state *entry = lent; entry; entry = entry->next)
        if (entry->descriptor == kernel && strcmp(entry->source, kernel->source) == 0)
            return &entry->state;
    size_t size = strlen(kernel->source) + 1;
    struct lent_state *entry = malloc(sizeof *entry + size);
    if (!entry)
        fatal("out of memory");
    *entry = (struct lent_state){lent, kernel, NULL};
    memcpy(entry->source, kernel->source, size);
    while (!atomic_compare_exchange_weak(&lent, &entry->next, entry)) {}
    return &entry->state;
}

const struct spar_loop *upgrade_loop(const struct spar_loop *loop, struct upgraded_loop *room) {
    if (loop->version == SPAR_LOOP_VERSION || loop->version == SPAR_DISTRIBUTED_LOOP_VERSION)
        return loop;
    if (loop->version != 1)
        fatal("this program was compiled by a newer SPar than its libspar; update libspar");
    *room = (struct upgraded_loop){0};
    memcpy(&room->loop, loop, offsetof(struct spar_loop, copies));
    if (loop->kernel) {
        memcpy(&room->kernel, loop->kernel, offsetof(struct spar_kernel, state));
        room->kernel.state = lend_state(loop->kernel);
        room->loop.kernel = &room->kernel;
    }
    return &room->loop;
}
