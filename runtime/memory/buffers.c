#include "memory/buffers.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "core/fatal.h"

enum {
    MOST_IDLE_BUFFERS = 128,
    IDLE_SHARE = 8, /* idle buffers hold at most this part of the device's memory */
    SMALL_BUFFER = 4096,
    LARGEST_IDLE_SNAPSHOT = 64 << 20
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards `idle`; never held in a call of the driver */
static struct device_buffer *idle;                       /* the most recently used first */

static void drop_snapshot(struct device_buffer *buffer) {
    if (buffer->snapshot)
        munmap(buffer->snapshot, buffer->size);
    buffer->snapshot = NULL;
}

static void destroy_list(const struct spar_device_ops *device, struct device_buffer *buffer) {
    while (buffer) {
        struct device_buffer *next = buffer->next;
        struct spar_fault fault = {0};
        if (!device->release(buffer->handle, &fault))
            notice("%s", fault.text);
        drop_snapshot(buffer);
        free(buffer);
        buffer = next;
    }
}

/* Destroys the least recently used idle buffers, until at most KEPT are left and they fit their share.  */
static bool trim(const struct spar_device_ops *device, size_t kept) {
    size_t bytes = 0, most_bytes = device->memory_size() / IDLE_SHARE;
    pthread_mutex_lock(&lock);
    struct device_buffer **link = &idle;
    for (; *link && kept > 0 && (bytes += (*link)->size) <= most_bytes; kept--)
        link = &(*link)->next;
    struct device_buffer *surplus = *link;
    *link = NULL;
    pthread_mutex_unlock(&lock);
    bool found = surplus != NULL;
    destroy_list(device, surplus);
    return found;
}

/* Atomic operations on bytes touch the whole word around them.  */
static size_t padded(size_t size) {
    return size < SMALL_BUFFER ? SMALL_BUFFER : (size + 7) & ~(size_t)7;
}

struct device_buffer *buffer_pick(struct device_buffer **list, size_t size) {
    size = padded(size);
    struct device_buffer **best = NULL;
    for (struct device_buffer **link = list; *link; link = &(*link)->next)
        if ((*link)->size >= size && (*link)->size / 2 <= size && (!best || (*link)->size < (*best)->size))
            best = link;
    if (!best)
        return NULL;
    struct device_buffer *buffer = *best;
    *best = buffer->next;
    buffer->next = NULL;
    return buffer;
}

struct device_buffer *buffer_take(const struct spar_device_ops *device, size_t size, struct spar_fault *fault) {
    pthread_mutex_lock(&lock);
    struct device_buffer *buffer = buffer_pick(&idle, size);
    pthread_mutex_unlock(&lock);
    if (buffer)
        return buffer;
    if (!(buffer = calloc(1, sizeof *buffer))) {
        fault_out_of_memory(fault);
        return NULL;
    }
    buffer->size = padded(size);
    if ((buffer->handle = device->allocate(buffer->size, fault)))
        return buffer;
    free(buffer);
    return NULL;
}

bool buffer_add_snapshot(struct device_buffer *buffer, struct spar_fault *fault) {
    if (buffer->snapshot)
        return true;
    /* cppcheck-suppress invalidFunctionArg */
    void *memory = mmap(NULL, buffer->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        return fault_out_of_memory(fault);
    madvise(memory, buffer->size, MADV_HUGEPAGE); /* only a hint */
    buffer->snapshot = memory;
    return true;
}

void buffer_release(const struct spar_device_ops *device, struct device_buffer *buffer) {
    buffer->next = NULL;
    buffer->last_command = 0;
    if (buffer->size > device->memory_size() / IDLE_SHARE) {
        destroy_list(device, buffer);
        return;
    }
    if (buffer->size > LARGEST_IDLE_SNAPSHOT)
        drop_snapshot(buffer);
    pthread_mutex_lock(&lock);
    buffer->next = idle;
    idle = buffer;
    pthread_mutex_unlock(&lock);
    trim(device, MOST_IDLE_BUFFERS);
}

bool buffers_release_idle(const struct spar_device_ops *device) {
    return trim(device, 0);
}
