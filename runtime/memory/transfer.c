/* One thread's memcpy is far slower than the bus.  So a transfer is cut into batches, and each of several threads takes
   a batch through a slot: one thread's copy overlaps another's use of the bus.  */
#include "memory/transfer.h"

#include <stdlib.h>
#include <string.h>

#include "core/pool.h"
#include "core/sanitizer.h"
#include "core/settings.h"
#include "core/sizes.h"
#include "core/wait.h"
#include "memory/driver-state.h"
#include "memory/merge.h"
#include "memory/staging.h"
#include "memory/traffic.h"

enum { SMALLEST_BATCH = 256 << 10, BATCHES_PER_THREAD = 2, MOST_THREADS = 12 };

/* The bytes from begin to end of one buffer, which hold all or part of `first` and maybe of the segments after it.  */
struct batch {
    const struct segment *first;
    size_t begin, end;
    struct spar_queue *queue;
};

struct transfer {
    struct job job;
    struct command_queue *commands;
    bool is_upload;
    const struct segment *last;
    LIST_OF(struct batch) batches;
    atomic_size_t next;
    atomic_bool failed;
    struct spar_fault *fault;
};

unsigned transfer_threads(unsigned workers) {
    return workers < MOST_THREADS ? workers : MOST_THREADS;
}

static void copy_piece(const struct segment *segment, size_t offset, size_t size, unsigned char *staged,
                       bool is_upload) {
    unsigned char *host = segment->host + (offset - segment->offset);
    if (is_upload)
        copy_racing_bytes(staged, host, size);
    else if (segment->has_snapshot)
        merge_changes(host, segment->buffer->snapshot + offset, staged, size);
    else
        memcpy(host, staged, size);
    if (is_upload ? segment->has_snapshot : segment->keeps_snapshot)
        memcpy(segment->buffer->snapshot + offset, staged, size);
}

static void copy_batch(const struct transfer *transfer, const struct batch *batch, unsigned char *staged) {
    const struct segment *segment = batch->first;
    do {
        size_t begin = segment->offset > batch->begin ? segment->offset : batch->begin;
        copy_piece(segment, begin, smaller(segment->offset + segment->size, batch->end) - begin,
                   staged + (begin - batch->begin), transfer->is_upload);
    } while (segment++ != transfer->last && segment->follows && segment->offset < batch->end);
}

static bool move_batch(const struct transfer *transfer, const struct batch *batch, struct spar_fault *fault) {
    const struct spar_device_ops *device = transfer->commands->device;
    struct spar_buffer *buffer = batch->first->buffer->handle;
    unsigned char *slot = slot_take(device);
    size_t size = batch->end - batch->begin;
    if (transfer->is_upload)
        copy_batch(transfer, batch, slot);
    bool moved = transfer->is_upload ? device->upload(batch->queue, buffer, batch->begin, slot, size, fault)
                                     : device->download(batch->queue, slot, buffer, batch->begin, size, fault);
    if (moved && !transfer->is_upload)
        copy_batch(transfer, batch, slot);
    slot_release(slot);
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

static void cut_into_batches(struct transfer *transfer, const struct segment *segment, size_t most) {
    for (size_t begin = segment->offset, end = begin + segment->size; begin < end;) {
        struct batch *open = transfer->batches.count ? &transfer->batches.items[transfer->batches.count - 1] : NULL;
        if (!open || !segment->follows || begin - open->begin >= most) {
            struct command_queue *commands = transfer->commands;
            struct spar_queue *queue =
                transfer->is_upload ? command_queue_for_upload(commands, segment->buffer) : commands->queue;
            LIST_APPEND(&transfer->batches,
                        (struct batch){.first = segment, .begin = begin, .end = begin, .queue = queue});
            open = &transfer->batches.items[transfer->batches.count - 1];
        }
        begin = open->end = smaller(end, open->begin + most);
    }
}

/* Waiting for a few bytes would leave the device idle between two kernels.  */
static bool queue_batches(struct transfer *transfer) {
    for (size_t i = 0; i < transfer->batches.count; i++) {
        const struct batch *batch = &transfer->batches.items[i];
        size_t size = batch->end - batch->begin;
        unsigned char *staged = command_queue_stage(transfer->commands, size);
        copy_batch(transfer, batch, staged);
        if (!command_queue_upload(transfer->commands, batch->first->buffer, batch->begin, staged, size,
                                  transfer->fault))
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

static bool move_segments(struct command_queue *commands, const struct segment *segments, size_t count, bool is_upload,
                          struct spar_fault *fault) {
    if (count == 0)
        return true;
    struct transfer transfer = {
        .commands = commands, .is_upload = is_upload, .last = &segments[count - 1], .fault = fault};
    int64_t start = is_observed ? now_nanoseconds() : 0;
    size_t bytes = 0, largest = 0;
    for (size_t i = 0; i < count; i++)
        bytes += segments[i].size;
    unsigned threads = smaller(transfer_threads(default_workers()), bytes / SMALLEST_BATCH + 1);
    size_t most = smaller(bytes / (threads * BATCHES_PER_THREAD) + SMALLEST_BATCH, SLOT_BYTES) & -(size_t)4096;
    for (size_t i = 0; i < count; i++)
        cut_into_batches(&transfer, &segments[i], most);
    for (size_t i = 0; i < transfer.batches.count; i++) {
        size_t size = transfer.batches.items[i].end - transfer.batches.items[i].begin;
        if (size > largest)
            largest = size;
    }
    bool moved = is_upload && command_queue_is_busy(commands) && largest <= LARGEST_QUEUED_UPLOAD
                     ? queue_batches(&transfer)
                     : share_batches(&transfer, threads);
    free(transfer.batches.items);
    if (moved && is_observed)
        tally_transfer(is_upload, bytes, start);
    return moved;
}

bool upload_segments(struct command_queue *commands, const struct segment *segments, size_t count,
                     struct spar_fault *fault) {
    return move_segments(commands, segments, count, true, fault);
}

bool download_segments(struct command_queue *commands, const struct segment *segments, size_t count,
                       struct spar_fault *fault) {
    /* Helpers would spin for as long as the kernels run, and an observer would take that time for the transfer's.  */
    if (count > 1 || (count == 1 && (segments->size >= SMALLEST_BATCH || is_observed)))
        command_queue_finish(commands);
    bool moved = move_segments(commands, segments, count, false, fault);
    if (moved && count > 0)
        command_queue_finish(commands);
    return moved;
}
