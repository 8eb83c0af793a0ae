/* The blocks that spar_item_allocate and spar_item_remember chain on an item's frame. */
#ifndef SPAR_STREAM_ATTACHMENTS_H
#define SPAR_STREAM_ATTACHMENTS_H

/* Puts back the remembered bytes, newest first. */
void attachments_undo(void *const *attachments);

void attachments_free(void **attachments);

#endif
