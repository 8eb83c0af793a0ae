/* Letters on their way.  Nothing here waits, and only one thread at a time may call. */
#ifndef SPAR_RANKS_POST_H
#define SPAR_RANKS_POST_H

#include <stdint.h>

#include "marshal/letter.h"

struct mail {
    struct letter letter;
    int rank;
    bool is_opened;
    LIST_OF(struct transfer) transfers;
    size_t finished; /* of the transfers */
    void *owner;     /* the user's */
    struct mail *next;
};

struct mail *new_mail(void);
void recycle_mail(struct mail *mail);

/* May be called for several ranks. */
void post_mail(struct mail *mail, int rank);
bool is_delivered(struct mail *mail);

/* One rank's letters pass each step in the order in which it sent them. */
struct reader {
    void (*open)(struct mail *mail);   /* reads the letter, which lists the places for its annexes */
    void (*settle)(struct mail *mail); /* those have come; the mail is now the reader's */
};

/* Returns whether anything has happened. */
bool collect_mail(const struct reader *reader);
bool is_mail_arriving(void);

/* How long a thread that has seen nothing happen for `idle` nanoseconds may sleep, at most `most`. */
int64_t nap_after(int64_t idle, int64_t most);

/* While a large message moves, MPI needs calls this often. */
enum { TRANSFER_NAP_NANOSECONDS = 100000 };

#endif
