#include "ranks/undo-ranges.h"

#include "stream/attachments.h"

struct collection {
    undo_range_list *ranges;
    uint64_t frame;
    const struct local_block *blocks;
    size_t count;
};

static void add_overlaps(const char *start, size_t bytes, void *argument) {
    const struct collection *in = argument;
    for (const struct local_block *block = in->blocks; block < in->blocks + in->count; block++) {
        const char *low = MAX(start, block->local), *high = MIN(start + bytes, block->local + block->wire.bytes);
        if (low < high && block->wire.is_writable && block->wire.place != PLACE_FRAME)
            LIST_APPEND(in->ranges,
                        (struct undo_range){.frame = in->frame,
                                            .start = block->wire.root_address + (uint64_t)(low - block->local),
                                            .bytes = (uint64_t)(high - low)});
    }
}

void collect_undo_ranges(undo_range_list *ranges, void **attachments, const struct write_back_log *log,
                         const struct archive *archive, const struct write_back_log *state) {
    struct collection in = {.ranges = ranges,
                            .frame = archive->wire.frame,
                            .blocks = log->blocks.items + archive->first_block,
                            .count = archive->wire.blocks};
    attachments_list(attachments, add_overlaps, &in);
    in.blocks = state->blocks.items;
    in.count = state->blocks.count;
    attachments_list(attachments, add_overlaps, &in);
    attachments_free(attachments);
}

void add_undo_ranges(struct message *message, undo_range_list *ranges) {
    MESSAGE_PUT(message, uint64_t, ranges->count);
    LIST_EACH (range, ranges)
        *(struct undo_range *)message_add(message, sizeof *range) = *range;
    ranges->count = 0;
}

void take_undo_ranges(saved_bytes_list *saved, struct message *message, const struct run *run, struct span span) {
    uint64_t count = *MESSAGE_TAKE(message, uint64_t, 1);
    const struct undo_range *ranges = MESSAGE_TAKE(message, struct undo_range, count);
    for (const struct undo_range *range = ranges; range < ranges + count; range++) {
        uint64_t offset = range->frame - (uintptr_t)frame_at(run, span.slot);
        if (!run->stream->attachments_offset || offset >= span.count * run->stride || offset % run->stride ||
            range->bytes > MOST_BYTES || is_no_address(range->start))
            message_is_damaged(message);
        void **place = (void **)(uintptr_t)(range->frame + run->stream->attachments_offset);
        if (!saved->count || saved->items[saved->count - 1].place != place)
            LIST_APPEND(saved, (struct saved_bytes){.place = place, .attachments = *place});
        spar_item_remember(&saved->items[saved->count - 1].attachments, (void *)(uintptr_t)range->start, range->bytes);
    }
}

void attach_saved_bytes(saved_bytes_list *saved) {
    LIST_EACH (each, saved)
        *each->place = each->attachments;
    saved->count = 0;
}
