#include "memory/staging.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

#include "core/fatal.h"

static struct {
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t returned;
    unsigned made, free_count;
    unsigned char *free[MOST_SLOTS];
} slots = {.lock = PTHREAD_MUTEX_INITIALIZER, .returned = PTHREAD_COND_INITIALIZER};

unsigned char *slot_take(const struct spar_device_ops *device) {
    pthread_mutex_lock(&slots.lock);
    while (slots.free_count == 0 && slots.made == MOST_SLOTS)
        pthread_cond_wait(&slots.returned, &slots.lock);
    unsigned char *slot = slots.free_count ? slots.free[--slots.free_count] : NULL;
    slots.made += !slot;
    pthread_mutex_unlock(&slots.lock);
    if (!slot)
        slot = device->pin(SLOT_BYTES);
    if (!slot)
        slot = malloc(SLOT_BYTES);
    if (!slot)
        fatal("out of memory");
    return slot;
}

void slot_release(unsigned char *slot) {
    pthread_mutex_lock(&slots.lock);
    assert(slots.free_count < slots.made);
    slots.free[slots.free_count++] = slot;
    pthread_cond_signal(&slots.returned);
    pthread_mutex_unlock(&slots.lock);
}

bool slot_prepare(const struct spar_device_ops *device, unsigned wanted) {
    pthread_mutex_lock(&slots.lock);
    bool is_wanted = slots.made < wanted && slots.made < MOST_SLOTS;
    slots.made += is_wanted;
    pthread_mutex_unlock(&slots.lock);
    if (!is_wanted)
        return false;
    unsigned char *slot = device->pin(SLOT_BYTES);
    if (slot) {
        slot_release(slot);
        return true;
    }
    pthread_mutex_lock(&slots.lock);
    slots.made--;
    pthread_cond_signal(&slots.returned);
    pthread_mutex_unlock(&slots.lock);
    return false;
}
