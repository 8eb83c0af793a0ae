#include "memory/buffers.h"

#include <pthread.h>
#include <stdlib.h>

#include "core/fatal.h"

enum { MOST_IDLE_BUFFERS = 128, MOST_IDLE_BYTES = 1 << 30, SMALL_BUFFER = 4096 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct device_buffer *idle; /* the most recently used first */

static void destroy_list(const struct spar_device_ops *device, struct device_buffer *buffer) {
    while (buffer) {
        struct device_buffer *next = buffer->next_idle;
        struct spar_fault fault = {0};
        if (buffer->handle && !device->release(buffer->handle, &fault)) notice("%s", fault.text);
        free(buffer->staging);
        free(buffer);
        buffer = next;
    }
}

/* Destroys the least recently used idle buffers, until at most KEPT are left and they fit MOST_IDLE_BYTES.  */
static bool trim(const struct spar_device_ops *device, size_t kept) {
    size_t bytes = 0;
    pthread_mutex_lock(&lock);
    struct device_buffer **link = &idle;
    for (; *link && kept > 0 && (bytes += (*link)->size) <= MOST_IDLE_BYTES; kept--) link = &(*link)->next_idle;
    struct device_buffer *surplus = *link;
    *link = NULL;
    pthread_mutex_unlock(&lock);
    bool found = surplus != NULL;
    destroy_list(device, surplus);
    return found;
}

/* The closest fit that wastes at most half.  */
static struct device_buffer *take_idle(size_t size) {
    pthread_mutex_lock(&lock);
    struct device_buffer **best = NULL;
    for (struct device_buffer **link = &idle; *link; link = &(*link)->next_idle)
        if ((*link)->size >= size && (*link)->size / 2 <= size && (!best || (*link)->size < (*best)->size)) best = link;
    struct device_buffer *buffer = best ? *best : NULL;
    if (buffer) {
        *best = buffer->next_idle;
        buffer->next_idle = NULL;
    }
    pthread_mutex_unlock(&lock);
    return buffer;
}

static bool furnish(const struct spar_device_ops *device, struct device_buffer *buffer, size_t size,
                    size_t staging_size, struct spar_fault *fault) {
    if (!buffer->handle) {
        buffer->handle = device->allocate(size, fault);
        buffer->size = size;
        if (!buffer->handle) return false;
    }
    if (buffer->staging_size >= staging_size) return true;
    free(buffer->staging);
    buffer->staging = malloc(staging_size);
    buffer->staging_size = buffer->staging ? staging_size : 0;
    return buffer->staging || fault_out_of_memory(fault);
}

struct device_buffer *buffer_take(const struct spar_device_ops *device, size_t size, size_t staging_size,
                                  struct spar_fault *fault) {
    if (size < SMALL_BUFFER) size = SMALL_BUFFER;
    struct device_buffer *buffer = take_idle(size);
    if (!buffer && !(buffer = calloc(1, sizeof *buffer))) {
        fault_out_of_memory(fault);
        return NULL;
    }
    if (furnish(device, buffer, size, staging_size, fault)) return buffer;
    destroy_list(device, buffer);
    return NULL;
}

void buffer_give_back(const struct spar_device_ops *device, struct device_buffer *buffer) {
    if (buffer->size > MOST_IDLE_BYTES) {
        destroy_list(device, buffer);
        return;
    }
    pthread_mutex_lock(&lock);
    buffer->next_idle = idle;
    idle = buffer;
    pthread_mutex_unlock(&lock);
    trim(device, MOST_IDLE_BUFFERS);
}

bool buffers_release_idle(const struct spar_device_ops *device) { return trim(device, 0); }
