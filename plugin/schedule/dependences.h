/* What a schedule needs to be true of a nest's accesses.  Sizes and pointers are known only when the loop runs, so what
   the source does not settle is put to each run as a question; see spar/abi-forms.h.  */
#ifndef SPAR_SCHEDULE_DEPENDENCES_H
#define SPAR_SCHEDULE_DEPENDENCES_H

#include "schedule/nest/nest.h"

/* The two do not meet in the same trip of `fixed`, which may be null; or with `differing`, in two trips of that.  */
struct question {
    const memory_use *first, *second;
    const nest_loop *fixed, *differing;
};

typedef vec<question> question_list;

/* Each returns false if that is false, likely to be, or cannot be asked.  Otherwise it adds what is left to ask to
   `questions`, unless that is null.  */
bool ask_if_apart(loop_tree *nest, const question &asked, question_list *questions);

/* Nothing in the run writes what the load reads.  */
bool ask_if_unchanged(loop_tree *nest, const memory_use *load, question_list *questions);

/* Nothing in `nodes` does, in the same trip of `fixed`.  */
bool ask_if_read_only(loop_tree *nest, const memory_use *load, const sequence &nodes, const nest_loop *fixed,
                      question_list *questions);

/* The other accesses in `nodes` keep clear of `members`.  It adds questions only if that may be so.  */
bool ask_if_alone(loop_tree *nest, const vec<const memory_use *> &members, const sequence &nodes,
                  const nest_loop *fixed, question_list *questions);

/* The trips of `loop` do not meet in `nodes`, nor do those meet `others`.  `why_not` may be null.  */
bool ask_if_independent(loop_tree *nest, const nest_loop *loop, const nest_loop *fixed, const sequence &nodes,
                        const sequence &others, question_list *questions, hindrance *why_not);

/* An address that can be put to a run: `low` to `high` are what a narrow integer in it may add.  */
struct bounded_address {
    polynomial affine;
    int64_t low, high;
    const memory_use *table; /* null, or the load of the pointer that `affine` is added to */
};

bool bound_address(loop_tree *nest, const memory_use *access, bounded_address *result);

#endif
