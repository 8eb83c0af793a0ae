/* Memory that a speculative item writes on another rank.  Generated code remembers it there, as it does on a thread.
   The rank sends just the ranges, and the root saves its own bytes before it applies the changes. */
#ifndef SPAR_RANKS_UNDO_RANGES_H
#define SPAR_RANKS_UNDO_RANGES_H

#include "marshal/deserialize.h"
#include "stream/run.h"

/* Addresses are the root's. */
struct undo_range {
    uint64_t frame, start, bytes;
};

typedef LIST_OF(struct undo_range) undo_range_list;

/* On a serving rank: lists what an item has attached, and frees that. */
void collect_undo_ranges(undo_range_list *ranges, void **attachments, const struct write_back_log *log,
                         const struct archive *archive, const struct write_back_log *state);

/* Empties the list. */
void add_undo_ranges(struct message *message, undo_range_list *ranges);

/* On the root, a frame's new list of attachments.  A change to the frame may still bring back the old one. */
struct saved_bytes {
    void **place, *attachments;
};

typedef LIST_OF(struct saved_bytes) saved_bytes_list;

/* Before and after the write-backs of the items in `span`.  The second empties the list. */
void take_undo_ranges(saved_bytes_list *saved, struct message *message, const struct run *run, struct span span);
void attach_saved_bytes(saved_bytes_list *saved);

#endif
