#include "stream/resources.h"

#include <errno.h>
#include <limits.h>
#include <sys/resource.h>

#include "core/address-space.h"
#include "stream/pace.h"
#include "stream/speculation.h"

/* All threads together allocate this fraction of the limit between two looks at what is in use. */
enum { UNMEASURED_DIVISOR = 32 };

static _Thread_local size_t unmeasured_bytes;

void resources_begin(struct run *run, bool repeats) {
    static atomic_size_t last_limit;
    struct resources *resources = &run->speculation.resources;
    if (!repeats)
        last_limit = address_space_limit();
    resources->address_limit = last_limit;
    if (resources->address_limit)
        resources->first_usage = address_space_usage();
}

static void shrink_window(struct call *call) {
    struct run *run = call->run;
    lock_acquire(&run->lock);
    unsigned in_flight = (unsigned)MIN(run->produced - run->retired, run->pace.window);
    run->speculation.resources.most_window = MAX(in_flight - in_flight / 4, run->limits.threads);
    pace_update(run);
    lock_release(&run->lock);
}

static void make_way(struct call *call, const char *reason) {
    if (!call->run->has_helpers || is_oldest(call) || holds_lock())
        return;
    if (!call->run->await_remote_turn)
        shrink_window(call);
    if (wait_for_items(call, item_in_hand(call), reason, FOREVER) == TURN_NEVER_COMES && !may_run_on())
        abandon_item();
    speculative_call(); /* earlier items may have deferred their closes */
}

/* Once the source has its turn, no other item holds anything. */
static bool is_source(const struct call *call) {
    return call == &call->run->source;
}

void before_opening(void) {
    for (struct call *call = current_call; call; call = call->run->enclosing) {
        struct resources *resources = &call->run->speculation.resources;
        if (!resources->lacks_descriptors)
            continue;
        make_way(call, WAIT_FOR_DESCRIPTORS);
        if (is_source(call) && is_oldest(call))
            resources->descriptor_limit = 0;
    }
}

static int descriptor_limit(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_NOFILE, &limit) == 0 ? (int)MIN(limit.rlim_cur, INT_MAX) : INT_MAX;
}

/* A new descriptor is the lowest free one, so its number says how many are in use. */
void after_opening(int descriptor) {
    for (struct call *call = current_call; call; call = call->run->enclosing) {
        struct resources *resources = &call->run->speculation.resources;
        int limit = resources->descriptor_limit;
        if (!limit) {
            resources->first_descriptor = descriptor;
            resources->descriptor_limit = limit = descriptor_limit();
        }
        int first = resources->first_descriptor;
        bool lacks = descriptor >= first + (limit - first) / 2;
        if (lacks != resources->lacks_descriptors)
            resources->lacks_descriptors = lacks;
    }
}

void before_allocating(size_t bytes) {
    struct call *call = current_call;
    size_t limit = call->run->speculation.resources.address_limit;
    if (!limit || bytes > limit)
        return;
    unmeasured_bytes += bytes;
    if (unmeasured_bytes < limit / UNMEASURED_DIVISOR / call->run->limits.worker_slots)
        return;
    unmeasured_bytes = 0;
    for (size_t usage = address_space_usage(); call; call = call->run->enclosing) {
        struct resources *resources = &call->run->speculation.resources;
        size_t first = MIN(resources->first_usage, limit);
        if (usage + bytes <= first + (limit - first) / 2)
            continue;
        make_way(call, WAIT_FOR_MEMORY);
        usage = address_space_usage();
        if (is_source(call) && is_oldest(call))
            resources->first_usage = usage;
    }
}

/* First the earlier items end, and then the later ones that are running. */
bool should_try_again(unsigned *tries) {
    int error = errno;
    if (!current_call || (error != EMFILE && error != ENFILE && error != ENOMEM) || *tries == 2 || holds_lock())
        return false;
    for (struct call *call = current_call; call; call = call->run->enclosing) {
        if (*tries == 0)
            make_way(call, error == ENOMEM ? WAIT_FOR_MEMORY : WAIT_FOR_DESCRIPTORS);
        else
            await_quiet(call);
    }
    ++*tries;
    errno = error;
    return true;
}
