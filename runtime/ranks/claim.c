#include "ranks/claim.h"

#include <assert.h>
#include <pthread.h>

#include "core/sanitizer.h"
#include "core/settings.h"
#include "memory/remote.h"
#include "ranks/cluster.h"

static atomic_bool is_offered, is_claimed;
static pthread_t attached_thread;

bool is_attached_thread(void) {
    return pthread_equal(pthread_self(), attached_thread);
}

static void take_blocks_back(void) {
    take_from_ranks(ALL_MEMORY, SPAR_HOST_WRITES);
}

static void withdraw_offer(void) {
    is_offered = false;
}

void offer_ranks(void) {
    static bool watches_forks;
    if (!watches_forks)
        watches_forks = pthread_atfork(take_blocks_back, NULL, withdraw_offer) == 0;
    attached_thread = pthread_self();
    use_idle_cpus(true);
    is_offered = cluster.self.size > 1;
}

bool withdraw_ranks(void) {
    withdraw_offer();
    return !is_claimed;
}

bool claim_ranks(void) {
    if (!is_offered || (!cluster.self.any_thread_may_call && !is_attached_thread()))
        return false;
    take_blocks_back();
    if (atomic_exchange(&is_claimed, true))
        return false;
    announce_acquire(&is_claimed);
    return true;
}

void release_ranks(void) {
    assert(is_claimed);
    announce_release(&is_claimed);
    is_claimed = false;
}
