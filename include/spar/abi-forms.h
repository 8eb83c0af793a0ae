/* Other *forms* of a marked loop's runner: for wider vector units, and with its work rearranged.  All give the same bits.
   Included by spar/abi.h.

   A rearranged form is right only if the answers to some questions are yes.  They are about *rows* of numbers, which
   `describe` works out for a run.  A row is a constant and then a factor for the counter of each loop around it.  */
#ifndef SPAR_ABI_FORMS_H
#define SPAR_ABI_FORMS_H

#include "abi-loop.h"

enum spar_instructions { SPAR_BASELINE, SPAR_AVX2, SPAR_AVX512, SPAR_AVX512_VBMI };

struct spar_form {
    spar_runner *run; /* null ends the list */
    int64_t instructions;
    int64_t is_rearranged;
    int64_t level, grain;    /* it is best to hand it multiples of so many values of that level's counter */
    int64_t lanes;           /* of one vector */
    int64_t likes_long_runs; /* it packs data once for all the iterations that it is given */
};

enum { SPAR_DEEPEST_LOOP = 7, SPAR_ROW_LENGTH = SPAR_DEEPEST_LOOP + 1, SPAR_NO_ROW = -1 };

struct spar_row {
    int64_t is_loop;
    int64_t loop; /* the row of the innermost loop around it */
    int64_t
        size; /* an access's bytes.  A loop runs while its counter times this is less than its row; 0 if that is unknown */
    int64_t table; /* the row of an access that loads a pointer, to which this row is added */
};

enum spar_question_kind {
    SPAR_ASK_APART, /* do two accesses stay apart, if the first `low` counters agree, and number `high` from 1 differs? */
    SPAR_ASK_WITHIN, /* does `first` stay from `low` to `high`? */
    SPAR_ASK_REACHES /* does the loop `first` ever make enough trips for its lanes? */
};

struct spar_question {
    int64_t kind, first, second, low, high;
};

struct spar_forms {
    const struct spar_form *forms;
    int64_t gain; /* in percent: the speed of a rearranged form against the others', as the compiler guesses it */
    int64_t may_be_timed;
    void (*describe)(void *context, const uint64_t *begin, const uint64_t *end, int64_t *zeroed_numbers);
    const struct spar_row *rows;
    const struct spar_question *questions;
    int64_t row_count, question_count;
    void **state; /* a null pointer, for the runtime's own use */
};

enum { SPAR_MOST_ROOMS = 16 };

/* This thread's buffer of that number.  It is aligned for any vector, and good until the next call.  */
void *spar_lanes_room(size_t number, size_t bytes);

/* Element e of lane l lies at `start + l * gap + e * stride`, and in the window at `e * width + l`.  */
struct spar_window_shape {
    char *start;
    ptrdiff_t gap, stride;
    size_t lanes, width, elements, size;
};

/* The first also clears the lanes that are not in use.  */
void spar_lanes_pack(void *window, const struct spar_window_shape *shape);
void spar_lanes_unpack(void *window, const struct spar_window_shape *shape);

#endif
