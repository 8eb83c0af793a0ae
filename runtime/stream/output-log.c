/* The sink writes its items' output, before any of its own.  An item's buffer is then no other thread's concern.  Only
   the item that comes next may still be adding to its buffer while the sink empties it, and only if that is urgent.  So
   an item lengthens the last segment of a buffer that is not urgent without the lock. */
#include "stream/output-log.h"

#include "core/fatal.h"
#include "core/interposers.h"
#include "core/prefetch.h"
#include "core/sizes.h"
#include "stream/iostreams.h"
#include "stream/speculation.h"

#include <errno.h>
#include <sched.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* Of all buffers together.  One that has grown past the second is not kept for the next item. */
enum { MOST_LOGGED_BYTES = 16 << 20, MOST_KEPT_BYTES = 1024, LEAST_BUFFER_BYTES = 128 };

enum { GATHERED_BYTES = 4096, ITEMS_AHEAD = 2 };

/* Its text follows. */
struct segment {
    FILE *file;
    enum output_kind kind;
    size_t bytes;
};

struct output_buffer {
    char *start;
    size_t used, room;
    size_t last; /* the offset of the last segment */
    bool has_segments;
    bool is_urgent; /* stdio would not have kept all of it in the FILE's buffer */
};

struct item_output {
    light_lock lock;
    bool is_being_written;

    uint64_t item; /* in an unordered stream, one more than the number of the item that has it; or 0 */
    struct output_buffer buffer;
};

static struct output_log *log_of(const struct run *run) {
    return (struct output_log *)&run->speculation.output;
}

static struct item_output *find_entry(const struct run *run, uint64_t item) {
    struct item_output *items = log_of(run)->items;
    return items ? &items[item % MOST_LOGGED_ITEMS] : NULL;
}

/* Another core has used these last. */
__attribute__((no_sanitize_thread)) static void prefetch_after(const struct run *run, uint64_t item) {
    const struct output_buffer *buffer = &find_entry(run, item + ITEMS_AHEAD)->buffer;
    uintptr_t text = (uintptr_t)buffer->start;
    prefetch_for_writing(find_entry(run, item + 2 * ITEMS_AHEAD));
    for (size_t offset = 0, room = smaller(buffer->room, MOST_KEPT_BYTES); offset < room; offset += CACHE_LINE)
        prefetch_for_writing((const char *)(text + offset));
}

static void *checked(void *memory) {
    if (!memory)
        fatal("out of memory for what the items of a stream print; lower its window");
    return memory;
}

static struct item_output *make_entry(struct run *run, uint64_t item) {
    if (!log_of(run)->items) {
        struct item_output *items = checked(calloc(MOST_LOGGED_ITEMS, sizeof *items)), *none = NULL;
        if (!atomic_compare_exchange_strong(&log_of(run)->items, &none, items))
            free(items);
    }
    return find_entry(run, item);
}

uint64_t output_key(const struct call *call) {
    return call->run->await_remote_turn ? (uint64_t)(call - call->run->worker_slots) : item_in_hand(call);
}

/* An unordered stream's items in flight may be any distance apart. */
bool output_log_reaches(const struct call *call) {
    struct run *run = call->run;
    uint64_t item = item_in_hand(call);
    if (run->await_remote_turn)
        return true;
    if (!run->stream->unordered)
        return item - __atomic_load_n(&run->retired, __ATOMIC_ACQUIRE) < MOST_LOGGED_ITEMS;
    struct item_output *entry = make_entry(run, item);
    lock_acquire(&entry->lock);
    if (!entry->item)
        __atomic_store_n(&entry->item, item + 1, __ATOMIC_RELAXED);
    bool is_own = entry->item == item + 1;
    lock_release(&entry->lock);
    return is_own;
}

bool output_log_has_room(const struct call *call, size_t bytes) {
    for (; call; call = call->run->enclosing)
        if (bytes > MOST_LOGGED_BYTES || log_of(call->run)->bytes + bytes > MOST_LOGGED_BYTES)
            return false;
    return true;
}

/* Buffers */

/* The small ones do not count. */
static size_t weight_of(size_t room) {
    return room > MOST_KEPT_BYTES ? room : 0;
}

static void reserve(struct output_log *log, struct output_buffer *buffer, size_t bytes) {
    if (bytes <= buffer->room)
        return;
    size_t room = larger(larger(bytes, buffer->room + buffer->room / 2), LEAST_BUFFER_BYTES);
    if (weight_of(room))
        log->bytes += weight_of(room) - weight_of(buffer->room);
    buffer->start = checked(realloc(buffer->start, room));
    buffer->room = room;
}

static void release(struct output_log *log, struct output_buffer *buffer) {
    log->bytes -= weight_of(buffer->room);
    free(buffer->start);
    *buffer = (struct output_buffer){0};
}

static struct segment *segment_at(const struct output_buffer *buffer, size_t offset) {
    return (struct segment *)(buffer->start + offset);
}

static size_t segment_after(const struct output_buffer *buffer, size_t offset) {
    return round_up(offset + sizeof(struct segment) + segment_at(buffer, offset)->bytes, _Alignof(struct segment));
}

static bool stays_in_file_buffer(const struct output *output) {
    return output->kind == OUTPUT_BYTES && !__flbf(output->file) && __fbufsize(output->file) > MOST_KEPT_BYTES;
}

static bool continues(const struct output_buffer *buffer, const struct output *output) {
    const struct segment *last = buffer->has_segments ? segment_at(buffer, buffer->last) : NULL;
    return last && last->file == output->file && last->kind == output->kind;
}

static void lengthen(struct output_buffer *buffer, const struct output *output) {
    memcpy(buffer->start + buffer->used, output->text, output->bytes);
    segment_at(buffer, buffer->last)->bytes += output->bytes;
    buffer->used += output->bytes;
}

static void append(struct output_log *log, struct output_buffer *buffer, const struct output *output) {
    if (!continues(buffer, output)) {
        buffer->last = buffer->has_segments ? segment_after(buffer, buffer->last) : 0;
        buffer->used = buffer->last + sizeof(struct segment);
        buffer->has_segments = true;
        reserve(log, buffer, buffer->used + output->bytes);
        *segment_at(buffer, buffer->last) = (struct segment){.file = output->file, .kind = output->kind};
    }
    reserve(log, buffer, buffer->used + output->bytes);
    lengthen(buffer, output);
    if (weight_of(buffer->room) || !stays_in_file_buffer(output))
        buffer->is_urgent = true;
}

static void empty(struct output_log *log, struct output_buffer *buffer, output_visitor *visit, void *argument) {
    for (size_t offset = 0; offset < buffer->used; offset = segment_after(buffer, offset)) {
        const struct segment *segment = segment_at(buffer, offset);
        visit(&(struct output){segment->file, segment->kind, segment + 1, segment->bytes}, argument);
    }
    buffer->used = 0;
    buffer->has_segments = buffer->is_urgent = false;
    if (weight_of(buffer->room))
        release(log, buffer);
}

/* Writing */

void write_output(const struct output *output) {
    const wchar_t *wide = output->text;
    if (output->kind >= OUTPUT_STREAM_TEXT)
        write_to_iostream(output);
    else if (output->kind == OUTPUT_FLUSH)
        fflush(output->file);
    else if (output->kind == OUTPUT_BYTES)
        fwrite(output->text, 1, output->bytes, output->file);
    else
        for (size_t i = 0; i < output->bytes / sizeof *wide; i++)
            fputwc(wide[i], output->file);
}

/* An enclosing item may have to keep the output in its turn. */
static void hand_on(const struct output *output, void *enclosing) {
    if (!enclosing || !interposers.defer_output(enclosing, output))
        write_output(output);
}

/* Meanwhile the thread counts as outside any item, since a signal's handler or a FILE's own functions may print. */
struct aside {
    struct call *call;
    int error;
};

static struct aside step_aside(void) {
    struct aside aside = {.call = current_call, .error = errno};
    current_call = NULL;
    return aside;
}

static void step_back(struct aside aside) {
    current_call = aside.call;
    errno = aside.error;
}

/* No lock is held while the text is written, since the item may hold that of the FILE.  Returns false if another thread
   is at it. */
static bool drain(struct run *run, struct item_output *entry) {
    lock_acquire(&entry->lock);
    bool is_free = !entry->is_being_written;
    while (is_free && entry->buffer.has_segments) {
        struct output_buffer taken = entry->buffer;
        entry->buffer = (struct output_buffer){0};
        entry->is_being_written = true;
        lock_release(&entry->lock);
        empty(log_of(run), &taken, hand_on, run->enclosing);
        lock_acquire(&entry->lock);
        entry->is_being_written = false;
        if (entry->buffer.start)
            release(log_of(run), &taken);
        else
            entry->buffer = taken;
    }
    lock_release(&entry->lock);
    return is_free;
}

/* Returns the item's buffer if the sink will leave that alone until the item has come to it. */
static struct output_buffer *add(struct run *run, uint64_t item, const struct output *output) {
    struct aside aside = step_aside();
    struct item_output *entry = make_entry(run, item);
    lock_acquire(&entry->lock);
    append(log_of(run), &entry->buffer, output);
    bool is_left_alone = !entry->buffer.is_urgent && log_of(run)->turn <= item;
    lock_release(&entry->lock);
    prefetch_after(run, item);
    if (!is_left_alone && log_of(run)->turn > item)
        drain(run, entry);
    step_back(aside);
    return is_left_alone ? &entry->buffer : NULL;
}

void output_log_receive(struct run *run, uint64_t item, const struct output *output) {
    add(run, item, output);
}

void output_log_add(struct call *call, const struct output *output) {
    struct output_buffer *buffer = add(call->run, output_key(call), output);
    if (call != current_call || call->run->await_remote_turn || checks_output(call))
        buffer = NULL;
    __atomic_store_n(&call->printing.buffer, buffer, __ATOMIC_RELAXED); /* an inner stream's threads come here too */
    if (buffer)
        call->printing.frame = call->cursor.frame;
}

bool output_log_lengthen(struct call *call, const struct output *output) {
    struct output_buffer *buffer = call->printing.buffer;
    if (!buffer || call->printing.frame != call->cursor.frame || !continues(buffer, output) ||
        output->bytes > buffer->room - buffer->used)
        return false;
    lengthen(buffer, output);
    return true;
}

static bool is_taken_by(const struct run *run, const struct item_output *entry, uint64_t item) {
    return !run->stream->unordered || __atomic_load_n(&entry->item, __ATOMIC_RELAXED) == item + 1;
}

/* Short pieces for one FILE, which go there in one call. */
struct gathering {
    struct call *enclosing;
    struct output output;
    char text[GATHERED_BYTES];
};

static void write_gathered(struct gathering *gathered) {
    if (gathered->output.bytes)
        hand_on(&gathered->output, gathered->enclosing);
    gathered->output.bytes = 0;
}

static void gather(const struct output *output, void *argument) {
    struct gathering *gathered = argument;
    bool is_short = output->kind == OUTPUT_BYTES && output->bytes <= GATHERED_BYTES;
    if (!is_short || output->file != gathered->output.file || gathered->output.bytes + output->bytes > GATHERED_BYTES)
        write_gathered(gathered);
    if (!is_short) {
        hand_on(output, gathered->enclosing);
        return;
    }
    memcpy(gathered->text + gathered->output.bytes, output->text, output->bytes);
    gathered->output.file = output->file;
    gathered->output.bytes += output->bytes;
}

/* Those from the first that the sink has not written, up to `end`. */
static void write_passing_items(struct call *sink, uint64_t end) {
    struct run *run = sink->run;
    struct gathering gathered;
    gathered.enclosing = run->enclosing;
    gathered.output = (struct output){.kind = OUTPUT_BYTES, .text = gathered.text};
    for (; sink->first_unwritten < end; sink->first_unwritten++) {
        struct item_output *entry = find_entry(run, sink->first_unwritten);
        if (sink->first_unwritten + 2 * ITEMS_AHEAD < end)
            prefetch_after(run, sink->first_unwritten);
        if (!is_taken_by(run, entry, sink->first_unwritten) || (!entry->buffer.used && !run->stream->unordered))
            continue;
        lock_acquire(&entry->lock);
        empty(log_of(run), &entry->buffer, gather, &gathered);
        __atomic_store_n(&entry->item, 0, __ATOMIC_RELAXED);
        lock_release(&entry->lock);
    }
    write_gathered(&gathered);
}

void output_log_write(struct call *call) {
    struct run *run = call->run;
    struct item_output *entry = run->await_remote_turn ? NULL : find_entry(run, item_in_hand(call));
    if (!entry)
        return;
    struct aside aside = step_aside();
    if (is_in_sink(call))
        write_passing_items(call, item_in_hand(call) + 1);
    else
        while (is_taken_by(run, entry, item_in_hand(call)) && !drain(run, entry))
            sched_yield();
    step_back(aside);
}

static bool has_urgent_output(struct item_output *entry) {
    lock_acquire(&entry->lock);
    bool is_urgent = entry->buffer.is_urgent;
    lock_release(&entry->lock);
    return is_urgent;
}

void output_log_pass(struct call *sink) {
    struct run *run = sink->run;
    uint64_t next = item_in_hand(sink);
    struct aside aside = step_aside();
    if (log_of(run)->items)
        write_passing_items(sink, next);
    if (!run->stream->unordered) {
        log_of(run)->turn = next + 1;
        if (log_of(run)->items && has_urgent_output(find_entry(run, next)))
            drain(run, find_entry(run, next));
    }
    step_back(aside);
}

void output_log_end(struct run *run) {
    struct item_output *entry = run->await_remote_turn ? NULL : find_entry(run, run->leaving.item);
    struct aside aside = step_aside();
    if (entry && is_taken_by(run, entry, run->leaving.item))
        drain(run, entry);
    step_back(aside);
}

void output_log_take(struct run *run, uint64_t item, output_visitor *visit, void *argument) {
    struct item_output *entry = find_entry(run, item);
    if (entry)
        empty(log_of(run), &entry->buffer, visit, argument);
}

static bool entry_holds(struct item_output *entry, bool (*is_wanted)(FILE *file, void *argument), void *argument) {
    lock_acquire(&entry->lock);
    const struct output_buffer *buffer = &entry->buffer;
    bool holds = entry->is_being_written;
    for (size_t offset = 0; !holds && buffer->has_segments; offset = segment_after(buffer, offset)) {
        const struct segment *segment = segment_at(buffer, offset);
        holds = !is_wanted || (segment->kind < OUTPUT_STREAM_TEXT && is_wanted(segment->file, argument));
        if (offset == buffer->last) /* its length may be changing */
            break;
    }
    lock_release(&entry->lock);
    return holds;
}

bool output_log_holds(const struct call *call, bool (*is_wanted)(FILE *file, void *argument), void *argument) {
    const struct run *run = call->run;
    if (!log_of(run)->items)
        return false;
    uint64_t last = output_key(call);
    uint64_t first = run->await_remote_turn ? last : __atomic_load_n(&run->retired, __ATOMIC_ACQUIRE);
    for (uint64_t item = first; item <= last && item < first + MOST_LOGGED_ITEMS; item++)
        if (entry_holds(find_entry(run, item), is_wanted, argument))
            return true;
    return false;
}

void output_log_release(struct run *run) {
    struct item_output *items = log_of(run)->items;
    if (!items)
        return;
    uint64_t used = run->await_remote_turn ? run->limits.worker_slots : run->produced + 1;
    for (uint64_t i = 0; i < smaller(used, MOST_LOGGED_ITEMS); i++)
        free(items[i].buffer.start);
    free(items);
}
