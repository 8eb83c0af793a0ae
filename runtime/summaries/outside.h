/* What a stream's calls into other files may come to.  The compiler assumes the worst of them; the summaries of the loaded
   program say better, the first time that it matters. */
#ifndef SPAR_SUMMARIES_OUTSIDE_H
#define SPAR_SUMMARIES_OUTSIDE_H

#include <spar/abi.h>
#include <stdbool.h>
#include <stdint.h>

#include "summaries/program.h"

/* Sets of parts, as in spar_stream.  A marked loop has only part 0. */
struct outside_effects {
    uint64_t leaving_parts; /* with a call that may never return */
    uint64_t printing_parts, checking_parts;
    uint64_t inline_readers, inline_printers; /* that use a FILE's buffer with no call, in another file */
    uint64_t serial_parts; /* that the compiler has replicated, though they keep state or call a library */
    const char
        *library_in_two_parts; /* a function of one that nobody has vouched for, if several parts call such; or null */
    _Atomic(const struct spar_stream *) adapted; /* see stream/unvouched.h */
    bool changes_files;                          /* a call in a serial part behind the source may */
};

struct outside_effects outside_effects_in(struct program *program, struct body *region);

/* loaded.c.  `assumptions` may be null. */
const struct outside_effects *outside_effects_of(struct spar_assumptions *assumptions);

#endif
