#include "memory/lane.h"

#include <stdlib.h>

#include "core/fatal.h"

enum {
    NOTE_BYTES = 4 * LARGEST_NOTE,
    MOST_QUEUED = 2048 /* drivers keep a record of each command */
};

bool lane_open(struct lane *lane, const struct spar_device_ops *device, struct spar_fault *fault) {
    *lane = (struct lane){.device = device, .notes = malloc(NOTE_BYTES)};
    if (!lane->notes)
        return fault_out_of_memory(fault);
    if ((lane->queue = device->create_queue(fault)))
        return true;
    free(lane->notes);
    return false;
}

void lane_close(struct lane *lane) {
    lane_finish(lane);
    lane->device->destroy_queue(lane->queue);
    if (lane->side_queue)
        lane->device->destroy_queue(lane->side_queue);
    free(lane->notes);
}

void report_lost_data(const struct spar_fault *fault) {
    fatal("the device failed while it held a marked loop's results: %s; SPAR_DEVICE=host runs without it", fault->text);
}

void lane_count_command(struct lane *lane) {
    if (++lane->queued - lane->finished >= MOST_QUEUED)
        lane_finish(lane);
}

void lane_finish(struct lane *lane) {
    struct spar_fault fault;
    if (lane_is_busy(lane) && !lane->device->finish(lane->queue, &fault))
        report_lost_data(&fault);
    lane->finished = lane->queued;
    lane->notes_used = 0;
    while (lane->retired) {
        struct device_buffer *buffer = lane->retired;
        lane->retired = buffer->next;
        buffer_give_back(lane->device, buffer);
    }
}

struct device_buffer *lane_take_buffer(struct lane *lane, size_t size, struct spar_fault *fault) {
    struct device_buffer *buffer = buffer_pick(&lane->retired, size);
    return buffer ? buffer : buffer_take(lane->device, size, fault);
}

void lane_retire_buffer(struct lane *lane, struct device_buffer *buffer) {
    if (buffer->last_command <= lane->finished || !lane_is_busy(lane)) {
        buffer_give_back(lane->device, buffer);
        return;
    }
    buffer->next = lane->retired;
    lane->retired = buffer;
}

unsigned char *lane_note(struct lane *lane, size_t size) {
    if (lane->notes_used + size > NOTE_BYTES)
        lane_finish(lane);
    lane->notes_used += size;
    return lane->notes + lane->notes_used - size;
}

bool lane_post(struct lane *lane, struct device_buffer *to, size_t offset, const unsigned char *note, size_t size,
               struct spar_fault *fault) {
    if (!lane->device->queue_upload(lane->queue, to->handle, offset, note, size, fault))
        return false;
    lane_will_use(lane, to);
    lane_count_command(lane);
    return true;
}

struct spar_queue *lane_upload_queue(struct lane *lane, const struct device_buffer *buffer) {
    if (!lane_is_busy(lane) || buffer->last_command > lane->finished)
        return lane->queue;
    if (!lane->side_queue)
        lane->side_queue = lane->device->create_queue(&(struct spar_fault){0});
    return lane->side_queue ? lane->side_queue : lane->queue;
}
