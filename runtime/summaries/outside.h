/* What a stream's calls into other files may come to.  The compiler assumes the worst of them; the summaries of the loaded
   program say better, the first time that it matters. */
#ifndef SPAR_SUMMARIES_OUTSIDE_H
#define SPAR_SUMMARIES_OUTSIDE_H

#include <spar/abi.h>
#include <stdbool.h>
#include <stdint.h>

#include "summaries/program.h"

struct outside_effects {
    unsigned last_leaver; /* the last part with a call that may never return; the source is 0 */
    bool changes_files;   /* a call in a serial part behind the source may */

    /* One more than the first serial part that uses a FILE's buffer inline, in another file; or 0. */
    uint8_t inline_reader, inline_printer;

    bool is_known;
};

struct outside_effects outside_effects_in(struct body *region);

/* loaded.c.  `assumptions` may be null. */
struct outside_effects outside_effects_of(struct spar_assumptions *assumptions);

#endif
