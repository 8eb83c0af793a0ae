/* One thread's way to the device: its queue, and the buffers that queued commands still use.  */
#ifndef SPAR_MEMORY_LANE_H
#define SPAR_MEMORY_LANE_H

#include "memory/buffers.h"

struct lane {
    const struct spar_device_ops *device;
    struct spar_queue *queue;
    struct spar_queue *side_queue; /* for uploads that need not wait for kernels; made on first use */
    uint64_t queued, finished;     /* counts of commands */
    struct device_buffer *retired; /* only this lane may reuse them before its queue has finished */
    unsigned char *notes;          /* holds small uploads while they are queued */
    size_t notes_used;
};

enum { LARGEST_NOTE = 64 << 10 };

bool lane_open(struct lane *lane, const struct spar_device_ops *device, struct spar_fault *fault);
void lane_close(struct lane *lane);

static inline bool lane_is_busy(const struct lane *lane) {
    return lane->queued != lane->finished;
}

/* Call for each buffer of a command, and then count the command.  */
static inline void lane_will_use(const struct lane *lane, struct device_buffer *buffer) {
    buffer->last_command = lane->queued + 1;
}
void lane_count_command(struct lane *lane);

/* Waits for the queue.  A failure ends the program, since what the commands should have written is lost.  */
void lane_finish(struct lane *lane);

/* Ends the program, which cannot go on without data that only the device had.  */
__attribute__((noreturn)) void report_lost_data(const struct spar_fault *fault);

struct device_buffer *lane_take_buffer(struct lane *lane, size_t size, struct spar_fault *fault);
void lane_retire_buffer(struct lane *lane, struct device_buffer *buffer);

/* Memory for an upload of at most LARGEST_NOTE bytes, which lane_post then queues.  */
unsigned char *lane_note(struct lane *lane, size_t size);
bool lane_post(struct lane *lane, struct device_buffer *to, size_t offset, const unsigned char *note, size_t size,
               struct spar_fault *fault);

/* The queue on which an upload to BUFFER can start soonest.  */
struct spar_queue *lane_upload_queue(struct lane *lane, const struct device_buffer *buffer);

#endif
