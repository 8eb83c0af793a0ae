/* No thread waits for its turn: a finished item lies in a ring, and whoever finishes the oldest writes all that are due.
   Tasks with dependences would leave the reading thread idle, or stuck in a long item. */
#include <omp.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "../tuning.h"
#include "pipeline.h"

void run_pipeline(void *(*read)(void), void (*work)(void *item), void (*write)(void *item)) {
    int tokens = tuned("PEER_TOKENS", 2 * omp_get_max_threads());
    void *_Atomic finished[tokens];
    for (int i = 0; i < tokens; i++) finished[i] = NULL;
    long taken = 0;
    atomic_long written = 0;
    atomic_bool is_writing = false;
    bool has_ended = false;
#pragma omp parallel
    for (;;) {
        void *item;
        long number;
#pragma omp critical(source)
        {
            while (!has_ended && taken - written == tokens) sched_yield();
            item = has_ended ? NULL : read();
            has_ended = !item;
            number = taken++;
        }
        if (!item) break;
        work(item);
        finished[number % tokens] = item;
        while (finished[written % tokens] && !atomic_exchange(&is_writing, true)) {
            for (; (item = atomic_exchange(&finished[written % tokens], NULL)); written++) write(item);
            is_writing = false;
        }
    }
}
