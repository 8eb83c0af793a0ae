/* -fspar-suggest: each loop says when it runs, and libspar samples that.  Every member is eight bytes wide. */
#ifndef SPAR_ABI_PROFILE_H
#define SPAR_ABI_PROFILE_H

#include <stdint.h>

struct spar_profiled_loop {
    struct spar_profiled_loop *outer; /* that was running when this one last began */
    uint64_t runs, iterations;
    int64_t line_in_hand; /* of the latest call or inner loop in its body */
    const char *file, *digest, *function;
    int64_t line, column;
    const struct spar_profiled_file *unit;
};

/* How to compile it again. */
struct spar_profiled_file {
    const char *source, *digest, *folder, *compiler, *options;
};

/* The innermost loop of this thread is the thread-local `spar_loop_in_hand`. */
void spar_profile_begin(const struct spar_profiled_file *unit);
void spar_profile_end(void);

#endif
