#include "stream/input-log.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/fatal.h"
#include "core/sizes.h"
#include "stream/flow.h"

enum { LEAST_CAPACITY = 16 << 10 };

/* Entries lie one after another. */
struct input_log {
    char *start;
    size_t newest; /* the offset of the last entry */
    size_t capacity;
    bool has_entries;
};

static struct input_log *log_of(const struct call *call) {
    return &call->run->speculation.input_logs[part_number(call)];
}

static struct input_entry *entry_at(const struct input_log *log, size_t offset) {
    return (struct input_entry *)(log->start + offset);
}

static size_t size_of(const struct input_entry *entry) {
    return round_up(sizeof *entry + entry->bytes, _Alignof(struct input_entry));
}

static size_t used_bytes(const struct input_log *log) {
    return log->has_entries ? log->newest + size_of(entry_at(log, log->newest)) : 0;
}

/* The newest entry stays, since it may be growing. */
static void drop_finished_items(struct run *run, struct input_log *log) {
    lock_acquire(&run->lock);
    uint64_t oldest = oldest_item(run);
    lock_release(&run->lock);
    size_t dropped = 0, used = used_bytes(log);
    while (dropped < log->newest && entry_at(log, dropped)->item <= oldest)
        dropped += size_of(entry_at(log, dropped));
    memmove(log->start, log->start + dropped, used - dropped);
    log->newest -= dropped;
}

__attribute__((cold)) static void make_room(struct run *run, struct input_log *log, size_t bytes) {
    if (log->has_entries && !run->speculation.keeps_input_logs)
        drop_finished_items(run, log);
    size_t wanted = larger(2 * (used_bytes(log) + bytes), LEAST_CAPACITY);
    if (wanted <= log->capacity)
        return;
    int saved_errno = errno;
    log->start = realloc(log->start, wanted);
    if (!log->start)
        fatal("%s: out of memory for %zu bytes of input that was read ahead; lower the window", run->stream->where,
              wanted);
    log->capacity = wanted;
    errno = saved_errno;
}

static void reserve(struct run *run, struct input_log *log, size_t bytes) {
    bytes += _Alignof(struct input_entry);
    if (used_bytes(log) + bytes > log->capacity)
        make_room(run, log, bytes);
}

struct input_entry *input_entry_in_hand(struct call *call, input_undo *undo, uintptr_t handle) {
    const struct input_log *log = log_of(call);
    if (!log->has_entries)
        return NULL;
    struct input_entry *entry = entry_at(log, log->newest);
    return entry->undo == undo && entry->handle == handle && entry->item == item_in_hand(call) ? entry : NULL;
}

struct input_entry *input_entry_add(struct call *call, input_undo *undo, uintptr_t handle) {
    struct input_log *log = log_of(call);
    reserve(call->run, log, sizeof(struct input_entry));
    size_t offset = used_bytes(log);
    struct input_entry *entry = entry_at(log, offset);
    *entry = (struct input_entry){
        .item = item_in_hand(call), .undo = undo, .handle = handle, .previous = offset - log->newest};
    log->newest = offset;
    log->has_entries = true;
    return entry;
}

struct input_entry *input_entry_append(struct call *call, const void *data, size_t bytes) {
    struct input_log *log = log_of(call);
    reserve(call->run, log, bytes);
    struct input_entry *entry = entry_at(log, log->newest);
    memcpy(entry->data + entry->bytes, data, bytes);
    entry->bytes += bytes;
    return entry;
}

static void undo_nothing(const struct input_entry *entry) {
    (void)entry;
}

void input_log_forget(struct call *call, uintptr_t handle) {
    const struct input_log *log = log_of(call);
    for (size_t offset = 0; offset < used_bytes(log); offset += size_of(entry_at(log, offset)))
        if (entry_at(log, offset)->handle == handle)
            entry_at(log, offset)->undo = undo_nothing;
}

void input_logs_begin(struct run *run) {
    struct speculation *speculation = &run->speculation;
    speculation->keeps_input_logs = run->enclosing && logs_input(run->enclosing);
    if (!run->stream->last_jumper && !speculation->keeps_input_logs)
        return;
    speculation->input_logs = calloc(run->stream->part_count + 1, sizeof *speculation->input_logs);
    if (!speculation->input_logs)
        fatal("out of memory");
}

static void undo_later_items(const struct run *run, struct input_log *log) {
    while (log->has_entries && entry_at(log, log->newest)->item > run->leaving.item) {
        const struct input_entry *entry = entry_at(log, log->newest);
        entry->undo(entry);
        log->has_entries = log->newest != 0;
        log->newest -= log->has_entries ? entry->previous : 0;
    }
}

static void hand_on(struct call *heir, const struct input_log *log) {
    for (size_t offset = 0; offset < used_bytes(log); offset += size_of(entry_at(log, offset))) {
        const struct input_entry *entry = entry_at(log, offset);
        if (entry->is_local)
            continue;
        struct input_entry *copy = input_entry_add(heir, entry->undo, entry->handle);
        copy->amount = entry->amount;
        copy->flags = entry->flags;
        input_entry_append(heir, entry->data, entry->bytes);
    }
}

void input_logs_end(struct run *run) {
    struct speculation *speculation = &run->speculation;
    int saved_errno = errno;
    for (size_t part = run->stream->part_count + 1; part--;) {
        struct input_log *log = &speculation->input_logs[part];
        undo_later_items(run, log);
        if (speculation->keeps_input_logs)
            hand_on(run->enclosing, log);
        free(log->start);
    }
    free(speculation->input_logs);
    speculation->input_logs = NULL;
    errno = saved_errno;
}
