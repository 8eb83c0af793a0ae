/* One thread's memcpy is far slower than the bus.  So a transfer is cut into batches, and each of several threads takes a
   batch through a slot: one thread's copy overlaps another's use of the bus.  */
#include "memory/transfer.h"

#include <stdlib.h>
#include <string.h>

#include "core/pool.h"
#include "core/sanitizer.h"
#include "core/settings.h"
#include "core/wait.h"
#include "memory/driver-state.h"
#include "memory/merge.h"
#include "memory/staging.h"
#include "core/sizes.h"
#include "memory/traffic.h"

enum { SMALLEST_BATCH = 256 << 10, BATCHES_PER_THREAD = 2, MOST_THREADS = 12 };

/* The bytes from begin to end of one buffer, which hold all or part of `first` and maybe of the parcels after it.  */
struct batch {
    const struct parcel *first;
    size_t begin, end;
    struct spar_queue *queue;
};

struct transfer {
    struct job job;
    struct lane *lane;
    bool is_upload;
    const struct parcel *last;
    LIST_OF(struct batch) batches;
    atomic_size_t next;
    atomic_bool failed;
    struct spar_fault *fault;
};

unsigned transfer_threads(unsigned workers) {
    return workers < MOST_THREADS ? workers : MOST_THREADS;
}

static void copy_piece(const struct parcel *parcel, size_t offset, size_t size, unsigned char *staged, bool is_upload) {
    unsigned char *host = parcel->host + (offset - parcel->offset);
    if (is_upload)
        copy_racing_bytes(staged, host, size);
    else if (parcel->has_snapshot)
        merge_changes(host, parcel->buffer->snapshot + offset, staged, size);
    else
        memcpy(host, staged, size);
    if (is_upload ? parcel->has_snapshot : parcel->keeps_snapshot)
        memcpy(parcel->buffer->snapshot + offset, staged, size);
}

static void copy_batch(const struct transfer *transfer, const struct batch *batch, unsigned char *staged) {
    const struct parcel *parcel = batch->first;
    do {
        size_t begin = parcel->offset > batch->begin ? parcel->offset : batch->begin;
        copy_piece(parcel, begin, smaller(parcel->offset + parcel->size, batch->end) - begin,
                   staged + (begin - batch->begin), transfer->is_upload);
    } while (parcel++ != transfer->last && parcel->follows && parcel->offset < batch->end);
}

static bool move_batch(const struct transfer *transfer, const struct batch *batch, struct spar_fault *fault) {
    const struct spar_device_ops *device = transfer->lane->device;
    struct spar_buffer *buffer = batch->first->buffer->handle;
    unsigned char *slot = slot_take(device);
    size_t size = batch->end - batch->begin;
    if (transfer->is_upload)
        copy_batch(transfer, batch, slot);
    bool moved = transfer->is_upload ? device->upload(batch->queue, buffer, batch->begin, slot, size, fault)
                                     : device->download(batch->queue, slot, buffer, batch->begin, size, fault);
    if (moved && !transfer->is_upload)
        copy_batch(transfer, batch, slot);
    slot_give_back(slot);
    return moved;
}

static void move_batches(struct job *job) {
    struct transfer *transfer = (struct transfer *)job;
    struct thread_state state;
    struct spar_fault fault;
    enter_driver(&state);
    for (size_t i; !transfer->failed && (i = transfer->next++) < transfer->batches.count;)
        if (!move_batch(transfer, &transfer->batches.items[i], &fault) && !atomic_exchange(&transfer->failed, true))
            *transfer->fault = fault;
    leave_driver(&state);
}

static void cut_into_batches(struct transfer *transfer, const struct parcel *parcel, size_t most) {
    for (size_t begin = parcel->offset, end = begin + parcel->size; begin < end;) {
        struct batch *open = transfer->batches.count ? &transfer->batches.items[transfer->batches.count - 1] : NULL;
        if (!open || !parcel->follows || begin - open->begin >= most) {
            struct lane *lane = transfer->lane;
            struct spar_queue *queue = transfer->is_upload ? lane_upload_queue(lane, parcel->buffer) : lane->queue;
            LIST_APPEND(&transfer->batches, (struct batch){parcel, begin, begin, queue});
            open = &transfer->batches.items[transfer->batches.count - 1];
        }
        begin = open->end = smaller(end, open->begin + most);
    }
}

/* Waiting for a few bytes would leave the device idle between two kernels.  */
static bool post_batches(struct transfer *transfer) {
    for (size_t i = 0; i < transfer->batches.count; i++) {
        const struct batch *batch = &transfer->batches.items[i];
        size_t size = batch->end - batch->begin;
        unsigned char *note = lane_note(transfer->lane, size);
        copy_batch(transfer, batch, note);
        if (!lane_post(transfer->lane, batch->first->buffer, batch->begin, note, size, transfer->fault))
            return false;
    }
    return true;
}

static bool share_batches(struct transfer *transfer, unsigned threads) {
    pool_prepare(&transfer->job, move_batches);
    pool_invite(&transfer->job, threads - 1);
    move_batches(&transfer->job);
    pool_dismiss(&transfer->job);
    return !transfer->failed;
}

static bool move_parcels(struct lane *lane, const struct parcel *parcels, size_t count, bool is_upload,
                         struct spar_fault *fault) {
    if (count == 0)
        return true;
    struct transfer transfer = {.lane = lane, .is_upload = is_upload, .last = &parcels[count - 1], .fault = fault};
    int64_t start = is_observed ? now_nanoseconds() : 0;
    size_t bytes = 0, largest = 0;
    for (size_t i = 0; i < count; i++)
        bytes += parcels[i].size;
    unsigned threads = smaller(transfer_threads(default_workers()), bytes / SMALLEST_BATCH + 1);
    size_t most = smaller(bytes / (threads * BATCHES_PER_THREAD) + SMALLEST_BATCH, SLOT_BYTES) & -(size_t)4096;
    for (size_t i = 0; i < count; i++)
        cut_into_batches(&transfer, &parcels[i], most);
    for (size_t i = 0; i < transfer.batches.count; i++) {
        size_t size = transfer.batches.items[i].end - transfer.batches.items[i].begin;
        if (size > largest)
            largest = size;
    }
    bool moved = is_upload && lane_is_busy(lane) && largest <= LARGEST_NOTE ? post_batches(&transfer)
                                                                            : share_batches(&transfer, threads);
    free(transfer.batches.items);
    if (moved && is_observed)
        tally_transfer(is_upload, bytes, start);
    return moved;
}

bool upload_parcels(struct lane *lane, const struct parcel *parcels, size_t count, struct spar_fault *fault) {
    return move_parcels(lane, parcels, count, true, fault);
}

bool download_parcels(struct lane *lane, const struct parcel *parcels, size_t count, struct spar_fault *fault) {
    /* Helpers would spin for as long as the kernels run, and an observer would take that time for the transfer's.  */
    if (count > 1 || (count == 1 && (parcels->size >= SMALLEST_BATCH || is_observed)))
        lane_finish(lane);
    bool moved = move_parcels(lane, parcels, count, false, fault);
    if (moved && count > 0)
        lane_finish(lane);
    return moved;
}
