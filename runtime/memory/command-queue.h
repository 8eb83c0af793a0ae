/* One thread's way to the device: its queue, and the buffers that queued commands still use.  */
#ifndef SPAR_MEMORY_COMMAND_QUEUE_H
#define SPAR_MEMORY_COMMAND_QUEUE_H

#include "memory/buffers.h"

struct command_queue {
    const struct spar_device_ops *device;
    struct spar_queue *queue;
    struct spar_queue *side_queue; /* for uploads that need not wait for kernels; made on first use */
    uint64_t queued, finished;     /* counts of commands */
    struct device_buffer *retired; /* only this command queue may reuse them before its queue has finished */
    unsigned char *staged;         /* holds small uploads while they are queued */
    size_t staged_bytes;
};

enum { LARGEST_QUEUED_UPLOAD = 64 << 10 };

bool command_queue_open(struct command_queue *commands, const struct spar_device_ops *device, struct spar_fault *fault);
void command_queue_close(struct command_queue *commands);

static inline bool command_queue_is_busy(const struct command_queue *commands) {
    return commands->queued != commands->finished;
}

/* Call for each buffer of a command, and then count the command.  */
static inline void command_queue_will_use(const struct command_queue *commands, struct device_buffer *buffer) {
    buffer->last_command = commands->queued + 1;
}
void command_queue_count_command(struct command_queue *commands);

/* Waits for the queue.  A failure ends the program, since what the commands should have written is lost.  */
void command_queue_finish(struct command_queue *commands);

/* Ends the program, which cannot go on without data that only the device had.  */
__attribute__((noreturn)) void report_lost_data(const struct spar_fault *fault);

struct device_buffer *command_queue_take_buffer(struct command_queue *commands, size_t size, struct spar_fault *fault);
void command_queue_retire_buffer(struct command_queue *commands, struct device_buffer *buffer);

/* Memory for an upload of at most LARGEST_QUEUED_UPLOAD bytes, which command_queue_upload then queues.  */
unsigned char *command_queue_stage(struct command_queue *commands, size_t size);
bool command_queue_upload(struct command_queue *commands, struct device_buffer *to, size_t offset,
                          const unsigned char *staged, size_t size, struct spar_fault *fault);

/* The queue on which an upload to BUFFER can start soonest.  */
struct spar_queue *command_queue_for_upload(struct command_queue *commands, const struct device_buffer *buffer);

#endif
