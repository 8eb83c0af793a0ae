/* Home's side of a loan: packs what a part needs, and takes back what it has done. */
#ifndef SPAR_MARSHAL_LEND_H
#define SPAR_MARSHAL_LEND_H

#include "marshal/letter.h"
#include "marshal/survey.h"
#include "marshal/wire.h"

/* Starts zeroed, and may serve many loans. */
struct lender {
    struct survey survey;
    const struct map *uses; /* by key: what the parts that travel do; null for a graph's items, which go whole */
    bool is_for_state;      /* the loan lasts for the run, and static data takes the place of the borrower's own */
    bool state_may_change;  /* the parts may write outside their items */
    bool is_flat;           /* the last loan was of plain variables in the frame alone */
    const char *obstacle;   /* the name of a pointer that kept the last loan from being made */
    LIST_OF(struct wire_block) state;
    LIST_OF(struct region) regions;
    LIST_OF(struct region *) sorted;
    LIST_OF(struct wire_link) links;
    LIST_OF(struct visit) coded;
    LIST_OF(struct wire_block) blocks;
};

/* Whether the parts that travel may use a pointer. */
bool is_followed(const struct map *uses, const struct spar_type *type, const struct spar_slot *slot);

/* Later loans lead into the state's, rather than holding the same memory again. */
void lend_begin(struct lender *lender, bool is_for_state, char *frame, size_t frame_bytes, char *context);
void lend_root(struct lender *lender, const struct spar_root *root);
void lend_global(struct lender *lender, void *address, const struct spar_type *type);

/* False, with nothing added to the letter, if there is an obstacle. */
bool lend_end(struct lender *lender, struct letter *letter);

/* After lend_end, for an item that is not to come back: releases its coded values, and holds and lists the blocks that it
   owns, which the caller frees once they are sent.  False, with an obstacle, if it points to what it cannot own. */
bool lend_for_good(struct lender *lender, block_list *given);
void lender_release(struct lender *lender);

/* A short cut for the same roots in another frame.  False, with nothing added, unless the last loan was flat. */
bool lend_again(const struct lender *lender, const char *frame, struct letter *letter);

/* The returns in one letter.  Starts zeroed. */
struct receipts {
    LIST_OF(struct receipt) receipts;
    LIST_OF(struct span_of_bytes) fresh;
};

/* Reads one return, and makes ready for its annexes. */
void take_back(struct receipts *receipts, struct letter *letter);

/* Once the annexes are there: sets pointers, and frees what the borrower did. */
void settle_receipts(struct receipts *receipts, struct letter *letter);
void receipts_release(struct receipts *receipts);

#endif
