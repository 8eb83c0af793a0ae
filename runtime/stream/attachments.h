/* The blocks that spar_item_allocate and spar_item_remember chain on an item's frame. */
#ifndef SPAR_STREAM_ATTACHMENTS_H
#define SPAR_STREAM_ATTACHMENTS_H

#include <stddef.h>

struct run;

/* Puts back the remembered bytes, newest first, and subtracts what was added to counters. */
void attachments_undo(const struct run *run, void *const *attachments);

/* Calls `visit` for each stretch of bytes that would be put back. */
void attachments_list(void *const *attachments, void (*visit)(const char *start, size_t bytes, void *argument),
                      void *argument);

/* What has been remembered since `kept` is not put back if its block is freed meanwhile. */
void attachments_note_births_since(void *const *attachments, const void *kept);

void attachments_free(void **attachments);
void attachments_free_since(void **attachments, const void *kept); /* which was the first at that time */

#endif
