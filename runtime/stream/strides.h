/* Compares addresses that step with the item, once for each run. */
#ifndef SPAR_STREAM_STRIDES_H
#define SPAR_STREAM_STRIDES_H

#include <spar/abi.h>

/* Lowers the limits until no two items in flight meet in these patterns. */
void keep_apart(struct spar_stream_sizes *sizes, const struct spar_pattern *earlier, const struct spar_pattern *later);

#endif
