/* What a serial part has taken from files and generators for items that an earlier one may yet jump past.  Each part has
   its own log, which needs no lock, and drops the entries of finished items when it is full. */
#ifndef SPAR_STREAM_INPUT_LOG_H
#define SPAR_STREAM_INPUT_LOG_H

#include "stream/speculation.h"

/* For a generator. */
#define NO_HANDLE UINTPTR_MAX

struct input_entry;
typedef void input_undo(const struct input_entry *entry);

struct input_entry {
    uint64_t item;
    input_undo *undo;
    uintptr_t handle;
    int64_t amount; /* this and `flags` are the logger's; they start as 0 */
    unsigned flags;
    bool is_local;   /* the handle belongs to the enclosing item, which may close it */
    size_t previous; /* the size of the entry before it, in all */
    size_t bytes;
    unsigned char data[];
};

static inline bool logs_input(const struct call *call) {
    const struct run *run = call->run;
    if (!run->speculation.input_logs || !is_in_serial_part(call))
        return false;
    bool is_in_order = !run->stream->unordered || call == &run->source;
    return run->speculation.keeps_input_logs ||
           (part_number(call) < run->stream->last_jumper && is_in_order && run->has_helpers);
}

/* This thread's call, if it logs its input; otherwise null. */
static inline struct call *logging_call(void) {
    return current_call && logs_input(current_call) ? current_call : NULL;
}

/* The newest entry, if the item in hand has made it with the same function and handle; otherwise null. */
struct input_entry *input_entry_in_hand(struct call *call, input_undo *undo, uintptr_t handle);

/* An entry may move when its log grows, so the last two return the newest. */
struct input_entry *input_entry_add(struct call *call, input_undo *undo, uintptr_t handle);
struct input_entry *input_entry_append(struct call *call, const void *data, size_t bytes);

/* The handle is about to be closed for good. */
void input_log_forget(struct call *call, uintptr_t handle);

void input_logs_begin(struct run *run);

/* Undoes the entries of the items behind the one that leaves, newest first, and frees the logs. */
void input_logs_end(struct run *run);

#endif
