/* Letters on their way.  Nothing here waits but close_post, and only one thread at a time may call.

   Every letter is announced in an envelope, a message so short that MPI sends it at once, and for which a receipt is
   always posted.  Short letters lie in the envelope itself, several to one; a long one follows as a message of its own. */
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

/* May be called for several ranks.  A short letter waits for flush_post. */
void post_mail(struct mail *mail, int rank);
void flush_post(void);

/* Sends or receives a letter whose size and annexes both ends know already. */
void transfer_unannounced(struct mail *mail, int rank, bool sends);

/* Whether the letter and its annexes may be changed or freed. */
bool is_delivered(struct mail *mail);

/* Takes the mail, and recycles it once it is delivered. */
void post_and_forget(struct mail *mail, int rank);

/* Waits for the forgotten mail that has this owner. */
void await_delivery(const void *owner);
bool is_mail_leaving(void);

/* Waits a little for what is leaving, and stops listening. */
void close_post(void);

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

/* One step of a wait for another rank that has seen nothing happen since `start`. */
void wait_for_mail(int64_t start);

/* Ranks that work in step wait for each other often, and a nap would hold all of them up. */
enum { LOCKSTEP_SPIN_NANOSECONDS = 20000000 };

/* A large message may move only while both ends call MPI.  They spin if they can, and else nap briefly. */
enum { TRANSFER_SPIN_NANOSECONDS = 5000000, TRANSFER_NAP_NANOSECONDS = 50000 };

#endif
