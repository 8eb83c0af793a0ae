/* What the compiler could not prove of a marked loop, for libspar to decide before each run.  Included by spar/abi.h.

       for (long i = 0; i < n - 1; i++) out[i] = in[i + 1] - in[i];

   has a touch through `out`, two through `in`, and one pair: the first with the other two.  */
#ifndef SPAR_ABI_DEPENDENCES_H
#define SPAR_ABI_DEPENDENCES_H

#include "abi-loop.h"

enum spar_touch_flags {
    SPAR_TOUCH_READS = 1,
    SPAR_TOUCH_WRITES = 2,
    SPAR_TOUCH_GUARDED = 4, /* data decide whether it is made, so the condition says only where it may be */
    SPAR_TOUCH_BY_DATA = 8, /* data decide its place, so the formulas say only where it may be */
    /* One byte stands for what a call, or a chain of pointers, reaches from there.  The link, or an inspector, compares it with
       the other touches of its own argument.  */
    SPAR_TOUCH_STANDS_IN = 16,
    SPAR_TOUCH_IN_ROW = 32,       /* it goes through the pointer that lies `slot` bytes behind the argument */
    SPAR_TOUCH_NEW_ROW = 64,      /* the loop may store that pointer itself */
    SPAR_TOUCH_INSPECTED = 128,   /* the inspector of abi-updates.h can tell whether it meets another such touch */
    SPAR_TOUCH_IN_VECTOR = 256,   /* the slot starts the three pointers of a std::vector */
    SPAR_TOUCH_SLOT_BY_DATA = 512 /* data decide which row it is in */
};

/* Where `condition` holds, an iteration touches `size` bytes, `offset` bytes behind pointer `argument`.  Those three and
   `slot` are formulas.  */
struct spar_touch {
    int64_t argument, flags, condition, slot, offset, size;
    int64_t value;  /* stores that share a number other than 0 all store the same */
    int64_t update; /* touches that share a number other than 0 may meet; see abi-updates.h */
};

/* Whether two pointers lead into one array.  If so, a touch that data move without bound may reach from one to the other. */
enum spar_objects { SPAR_OBJECTS_DIFFER, SPAR_OBJECTS_UNKNOWN, SPAR_OBJECTS_SAME };

/* The touches from `first` up to `first_end` must not clash with those from `second` up to `second_end`, in two instances
   of the body.  Those agree in the first `fixed_count` formulas of `levels`, and differ in one of the others.  Each
   range goes through one argument, and has rows throughout or not at all.  */
struct spar_pair {
    int64_t first, first_end, second, second_end;
    const int64_t *levels;
    int64_t fixed_count, level_count;
    int64_t objects; /* a spar_objects */
};

struct spar_dependences {
    const struct spar_argument *arguments;
    const struct spar_formula *formulas;
    const struct spar_touch *touches;
    const int64_t *fetches; /* SPAR_FROM_MEMORY arguments, which are loaded in turn from where the first touches lie */
    const struct spar_pair *pairs;
    int64_t argument_count, formula_count, touch_count, fetch_count, pair_count;
    void **state; /* a null pointer, for the runtime's own use */
};

#endif
