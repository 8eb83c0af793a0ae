#include "memory/command-queue.h"

#include <assert.h>
#include <stdlib.h>

#include "core/fatal.h"

enum {
    STAGED_BYTES = 4 * LARGEST_QUEUED_UPLOAD,
    MOST_QUEUED = 2048 /* drivers keep a record of each command */
};

bool command_queue_open(struct command_queue *commands, const struct spar_device_ops *device,
                        struct spar_fault *fault) {
    *commands = (struct command_queue){.device = device, .staged = malloc(STAGED_BYTES)};
    if (!commands->staged)
        return fault_out_of_memory(fault);
    if ((commands->queue = device->create_queue(fault)))
        return true;
    free(commands->staged);
    return false;
}

void command_queue_close(struct command_queue *commands) {
    command_queue_finish(commands);
    commands->device->destroy_queue(commands->queue);
    if (commands->side_queue)
        commands->device->destroy_queue(commands->side_queue);
    free(commands->staged);
}

void report_lost_data(const struct spar_fault *fault) {
    fatal("the device failed while it held a marked loop's results: %s; SPAR_DEVICE=host runs without it", fault->text);
}

void command_queue_count_command(struct command_queue *commands) {
    if (++commands->queued - commands->finished >= MOST_QUEUED)
        command_queue_finish(commands);
}

void command_queue_finish(struct command_queue *commands) {
    struct spar_fault fault;
    if (command_queue_is_busy(commands) && !commands->device->finish(commands->queue, &fault))
        report_lost_data(&fault);
    commands->finished = commands->queued;
    commands->staged_bytes = 0;
    while (commands->retired) {
        struct device_buffer *buffer = commands->retired;
        commands->retired = buffer->next;
        buffer_release(commands->device, buffer);
    }
}

struct device_buffer *command_queue_take_buffer(struct command_queue *commands, size_t size, struct spar_fault *fault) {
    struct device_buffer *buffer = buffer_pick(&commands->retired, size);
    return buffer ? buffer : buffer_take(commands->device, size, fault);
}

void command_queue_retire_buffer(struct command_queue *commands, struct device_buffer *buffer) {
    if (buffer->last_command <= commands->finished || !command_queue_is_busy(commands)) {
        buffer_release(commands->device, buffer);
        return;
    }
    buffer->next = commands->retired;
    commands->retired = buffer;
}

unsigned char *command_queue_stage(struct command_queue *commands, size_t size) {
    assert(size <= LARGEST_QUEUED_UPLOAD);
    if (commands->staged_bytes + size > STAGED_BYTES)
        command_queue_finish(commands);
    commands->staged_bytes += size;
    return commands->staged + commands->staged_bytes - size;
}

bool command_queue_upload(struct command_queue *commands, struct device_buffer *to, size_t offset,
                          const unsigned char *staged, size_t size, struct spar_fault *fault) {
    if (!commands->device->queue_upload(commands->queue, to->handle, offset, staged, size, fault))
        return false;
    command_queue_will_use(commands, to);
    command_queue_count_command(commands);
    return true;
}

struct spar_queue *command_queue_for_upload(struct command_queue *commands, const struct device_buffer *buffer) {
    if (!command_queue_is_busy(commands) || buffer->last_command > commands->finished)
        return commands->queue;
    if (!commands->side_queue)
        commands->side_queue = commands->device->create_queue(&(struct spar_fault){0});
    return commands->side_queue ? commands->side_queue : commands->queue;
}
