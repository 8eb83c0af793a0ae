/* The other side of a loan: copies of home's memory, and the report of what has become of them. */
#ifndef SPAR_MARSHAL_BORROW_H
#define SPAR_MARSHAL_BORROW_H

#include "marshal/letter.h"
#include "marshal/survey.h"
#include "marshal/wire.h"

struct borrowed {
    struct wire_block lent;
    char *local;
    char *received; /* the bytes as they came: in the letter, in memory of their own, or at `local` itself */
    char *replaced; /* the static data that was here before */
    size_t grown;   /* how many bytes are in use now */
};

struct borrowed_value {
    const struct wire_coded *record;
    const struct spar_type *type;
    char *local;
    size_t first_block, end_block; /* in the ledger's `unpacked` */
    bool is_packed;
};

/* The loans of one letter.  Starts zeroed, and may serve again after ledger_clear. */
struct ledger {
    struct letter *letter;
    bool tracks_writes;    /* or else nothing is given back */
    bool restores_statics; /* in the end, for a rank that has code of its own */
    LIST_OF(struct loan) loans;
    LIST_OF(struct borrowed) blocks;
    LIST_OF(struct borrowed_value) values;
    block_list unpacked; /* by codecs */
    block_list given;    /* to be freed once they are sent */
};

struct loan {
    struct wire_loan lent;
    char *frame, *context;
    size_t frame_bytes;
    size_t first_block, first_value;
    size_t position; /* of its links in the letter */
};

struct landing {
    char *frame, *context;
    size_t frame_bytes, context_bytes;
};

/* Reads the letter's next loan, and makes ready for its annexes.  The result is good until the next call. */
struct loan *borrow(struct ledger *ledger, struct landing landing);

/* Adds memory that has no counterpart yet to the ledger's last loan: it is given back whole. */
void borrow_unset(struct ledger *ledger, char *local, uint64_t home, size_t bytes);

/* Once the annexes are there.  `state` is a ledger of one loan, or null. */
void open_loan(struct ledger *ledger, struct loan *loan, const struct ledger *state);

/* Where a link of an open loan was made to lead. */
uint64_t local_value(const struct ledger *ledger, const struct loan *loan, const struct ledger *state,
                     const struct wire_link *link);

/* Makes the copies the program's own, as if from malloc, and forgets them.  The ledger tracks no writes. */
void ledger_adopt(struct ledger *ledger);

/* Frees everything, once the letter that gives it back has gone. */
void ledger_clear(struct ledger *ledger);
void ledger_release(struct ledger *ledger);

typedef LIST_OF(struct borrowed *) block_index;

/* Starts zeroed, and may serve many loans on one thread. */
struct giver {
    struct survey survey;
    struct ledger *ledger;
    const struct loan *loan;
    const block_index *state;
    block_index own;
    LIST_OF(struct fresh) fresh;
    struct map fresh_numbers;
    LIST_OF(struct wire_link) links;
    LIST_OF(struct rewrite) rewrites;
    LIST_OF(struct visit) values;
};

/* Lists a loan's blocks by their addresses here. */
void index_blocks(block_index *index, const struct ledger *ledger, const struct loan *loan);

struct giving {
    const struct ledger *state;
    const block_index *state_index;
    bool is_exact; /* see marshal/patches.h */
    const struct visit *extra;
    size_t extra_count; /* elements in unset blocks that the loan does not list */
};

/* The copies are of no more use afterwards. */
void give_back(struct giver *giver, struct ledger *ledger, const struct loan *loan, const struct giving *how,
               struct letter *reply);
void giver_release(struct giver *giver);

#endif
