/* A loop that may print or exit runs as a stream, whose items are chunks of iterations.  The stream puts their output
   in order, and lets the first one that exits or faults win.  */
#ifndef SPAR_LOOP_AS_STREAM_H
#define SPAR_LOOP_AS_STREAM_H

#include <spar/abi.h>
#include <stdbool.h>
#include <stdint.h>

/* A stream may use so many more threads than it has workers.  */
enum { SPARE_THREADS = 3 };

struct chunked_work {
    void (*run)(struct chunked_work *self, unsigned thread, uint64_t first, uint64_t end);
    uint64_t units, chunk_length;
    unsigned workers;
};

/* Of spar_loop_effect, with what the loop's callees in other files may do.  */
unsigned effects_of_loop(const struct spar_loop *loop);

void run_as_stream(const struct spar_loop *loop, struct chunked_work *work);

/* If so it must run in order, and says that: nothing could undo the iterations after one that throws.  */
bool may_throw_to_handler(const struct spar_loop *loop);

#endif
