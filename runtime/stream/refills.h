/* The copies that the source makes for its items, of buffers that it will refill. */
#ifndef SPAR_STREAM_REFILLS_H
#define SPAR_STREAM_REFILLS_H

struct refills;

/* No item is in flight, and the next one has the number of the last. */
void refills_reuse(struct refills *refills);
void refills_destroy(struct refills *refills);

#endif
