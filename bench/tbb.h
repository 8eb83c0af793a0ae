// Gives oneTBB the number of threads that OpenMP has.
#ifndef TBB_H
#define TBB_H

#include <oneapi/tbb.h>

#include "tuning.h"

inline const int threads = tuned("OMP_NUM_THREADS", tbb::info::default_concurrency());
inline const tbb::global_control thread_limit(tbb::global_control::max_allowed_parallelism, threads);

#endif
