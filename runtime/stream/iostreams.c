#include "stream/iostreams.h"

#include "spar/abi-cxx.h"
#include "stream/homes.h"
#include "stream/speculation.h"
#include "stream/unwinding.h"

/* A stream on the heap may be the item's own, and so be gone when its turn comes. */
enum home { OF_ITEM, OF_LOOP, UNKNOWN };

enum { MOST_STREAMS = 4 };

static spar_text_writer *_Atomic text_writer;

/* What one item has saved. */
static _Thread_local struct {
    uint64_t run, item;
    const void *streams[MOST_STREAMS], *buffers[MOST_STREAMS];
    unsigned count;
} saved;

static bool is_items_own(const struct call *call, const void *stream) {
    return is_between(stream, __builtin_frame_address(0), exit_catcher) ||
           is_between(stream, call->cursor.frame, call->cursor.frame + call->run->stride) ||
           (call->cursor.copies &&
            is_between(stream, call->cursor.copies, (char *)call->cursor.copies + call->run->copies_stride));
}

static enum home home_of(const struct call *call, const void *stream) {
    static _Thread_local struct {
        uint64_t run;
        const void *stream;
        enum home home;
    } known[MOST_STREAMS];
    static _Thread_local unsigned oldest;
    if (is_items_own(call, stream))
        return OF_ITEM;
    for (unsigned i = 0; i < MOST_STREAMS; i++)
        if (known[i].stream == stream && known[i].run == call->run->speculation.id)
            return known[i].home;
    unsigned i = oldest++ % MOST_STREAMS;
    known[i].run = call->run->speculation.id;
    known[i].stream = stream;
    known[i].home = outlives_run(call->run, stream) ? OF_LOOP : UNKNOWN;
    return known[i].home;
}

int spar_item_has_company(void) {
    for (const struct call *call = current_call; call; call = call->run->enclosing)
        if (call->run->has_helpers && call->run->speculation.id)
            return !call->run->await_remote_turn;
    return false;
}

int spar_item_may_follow_text(void) {
    for (const struct call *call = current_call; call; call = call->run->enclosing)
        if (call->run->speculation.output.has_stream_text)
            return true;
    return false;
}

int spar_item_precedes_printer(void) {
    const struct call *call = current_call;
    return call->run->has_helpers && !is_in_sink(call) &&
           call->run->stream->printing_parts & ~SPAR_PART_BIT(part_number(call));
}

static bool is_held_back(const struct call *call) {
    return call->run->speculation.id && !is_oldest(call) && !is_in_sink(call) &&
           (orders_output(call) || may_speculate(call));
}

enum spar_text_route spar_item_route_text(const void *stream, int may_defer, size_t *run) {
    struct call *call = current_call;
    *run = call->run->speculation.id;
    if (is_items_own(call, stream))
        return SPAR_WRITES_NOW;
    if (is_being_abandoned())
        return SPAR_WRITES_NOTHING;
    if (may_defer && !call->run->enclosing && is_held_back(call) &&
        !(call->run->stream->effect_flags & SPAR_FORMATS_OUTPUT) && home_of(call, stream) == OF_LOOP &&
        output_log_reaches(call))
        return SPAR_WRITES_LATER;
    for (; call; call = call->run->enclosing) {
        if (is_held_back(call) && !holds_lock() &&
            wait_for_items(call, item_in_hand(call), WAIT_FOR_OUTPUT, FOREVER) == TURN_NEVER_COMES)
            return SPAR_WRITES_NOTHING;
        if (call->run->speculation.id && !(is_held_back(call) && holds_lock()))
            commit_item(call);
    }
    return SPAR_WRITES_NOW;
}

void write_to_iostream(const struct output *output) {
    text_writer(output->file, output->kind == OUTPUT_STREAM_TEXT ? output->text : NULL, output->bytes);
}

void spar_item_defer_text(spar_text_writer *writer, void *stream, const char *text, size_t bytes) {
    struct call *call = current_call;
    struct output output = {.file = stream,
                            .kind = text ? OUTPUT_STREAM_TEXT : OUTPUT_STREAM_FLUSH,
                            .text = text ? text : "",
                            .bytes = bytes};
    if (text_writer != writer)
        text_writer = writer;
    if (text && !call->run->speculation.output.has_stream_text)
        call->run->speculation.output.has_stream_text = true;
    size_t run;
    if (!call->run->enclosing && output_log_reaches(call) && (output_log_has_room(call, bytes) || holds_lock()))
        output_log_add(call, &output);
    else if (text && spar_item_route_text(stream, false, &run) == SPAR_WRITES_NOW)
        write_to_iostream(&output);
}

static void **attachments_of(const struct call *call) {
    return (void **)(call->cursor.frame + call->run->stream->attachments_offset);
}

static bool is_item_in_hand(const struct call *call) {
    return saved.run == call->run->speculation.id && saved.item == item_in_hand(call);
}

void **spar_item_reads_ahead(const void *stream, int (*is_possible)(const void *stream)) {
    struct call *call = current_call;
    const struct spar_stream *loop = call->run->stream;
    if (!(loop->effect_flags & SPAR_REWINDS_ISTREAMS) || part_number(call) >= loop->last_jumper || is_oldest(call) ||
        is_items_own(call, stream))
        return NULL;
    if (!is_item_in_hand(call))
        saved.count = 0;
    for (unsigned i = 0; i < saved.count; i++)
        if (saved.streams[i] == stream)
            return NULL;
    if (saved.count == MOST_STREAMS || home_of(call, stream) != OF_LOOP || !is_possible(stream)) {
        if (may_be_undone(call))
            wait_or_abandon(call, "input from a std::istream", unwind_item);
        return NULL;
    }
    saved.run = call->run->speculation.id;
    saved.item = item_in_hand(call);
    saved.buffers[saved.count] = NULL;
    saved.streams[saved.count++] = stream;
    return attachments_of(call);
}

void spar_item_watch_buffer(const void *buffer) {
    saved.buffers[saved.count - 1] = buffer;
}

void save_watched_buffer(void *buffer, size_t bytes) {
    for (unsigned i = 0; i < saved.count && current_call && is_item_in_hand(current_call); i++)
        if (saved.buffers[i] == buffer)
            spar_item_remember(attachments_of(current_call), buffer, bytes);
}
