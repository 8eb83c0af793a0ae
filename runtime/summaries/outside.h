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
    /* Where the compiler has cut the stream: the replicated parts that keep state or call a library, and those that would race with another. */
    uint64_t serial_parts, waiting_parts;
    uint32_t refilled;             /* a bit for each guess that is right; see spar_copy_flag */
    bool changes_files;            /* a call in a serial part behind the source may */
    bool throws : 1, may_fail : 1; /* the second also counts std::bad_alloc */
    bool writes_atomically : 1;    /* before the sink */
    bool needs_calling_thread;     /* see thread-locals.h */
    bool is_settled; /* by the link, which has found no race.  That holds unless another loaded file has summaries */
};

_Static_assert(sizeof(struct outside_effects) == REGION_ANSWER_BYTES, "the link leaves one in the note");

struct outside_effects outside_effects_in(struct program *program, struct body *region);

/* Whether it, or a callee, names a variable that holds pointers.  This takes no solving. */
bool may_follow_globals(struct symbol *function);

/* Whether it, or a callee, prints or names a variable: whether a destructor may do more than release its object. */
bool may_leave_record(struct symbol *function);

/* The body_flags of a function and of all that it calls.  Code without a summary has hidden effects. */
unsigned flags_of_callees(struct symbol *function);

bool is_cut_by_compiler(struct body *region);

/* What a region's calls lead to that only the programmer can vouch for. */
struct promises {
    bool calls_library, changes_files;
};

struct promises promises_of(struct body *region);

/* loaded.c.  `assumptions` may be null. */
const struct outside_effects *outside_effects_of(struct spar_assumptions *assumptions);

#endif
