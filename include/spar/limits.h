/* Limits that the plugin and the runtime enforce. */
#ifndef SPAR_LIMITS_H
#define SPAR_LIMITS_H

#define SPAR_MOST_WORKERS 4096

/* Of the variables declared in one item of a stream. */
#define SPAR_MOST_FRAME_BYTES (256L << 20)

#endif
