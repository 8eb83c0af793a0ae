/* The copies that the source makes for its items, of buffers that it will refill. */
#ifndef SPAR_STREAM_REFILLS_H
#define SPAR_STREAM_REFILLS_H

struct refills;

void refills_destroy(struct refills *refills);

#endif
